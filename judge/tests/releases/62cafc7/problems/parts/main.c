#include <stdio.h>
int add(int a, int b);
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
#ifdef LOUD
    fputs("adding\n", stderr);
#endif
    printf("%d\n", add(a, b));
}
