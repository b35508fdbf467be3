// Prints the larger factor first, which only a custom validator accepts.
#include <stdio.h>

long long least_factor(long long n);

int main(void) {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    long long d = least_factor(n);
    printf("%lld %lld\n", n / d, d);
}
