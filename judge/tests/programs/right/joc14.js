const fs = require("fs");

const [n, , ...starts] = fs.readFileSync("joc14.in", "utf8").trim().split(/\s+/).map(Number);
let grid = Array.from({ length: n }, () => Array(n).fill("."));
for (let i = 0; i < starts.length; i += 2) grid[starts[i] - 1][starts[i + 1] - 1] = "o";

const taken = (r, c) => (r >= 0 && r < n && c >= 0 && c < n && grid[r][c] !== "." ? 1 : 0);
const pictures = [];
for (;;) {
  pictures.push(grid.map((row) => row.join("") + "\n").join(""));
  if (grid.some((row, i) => [row[0], row[n - 1], grid[0][i], grid[n - 1][i]].includes("o"))) break;
  grid = grid.map((row, r) =>
    row.map((cell, c) => {
      if (cell !== ".") return cell === "o" ? "*" : ".";
      return taken(r - 1, c) + taken(r + 1, c) + taken(r, c - 1) + taken(r, c + 1) === 1 ? "o" : ".";
    }),
  );
}
fs.writeFileSync("joc14.out", pictures.join("\n"));
