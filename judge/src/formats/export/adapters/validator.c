/* A Kattis input validator says "valid" with exit code 42. The program beside this file says it
 * with 0, so its exit code is changed as it ends. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void finish(int code, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(code == 0 || code == @ALSO_VALID@ ? 42 : 43);
}

/* Runs before the program's globals are made, so that finish() runs after they are destroyed. */
__attribute__((constructor(101))) static void start(void) {
    on_exit(finish, NULL);
}
