import java.io.*;
import java.util.*;

public class I256 {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        Random random = new Random();
        int m = in.nextInt(), k = in.nextInt(), t = in.nextInt();
        char[][] grid = new char[m][m];
        for (char[] row : grid) {
            for (int c = 0; c < m; c++) row[c] = random.nextBoolean() ? '#' : '.';
            out.println(row);
        }
        while (t-- > 0) {
            int r = random.nextInt(m), c = random.nextInt(m), dark = 0, light = 0;
            for (int y = r - k; y <= r + k; y++) {
                for (int x = c - k; x <= c + k; x++) {
                    if (y < 0 || y >= m || x < 0 || x >= m || y == r && x == c) continue;
                    if (grid[y][x] == '#') dark++;
                    else light++;
                }
            }
            if (dark > light) grid[r][c] = '#';
            if (dark < light) grid[r][c] = '.';
            out.println((r + 1) + " " + (c + 1) + " " + grid[r][c]);
        }
        for (char[] row : grid) out.println(row);
        out.flush();
    }
}
