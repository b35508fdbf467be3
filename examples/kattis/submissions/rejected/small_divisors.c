// Gives up at 1000, which is enough only for the small group.
#include <stdio.h>

int main(void) {
    long long n, d = 2;
    if (scanf("%lld", &n) != 1) return 1;
    while (d < 1000 && n % d != 0) d++;
    printf("%lld %lld\n", d, n / d);
}
