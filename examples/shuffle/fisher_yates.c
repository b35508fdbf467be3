/* Fisher-Yates: each place takes one of the items not yet placed. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *seed = getenv("JUDGE_SEED");
    if (seed) srand(strtoull(seed, NULL, 10));
    int n, count, items[100];
    if (scanf("%d %d", &n, &count) != 2) return 1;
    while (count--) {
        for (int i = 0; i < n; i++) items[i] = i + 1;
        for (int i = 0; i < n; i++) {
            int j = i + rand() % (n - i), item = items[j];
            items[j] = items[i];
            items[i] = item;
        }
        for (int i = 0; i < n; i++) printf("%d%c", items[i], i + 1 < n ? ' ' : '\n');
    }
}
