/* Wrong answer: takes the game's length from the first letter, though the second may be nearer the border. */
#include <stdio.h>
#include <string.h>

static char grid[52][52], old[52][52];

static int min(int a, int b) { return a < b ? a : b; }

int main(void) {
    FILE *in = fopen("joc14.in", "r"), *out = fopen("joc14.out", "w");
    int n, letters, row[2], column[2];
    if (fscanf(in, "%d %d", &n, &letters) != 2) return 1;
    memset(grid, '.', sizeof grid);
    for (int i = 0; i < letters; i++) {
        if (fscanf(in, "%d %d", &row[i], &column[i]) != 2) return 1;
        grid[row[i]][column[i]] = 'o';
    }
    int steps = min(min(row[0] - 1, n - row[0]), min(column[0] - 1, n - column[0]));

    for (int step = 0; step <= steps; step++) {
        if (step > 0) fputc('\n', out);
        memcpy(old, grid, sizeof grid);
        for (int r = 1; r <= n; r++) {
            fprintf(out, "%.*s\n", n, &old[r][1]);
            for (int c = 1; c <= n; c++) {
                int empty = (old[r - 1][c] == '.') + (old[r + 1][c] == '.') + (old[r][c - 1] == '.') + (old[r][c + 1] == '.');
                grid[r][c] = old[r][c] == 'o' ? '*' : old[r][c] == '.' && empty == 3 ? 'o' : '.';
            }
        }
    }
    return 0;
}
