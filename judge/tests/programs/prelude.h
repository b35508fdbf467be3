#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)

static inline void right(void) { puts("ok"); fflush(stdout); }

static inline char *touch(long bytes) {
    volatile char *memory = malloc(bytes);
    for (long at = 0; at < bytes; at += 4096) memory[at] = 1;
    return (char *)memory;
}

/* Spends CPU time in this thread. */
static inline void *burn(void *milliseconds) {
    struct timespec used;
    do {
        for (volatile int turn = 0; turn < 10000; turn++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < (long)milliseconds);
    return 0;
}
#define BURN(milliseconds) burn((void *)(milliseconds))

static inline void in_threads(int count, void *(*work)(void *), long argument) {
    pthread_t threads[500];
    for (int i = 0; i < count; i++) if (pthread_create(&threads[i], 0, work, (void *)argument)) exit(99);
    for (int i = 0; i < count; i++) pthread_join(threads[i], 0);
}

static inline void *nap(void *milliseconds) { usleep((long)milliseconds * 1000); return 0; }
static inline void *touch_and_nap(void *bytes) { touch((long)bytes); sleep(5); return 0; }

static inline long recurse(long depth) {
    volatile char frame[100];
    frame[depth % 100] = 1;
    return depth ? recurse(depth - 1) + frame[depth % 100] : 0;
}

static inline void flood(int file, long bytes) {
    static char block[1 << 16];
    memset(block, 'x', sizeof block);
    for (long done = 0; done < bytes; done += sizeof block) (void)!write(file, block, sizeof block);
}
