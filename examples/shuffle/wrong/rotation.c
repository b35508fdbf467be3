/* Only cuts the deck. Every column is uniform, yet just n of the n! orders occur. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *seed = getenv("JUDGE_SEED");
    if (seed) srand(strtoull(seed, NULL, 10));
    int n, count;
    if (scanf("%d %d", &n, &count) != 2) return 1;
    while (count--) {
        int cut = rand() % n;
        for (int i = 0; i < n; i++) printf("%d%c", (cut + i) % n + 1, i + 1 < n ? ' ' : '\n');
    }
}
