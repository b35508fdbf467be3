// The page for trying a program. Whatever comes from a program or a problem is set as text, but for
// the statement, which the server has rendered with no HTML of its own.
"use strict";

const VERDICTS = {
  AC: "Accepted", WA: "Wrong answer", PA: "Partly right", TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded", OLE: "Output limit exceeded", RE: "Run-time error",
  CE: "Compile error", JE: "The judge failed",
};
const DRAFT = ["language", "problem", "source", "input", "expected"];
const byId = (id) => document.getElementById(id);
// A browser takes a minute to lay out the 16 MiB that a result may hold.
const MOST_SHOWN = 20000;
// The chosen problem as the server describes it, once that has come.
let chosen = null;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// An error has `mayPass` if the server is away or overloaded, so that asking again may work.
async function call(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => null);
  if (!response) throw Object.assign(new Error("The server cannot be reached."), { mayPass: true });
  byId("unlock").hidden = response.status !== 401;
  // A proxy's refusal is no JSON.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const why = answer?.error?.message ?? `The server's answer cannot be read (HTTP ${response.status}).`;
  throw Object.assign(new Error(why), { status: response.status, mayPass: !answer || response.status >= 500 });
}

function show(className, summary, cases = []) {
  byId("summary").className = className;
  byId("summary").replaceChildren(...summary);
  byId("cases").replaceChildren(...cases);
}

const showNothing = () => show("faint", ["The result will be here."]);

function showTrouble(error) {
  show("trouble", [element("p", "", error.message)]);
  reveal(byId("unlock").hidden ? "summary" : "unlock");
}

// On a phone the result lies below the editor. In the upper half of the screen, it has room.
function reveal(id) {
  const { top } = byId(id).getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId(id).scrollIntoView({ block: "start" });
}

