"""Tests that are a plain script of `assert`s. It sees the submission's names with no import."""

from __future__ import annotations

import ast
import builtins
import sys

from judge_guard import LIBRARY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def names_in(node: ast.AST) -> set[str]:
    return {own.id for own in ast.walk(node) if isinstance(own, ast.Name)}


def reaches_an_assertion(tree: ast.Module) -> bool:
    defined = {own.name: own for own in tree.body if isinstance(own, DEFINITIONS)}
    unread = [own for own in tree.body if not isinstance(own, DEFINITIONS)]
    while unread:
        for node in ast.walk(unread.pop()):
            name = getattr(node, "id", None) or getattr(node, "attr", "")
            if isinstance(node, (ast.Assert, ast.Raise)) or name.startswith("assert"):
                return True
            if name in defined:
                unread.append(defined.pop(name))
    return False


class Names(dict):
    """The builtins, and after them the submission's names."""

    def __init__(self, module: str, library_modules: dict[str, set[str]]) -> None:
        super().__init__(vars(builtins))
        self.module, self.library_modules = module, library_modules

    def __missing__(self, name: str) -> Any:
        used = self.library_modules.get(name)
        if used and all(hasattr(__import__(name), own) for own in used):
            return self.setdefault(name, __import__(name))
        submission = __import__(self.module)
        try:
            value = getattr(submission, name)
        except AttributeError:
            raise NameError(f"the submission has no `{name}`") from None
        return self.setdefault(name, value) if callable(value) else value


class Script:
    def __init__(self, tree: ast.Module, file: str, module: str) -> None:
        self.tree, self.file, self.module = tree, file, module
        self.nodes = list(ast.walk(tree))
        self.assertions = [own for own in self.nodes if isinstance(own, ast.Assert)]
        self.operands: list[ast.expr] = []
        self.values: dict[int, Any] = {}

    def note(self, number: int, value: Any) -> Any:
        self.values[number] = value
        return value

    def noted(self, operand: ast.expr) -> ast.expr:
        self.operands.append(operand)
        function = ast.copy_location(ast.Name("_judge_note", ast.Load()), operand)
        number = ast.copy_location(ast.Constant(len(self.operands) - 1), operand)
        return ast.copy_location(ast.Call(function, [number, operand], []), operand)

    def run(self) -> None:
        used: dict[str, set[str]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in LIBRARY:
                used.setdefault(node.value.id, set()).add(node.attr)
        names = Names(self.module, used)
        for name in self.builtins_under_test(set(used)):
            names[name] = getattr(__import__(self.module), name, names[name])
        tests = [own.test for own in self.assertions]
        for assertion, test in zip(self.assertions, tests):
            if isinstance(test, ast.Compare):
                noted = self.noted(test.left), test.ops, [self.noted(own) for own in test.comparators]
                assertion.test = ast.copy_location(ast.Compare(*noted), test)
        code = compile(self.tree, self.file, "exec", dont_inherit=True)
        for assertion, test in zip(self.assertions, tests):
            assertion.test = test
        main = sys.modules["__main__"] = type(sys)("__main__")
        vars(main).update(__file__=self.file, __builtins__=names, _judge_note=self.note)
        exec(code, vars(main))

    def builtins_under_test(self, library_modules: set[str]) -> set[str]:
        """A script that needs no other name of the submission tests a function such as `sum`."""
        read, bound = set(), {*library_modules}
        for node in self.nodes:
            if isinstance(node, ast.Name):
                (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
            for field in ("name", "asname", "arg", "module") if not isinstance(node, ast.keyword) else ():
                bound.add(str(getattr(node, field, "")).partition(".")[0])
        free = {name for name in read - bound if name[:2] != "__"}
        return free if self.module not in bound and all(hasattr(builtins, name) for name in free) else set()

    def explain(self, frame: TracebackType) -> str | None:
        """The assertion that failed there, with its values."""
        at = [own for own in self.assertions if own.lineno <= frame.tb_lineno <= own.end_lineno]
        if not at:
            return None
        test, variables = at[-1].test, {**frame.tb_frame.f_globals, **frame.tb_frame.f_locals}
        sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
        values = {ast.unparse(self.operands[at]): own for at, own in self.values.items() if self.operands[at] in sides}
        values.update((name, variables[name]) for name in sorted(names_in(test)) if name in variables)
        shown = {text: shorten(repr(value)) for text, value in values.items() if not callable(value)}
        facts = [f"{shorten(text)} is {value}" for text, value in shown.items() if shorten(text) != value]
        return f"assert {shorten(ast.unparse(test))}" + (", but " + " and ".join(facts) if facts else "")


def shorten(text: str) -> str:
    return text if len(text) <= 200 else text[:200] + "…"
