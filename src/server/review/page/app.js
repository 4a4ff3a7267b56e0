// The page's state, and what each key and button does to it.
import { download, get, post, upload } from "./api.js";
import { byId, count, differences, drawOverview, drawReport, say } from "./view.js";

const state = {
  reviewer: localStorage.getItem("reviewer") ?? "",
  overview: null,
  report: null, // With its scores: the suggested labels first, and then the likeliest.
  passages: null, // Its text, cut at the evidence.
  evidenceError: "",
  chosen: new Set(),
  touched: new Set(), // The labels that the reviewer changed, which a fix leaves alone if it can.
  verdict: null,
  cursor: 0,
  skipped: new Set(),
  saved: [], // What undo takes back, latest last.
};
const evidence = new Map(); // Passages, by report: the open one's and the next one's.
let isSeekingEvidence = false;

// Edits run in order, each after the server has judged the one before.
let work = Promise.resolve();
let pending = 0;
function run(action) {
  document.body.ariaBusy = String(++pending > 0);
  work = work.then(action).catch((error) => say(error.message, "bad"))
    .finally(() => (document.body.ariaBusy = String(--pending > 0)));
}

// A key acts on the report that was on the screen when it was pressed, and never on one that opens afterwards.
const onReport = (action) => (...values) => {
  const { report } = state;
  run(() => report && report === state.report && action(...values));
};

function shownLabels() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  return state.report.scores.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}

function draw() {
  drawOverview(state, (number) => run(() => open(number)));
  if (state.report) drawReport(state, shownLabels(), { toggle: (place) => toggle(shownLabels()[place]), fix });
}

const candidates = () => state.overview.queue.filter(({ report, open_by }) =>
  !state.skipped.has(report) && (!open_by || open_by === state.reviewer));

// It may take seconds, so the next report's is found while this one is read, and only one request is ever in flight.
async function seekEvidence() {
  if (isSeekingEvidence || !state.report) return;
  const shown = state.report.report;
  const wanted = [shown, candidates().find(({ report }) => report !== shown)?.report];
  for (const number of evidence.keys()) if (!wanted.includes(number)) evidence.delete(number);
  const number = wanted.find((report) => report && !evidence.has(report));
  if (!number) return;
  isSeekingEvidence = true;
  const { passages, error } = await get(`evidence?report=${number}`).catch((failure) => ({ error: failure }));
  isSeekingEvidence = false;
  if (passages) evidence.set(number, passages);
  if (state.report?.report === number) {
    Object.assign(state, { passages, evidenceError: error?.message ?? "" });
    draw();
  }
  if (passages || state.report?.report !== shown) seekEvidence();
}

async function choose(labels, report = state.report, touched = state.touched) {
  const verdict = await post("check", { labels: [...labels], keep: [...touched] });
  Object.assign(state, { verdict, report, touched, chosen: new Set(labels) });
}

async function open(number, labels) {
  const report = await post("open", { report: number, reviewed_by: state.reviewer });
  const isSuggested = ({ label }) => report.suggested.includes(label);
  report.scores.sort((a, b) => isSuggested(b) - isSuggested(a) || b.score - a.score);
  await choose(labels ?? report.decisions.at(-1)?.labels ?? report.suggested, report, new Set());
  Object.assign(state, { passages: evidence.get(number), evidenceError: "", cursor: 0 });
  byId("search").value = "";
  draw();
  document.querySelector("main").scrollTop = byId("labels").scrollTop = 0;
  byId("labels").focus({ preventScroll: true });
  seekEvidence();
}

async function refresh() {
  state.overview = await get(`queue?limit=${Math.min(1000, 30 + state.skipped.size)}`);
}

async function openNext() {
  await refresh();
  if (candidates().length === 0) state.skipped.clear();
  const [next] = candidates();
  if (next) return open(next.report);
  state.report = null;
  draw();
}

// Shows the other decision, and returns nothing, if someone else decided first.
async function decide(report, labels, after) {
  try {
    return await post("decisions", { report, labels, after, reviewed_by: state.reviewer });
  } catch (error) {
    if (error.status !== 409) throw error;
    await refresh();
    await open(report);
    say(`Not saved: ${error.message}`, "bad");
    return null;
  }
}

const save = onReport(async () => {
  const { report, chosen, verdict } = state;
  if (!verdict.allowed) return say("Not saved: these labels break a hard rule. Change them, or press F.", "bad");
  const before = report.decisions.at(-1);
  const decision = await decide(report.report, [...chosen], before?.decision ?? 0);
  if (!decision) return;
  state.saved.push({ report, decision, before: before?.labels ?? null });
  const { added, removed } = differences(report.suggested, chosen);
  say(`Saved ${report.id}: ${added.length + removed.length ? "corrected" : "accepted"}.`, "good");
  await openNext();
});

