const fields = require("fs").readFileSync(0, "utf8").trim().split(",");
const a = Number(fields[0]);
const b = Number(fields[1]);
for (let y = -b; y <= b; y++) {
  let line = "";
  for (let x = -b; x <= b; x++) {
    const near = Math.min(Math.abs(x), Math.abs(y));
    const far = Math.max(Math.abs(x), Math.abs(y));
    line += far === 0 ? fields[2] : near === a && far === b ? "o" : ".";
  }
  console.log(line);
}
