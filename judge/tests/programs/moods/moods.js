// Does as the word in its input says; see tests/cli/languages.rs.
const fs = require("fs");
const deep = (depth) => depth && 1 + deep(depth - 1);
let kept = [];

function files() {
  fs.writeFileSync("a", "notes");
  fs.copyFileSync("a", "b");
  fs.mkdirSync("in");
  fs.renameSync("b", "in/c");
  return fs.readdirSync("in").join();
}

require("readline").createInterface({ input: process.stdin }).on("line", (mood) => {
  while (mood === "spin");
  if (mood === "crash") throw new Error();
  if (mood === "hog") for (let i = 0; i < 1000; i++) kept.push(Array(1 << 17).fill(i));
  if (mood === "vast") kept = new ArrayBuffer(2 ** 50);
  if (mood === "garbage") for (let i = 0; i < 20000; i++) kept = Array(5000).fill(i);
  if (mood === "array") kept = Array(179 << 17).fill(1);
  if (mood === "crowded") kept = [Array(160 << 17).fill(1)];
  if (mood === "crowded") for (let i = 0; i < 600; i++) kept[1] = Array(1 << 17).fill(i);
  if (mood === "tmp") fs.writeFileSync("/tmp/notes", "é");
  if (mood === "user" && require("os").userInfo().username !== "judge") return;
  if (mood === "files" && files() !== "c") return;
  if (mood === "deep") deep(1000000);
  if (mood === "endless") deep(-1);
  if (mood === "mixed") for (let i = 0; i < 600; i++) kept[i % 10] = Array(1 << 17).fill(i || deep(200000));
  if (mood === "bigint" && String(10n ** 5000n).length !== 5001) return;
  if (mood === "tempfile") fs.writeFileSync(require("os").tmpdir() + "/notes", "é");
  if (mood === "idioms" && (fs.readFileSync("/dev/stdin", "utf8") !== "idioms\n" || !process.env.ONLINE_JUDGE)) return;
  if (mood !== "wrong") console.log(42);
});
