#include <stdio.h>

int main(void) {
    int sum;
    scanf("%d", &sum);
    printf("%d 0 0\n", sum);
}
