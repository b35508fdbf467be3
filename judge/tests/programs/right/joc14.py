with open("joc14.in") as file:
    n, letters, *starts = map(int, file.read().split())

grid = [["."] * (n + 2) for _ in range(n + 2)]
for r, c in zip(starts[::2], starts[1::2]):
    grid[r][c] = "o"

with open("joc14.out", "w") as out:
    while True:
        for row in grid[1:-1]:
            print("".join(row[1:-1]), file=out)
        if any("o" in (grid[1][i], grid[n][i], grid[i][1], grid[i][n]) for i in range(1, n + 1)):
            break
        print(file=out)
        new = [["."] * (n + 2) for _ in range(n + 2)]
        for r in range(1, n + 1):
            for c in range(1, n + 1):
                if grid[r][c] == "o":
                    new[r][c] = "*"
                elif grid[r][c] == ".":
                    around = [grid[r - 1][c], grid[r + 1][c], grid[r][c - 1], grid[r][c + 1]]
                    if around.count(".") == 3:
                        new[r][c] = "o"
        grid = new
