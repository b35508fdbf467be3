#include <stdio.h>
#include <string.h>

static int rule(double score, const char *why) {
    printf("%g\n", score);
    fprintf(stderr, "%s\n", why);
    return 0;
}

int main(int argc, char **argv) {
    FILE *to_encoder = fopen(argv[2], "w"), *from_encoder = fopen(argv[1], "r");
    FILE *to_decoder = fopen(argv[4], "w"), *from_decoder = fopen(argv[3], "r");
    char message[1002];
    int number, decoded;
    if (scanf("%d", &number) != 1) return 1;

    fprintf(to_encoder, "%d\n", number);
    fflush(to_encoder);
    if (fscanf(from_encoder, "%1001s", message) != 1) return rule(0, "no message");
    size_t length = strspn(message, "01");
    if (strcmp(message + length, ".")) return rule(0, "the message is not of 0 and 1");

    fprintf(to_decoder, "%s\n", message);
    fflush(to_decoder);
    if (fscanf(from_decoder, "%d", &decoded) != 1 || decoded != number)
        return rule(0, "the decoder got another number");
    return length <= 10 ? rule(1, "translate:success") : rule(0.5, "the message is too long");
}
