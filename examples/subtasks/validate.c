// Exits with 0 if the input is A and B within their bounds.
#include <stdio.h>

int main(void) {
    long a, b;
    char extra;
    if (scanf("%ld %ld %c", &a, &b, &extra) == 2 && 1 <= a && a <= b && b <= 4000000000) return 0;
    fputs("expected A and B with 1 <= A <= B <= 4000000000", stderr);
    return 1;
}
