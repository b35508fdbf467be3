// Does as the word in its input says; see tests/cli/languages.rs.
using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;

class AnyName {
    static volatile object kept;

    static int Deep(int depth) => depth == 0 ? 0 : 1 + Deep(depth - 1);

    static byte[] Filled(int mib) {
        var bytes = new byte[mib << 20];
        for (int i = 0; i < bytes.Length; i += 4096) bytes[i] = 1;
        return bytes;
    }

    static void Garbage() {
        for (int i = 0; i < 600; i++) kept = Filled(1);
    }

    static void Main() {
        var output = new StreamWriter(Console.OpenStandardOutput());
        switch (new StreamReader(Console.OpenStandardInput()).ReadLine()) {
            case "wrong": return;
            case "crash": throw new InvalidOperationException();
            case "spin": while (true) kept = null;
            case "hog": kept = Enumerable.Range(0, 1000).Select(i => Filled(1)).ToArray(); break;
            case "vast": kept = new long[1 << 20, 1 << 20]; break;
            case "garbage": Garbage(); break;
            case "array": kept = Filled(179); break;
            case "crowded":
                var held = new object[0];
                for (int i = 0; i < 160 << 13; i++) held = new object[] { held, null, null, null, null, null, null, null, null, null, null, null };
                for (int i = 0; i < 200; i++) kept = Filled(1);
                GC.KeepAlive(held);
                break;
            case "tmp": File.WriteAllText("/tmp/notes", "é"); break;
            case "user": if (Environment.UserName != "judge") return; break;
            case "files":
                File.WriteAllText("a", "notes");
                File.Copy("a", "b");
                File.Move("b", Directory.CreateDirectory("in").FullName + "/c");
                if (File.ReadAllText(Directory.GetFiles("in").Single()) != "notes") return;
                break;
            case "deep": Deep(1000000); break;
            case "mixed": Deep(1000000); Garbage(); break;
            case "thread":
                var thread = new Thread(() => Deep(100000), 1 << 28);
                thread.Start();
                thread.Join();
                break;
            case "bigint": if (BigInteger.Pow(10, 5000).ToString().Length != 5001) return; break;
            case "tempfile":
                string path = Path.GetTempFileName();
                File.WriteAllText(path, "é");
                if (File.ReadAllText(path) != "é") return;
                break;
            case "idioms": if (Task.Run(() => $"{0.5:F2}").Result != "0.50") return; break;
        }
#if ONLINE_JUDGE
        output.WriteLine(42);
#endif
        output.Flush();
    }
}
