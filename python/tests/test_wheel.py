"""The commands that the wheel installs beside this Python."""

import json
import re
import subprocess
import sysconfig
import urllib.request
from pathlib import Path

from conftest import PATIENCE_SECONDS, wait_for

import judge

COMMANDS = Path(sysconfig.get_path("scripts"))


def test_a_new_problem_is_checked_and_then_judged_from_python(tmp_path):
    subprocess.run([COMMANDS / "judge", "init", "sum"], check=True)
    subprocess.run([COMMANDS / "judge", "check", "--html", "report.html"], check=True)
    assert "2 of 2 solutions as declared" in Path("report.html").read_text()
    source = "print(sum(map(int, input().split())))"
    with judge.Judge(directory=tmp_path) as client:
        assert client.run(language="python", source=source, problem="sum").verdict == "AC"


def test_the_server_shows_its_page_and_judges_a_request():
    log = Path("log")
    with log.open("w") as stderr:
        server = subprocess.Popen([COMMANDS / "judge-server", "--listen", "127.0.0.1:0"], stderr=stderr)
    try:
        wait_for(lambda: server.poll() is not None or re.search(r"http://127.*\n", log.read_text()))
        assert server.poll() is None, log.read_text()
        url = re.search(r"http://127[\d.:]+", log.read_text())[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(url, timeout=PATIENCE_SECONDS) as page:
            assert b"Try a program" in page.read()
        request = {"language": "python", "source": "print(6 * 7)", "cases": [{"expected": "42"}]}
        body = json.dumps(request).encode()
        with direct.open(f"{url}/v1/submissions?wait=true", body, PATIENCE_SECONDS) as reply:
            assert json.load(reply)["result"]["verdict"] == "AC"
    finally:
        server.terminate()
        server.wait()


def test_the_package_says_that_it_is_typed():
    assert Path(judge.__file__).with_name("py.typed").exists()
