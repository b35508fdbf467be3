#include <stdio.h>

int main(void) {
    int sum;
    return scanf("%d", &sum) == 1 && sum >= 1 && sum <= 1000 ? 42 : 43;
}
