"""C9: the tab Claims, which says what is in reach of a claim or a stake, and how a row is said."""

import re
from contextlib import suppress

from rules.conquest.tables import Claim, Condition
from rules.inputs import Roster
from rules.words import counted
from sheets_sync.books.table import Value
from sheets_sync.rulesets.conquest.conditions import IN_FORCE, if_column, if_in_words
from sheets_sync.rulesets.conquest.gifts import MOST_CLAIMS
from sheets_sync.rulesets.conquest.mechanism import NEEDS
from sheets_sync.schema import kinds, numbers, places
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, stem, suggestion

_FARTHEST = 100
_WHOSE_WORDS = kinds.choice(
    "open",
    "enemy's",
    "loser's",
    **dict.fromkeys(("neutral", "unclaimed", "unowned", "empty"), "open"),
    any_enemy="enemy's",
    the_loser="loser's",
)
_WHERE_WORDS = kinds.choice(
    "adjacent",
    "beside an ally",
    "within N",
    "nearest",
    "anywhere",
    **dict.fromkeys(("bordering", "next to", "beside", "neighbouring"), "adjacent"),
    **dict.fromkeys(("beside ally", "next to an ally", "adjacent to an ally"), "beside an ally"),
    closest="nearest",
    any="anywhere",
)
_TILE_AFTER = re.compile(r" (tiles?|hex(es)?|territor(y|ies)|land)$")
_WITHIN = re.compile(r"within ?(.*)")
_WHOSE = {"open": "an open tile", "enemy's": "any enemy's tile", "loser's": "a beaten enemy's tile"}
_NEAREST = {
    "open": "the open tile that is nearest to your land",
    "enemy's": "the enemy tile that is nearest to your land",
    "loser's": "the nearest to your land of a beaten enemy's tiles",
}
_WHERE = {
    "adjacent": "next to your land",
    "beside an ally": "next to an ally's tile",
    "anywhere": "anywhere on the map",
}


def _take(value: Value, context: Context) -> str:
    return str(_WHOSE_WORDS.read(_TILE_AFTER.sub("", fold(as_text(value))), context))


def _where(value: Value, context: Context) -> str:
    text = _TILE_AFTER.sub("", fold(as_text(value)))
    if not (within := _WITHIN.fullmatch(text)):
        return str(_WHERE_WORDS.read(text, context))
    with suppress(Unreadable):
        return f"within {numbers.whole(within[1], 1, _FARTHEST, {'step': 1, 'border': 1})}"
    remedy = f"Type a number from 1 to {_FARTHEST} after it, such as within 2."
    raise Unreadable(f"{quoted(value)} does not say how far.", remedy)


def _cost(value: Value, _: Context) -> int | str:
    if stem(as_text(value)) in (stem("stake"), stem("a stake"), stem("the stake")):
        return "stake"
    with suppress(Unreadable):
        return numbers.whole(value, 0, MOST_CLAIMS, {"claim": 1})
    advice = f"Type a number of claims, up to {MOST_CLAIMS}, or stake."
    remedy = suggestion(as_text(value), ["stake"], advice)
    raise Unreadable(f"{quoted(value)} is not a Cost.", remedy)


_WAYS = tuple(way.replace("N", "2") for way in _WHERE_WORDS.choices)
_COLUMNS = (
    Column(
        "Take",
        _WHOSE_WORDS._replace(read=_take),
        "open: nobody holds it. enemy's: any enemy does. loser's: someone whom you beat does.",
        required=True,
        telling=True,
    ),
    Column(
        "Where",
        Kind(_WHERE_WORDS.takes, _where, _WAYS),
        "How it must lie: adjacent to your land, beside an ally, within so many borders, the "
        "nearest such tile, or anywhere.",
        required=True,
        telling=True,
        width=130,
    ),
    Column(
        "Holding",
        places.FEATURE,
        "A feature that the taker's land must have. Blank: none.",
        telling=True,
    ),
    Column(
        "Needs",
        NEEDS,
        "The least total on the dice, after modifiers. Blank: no roll.",
        telling=True,
        width=70,
    ),
    Column(
        "Cost",
        Kind(f"0 to {MOST_CLAIMS}, or stake", _cost, ("1", "2", "3", "stake"), reads_zero=True),
        "In claims; blank is 1. With stake, the row is for a tile that a game was played for.",
        width=70,
    ),
    if_column("Orks, holds Port, 3 tiles or fewer", lambda context: "claim"),
    *IN_FORCE,
)
_ABOUT = "Which tiles can be taken, and how. A tile is taken only where a row allows it."
CLAIMS_TAB = TabSchema("Claims", Claim, _ABOUT, _COLUMNS, keyed_by=())


def tiles_allowed(row: Claim, *, says_where: bool = True) -> str:
    """The tiles that a row of Claims allows: "an open tile next to your land"."""
    if not says_where:
        return _WHOSE[row.take]
    if row.where == "nearest":
        return _NEAREST[row.take]
    if row.within is None:
        return f"{_WHOSE[row.take]} {_WHERE[row.where]}"
    return f"{_WHOSE[row.take]} within {counted(row.within, 'step')} of your land"


def proviso(row: Claim, roster: Roster) -> str:
    """What else a row of Claims asks for, as the end of a sentence."""
    holding = [Condition("holds", row.holding)] if row.holding else []
    return if_in_words([*holding, *row.conditions], roster)
