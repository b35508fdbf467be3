#include <stdio.h>

int main(void) {
    long product, factor = 2;
    if (scanf("%ld", &product) != 1) return 1;
    while (product % factor) factor++;
    printf("%ld %ld\n", factor, product / factor);
}
