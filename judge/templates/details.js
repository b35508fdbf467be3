// Opens the details of a solution or a case. All that is shown goes in as text nodes, never as HTML.
"use strict";
const { solutions, verdicts } = JSON.parse(document.getElementById("data").textContent);
const texts = solutions.flatMap((solution) => solution.texts);
const dialog = document.getElementById("details");

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  children.flat().forEach((child) => child && element.append(child));
  return element;
}

const round = (value, decimals) => Number(value.toFixed(decimals));
const time = (ms) => (ms < 1000 ? `${round(ms, ms < 10 ? 1 : 0)} ms` : `${round(ms / 1000, 2)} s`);
const memory = (kib) => (kib < 1024 ? `${kib} KiB` : `${round(kib / 1024, 1)} MiB`);
const badge = (verdict) => make("b", `badge ${verdict}`, verdict);
const titled = (title, ...content) => make("div", "", make("h3", "", title), ...content);
const link = (onclick, ...content) => Object.assign(make("button", "link", ...content), { onclick });
const isFailure = ([, verdict]) => verdict !== "AC";

function bar(share, label) {
  const [style, sign] = share > 1 ? ["bar over", " ▲"] : ["bar", ""];
  const element = make("span", style, make("i", ""), make("span", "", label + sign));
  element.style.setProperty("--used", 100 * share);
  return element;
}

// A dot is drawn over each space, so that a copied line keeps its spaces.
const spaced = (text) => text.split(/( )/).map((part) => (part === " " ? make("span", "space", part) : part));

function diff({ rows }) {
  const width = Math.max(...rows.map((row) => String(row.line).length));
  return titled("First difference", make("div", "diff", rows.map(({ side, line, text, mark }) => {
    const label = `${(side === "both" ? "" : side).padStart(8)} ${String(line).padStart(width)} │ `;
    const part = (from, to) => spaced(Array.from(text).slice(from, to).join(""));
    const marked = mark && [...part(0, mark[0]), make("mark", "", part(...mark)), ...part(mark[1])];
    return make("div", side, make("span", "faint", label), marked || (side === "both" ? text : spaced(text)));
  })));
}

function picture(title, rows) {
  const canvas = Object.assign(make("canvas", ""), { width: rows.length, height: rows.length });
  Object.assign(canvas, { role: "img", ariaLabel: title });
  const pen = canvas.getContext("2d");
  rows.forEach((row, y) => Array.from(row).forEach((cell, x) => {
    pen.fillStyle = cell === "#" ? "#1b2230" : "#fff";
    pen.fillRect(x, y, 1, 1);
  }));
  return titled(rows.length < 64 ? title : `${title}, top left corner`, canvas);
}

function spots({ first_grid, last_grid, margins }) {
  const margin = ({ test, closest, used }) => make("div", "margin",
    make("b", "", test), " ", make("span", "faint", closest), bar(used, `${round(100 * used, 0)}%`));
  return [
    make("div", "panes", picture("First grid", first_grid),
      picture("The judge's grid after the last valid step", last_grid)),
    margins.length > 0 && titled("Each test's margin: past the dashed line fails", margins.map(margin)),
  ];
}

function showCase(solution, [name, verdict, ms, kib, message, again, details]) {
  const evidence = JSON.parse(texts[details?.evidence] ?? "{}");
  const titles = ["Input", "Expected output", "Actual output", "Standard error", "Printed"];
  const panes = (details?.excerpts ?? []).map((text, place) =>
    text !== null && titled(titles[place], make("pre", "", texts[text] || make("i", "faint", "empty"))));
  const isLeftOut = details === null && verdict !== "AC";
  const place = solution.cases.findIndex((other) => other[0] === name);
  // Only a gradebook has files. A pupil's page knows a secret case by its place.
  const { files } = solution;
  show(verdict, `${solution.name} on case ${texts[name]}`,
    `${time(ms)} of ${time(solution.limits[0])}, ${memory(kib)} of ${memory(solution.limits[1])}`,
    files && make("p", "faint folder", `Case number ${place + 1} in the feedback. Graded: ${files}`),
    texts[details?.input] && make("p", "faint folder", `Input: ${texts[details.input]}`),
    make("p", "", link(() => showSolution(solution), "All cases of this solution"),
      files && isFailure([name, verdict]) && verdict !== "JE" &&
        [" · ", link(() => showFailures(solution.problem, place), "Everyone who fails this case")]),
    texts[message] && make("pre", "message", texts[message]),
    evidence.diff && diff(evidence.diff),
    evidence.dialogue && titled("Dialogue", make("pre", "", evidence.dialogue)),
    evidence.spots && make("div", "", spots(evidence.spots)),
    make("div", "panes", panes),
    isLeftOut && make("p", "faint", "This report keeps excerpts only of a solution's first failures."),
    again && titled("To judge it again", make("pre", "message", again),
      again.includes("SOURCES/") && make("p", "faint", "SOURCES is the folder that judge grade --sources writes.")));
}

