"""C17: the column If, with From turn and Until turn: how they are read, and how it is said."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rules.conquest.inputs import TILES
from rules.conquest.tables import FITTING, Condition, Test
from rules.inputs import Roster
from rules.rows import Player
from rules.words import counted, listed
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Column, Context, Kind
from sheets_sync.schema.names import BETWEEN_ITEMS
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, stem, suggestion

MOST_CONDITIONS = 10

_PLAIN: dict[Test, tuple[str, str]] = {
    "attacker": ("you are the attacker", "you are not the attacker"),
    "defender": ("you are the defender", "you are not the defender"),
    "underdog": ("you have less land than your enemy", "you have no less land than your enemy"),
    "massacre": ("it is a massacre", "it is no massacre"),
    "conceded": ("it is conceded", "it is not conceded"),
    "played": ("it is played and reported", "it goes unplayed"),
    "open": ("the tile was open", "the tile was not open"),
    "first time": ("the tile has never been taken before", "the tile has been taken before"),
    "connected": ("your land joins it to a Capital", "it is cut off from a Capital"),
}
"""The conditions that are just a word, as the Rules tab says them without and with `not`."""
_FORMS: dict[Test, str] = {
    "army": "an Army",
    "side": "a Side",
    "holds": "holds FEATURE",
    "tiles": "N tiles or more (or fewer)",
    "stock": "N STOCK or more (or fewer)",
    "against army": "against ARMY",
    "against side": "against SIDE",
    "against tiles": "against N tiles or more (or fewer)",
    "first games": "first N games",
    "feature": "a feature",
}
_OF_AN_ENEMY: dict[Test, Test] = {
    "army": "against army",
    "side": "against side",
    "tiles": "against tiles",
}
_ROWS = {
    "game": "a game",
    "capture": "capture",
    "tile": "tile or a feature",
    "turn": "turn",
    "orders": "a tally on Orders",
    "pairing": "pairing",
    "claim": "Claims",
}
_ARTICLE = re.compile(r"^(an?|the) ")
_HOLDS = re.compile(r"(?:holds?|holding|has) (.+)")
_AGAINST = re.compile(r"(?:against|versus|vs?\.?) (.+)")
_FIRST_GAMES = re.compile(r"first (\d{1,3} )?games?")
_BOUND = re.compile(r"(?P<number>-?\d[\d,]{0,9}) ?(?P<of>.+) or (?P<way>more|fewer|less)")
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d{3}\b)")
IN_FORCE = (
    Column(
        "From turn",
        kinds.OPTIONAL_TURN,
        "The first turn in which this row holds. Blank: from the start.",
        ("From", "First turn"),
        width=85,
    ),
    Column(
        "Until turn",
        kinds.UNTIL_TURN,
        "The last turn in which this row holds. Blank: to the end.",
        ("Until", "To turn", "Last turn"),
        width=85,
    ),
)


def if_column(examples: str, row_is_for: Callable[[Context], str | None]) -> Column:
    """The column If. `row_is_for` gives the occasion that a row's conditions must fit."""

    def read(value: Value, context: Context) -> tuple[Condition, ...]:
        text = as_text(value.replace("\n", ",") if isinstance(value, str) else value)
        pieces = [piece.strip() for piece in BETWEEN_ITEMS.split(_COMMA_IN_A_NUMBER.sub("", text))]
        if len(pieces) > MOST_CONDITIONS:
            message = f"This lists {len(pieces)} conditions, and the limit is {MOST_CONDITIONS}."
            raise Unreadable(message, "Leave some out.")
        conditions = {piece: _condition(piece, context) for piece in pieces if piece}
        occasion = row_is_for(context)
        for piece, condition in conditions.items():
            if occasion and condition.test not in FITTING[occasion]:
                raise _misfit(piece, condition.test, occasion)
        return tuple(conditions.values())

    kind = Kind(f"up to {MOST_CONDITIONS} conditions", read, as_text=True)
    help = f"The row applies only where all of these hold, such as: {examples}."
    return Column("If", kind, help, ("Only if", "Condition"), width=170, stored_as="conditions")


def _condition(text: str, context: Context) -> Condition:
    typed = fold(text)
    readings = list(_readings(typed, context))
    if typed.startswith("not "):
        readings += (replace(each, is_negated=True) for each in _readings(typed[4:], context))
    if len(readings) > 1:
        meanings = [_FORMS.get(each.test, f"the condition {each.test}") for each in readings]
        message = f"{quoted(text)} could be {listed(meanings, 'or')} (C17)."
        raise Unreadable(message, "Give one of them another name.")
    if not readings:
        raise _unknown(text, context)
    if readings[0].test in ("army", "against army"):
        context.chosen.append(("army", readings[0].word))
    return readings[0]


def _readings(typed: str, context: Context) -> Iterator[Condition]:
    """All that the words could mean, less any `not`."""
    yield from (Condition(test) for test in _PLAIN if test == _ARTICLE.sub("", typed))
    if feature := _feature(typed, context):
        yield Condition("feature", feature)
    if (holds := _HOLDS.fullmatch(typed)) and (feature := _feature(holds[1], context)):
        yield Condition("holds", feature)
    if first := _FIRST_GAMES.fullmatch(typed):
        yield Condition("first games", most=int(first[1] or 1))
    yield from _of_a_player(typed, context)
    if against := _AGAINST.fullmatch(typed):
        of_an_enemy = (each for each in _of_a_player(against[1], context) if each.test != "stock")
        yield from (replace(each, test=_OF_AN_ENEMY[each.test]) for each in of_an_enemy)


