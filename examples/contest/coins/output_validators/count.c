// Accepts any coins that make the sum. Their number is the score.
#include <stdio.h>

int main(int argc, char **argv) {
    int sum, ones, threes, fours;
    char path[4096];
    if (fscanf(fopen(argv[1], "r"), "%d", &sum) != 1) return 1;
    if (scanf("%4d %4d %4d", &ones, &threes, &fours) != 3) return 43;
    if (ones < 0 || threes < 0 || fours < 0 || ones + 3 * threes + 4 * fours != sum) return 43;
    snprintf(path, sizeof path, "%sscore.txt", argv[3]);
    fprintf(fopen(path, "w"), "%d\n", ones + threes + fours);
    return 42;
}
