#include <stdio.h>

int main(void) {
    int sum;
    scanf("%d", &sum);
    // A four and two ones are better paid as two threes.
    if (sum % 4 == 2 && sum > 2) printf("0 2 %d\n", sum / 4 - 1);
    else printf("%d %d %d\n", sum % 4 % 3, sum % 4 / 3, sum / 4);
}
