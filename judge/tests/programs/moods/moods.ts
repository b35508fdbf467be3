// Does as the word in its input says; see tests/cli/languages.rs.
import * as fs from "fs";
import { tmpdir, userInfo } from "os";

enum Answer { Right = 42 }
const deep = (depth: number): number => depth && 1 + deep(depth - 1);
const name: string = fs.readFileSync(0, "utf8").trim();
let kept: unknown[] = [];

const moods: Record<string, () => unknown> = {
  right: () => true,
  wrong: () => false,
  spin: () => { for (;;); },
  crash: () => { throw new Error(); },
  hog: () => { for (let i = 0; i < 1000; i++) kept.push(Array(1 << 17).fill(i)); },
  vast: () => new ArrayBuffer(2 ** 50),
  garbage: () => { for (let i = 0; i < 20000; i++) kept = Array(5000).fill(i); },
  array: () => (kept = Array(179 << 17).fill(1)),
  deep: () => deep(1000000),
  bigint: () => String(10n ** 5000n).length === 5001,
  tempfile: () => fs.writeFileSync(`${tmpdir()}/notes`, "é"),
  tmp: () => fs.writeFileSync("/tmp/notes", "é"),
  user: () => userInfo().username === "judge",
  files: () => {
    fs.writeFileSync("a", "notes");
    fs.copyFileSync("a", "b");
    fs.mkdirSync("in");
    fs.renameSync("b", "in/c");
    return fs.readdirSync("in").join() === "c";
  },
  // With no types for Node's library, `tsc` finds fault with each of these.
  idioms: () => {
    const codes = [...new Set(Buffer.from(name))].sort((a, b) => a - b);
    const total = fs.readFileSync("/dev/stdin").reduce<number>((sum, code) => sum + code, 0);
    return codes.length === 5 && total > 0 && require.main === module && Boolean(__dirname);
  },
};
if (moods[name]() !== false) console.log(Answer.Right);
