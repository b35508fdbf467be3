// Tries each divisor in turn. A composite number has one no larger than its square root.
#include <stdio.h>

int main(void) {
    long long n, d = 2;
    if (scanf("%lld", &n) != 1) return 1;
    while (n % d != 0) d++;
    printf("%lld %lld\n", d, n / d);
}
