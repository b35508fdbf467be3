#include <stdio.h>
int main(int count, char **pipes) {
    int a, b, sum = 0;
    scanf("%d %d", &a, &b);
    FILE *to = fopen(pipes[2], "w"), *from = fopen(pipes[1], "r");
    fprintf(to, "%d %d\n", a, b);
    fflush(to);
    fscanf(from, "%d", &sum);
    printf("%d\n", sum == a + b);
}
