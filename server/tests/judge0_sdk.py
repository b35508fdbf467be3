"""Drives the server at URL with Judge0's own SDK: judge0_sdk.py URL TOKEN."""

import sys

import judge0
from judge0 import File, Filesystem, Status, Submission

url, token = sys.argv[1:]
# Every call names this client, as the SDK would otherwise use Judge0's public service.
client = judge0.Client(url, {"X-Auth-Token": token})
# The machine may be busy.
client.client.timeout = 180
SUM = {
    judge0.PYTHON: "print(sum(map(int, input().split())))",
    judge0.C: '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }',
    judge0.CPP: '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }',
}

assert client.version == "1.13.1"
assert client.get_language(71).name.startswith("Python (")
assert len(client.get_statuses()) == len(Status)

single = judge0.run(client=client, source_code="print('hé,', input())", stdin="world", language=judge0.PYTHON)
assert (single.status, single.stdout, single.exit_code) == (Status.ACCEPTED, "hé, world\n", 0), single
assert single.time > 0 and single.memory > 0 and single.created_at <= single.finished_at, single

submissions = [Submission(source_code=source, language=language, stdin="20 22") for language, source in SUM.items()]
submissions += [
    Submission(source_code="(", language=judge0.C),
    Submission(source_code="1 / 0", language=judge0.PYTHON),
    Submission(source_code="while True: pass", language=judge0.PYTHON, cpu_time_limit=0.2),
]
*right, refused, crashed, slow = judge0.run(client=client, submissions=submissions)
assert [one.stdout for one in right] == ["42\n"] * 3, right
assert refused.status == Status.COMPILATION_ERROR and "error" in refused.compile_output, refused
assert crashed.status == Status.RUNTIME_ERROR_NZEC and "ZeroDivisionError" in crashed.stderr, crashed
assert slow.status == Status.TIME_LIMIT_EXCEEDED, slow

# More than one batch holds.
cases = [(f"{n} 1", str(n + 1)) for n in range(client.config.max_submission_batch_size + 1)] + [("1 1", "3")]
judged = judge0.run(client=client, source_code=SUM[judge0.C], language=judge0.C, test_cases=cases)
assert [one.status for one in judged] == [Status.ACCEPTED] * (len(cases) - 1) + [Status.WRONG_ANSWER], judged

files = Filesystem(content=[File(name="answer.py", content="ANSWER = 42")])
later = judge0.async_run(
    client=client, source_code="import answer; print(answer.ANSWER)", language=judge0.PYTHON, additional_files=files
)
assert judge0.wait(client=client, submissions=later).stdout == "42\n", later
