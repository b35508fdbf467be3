// Opens the details of a solution or a case. All that is shown goes in as text nodes, never as HTML.
"use strict";
const { texts, solutions, verdicts } = JSON.parse(document.getElementById("data").textContent);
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

function bar(share, label) {
  const [style, sign] = share > 1 ? ["bar over", " ▲"] : ["bar", ""];
  const element = make("span", style, make("i", ""), make("span", "", label + sign));
  element.style.setProperty("--used", 100 * share);
  return element;
}

function diff({ rows }) {
  const width = Math.max(...rows.map((row) => String(row.line).length));
  return titled("First difference", make("div", "diff", rows.map(({ side, line, text, mark }) => {
    const label = `${(side === "both" ? "" : side).padStart(8)} ${String(line).padStart(width)} │ `;
    const part = (from, to) => Array.from(text).slice(from, to).join("");
    const marked = mark && [part(0, mark[0]), make("mark", "", part(...mark) || " "), part(mark[1])];
    return make("div", side, make("span", "faint", label), marked || text);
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
    make("div", "panes", picture("First grid", first_grid), picture("Last grid", last_grid)),
    margins.length > 0 && titled("Each test's margin: past the dashed line fails", margins.map(margin)),
  ];
}

function showCase(solution, [name, verdict, ms, kib, message, again, details]) {
  const evidence = JSON.parse(texts[details?.evidence] ?? "{}");
  const titles = ["Input", "Expected output", "Actual output", "Standard error"];
  const panes = (details?.excerpts ?? []).map((text, place) =>
    text !== null && titled(titles[place], make("pre", "", texts[text] || make("i", "faint", "empty"))));
  const isLeftOut = again && verdict !== "AC" && panes.length === 0;
  show(verdict, `${solution.name} on case ${texts[name]}`,
    `${time(ms)} of ${time(solution.limits[0])}, ${memory(kib)} of ${memory(solution.limits[1])}`,
    texts[message] && make("pre", "message", texts[message]),
    evidence.diff && diff(evidence.diff),
    evidence.dialogue && titled("Dialogue", make("pre", "", evidence.dialogue)),
    evidence.spots && make("div", "", spots(evidence.spots)),
    make("div", "panes", panes),
    isLeftOut && make("p", "faint", "This report keeps excerpts only of a solution's first failures."),
    again && titled("To judge it again", make("pre", "", again)));
}

function showSolution(solution) {
  const { name, verdict, score, language, bytes, limits, message, surprise, groups, cases } = solution;
  const group = ([name, verdict, points, most]) =>
    make("p", "", verdict && badge(verdict), ` ${name}: ${round(points, 2)} of ${round(most, 2)} points`);
  const bars = ([name, verdict, ms, kib]) => make("div", "bars",
    make("span", "name", badge(verdict), ` ${texts[name]}`),
    bar(ms / limits[0], time(ms)), bar(kib / limits[1], memory(kib)));
  show(verdict, name, [`score ${score}`, language, `${bytes} bytes`].filter(Boolean).join(", "),
    surprise && make("p", "warning", surprise),
    message !== null && make("pre", "", texts[message]),
    groups.length > 0 && titled("Groups", groups.map(group)),
    cases.length > 0 &&
      titled(`CPU time against ${time(limits[0])}, and memory against ${memory(limits[1])}`, cases.map(bars)));
}

function show(verdict, title, facts, ...content) {
  const heading = Object.assign(make("h2", "", badge(verdict), ` ${title}`), { id: "heading" });
  const close = Object.assign(make("button", "", "Close"), { onclick: () => dialog.close() });
  const summary = make("p", "faint", `${verdicts[verdict]}: ${facts}`);
  dialog.replaceChildren(make("div", "", make("div", "top", heading, close), summary, content));
  dialog.showModal();
}

function openDetails(target) {
  const row = target.closest("[data-solution]");
  if (!row) return;
  const solution = solutions[row.dataset.solution];
  const judged = solution.cases[Array.from(row.querySelectorAll("td")).indexOf(target)];
  judged ? showCase(solution, judged) : showSolution(solution);
}

// Tab reaches each name, and the arrows the cells: a stop for every cell would trap the keyboard.
function neighbour(cell, key) {
  const stops = (row) => Array.from(row.querySelectorAll(".name, td"));
  const rows = Array.from(cell.closest("tbody").rows).filter((row) => !row.hidden);
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
  const row = rows[rows.indexOf(cell.parentNode) + down];
  return row && (stops(row)[stops(cell.parentNode).indexOf(cell) + right] ?? (down ? row.cells[0] : null));
}

document.addEventListener("click", ({ target }) => (target === dialog ? dialog.close() : openDetails(target)));
document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".grid tbody :is(.name, td)") || event.altKey) return;
  if (event.key === "Enter" || event.key === " ") {
    openDetails(event.target);
  } else if (event.key.startsWith("Arrow")) {
    const next = neighbour(event.target, event.key);
    if (next?.matches("td")) next.tabIndex = -1;
    next?.focus();
  } else return;
  event.preventDefault();
});
document.addEventListener("input", () => {
  const wanted = document.getElementById("search").value.toLowerCase();
  const onlyFailed = document.getElementById("failed").checked;
  for (const row of document.querySelectorAll("[data-solution]")) {
    const name = solutions[row.dataset.solution].name.toLowerCase();
    row.hidden = !name.includes(wanted) || (onlyFailed && "passed" in row.dataset);
  }
});
