"""Lists the tests of a Python file, one line of JSON each, or runs one against the submission.

usage: judge_tests.py MODULE FILE [TEST]

A run leaves the files `outcome` (a word, and a message), `traceback` and `printed`.
"""

from __future__ import annotations

import ast
import io
import json
import os
import sys

from judge_guard import Finder, Guard, remote_module, stand_in_module
from judge_script import Script, names_in, reaches_an_assertion, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

MODULE, FILE, *CHOSEN = sys.argv[1:]
HOME = os.getcwd()
PATH = os.path.join(HOME, FILE)
MOST_PRINTED = 1 << 16
# Where Debian's python3-pytest lies, for a Python that has no pytest of its own.
SYSTEM_PACKAGES = "/usr/lib/python3/dist-packages"


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


PRINTED = Printed()


def finish(word: str, message: str = "", traceback: str = "") -> NoReturn:
    for name, text in (("printed", PRINTED.getvalue()), ("traceback", traceback), ("outcome", f"{word}\n{message}")):
        if text:
            os.write(os.open(os.path.join(HOME, name), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), text.encode(errors="replace"))
    os._exit(0)


def fail(error: BaseException, script: Script | None = None) -> NoReturn:
    if not CHOSEN:
        import traceback

        frames = [own for own in traceback.extract_tb(error.__traceback__) if own.filename.startswith(HOME)]
        lines = traceback.format_list(frames) + traceback.format_exception_only(type(error), error)
        print("".join(lines).replace(f"{HOME}/", ""), file=sys.__stderr__, flush=True)
        os._exit(1)
    frame, own_frame = error.__traceback__, None
    while frame:
        own_frame = frame if frame.tb_frame.f_code.co_filename == PATH else own_frame
        frame = frame.tb_next
    place = f"{FILE}:{own_frame.tb_lineno}" if own_frame else FILE
    kind, text = type(error).__name__, vars(error).get("_judge_text") or str(error)
    named = f"{kind}: {text[:1000]}" if text else kind
    if "_judge_frames" in vars(error):
        frames = vars(error)["_judge_frames"] or "  in the call\n"
        finish("raised", f"called from {place}", f"Traceback (most recent call last):\n{frames}{named}\n")
    if isinstance(error, (ImportError, NameError)):
        finish("raised", f"{place}: {named.partition(' (unknown location)')[0]}")
    if not isinstance(error, AssertionError) and kind != "Failed":
        finish("failed", f"{place}: {named}")
    explained = script and own_frame and script.explain(own_frame)
    lines = [explained, text and shorten(text)] if explained else text.splitlines()[:12] or ["an assertion failed"]
    finish("failed", f"{place}: " + "\n".join(shorten(own) if not explained else own for own in lines if own))


def tell(name: str, owner: str, test: str, is_skipped: bool = False) -> None:
    sys.__stdout__.write(json.dumps({"name": name, "owner": owner, "args": [test], "skipped": is_skipped}) + "\n")


def framework_of(tree: ast.Module) -> str:
    classes = [own for own in tree.body if isinstance(own, ast.ClassDef)]
    is_unittest = any("TestCase" in ast.unparse(base) for own in classes for base in own.bases)
    # A script may call its own `test_…`, but not only when it is the main module.
    statements = [own for own in tree.body if not isinstance(own, (ast.FunctionDef, ast.ClassDef))]
    called = set().union(*(names for names in map(names_in, statements) if "__name__" not in names))
    functions = {own.name for own in tree.body if isinstance(own, ast.FunctionDef) and own.name.startswith("test")}
    has_plain_class = any(own.name.startswith("Test") and not own.bases and own.name not in called for own in classes)
    is_pytest = functions - called or has_plain_class or (is_unittest and "pytest" in names_in(tree))
    return "pytest" if is_pytest else "unittest" if is_unittest else "script"


def use_script(tree: ast.Module) -> None:
    if not CHOSEN:
        if reaches_an_assertion(tree):
            tell(os.path.splitext(FILE)[0], "", "script")
        return
    script = Script(tree, PATH, MODULE)
    try:
        script.run()
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code or "_judge_frames" in vars(error):
            fail(error, script)
    finish("passed")


