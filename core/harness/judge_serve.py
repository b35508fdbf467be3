"""The submission's end of the line to its tests. It knows nothing that the submission may not."""

from __future__ import annotations

import builtins
import io
import os
import sys
import types

from judge_link import Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

MOST_HELD_BYTES = 1 << 16
OWN_BUILTINS = {"print": print, "open": open}


class Outlet(io.RawIOBase):
    """Holds what is printed until the next message."""

    def __init__(self, link: Server) -> None:
        self.link, self.held = link, bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.held += data
        if len(self.held) > MOST_HELD_BYTES:
            self.link.write(["aside", 0, False, [], [], [], self.link.aside()])
        return len(data)

    def take(self) -> str:
        held, self.held = self.held, bytearray()
        return held.decode(errors="replace")


class Inlet:
    """Reads whatever the tests have put in place of their standard input."""

    def __init__(self, link: Server) -> None:
        self.read, self.readline = link.borrowed("read"), link.borrowed("readline")

    def __iter__(self) -> Iterator[str]:
        return iter(self.readline, "")

    def readlines(self) -> list[str]:
        return list(self)


class Server(Link):
    def __init__(self, name: str, source: str) -> None:
        sys.path[0] = os.path.dirname(sys.path[0])
        self.name, self.path = name, os.path.join(sys.path[0], source)
        # A warm start goes on from this first look at the submission, which must come before the streams are taken.
        with open(self.path, "rb") as file:
            self.text = file.read()
        super().__init__(is_trusted=False)
        self.output, self.errors, self.patched = Outlet(self), Outlet(self), []
        sys.stdout, sys.stderr = (io.TextIOWrapper(own, "utf-8", write_through=True) for own in (self.output, self.errors))
        sys.stdin, builtins.input = Inlet(self), self.borrowed("input")

    def borrowed(self, name: str) -> Callable[..., Any]:
        return lambda *arguments, **named: self.ask("borrow", 0, [name, arguments, named])

    def broken(self, why: str) -> NoReturn:
        os._exit(0)

    def aside(self) -> Any:
        return [self.output.take(), self.errors.take()] if self.output.held or self.errors.held else None

    def take_aside(self, aside: list[str]) -> None:
        """It names the builtins that the tests have replaced."""
        if aside != self.patched:
            self.patched = aside
            vars(builtins).update(OWN_BUILTINS, **{name: self.borrowed(name) for name in aside})

    def perform(self, action: str, handle: int, given: list[Any]) -> Any:
        if action == "check":
            return self.check()
        if action == "import":
            return self.load(given[0])
        if action == "names":
            module = self.handed[handle]
            return tuple(getattr(module, "__all__", None) or [own for own in vars(module) if own[0] != "_"])
        if action == "view":
            return view(self.handed[handle], given[0])
        return super().perform(action, handle, given)

    def check(self) -> None:
        """As Python checks a script that it runs."""
        self.code = compile(self.text, self.path, "exec", dont_inherit=True)
        if not any(b"coding:" in line or b"coding=" in line for line in self.text.splitlines()[:2]):
            self.text.decode()

    def load(self, name: str) -> types.ModuleType:
        named = os.path.join(os.path.dirname(self.path), self.name)
        if name != self.name or os.path.isdir(named):
            __import__(name)
            return sys.modules[name]
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = f"{named}.py" if os.path.isfile(f"{named}.py") else self.path
        code = self.code
        if module.__file__ != self.path:
            with io.open(module.__file__, "rb") as source:  # noqa: UP020, as `open` may be the tests'
                code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
        exec(code, vars(module))
        return module


def view(value: Any, wanted: type) -> Any:
    """An object as plain data of about that type. It is asked for before it is told what it is compared with."""
    for base in (int, float, tuple, list, dict, set, frozenset, bytes):
        if isinstance(value, base):
            return base(value)
    if wanted is str:
        return str.__str__(value)[:] if isinstance(value, str) else str(value)
    names = getattr(value, "__slots__", ())
    fields = getattr(value, "__dict__", None) or {name: getattr(value, name) for name in names}
    state = list(fields.values())
    if wanted is dict:
        return dict(value) if hasattr(value, "keys") else dict(fields)
    if wanted in (tuple, list, set, frozenset):
        is_wrapper = len(state) == 1 and hasattr(state[0], "__iter__")
        return wanted(value if hasattr(value, "__iter__") else state[0] if is_wrapper else state)
    for method, kind in (("__index__", int), ("__float__", float), ("__int__", int)):
        if hasattr(value, method):
            return kind(value)
    return state[0] if state else None


Server(*sys.argv[1:3]).serve()
