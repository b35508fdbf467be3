"""Requests, results and errors, with the fields that docs/batch.md describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict

Verdict = Literal["AC", "WA", "PA", "TLE", "MLE", "OLE", "RE", "CE", "JE"]


class Case(TypedDict, total=False):
    """One run of the program. With no `expected` or `returns`, any output is right."""

    name: str
    input: str
    expected: str
    args: Sequence[Any]
    returns: Any
    argv: Sequence[str]
    exit_code: int


class _Program(TypedDict):
    language: str
    source: str


class Request(_Program, total=False):
    """A program, with one of `cases`, `tests` and `problem`."""

    id: Any
    files: Mapping[str, str]
    cases: Sequence[Case]
    function: str
    tests: str
    problem: str
    flags: str | Sequence[str]
    debug: bool
    time_limit: str
    idle_limit: str
    memory_limit: str
    output_limit: str
    checker: str | Mapping[str, Any]
    fail_fast: bool
    keep_output: bool


@dataclass(frozen=True)
class CaseResult:
    """What became of one case. Those from `stdout` on are for a case whose output is kept."""

    name: str
    verdict: Verdict
    score: float
    message: str
    cpu_ms: float
    wall_ms: float
    memory_kib: int
    cached: bool
    hint: str | None = None
    details: dict[str, Any] | None = None
    evidence: dict[str, Any] | None = None
    stdout: str | None = None
    returned: str | None = None
    stdout_truncated: bool = False
    stderr: str | None = None
    exit_code: int | None = None
    signal: int | None = None


@dataclass(frozen=True)
class Result:
    """What became of a request. `verdict` is that of the first failing case, or CE."""

    id: Any
    verdict: Verdict
    score: float
    cases: list[CaseResult]
    language: str | None
    source_bytes: int
    time_limit_ms: float
    memory_limit_kib: int
    message: str | None = None
    hint: str | None = None
    groups: list[dict[str, Any]] = field(default_factory=list)


class Error(Exception):
    """A request got no verdict. `kind` says whose fault that is: usage, problem, toolchain or judge."""

    def __init__(self, message: str, kind: str = "judge") -> None:
        super().__init__(message)
        self.kind = kind


class Stopped(Error):
    """The judge's process ended before it answered. Another try may work."""


def result_of(reply: Mapping[str, Any], request_id: Any) -> Result:
    cases = [CaseResult(**_known_fields(CaseResult, case)) for case in reply["cases"]]
    return Result(**{**_known_fields(Result, reply), "cases": cases, "id": request_id})


def _known_fields(record: type[CaseResult | Result], given: Mapping[str, Any]) -> dict[str, Any]:
    """A later judge may add fields."""
    return {known.name: given[known.name] for known in fields(record) if known.name in given}
