/* Wrong answer: a is always the vertical distance, so half of the moves are missing. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int a, b;
    char piece;
    if (scanf("%d,%d,%c", &a, &b, &piece) != 3) return 1;
    for (int y = -b; y <= b; y++, putchar('\n'))
        for (int x = -b; x <= b; x++) putchar(!x && !y ? piece : abs(y) == a && abs(x) == b ? 'o' : '.');
    return 0;
}
