"""Lets a testlib or CMS program, program.py, serve as an output validator of a Kattis package.

It is called as
    validator INPUT ANSWER FEEDBACK_DIR OUT_OF PARTS WORTH [ARGUMENT...]
OUT_OF is the score that means full marks, with a `+` after it if a higher one does too. PARTS is
`partial` if a lower score earns its share, `whole` if it is rejected, and `never` if the package was not
made for one, so that the validator fails. WORTH is what full marks put in score.txt, or `none`.
"""

import os
import re
import runpy
import shutil
import sys

ROLE = "@ROLE@"
ACCEPTED, REJECTED, FAILED = 42, 43, 1
_, given, answer, feedback, out_of, parts, worth, *more = sys.argv
OUTPUT = "log.txt" if ROLE == "TESTLIB_INTERACTOR" else "output.txt"
message, printed, output = (
    os.path.join(feedback, name) for name in ("judgemessage.txt", "printed.txt", OUTPUT)
)


def redirect(stream, path):
    os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), stream)


def run():
    """Returns the program's exit code. An exception is its failure, and ends this one too."""
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "program.py")
    files = [answer, output] if ROLE == "CMS_CHECKER" else [output, answer]
    sys.argv = [program, given, *files, *more]
    try:
        runpy.run_path(program, run_name="__main__")
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
            return 1
        return end.code or 0
    return 0


def number_in(path, start):
    with open(path, errors="replace") as file:
        found = re.search("^" + start + r"\s*([-+.\deE]+)", file.read(), re.MULTILINE)
    return found and float(found.group(1))


def share_of(points):
    most = float(out_of.rstrip("+"))
    return 1 if out_of.endswith("+") and points >= most else points / most


def share_earned(code):
    if ROLE == "CMS_CHECKER":
        return share_of(number_in(printed, "")) if code == 0 else -1
    percent = number_in(message, r"partially correct \(")
    if percent is not None:
        return percent / 100
    if code == 7:
        return share_of(number_in(message, "points "))
    return {0: 1, 1: 0, 2: 0, 4: 0, 8: 0}.get(code, -1)


def write_number(name, number):
    with open(os.path.join(feedback, name), "w") as file:
        print(number, file=file)


redirect(2, message)
if ROLE == "CMS_CHECKER":
    redirect(1, printed)
if ROLE != "TESTLIB_INTERACTOR":
    with open(output, "wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
code = run()
for stream in (sys.stdout, sys.stderr):
    try:
        stream.flush()
    except (OSError, ValueError):
        pass  # The submission has gone, or the program closed the stream.
share = share_earned(code)
if not 0 <= share <= 1 + 1e-9:
    os._exit(FAILED)
if share >= 1 - 1e-9:
    share = 1
if 0 < share < 1 and parts == "never":
    os.write(2, b"the checker gave a partial score, which this package has no place for\n")
    os._exit(FAILED)
if share == 0 or (share < 1 and parts != "partial"):
    os._exit(REJECTED)
if worth != "none":
    write_number("score.txt", share * float(worth))
elif share < 1:
    write_number("score_multiplier.txt", share)
os._exit(ACCEPTED)
