// Calls one function of a JavaScript submission. docs/functions.md has the contract.
"use strict";
const fs = require("fs");
const [name, source] = process.argv.slice(2);
const filename = require("path").join(__dirname, source);
const returned = fs.openSync("returned.json", "w");
const [MOST_ITEMS, DEEPEST] = [10_000_000, 1000];

class Complaint extends Error {}

// An integer that a Number cannot hold arrives as a BigInt.
function parse(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const isBig = (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  const marked = text.replace(/"(?:\\.|[^"\\])*"|[-+.\deE]+/g, (token) => (isBig(token) ? `{"\\u0000":"${token}"}` : token));
  return JSON.parse(marked, (_, value) => (value?.["\0"] ? BigInt(value["\0"]) : value));
}

function asJson(value, outer) {
  if (value === null || value === undefined) return "null";
  if (Number.isNaN(value)) throw new Complaint("it returned NaN, which JSON cannot hold");
  if (typeof value === "number") return String(value).replace("Infinity", "1e999");
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") throw new Complaint(`it returned a ${typeof value}, which is not plain data`);
  if (outer.has(value)) throw new Complaint("it returned a value that cannot be sent: circular reference");
  if (outer.size > DEEPEST) throw new Complaint("it returned a value that is nested too deep");
  const isList = Symbol.iterator in value && !(value instanceof Map);
  const parts = [];
  outer.add(value);
  for (const item of Symbol.iterator in value ? value : Object.entries(value)) {
    parts.push(isList ? asJson(item, outer) : `${JSON.stringify(String(item[0]))}: ${asJson(item[1], outer)}`);
    if (parts.length > MOST_ITEMS) throw new Complaint(`it returned over ${MOST_ITEMS} items`);
  }
  outer.delete(value);
  return isList ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`;
}

// The function and the class Solution, whether it exports them or not.
async function load() {
  const declared = (own) => `typeof ${own} === "function" ? ${own} : undefined`;
  const text = fs.readFileSync(filename, "utf8").replace(/^#!/, "//");
  const both = `[${declared(name)}, ${declared("Solution")}]`;
  let script;
  try {
    const scope = ["module", "exports", "require", "__filename", "__dirname"];
    script = require("vm").compileFunction(`${text}\n;return ${both};`, scope, { filename });
  } catch {
    const copy = require("path").resolve(".solution.mjs");
    const near = (_, start, path) => start + require("path").join(filename, "..", path);
    fs.writeFileSync(copy, `${text.replace(/((?:from|import)\s*["'])(\.\.?\/[^"']+)/g, near)}\n;export const judge = ${both};`);
    const loaded = await import(copy);
    return [loaded.judge[0] ?? loaded[name], loaded.judge[1]];
  }
  const own = { exports: {} };
  const [found, owner] = script(own, own.exports, require("module").createRequire(filename), filename, __dirname) ?? [];
  return [found ?? own.exports?.[name], owner];
}

async function call() {
  const given = parse(fs.readFileSync(0, "utf8"));
  const [free, Solution] = await load();
  const instance = Solution && new Solution();
  const owner = [instance, Solution].find((own) => typeof own?.[name] === "function");
  const found = owner ? owner[name] : free;
  if (typeof found !== "function") {
    throw new Complaint(`there is no function \`${name}\`, at the top level or in a class Solution`);
  }
  // It may have parameters of its own, which it leaves undefined at first.
  if (found.length !== given.length) console.error(`note: ${name} names ${found.length} parameters, and is given ${given.length}`);
  return asJson(await found.apply(owner, given), new Set());
}

call()
  .catch((error) => (error instanceof Complaint ? `!${error.message}` : Promise.reject(error)))
  .then((text) => {
    fs.writeFileSync(returned, text);
    process.removeAllListeners("exit");
    process.exit(0);
  });