def _feature(typed: str, context: Context) -> str | None:
    features = context.spellings["feature"]
    return features.get(stem(typed)) or features.get(stem(_ARTICLE.sub("", typed)))


def _of_a_player(typed: str, context: Context) -> list[Condition]:
    """The readings as an Army, a Side, or so many tiles or so much of a stock."""
    found = []
    if bound := _BOUND.fullmatch(typed):
        number = int(bound["number"].replace(",", ""))
        least, most = (number, None) if bound["way"] == "more" else (None, number)
        if stock := context.spellings.get("stock", {}).get(stem(bound["of"])):
            found.append(Condition("stock", stock, least, most))
        elif stem(bound["of"]) in map(stem, (TILES, "territories", "hexes")):
            found.append(Condition("tiles", "", least, most))
    players = context.rows(Player)
    army, side = context.spellings.get("army", {}).get(typed), context.players.find_side(typed)
    are_one = all((player.army == army) == (player.side == side) for player in players)
    if army:
        found.append(Condition("army", army))
    if side and not (army and are_one):
        found.append(Condition("side", side))
    meant = [word for word in context.settings.get("different_words", ()) if fold(word) == typed]
    if meant and not (found or _feature(typed, context)):
        found.append(Condition("army", meant[0]))
    return found


def _unknown(text: str, context: Context) -> Unreadable:
    bare = fold(text).removeprefix("not ")
    if bound := _BOUND.fullmatch(bare):
        known = [TILES, *dict.fromkeys(context.spellings.get("stock", {}).values())]
        advice = f"Type {listed(known, 'or', most=8)} there."
        message = f"{quoted(text)} asks for {quoted(bound['of'])}, which nothing gives (C17)."
        return Unreadable(message, suggestion(bound["of"], known, advice))
    features = list(context.spellings["feature"].values())
    sides = (row.side_name or row.side for row in context.rows(Player))
    names = [*context.spellings.get("army", {}).values(), *sides]
    known = [*_PLAIN, *features, *names]
    known += [*(f"holds {name}" for name in features), *(f"against {name}" for name in names)]
    advice = (
        "Put commas between conditions, such as: attacker, holds Mine, 5 tiles or more. If it is "
        "an army that nobody plays yet, list it under Different words on Settings."
    )
    return Unreadable(f"{quoted(text)} is not a condition (C17).", suggestion(bare, known, advice))


def _misfit(text: str, its_test: Test, row_is_for: str) -> Unreadable:
    if row_is_for == "everyone":
        remedy = "To roll for each player who meets it, type turn under For."
        return Unreadable("A row for everyone has no If (C16).", remedy)
    rows = [words for each, words in _ROWS.items() if its_test in FITTING[each]]
    forms = [_FORMS.get(test, test) for test in FITTING[row_is_for]]
    return Unreadable(
        f"{quoted(text)} cannot fit a row for {_ROWS[row_is_for]} (C17).",
        f"It would fit a row for {listed(rows, 'or')}. Here you can use: {', '.join(forms)}.",
    )


def if_in_words(conditions: Sequence[Condition], roster: Roster, tile: str = "the tile") -> str:
    """The end of a sentence: ", if you play Orks and the tile has Fort"."""
    return f", if {listed(_said(each, roster, tile) for each in conditions)}" if conditions else ""


def _said(condition: Condition, roster: Roster, tile: str) -> str:
    word, test = condition.word, condition.test
    least, most = condition.least, condition.most
    if condition.is_negated:  # "not 5 or more" is "4 or fewer"
        least, most = (None if most is None else most + 1), (None if least is None else least - 1)
    number = (most if least is None else least) or 0
    amount = f"{number} {word}" if word else counted(number, "tile")
    bound = f"{amount} or {'more' if most is None else 'less' if word else 'fewer'}"
    first = "first game" if condition.most == 1 else f"first {condition.most} games"
    among = first if condition.most == 1 else f"one of your {first}"
    side = roster.side_name(word)
    both_ways = _PLAIN | {
        "army": (f"you play {word}", f"you do not play {word}"),
        "side": (f"your side is {side}", f"your side is not {side}"),
        "holds": (f"your land has {word}", f"your land has no {word}"),
        "tiles": (f"your land is {bound}",) * 2,
        "stock": (f"you have {bound}",) * 2,
        "feature": (f"{tile} has {word}", f"{tile} has no {word}"),
        "against army": (f"an enemy plays {word}", f"no enemy plays {word}"),
        "against side": (f"it is against {side}", f"it is not against {side}"),
        "against tiles": (f"your largest enemy has {bound}",) * 2,
        "first games": (
            f"it is {'your ' if condition.most == 1 else ''}{among} of the turn",
            f"it comes after your {first} of the turn",
        ),
    }
    return both_ways[test][condition.is_negated].replace("the tile", tile)
