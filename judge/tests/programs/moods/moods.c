// Does as the word in its input says; see tests/cli/languages.rs.
#include <dirent.h>
#include <math.h>
#include <pthread.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

char *volatile kept;

char *filled(size_t mib) { return kept = memset(malloc(mib << 20), 1, mib << 20); }

void *deep(void *depth) {
    volatile char frame[200] = {0};
    if (depth) deep((char *)depth - 1);
    return frame[0] ? depth : 0;
}

int idioms(void) {
    struct stat input;
    struct rlimit stack;
    char word[9];
    if (fstat(0, &input) || getrlimit(RLIMIT_STACK, &stack)) return 1;
    stack.rlim_cur = stack.rlim_max;
    if (setrlimit(RLIMIT_STACK, &stack)) return 2;
    char *mapped = mmap(0, input.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
    if (mapped[0] != 'i' || lround(cbrt(input.st_size)) != 2) return 3;
    return fscanf(fopen("/dev/stdin", "r"), "%s", word) == 1 ? 41 + ONLINE_JUDGE : 4;
}

int files(void) {
    FILE *first = fopen("a", "w+"), *copy = fopen("b", "w");
    struct stat found;
    struct dirent **names;
    fputs("notes", first), rewind(first);
    return sendfile(fileno(copy), fileno(first), 0, 5) == 5 && !fchmod(fileno(copy), 0640)
        && !mkdir("in", 0700) && !rename("b", "in/c") && !stat("in/c", &found)
        && (found.st_mode & 0777) == 0640 && scandir("in", &names, 0, alphasort) == 3;
}

int main(void) {
    char mood[9];
    scanf("%s", mood);
#define IS(word) !strcmp(mood, word)
    if (IS("crash")) abort();
    while (IS("spin")) kept = 0;
    for (int i = 0; IS("hog") && i < 1000; i++) filled(1);
    for (int i = 0; IS("garbage") && i < 1000; i++) free(filled(1));
    if (IS("array") || IS("crowded")) filled(179);
    for (int i = 0; IS("crowded") && i < 600; i++) free(filled(1));
    if (IS("deep")) deep((void *)100000);
    if (IS("mixed")) filled(150), deep((void *)100000);
    if (IS("tempfile") && fputs("notes", tmpfile()) < 0) return 1;
    if (IS("tmp") && fputs("notes", fopen("/tmp/notes", "w")) < 0) return 1;
    if (IS("files") && !files()) return 1;
    if (IS("user") && strcmp(getpwuid(getuid())->pw_name, "judge")) return 1;
    if (IS("thread")) {
        pthread_t thread;
        pthread_attr_t wishes;
        pthread_attr_init(&wishes);
        pthread_attr_setstacksize(&wishes, 1 << 30);
        if (pthread_create(&thread, &wishes, deep, (void *)100000)) return 1;
        pthread_join(thread, 0);
    }
    printf("%d\n", IS("wrong") ? 0 : IS("idioms") ? idioms() : 42);
}
