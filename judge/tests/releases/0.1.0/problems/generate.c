#include <stdio.h>
int main(int argc, char **argv) { printf("%s 5\n", argv[1]); }
