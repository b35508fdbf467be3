"""One end of the line between a Python submission and its tests, which run in separate sandboxes.

A message is a line of JSON. Plain data crosses by value, exceptions by type, and anything else as a
handle, for which the other end makes a proxy. The tests' end trusts nothing that it reads: it makes
only the types listed here, and lets the submission use only the public side of what it was handed.
"""

from __future__ import annotations

import builtins
import io
import json
import operator
import os
import sys
import types
from _thread import RLock
from _weakref import ref
from collections import Counter, OrderedDict, defaultdict, deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

ATOMS = frozenset({type(None), bool, int, float, str})
MUTABLE = {own.__name__: own for own in (list, dict, set, bytearray, deque, Counter, OrderedDict, defaultdict)}
MUTABLE_TYPES = frozenset(MUTABLE.values())
# By module and name: the parts of a value, which its type takes to make it again.
FIXED: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("builtins", "tuple"): list,
    ("builtins", "frozenset"): list,
    ("builtins", "bytes"): lambda own: [own.decode("latin-1"), "latin-1"],
    ("builtins", "complex"): lambda own: [own.real, own.imag],
    ("builtins", "range"): lambda own: [own.start, own.stop, own.step],
    ("builtins", "slice"): lambda own: [own.start, own.stop, own.step],
    ("decimal", "Decimal"): lambda own: [str(own)],
    ("fractions", "Fraction"): lambda own: [own.numerator, own.denominator],
    ("pathlib", "PosixPath"): lambda own: [str(own)],
    ("datetime", "date"): lambda own: [own.year, own.month, own.day],
    ("datetime", "time"): lambda own: [own.hour, own.minute, own.second, own.microsecond, own.tzinfo],
    ("datetime", "datetime"): lambda own: [*own.timetuple()[:6], own.microsecond, own.tzinfo],
    ("datetime", "timedelta"): lambda own: [own.days, own.seconds, own.microseconds],
    ("datetime", "timezone"): lambda own: [own.utcoffset(None)],
}
# What `isinstance` is to see in a proxy.
KINDS = {own.__name__: own for own in (types.GeneratorType, types.FunctionType, types.MethodType)}
SINGLETONS = {"NotImplemented": NotImplemented, "Ellipsis": ...}
NEVER_HANDED = (types.FrameType, types.TracebackType, types.CodeType, types.ModuleType)
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()
COMPARISONS = "eq lt le gt ge".split()
OPERATORS = [*COMPARISONS, "contains", *(side + own for own in ARITHMETIC for side in ("", "r", "i"))]
SPECIALS = [
    *OPERATORS,
    *"call len iter next reversed bool int float index hash repr str format neg pos abs invert round".split(),
    *"getitem setitem delitem enter exit".split(),
]
FORWARDED_DUNDERS = {"__name__", "__qualname__", "__dict__", "__slots__", "__annotations__", "__doc__"}
# Containers that were read from an attribute, or given to a constructor, stay in step across calls.
MOST_KEPT, LARGEST_KEPT = 64, 256

encode_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
scan_json = json.JSONDecoder().raw_decode


def contents(container: Any) -> list[Any]:
    return [part for item in container.items() for part in item] if isinstance(container, dict) else list(container)


def fixed_key(kind: type) -> tuple[str, str]:
    return kind.__module__.partition(".")[0], kind.__name__


def source_line(path: str, number: int) -> str:
    try:
        with io.FileIO(path) as file:
            return file.read().splitlines()[number - 1].decode(errors="replace").strip() or "…"
    except (OSError, IndexError):
        return "…"


def is_plain(value: Any) -> bool:
    kind = type(value)
    return kind in ATOMS or kind in MUTABLE_TYPES or (not isinstance(kind, Mirror) and fixed_key(kind) in FIXED)


