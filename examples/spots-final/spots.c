/* Spots by majority rule: prints the grid after T steps. */
#include <stdio.h>
#include <stdlib.h>

/* 1 for '#' and -1 for '.'. A margin of zeros stands for the missing neighbours. */
enum { MARGIN = 4 };
static signed char grid[MARGIN + 500 + MARGIN][MARGIN + 500 + MARGIN];

int main(void) {
    const char *seed = getenv("JUDGE_SEED");
    if (seed) srand(strtoull(seed, NULL, 10));
    int m, k, steps;
    if (scanf("%d %d %d", &m, &k, &steps) != 3) return 1;
    for (int r = MARGIN; r < MARGIN + m; r++)
        for (int c = MARGIN; c < MARGIN + m; c++) grid[r][c] = rand() % 2 ? 1 : -1;
    while (steps--) {
        int row = MARGIN + rand() % m, column = MARGIN + rand() % m;
        int votes = -grid[row][column];
        for (int r = row - k; r <= row + k; r++)
            for (int c = column - k; c <= column + k; c++) votes += grid[r][c];
        if (votes != 0) grid[row][column] = votes > 0 ? 1 : -1;
    }
    for (int r = MARGIN; r < MARGIN + m; r++) {
        for (int c = MARGIN; c < MARGIN + m; c++) putchar(grid[r][c] > 0 ? '#' : '.');
        putchar('\n');
    }
}
