"""Calls one function of a Python submission. docs/functions.md has the contract."""

from __future__ import annotations

import bisect
import builtins
import collections
import functools
import heapq
import itertools
import json
import math
import os
import re
import sys
import types
import typing

MOST_ITEMS = 10_000_000


class Complaint(Exception):
    """Why the submission gives no value."""


def usual_names() -> dict[str, typing.Any]:
    """What the sites that set such tasks have at hand. A later module wins, and a builtin over all."""
    modules = [typing, math, itertools, functools, heapq, bisect, collections]
    names: dict[str, typing.Any] = {}
    for module in modules:
        public = getattr(module, "__all__", None) or [own for own in vars(module) if own[0] != "_"]
        names.update((own, getattr(module, own)) for own in public if not hasattr(builtins, own))
    return {**names, **{module.__name__: module for module in modules}}


def find(name: str, path: str) -> typing.Any:
    module = sys.modules["solution"] = types.ModuleType("solution")
    given = usual_names()
    vars(module).update(given, __file__=path)
    with open(path, "rb") as source:
        text = source.read()
    code = compile(text, path, "exec", dont_inherit=True)
    # Python refuses a script with a comment that is not UTF-8, and `compile` does not.
    if not any(b"coding:" in line or b"coding=" in line for line in text.splitlines()[:2]):
        text.decode()
    exec(code, vars(module))
    owner = vars(module).get("Solution")
    if isinstance(owner, type) and hasattr(owner, name):
        return getattr(owner(), name)
    function = vars(module).get(name)
    if not callable(function) or (function is given.get(name) and name not in code.co_names):
        raise Complaint(f"there is no function `{name}`, at the top level or in a class Solution")
    return function


def plain(value: typing.Any) -> typing.Any:
    """A form that JSON has, for a value that it lacks."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=None if len(set(map(type, value))) == 1 else repr)
    if type(value).__module__ in ("decimal", "fractions"):
        return int(value) if value % 1 == 0 else float(value)
    if hasattr(value, "keys"):
        return dict(value)
    if not hasattr(value, "__iter__"):
        raise Complaint(f"it returned a {type(value).__name__}, which is not plain data")
    items = list(itertools.islice(value, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise Complaint(f"it returned a {type(value).__name__} of over {MOST_ITEMS} items")
    return items


def as_json(value: typing.Any) -> str:
    def spelt(found: re.Match[str]) -> str:
        if found[0] == "NaN":
            raise Complaint("it returned NaN, which JSON cannot hold")
        return "1e999" if found[0] == "Infinity" else found[0]

    sys.setrecursionlimit(1000)
    try:
        text = json.dumps(value, default=plain)
    except RecursionError:
        raise Complaint("it returned a value that is nested too deep") from None
    except (ValueError, TypeError) as error:
        if not str(error).startswith(("Circular", "keys must")):
            raise
        raise Complaint(f"it returned a value that cannot be sent: {str(error).lower()}") from None
    is_odd = "Infinity" in text or "NaN" in text
    return re.sub(r'"(?:\\.|[^"\\])*"|Infinity|NaN', spelt, text) if is_odd else text


def main() -> None:
    name, source = sys.argv[1:3]
    arguments = json.load(sys.stdin)
    with open("returned.json", "w") as returned:
        try:
            function = find(name, os.path.join(os.path.dirname(__file__), source))
            returned.write(as_json(function(*arguments)))
        except Complaint as complaint:
            returned.write(f"!{complaint}")
    sys.__stdout__.flush()
    os._exit(0)


def show_own_frames(kind: type, error: BaseException, frame: types.TracebackType | None) -> None:
    while frame and frame.tb_next and frame.tb_frame.f_code.co_filename == __file__:
        frame = frame.tb_next
    sys.__excepthook__(kind, error.with_traceback(frame), frame)


sys.excepthook = show_own_frames
main()
