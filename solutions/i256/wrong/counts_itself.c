/* Wrong answer: the picked cell votes too. That shows only near an edge, where it can force a tie. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* 1 or -1, inside a margin of zeros as wide as the largest K. */
static signed char vote[508][508];

static void print(int m) {
    for (int r = 4; r < m + 4; r++, putchar('\n'))
        for (int c = 4; c < m + 4; c++) putchar(vote[r][c] > 0 ? '#' : '.');
}

int main(void) {
    int m, k, t;
    if (scanf("%d %d %d", &m, &k, &t) != 3) return 1;
    srand(time(NULL));
    for (int i = 0; i < m * m; i++) vote[i / m + 4][i % m + 4] = rand() % 2 ? 1 : -1;
    print(m);
    for (int step = 0; step < t; step++) {
        int r = rand() % m + 4, c = rand() % m + 4, sum = 0;
        for (int y = r - k; y <= r + k; y++)
            for (int x = c - k; x <= c + k; x++) sum += vote[y][x];
        if (sum != 0) vote[r][c] = sum > 0 ? 1 : -1;
        printf("%d %d %c\n", r - 3, c - 3, vote[r][c] > 0 ? '#' : '.');
    }
    print(m);
    return 0;
}