function showSolution(solution) {
  const { name, verdict, score, language, bytes, limits, message, surprise, groups, cases } = solution;
  const group = ([name, verdict, points, most, blocker]) =>
    make("p", "", blocker ? make("b", "badge blocked", "blocked") : verdict && badge(verdict),
      ` ${name}: ${round(points, 2)} of ${round(most, 2)} points`,
      blocker && `, as it depends on ${blocker}, which was not passed`);
  const opener = (judged, label) => link(() => showCase(solution, judged), badge(judged[1]), ` ${label}`);
  const bars = (judged) => make("div", "bars", make("span", "name", opener(judged, texts[judged[0]])),
    bar(judged[2] / limits[0], time(judged[2])), bar(judged[3] / limits[1], memory(judged[3])));
  const failure = cases.find(isFailure);
  show(verdict, name, [`score ${score}`, language, `${bytes} bytes`].filter(Boolean).join(", "),
    solution.files && make("p", "faint folder", `Graded: ${solution.files}`),
    surprise && make("p", "warning", surprise),
    failure && make("p", "first", "First failure: ", opener(failure, `case ${texts[failure[0]]}`)),
    message !== null && make("pre", "", texts[message]),
    groups.length > 0 && titled("Groups", groups.map(group)),
    cases.length > 0 &&
      titled(`CPU time against ${time(limits[0])}, and memory against ${memory(limits[1])}`, cases.map(bars)));
}

// Everyone who fails one case of a problem.
function showFailures(problem, place) {
  const failing = solutions.filter((one) => one.problem === problem && one.verdict !== "JE" && one.cases[place] && isFailure(one.cases[place]));
  const line = (solution) => {
    const judged = solution.cases[place];
    return make("p", "", link(() => showCase(solution, judged), badge(judged[1]), ` ${solution.name}`),
      " ", make("span", "faint", texts[judged[4]].split("\n")[0]));
  };
  show(null, `${problem}: case ${texts[failing[0].cases[place][0]]}`, `Failed by ${failing.length}`, failing.map(line));
}

function show(verdict, title, facts, ...content) {
  const heading = Object.assign(make("h2", "", verdict && [badge(verdict), " "], title), { id: "heading" });
  const close = Object.assign(make("button", "", "Close"), { onclick: () => dialog.close() });
  const summary = make("p", "faint", verdict ? `${verdicts[verdict]}: ${facts}` : facts);
  dialog.replaceChildren(make("div", "", make("div", "top", heading, close), summary, ...content));
  // So that Back closes the dialog, and does not leave the page.
  if (!dialog.open) history.pushState(history.state, "");
  dialog.showModal();
  close.focus();
  dialog.scrollTop = 0;
  const mark = dialog.querySelector(".diff mark");
  if (mark) mark.closest(".diff").scrollLeft = mark.offsetLeft - mark.closest(".diff").clientWidth / 2;
}

let [isGoingBack, wasClosedByBack] = [false, false];
addEventListener("popstate", () => {
  wasClosedByBack = !isGoingBack && dialog.open;
  isGoingBack = false;
  if (wasClosedByBack) dialog.close();
});
dialog.addEventListener("close", () => {
  isGoingBack = !wasClosedByBack;
  wasClosedByBack = false;
  if (isGoingBack) history.back();
});

