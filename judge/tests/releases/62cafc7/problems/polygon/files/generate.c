#include <stdio.h>
int main(int count, char **words) { printf("%s %s\n", words[1], words[2]); }
