// Draws the state that app.js keeps. Whatever comes from a file or a person is added as text, never as markup.

export const byId = (id) => document.getElementById(id);

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const span = (className, text, title = "") => element("span", { className, title }, text);
const tag = (tone, text, title) => span(`tag ${tone}`, text, title);
const percent = (score) => `${Math.round(100 * score)}%`;
const kRandom = "Drawn at random, so that models can be compared fairly";
const kDoubt = "The number of labels that the model expects to have wrong";

export function say(text, tone = "") {
  Object.assign(byId("status"), { textContent: text, className: tone });
}

export function differences(before, after) {
  return {
    added: [...after].filter((name) => ![...before].includes(name)),
    removed: [...before].filter((name) => ![...after].includes(name)),
  };
}

export function drawOverview({ overview, report, reviewer, skipped }, open) {
  const { counts, queue, recent } = overview;
  const { random } = counts;
  const waiting = counts.reports - counts.reviewed;
  Object.assign(byId("progress"), { max: counts.reports || 1, value: counts.reviewed });
  byId("tally").textContent = `${counts.reviewed.toLocaleString("en")} of ${count(counts.reports, "report")} reviewed` +
    (random.reviewed ? ` · random sample: ${random.reviewed - random.corrected} of ${random.reviewed} accepted` : "");
  byId("waiting").textContent = waiting.toLocaleString("en");
  byId("reviewer").textContent = reviewer;
  byId("export-csv").disabled = byId("export-jsonl").disabled = counts.reviewed === 0;

  const row = (item, ...rest) => element("li", {}, element("button",
    { onclick: () => open(item.report), ariaCurrent: String(item.report === report?.report) }, span("name", item.id, item.id), ...rest));
  const note = (item) => {
    if (item.open_by && item.open_by !== reviewer) return tag("good", "in use", `${item.open_by} has it open`);
    if (item.sample === "random") return tag("info", "random", kRandom);
    return item.broken_rules > 0 && tag("warn", count(item.broken_rules, "rule"), "Broken, or applied to change a label");
  };
  byId("queue").replaceChildren(...queue.filter((item) => !skipped.has(item.report)).slice(0, 12)
    .map((item) => row(item, note(item), span("figure", item.doubt.toFixed(1), kDoubt))));
  byId("recent").replaceChildren(...recent.map((item) =>
    row(item, item.corrected ? tag("warn", "corrected", item.reviewed_by) : tag("good", "accepted", item.reviewed_by))));

  byId("empty").hidden = Boolean(report);
  byId("report").hidden = byId("coding").hidden = !report;
  const [title, advice] =
    counts.reports === 0 ? ["No reports yet", "Press L, or drop a file of reports on this page."] :
    waiting === 0 ? ["Everything is reviewed", "Export the decisions, or press L to load more reports."] :
    ["Others have the remaining reports open", "Choose one from the queue to review it anyway."];
  byId("empty-title").textContent = title;
  byId("empty-advice").textContent = advice;
}

function drawFacts(report) {
  byId("report-id").textContent = `Report ${report.id}`;
  byId("facts").replaceChildren(
    report.sample === "random" ? tag("info", "random sample", kRandom) : tag("warn", "ranked by doubt"),
    span("", `${report.doubt.toFixed(1)} labels expected to be wrong`), span("", report.source));
  byId("history").replaceChildren(...report.decisions.map(({ labels, reviewed_by, reviewed_at }) =>
    element("li", {}, `${reviewed_by}, ${new Date(reviewed_at).toLocaleString()}: ` +
      (labels ? labels.join("; ") || "no label" : "withdrew the decision"))));
}

function drawText({ report, passages, evidenceError, chosen }, focused) {
  const marked = (passages ?? [{ text: report.text, supports: [] }]).map(({ text, supports }) => {
    const names = supports.map(({ label }) => label).filter((name) => chosen.has(name) || name === focused);
    if (names.length === 0) return text;
    const mark = element("mark", { className: names.includes(focused) ? "focused" : "", title: names.join("\n") }, text);
    mark.dataset.labels = names.map((name) => report.scores.findIndex(({ label }) => label === name) + 1).sort((a, b) => a - b).join(",");
    return mark;
  });
  byId("text").replaceChildren(...marked);
  byId("legend").textContent = evidenceError ? `No evidence: ${evidenceError}` : !passages ? "Looking for evidence…" :
    "Marked sentences support the labels with those numbers. " +
    (!focused ? "" : byId("text").querySelector(".focused") ? `The brighter ones support “${focused}”.` : `None supports “${focused}”.`);
}

function drawLabels({ report, chosen, cursor }, shown, toggle) {
  byId("labels").replaceChildren(...shown.map((entry, place) => {
    const { label, score, threshold } = entry;
    const isChanged = chosen.has(label) !== report.suggested.includes(label);
    const bar = span("bar", "", `The line is the threshold, ${percent(threshold)}`);
    bar.style.setProperty("--score", percent(score));
    bar.style.setProperty("--threshold", percent(threshold));
    return element("li", {
      id: `label-${place}`, role: "option", ariaSelected: String(chosen.has(label)),
      className: place === cursor ? "focused" : "", onclick: () => toggle(place),
    }, span("figure", String(report.scores.indexOf(entry) + 1)), span("box"), span("name", label),
    !isChanged ? span("") : chosen.has(label) ? tag("good", "added") : tag("bad", "removed"), bar, span("figure", percent(score)));
  }));
  byId("labels").setAttribute("aria-activedescendant", `label-${cursor}`);
}

function drawRules({ report, verdict, chosen }, fix) {
  const notice = (tone, title, text) => element("p", { className: tone }, title, span("", text));
  const notices = verdict.broken.toSorted((a, b) => b.hard - a.hard).map(({ rule, hard }) =>
    hard ? notice("bad", "Breaks a hard rule", rule) : notice("warn", "Breaks a soft rule, which is allowed", rule));
  if (!verdict.allowed) {
    const { added, removed } = differences(chosen, verdict.nearest);
    const steps = [...added.map((name) => `add ${name}`), ...removed.map((name) => `remove ${name}`)];
    if (!verdict.broken.some(({ hard }) => hard)) notices.unshift(notice("bad", "Breaks the model's ASP program", ""));
    notices.splice(1, 0, element("button", { id: "fix", onclick: fix }, element("kbd", {}, "F"), ` Fix: ${steps.join(", ")}`));
  }
  for (const { label, rules } of report.rule_changes) {
    notices.push(notice("info", `A rule ${report.suggested.includes(label) ? "added" : "removed"} ${label}`, rules.join(" and ")));
  }
  byId("rules").replaceChildren(...notices);
}

export function drawReport(state, shown, { toggle, fix }) {
  const { added, removed } = differences(state.report.suggested, state.chosen);
  const changes = added.length + removed.length;
  drawFacts(state.report);
  drawText(state, shown[state.cursor]?.label);
  drawLabels(state, shown, toggle);
  drawRules(state, fix);
  byId("save").disabled = !state.verdict.allowed;
  byId("save").textContent = changes ? `Save ${count(changes, "correction")}` :
    state.chosen.size ? `Accept ${count(state.chosen.size, "label")}` : "Accept with no label";
}
