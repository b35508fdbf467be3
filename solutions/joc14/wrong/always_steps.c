/* Wrong answer: looks at the border only after a step, so it makes one even if a letter starts there. */
#include <stdio.h>

/* The step in which each cell last got an 'o'. The start is step 2, so that 0 is long ago. */
static int born[52][52];
static int n;

static void print(int now) {
    for (int r = 1; r <= n; r++) {
        for (int c = 1; c <= n; c++) putchar(born[r][c] == now ? 'o' : born[r][c] == now - 1 ? '*' : '.');
        putchar('\n');
    }
}

int main(void) {
    if (!freopen("joc14.in", "r", stdin) || !freopen("joc14.out", "w", stdout)) return 1;
    int letters, r, c, now = 2, over = 0;
    if (scanf("%d %d", &n, &letters) != 2) return 1;
    while (letters-- && scanf("%d %d", &r, &c) == 2) born[r][c] = now;
    print(now);
    do {
        int taken[52][52] = {{0}};
        for (r = 1; r <= n; r++)
            for (c = 1; c <= n; c++) taken[r][c] = born[r][c] >= now - 1;
        now++;
        for (r = 1; r <= n; r++)
            for (c = 1; c <= n; c++)
                if (!taken[r][c] && taken[r - 1][c] + taken[r + 1][c] + taken[r][c - 1] + taken[r][c + 1] == 1) {
                    born[r][c] = now;
                    over |= r == 1 || r == n || c == 1 || c == n;
                }
        putchar('\n');
        print(now);
    } while (!over);
    return 0;
}
