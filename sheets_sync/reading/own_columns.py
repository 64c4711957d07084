"""R1, R2: columns that are not read, though a closing could depend on them.

Most are the club's own, and get no comment. The rest are told by what the schema's readers make of
their cells, and by which columns the tab lacks. No message quotes a cell, which may be private.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from rules.problems import Problem
from rules.rows import GameRow, Order, PlayerId, Report
from rules.words import is_near_miss, listed
from sheets_sync.books.table import Value, column_letters
from sheets_sync.reading.headers import before_aside
from sheets_sync.reading.rows import RawRow
from sheets_sync.schema import kinds, people
from sheets_sync.schema.dates import possible_moments
from sheets_sync.schema.declarations import Column, Context
from sheets_sync.schema.text import is_nothing, quoted, stem, words_of

_ORDINAL = "([2-9](nd|rd|th)?|two|second|third|fourth)"
_ROLE = "(player|opponent|opp|winner|result|game|p)"
_FURTHER_PLAYER = re.compile(
    rf"(.*\b(partner|team ?mate)s?( \d| of .*)?|{_ROLE} ?({_ORDINAL}|[bcd])|{_ORDINAL} {_ROLE}"
    r"|(other|further|extra|additional|co) (player|opponent)s?)( s)?( names?)?"
)
_NUMBERS = re.compile(r"[-+]?\d+([.,]\d+|([ ,]+\d+)*)")


def unread_rules(raws: Sequence[RawRow]) -> Iterator[Problem]:
    """R1: an error for each column of a tab of rules that is filled in and not read."""
    firsts: dict[int, RawRow] = {}
    for raw in raws:
        for place, value in raw.unread.items():
            if value is not False and not raw.is_for_remarks(place):
                firsts.setdefault(place, raw)
    for place, raw in firsts.items():
        lacking = [c.title for c in raw.tab.columns if c.field not in raw.header.places]
        advice = f"If it is {listed(lacking, 'or')}, give it that title." if lacking else ""
        if not raw.title(place):
            advice = f"A list goes in one cell, with commas between. {advice}"
        yield _not_read(raw, place, "so it would change nothing (R1)", advice.strip())


def unread_columns(raw: RawRow, context: Context, named: Collection[PlayerId]) -> Iterator[Problem]:
    """R2: an error for each of a row's unread cells that its closing could depend on."""
    tab = raw.tab
    for place, value in raw.unread.items():
        if is_nothing(value) or raw.is_for_remarks(place):
            continue
        if issubclass(tab.row, GameRow) and _adds_a_player(raw.title(place), value, context, named):
            what, advice = "a further player", "Give each game a row of its own."
            if not issubclass(tab.row, Report):
                advice = f"List partners under Player or Opponent. {advice}"
        elif meant := listed(_columns_meant(raw, place, context), "or"):
            what, advice = meant, f"To make it count, put it under the title {meant}."
        elif issubclass(tab.row, Order) and _is_an_amount(raw, place, context):
            titles = (c.title for c in tab.columns if not c.required and c.is_used(context))
            what, advice = "part of an order", f"Orders go under {listed(titles, 'or')}."
        else:
            continue
        yield _not_read(raw, place, f"but it could hold {what} (R2)", advice)


def unread_sides(raws: Sequence[RawRow]) -> Iterator[Problem]:
    """R2: where Side is lacking, an error for each column that puts every player in a team."""
    if not raws or not raws[0].tab.has_column("side") or "side" in raws[0].header.places:
        return
    for place in raws[0].unread:
        may_be_numbered = "team" in words_of(raws[0].title(place))
        words = (raw.unread[place] for raw in raws if place in raw.unread)
        teams = Counter(
            stem(str(word))
            for word in words
            if _is_a_name(word) or (may_be_numbered and type(word) is int)
        )
        if teams.total() == len(raws) and len(teams) > 1 and min(teams.values()) > 1:
            advice = "To make it count, put it under the title Side."
            yield _not_read(raws[0], place, "but it could hold Side (R2)", advice)


def _not_read(raw: RawRow, place: int, why_it_matters: str, advice: str) -> Problem:
    name = f"Column {column_letters(place)} has no title and"
    own = "If it is your own, title it Notes (own)."
    if title := raw.title(place):
        name, own = f"The column {quoted(title)}", "If it is your own, end its title with (own)."
    message = f"{name} is not read, {why_it_matters}."
    return raw.title_at(place).error("", message, f"{advice} {own}".strip())


def _adds_a_player(title: str, value: Value, context: Context, named: Collection[PlayerId]) -> bool:
    words, found = words_of(before_aside(title)), set(people.named_in(value, context))
    is_someone_else = not found.issubset(named)
    if _FURTHER_PLAYER.fullmatch(" ".join(words)):
        is_for_a_rematch = not {"winner", "result", "game"}.isdisjoint(words)
        return _is_a_name(value) and (is_for_a_rematch or is_someone_else or not found)
    # Allies may as well be troops, so only a member's name counts under such a title.
    return is_someone_else and not {"ally", "allies", "alongside", "with"}.isdisjoint(words)


def _columns_meant(raw: RawRow, place: int, context: Context) -> list[str]:
    """The titles of the columns that these rules use, and that this cell could belong under."""
    title, value = raw.title(place), raw.line[place]
    by_title, by_cell = [], []
    for column in raw.tab.columns:
        is_lacking = column.field not in raw.header.places
        # Under no title, a list may have run on from a column that is there.
        if (title and not is_lacking) or column.cosmetic or not column.is_used(context):
            continue
        if _is_titled_like(title, column.title) and _reads_as(value, column, context):
            by_title.append(column.title)
        elif column.is_given_away_by(value, context):
            by_cell.append(column.title)
        elif is_lacking and column.field in ("score", "opponent_score"):
            has_both = isinstance(raw.tried("score", context), tuple)
            if not has_both and _reads_as(value, column, context):
                by_cell.append(column.title)
    return by_title or by_cell


@lru_cache(maxsize=1 << 10)
def _is_titled_like(title: str, own_title: str) -> bool:
    """Whether it has the column's own title in it, or a near miss of that."""
    words = (*words_of(title), "".join(words_of(title)))

    def has(wanted: str) -> bool:
        return any(stem(word) == stem(wanted) or is_near_miss(word, wanted) for word in words)

    return all(map(has, words_of(own_title))) or has("".join(words_of(own_title)))


def _reads_as(value: Value, column: Column, context: Context) -> bool:
    """A column that takes any text is not taken to read a mere number, or a yes."""
    return column.tried(value, context) is not None and (column.is_exact or _is_a_name(value))


def _is_an_amount(raw: RawRow, place: int, context: Context) -> bool:
    """Whether a cell is a bare number, or one such as 50 gold that could be spent."""
    value = raw.line[place]
    if possible_moments(value) or stem(raw.title(place)) == "id":  # as a Microsoft form has
        return False
    purchases = (c for c in raw.tab.columns if c.is_purchase and c.is_exact)
    is_a_price = str(value)[:1].isdigit() and any(c.tried(value, context) for c in purchases)
    is_typed = isinstance(value, str) and _NUMBERS.fullmatch(value.strip()) is not None
    return is_a_price or is_typed or type(value) in (int, float)


def _is_a_name(value: Value) -> bool:
    has_letters = isinstance(value, str) and any(map(str.isalpha, value))
    return has_letters and not (kinds.is_yes_or_no(value) or possible_moments(value))
