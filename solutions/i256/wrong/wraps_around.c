/* Wrong answer: the neighbourhood continues on the far side of the grid instead of ending at the edge. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char grid[500][501];

int main(void) {
    int m, k, t;
    if (scanf("%d %d %d", &m, &k, &t) != 3) return 1;
    srand(time(NULL));
    for (int r = 0; r < m; r++) {
        for (int c = 0; c < m; c++) grid[r][c] = ".#"[rand() % 2];
        puts(grid[r]);
    }
    while (t--) {
        int r = rand() % m, c = rand() % m, lead = 0;
        for (int down = -k; down <= k; down++)
            for (int right = -k; right <= k; right++)
                if (down || right) lead += grid[(r + down + m) % m][(c + right + m) % m] == '#' ? 1 : -1;
        if (lead) grid[r][c] = lead > 0 ? '#' : '.';
        printf("%d %d %c\n", r + 1, c + 1, grid[r][c]);
    }
    for (int r = 0; r < m; r++) puts(grid[r]);
    return 0;
}
