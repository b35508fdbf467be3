import java.util.Scanner;

public class Leaper {
    public static void main(String[] args) {
        String[] fields = new Scanner(System.in).next().split(",");
        int a = Integer.parseInt(fields[0]), b = Integer.parseInt(fields[1]);
        for (int y = -b; y <= b; y++) {
            StringBuilder line = new StringBuilder();
            for (int x = -b; x <= b; x++) {
                int across = Math.abs(x), down = Math.abs(y);
                if (x == 0 && y == 0) line.append(fields[2]);
                else if (across == a && down == b || across == b && down == a) line.append('o');
                else line.append('.');
            }
            System.out.println(line);
        }
    }
}
