// Adds up the coins. A rejected case costs the number given as the argument.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    char verdict[8];
    double coins, total = 0;
    while (scanf("%7s %lf", verdict, &coins) == 2)
        total += strcmp(verdict, "AC") == 0 ? coins : atof(argv[1]);
    printf("AC %f\n", total);
}
