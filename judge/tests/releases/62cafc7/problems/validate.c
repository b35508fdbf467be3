#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { int a; return scanf("%d", &a) != 1 || (count == 2 && a > atoi(words[1])); }
