/* A checker, or with `ask` an interactor, in the protocol that its last argument names. The sum
   that it wants is 3. In testlib's protocol any other earns 5 points. It fails on one below 0. */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int asks = !strcmp(argv[4], "ask"), sum = 0;
    char protocol = argv[argc - 1][0];
    if (asks) puts("1 2"), fflush(stdout);
    fscanf(asks || protocol == 'k' ? stdin : fopen(argv[protocol == 'c' ? 3 : 2], "r"), "%d", &sum);
    if (sum < 0) return 99;
    if (protocol == 'k') return sum == 3 ? 42 : 43;
    if (protocol == 'c') return printf("%d\n", sum == 3) < 0;
    return sum == 3 ? 0 : (fputs("points 5", stderr), 7);
}
