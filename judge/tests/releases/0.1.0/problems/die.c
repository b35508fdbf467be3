#include <stdio.h>
#include <stdlib.h>
int main(void) {
    srand(strtoul(getenv("JUDGE_SEED"), 0, 10));
    for (int roll = 0; roll < 50; roll++) printf("%d\n", rand() % 6 + 1);
}
