// The review routes, as docs/review.md describes them.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, type, body) {
  const response = await fetch(`${location.origin}/review/${path}`, type && { method: "POST", headers: { "Content-Type": type }, body }).catch(() => {
    throw new Refusal(0, "The server does not answer. Your saved decisions are safe; try again when it is back.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.error ?? `The server answered ${response.status}.`);
}

export const get = async (path) => (await request(path)).json();

export const post = async (path, value) => (await request(path, "application/json", JSON.stringify(value))).json();

export const upload = async (file, options) =>
  (await request(`reports?${new URLSearchParams([["name", file.name], ...options])}`, "application/octet-stream", file)).json();

export async function download(format) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request(`export?format=${format}`)).blob());
  link.download = `reviewed.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
