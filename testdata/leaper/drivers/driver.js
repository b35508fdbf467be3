// Runs a leaper answer that is a bare function of (a, b, X), and shows the picture it prints or returns.
// The answer runs as a sloppy-mode script of its own, so its globals cannot meet the names in this file.
const fs = require("fs");
const vm = require("vm");

const answer = {{answer_string}};

function valueOf(name) {
  try {
    return vm.runInThisContext(name);
  } catch {
    return undefined; // A keyword, a parameter or a word in a string.
  }
}

function compile(source) {
  try {
    return new vm.Script(source, { filename: "answer" });
  } catch {
    // A nameless `function(a,b,X){}` parses only as an expression.
    return new vm.Script(`(${source.replace(/;\s*$/, "")}\n)`, { filename: "answer" });
  }
}

// The last function of the answer that takes three arguments or is curried; failing that, its last function.
function load(source) {
  const last = compile(source).runInThisContext();
  const names = new Set(source.match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  const functions = [last, ...[...names].map(valueOf)]
    .filter((value) => typeof value === "function" && source.includes(String(value)))
    .sort((one, other) => source.lastIndexOf(String(other)) - source.lastIndexOf(String(one)));
  if (functions.length === 0) throw new Error("the answer has no function that takes (a, b, X)");
  const curried = /^(\([^)]*\)|[\w$]+)\s*=>\s*([\w$]+\s*=\s*)?(\([^()]*\)|[\w$]+)\s*=>/;
  return functions.find((f) => f.length >= 3 || curried.test(String(f))) ?? functions[0];
}

// A string as it is, lines joined by the separator, and the characters of a line by nothing.
function joined(value, separator) {
  if (typeof value === "string" || !value?.[Symbol.iterator]) return String(value);
  return Array.from(value, (part) => joined(part, "")).join(separator);
}

const [a, b, piece] = fs.readFileSync(0, "utf8").trim().split(",");
const unused = [Number(a), Number(b), piece];
const write = process.stdout.write.bind(process.stdout);
let printed = false;

globalThis.require = require;
let result = load(answer);
process.stdout.write = (...text) => {
  printed = true;
  return write(...text);
};
while (typeof result === "function" && unused.length > 0) result = result(...unused.splice(0, result.length || 3));

// After printing, the result is a leftover.
const picture = joined(result, "\n");
if (!printed && result !== undefined) write(picture + "\n");
