import dataclasses
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PATIENCE_SECONDS, descendants, living_processes, wait_for

import judge

# It takes a name by which the tests see that it has started.
SLEEPER = {
    "language": "c",
    "source": "#include <sys/prctl.h>\n#include <unistd.h>\n"
    'int main(void) { prctl(PR_SET_NAME, "sleeper"); sleep(300); }',
    "cases": [{}],
    "idle_limit": "300s",
}


def echo(text):
    return {"language": "python", "source": "print(input())", "cases": [{"input": str(text)}]}


def printed(result):
    return result.cases[0].stdout.strip()


def processes_once_asleep(ancestor):
    wait_for(lambda: "sleeper" in descendants(ancestor).values())
    return set(descendants(ancestor))


def assert_all_end(processes):
    assert processes
    wait_for(lambda: not processes & set(living_processes()))


def judge_pid():
    [pid] = [pid for pid, about in living_processes().items() if about == ("judge", os.getpid())]
    return pid


@pytest.fixture
def client():
    with judge.Judge(jobs=2) as client:
        yield client


@pytest.mark.parametrize("sandbox", ["namespaces", "landlock"])
def test_unit_tests_are_cases(sandbox):
    tests = "from solution import add\ndef test_zero(): assert add(0, 0) == 0\n"
    tests += "def test_sum(): assert add(2, 3) == 5\n"
    with judge.Judge(sandbox=sandbox) as client:
        result = client.run(language="python", source="def add(a, b): return a * b", tests=tests)
    assert (result.verdict, result.score) == ("WA", 50)
    cases = {case.name: case for case in result.cases}
    assert cases["test_zero"].verdict == "AC"
    assert "6 == 5" in cases["test_sum"].message


def test_a_function_takes_and_returns_values(client):
    cases = [{"args": [10**30], "returns": 10**30 + 1}, {"args": (1,)}]
    result = client.run(language="python", source="def up(n): return n + 1", function="up", cases=cases)
    assert result.verdict == "AC"
    assert result.cases[1].returned.strip() == "2"


def test_a_compile_error_is_a_result(client):
    result = client.run(language="c", source="int main(void) { return missing; }", cases=[{}])
    assert (result.verdict, result.cases) == ("CE", [])
    assert "missing" in result.message


def test_map_keeps_the_order_and_each_id(client):
    slow = {**echo(""), "source": "import time; time.sleep(0.5); print('slow')"}
    requests = [slow, *(echo(number) for number in range(6))]
    results = client.map({**request, "id": ("same", 1)} for request in requests)
    assert [printed(result) for result in results] == ["slow", *"012345"]
    assert {result.id for result in results} == {("same", 1)}
    assert client.map([]) == []


def test_threads_get_their_own_results_though_the_pipes_fill(client):
    texts = [str(number) * 300_000 for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: printed(client.run(**echo(text))), texts)) == texts


def test_a_forked_child_starts_its_own_judge_and_leaves_its_parents(client):
    def in_child():
        with client:
            assert printed(client.run(**echo("child"))) == "child"

    assert printed(client.run(**echo("before"))) == "before"
    pid = judge_pid()
    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(PATIENCE_SECONDS)
    assert child.exitcode == 0
    assert printed(client.run(**echo("after"))) == "after"
    assert judge_pid() == pid


def test_results_are_reused_unless_that_is_turned_off():
    request = {**echo(1), "cases": [{"input": "1", "expected": "1"}], "time_limit": "10s"}
    for reuse_results in [True, False]:
        with judge.Judge(reuse_results=reuse_results) as client:
            client.run(**request)
            assert client.run(**request).cases[0].cached == reuse_results


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"language": "pyton"}, "did you mean `python`"),
        ({"time_limt": "1s"}, "time_limt"),
        ({"source": b"bytes"}, "type bytes"),
        ({"source": "\ud800"}, "surrogate"),
        ({"function": "f", "cases": [{"args": [float("nan")]}]}, "JSON"),
    ],
)
def test_a_bad_request_raises_and_the_judge_goes_on(client, fields, words):
    pid = judge_pid()
    with pytest.raises(judge.Error, match=words) as raised:
        client.run(**{**echo(1), **fields})
    assert raised.value.kind == pickle.loads(pickle.dumps(raised.value)).kind == "usage"
    assert printed(client.run(**echo(2))) == "2"
    assert judge_pid() == pid