const undo = () => run(async () => {
  if (state.saved.length === 0) return say("Nothing to undo.");
  const { report, decision, before } = state.saved.at(-1);
  const undone = await decide(report.report, before, decision.decision);
  state.saved.pop();
  if (!undone) return;
  const earlier = state.saved.findLast((entry) => entry.report.report === report.report);
  // If someone else decided in between, the earlier entry is no longer ours to take back.
  if (earlier && report.decisions.at(-1)?.decision === earlier.decision.decision) earlier.decision.decision = undone.decision;
  await refresh();
  await open(report.report, decision.labels);
  say(`Took back the decision on ${report.id}.`);
});

function point(place) {
  state.cursor = Math.max(0, Math.min(place, shownLabels().length - 1));
  draw();
  byId(`label-${state.cursor}`)?.scrollIntoView({ block: "nearest" });
}

const move = (step) => {
  if (!state.report) return;
  point(state.cursor + step);
  document.querySelector("mark.focused")?.scrollIntoView({ block: "nearest" });
};

const flip = onReport(async (label) => {
  const labels = new Set(state.chosen);
  if (!labels.delete(label)) labels.add(label);
  await choose(labels, state.report, new Set([...state.touched, label]));
  draw();
});

function toggle(entry) {
  if (!entry) return;
  endSearch(entry);
  flip(entry.label);
}

function endSearch(entry) {
  byId("search").value = "";
  byId("labels").focus({ preventScroll: true });
  point(state.report.scores.indexOf(entry));
}

const fix = onReport(() => choose(state.verdict.nearest).then(draw));
const reset = onReport(() => choose(state.report.suggested, state.report, new Set()).then(draw));
const skip = onReport(() => {
  state.skipped.add(state.report.report);
  say(`Skipped ${state.report.id}. It comes back after the others.`);
  return openNext();
});

function showLoad() {
  byId("load-result").textContent = "";
  byId("load-dialog").showModal();
}

// The server adds reports a few at a time, so the dialog may be closed and review begun while it works.
async function load(event) {
  event.preventDefault();
  const [file] = byId("file").files;
  const tell = (text, tone) => {
    Object.assign(byId("load-result"), { textContent: text, className: tone });
    say(text.split("\n")[0], tone);
  };
  const options = [...new FormData(byId("load-form"))].filter(([, value]) => value);
  const update = () => run(() => (state.report ? refresh().then(draw) : openNext()));
  const watch = setInterval(update, 2000);
  byId("load-start").disabled = true;
  tell(`Reading and scoring ${file.name}…`, "");
  try {
    const { added, known, without_text, notes } = await upload(file, options);
    tell([`Added ${count(added, "report")} from ${file.name}` + (known ? `; ${known} already in the log` : "") +
      (without_text ? `; left out ${without_text} with no text.` : "."), ...notes].join("\n"), "good");
    byId("file").value = "";
    if (notes.length === 0) byId("load-dialog").close();
  } catch (error) {
    tell(error.message, "bad");
    byId("load-options").open ||= error.message.includes("--");
  } finally {
    clearInterval(watch);
    byId("load-start").disabled = false;
    update();
  }
}

const toggleFocused = () => state.report && toggle(shownLabels()[state.cursor]);
const kMoves = { ArrowDown: () => move(1), ArrowUp: () => move(-1) };
const kSearchKeys = { ...kMoves, Enter: toggleFocused, Escape: () => endSearch(shownLabels()[state.cursor]) };
const kKeys = {
  ...kMoves, j: kMoves.ArrowDown, k: kMoves.ArrowUp, Enter: save, " ": toggleFocused,
  "/": () => byId("search").focus(), s: skip, r: reset, f: fix, u: undo, l: showLoad,
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => toggle(state.report?.scores[digit - 1])])),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("button") && ["Enter", " "].includes(event.key)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = (event.target === byId("search") ? kSearchKeys : kKeys)[key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || Object.values(kMoves).includes(action)) action();
});

// After a click, the keys belong to the labels again.
document.addEventListener("click", (event) => {
  if (event.detail > 0 && event.target.matches("header button, aside button")) byId("labels").focus({ preventScroll: true });
}, { capture: true });
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length === 0 || byId("load-start").disabled) return;
  byId("file").files = event.dataTransfer.files;
  showLoad();
});

function askForName() {
  byId("name").value = state.reviewer;
  byId("name-dialog").showModal();
}

byId("name-dialog").onclose = () => {
  state.reviewer = byId("name").value.trim() || state.reviewer;
  if (!state.reviewer) return askForName();
  localStorage.setItem("reviewer", state.reviewer);
  run(state.report ? draw : openNext);
};
byId("search").oninput = () => point(0);
byId("load-form").onsubmit = load;
for (const [id, onclick] of Object.entries({
  save, skip, reset, load: showLoad, reviewer: askForName, "load-close": () => byId("load-dialog").close(),
  "export-csv": () => run(() => download("csv")), "export-jsonl": () => run(() => download("jsonl")),
})) byId(id).onclick = onclick;

if (state.reviewer) run(openNext);
else askForName();
