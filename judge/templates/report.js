// The page's tables: opening a cell, the keyboard, the search and printing.
const select = (selector, root = document) => Array.from(root.querySelectorAll(selector));

function openDetails(target) {
  if (target.dataset.case) return showFailures(target.dataset.problem, target.dataset.case);
  const holder = target.closest("[data-solution]");
  if (!holder) return;
  const solution = solutions[holder.dataset.solution];
  const judged = solution.cases[select("td", holder).indexOf(target)];
  judged ? showCase(solution, judged) : showSolution(solution);
}

// A selection that starts in the dialog and ends outside it is a click on the backdrop too.
let pressed = null;
document.addEventListener("mousedown", ({ target }) => (pressed = target));
document.addEventListener("mouseup", ({ target }) => (pressed = target === pressed ? target : null));
document.addEventListener("click", ({ target }) => {
  if (target !== dialog) openDetails(target);
  else if (pressed === dialog) dialog.close();
});

// Tab reaches each name, and the arrows the cells: a stop for every cell would trap the keyboard.
function neighbour(cell, key) {
  const stops = (row) => select(".name, td", row);
  const rows = Array.from(cell.closest("tbody").rows).filter((row) => !row.hidden);
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
  const row = rows[rows.indexOf(cell.parentNode) + down];
  return row && (stops(row)[stops(cell.parentNode).indexOf(cell) + right] ?? (down ? row.cells[0] : null));
}

const STOPS = ".grid tbody :is(.name, td)";
document.addEventListener("keydown", (event) => {
  if (!event.target.matches(STOPS) || event.altKey) return;
  if (event.key === "Enter" || event.key === " ") {
    openDetails(event.target);
  } else if (event.key.startsWith("Arrow")) {
    const next = neighbour(event.target, event.key);
    if (next?.matches("td")) next.tabIndex = -1;
    next?.focus();
    if (next) uncover(next);
  } else return;
  event.preventDefault();
});

// A browser takes a cell under the sticky heading or names to be in view.
function uncover(cell) {
  const frame = cell.closest(".frame");
  const left = cell.matches("td") ? cell.parentNode.cells[0].offsetWidth : 0;
  frame.style.scrollPadding = `${frame.querySelector("thead").offsetHeight + 4}px 0 0 ${left + 4}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}
document.addEventListener("focusin", ({ target }) => target.matches(`${STOPS}:focus-visible`) && uncover(target));

const [search, onlyFailed, matches] = ["search", "failed", "matches"].map((id) => document.getElementById(id));
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss" };
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’‘ʼ`]/gu, "").replace(/[łøđıß]/g, (letter) => PLAIN_LETTERS[letter]);

function filter() {
  const words = folded(search.value).split(/\s+/);
  for (const row of select("[data-row]")) {
    const name = folded(row.dataset.row || solutions[row.dataset.solution].name);
    row.hidden = !words.every((word) => name.includes(word)) || (onlyFailed.checked && "passed" in row.dataset);
  }
  const rows = select("tr[data-row]");
  const shown = rows.filter((row) => !row.hidden).length;
  matches.textContent = shown === rows.length ? "" : shown ? `Showing ${shown} of ${rows.length}.` : "Nothing matches.";
}
document.addEventListener("input", () => {
  filter();
  history.replaceState([search.value, onlyFailed.checked], "");
});
// After Back or a reload.
addEventListener("pageshow", () => {
  if (history.state) [search.value, onlyFailed.checked] = history.state;
  filter();
});

// On paper a row's cells wrap, so each names its case.
addEventListener("beforeprint", () => {
  for (const table of select(".by-case")) {
    const names = select("thead .case", table).map((heading) => heading.textContent);
    for (const row of table.rows) {
      const cells = select(".points, td, .count", row);
      cells.forEach((cell, place) => (cell.dataset.label = names[cell.matches(".count") ? names.length - cells.length + place : place]));
    }
  }
});
