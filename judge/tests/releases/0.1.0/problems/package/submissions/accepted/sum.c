#include <stdio.h>
long a, b;
int main(void) { scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }
