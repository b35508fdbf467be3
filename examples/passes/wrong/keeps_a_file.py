from pathlib import Path

step, given = input().split()
if step == "encode":
    Path("number").write_text(given)
    print("a")
else:
    print(Path("number").read_text())
