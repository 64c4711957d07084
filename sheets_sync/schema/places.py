"""The kinds of cell that name tiles and their features."""

import re
from collections.abc import Mapping

from rules.hexagons import place
from rules.rows import Tile
from rules.words import listed, renamed_or_gone
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Context, Kind, always
from sheets_sync.schema.names import (
    BETWEEN_ITEMS,
    in_brackets,
    is_in_quotes,
    read_list,
    tile_reference,
)
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, stem

_PAIR = re.compile(r"(?<![-\w])(\w++) ?- ?(\w++)(?!-)")
_GONE = " gone"
_NO_FEATURE = {stem(word) for word in ("plain", "open", "clear", "none")}


def tile_list(words: Mapping[str, str] | None = None) -> Kind:
    """A list of tiles, among which `words` may stand."""

    def read(value: Value, context: Context) -> tuple[Tile, ...]:
        tiles = context.tiles
        if tiles.are_hexes:
            references = as_text(value).replace(",", " ").split()
            if references and all(tile in tiles.all for tile in references):  # by far the usual way
                return tuple(references)
            _refuse_range(value)
        return read_list(
            value,
            lambda typed: tile_or_word(typed, words or {}, context),
            lambda typed: tiles.unknown(typed, context.suggestions),
            spaces_part=tiles.are_hexes,
        )

    return Kind("a list of tiles", read, as_text=True, is_telltale=always)


def tile_or_word(typed: str, words: Mapping[str, str], context: Context) -> Tile | None:
    """R5: a tile, or what an order's word stands for. Pass could be either, beside The Pass."""
    if word := words.get(fold(in_brackets(typed))):
        return word
    tile, word = context.tiles.find(typed), words.get(fold(typed))
    if not (word and context.asks):
        return tile or word
    tile = tile or context.tiles.find(f"the {fold(typed)}")
    if tile and not is_in_quotes(typed):
        raise Unreadable(
            f"{quoted(typed)} could be the order, or the tile {tile} (R5).",
            f'For the order, type ({fold(typed)}). For the tile, type "{typed}" with the quotes.',
        )
    return tile or word


def _tile(value: Value, context: Context) -> Tile:
    if tile := context.tiles.find(as_text(value)):
        return tile
    raise context.tiles.unknown(as_text(value), context.suggestions)


def _refuse_range(value: Value) -> None:
    for pair in _PAIR.findall(fold(as_text(value))):
        first, last = map(tile_reference, pair)
        if first and last:
            (row, column), (last_row, last_column) = place(first), place(last)
            if row == last_row and abs(column - last_column) > 1:
                message = f"{first}-{last} could be two tiles, or all those between as well."
                raise Unreadable(message, "Type each tile, with commas between.")


def _new_tile(value: Value, _: Context) -> Tile:
    if tile := tile_reference(as_text(value)):
        return tile
    remedy = "Type a row from A to ZZ and a column from 1 to 999, such as C4."
    raise Unreadable(f"{quoted(value)} is not a tile.", remedy)


def _new_tile_or_territory(value: Value, context: Context) -> Tile:
    if context.tiles.are_hexes:
        try:
            return _new_tile(value, context)
        except Unreadable as fault:
            fault.advise("For places under any name, set Map to territories on Settings.")
            raise
    name: str = kinds.NAME.read(value, context)
    if BETWEEN_ITEMS.search(name):
        raise Unreadable(
            f"In a list of tiles, {quoted(name)} would be taken for two.",
            "Leave out the comma or semicolon. The name may be written in full under Name.",
        )
    if name == "pass":  # which stands among Targets where a tile could
        name = name.capitalize()
    return context.spellings.setdefault("territory", {}).setdefault(fold(name), name)


def _feature(value: Value, context: Context) -> str:
    if feature := context.spellings["feature"].get(stem(as_text(value))):
        return feature
    raise _unknown_feature(as_text(value), context)


def _features(value: Value, context: Context) -> tuple[str, ...]:
    known = context.spellings["feature"]
    if stem(as_text(value)) in _NO_FEATURE - known.keys():
        return ()

    def find(typed: str) -> str | None:
        return known.get(stem(typed)) or (_GONE if context.is_meant(f"{typed}: gone") else None)

    features = read_list(value, find, lambda typed: _unknown_feature(typed, context))
    return tuple(sorted(set(features) - {_GONE}))


def _unknown_feature(typed: str, context: Context) -> Unreadable:
    features = dict.fromkeys(context.spellings["feature"].values())
    advice = f"The features are {listed(features, most=12)}."
    if len(features) == 1:
        advice = f"The only feature is {listed(features)}."
    if stem(typed) in context.former_names:
        features, advice = {}, renamed_or_gone(typed, "Terrain")
    return context.suggestions.none_called(typed, "feature", features, advice)


TILE = Kind("a tile", _tile, choices="tiles", as_text=True, is_telltale=always)
TILES = tile_list()
NEW_TILE = Kind("a row letter and a column number", _new_tile, as_text=True)
NEW_TILE_OR_TERRITORY = Kind(
    "a row letter and a column number, or a territory's name", _new_tile_or_territory, as_text=True
)
FEATURE = Kind("a feature", _feature, as_text=True, is_telltale=always)
FEATURES = Kind("a list of features", _features, as_text=True)
