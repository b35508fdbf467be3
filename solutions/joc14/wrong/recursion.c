/* Time limit exceeded: works out each cell from five cells of the step before and remembers nothing,
   so each further step multiplies the work by five. */
#include <stdio.h>
#include <stdlib.h>

static int n, letters, row[2], column[2];

static char cell(int r, int c, int step) {
    int reached = 0;
    for (int i = 0; i < letters; i++) reached |= abs(r - row[i]) + abs(c - column[i]) <= step;
    if (!reached) return '.';
    if (step == 0) return 'o';
    step--;
    char before = cell(r, c, step);
    int around = (cell(r - 1, c, step) != '.') + (cell(r + 1, c, step) != '.') + (cell(r, c - 1, step) != '.') +
                 (cell(r, c + 1, step) != '.');
    if (before == 'o') return '*';
    return before == '.' && around == 1 ? 'o' : '.';
}

int main(void) {
    FILE *in = fopen("joc14.in", "r"), *out = fopen("joc14.out", "w");
    if (fscanf(in, "%d %d", &n, &letters) != 2) return 1;
    for (int i = 0; i < letters; i++)
        if (fscanf(in, "%d %d", &row[i], &column[i]) != 2) return 1;

    for (int step = 0, over = 0; !over; step++) {
        if (step > 0) fputc('\n', out);
        for (int r = 1; r <= n; r++) {
            for (int c = 1; c <= n; c++) {
                char symbol = cell(r, c, step);
                if (symbol == 'o' && (r == 1 || r == n || c == 1 || c == n)) over = 1;
                fputc(symbol, out);
            }
            fputc('\n', out);
        }
    }
    return 0;
}
