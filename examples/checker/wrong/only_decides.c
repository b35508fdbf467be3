// Never prints the factors.
#include <stdio.h>

int main(void) {
    long n, factor = 0;
    scanf("%ld", &n);
    for (long d = 2; d * d <= n; d++)
        if (n % d == 0) factor = d;
    if (factor) puts("composite");
    else puts("prime");
}