def test_map_names_a_bad_request_or_returns_its_error(client):
    requests = [echo(1), {"language": "python"}, "no mapping", echo(2)]
    with pytest.raises(judge.Error, match=r"requests\[1\]: .*source"):
        client.map(requests)
    first, no_source, no_mapping, last = client.map(requests, return_errors=True)
    assert (printed(first), no_source.kind, no_mapping.kind, printed(last)) == ("1", "usage", "usage", "2")


def test_the_types_have_every_field_of_the_judge(client):
    for fields, typed in [({"?": 1}, judge.Request), ({"cases": [{"?": 1}]}, judge.Case)]:
        [error] = client.map([{**echo(1), **fields}], return_errors=True)
        assert set(re.findall(r"`(\w+)`", str(error).partition("expected one of")[2])) == set(
            typed.__annotations__
        )
    assert dataclasses.asdict(client.run(**echo(1)))["cases"][0]["exit_code"] == 0


def test_a_judge_that_cannot_start_says_why():
    with pytest.raises(judge.Error, match=r"cannot start \./missing"):
        judge.Judge(executable="./missing")
    with pytest.raises(judge.Error, match="jobs") as raised, judge.Judge(jobs=-1) as client:
        client.run(**echo(1))
    assert raised.value.kind == "usage"
    Path("problems.toml").write_text("[problems")
    with pytest.raises(judge.Error, match=r"problems\.toml"), judge.Judge() as client:
        client.run(**echo("x" * 300_000))


def test_a_reply_that_is_not_understood_fails_the_call():
    Path("other").write_text("#!/bin/sh\nread -r request; echo hello; read -r request\n")
    Path("other").chmod(0o755)
    with pytest.raises(judge.Stopped, match="not understood"), judge.Judge(executable="./other") as client:
        client.run(**echo(1))


@pytest.mark.parametrize("sandbox", ["namespaces", "landlock"])
def test_a_killed_judge_fails_what_waits_and_is_started_again(sandbox):
    with ThreadPoolExecutor() as pool, judge.Judge(jobs=1, sandbox=sandbox) as client:
        # The second does not fit in the pipe, so its writer is waiting too.
        waiting = pool.submit(client.map, [SLEEPER, echo("x" * 300_000), echo(1)], return_errors=True)
        processes = processes_once_asleep(os.getpid())
        os.kill(judge_pid(), signal.SIGKILL)
        errors = [(type(error), str(error)) for error in waiting.result()]
        assert errors == [(judge.Stopped, "the judge was killed by signal 9 before it answered")] * 3
        assert_all_end(processes)
        assert printed(client.run(**echo(1))) == "1"


def test_closing_stops_a_call_of_another_thread():
    with ThreadPoolExecutor() as pool, judge.Judge() as client:
        waiting = pool.submit(client.run, **SLEEPER)
        processes = processes_once_asleep(os.getpid())
    with pytest.raises(judge.Stopped, match="closed"):
        waiting.result()
    assert_all_end(processes)
    with pytest.raises(judge.Error, match="is closed"):
        client.run(**echo(1))


def test_a_judge_that_is_dropped_ends():
    client = judge.Judge()
    client.run(**echo(1))
    processes = set(descendants(os.getpid()))
    del client
    assert_all_end(processes)


@pytest.fixture
def start_script():
    started = []

    def start(text):
        prelude = "import signal, threading, judge\n"
        # A shell's background job inherits SIGINT as ignored.
        prelude += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        prelude += f"client = judge.Judge(jobs=1)\nsleeper = {SLEEPER}\necho = {echo('again')}\n"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(
            subprocess.Popen([sys.executable, "-uc", prelude + text], **pipes, start_new_session=True)
        )
        return started[-1]

    yield start
    for script in started:
        with script:
            script.kill()


@pytest.mark.parametrize("queued", [0, 5000], ids=["waiting", "writing"])
def test_ctrl_c_stops_the_programs_and_the_client_can_go_on(start_script, queued):
    script = start_script(f"""
try:
    client.map([sleeper] + [echo] * {queued})
except KeyboardInterrupt:
    print("interrupted")
input()
print(client.run(**echo).cases[0].stdout, end="")
""")
    processes = processes_once_asleep(script.pid)
    os.killpg(script.pid, signal.SIGINT)
    assert script.stdout.readline() == "interrupted\n"
    assert_all_end(processes)
    assert script.communicate("\n")[0] == "again\n"
    assert script.returncode == 0


def test_a_script_that_exits_without_closing_leaves_nothing(start_script):
    script = start_script("""
threading.Thread(target=client.map, args=[[sleeper]], kwargs={"return_errors": True}, daemon=True).start()
input()
""")
    processes = processes_once_asleep(script.pid)
    script.communicate("\n")
    assert script.returncode == 0
    assert_all_end(processes)
