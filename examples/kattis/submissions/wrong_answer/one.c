// Forgets that both factors must be above 1.
#include <stdio.h>

int main(void) {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    printf("1 %lld\n", n);
}
