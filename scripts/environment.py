"""The checkout's own virtual environment, made on first use. Standard library only."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = FOLDER / "installed"
IF_PIP_FAILS = (
    "If the lines above speak of building or compiling, some libraries have no ready-made wheel "
    "for this Python. That is so for a 32-bit Python, and for the Arm one on Windows: install the "
    "64-bit one (on Windows, x64, which runs on Arm too). If they speak of a connection, check "
    "that this computer is online. Then try again."
)


def prepare(*, with_dev_tools: bool) -> Path:
    """Install the project if `pyproject.toml` has changed, and return the interpreter to use."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can say so
        _give_up("campaign needs Python 3.11 or later. Get it from https://www.python.org.")
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text() if STAMP.exists() and PYTHON.exists() else ""
    target = ".[dev]" if with_dev_tools else "."
    if installed in (f"{project} {target}", f"{project} .[dev]"):
        return PYTHON
    print(f"Installing campaign into {FOLDER}. This happens once.", file=sys.stderr)
    if not installed:
        _run(
            [sys.executable, "-m", "venv", "--clear", str(FOLDER)],
            "On Debian or Ubuntu, install python3-venv and try again.",
        )
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--prefer-binary"]
    if with_dev_tools:
        install.append("--no-compile")  # most of their modules are never imported
    _run([*install, "--editable", target], IF_PIP_FAILS)
    STAMP.write_text(f"{project} {target}")
    return PYTHON


def _run(command: list[str], remedy: str) -> None:
    # The output is held back so that standard output stays clean for `--json`.
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if done.returncode:
        _give_up(f"{done.stdout}{done.stderr}\nThe installation failed. {remedy}")


def _give_up(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(2)
