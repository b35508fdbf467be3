/* Compares an output with the answer in a way that the default output validator cannot.
 *
 *     validator INPUT ANSWER FEEDBACK_DIR WAY [ignore_case] < OUTPUT
 *
 * exact        the same bytes
 * lines        the same lines, but for white space at their ends and blank lines at the end
 * token-lines  the same tokens on each line, but for blank lines at the end */
#define _GNU_SOURCE
#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct text {
    FILE *file;
    char *line;
    size_t room, length;
};

static int is_exact, by_tokens, ignores_case;

/* Reads a line in the form in which it is compared. Past the end, lines are empty. */
static int next_line(struct text *text) {
    ssize_t read = getline(&text->line, &text->room, text->file);
    char *line = text->line;
    size_t kept = 0;
    for (ssize_t at = 0; at < read; at++) {
        unsigned char byte = line[at];
        if (by_tokens && isspace(byte)) {
            if (kept > 0 && line[kept - 1] != ' ') line[kept++] = ' ';
        } else {
            line[kept++] = ignores_case ? tolower(byte) : byte;
        }
    }
    while (!is_exact && kept > 0 && isspace((unsigned char)line[kept - 1])) kept--;
    text->length = kept;
    return read > 0;
}

int main(int argc, char **argv) {
    if (argc < 5) return 1;
    is_exact = strcmp(argv[4], "exact") == 0;
    by_tokens = strcmp(argv[4], "token-lines") == 0;
    ignores_case = argc > 5 && strcmp(argv[5], "ignore_case") == 0;
    struct text answer = {fopen(argv[2], "r"), NULL, 0, 0}, output = {stdin, NULL, 0, 0};
    if (!answer.file) return 1;
    for (long number = 1; next_line(&answer) | next_line(&output); number++) {
        if (answer.length == output.length &&
            (answer.length == 0 || memcmp(answer.line, output.line, answer.length) == 0))
            continue;
        char *path;
        if (asprintf(&path, "%s/judgemessage.txt", argv[3]) < 0 || !freopen(path, "w", stdout)) return 1;
        printf("line %ld differs from the answer\n", number);
        return 43;
    }
    return 42;
}
