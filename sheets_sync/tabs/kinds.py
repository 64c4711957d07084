"""The kinds of cell that any rule set may use."""

import re
from collections.abc import Mapping

from rules.board import Tile, place
from rules.rows import DRAW, EVERY_TURN, OUTSIDER, PlayerId, is_outsider
from rules.words import listed
from sheets_sync.books.table import Value
from sheets_sync.tabs import numbers
from sheets_sync.tabs.names import read_list, tile_reference
from sheets_sync.tabs.schema import Context, Kind
from sheets_sync.tabs.text import Unreadable, as_text, fold, is_nothing, quoted, stem, suggestion

_DRAWS = ("draw", "drawn", "drew", "a draw", "tie", "tied", "a tie", "d", "=", "stalemate", "½")
_NOT_PLAYED = ("not played", "not yet", "not yet played", "unplayed", "pending", "postponed")
_NO_FEATURE = {stem(word) for word in ("plain", "open", "clear", "none")}


def text(longest: int) -> Kind:
    def read(value: Value, _: Context) -> str:
        if len(typed := as_text(value)) > longest:
            raise Unreadable(f"{quoted(value)} is too long.", f"Keep it to {longest} characters.")
        return typed

    return Kind("text", read, as_text=True)


def whole(low: int, high: int, units: Mapping[str, int] | None = None) -> Kind:
    return Kind(
        f"{low} to {high:,}",
        lambda value, _: numbers.whole(value, low, high, units),
        reads_nothing=low <= 0,
    )


def percent(high: int = 100) -> Kind:
    return Kind(f"0 to {high}%", lambda value, _: numbers.percent(value, high), reads_nothing=True)


def choice(*words: str, **synonyms: str) -> Kind:
    known = {stem(word): word for word in words} | {stem(s): word for s, word in synonyms.items()}

    def read(value: Value, _: Context) -> str:
        if word := known.get(stem(as_text(value))):
            return word
        raise Unreadable(f"{quoted(value)} is not understood here.", f"Type {listed(words, 'or')}.")

    return Kind(listed(words, "or"), read, choices=words)


def spelt_alike(group: str) -> Kind:
    """Free text that is spelt throughout as it was first: "imperium" is "Imperium"."""

    def read(value: Value, context: Context) -> str:
        typed: str = NAME.read(value, context)
        key = stem(typed) if group == "feature" else fold(typed)
        return context.spellings.setdefault(group, {}).setdefault(key, typed)

    return Kind("text", read, as_text=True)


def turn(*, lowest: int, standing: bool = False) -> Kind:
    def read(value: Value, _: Context) -> int:
        number = numbers.turn(value)
        if number >= lowest or (standing and number == EVERY_TURN):
            return number
        raise Unreadable(
            f"Turn {quoted(value)} cannot be used on this tab.", f"Type a number from {lowest} up."
        )

    return Kind(
        f"a turn from {lowest}{', or all' * standing}",
        read,
        choices="all turns" if standing else "turns" if lowest else "setup turns",
        reads_nothing=True,
    )


def _last_turn(value: Value, context: Context) -> int | None:
    if isinstance(value, str | bool) and is_nothing(value) and value != "0":
        return None
    number: int = turn(lowest=0, standing=True).read(value, context)
    return None if number == EVERY_TURN else number


def _player(value: Value, context: Context) -> PlayerId:
    if player := context.players.find(as_text(value)):
        context.mentioned.add(player)
        return player
    raise context.players.unknown(as_text(value))


def _players(value: Value, context: Context) -> tuple[PlayerId, ...]:
    players = read_list(value, context.players.find, context.players.unknown)
    context.mentioned.update(players)
    return players


def _outsider(value: Value) -> PlayerId | None:
    match = re.fullmatch(r"outsider(?:\W+(.{0,60}?))?\W*", as_text(value), re.IGNORECASE)
    return f"{OUTSIDER} {match[1] or ''}".rstrip() if match else None


def _player_or_outsider(value: Value, context: Context) -> PlayerId:
    try:
        return _player(value, context)
    except Unreadable as fault:
        if outsider := _outsider(value):
            return outsider
        remedy = f"{fault.remedy} For someone outside the campaign, type Outsider."
        raise Unreadable(fault.message, remedy) from None


