"""Lint, type-check and test: python3 scripts/check.py [arguments for pytest]"""

import subprocess
import sys

from environment import ROOT, prepare


def main() -> int:
    python = prepare(with_dev_tools=True)
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["pytest", "--quiet", "--numprocesses=auto", *sys.argv[1:]],
    ]
    failed = []
    for check in checks:
        print("$", *check, flush=True)
        if subprocess.call([python, "-m", *check], cwd=ROOT):
            failed.append(" ".join(check))
    if failed:
        print("Failed:", "; ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