def use_unittest(tree: ast.Module) -> None:
    import unittest

    def each(suite: Any) -> Iterator[unittest.TestCase]:
        for test in suite:
            yield from each(test) if isinstance(test, unittest.TestSuite) else [test]

    class Result(unittest.TestResult):
        has_passed = False

        def addSuccess(self, test: Any) -> None:
            self.has_passed = True

        def addError(self, test: Any, caught: Any) -> None:
            fail(caught[1])

        addFailure = addError

        def addSubTest(self, test: Any, part: Any, caught: Any) -> None:
            if caught:
                fail(caught[1])

        def addSkip(self, test: Any, why: str) -> None:
            finish("failed", f"the test was skipped: {why}")

    unittest.main = lambda *_, **__: None
    module = sys.modules["judge_suite"] = type(sys)("judge_suite")
    module.__file__ = PATH
    exec(compile(tree, PATH, "exec", dont_inherit=True), vars(module))
    for test in each(unittest.defaultTestLoader.loadTestsFromModule(module)):
        owner, name = type(test).__name__, test._testMethodName
        if not CHOSEN:
            marks = ("__unittest_skip__", "__unittest_expecting_failure__")
            is_skipped = any(getattr(own, mark, False) for own in (test, getattr(test, name)) for mark in marks)
            tell(name, owner, f"{owner}.{name}", is_skipped)
        elif CHOSEN[0] == f"{owner}.{name}" and unittest.TestSuite([test]).run(Result()).has_passed:
            finish("passed")


class Plugin:
    """pytest calls these by their names."""

    has_passed = False

    def pytest_collection(self) -> None:
        sys.stdout = sys.stderr = PRINTED

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        counts: dict[str, int] = {}
        chosen = []
        for item in items:
            # The ID of a parameter may come of the submission, so its place is used.
            path = item.nodeid.partition("::")[2].partition("[")[0]
            counts[path] = counts.get(path, 0) + 1
            test = f"{path}#{counts[path]}"
            marks = [own for own in item.iter_markers() if own.name in ("skip", "skipif", "xfail")]
            is_skipped = any(own.name == "skip" or not own.args or own.args[0] is True for own in marks)
            if not CHOSEN:
                tell(item.name, path.rpartition("::")[0], test, is_skipped or getattr(item.obj, "__unittest_skip__", False))
            chosen += [item] if [test] == CHOSEN else []
        items[:] = chosen

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo:
            fail(call.excinfo.value)
        self.has_passed |= call.when == "call"

    def pytest_exception_interact(self, call: Any) -> None:
        error = call.excinfo.value
        fail(error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error)

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        fail(excinfo.value)


def use_pytest(_: ast.Module) -> None:
    sys.path.append(SYSTEM_PACKAGES)
    try:
        import pytest
    except ImportError:
        sys.__stdout__.write('{"lacks": "pytest; `pip install pytest` or `apt install python3-pytest` gives it"}\n')
        return
    sys.path.pop()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.stdout, plugin = io.StringIO(), Plugin()
    options = ["-s", "-c", os.devnull, "--rootdir", HOME, "--confcutdir", HOME, "--tb=no", "--runxfail"]
    status = pytest.main([PATH, *options, "-p", "no:cacheprovider", "-p", "no:faulthandler"], [plugin])
    if status == 0 and plugin.has_passed:
        finish("passed")
    if status == pytest.ExitCode.USAGE_ERROR:
        raise ImportError(PRINTED.getvalue().strip().splitlines()[-1].removeprefix("E").strip())


def main() -> None:
    with open(PATH, "rb") as file:
        text = file.read()
    sys.path.append(HOME)
    sys.argv, sys.stdout, sys.stderr = [PATH], PRINTED, PRINTED
    try:
        tree = ast.parse(text, FILE)
        if CHOSEN:
            guard = Guard(text.decode(errors="replace"), lambda why: finish("raised", why))
            # No test may pass a submission that does not compile, whether it imports it or not.
            guard.ask("check", 0, [])
            Finder(MODULE, lambda name: remote_module(guard, name))
        else:
            compile(tree, FILE, "exec", dont_inherit=True)
            Finder(MODULE, lambda name: stand_in_module(name, names_in(tree)))
        {"script": use_script, "unittest": use_unittest, "pytest": use_pytest}[framework_of(tree)](tree)
    except BaseException as error:
        fail(error)
    if CHOSEN:
        finish("failed", "the test did not run")
    sys.__stdout__.flush()
    os._exit(0)


main()
