#include <stdio.h>
long a, b;
int main(void) { scanf("%ld %ld", &a, &b); printf("%d\n", (int)(a + b)); }
