#include <stdio.h>
#include "telegram.h"

/* Process 0 encodes, and process 1 decodes. A dot ends a message, as it may be empty. */
int main(int argc, char **argv) {
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
    static char message[1002];
    int number;
    if (argv[3][0] == '0' && fscanf(in, "%d", &number) == 1) {
        encode(number, message);
        fprintf(out, "%s.\n", message);
    } else if (argv[3][0] == '1' && fscanf(in, "%1000[01]", message) != EOF) {
        fprintf(out, "%d\n", decode(message));
    }
}
