#include <stdio.h>
int main(void) { printf("%2000d", 0); }