const badge = (verdict) => element("span", `badge ${verdict}`, verdict);
const size = (kib) => (kib < 1024 ? `${kib} KiB` : `${+(kib / 1024).toFixed(1)} MiB`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const hint = (judged) => (judged.hint ? [element("p", "hint", `Hint: ${judged.hint}`)] : []);
const limits = (of) => `${+(of.time_limit_ms / 1000).toFixed(3)} s, ${size(of.memory_limit_kib)}`;

function block(title, text) {
  if (!text) return [];
  const rest = text.length - MOST_SHOWN;
  const note = rest > 0 ? [element("p", "faint", `${rest.toLocaleString("en")} more characters are not shown.`)] : [];
  return [element("h2", "", title), element("pre", "", text.slice(0, MOST_SHOWN)), ...note];
}

function caseRow(judged, isOpen) {
  const details = judged.details ?? {};
  const parts = [
    ...(judged.message ? [element("p", "", judged.message)] : []),
    ...hint(judged),
    ...block("Input", details.input_start),
    ...block("Expected", details.expected_start),
    ...block(judged.stdout_truncated ? "Start of the output" : "Output", judged.stdout ?? details.output_start),
    ...block("Standard error", judged.stderr ?? details.stderr),
  ];
  const line = [
    badge(judged.verdict),
    element("span", "name", judged.name),
    element("span", "faint", judged.hidden ? "secret" : `${judged.cpu_ms.toFixed(1)} ms · ${size(judged.memory_kib)}`),
  ];
  if (!parts.length) return element("div", "case line", ...line);
  const row = element("details", "case", element("summary", "line", ...line), ...parts);
  row.open = isOpen;
  return row;
}

function showResult(result, { isOnlyRun, problem }) {
  if (result.error) return showTrouble(result.error);
  const title = isOnlyRun && result.verdict === "AC" ? "Ran to the end" : VERDICTS[result.verdict];
  const summary = [element("div", "line headline", badge(result.verdict), element("span", "name", title))];
  if (problem && result.cases.length) {
    const accepted = result.cases.filter((judged) => judged.verdict === "AC").length;
    const words = `${accepted} of ${counted(result.cases.length, "case")} accepted, score ${+result.score.toFixed(2)}`;
    summary.push(element("p", "faint", words));
  }
  if (result.cases.length) summary.push(element("p", "faint", `Limits: ${limits(result)}`));
  if (result.message) summary.push(element("pre", "wrapped", result.message), ...hint(result));
  const opened = result.cases.find((judged) => judged.verdict !== "AC") ?? result.cases[0];
  show("", summary, result.cases.map((judged) => caseRow(judged, judged === opened)));
  reveal("summary");
}

function draftRequest() {
  const [language, problem, source, input, expected] = DRAFT.map((id) => byId(id).value);
  if (problem) return { language, source, problem };
  return { language, source, cases: [{ input, expected: expected || undefined }], keep_output: true };
}

function setBusy(isBusy) {
  byId("run").disabled = byId("problem").disabled = isBusy;
  byId("cancel").hidden = true;
}

async function run() {
  const request = draftRequest();
  setBusy(true);
  show("faint", ["Sending…"]);
  reveal("summary");
  try {
    const { token } = await call("POST", "v1/submissions", request);
    const isOnlyRun = !request.problem && request.cases[0].expected === undefined;
    sessionStorage.setItem("run", JSON.stringify({ token, isOnlyRun, problem: request.problem }));
  } catch (error) {
    setBusy(false);
    return showTrouble(error);
  }
  follow();
}

const savedRun = () => JSON.parse(sessionStorage.getItem("run"));

// Waits for the tab's last run, through a restart of the server. A reload takes it up again.
async function follow() {
  const saved = savedRun();
  setBusy(true);
  byId("cancel").hidden = false;
  show("faint", ["Judging…"]);
  try {
    let submission = await poll(saved.token, false);
    while (!["done", "cancelled"].includes(submission?.status)) {
      if (submission) show("faint", ["Judging…"]);
      submission = await poll(saved.token, Boolean(submission));
    }
    if (submission.status === "done") showResult(submission.result, saved);
    else show("faint", ["The run was cancelled."]);
    if (chosen?.provisional) loadProblem();
  } catch (error) {
    if (error.status !== 401) sessionStorage.removeItem("run");
    showTrouble(error);
  }
  setBusy(false);
}

// Gives null, after a pause, while the server is away.
async function poll(token, waits) {
  try {
    return await call("GET", `v1/submissions/${token}?wait=${waits}`);
  } catch (error) {
    if (!error.mayPass) throw error;
    show("faint", [`${error.message} Trying again…`]);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return null;
  }
}

function showTerms() {
  const own = chosen?.limits[byId("language").value];
  if (!own) return;
  const terms = [
    chosen.provisional
      ? `${chosen.title}: its first run will settle the cases and the limits.`
      : `${chosen.title}: ${counted(chosen.case_count, "case")}; in ${byId("language").value}, ${limits(own)}.`,
    chosen.function && `Write the function ${chosen.function}.`,
    chosen.input_file && `Read the file ${chosen.input_file}, not standard input.`,
    chosen.output_file && `Write the file ${chosen.output_file}, not standard output.`,
    "Only samples show their data.",
  ];
  byId("terms").textContent = terms.filter(Boolean).join(" ");
}

async function loadProblem() {
  const id = byId("problem").value;
  chosen = null;
  byId("own").hidden = Boolean(id);
  byId("about").hidden = true;
  if (!id) return;
  const problem = await call("GET", `v1/problems/${encodeURIComponent(id)}`).catch(showTrouble);
  if (!problem || id !== byId("problem").value) return;
  chosen = problem;
  showTerms();
  byId("statement").innerHTML = problem.statement_html ?? "";
  const sample = ({ name, input, expected }) =>
    element("div", "sample", element("div", "", ...block(`Sample ${name}`, input)), element("div", "", ...block("Output", expected)));
  byId("samples").replaceChildren(...problem.samples.map(sample));
  byId("about").hidden = false;
}

// The draft lasts as long as the tab.
function restore(id) {
  const [field, saved] = [byId(id), sessionStorage.getItem(id)];
  const isOffered = !field.options || [...field.options].some(({ value }) => value === saved);
  if (saved !== null && isOffered) field.value = saved;
}

async function load() {
  DRAFT.forEach(restore);
  try {
    const languages = await call("GET", "v1/languages");
    const problems = await call("GET", "v1/problems");
    byId("language").replaceChildren(...languages.map(({ name }) => new Option(name, name)));
    byId("problem").length = 1;
    byId("problem").append(...problems.map(({ id }) => new Option(id, id)));
    ["language", "problem"].forEach(restore);
    loadProblem();
    if (savedRun()) return follow();
    if (!languages.length) throw new Error("No worker is running, so there is no language to choose.");
    showNothing();
  } catch (error) {
    showTrouble(error);
  }
}

// Indents each selected line, or else puts spaces at the caret. Unlike setting the value, it can be undone.
function indent(editor) {
  const { value, selectionStart: start, selectionEnd: end } = editor;
  if (start === end) return document.execCommand("insertText", false, "    ");
  const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
  const indented = value.slice(lineStart, end).replace(/^(?=.)/gm, "    ");
  editor.setSelectionRange(lineStart, end);
  document.execCommand("insertText", false, indented);
  editor.setSelectionRange(lineStart, lineStart + indented.length);
}

let isLeavingEditor = false;
byId("source").addEventListener("keydown", (event) => {
  if (event.key === "Tab" && !event.shiftKey && !isLeavingEditor) {
    event.preventDefault();
    indent(event.target);
  }
  isLeavingEditor = event.key === "Escape";
});
byId("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("run").click();
});
byId("form").addEventListener("input", ({ target }) => sessionStorage.setItem(target.id, target.value));
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("cancel").addEventListener("click", () => {
  call("DELETE", `v1/submissions/${savedRun().token}`).catch(showTrouble);
});
byId("language").addEventListener("change", showTerms);
byId("problem").addEventListener("change", () => {
  sessionStorage.removeItem("run");
  showNothing();
  loadProblem();
});
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  // A word processor puts these around it. `fetch` refuses a header that has any.
  const token = byId("token").value.replace(/^[\s“”„‘’«»]+|[\s“”„‘’«»]+$/g, "");
  if (!/^[!-~]+$/.test(token)) return showTrouble(new Error("A token has only ASCII letters, digits and signs."));
  sessionStorage.setItem("token", token);
  load();
});
load();
