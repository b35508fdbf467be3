"""Runs a leaper answer that is a bare function of (a, b, X), and shows the picture it prints or returns."""

import ast
import inspect
import sys
from typing import Any, Callable, Dict, Iterable

ANSWER = {{answer_string}}


def load(source: str) -> Callable[..., Any]:
    """The last function of the answer, named or not, that can take three arguments."""
    scope: Dict[str, Any] = {"__name__": "answer"}
    values = []
    for statement in ast.parse(source, "answer").body:
        if isinstance(statement, ast.Expr):
            values.append(eval(compile(ast.Expression(statement.value), "answer", "eval"), scope))
        else:
            exec(compile(ast.Module([statement], []), "answer", "exec"), scope)
        values += [value for value in scope.values() if not any(value is seen for seen in values)]
    for value in reversed(values):
        if inspect.isfunction(value) and value.__globals__ is scope and takes_three(value):
            return value
    sys.exit("the answer has no function that takes (a, b, X)")


def takes_three(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(1, 2, "N")
    except TypeError:
        return False
    return True


def joined(value: Any, separator: str) -> str:
    """A string as it is, lines joined by the separator, and the characters of a line by nothing."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    return separator.join(joined(part, "") for part in value)


def main() -> None:
    a, b, piece = sys.stdin.read().strip().split(",")
    function = load(ANSWER)
    write = sys.stdout.write
    printed = False

    def watched_write(text: str) -> int:
        nonlocal printed
        printed = True
        return write(text)

    sys.stdout.write = watched_write
    result = function(int(a), int(b), piece)
    # Joining comes first, as a lazy result may print only now. After printing, the result is a leftover.
    picture = joined(result, "\n")
    if not printed and result is not None:
        print(picture)


main()
