// Starts its search at 0, and stops at the assertion that guards the division.
#include <assert.h>
#include <stdio.h>

int main(void) {
    long long n, d = 0;
    if (scanf("%lld", &n) != 1) return 1;
    assert(d != 0);
    while (n % d != 0) d++;
    printf("%lld %lld\n", d, n / d);
}
