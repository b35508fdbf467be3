"""A Kattis input validator says "valid" with exit code 42, and program.py says it with 0."""

import os
import runpy
import sys

try:
    folder = os.path.dirname(os.path.abspath(__file__))
    runpy.run_path(os.path.join(folder, "program.py"), run_name="__main__")
except SystemExit as end:
    if end.code not in (None, 0, @ALSO_VALID@):
        print(end.code, file=sys.stderr)
        sys.exit(43)
sys.exit(42)
