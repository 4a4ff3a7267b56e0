// The review routes, as docs/review.md describes them.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let askingForToken = null;

// Requests that are refused together wait for the one answer.
function askForToken() {
  askingForToken ??= new Promise((resolve) => {
    const dialog = document.getElementById("token-dialog");
    const input = document.getElementById("token");
    dialog.addEventListener("close", () => {
      if (input.validity.valid) sessionStorage.setItem("token", input.value.trim());
      input.value = "";
      askingForToken = null;
      resolve();
    }, { once: true });
    dialog.showModal();
  });
  return askingForToken;
}

async function request(path, type, body) {
  const token = sessionStorage.getItem("token");
  const headers = { ...(type && { "Content-Type": type }), ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/review/${path}`, { method: type ? "POST" : "GET", headers, body }).catch(() => {
    throw new Refusal(0, "The server does not answer. Your saved decisions are safe; try again when it is back.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    await askForToken();
    return request(path, type, body);
  }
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
