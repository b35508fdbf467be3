#include <stdio.h>
{{answer}}
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", f(a, b)); }