class Mirror(type):
    """The stand-in for a class of the other end."""

    def __new__(cls, name: str, bases: tuple[type, ...], names: dict[str, Any]) -> Mirror:
        if "_judge_class" not in names:
            raise TypeError("a class cannot extend one that lies in the other sandbox")
        return super().__new__(cls, name, bases, names)

    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        return LINK.ask("call", cls._judge_class, [arguments, named or None], keeps=True)

    def __getattr__(cls, name: str) -> Any:
        return LINK.attribute(cls._judge_class, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        LINK.ask("set", cls._judge_class, [name, value], keeps=True)

    def __delattr__(cls, name: str) -> None:
        LINK.ask("delete", cls._judge_class, [name])

    def __iter__(cls) -> Any:
        return LINK.ask("special", cls._judge_class, ["iter"])

    def __getitem__(cls, key: Any) -> Any:
        return LINK.ask("special", cls._judge_class, ["getitem", key])

    __doc__ = property(lambda cls: LINK.attribute(cls._judge_class, "__doc__"))


class Proxy(metaclass=Mirror):
    """The stand-in for an object of the other end."""

    __slots__ = ("__weakref__", "_judge_handle")
    _judge_class = -1
    _judge_kind = None

    def __getattr__(self, name: str) -> Any:
        return LINK.attribute(self._judge_handle, name)

    def __setattr__(self, name: str, value: Any) -> None:
        LINK.ask("set", self._judge_handle, [name, value], keeps=True)

    def __delattr__(self, name: str) -> None:
        LINK.ask("delete", self._judge_handle, [name])

    def __copy__(self) -> Any:
        return LINK.ask("copy", self._judge_handle, ["copy"])

    def __deepcopy__(self, _: Any) -> Any:
        return LINK.ask("copy", self._judge_handle, ["deepcopy"])

    def __del__(self) -> None:
        LINK.dropped.append(self._judge_handle)

    @property
    def __class__(self) -> type:
        return type(self)._judge_kind or type(self)


def forwarder(name: str) -> Callable[..., Any]:
    if name == "call":
        return lambda self, *arguments, **named: LINK.ask("call", self._judge_handle, [arguments, named or None])
    if name in OPERATORS:
        return lambda self, other: LINK.operate(name, self, other)
    return lambda self, *arguments: LINK.ask("special", self._judge_handle, [name, *arguments])


FORWARDERS = {name: forwarder(name) for name in SPECIALS}


class Link:
    def __init__(self, is_trusted: bool) -> None:
        """Takes over standard input and output. The tests' end is the trusted one."""
        global LINK
        LINK = self
        self.reader, self.writer = os.fdopen(os.dup(0), "rb"), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.is_trusted = is_trusted
        self.turn = RLock()
        self.handed: dict[int, Any] = {}
        self.proxies: dict[int, ref[Proxy]] = {}
        self.mirrors: dict[int, type] = {}
        self.dropped: list[int] = []
        # By its number, each container that both ends have, with its contents as last agreed.
        self.shared: dict[int, tuple[Any, list[Any]]] = {}
        self.numbers: dict[int, int] = {}
        self.last_number = 0
        self.kept: dict[int, None] = {}
        # For each open exchange: its containers, and whether it brought them.
        self.scopes: list[dict[int, bool]] = []
        self.seen: set[int] = set()

    def broken(self, why: str) -> NoReturn:
        raise NotImplementedError

    def aside(self) -> Any:
        """What goes along with each message."""
        raise NotImplementedError

    def take_aside(self, aside: Any) -> None:
        raise NotImplementedError

    def perform(self, action: str, handle: int, given: list[Any]) -> Any:
        target = self.handed[handle]
        if action == "call":
            return target(*given[0], **(given[1] or {}))
        if action == "special" and given[0] in SPECIALS:
            return getattr(type(target), f"__{given[0]}__")(target, *given[1:])
        if action == "copy" and given[0] in ("copy", "deepcopy"):
            return getattr(__import__("copy"), given[0])(target)
        return {"get": getattr, "set": setattr, "delete": delattr}[action](target, *given)

    def operate(self, name: str, proxy: Proxy, other: Any) -> Any:
        return self.ask("special", proxy._judge_handle, [name, other])

    def attribute(self, handle: int, name: str) -> Any:
        # Libraries act on such attributes unasked.
        if name.startswith(("_judge", "_pytest", "pytest")) or (name[:2] == "__" and name not in FORWARDED_DUNDERS):
            raise AttributeError(name)
        return self.ask("get", handle, [name], keeps=True)

    def ask(self, action: str, handle: int, given: list[Any], keeps: bool = False) -> Any:
        with self.turn:
            self.scopes.append({})
            try:
                self.send(action, handle, given, keeps, self.kept if len(self.scopes) == 1 else ())
                kind, (value,) = self.serve()
            finally:
                self.close_scope(keeps)
        if kind == "raise":
            raise self.to_raise(value, is_next=action == "special" and given[0] == "next")
        return value

    def to_raise(self, error: BaseException, is_next: bool) -> BaseException:
        return error

    def serve(self) -> tuple[str, list[Any]]:
        """Answers the other end until it replies."""
        while True:
            action, handle, given, keeps = self.receive()
            if action in ("return", "raise"):
                return action, given
            try:
                reply = "return", self.perform(action, handle, given)
            except BaseException as error:
                reply = "raise", error
            watched = [*self.scopes[-1], *(self.kept if len(self.scopes) == 1 else ())]
            try:
                self.send(reply[0], 0, [reply[1]], False, watched)
            except RecursionError:
                self.send("raise", 0, [ValueError("a value is nested too deep to be sent")], False, ())
            self.close_scope(keeps)

    def send(self, action: str, handle: int, given: list[Any], keeps: bool, watched: Any) -> None:
        self.seen = set()
        parts = self.encode_all(given)
        changed = []
        for number in list(watched):
            if number in self.shared and number not in self.seen:
                container, agreed = self.shared[number]
                now = contents(container)
                if len(now) != len(agreed) or not all(map(operator.is_, now, agreed)):
                    changed.append(self.encode(container))
        dropped = self.dropped
        if dropped:
            dropped = [own for own in set(dropped) if own in self.proxies and self.proxies[own]() is None]
            self.dropped = []
            for own in dropped:
                del self.proxies[own]
        self.write([action, handle, keeps, parts, changed, dropped, self.aside()])

    def write(self, message: list[Any]) -> None:
        line = (encode_json(message) + "\n").encode()
        try:
            while line:
                line = line[os.write(self.writer, line) :]
        except OSError:
            self.broken("ended before the test did")

    def receive(self) -> tuple[str, int, list[Any], bool]:
        """A request opens a scope."""
        while True:
            line = self.reader.readline()
            if not line:
                self.broken("ended before the test did")
            try:
                action, handle, keeps, parts, changed, dropped, aside = scan_json(line.decode())[0]
                self.take_aside(aside)
                if action == "aside":
                    continue
                is_reply = action in ("return", "raise")
                if not is_reply:
                    self.scopes.append({})
                given = self.decode_all(parts)
                self.decode_all(changed)
                for own in dropped:
                    if not isinstance(self.handed[own], type):
                        del self.handed[own]
                if is_reply and (len(given) != 1 or (action == "raise" and not isinstance(given[0], BaseException))):
                    raise ValueError(action)
                return action, handle, given, keeps
            except RecursionError:
                self.broken("gave a value that is nested too deep to be sent")
            except Exception:
                self.broken("wrote to a descriptor of the judge's, or gave a value that cannot be sent")

    def close_scope(self, keeps: bool) -> None:
        for number, is_new in self.scopes.pop().items():
            if keeps and not self.scopes and number in self.shared and len(self.shared[number][1]) <= LARGEST_KEPT:
                self.kept[number] = None
            elif is_new:
                self.forget(number)
        while len(self.kept) > MOST_KEPT:
            self.forget(next(iter(self.kept)))

    def forget(self, number: int) -> None:
        self.kept.pop(number, None)
        if number in self.shared:
            self.numbers.pop(id(self.shared.pop(number)[0]), None)

    def share(self, number: int, container: Any, agreed: list[Any]) -> None:
        self.scopes[-1].setdefault(number, number not in self.shared)
        self.shared[number], self.numbers[id(container)] = (container, agreed), number

    def encode_all(self, values: Any) -> list[Any]:
        return values if ATOMS.issuperset(map(type, values)) else [self.encode(own) for own in values]

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return value
        if kind is tuple:
            return ["tuple", self.encode_all(value)]
        if kind in MUTABLE_TYPES:
            return self.encode_container(value)
        if isinstance(kind, Mirror):
            return ["yours", value._judge_handle]
        if isinstance(value, type):
            return self.encode_class(value)
        key = fixed_key(kind)
        if key in FIXED and kind is getattr(sys.modules.get(key[0]), key[1], None):
            return ["fixed", *key, self.encode_all(FIXED[key](value))]
        if key[0] == "numpy" and hasattr(value, "dtype") and value.dtype.kind in "biufc":
            return ["array", self.encode(value.tolist()), value.dtype.name] if value.shape else self.encode(value.item())
        if value is NotImplemented or value is ...:
            return ["single", repr(value)]
        if isinstance(value, BaseException):
            return self.encode_exception(value)
        if self.is_trusted and isinstance(value, NEVER_HANDED):
            return None
        self.handed[id(value)] = value
        return ["object", id(value), self.encode_class(kind)]

    def encode_container(self, container: Any) -> list[Any]:
        number = self.numbers.get(id(container))
        if number in self.seen:
            return ["again", number]
        if number is None:
            self.last_number += 1
            number = self.last_number if self.is_trusted else -self.last_number
        items = contents(container)
        self.seen.add(number)
        self.share(number, container, items)
        option = getattr(container, "default_factory", None) or getattr(container, "maxlen", None)
        return ["container", type(container).__name__, number, self.encode(option), self.encode_all(items)]

    def encode_class(self, kind: type) -> list[Any]:
        if "_judge_class" in vars(kind):
            return ["yours", kind._judge_class]
        if id(kind) in self.handed:
            return ["class", id(kind)]
        bases = [self.encode_class(base) for base in kind.__bases__]
        self.handed[id(kind)] = kind
        names = {name for own in kind.__mro__ if own is not object for name in vars(own) if getattr(kind, name, 0)}
        specials = [name for name in SPECIALS if f"__{name}__" in names]
        return ["class", id(kind), str(kind.__module__), kind.__name__, bases, specials, kind.__hash__ is None]

    def encode_exception(self, error: BaseException) -> list[Any]:
        frames, frame = [], None if self.is_trusted else error.__traceback__
        while frame:
            frames.append([frame.tb_frame.f_code.co_filename, frame.tb_lineno, frame.tb_frame.f_code.co_name])
            frame = frame.tb_next
        fields = [part for item in vars(error).items() if item[0][0] != "_" for part in item]
        parts = [self.encode_class(type(error)), self.encode_all(error.args), self.encode_all(fields)]
        frames = [own for own in frames if "/judge_" not in own[0]][-5:]
        return ["exception", *parts, str(error), [[*own, source_line(*own[:2])] for own in frames]]

    def decode_all(self, parts: list[Any]) -> list[Any]:
        return list(parts) if ATOMS.issuperset(map(type, parts)) else [self.decode(own) for own in parts]

    def decode(self, part: Any) -> Any:
        if type(part) in ATOMS:
            return part
        tag = part[0]
        if tag == "tuple":
            return tuple(self.decode_all(part[1]))
        if tag == "container":
            return self.decode_container(*part[1:])
        if tag == "again":
            return self.shared[part[1]][0]
        if tag == "yours":
            return self.handed[part[1]]
        if tag == "object":
            return self.decode_object(*part[1:])
        if tag == "class":
            return self.mirrors[part[1]] if len(part) == 2 else self.decode_class(*part[1:])
        if tag == "fixed" and (part[1], part[2]) in FIXED:
            kind, parts = getattr(__import__(part[1]), part[2]), self.decode_all(part[3])
            return kind(parts) if kind is frozenset else kind(*parts)
        if tag == "array" and part[2].isalnum():
            return __import__("numpy").array(self.decode(part[1]), part[2])
        return self.decode_exception(*part[1:]) if tag == "exception" else SINGLETONS[part[1]]

    def decode_container(self, name: str, number: int, option: Any, parts: list[Any]) -> Any:
        option = self.decode(option)
        if number in self.shared:
            container = self.shared[number][0]
        else:
            container = deque((), option) if name == "deque" else MUTABLE[name](*[option][: name == "defaultdict"])
        self.share(number, container, [])
        items = self.decode_all(parts)
        container.clear()
        if isinstance(container, dict):
            for key, value in zip(items[::2], items[1::2]):
                container[key] = value
        else:
            (container.update if isinstance(container, set) else container.extend)(items)
        self.shared[number] = container, contents(container)
        return container

    def decode_object(self, handle: int, described: list[Any]) -> Proxy:
        kind = self.decode(described)
        proxy = self.proxies[handle]() if handle in self.proxies else None
        if proxy is None:
            proxy = object.__new__(kind if isinstance(kind, Mirror) else Proxy)
            object.__setattr__(proxy, "_judge_handle", handle)
            self.proxies[handle] = ref(proxy)
        return proxy

    def decode_class(self, handle: int, module: str, name: str, bases: Any, specials: Any, is_unhashable: bool) -> type:
        bases = [own for own in self.decode_all(bases) if isinstance(own, type)]
        errors = tuple(own for own in bases if issubclass(own, BaseException))
        is_library = module.partition(".")[0] in getattr(sys, "stdlib_module_names", ["builtins"])
        known = vars(sys.modules.get(module, builtins)).get(name) if is_library and "unittest" not in module else None
        if name == "NoneType":
            known = type(None)
        is_known = isinstance(known, type) and (
            issubclass(known, BaseException) or known in {object, *ATOMS, *MUTABLE_TYPES} or fixed_key(known) in FIXED
        )
        if is_known:
            made = known
        elif errors:
            text = lambda error: vars(error).get("_judge_text") or errors[0].__str__(error)  # noqa: E731
            made = type(name, errors, {"_judge_class": handle, "__str__": text, "__module__": module})
        else:
            names = {f"__{own}__": FORWARDERS[own] for own in specials}
            names["__hash__"] = None if is_unhashable else names.get("__hash__", object.__hash__)
            names["__doc__"] = property(lambda proxy: self.attribute(proxy._judge_handle, "__doc__"))
            kinds = [own._judge_kind if isinstance(own, Mirror) else own for own in bases if own is not object]
            kind = next(filter(None, kinds), KINDS.get(name) if module == "builtins" else None)
            names.update(_judge_class=handle, _judge_kind=kind, __slots__=(), __module__=module)
            made = Mirror(name, tuple(own for own in bases if isinstance(own, Mirror)) or (Proxy,), names)
        self.mirrors[handle] = made
        return made

    def decode_exception(self, described: Any, arguments: Any, fields: Any, text: str, frames: Any) -> BaseException:
        kind, arguments, fields = self.decode(described), self.decode_all(arguments), self.decode_all(fields)
        if not issubclass(kind, BaseException):
            raise TypeError(kind)
        try:
            error = kind(*arguments) if kind.__module__ == "builtins" else kind.__new__(kind)
        except Exception:
            error = kind.__new__(kind)
        error.args = tuple(arguments)
        vars(error).update((name, value) for name, value in zip(fields[::2], fields[1::2]) if name[0] != "_")
        frames = [f'  File "{file}", line {line}, in {function}\n    {text}\n' for file, line, function, text in frames]
        vars(error).update(_judge_text=str(text), _judge_frames="".join(frames))
        return error


LINK: Link
