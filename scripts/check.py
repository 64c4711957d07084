"""Lint, type-check and test: python3 scripts/check.py [arguments for pytest]"""

import os
import subprocess
import sys
from pathlib import Path

from environment import ROOT, prepare


def main() -> int:
    python = prepare(with_dev_tools=True)
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["lint-imports", "--no-logo"],
        ["mypy"],
        # The last -m counts, so `-m long` and `-m ""` can be given.
        ["pytest", "--quiet", "-n", "auto", "--dist=worksteal", "-m", "not long", *sys.argv[1:]],
    ]
    # Many tests start the program, and without its bytecode each would compile it again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    failed = []
    for check in checks:
        print("$", *check, flush=True)
        if subprocess.call(_command(python, *check), cwd=ROOT):
            failed.append(" ".join(check))
    if failed:
        print("Failed:", "; ".join(failed))
    return 1 if failed else 0


def _command(python: Path, tool: str, *arguments: str) -> list[str | Path]:
    """The command for a tool of the environment. import-linter cannot be run as a module."""
    program = [python.with_name(tool)] if tool == "lint-imports" else [python, "-m", tool]
    return [*program, *arguments]


if __name__ == "__main__":
    sys.exit(main())
