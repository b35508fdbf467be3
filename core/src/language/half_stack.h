/* Included first under --debug. The stack may otherwise grow as large as the memory limit, so endless
   recursion would be stopped as MLE before the address sanitizer could name its line.
   It includes no header, so that a source sees no declaration that it did not ask for. */
#ifndef JUDGE_HALF_STACK
#define JUDGE_HALF_STACK
extern int judge_getrlimit(int, unsigned long *) __asm__("getrlimit");
extern int judge_setrlimit(int, unsigned long *) __asm__("setrlimit");
__attribute__((weak)) int judge_stack_is_halved;

__attribute__((constructor)) static void judge_halve_stack(void) {
    enum { STACK = 3 };
    unsigned long limits[2];
    if (judge_stack_is_halved++ || judge_getrlimit(STACK, limits)) return;
    limits[0] /= 2;
    judge_setrlimit(STACK, limits);
}
#endif
