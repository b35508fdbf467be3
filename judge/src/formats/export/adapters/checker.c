/* Lets a testlib or CMS program, in C or C++, serve as an output validator of a Kattis package.
 *
 * It is called as
 *     validator INPUT ANSWER FEEDBACK_DIR OUT_OF PARTS WORTH [ARGUMENT...]
 * OUT_OF is the score that means full marks, with a `+` after it if a higher one does too. PARTS is
 * `partial` if a lower score earns its share, `whole` if it is rejected, and `never` if the package
 * was not made for one, so that the validator fails. WORTH is what full marks
 * put in score.txt, or `none`.
 *
 * The last lines of the program's own source call kattis_adapter() in place of main(), once the
 * program's globals are ready. All happens in one process, as some judges allow no second one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#endif

enum { TESTLIB_CHECKER, TESTLIB_INTERACTOR, CMS_CHECKER };
static const int role = @ROLE@;
enum { ACCEPTED = 42, REJECTED = 43, FAILED = 1 };

static int count;
static char **given;

static char *in_feedback(const char *name) {
    char *path;
    if (asprintf(&path, "%s/%s", given[3], name) < 0) _exit(FAILED);
    return path;
}

static FILE *open_feedback(const char *name, const char *mode) {
    FILE *file = fopen(in_feedback(name), mode);
    if (!file) _exit(FAILED);
    return file;
}

static void write_number(const char *name, double number) {
    FILE *file = open_feedback(name, "w");
    fprintf(file, "%.15g\n", number);
    fclose(file);
}

/* Reads a number from the first line of a feedback file that fits `format`. */
static int find_number(const char *name, const char *format, double *number) {
    FILE *file = open_feedback(name, "r");
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) > 0)
        if (sscanf(line, format, number) == 1) return 1;
    return 0;
}

static double share_of(double points) {
    char *rest;
    double out_of = strtod(given[4], &rest);
    return *rest == '+' && points >= out_of ? 1 : points / out_of;
}

/* From 0 to 1, or below 0 if the program failed. */
static double share_earned(int code) {
    double number;
    if (role == CMS_CHECKER)
        return code == 0 && find_number("printed.txt", "%lf", &number) ? share_of(number) : -1;
    if (find_number("judgemessage.txt", "partially correct (%lf", &number)) return number / 100;
    if (code == 7) return find_number("judgemessage.txt", "points %lf", &number) ? share_of(number) : -1;
    if (code == 1 || code == 2 || code == 4 || code == 8) return 0;
    return code == 0 ? 1 : -1;
}

static void finish(int code, void *unused) {
    (void)unused;
#ifdef __cplusplus
    std::ios_base::Init streams; /* A program that uses only stdio has not made them. */
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(NULL);
    double share = share_earned(code);
    unlink(in_feedback("output.txt"));
    unlink(in_feedback("printed.txt"));
    if (!(share >= 0 && share <= 1 + 1e-9)) _exit(FAILED);
    if (share >= 1 - 1e-9) share = 1;
    if (share > 0 && share < 1 && strcmp(given[5], "never") == 0) {
        FILE *message = fopen(in_feedback("judgeerror.txt"), "w");
        if (message) fputs("the checker gave a partial score, which this package has no place for\n", message), fclose(message);
        _exit(FAILED);
    }
    if (share == 0 || (share < 1 && strcmp(given[5], "partial") != 0)) _exit(REJECTED);
    if (strcmp(given[6], "none") != 0) write_number("score.txt", share * atof(given[6]));
    else if (share < 1) write_number("score_multiplier.txt", share);
    _exit(ACCEPTED);
}

/* Runs before the program's globals are made, so that finish() runs after they are destroyed. */
__attribute__((constructor(101))) static void start(int argc, char **argv) {
    count = argc;
    given = argv;
    if (argc < 7) {
        fputs("usage: validator INPUT ANSWER FEEDBACK_DIR OUT_OF PARTS WORTH\n", stderr);
        _exit(FAILED);
    }
    signal(SIGPIPE, SIG_IGN);
    dup2(fileno(open_feedback("judgemessage.txt", "w")), 2);
    if (role == CMS_CHECKER) dup2(fileno(open_feedback("printed.txt", "w")), 1);
    on_exit(finish, NULL);
}

#ifdef __cplusplus
extern "C"
#endif
int kattis_adapter(void *entry) {
    char *input = given[1], *answer = given[2];
    char *output = in_feedback(role == TESTLIB_INTERACTOR ? "log.txt" : "output.txt");
    if (role != TESTLIB_INTERACTOR) {
        static char piece[1 << 16];
        FILE *copy = open_feedback("output.txt", "w");
        for (ssize_t length; (length = read(0, piece, sizeof piece)) > 0;)
            fwrite(piece, 1, length, copy);
        if (fclose(copy) != 0) _exit(FAILED);
    }
    char **words = (char **)calloc(count, sizeof *words);
    words[0] = given[0];
    words[1] = input;
    words[2] = role == CMS_CHECKER ? answer : output;
    words[3] = role == CMS_CHECKER ? output : answer;
    memcpy(words + 4, given + 7, (count - 7) * sizeof *words);
    exit(((int (*)(int, char **))entry)(count - 3, words));
}
