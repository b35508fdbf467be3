/* A right spots program on the C library's `rand() % n`. */
#include <stdio.h>
#include <stdlib.h>

/* 1 for '#', -1 for '.', and 0 in a margin of four cells. */
static signed char grid[508][508];

static void print_grid(int m) {
    for (int r = 4; r < m + 4; r++) {
        for (int c = 4; c < m + 4; c++) putchar(grid[r][c] > 0 ? '#' : '.');
        putchar('\n');
    }
}

int main(void) {
    int m, k, steps;
    if (scanf("%d %d %d", &m, &k, &steps) != 3) return 1;
    srand(2011);
    for (int cell = 0; cell < m * m; cell++) grid[cell / m + 4][cell % m + 4] = rand() % 2 * 2 - 1;
    print_grid(m);
    while (steps--) {
        int row = rand() % m + 4, column = rand() % m + 4, votes = -grid[row][column];
        for (int r = row - k; r <= row + k; r++)
            for (int c = column - k; c <= column + k; c++) votes += grid[r][c];
        if (votes) grid[row][column] = votes > 0 ? 1 : -1;
        printf("%d %d %c\n", row - 3, column - 3, grid[row][column] > 0 ? '#' : '.');
    }
    print_grid(m);
}
