const [m, k, t] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const below = (bound) => Math.floor(Math.random() * bound);
const grid = Array.from({ length: m }, () => Array.from({ length: m }, () => ".#"[below(2)]));

const lines = grid.map((row) => row.join(""));
for (let step = 0; step < t; step++) {
  const r = below(m);
  const c = below(m);
  let lead = 0;
  for (let y = Math.max(0, r - k); y <= Math.min(m - 1, r + k); y++) {
    for (let x = Math.max(0, c - k); x <= Math.min(m - 1, c + k); x++) {
      if (y !== r || x !== c) lead += grid[y][x] === "#" ? 1 : -1;
    }
  }
  if (lead !== 0) grid[r][c] = lead > 0 ? "#" : ".";
  lines.push(`${r + 1} ${c + 1} ${grid[r][c]}`);
  if (lines.length >= 10000) console.log(lines.splice(0).join("\n"));
}
for (const row of grid) lines.push(row.join(""));
console.log(lines.join("\n"));
