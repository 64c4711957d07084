"""Commands in messages: written as `campaign run BOOK`, and shown ready to paste."""

import os
import re
import shlex

_COMMAND = re.compile(r"(?:(?<=`)|(?<=: ))campaign ((?:new )?[a-z]+ BOOK|(?:new|setup|doctor)\b)")

ANY_ORDERS = "ORDERS"
"""Stands for the workbook of secret orders where that is not known, or must not be named."""

_TAKES_ORDERS = re.compile(
    rf"(`campaign (?:run|watch|check|correct) BOOK)(?: --orders {ANY_ORDERS}(?=[ `]))?(?! --orders)"
)


def spell_out(text: str, book: str, program: str = "campaign") -> str:
    """The text, with the real program and workbook in each command. With no book, BOOK stays."""
    argument = quote(book) if book else "BOOK"
    return _COMMAND.sub(lambda found: f"{program} {found[1].replace('BOOK', argument)}", text)


def as_called() -> str:
    """What the organiser types to start the program."""
    return os.environ.get("CAMPAIGN_CALLED_AS") or "campaign"


def quote(argument: str) -> str:
    """A path or a link, as it must be typed in this system's shell."""
    if argument.startswith("-"):
        argument = f"./{argument}"
    if os.name == "nt":
        return argument if re.fullmatch(r"[\w.:\\/-]+", argument) else f'"{argument}"'
    return shlex.quote(argument)


def with_orders(text: str, orders_name: str) -> str:
    """The text with `--orders` and this name in each command that takes it and names none yet."""
    return _TAKES_ORDERS.sub(lambda found: f"{found[1]} --orders {quote(orders_name)}", text)
