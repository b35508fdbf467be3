"""One `judge batch` process. Callers write its requests, and a thread hands out its replies."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from ._messages import Error, Result, Stopped, result_of

SECONDS_TO_EXIT = 5


class Batch:
    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, so that Ctrl-C reaches only Python, which decides what to stop.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as cause:
            raise Error(f"cannot start {command[0]}: {cause.strerror}", "toolchain") from cause
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._owner_pid = os.getpid()
        self._numbers = itertools.count()
        self._write_lock = threading.Lock()
        # Guards the two below. It is never held during a write, which may wait for the reader. It is
        # reentrant, as the garbage collector may call `stop` on any thread, at any point.
        self._lock = threading.RLock()
        self._waiting: dict[int, tuple[Future[Result | Error], Any]] = {}
        self._ending: Error | None = None
        self._reader = threading.Thread(target=self._read_replies, name="judge replies", daemon=True)
        self._reader.start()

    def is_usable(self) -> bool:
        """A forked child has the pipes but not the thread, and must leave the process to its parent."""
        return self._owner_pid == os.getpid() and self._ending is None and self._process.poll() is None

    def send(self, request: Mapping[str, Any]) -> Future[Result | Error]:
        """Waits while the judge is busy and the pipe is full."""
        outcome: Future[Result | Error] = Future()
        with self._lock:
            number = next(self._numbers)
        try:
            # The `id` is first, so that the judge finds it even in a line that is too long.
            numbered = {"id": number, **request}
            numbered["id"] = number
            line = json.dumps(numbered, ensure_ascii=False, allow_nan=False, default=_plain).encode() + b"\n"
        except (TypeError, ValueError, RecursionError) as cause:
            outcome.set_result(Error(f"the request cannot be written as JSON: {cause}", "usage"))
            return outcome
        with self._lock:
            if self._ending:
                outcome.set_result(_copy(self._ending))
                return outcome
            self._waiting[number] = outcome, request.get("id")
        # If the judge has gone, the reader fails the request and says why.
        with self._write_lock, suppress(BrokenPipeError):
            # Unbuffered, or a forked child would write its copy of the buffer too.
            rest = memoryview(line)
            while rest and not self._requests.closed:
                rest = rest[os.write(self._requests.fileno(), rest) :]
        return outcome

    def stop(self, why: str) -> None:
        """Fails the requests that are waiting. The judge's wardens then end their programs."""
        if self._owner_pid != os.getpid():
            return
        was_busy = self._fail_waiting(Stopped(why))
        try:
            if not was_busy:
                # Left to exit by itself, the judge trims its cache.
                self._close_requests()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(SECONDS_TO_EXIT)
        finally:
            self._process.kill()
        if threading.current_thread() is not self._reader:
            self._reader.join()

    def _read_replies(self) -> None:
        try:
            # A last line with no end was cut short as the judge died.
            for line in itertools.takewhile(lambda line: line.endswith(b"\n"), self._replies):
                self._deliver(json.loads(line))
            code = self._process.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
            self._fail_waiting(Stopped(f"the judge {how} before it answered"))
        except Exception as cause:
            self._fail_waiting(Stopped(f"the judge's reply was not understood: {cause!r}"))
        finally:
            self._process.kill()
            self._process.wait()
            self._replies.close()
            self._close_requests()

    def _deliver(self, reply: Mapping[str, Any]) -> None:
        error = Error(reply["error"]["message"], reply["error"]["kind"]) if "error" in reply else None
        if error and "id" not in reply:
            # The judge itself cannot go on, as with a faulty problems.toml.
            self._fail_waiting(error)
            return
        with self._lock:
            if not self._ending:
                outcome, request_id = self._waiting[reply["id"]]
                outcome.set_result(error or result_of(reply, request_id))
                del self._waiting[reply["id"]]

    def _fail_waiting(self, error: Error) -> bool:
        """Later requests fail likewise. Returns whether any was waiting, or had been failed before."""
        with self._lock:
            was_busy = bool(self._waiting or self._ending)
            self._ending = self._ending or error
            while self._waiting:
                _, (outcome, _) = self._waiting.popitem()
                outcome.set_result(_copy(self._ending))
        return was_busy

    def _close_requests(self) -> None:
        with self._write_lock:
            self._requests.close()


def _copy(error: Error) -> Error:
    """Threads that raised one exception would share its traceback."""
    return type(error)(str(error), error.kind)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a value of type {type(value).__name__}")
