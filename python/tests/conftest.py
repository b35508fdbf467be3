import contextlib
import faulthandler
import os
import time
from pathlib import Path

import pytest

PATIENCE_SECONDS = 120


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    # A client that hangs fails the run.
    faulthandler.dump_traceback_later(3 * PATIENCE_SECONDS, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def living_processes():
    """Maps each process's ID to its name and its parent's ID."""
    found = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            name, _, rest = Path(f"/proc/{pid}/stat").read_text().partition("(")[2].rpartition(")")
            state, parent = rest.split()[:2]
            if state != "Z":
                found[int(pid)] = name, int(parent)
    return found


def descendants(ancestor):
    """Maps their IDs to their names."""
    processes, found, parents = living_processes(), {}, {ancestor}
    while children := {pid: name for pid, (name, parent) in processes.items() if parent in parents}:
        found.update(children)
        parents = set(children)
    return found
