# Does as the word in its input says; see tests/cli/languages.rs.
import mmap, os, resource, sys, threading


def deep(depth):
    return depth and 1 + deep(depth - 1)


def answer(depth=0):
    print(42 + deep(depth) - depth)


mood = input()
sys.setrecursionlimit(10**6)
while mood == "spin":
    pass
if mood == "crash":
    raise ValueError
if mood == "hog":
    kept = [[i] * 2**17 for i in range(1000)]
if mood == "vast":
    kept = [0] * 2**47
if mood == "garbage":
    for i in range(20000):
        kept = [i] * 5000
if mood == "array":
    kept = bytes([1]) * (179 << 20)
if mood == "crowded":
    held = bytes([1]) * (160 << 20)
    for i in range(600):
        kept = [i] * 2**17
if mood == "tmp":
    open("/tmp/notes", "w").write("é")
if mood == "user":
    import getpass, pwd

    assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name == "judge"
if mood == "files":
    import shutil

    os.mkdir("in")
    open("in/a", "w").close()
    shutil.move(shutil.copy("in/a", "b"), "in/c")
    assert sorted(os.listdir(shutil.copytree("in", "/tmp/copy"))) == ["a", "c"]
    shutil.rmtree("/tmp/copy")
if mood == "mixed":
    kept = [deep(100000)] * 10
    for i in range(600):
        kept[i % 10] = [i] * 2**17
if mood == "bigint":
    assert int(str(10**5000)) == 10**5000
if mood == "tempfile":
    import tempfile

    tempfile.TemporaryFile().write(b"notes")
if mood == "idioms":
    import collections, decimal, fractions, heapq, random

    resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
    assert mmap.mmap(0, os.fstat(0).st_size, access=mmap.ACCESS_READ)[:6] == b"idioms"
    assert open("/dev/stdin").read() == "idioms\n" and os.environ["ONLINE_JUDGE"]
if mood == "thread":
    threading.stack_size(1 << 28)
    threading.Thread(target=answer, args=[100000]).start()
elif mood != "wrong":
    answer(100000 if mood == "deep" else 0)
