"""Looking up players, tiles and features, alone or in a list. Nothing is ever guessed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from rules.board import Tile, is_tile
from rules.rows import BoardTile, Player, PlayerId
from sheets_sync.books.table import Value
from sheets_sync.tabs.text import Unreadable, as_text, fold, quoted, suggestion

Find = Callable[[str], str | None]

_BETWEEN_ITEMS = re.compile(r"[,;|、]")
_BETWEEN_WORDS = re.compile(r"[-\s/&+>→➔➡⇒=()\[\]\"•]+|\. ")
_FILLER = re.compile(r"and|then|or|else|otherwise|\d[.)]?|")
_LONGEST_NAME = 6  # words
# Cyrillic and Greek letters that a phone shows exactly like the Latin ones.
_LOOK_ALIKES = str.maketrans("\u0410\u0412\u0421\u0415\u0391\u0392\u0395", "ABCEABE")


class Players:
    def __init__(self, *rosters: Iterable[Player]) -> None:
        """Where two rosters know a name, the earlier decides."""
        self._ids: dict[str, PlayerId] = {}
        self._names: list[str] = []
        for roster in rosters:
            for player in roster:
                self._names.append(player.name)
                for name in (player.name, *player.aliases):
                    self._ids.setdefault(fold(name), player.id)
        self._refusals: dict[str, Unreadable] = {}

    def find(self, text: str) -> PlayerId | None:
        return self._ids.get(fold(text)) or self._ids.get(fold(text).removeprefix("@"))

    def unknown(self, text: str) -> Unreadable:
        if text not in self._refusals:
            advice = "Use a name from Players, or add this one there under Aliases."
            # Suggestions are slow, and a sheet with this many strangers has another fault.
            names = self._names if len(self._refusals) < 100 else ()
            message = f"There is no player {quoted(text)}."
            self._refusals[text] = Unreadable(message, suggestion(text, names, advice))
        return self._refusals[text].with_traceback(None)


class Tiles:
    def __init__(self, tiles: Collection[Tile], *boards: Callable[[], Iterable[BoardTile]]) -> None:
        """`boards` give the tiles' names, and are asked only when a name is needed."""
        self.all, self._boards = tiles, boards

    def find(self, text: str) -> Tile | None:
        if (tile := tile_reference(text)) in self.all:
            return tile
        named = self._named.get(fold(text), [])
        if len(named) > 1:
            raise Unreadable(
                f"Both {named[0]} and {named[1]} are called {quoted(text)}.",
                "Type the tile's letter and number.",
            )
        return named[0] if named else None

    def unknown(self, text: str) -> Unreadable:
        names = () if tile_reference(text) else (name.title() for name in self._named)
        advice = "Type a tile from the Map, such as C4."
        return Unreadable(f"There is no tile {quoted(text)}.", suggestion(text, names, advice))

    @cached_property
    def _named(self) -> dict[str, list[Tile]]:
        named: dict[str, list[Tile]] = {}
        for board in self._boards:
            on_board: dict[str, list[Tile]] = {}
            for row in board():
                if row.name and row.tile in self.all:
                    on_board.setdefault(fold(row.name), []).append(row.tile)
            named = on_board | named
        return named


def tile_reference(text: str) -> Tile | None:
    """C4 from "c 4", "C-04" or "tile C4"."""
    if is_tile(text):
        return text
    typed = fold(text).upper().translate(_LOOK_ALIKES)
    match = re.fullmatch(r"(?:TILE |HEX )?([A-Z]+)[-. ]?0*([0-9]+)", typed)
    return match[1] + match[2] if match and is_tile(match[1] + match[2]) else None


def read_list(value: Value, find: Find, unknown: Callable[[str], Unreadable]) -> tuple[str, ...]:
    """Items parted by commas, spaces, "and" and the like. A name may itself have spaces."""
    text = as_text(value.replace("\n", ",") if isinstance(value, str) else value)
    if whole := find(as_text(value)):
        return (whole,)
    text = text.replace("\uff0c", ",").replace("\uff1b", ";")
    pieces = filter(None, (piece.strip() for piece in _BETWEEN_ITEMS.split(text)))
    return tuple(item for piece in pieces for item in _items(piece, find, unknown))


def _items(piece: str, find: Find, unknown: Callable[[str], Unreadable]) -> Iterator[str]:
    """At each word, the longest name that starts there."""
    piece = re.sub("[\u2010-\u2015\u2212]", "-", piece)
    gaps = [(0, 0), *(gap.span() for gap in _BETWEEN_WORDS.finditer(piece)), (len(piece), 0)]
    word = 0
    while word < len(gaps) - 1:
        start = gaps[word][1]
        for last in range(min(word + _LONGEST_NAME, len(gaps) - 1), word, -1):
            # A name may end in a bracket, which otherwise parts words.
            end = gaps[last][0] + piece.startswith(")", gaps[last][0])
            if item := find(piece[start : gaps[last][0]]) or find(piece[start:end]):
                yield item
                word = last
                break
        else:
            text = piece[start : gaps[word + 1][0]]
            if not _FILLER.fullmatch(fold(text)) or len(gaps) == 2:
                raise unknown(piece if word == 0 and len(gaps) <= 3 else text)
            word += 1
