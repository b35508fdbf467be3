// Adds the numbers one by one. `volatile` keeps the compiler from finding the formula.
#include <stdio.h>

int main(void) {
    unsigned long a, b;
    scanf("%lu %lu", &a, &b);
    volatile unsigned long sum = 0;
    while (a <= b) sum += a++;
    printf("%lu\n", sum);
}
