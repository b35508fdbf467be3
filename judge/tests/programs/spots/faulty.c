/* A spots program with one fault, chosen by a line such as `#define BIASED_COIN` put before
   this file. With no such line it is right. The seed is fixed, and so is the checker's message. */
#include <stdio.h>
#include <stdlib.h>

static int m, k, row, column, order[500 * 500];
static char grid[500][501];

static char first_colour(int r, int c) {
#if defined BIASED_COIN
    return rand() % 100 < 51 ? '#' : '.';
#elif defined BLANK_ROW
    if (r == m - 1) return '.';
#elif defined CLUMPS
    if (c > 0 && rand() % 5 == 0) return grid[r][c - 1];
#elif defined COPIED_ROW
    if (r == m - 1) return grid[0][c];
#elif defined TRANSPOSED
    if (c < r) return grid[c][r];
#endif
    return rand() % 2 ? '#' : '.';
}

static char next_colour(void) {
    int votes = 0;
    for (int dr = -k; dr <= k; dr++)
        for (int dc = -k; dc <= k; dc++) {
            int r = row + dr, c = column + dc;
#ifdef WRAPPED
            r = (r + m) % m, c = (c + m) % m;
#endif
#ifndef COUNTS_ITSELF
            if (dr == 0 && dc == 0) continue;
#endif
            if (r >= 0 && r < m && c >= 0 && c < m) votes += grid[r][c] == '#' ? 1 : -1;
        }
#ifdef WRONG_TIE
    if (votes == 0) return grid[row][column] == '#' ? '.' : '#';
#endif
    return votes == 0 ? grid[row][column] : votes > 0 ? '#' : '.';
}

static void pick(int step) {
    int last_row = row, last_column = column;
    row = rand() % m, column = rand() % m;
#if defined EDGE_UNPICKED
    column = rand() % (m - 1);
#elif defined WALK
    if (rand() % 10 == 0) row = (last_row + 1) % m, column = (last_column + 2) % m;
#elif defined NUMBER_REUSED
    row = last_column;
#elif defined SHUFFLED_ORDER
    if (step < m * m) {
        int at = step + rand() % (m * m - step), cell = order[at];
        order[at] = order[step];
        row = cell / m, column = cell % m;
    }
#elif defined PEEKS
    if (next_colour() == grid[row][column]) row = rand() % m, column = rand() % m;
#endif
}

int main(void) {
    int steps;
    if (scanf("%d %d %d", &m, &k, &steps) != 3) return 1;
#ifdef IGNORES_K
    k = 1;
#endif
    srand(256);
    for (int r = 0; r < m; r++) {
        for (int c = 0; c < m; c++) grid[r][c] = first_colour(r, c), order[r * m + c] = r * m + c;
        puts(grid[r]);
    }
    for (int step = 0; step < steps; step++) {
        pick(step);
        grid[row][column] = next_colour();
#ifdef ONE_WRONG_STEP
        if (step + 1 == 1000) grid[row][column] ^= '#' ^ '.';
#endif
        printf("%d %d %c\n", row + 1, column + 1, grid[row][column]);
    }
    for (int r = 0; r < m; r++) puts(grid[r]);
}
