#include <stdio.h>
long a, b;
int main(void) {
    fscanf(fopen("sum.in", "r"), "%ld %ld", &a, &b);
    fprintf(fopen("sum.out", "w"), "%ld.05\n", a + b);
}
