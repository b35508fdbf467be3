import re
import sys
from pathlib import Path

ACCEPTED, WRONG = 42, 43
step, given = Path(sys.argv[1]).read_text().split()
feedback = Path(sys.argv[3])
output = sys.stdin.buffer.read().decode(errors="replace").strip()


def reject(why):
    (feedback / "judgemessage.txt").write_text(why)
    sys.exit(WRONG)


if step == "encode":
    if not re.fullmatch("[a-z]{1,4}", output):
        reject("the word must have from 1 to 4 letters")
    # The next pass has another input, but the same feedback folder.
    (feedback / "number").write_text(given)
    (feedback / "nextpass.in").write_text(f"decode {output}\n")
elif output != (feedback / "number").read_text():
    reject("the number came back changed")
sys.exit(ACCEPTED)
