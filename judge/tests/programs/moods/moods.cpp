// Does as the word in its input says; see tests/cli/languages.rs.
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <pwd.h>
#include <thread>
#include <unistd.h>

char *volatile kept;

char *filled(size_t mib) { return kept = (char *)memset(new char[mib << 20], 1, mib << 20); }

int deep(int depth) {
    volatile char frame[200] = {};
    return depth ? deep(depth - 1) + frame[0] : 0;
}

bool files() {
    namespace fs = std::filesystem;
    std::ofstream("a") << "notes";
    fs::copy_file("a", "b"), fs::create_directories("in/deep"), fs::rename("b", "in/c");
    fs::last_write_time("in/c", fs::last_write_time("a") - std::chrono::hours(1));
    return fs::file_size(fs::canonical("in/c")) == 5 && fs::last_write_time("in/c") < fs::last_write_time("a")
        && std::distance(fs::recursive_directory_iterator("."), {}) == 4 && fs::remove_all("in") == 3;
}

int main() {
    char mood[9];
    scanf("%s", mood);
    auto is = [&](auto word) { return !strcmp(mood, word); };
    if (is("crash")) throw 1;
    while (is("spin")) kept = 0;
    for (int i = 0; is("hog") && i < 1000; i++) filled(1);
    if (is("vast")) filled(1 << 30);
    for (int i = 0; is("garbage") && i < 1000; i++) delete[] filled(1);
    if (is("array") || is("crowded")) filled(179);
    for (int i = 0; is("crowded") && i < 600; i++) delete[] filled(1);
    if (is("deep")) deep(100000);
    if (is("mixed")) filled(150), deep(100000);
    if (is("tempfile") && fputs("notes", tmpfile()) < 0) return 1;
    if (is("tmp") && !(std::ofstream("/tmp/notes") << "notes")) return 1;
    if (is("files") && !files()) return 1;
    if (is("user") && strcmp(getpwuid(getuid())->pw_name, "judge")) return 1;
    if (is("thread")) std::jthread(deep, 100000);
    if (is("idioms") && !freopen("/dev/stdout", "w", stdout)) return 1;
    printf("%d\n", is("wrong") ? 0 : 41 + ONLINE_JUDGE);
}
