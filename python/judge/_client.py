"""`Judge`, which keeps a `judge batch` running, and starts another if that one ends."""

from __future__ import annotations

import os
import shutil
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from typing import TYPE_CHECKING, Any, Literal, overload

from ._batch import Batch
from ._messages import Error, Request, Result

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Judge:
    """Judges requests in a sandbox. Threads may share one.

    `jobs`, `sandbox` and `directory` are `--jobs`, `--sandbox` and `-C` of the `judge` command, and
    `reuse_results=False` is `--no-cache`. `executable` is by default the `judge` of this package.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        sandbox: Literal["auto", "namespaces", "landlock", "none"] = "auto",
        directory: str | os.PathLike[str] = ".",
        reuse_results: bool = True,
        executable: str | os.PathLike[str] | None = None,
    ) -> None:
        self._command = [os.fspath(executable or _installed_judge()), "batch", "--format=json"]
        self._command += [f"--sandbox={sandbox}", "-C", os.path.abspath(directory)]
        if jobs is not None:
            self._command.append(f"--jobs={jobs}")
        if not reuse_results:
            self._command.append("--no-cache")
        self._lock = threading.Lock()
        self._is_closed = False
        self._start()

    def run(self, **request: Unpack[Request]) -> Result:
        """Judges one program. A failing program is a `Result`; a request with no verdict raises `Error`."""
        [outcome] = self.map([request], return_errors=True)
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    @overload
    def map(
        self, requests: Iterable[Mapping[str, Any]], *, return_errors: Literal[False] = False
    ) -> list[Result]: ...

    @overload
    def map(self, requests: Iterable[Mapping[str, Any]], *, return_errors: bool) -> list[Result | Error]: ...

    def map(
        self, requests: Iterable[Mapping[str, Any]], *, return_errors: bool = False
    ) -> Sequence[Result | Error]:
        """Judges many programs at once, and returns their results in order.

        Once all are done, it raises the first `Error`. With `return_errors`, each is in the list instead.
        """
        # Listed first, so that a generator that raises does not stop the requests of other threads.
        requests = list(requests)
        batch = self._running_batch()
        try:
            sent = [batch.send(request) for request in requests]
            outcomes = [outcome.result() for outcome in sent]
        except BaseException as cause:
            # `judge batch` cannot cancel one request, and may have been sent half a line.
            batch.stop(f"the judge was stopped by {type(cause).__name__} in another call")
            raise
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, Error) and not return_errors:
                raise type(outcome)(f"requests[{index}]: {outcome}", outcome.kind)
        return outcomes

    def close(self) -> None:
        """Ends the judge and its programs. Calls that are waiting raise `Stopped`."""
        with self._lock:
            self._is_closed = True
        self._finalizer.detach()
        self._batch.stop("the judge was closed before it answered")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self) -> None:
        self._batch = Batch(self._command)
        self._finalizer = weakref.finalize(self, self._batch.stop, "Python is exiting")

    def _running_batch(self) -> Batch:
        with self._lock:
            if self._is_closed:
                raise Error("this Judge is closed", "usage")
            if not self._batch.is_usable():
                self._finalizer.detach()
                self._start()
            return self._batch


def _installed_judge() -> str:
    """That of this package's wheel, whose folder is not on the PATH unless its environment is activated."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("judge") or []:
            if file.parts[-2:] == ("bin", "judge") and os.path.isfile(path := str(file.locate())):
                return path
    if on_path := shutil.which("judge"):
        return on_path
    raise Error("there is no `judge` command; install the wheel, or give `executable`", "toolchain")
