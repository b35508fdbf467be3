// The page for trying a program. Whatever comes from a program or a problem is set as text.
"use strict";

const VERDICTS = {
  AC: "Accepted", WA: "Wrong answer", PA: "Partly right", TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded", OLE: "Output limit exceeded", RE: "Run-time error",
  CE: "Compile error", JE: "The judge failed",
};
const DRAFT = ["language", "problem", "source", "input", "expected"];
const byId = (id) => document.getElementById(id);
let problems = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function call(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  });
  byId("unlock").hidden = response.status !== 401;
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

function show(className, summary, cases = []) {
  byId("summary").className = className;
  byId("summary").replaceChildren(...summary);
  byId("cases").replaceChildren(...cases);
}

const showTrouble = (error) => show("trouble", [element("p", "", error.message)]);
const badge = (verdict) => element("span", `badge ${verdict}`, verdict);
const size = (kib) => (kib < 1024 ? `${kib} KiB` : `${+(kib / 1024).toFixed(1)} MiB`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const hint = (judged) => (judged.hint ? [element("p", "hint", `Hint: ${judged.hint}`)] : []);
const block = (title, text) => (text ? [element("h2", "", title), element("pre", "", text)] : []);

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

function showResult(result, request) {
  if (result.error) return showTrouble(result.error);
  const isOnlyRun = request.cases && request.cases[0].expected === undefined;
  const title = isOnlyRun && result.verdict === "AC" ? "Ran to the end" : VERDICTS[result.verdict];
  const summary = [element("div", "line headline", badge(result.verdict), element("span", "name", title))];
  if (request.problem && result.cases.length) {
    const accepted = result.cases.filter((judged) => judged.verdict === "AC").length;
    const words = `${accepted} of ${counted(result.cases.length, "case")} accepted, score ${+result.score.toFixed(2)}`;
    summary.push(element("p", "faint", words));
  }
  if (result.message) summary.push(element("pre", "", result.message), ...hint(result));
  const opened = result.cases.find((judged) => judged.verdict !== "AC") ?? result.cases[0];
  show("", summary, result.cases.map((judged) => caseRow(judged, judged === opened)));
}

function draftRequest() {
  const [language, problem, source, input, expected] = DRAFT.map((id) => byId(id).value);
  if (problem) return { language, source, problem };
  return { language, source, cases: [{ input, expected: expected || undefined }], keep_output: true };
}

async function run() {
  const request = draftRequest();
  byId("run").disabled = true;
  show("faint", ["Judging…"]);
  try {
    let submission = await call("v1/submissions?wait=true", request);
    while (submission.status !== "done") {
      if (submission.status === "cancelled") throw new Error("The run was cancelled.");
      await new Promise((resolve) => setTimeout(resolve, 1000));
      submission = await call(`v1/submissions/${submission.token}?wait=true`);
    }
    showResult(submission.result, request);
  } catch (error) {
    showTrouble(error);
  }
  byId("run").disabled = false;
  byId("summary").scrollIntoView({ block: "nearest" });
}

function showProblem() {
  const problem = problems.find(({ id }) => id === byId("problem").value);
  byId("own").hidden = Boolean(problem);
  byId("terms").hidden = !problem;
  if (!problem) return;
  const limits = `${problem.time_limit_ms / 1000} s, ${size(problem.memory_limit_kib)}`;
  byId("terms").textContent =
    `${problem.title}: ${counted(problem.case_count, "case")}, ${limits}. Only samples show their data.`;
}

// The draft lasts as long as the tab.
function restore(id) {
  const [field, saved] = [byId(id), sessionStorage.getItem(id)];
  const isOffered = !field.options || [...field.options].some(({ value }) => value === saved);
  if (saved !== null && isOffered) field.value = saved;
}

async function load() {
  try {
    const languages = await call("v1/languages");
    problems = await call("v1/problems");
    byId("language").replaceChildren(...languages.map(({ name }) => new Option(name, name)));
    byId("problem").length = 1;
    byId("problem").append(...problems.map(({ id }) => new Option(id, id)));
    DRAFT.forEach(restore);
    showProblem();
    if (!languages.length) throw new Error("No worker is running, so there is no language to choose.");
    show("faint", ["The result will be here."]);
  } catch (error) {
    showTrouble(error);
  }
}

let isLeavingEditor = false;
byId("source").addEventListener("keydown", (event) => {
  if (event.key === "Tab" && !event.shiftKey && !isLeavingEditor) {
    event.preventDefault();
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, "    ");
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
byId("problem").addEventListener("change", showProblem);
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  load();
});
load();
