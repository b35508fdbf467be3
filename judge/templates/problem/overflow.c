// Wrong on purpose: the sum does not fit in 32 bits. It shows that the cases catch this slip.
#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("%d\n", (int)(a + b));
    return 0;
}
