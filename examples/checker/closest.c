// Prints the two factors that are closest together.
#include <stdio.h>

int main(void) {
    long n, factor = 0;
    scanf("%ld", &n);
    for (long d = 2; d * d <= n; d++)
        if (n % d == 0) factor = d;
    if (factor) printf("composite %ld %ld\n", factor, n / factor);
    else puts("prime");
}
