/* Wrong answer: draws the piece before its moves, so for 0,0 a move covers it. */
#include <stdio.h>
#include <string.h>

int main(void) {
    int a, b;
    char piece, board[15][15];
    if (scanf("%d,%d,%c", &a, &b, &piece) != 3) return 1;
    memset(board, '.', sizeof board);
    board[b][b] = piece;
    for (int down = -1; down <= 1; down += 2)
        for (int right = -1; right <= 1; right += 2)
            board[b + down * a][b + right * b] = board[b + down * b][b + right * a] = 'o';
    for (int y = 0; y <= 2 * b; y++) printf("%.*s\n", 2 * b + 1, board[y]);
    return 0;
}
