#include <stdio.h>
#include "gap.h"

int main(void) {
    static int count, numbers[1000];
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++)
        if (scanf("%d", &numbers[i]) != 1) return 1;
    printf("%d\n", widest_gap(count, numbers));
}
