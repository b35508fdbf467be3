// Accepts one line with a composite number, no larger than the argument if there is one.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long long n = 0, most = argc > 1 ? atoll(argv[1]) : 1000000000000;
    int c;
    while ((c = getchar()) >= '0' + (n == 0) && c <= '9' && n <= most) n = n * 10 + c - '0';
    if (c == '\n' && getchar() == EOF && n <= most)
        for (long long d = 2; d * d <= n; d++)
            if (n % d == 0) return 42;
    printf("expected one line with a composite number up to %lld\n", most);
    return 43;
}
