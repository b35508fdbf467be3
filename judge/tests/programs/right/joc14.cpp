#include <bits/stdc++.h>
using namespace std;

ifstream fin("joc14.in");
ofstream fout("joc14.out");

int main() {
    int n, letters;
    fin >> n >> letters;
    vector<string> grid(n + 2, string(n + 2, '.'));
    for (int r, c; letters-- && fin >> r >> c;) grid[r][c] = 'o';

    const int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};
    while (true) {
        bool over = false;
        for (int i = 1; i <= n; i++) {
            fout << grid[i].substr(1, n) << '\n';
            over |= grid[1][i] == 'o' || grid[n][i] == 'o' || grid[i][1] == 'o' || grid[i][n] == 'o';
        }
        if (over) return 0;
        fout << '\n';
        auto old = grid;
        for (int r = 1; r <= n; r++)
            for (int c = 1; c <= n; c++) {
                int around = 0;
                for (int d = 0; d < 4; d++) around += old[r + dr[d]][c + dc[d]] != '.';
                if (old[r][c] == '.') grid[r][c] = around == 1 ? 'o' : '.';
                else grid[r][c] = old[r][c] == 'o' ? '*' : '.';
            }
    }
}
