/* Wrong answer: marks every cell as far away as the move is long. But 0² + 5² = 3² + 4², and 1² + 7² = 5² + 5². */
#include <stdio.h>

int main(void) {
    int a, b;
    char piece;
    if (scanf("%d,%d,%c", &a, &b, &piece) != 3) return 1;
    for (int y = -b; y <= b; y++) {
        for (int x = -b; x <= b; x++) {
            int square = x * x + y * y;
            putchar(square == 0 ? piece : square == a * a + b * b ? 'o' : '.');
        }
        putchar('\n');
    }
    return 0;
}
