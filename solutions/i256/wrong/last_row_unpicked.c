/* Wrong answer: every step obeys the rule, but picks run from 1 to M - 1, so the last row and column get none. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char grid[501][502];

static int between(int low, int high) { return low + rand() % (high - low); }

int main(void) {
    int m, k, t;
    if (scanf("%d %d %d", &m, &k, &t) != 3) return 1;
    srand(time(NULL));
    for (int r = 1; r <= m; r++)
        for (int c = 1; c <= m; c++) grid[r][c] = rand() < RAND_MAX / 2 ? '#' : '.';
    for (int r = 1; r <= m; r++) puts(grid[r] + 1);
    for (; t > 0; t--) {
        int r = between(1, m), c = between(1, m), same = -1, other = 0;
        for (int y = r > k ? r - k : 1; y <= r + k && y <= m; y++)
            for (int x = c > k ? c - k : 1; x <= c + k && x <= m; x++) {
                same += grid[y][x] == grid[r][c];
                other += grid[y][x] != grid[r][c];
            }
        if (other > same) grid[r][c] = grid[r][c] == '#' ? '.' : '#';
        printf("%d %d %c\n", r, c, grid[r][c]);
    }
    for (int r = 1; r <= m; r++) puts(grid[r] + 1);
    return 0;
}
