// The product is at most B * (B + 1), which fits in 64 bits.
#include <stdio.h>

int main(void) {
    unsigned long a, b;
    scanf("%lu %lu", &a, &b);
    printf("%lu\n", (a + b) * (b - a + 1) / 2);
}
