"""Judges programs in a sandbox. A client of `judge batch`; docs/python.md is its manual.

>>> with Judge() as judge:
...     judge.run(language="python", source="print(6 * 7)", cases=[{"expected": "42"}]).verdict
'AC'
"""

from ._client import Judge
from ._messages import Case, CaseResult, Error, Request, Result, Stopped, Verdict

__all__ = ["Case", "CaseResult", "Error", "Judge", "Request", "Result", "Stopped", "Verdict"]
