import java.io.*;
import java.util.*;

public class Joc14 {
    public static void main(String[] args) throws IOException {
        Scanner in = new Scanner(new File("joc14.in"));
        PrintWriter out = new PrintWriter("joc14.out");
        int n = in.nextInt();
        // 0 is empty, 1 a star, 2 a letter.
        int[][] grid = new int[n + 2][n + 2];
        for (int letters = in.nextInt(); letters > 0; letters--) grid[in.nextInt()][in.nextInt()] = 2;

        while (true) {
            boolean over = false;
            int[][] next = new int[n + 2][n + 2];
            for (int r = 1; r <= n; r++) {
                for (int c = 1; c <= n; c++) {
                    out.print(".*o".charAt(grid[r][c]));
                    if (grid[r][c] == 2 && (r == 1 || r == n || c == 1 || c == n)) over = true;
                    int around = 0;
                    for (int cell : new int[] {grid[r - 1][c], grid[r + 1][c], grid[r][c - 1], grid[r][c + 1]})
                        if (cell > 0) around++;
                    next[r][c] = grid[r][c] > 0 ? grid[r][c] - 1 : around == 1 ? 2 : 0;
                }
                out.println();
            }
            if (over) break;
            out.println();
            grid = next;
        }
        out.close();
    }
}
