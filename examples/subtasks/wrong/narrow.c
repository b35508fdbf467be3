// Keeps the sum in 32 bits.
#include <stdio.h>

int main(void) {
    unsigned long a, b;
    scanf("%lu %lu", &a, &b);
    unsigned sum = (a + b) * (b - a + 1) / 2;
    printf("%u\n", sum);
}