def _winner(value: Value, context: Context) -> PlayerId | None:
    typed, opponent = fold(as_text(value)), context.row.get("opponent", "")
    if not context.players.find(typed):
        if typed in map(fold, _DRAWS):
            return DRAW
        if typed in _NOT_PLAYED:
            return None
        names = (fold(opponent), fold(OUTSIDER), fold(opponent.removeprefix(OUTSIDER)))
        outsider = _outsider(value)
        if is_outsider(opponent) and (
            fold(outsider or typed) in names or (outsider and opponent == OUTSIDER)
        ):
            return str(opponent)
        if outsider:
            return outsider
    return _player(value, context)


def _tile(value: Value, context: Context) -> Tile:
    if tile := context.tiles.find(as_text(value)):
        return tile
    raise context.tiles.unknown(as_text(value))


def tile_list(words: Mapping[str, str] | None = None) -> Kind:
    """`words` may stand among the tiles."""

    def read(value: Value, context: Context) -> tuple[Tile, ...]:
        _refuse_range(value)
        return read_list(
            value,
            lambda typed: context.tiles.find(typed) or (words or {}).get(fold(typed)),
            context.tiles.unknown,
        )

    return Kind("a list of tiles", read, as_text=True)


def _refuse_range(value: Value) -> None:
    match = re.search(r"(?<![-\w])(\w+) ?- ?(\w+)(?![-\w])", fold(as_text(value)))
    first, last = map(tile_reference, match.groups()) if match else (None, None)
    if (
        first
        and last
        and place(first)[0] == place(last)[0]
        and place(last)[1] > place(first)[1] + 1
    ):
        raise Unreadable(
            f"{first}-{last} could be two tiles, or all those between as well.",
            "Type each tile, with commas between.",
        )


def _new_tile(value: Value, _: Context) -> Tile:
    if tile := tile_reference(as_text(value)):
        return tile
    raise Unreadable(
        f"{quoted(value)} is not a tile.",
        "Type a row from A to ZZ and a column from 1 to 999, such as C4.",
    )


def _features(value: Value, context: Context) -> tuple[str, ...]:
    known = context.spellings["feature"]

    def unknown(typed: str) -> Unreadable:
        advice = f"The features are {listed(dict.fromkeys(known.values()), most=12)}."
        return Unreadable(
            f"There is no feature {quoted(typed)}.", suggestion(typed, known.values(), advice)
        )

    if stem(as_text(value)) in _NO_FEATURE - known.keys():
        return ()
    return tuple(sorted(set(read_list(value, lambda typed: known.get(stem(typed)), unknown))))


def _aliases(value: Value, _: Context) -> tuple[str, ...]:
    pieces = re.split(r"[,;/|\n]", value if isinstance(value, str) else as_text(value))
    return tuple(as_text(piece) for piece in pieces if as_text(piece))


def _colour(value: Value, _: Context) -> str:
    typed = fold(as_text(value)).replace(" ", "")
    if re.fullmatch("#?[0-9a-f]{6}", typed):
        return typed.lstrip("#").upper()
    from PIL import ImageColor

    try:
        return bytes(ImageColor.getrgb(typed)[:3]).hex().upper()
    except ValueError:
        raise Unreadable(
            f"{quoted(value)} is not a colour, so the job picks one.",
            "Type a name such as dark red, or a code such as #0072B2.",
        ) from None


def _email(value: Value, _: Context) -> str:
    typed = as_text(value)
    match = re.fullmatch(r"(?:mailto:)?([^<>]*?)[,;]?|[^<>]*<([^<>]*)>", typed[:400], re.IGNORECASE)
    return (match[1] or match[2] or "").strip() if match else typed


NAME = text(60)
YES_NO = Kind("yes or no", lambda value, _: numbers.yes_or_no(value), choices=("yes", "no"))
LAST_TURN = Kind("a turn", _last_turn, reads_nothing=True)
PLAYER = Kind("a player", _player, choices="players", as_text=True)
PLAYERS = Kind("a list of players", _players, choices="players", as_text=True)
PLAYER_OR_OUTSIDER = Kind("a player, or Outsider", _player_or_outsider, "opponents", as_text=True)
WINNER = Kind("a name, or draw", _winner, choices="winners", as_text=True)
TILE = Kind("a tile", _tile, choices="tiles", as_text=True)
NEW_TILE = Kind("a row letter and a column number", _new_tile, as_text=True)
FEATURES = Kind("a list of features", _features, as_text=True)
ALIASES = Kind("names, with commas between", _aliases, as_text=True)
COLOUR = Kind("a colour's name, or a code such as #0072B2", _colour, as_text=True)
EMAIL = Kind("an email address", _email)
