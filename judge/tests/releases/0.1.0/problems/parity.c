#include <stdio.h>
int main(void) { for (int roll; scanf("%d", &roll) == 1;) printf("%d\n", roll % 2); }
