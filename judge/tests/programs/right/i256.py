import random

m, k, t = map(int, input().split())
grid = [[random.randint(0, 1) for _ in range(m)] for _ in range(m)]


def show():
    for row in grid:
        print("".join(".#"[cell] for cell in row))


show()
for _ in range(t):
    r, c = random.randrange(m), random.randrange(m)
    dark, neighbours = -grid[r][c], -1
    for row in grid[max(0, r - k) : r + k + 1]:
        part = row[max(0, c - k) : c + k + 1]
        dark += sum(part)
        neighbours += len(part)
    if 2 * dark != neighbours:
        grid[r][c] = 1 if 2 * dark > neighbours else 0
    print(r + 1, c + 1, ".#"[grid[r][c]])
show()
