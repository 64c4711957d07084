"""Asking questions that can all be skipped, of a person at a terminal or of piped answers."""

import getpass
import os
import re
import shutil
import sys
from collections.abc import Callable
from textwrap import TextWrapper
from typing import TypeVar

import click

from sheets_sync.base.errors import Stop
from sheets_sync.cli.terminal import Call

ResultT = TypeVar("ResultT")


def heading(title: str, explanation: str) -> None:
    """Begin a part of the set-up."""
    say("", click.style(title, bold=True))
    explain(explanation)


def explain(text: str, indent: int = 0) -> None:
    """Print a paragraph so that it fits the window. `indent` is for all but its first line."""
    wrapper = TextWrapper(break_long_words=False, break_on_hyphens=False)
    wrapper.width = min(shutil.get_terminal_size().columns - 1, 100)
    wrapper.subsequent_indent = " " * indent
    say(wrapper.fill(text))


def say(*lines: str) -> None:
    """Print lines that name no workbook."""
    Call().say(*lines)


def complain(reason: object) -> None:
    """Say why an answer will not do."""
    say(click.style(str(reason), fg="yellow"))


def ask(question: str, *, default: str = "", hidden: bool = False) -> str:
    """One answer. Enter gives the default, and so does the end of the input."""
    prompt = f"{question} [{default}]" if default else question
    prompt += " " if prompt.endswith("?") else ": "
    is_typed = bool(sys.stdin and sys.stdin.isatty())
    try:
        answer = getpass.getpass(prompt) if hidden and is_typed else input(prompt)
    except EOFError:
        answer, is_typed = "", False
    if not is_typed:
        say("")  # as no Enter was pressed to end the line
    return answer.strip() or default


def ask_until_good(
    question: str, use: Callable[[str], ResultT], *, default: str = "", hidden: bool = False
) -> ResultT | None:
    """What `use` makes of the answer, or None if it is skipped. A `Stop` asks again."""
    while answer := ask(question, default=default, hidden=hidden):
        try:
            return use(answer)
        except Stop as stop:
            complain(stop)
            say("Try again, or press Enter to skip this.")
            default = ""
    return None


def confirm(question: str) -> bool:
    """Whether the answer is yes. Skipping is a no."""
    while True:
        answer = ask(f"{question} (y/N)").casefold()
        if answer in ("y", "yes", "n", "no", ""):
            return answer.startswith("y")
        complain("Type y or n.")


def as_path(answer: str) -> str:
    """A path as typed, or as a terminal quotes a file that is dragged onto it."""
    if answer[0] == answer[-1] and answer[0] in "\"'":
        answer = answer[1:-1]
    elif os.name != "nt":
        answer = re.sub(r"\\(\W)", r"\1", answer)
    return os.path.expanduser(answer)  # noqa: PTH111 - Path would spoil a link
