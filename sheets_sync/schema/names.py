"""Looking up players, sides and tiles, alone or in a list. Nothing is ever guessed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from rules.hexagons import is_tile
from rules.rows import OUTSIDER, BoardTile, Player, PlayerId, Row, Tile
from rules.words import grouped
from sheets_sync.base.addresses import without_addresses
from sheets_sync.books.table import Value
from sheets_sync.schema.text import PLAIN_MARKS, Unreadable, as_text, fold, quoted, suggestion

Find = Callable[[str], str | None]
Unknown = Callable[[str], Unreadable]

BETWEEN_ITEMS = re.compile("[,;|\u3001\uff0c\uff1b]")
_BETWEEN_WORDS = re.compile(r"[-\s/&+>→➔➡⇒=.:()\[\]\"“”•\u2010-\u2015\u2212]+")
_BETWEEN_NAMES = re.compile(r"(?i) ?(\b(and|then|or|else|otherwise)\b|-?[/&+>→➔➡⇒•]) ?")
_NUMBERING = re.compile(r"(?:^|(?<=[\s,;]))\d\d?[.)]")
_OUTSIDER = re.compile(r"outsider\b\W*+(.{0,60}?)\W*+", re.IGNORECASE)
_HYPHEN_OR_VERSUS = re.compile(r"(?<=\w\w)-|(?<=\bv)\.|(?<=\bvs)\.")
_FILLERS = {"and", "then", "or", "else", "otherwise", ""}
_LONGEST_NAME = 8  # words
_REFERENCE = re.compile(r"(?:TILE |HEX )?([A-Z]{1,2})[-. ]?0{0,2}([0-9]{1,3})")
# Cyrillic and Greek letters that a phone shows exactly like the Latin ones.
_LOOK_ALIKES = str.maketrans("\u0410\u0412\u0421\u0415\u0391\u0392\u0395", "ABCEABE")


class Suggestions:
    """Suggestions for the first few slips only: each is slow, and many have some other cause."""

    def __init__(self, most: int = 40) -> None:
        self._most = most
        self._made: dict[tuple[str, str], str] = {}

    def none_called(self, text: str, noun: str, names: Iterable[str], advice: str) -> Unreadable:
        """The fault of a name that is not among these. `advice` is for when none is like it."""
        if (text, advice) not in self._made and len(self._made) < self._most:
            self._made[text, advice] = suggestion(text, names, advice)
        remedy = self._made.get((text, advice), advice)
        return Unreadable(f"There is no {noun} {quoted(text)}.", remedy)


class Players:
    """The players and their sides, by every name that they go by."""

    def __init__(self, *rosters: Iterable[Player]) -> None:
        """Where two rosters know a name, the earlier decides."""
        self._ids: dict[str, PlayerId] = {}
        self._players: dict[PlayerId, Player] = {}
        self._sides: dict[str, str] = {}
        self._contacts: dict[str, str] = {}
        for player in chain(*rosters):
            self._players.setdefault(player.id, player)
            self._sides.setdefault(fold(player.side_name or player.side), player.side)
            for contact in filter(None, (player.email, player.discord, *player.aliases)):
                self._contacts.setdefault(contact.casefold(), player.name)
            for name in (player.name, *player.aliases):
                self._ids.setdefault(fold(name), player.id)

    def find(self, text: str) -> PlayerId | None:
        name = fold(text)
        return self._ids.get(name) or self._ids.get(name.removeprefix("@"))

    def find_side(self, text: str) -> str | None:
        return self._sides.get(fold(text)) or None

    def named_in(self, value: Value) -> tuple[PlayerId, ...]:
        """The players or the outsider that a cell names, if it holds nothing else."""
        if not isinstance(value, str):
            return ()
        try:
            return read_list(value, self.find, lambda _: Unreadable("", ""))
        except Unreadable:
            return (stranger,) if (stranger := outsider(value.strip())) else ()

    def mentioned_in(self, value: Value) -> set[PlayerId]:
        """The players whose names stand anywhere in a sentence."""
        words = []
        for word in re.findall(r"[\w'.-]+", fold(value[:500]) if isinstance(value, str) else ""):
            # Jean-Luc may be one name, but Ann-Eve is two.
            words += [word] if self.find(word) else _HYPHEN_OR_VERSUS.split(word)
        phrases = (words[start : start + n] for start in range(len(words)) for n in (1, 2, 3))
        names = (" ".join(phrase).removesuffix("'s") for phrase in phrases)
        return set(filter(None, map(self.find, names)))

    def name(self, player: PlayerId) -> str:
        """The name to show for a player or an outsider."""
        return self._players[player].name if player in self._players else player.strip()

    def side_of(self, player: PlayerId) -> str:
        return self._players[player].side if player in self._players else ""

    def without_contacts(self, text: str) -> str:
        """The text with a player's name in place of their address or Discord id."""
        return without_addresses(text, lambda found: self._contacts.get(found.casefold(), found))

    def unknown(self, text: str, suggestions: Suggestions) -> Unreadable:
        if (name := self.without_contacts(text)) != text:  # which no problem may show
            return Unreadable("This is an address or an id, not a name.", f"Did you mean {name}?")
        names = (player.name for player in self._players.values())
        advice = "Use a name from Players, or add this one there under Aliases."
        return suggestions.none_called(text, "player", names, advice)


