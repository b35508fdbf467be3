// Does as the word in its input says; see tests/cli/languages.rs.
package contest.round

import java.io.File
import java.math.BigInteger
import java.util.StringTokenizer

var kept: Any? = null

fun deep(depth: Int): Int = if (depth == 0) 0 else 1 + deep(depth - 1)

fun garbage() {
    val recent = arrayOfNulls<IntArray>(10)
    repeat(600) { recent[it % 10] = IntArray(250_000) }
}

fun main() {
    when (StringTokenizer(System.`in`.bufferedReader().readLine()).nextToken()) {
        "wrong" -> return
        "crash" -> error("on purpose")
        "spin" -> while (true) kept = null
        "hog" -> kept = List(1000) { ByteArray(1 shl 20) }
        "vast" -> kept = LongArray(2_000_000_000)
        "garbage" -> garbage()
        "array" -> kept = ByteArray(179 shl 20)
        "crowded" -> kept = ByteArray(179 shl 20).also { repeat(600) { kept = ByteArray(1 shl 20) } }
        "tmp" -> File("/tmp/notes").writeText("é")
        "user" -> check(System.getProperty("user.name") == "judge")
        "files" -> {
            File("a").apply { writeText("notes") }.copyTo(File("in/b")).renameTo(File("in/c"))
            check(File("in").list()!!.single() == "c")
        }
        "deep" -> deep(1_000_000)
        "mixed" -> deep(1_000_000).also { garbage() }
        "endless" -> deep(-1)
        "thread" -> Thread(null, { deep(100_000) }, "work", 1L shl 28).apply { start() }.join()
        "bigint" -> check(BigInteger.TEN.pow(5000).toString().length == 5001)
        "tempfile" -> check(File.createTempFile("notes", null).apply { writeText("é") }.length() == 2L)
        "idioms" -> check(File("/dev/stdin").useLines { it.first() } == "idioms" && System.getProperty("ONLINE_JUDGE") != null && ::deep.name == "deep" && File::class.members.any())
    }
    println(42)
}
