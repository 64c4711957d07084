"""Headings, notes and tables: what the text tabs, the terminal and mail are all made of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sheets_sync.books.grid import Colour

Line = Sequence[str | int]
"""A row of a table."""
Labelled = tuple[str, str]
"""A label and its text."""
KeyT = TypeVar("KeyT")


class Block(NamedTuple):
    """A heading, some notes, and then a table or labelled lines. Each part may be empty."""

    heading: str = ""
    notes: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Line] = ()
    """Without a header, each row is a `Labelled`."""
    row_colours: Sequence[Colour | None] = ()
    """For each row's first cell."""
    colour: Colour | None = None
    """For the heading."""


def labelled(label: str, lines: Iterable[str]) -> list[Labelled]:
    """These lines under one label, or nothing if there are none."""
    text = "\n".join(filter(None, lines))
    return [(label, text)] if text else []


def ranks(scores: Mapping[KeyT, int]) -> dict[KeyT, int]:
    """Each key's rank, highest score first, with ties sharing one: 1, 2, 2, 4."""
    firsts: dict[int, int] = {}
    ranked = sorted(scores, key=lambda key: -scores[key])
    return {key: firsts.setdefault(scores[key], place) for place, key in enumerate(ranked, 1)}
