// Does as the word in its input says; see tests/cli/languages.rs.
#include <cstdio>
#include <cstring>
#include <thread>

char *volatile kept;

char *filled(size_t mib) { return kept = (char *)memset(new char[mib << 20], 1, mib << 20); }

int deep(int depth) {
    volatile char frame[200] = {};
    return depth ? deep(depth - 1) + frame[0] : 0;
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
    if (is("array")) filled(179);
    if (is("deep")) deep(100000);
    if (is("mixed")) filled(150), deep(100000);
    if (is("tempfile") && fputs("notes", tmpfile()) < 0) return 1;
    if (is("thread")) std::jthread(deep, 100000);
    if (is("idioms") && !freopen("/dev/stdout", "w", stdout)) return 1;
    printf("%d\n", is("wrong") ? 0 : 41 + ONLINE_JUDGE);
}
