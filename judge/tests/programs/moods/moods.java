// Does as the word in its input says; see tests/cli/languages.rs.
package contest.round;

import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.stream.IntStream;

public class AnyName {
    static Object kept;

    static int deep(int depth) {
        return depth == 0 ? 0 : 1 + deep(depth - 1);
    }

    static void inThread(Runnable work) throws Exception {
        Thread thread = new Thread(null, work, "work", 1 << 28);
        thread.start();
        thread.join();
    }

    static boolean idioms() throws Exception {
        FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();
        Files.writeString(Path.of("notes.txt"), "é");
        return input.map(FileChannel.MapMode.READ_ONLY, 0, input.size()).get() == 'i'
            && Files.readAllLines(Path.of("/dev/stdin")).equals(List.of("idioms"))
            && Files.size(Path.of("notes.txt")) == 2
            && IntStream.range(0, 100).parallel().sum() == 4950
            && String.format("%.1f", 0.5).equals("0.5")
            && new java.security.SecureRandom().nextInt(1) == 0
            && System.getProperty("ONLINE_JUDGE") != null;
    }

    public static void main(String[] args) throws Exception {
        switch (new Scanner(System.in).next()) {
            case "wrong": return;
            case "crash": throw new IllegalStateException();
            case "spin": while (true) kept = null;
            case "hog":
                inThread(() -> kept = IntStream.range(0, 1000).mapToObj(i -> new byte[1 << 20]).toArray());
                break;
            case "vast": kept = new long[2000000000]; break;
            case "garbage": for (int i = 0; i < 20000; i++) kept = new long[5000]; break;
            case "array": kept = new byte[179 << 20]; break;
            case "crowded":
                byte[] held = new byte[179 << 20];
                for (int i = 0; i < 600; i++) kept = new byte[1 << 20];
                kept = held;
                break;
            case "tmp": Files.writeString(Path.of("/tmp/notes"), "é"); break;
            case "user": if (!System.getProperty("user.name").equals("judge")) return; break;
            case "files":
                Files.copy(Files.writeString(Path.of("a"), "notes"), Path.of("b"), StandardCopyOption.COPY_ATTRIBUTES);
                Files.move(Path.of("b"), Files.createDirectories(Path.of("in")).resolve("c"));
                if (new File("in").listFiles()[0].length() != 5 || Files.walk(Path.of(".")).count() != 4) return;
                break;
            case "deep": deep(1000000); break;
            case "mixed":
                deep(1000000);
                int[][] recent = new int[10][];
                for (int i = 0; i < 600; i++) recent[i % 10] = new int[250000];
                break;
            case "endless": deep(-1); break;
            case "bigint": if (java.math.BigInteger.TEN.pow(5000).toString().length() != 5001) return; break;
            case "tempfile": Files.writeString(Files.createTempFile("notes", null), "é"); File.createTempFile("notes", null); break;
            case "thread": inThread(() -> deep(100000)); break;
            case "idioms": if (!idioms()) return;
        }
        System.out.println(42);
    }
}
