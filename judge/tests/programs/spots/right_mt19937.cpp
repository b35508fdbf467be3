// A right spots program on std::mt19937.
#include <algorithm>
#include <cstdio>
#include <random>

static char grid[500][501];

int main() {
    int m, k, steps;
    if (std::scanf("%d %d %d", &m, &k, &steps) != 3) return 1;
    std::mt19937 generator(2011);
    std::bernoulli_distribution coin;
    std::uniform_int_distribution<int> place(0, m - 1);
    for (int r = 0; r < m; r++) {
        std::generate_n(grid[r], m, [&] { return coin(generator) ? '#' : '.'; });
        std::puts(grid[r]);
    }
    for (int step = 0; step < steps; step++) {
        int row = place(generator), column = place(generator);
        int left = std::max(column - k, 0), right = std::min(column + k + 1, m);
        char &cell = grid[row][column];
        int same = -1, all = -1;
        for (int r = std::max(row - k, 0); r < std::min(row + k + 1, m); r++) {
            same += std::count(grid[r] + left, grid[r] + right, cell);
            all += right - left;
        }
        if (2 * same < all) cell = cell == '#' ? '.' : '#';
        std::printf("%d %d %c\n", row + 1, column + 1, cell);
    }
    for (int r = 0; r < m; r++) std::puts(grid[r]);
}
