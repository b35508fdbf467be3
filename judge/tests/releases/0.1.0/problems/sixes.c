#include <stdio.h>
int main(void) { for (int roll = 0; roll < 50; roll++) puts("6"); }
