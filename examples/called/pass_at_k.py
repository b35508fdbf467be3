"""usage: pass_at_k.py SAMPLES.jsonl K...

Each line has a `task`, a `source` in Python and its `tests`. pass@k is the chance that one of k samples
of a task is right, on average over the tasks.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from math import comb

with open(sys.argv[1], encoding="utf-8-sig") as lines:
    samples = [json.loads(line) for line in lines if line.strip()]
requests = "".join(
    json.dumps({"id": own["task"], "language": "python", "source": own["source"], "tests": own["tests"]}) + "\n"
    for own in samples
)
batch = [os.environ.get("JUDGE", "judge"), "batch"]
printed = subprocess.run(batch, input=requests, stdout=subprocess.PIPE, text=True, check=False).stdout
replies = [json.loads(line) for line in printed.split("\n") if line]
tasks: dict[str, list[bool]] = defaultdict(list)
for reply in replies:
    if "error" in reply or reply["verdict"] == "JE":
        sys.exit(f"a sample was not judged: {reply}")
    tasks[reply["id"]].append(reply["verdict"] == "AC")
if not samples or len(replies) != len(samples):
    sys.exit(f"{len(replies)} of {len(samples)} samples were judged")
for k in map(int, sys.argv[2:]):
    if any(len(passes) < k for passes in tasks.values()):
        sys.exit(f"pass@{k} needs {k} samples of each task")
    chances = [1 - comb(passes.count(False), k) / comb(len(passes), k) for passes in tasks.values()]
    print(f"pass@{k} {sum(chances) / len(chances):.4f}")
