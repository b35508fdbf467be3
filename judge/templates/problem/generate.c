// The generator: prints an input. The same seed, its first argument, gives the same input.
#include <stdio.h>
#include <stdlib.h>

static unsigned long long state;

static long long below(long long bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (long long)(state >> 16) % bound;
}

int main(int argc, char **argv) {
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    // Small numbers as often as large ones: a small failing input is easier to read.
    long long limit = 1;
    for (long long digits = below(13); digits > 0; digits--) limit *= 10;
    long long a = below(2 * limit + 1) - limit;
    long long b = below(2 * limit + 1) - limit;
    printf("%lld %lld\n", a, b);
    return 0;
}
