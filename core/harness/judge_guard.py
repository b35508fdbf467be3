"""The tests' end of the line to the submission, and the module that stands in for it there."""

from __future__ import annotations

import builtins
import operator
import sys
import types
from importlib.machinery import ModuleSpec

from judge_link import ARITHMETIC, COMPARISONS, Link, Mirror, Proxy, is_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

OWN_BUILTINS = {"print": print, "open": open}
# These lead from an object to the tests' code, or to any attribute.
HIDDEN = ("_", "gi_", "cr_", "ag_", "mro", "configure_mock")
# The frameworks act on such names of a module.
OF_FRAMEWORKS = ("test", "pytest", "setup", "teardown", "load_tests")
LIBRARY = frozenset(getattr(sys, "stdlib_module_names", ("math", "re", "sys", "random", "collections")))


class Guard(Link):
    def __init__(self, tests_text: str, give_up: Callable[[str], NoReturn]) -> None:
        super().__init__(is_trusted=True)
        self.give_up, self.expects_stop = give_up, "StopIteration" in tests_text
        self.named_classes: set[type] = set()

    def broken(self, why: str) -> NoReturn:
        self.give_up(f"the submission {why}")

    def aside(self) -> list[str]:
        if builtins.print is OWN_BUILTINS["print"] and builtins.open is OWN_BUILTINS["open"]:
            return []
        return [name for name, own in OWN_BUILTINS.items() if getattr(builtins, name) is not own]

    def take_aside(self, aside: Any) -> None:
        """It is what the submission has printed."""
        if aside:
            sys.stdout.write(aside[0])
            sys.stderr.write(aside[1])

    def perform(self, action: str, handle: int, given: list[Any]) -> Any:
        if action == "borrow":
            name, arguments, named = given
            if name not in ("read", "readline", "input", *self.aside()):
                raise PermissionError(name)
            return getattr(sys.stdin if name.startswith("read") else builtins, name)(*arguments, **named)
        if action in ("get", "set", "delete"):
            name, target = given[0], self.handed[handle]
            is_text = issubclass(target if isinstance(target, type) else type(target), str)
            is_hidden = type(name) is not str or name.startswith(HIDDEN) or (is_text and name.startswith("format"))
            if is_hidden and not (action == "get" and type(name) is str and name == "__name__"):
                raise AttributeError(f"only the public attributes of the tests' objects can be reached, not {name}")
        return super().perform(action, handle, given)

    def to_raise(self, error: BaseException, is_next: bool) -> BaseException:
        # It would end a `map` over the test's values early, and in silence.
        if isinstance(error, StopIteration) and not is_next and not self.expects_stop:
            changed = RuntimeError("raised StopIteration")
            vars(changed).update(vars(error), _judge_text="raised StopIteration")
            return changed
        return error

    def operate(self, name: str, proxy: Proxy, other: Any) -> Any:
        """An object is not told what a test expects until it has said what it is."""

        def forward(operand: Any) -> Any:
            return Link.operate(self, name, proxy, operand)

        if isinstance(type(other), Mirror):
            answer = forward(other)
            return answer and not self.equals_anything(proxy) if name == "eq" and answer is not NotImplemented else answer
        if name != "eq" and self.named_classes.intersection(type(proxy).__mro__):
            return forward(other)
        if name == "contains":
            kind = proxy.__class__
            return other in (self.ask("view", proxy._judge_handle, [str]) if kind is str else iter(proxy))
        if not is_plain(other):
            return NotImplemented
        seen = self.ask("view", proxy._judge_handle, [type(other)])
        if not is_plain(seen) or seen is None:
            return NotImplemented
        if name == "eq":
            return seen == other and forward(other)
        if name in ARITHMETIC or name in COMPARISONS:
            return getattr(operator, f"__{name}__")(seen, other)
        operands = (other, seen) if name[0] == "r" else (seen, other)
        return getattr(operator, f"__{name[1:]}__")(*operands)

    def equals_anything(self, proxy: Proxy) -> bool:
        try:
            answer = Link.operate(self, "eq", proxy, object())
        except Exception:
            return False
        return answer is not NotImplemented and bool(answer)


def may_be_starred(name: str, importer: dict[str, Any]) -> bool:
    """`import *` must not replace what the tests rely on."""
    is_taken = hasattr(builtins, name) or name in importer or name == "unittest"
    return not is_taken and not name.lower().startswith(OF_FRAMEWORKS)


class RemoteModule(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        guard, remote = vars(self)["_judge_ends"]
        if name == "__all__":
            importer = sys._getframe(1).f_globals
            names = guard.ask("names", remote._judge_handle, [])
            return [own for own in names if type(own) is str and may_be_starred(own, importer)]
        value = guard.attribute(remote._judge_handle, name)
        if isinstance(value, Mirror) and name[0].isupper():
            guard.named_classes.add(value)
        elif name in LIBRARY and type(value).__name__ == "module":
            return __import__(name)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, RemoteModule):
            vars(self)[name] = value
        else:
            setattr(vars(self)["_judge_ends"][1], name, value)

    def __delattr__(self, name: str) -> None:
        delattr(vars(self)["_judge_ends"][1], name)


class Finder:
    """Makes `import NAME` give what `make` does, for the submission's module and those within it."""

    def __init__(self, name: str, make: Callable[[str], types.ModuleType]) -> None:
        self.name, self.make = name, make
        sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] == self.name else None

    def create_module(self, spec: ModuleSpec) -> types.ModuleType:
        return self.make(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        pass


def remote_module(guard: Guard, name: str) -> RemoteModule:
    try:
        module, remote = RemoteModule(name), guard.ask("import", 0, [name])
    except ModuleNotFoundError as error:
        # `from a import b` tries the module `a.b` last, and then says that `b` is missing.
        error.name = name if "." in name else None
        raise
    if not isinstance(type(remote), Mirror):
        guard.broken("gave no module")
    vars(module)["_judge_ends"] = guard, remote
    return module


class Anything:
    """Stands in for all of the submission while the tests are listed."""

    def __getattr__(self, name: str) -> Anything:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self

    def __iter__(self) -> NoReturn:
        raise TypeError("which tests there are cannot depend on the submission")

    def __mro_entries__(self, _: Any) -> NoReturn:
        raise TypeError("a class of the tests cannot extend one of the submission, which lies in another sandbox")

    def same(self, *_: Any, **__: Any) -> Anything:
        return self

    __hash__ = object.__hash__
    __call__ = __getitem__ = __neg__ = __abs__ = __enter__ = __exit__ = same


for operation in (*COMPARISONS, *ARITHMETIC, *(f"r{own}" for own in ARITHMETIC)):
    setattr(Anything, f"__{operation}__", Anything.same)


def stand_in_module(name: str, used_names: set[str]) -> types.ModuleType:
    def attribute(own: str) -> Any:
        if own == "__all__":
            importer = sys._getframe(1).f_globals
            return [used for used in used_names if used[0] != "_" and may_be_starred(used, importer)]
        return getattr(Anything(), own)

    module = types.ModuleType(name)
    module.__getattr__ = attribute
    return module
