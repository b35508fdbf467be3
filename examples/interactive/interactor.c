// Speaks Kattis's protocol: interactor INPUT ANSWER FEEDBACK_DIR/. The input is the secret.
#include <stdio.h>

enum { JURY_FAILED = 1, ACCEPTED = 42, WRONG = 43, MOST_GUESSES = 10 };

static int reject(const char *feedback_folder, const char *message) {
    char path[4096];
    snprintf(path, sizeof path, "%sjudgemessage.txt", feedback_folder);
    fputs(message, fopen(path, "w"));
    return WRONG;
}

int main(int argc, char **argv) {
    long secret, guess;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%ld", &secret) != 1) return JURY_FAILED;
    for (int turn = 0; turn < MOST_GUESSES; turn++) {
        if (scanf("%ld", &guess) != 1) return reject(argv[3], "expected a guess");
        puts(secret < guess ? "lower" : secret > guess ? "higher" : "right");
        fflush(stdout);
        if (guess == secret) return ACCEPTED;
    }
    return reject(argv[3], "ten guesses, and none was right");
}
