// Accepts any two factors. Called as: validate INPUT ANSWER FEEDBACK_DIR/ < OUTPUT
#include <stdio.h>

#include "feedback.h"

int main(int argc, char **argv) {
    long long n, a, b;
    char more;
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld", &n) != 1) return 1;
    if (scanf("%lld%lld %c", &a, &b, &more) != 2) return reject(argv[3], "expected two integers");
    if (a < 2 || b < 2) return reject(argv[3], "a factor is below 2");
    if (n % a != 0 || n / a != b) return reject(argv[3], "the product is not n");
    return 42;
}
