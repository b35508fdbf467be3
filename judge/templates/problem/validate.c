// The validator: reads an input, and exits with 0 only if it keeps the statement's promises.
#include <stdio.h>
#include <string.h>

#define LIMIT 1000000000000LL

static int refuse(const char *why) {
    fprintf(stderr, "%s\n", why);
    return 1;
}

int main(void) {
    char line[64], plain[64];
    long long a, b;
    if (!fgets(line, sizeof line, stdin) || sscanf(line, "%18lld %18lld", &a, &b) != 2)
        return refuse("expected two integers");
    line[strcspn(line, "\r\n")] = '\0';
    snprintf(plain, sizeof plain, "%lld %lld", a, b);
    if (strcmp(line, plain) != 0 || getchar() != EOF)
        return refuse("expected one line: A, a space, and B");
    if (a < -LIMIT || a > LIMIT || b < -LIMIT || b > LIMIT)
        return refuse("A and B must be from -10^12 to 10^12");
    return 0;
}