class Tiles:
    """The tiles of the board, by reference and by name."""

    def __init__(self, tiles: Collection[Tile], *setups: Iterable[Row], are_hexes: bool = True):
        """The rows of `setups` name the tiles. Where two know a name, the earlier decides."""
        self.all, self.are_hexes, self._setups = tiles, are_hexes, setups
        self._territories = {} if are_hexes else {fold(tile): tile for tile in tiles}

    def find(self, text: str) -> Tile | None:
        tile = tile_reference(text) if self.are_hexes else self._territories.get(fold(text))
        if tile in self.all:
            return tile
        named = self._named.get(fold(text), [])
        if len(named) > 1:
            message = f"Both {named[0].tile} and {named[1].tile} are called {quoted(text)}."
            raise Unreadable(message, "Type it as it is under Tile on Board.")
        return named[0].tile if named else None

    def unknown(self, text: str, suggestions: Suggestions) -> Unreadable:
        names: Iterable[str] = (rows[0].name for rows in self._named.values())
        advice = "Type a tile from the Map, such as C4."
        if not self.are_hexes:
            names = chain(self.all, names)
            advice = "Type a name from the Map. In a list, put commas between."
        elif tile_reference(text):
            names = ()
        return suggestions.none_called(text, "tile", names, advice)

    @cached_property
    def _named(self) -> dict[str, list[BoardTile]]:
        named: dict[str, list[BoardTile]] = {}
        for rows in self._setups:
            board = (row for row in rows if isinstance(row, BoardTile) and row.tile in self.all)
            named = {**grouped((row for row in board if row.name), lambda r: fold(r.name)), **named}
        return named


def outsider(text: str) -> PlayerId | None:
    """Someone from outside the campaign, if the text says Outsider."""
    match = _OUTSIDER.fullmatch(without_addresses(text))
    return f"{OUTSIDER} {match[1]}".rstrip() if match else None


def tile_reference(text: str) -> Tile | None:
    """C4 from "c 4", "C-04" or "tile C4"."""
    if is_tile(text):
        return text
    typed = fold(text).upper().translate(_LOOK_ALIKES)
    match = _REFERENCE.fullmatch(typed)
    return match[1] + match[2] if match and is_tile(match[1] + match[2]) else None


def in_brackets(text: str) -> str:
    """R5: the word of "(pass)", which is never a name; or else the empty string."""
    return text[1:-1].strip() if text.startswith("(") and text.endswith(")") else ""


def is_in_quotes(text: str) -> bool:
    """R5: whether this is typed as "Pass" is, which is always a name."""
    plain = text.translate(PLAIN_MARKS)
    return len(plain) > 2 and plain[0] in "'\"" and plain[-1] == plain[0]


def read_list(
    value: Value, find: Find, unknown: Unknown, *, spaces_part: bool = True
) -> tuple[str, ...]:
    """The items of a list, parted by commas, "and" and the like. A name may itself have spaces.

    Without `spaces_part`, "North Keep" is never taken for North and Keep.
    """
    if whole := find(as_text(value)):
        return (whole,)
    text = as_text(value.replace("\n", ",") if isinstance(value, str) else value)
    if text.startswith(("1.", "1)")):
        text = _NUMBERING.sub(",", text)
    between = _BETWEEN_WORDS if spaces_part else _BETWEEN_NAMES
    items: list[str] = []
    for piece in map(str.strip, BETWEEN_ITEMS.split(text)):
        items += [item] if (item := find(piece)) else _items_in(piece, between, find, unknown)
    if not items:
        raise unknown(as_text(value))
    return tuple(items)


def _items_in(piece: str, between: re.Pattern[str], find: Find, unknown: Unknown) -> Iterator[str]:
    """After each gap, the longest name that starts there."""
    gaps = list(between.finditer(piece))
    starts = [0, *(gap.end() for gap in gaps)]
    ends = [*(gap.start() for gap in gaps), len(piece)]
    first = 0
    while first < len(starts):
        for last in reversed(range(first, min(first + _LONGEST_NAME, len(starts)))):
            name = piece[starts[first] : ends[last]]
            # A name may end in a bracket, which otherwise parts words.
            if item := find(name) or ("(" in name and find(f"{name})")):
                yield item
                first = last + 1
                break
        else:
            word = piece[starts[first] : ends[first]]
            if fold(word) not in _FILLERS:
                raise unknown(piece if len(starts) == 2 and between is _BETWEEN_WORDS else word)
            first += 1
