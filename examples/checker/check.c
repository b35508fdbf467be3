// Speaks testlib's protocol without its header: check INPUT OUTPUT ANSWER.
#include <stdio.h>
#include <string.h>

enum { ACCEPTED = 0, WRONG = 1, MALFORMED = 2, JURY_FAILED = 3, POINTS = 7 };

static int rule(int code, const char *message) {
    fputs(message, stderr);
    return code;
}

int main(int argc, char **argv) {
    if (argc < 4) return rule(JURY_FAILED, "usage: check INPUT OUTPUT ANSWER");
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");
    long n, a = 0, b = 0;
    char claim[16], truth[16], extra;
    if (fscanf(input, "%ld", &n) != 1 || fscanf(answer, "%15s", truth) != 1)
        return rule(JURY_FAILED, "cannot read the case");
    if (fscanf(output, "%15s", claim) != 1) return rule(MALFORMED, "the output is empty");
    int numbers = strcmp(claim, "composite") == 0 ? fscanf(output, "%ld %ld", &a, &b) : 0;
    if (numbers == 1 || fscanf(output, " %c", &extra) == 1) return rule(MALFORMED, "stray output");

    // Dividing, as the product of two wild numbers could overflow.
    int is_proved = a > 1 && b > 1 && n % a == 0 && n / a == b;
    if (strcmp(claim, truth) != 0)
        return is_proved ? rule(JURY_FAILED, "the jury missed these factors") : rule(WRONG, "wrong first word");
    if (is_proved || strcmp(truth, "prime") == 0) return ACCEPTED;
    return numbers == 2 ? rule(WRONG, "these are not two factors") : rule(POINTS, "points 0.5 no factors given");
}
