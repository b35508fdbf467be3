// Makes each call that the warden answers, in the folder that its input names. prelude.h precedes it.
#define HOLDS(claim) if (!(claim)) return printf("not so: %s (%s)\n", #claim, strerror(errno)), 0
#define FAILS(call, error) HOLDS((call) == -1 && errno == error)

static struct stat found;
static int mode_of(const char *path) { return stat(path, &found) ? -1 : found.st_mode & 07777; }

int main(void) {
    char top[99], text[999] = {0}, link_to[99];
    struct statx more;
    struct statfs disk;
    scanf("%s", top);
    HOLDS(!chdir(top) && !mkdir("own/", 0777) && !chdir("own") && mode_of(".") == 0755);
    HOLDS(getcwd(text, sizeof text) && strstr(text, "/own") && (*top == '.' || strstr(text, top) == text));
    umask(027);
    int file = open("a", O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666), folder = open(".", O_PATH);
    HOLDS(write(file, "notes", 5) == 5 && mode_of("a") == 0640 && fcntl(file, F_GETFD) == FD_CLOEXEC);
    HOLDS(!(fcntl(file, F_GETFL) & O_NONBLOCK) && !fcntl(folder, F_GETFD));
    FAILS(open("a", O_CREAT | O_EXCL, 0600), EEXIST);
    FAILS(open("none", O_RDONLY), ENOENT);
    FAILS(stat("a/", &found), ENOTDIR);
    FAILS(stat("a/../a", &found), ENOTDIR);
    FAILS(stat("", &found), ENOENT);
    FAILS(syscall(SYS_newfstatat, folder, "a", 1L, 0), EFAULT);
    FAILS(fchmod(200, 0600), EBADF);
    FAILS(mkdir(".", 0700), EEXIST);
    FAILS(mkdir("/usr", 0700), EEXIST);

    HOLDS(!mkdirat(folder, "in", 0700) && !symlink("in/../a", "soft") && !link("a", "in/hard"));
    HOLDS(readlink("soft", text, 4) == 4 && !memcmp(text, "in/.", 4));
    FAILS(readlink("a", text, 9), EINVAL);
    FAILS(open("soft", O_RDONLY | O_NOFOLLOW), ELOOP);
    HOLDS(!lstat("soft", &found) && S_ISLNK(found.st_mode) && !stat("soft", &found) && found.st_nlink == 2);
    HOLDS(!statx(folder, "soft", 0, STATX_SIZE, &more) && more.stx_size == 5 && !statfs("in", &disk));
    HOLDS(!access("soft", R_OK | W_OK) && access("a", X_OK));
    HOLDS(!symlink("loop", "loop"));
    FAILS(stat("loop", &found), ELOOP);

    HOLDS(!chmod("soft", 0604) && mode_of("a") == 0604 && !fchmod(file, 0600) && mode_of("in/hard") == 0600);
    HOLDS(!chown("soft", getuid(), getgid()) && !lchown("soft", -1, -1) && !fchown(file, -1, getgid()));
    HOLDS(!truncate("soft", 4) && !fstat(file, &found) && found.st_size == 4);
    HOLDS(!utimes("soft", (struct timeval[]){{1, 0}, {2, 3}}) && !stat("a", &found) && found.st_mtime == 2);
    HOLDS(!futimens(file, 0) && !stat("a", &found) && found.st_mtime > 2);
    HOLDS(listxattr("a", text, 99) >= 0 || errno == ENOTSUP);

    sprintf(link_to, "/dev/fd/%d", file);
    int again = open(link_to, O_RDWR);
    HOLDS(read(again, text, 9) == 4 && !flock(file, LOCK_EX));
    FAILS(flock(again, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    HOLDS(!fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}));
    FAILS(fcntl(again, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}), EAGAIN);

    HOLDS(!rename("a", "in/b") && mode_of("soft") == -1 && close(creat("soft", 0600)) == 0 && mode_of("a") == 0600);
    FAILS(renameat2(folder, "a", folder, "in/b", RENAME_NOREPLACE), EEXIST);
    HOLDS(!mkfifo("pipe", 0600) && open("pipe", O_RDONLY | O_NONBLOCK) >= 0 && open("pipe", O_WRONLY) >= 0);
    FAILS(rmdir("in"), ENOTEMPTY);
    HOLDS(!fchdir(open("in", O_RDONLY)) && !unlink("b") && !unlink("../in/hard") && !chdir("..") && !rmdir("in/"));
    HOLDS(read(open(link_to, O_RDONLY), text, 9) == 4);
    right();
}
