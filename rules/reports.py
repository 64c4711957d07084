"""R3: whether two rows of a turn tell of one game or purchase, or of two."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Protocol, TypeVar

from rules.inputs import OrderT, Roster
from rules.problems import Problem
from rules.results import Result, errors_on, has_result, result_of
from rules.rows import GameRow, PlayerId, Tile, TurnRow, is_outsider
from rules.words import listed

GameRowT = TypeVar("GameRowT", bound=GameRow)

_RESENT_WITHIN = 600  # seconds


class Arranged(Protocol):
    """A pairing, as far as R3 needs to know it."""

    @property
    def players(self) -> tuple[PlayerId, ...]: ...

    @property
    def stake(self) -> Tile | None: ...


def tell_apart(
    rows: Iterable[GameRowT], pairings: Sequence[Arranged], roster: Roster, *, asks: bool = True
) -> tuple[list[list[GameRowT]], list[Problem]]:
    """G1: the rows of each game, each with the game's stake and number, and the problems found.

    A row that could be a further game or not has an error, and is in none. Without `asks`, for a
    turn that closed before R3, rows are one game if they have the same players, stake and number.
    """
    problems: list[Problem] = []
    paired: defaultdict[PlayerId, list[Arranged]] = defaultdict(list)
    for pairing in pairings:
        for player in pairing.players:
            paired[player].append(pairing)
    staked = list(_with_paired_stakes(rows, paired, roster, problems))
    if not asks or any(row.late for row in staked):  # G9: their own turn has told those apart
        return by_game(staked), problems

    numbered = _with_paired_rematches(list(_with_reported_stakes(staked, problems)), paired)
    highest = {frozenset(row.players): row.game for row in sorted(numbered, key=lambda r: r.game)}
    games = [
        list(_once_from_each(rows, highest[frozenset(rows[0].players)] + 1, problems))
        for rows in by_game(numbered)
    ]
    errors = [*_unlikely_numbers(games), *_with_a_partner_left_out(games, roster)]
    in_doubt = {error.place for error in errors}
    return [rows for rows in games if rows[0].source.place not in in_doubt], problems + errors


def by_game(reports: Iterable[GameRowT]) -> list[list[GameRowT]]:
    """The rows with the same players, stake and Game number, in the order of their first rows."""
    games: dict[object, list[GameRowT]] = {}
    for row in reports:
        games.setdefault(row.identity, []).append(row)
    return list(games.values())


def distinct_purchases(
    orders: Iterable[OrderT], purchase_in: Callable[[OrderT], tuple[Hashable, str]]
) -> tuple[list[OrderT], list[Problem]]:
    """The orders without those that repeat one, and an error for each that may not be a slip.

    `purchase_in` gives an order's price, and what it is spent on.
    """
    firsts: dict[object, OrderT] = {}
    problems = []
    for order in orders:
        price, item = purchase_in(order)
        first = firsts.setdefault((order.player, price, item.casefold().rstrip(".!")), order)
        if first is not order and not _was_sent_again(first, order):
            problems.append(
                order.source.error(
                    "spend_on",
                    f"This is the same purchase as {first.source.cell('spend_on')}, so it could "
                    "be a second one or a slip (R3).",
                    f'For a second one, type other words under Spend on, such as "Second '
                    f'{item or "purchase"}". Otherwise clear this row.',
                )
            )
    return list(firsts.values()), problems


def _was_sent_again(first: TurnRow, again: TurnRow) -> bool:
    if first.sent is None or again.sent is None:
        return False
    return abs(again.sent - first.sent) <= _RESENT_WITHIN


def _pairings_of(row: GameRow, paired: dict[PlayerId, list[Arranged]]) -> list[Arranged]:
    return [each for each in paired[row.players[0]] if set(row.players) <= set(each.players)]


def _with_paired_stakes(
    rows: Iterable[GameRowT],
    paired: dict[PlayerId, list[Arranged]],
    roster: Roster,
    problems: list[Problem],
) -> Iterator[GameRowT]:
    """C6: a row with no Stake takes that of the one pairing that all its players are in."""
    for row in rows:
        stakes = [] if row.played_for else [p.stake for p in _pairings_of(row, paired) if p.stake]
        if len(stakes) < 2:
            yield row.for_stake(stakes[0]) if stakes else row
            continue
        message = (
            f"{roster.listed(row.players)} are paired more than once, and this row does not say "
            "which game it is (C6)."
        )
        problems.append(
            row.source.error("stake", message, f"Under Stake, type {listed(stakes, 'or')}.")
        )


def _with_reported_stakes(rows: Sequence[GameRowT], problems: list[Problem]) -> Iterator[GameRowT]:
    """C5: a row with no Stake joins the one staked game that matches it otherwise."""
    staked: defaultdict[object, dict[Tile, None]] = defaultdict(dict)
    for row in rows:
        if row.played_for:
            staked[frozenset(row.players), row.game][row.played_for] = None
    for row in rows:
        stakes = [] if row.played_for else list(staked[frozenset(row.players), row.game])
        if len(stakes) < 2:
            yield row.for_stake(stakes[0]) if stakes else row
            continue
        message = "These players have several games, and this row does not say which it is (C5)."
        remedy = f"Under Stake, type {listed(stakes, 'or')}. For a further game, type 2 under Game."
        problems.append(row.source.error("stake", message, remedy))


def _with_paired_rematches(
    rows: Sequence[GameRowT], paired: dict[PlayerId, list[Arranged]]
) -> list[GameRowT]:
    """Where two were paired several times, each one's reports are of those games in order."""
    own: defaultdict[object, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        own[row.players[0], frozenset(row.players), row.played_for].append(place)
    numbered = list(rows)
    for places in (places for places in own.values() if len(places) > 1):
        row = rows[places[0]]
        times = sum(each.stake in (None, row.played_for) for each in _pairings_of(row, paired))
        typed = {rows[place].game for place in places}
        free = (number for number in range(2, times + 1) if number not in typed)
        blank = [place for place in places if rows[place].game == 1]
        blank.sort(key=lambda place: not rows[place].tells_a_result)  # a bare fixture comes last
        for before, place in pairwise(blank):
            if _is_resent(rows[before], rows[place]):
                number = numbered[before].game
            else:
                number = next(free, numbered[before].game)
            numbered[place] = replace(rows[place], game=number)
    return numbered


def _is_resent(first: GameRow, again: GameRow) -> bool:
    results = {(frozenset(row.winners), row.scores) for row in (first, again)}
    return len(results) == 1 and _was_sent_again(first, again)


def _once_from_each(
    rows: Sequence[GameRowT], free_number: int, problems: list[Problem]
) -> Iterator[GameRowT]:
    """A game's rows, but for any further one from a player that could be a rematch."""
    latest: dict[PlayerId, GameRowT] = {}
    for row in rows:
        before = latest.get(row.players[0]) if row.tells_a_result else None
        rematch = f"If it was a rematch, type {free_number} under Game."
        if before and not _is_resent(before, row):
            cell = before.source.cell("player")
            if not row.is_a_copy:
                message = f"This could be the game in {cell} again, or a rematch (R3)."
                remedy = f"{rematch} If it is the same game, clear this row."
                problems.append(row.source.error("game", message, remedy))
                continue
            message = f"This row repeats {cell}, so the game counts once (R3)."
            problems.append(row.source.warning("player", message, rematch))
        if row.tells_a_result:
            latest[row.players[0]] = row
        yield row


def _unlikely_numbers(games: Sequence[Sequence[GameRow]]) -> Iterator[Problem]:
    """Errors where only Game makes two games of two rows, and it seems not to count rematches."""
    meetings: defaultdict[object, list[Sequence[GameRow]]] = defaultdict(list)
    for rows in (rows for rows in games if not is_outsider(rows[0].players[-1])):
        meetings[frozenset(rows[0].players)].append(rows)
    lowest = {key: min(rows[0].game for rows in met) for key, met in meetings.items()}
    all_have_one = all(any(row.is_numbered for row in rows) for rows in games)
    none_alike = len({rows[0].game for rows in games}) == len(games)
    number_the_rows = all_have_one and none_alike and max(lowest.values(), default=1) > 1

    for key, met in meetings.items():
        played = filter(has_result, met) if number_the_rows or lowest[key] > 1 else ()
        for (first, *_), later in combinations(played, 2):
            if _may_share_a_stake(first, later[0]):
                cell = first.source.cell("game")
                yield from errors_on(
                    later,
                    "game",
                    f"This could be the game in {cell} again, or a rematch: Game seems to number "
                    "the rows, but is only for rematches (R3).",
                    f"If it is the same game, clear this row. For a rematch, clear {cell}."
                    if later[0].game > 1
                    else "If it is the same game, clear this row. For a rematch, clear this cell.",
                )


def _with_a_partner_left_out(
    games: Sequence[Sequence[GameRow]], roster: Roster
) -> Iterator[Problem]:
    """Errors for games with no number that could be one, though their players differ."""
    if all(len(rows[0].players) == 2 for rows in games):
        return
    unnumbered = [rows for rows in games if rows[0].game == 1]
    by_winners: defaultdict[object, list[Sequence[GameRow]]] = defaultdict(list)
    for rows in unnumbered:
        result = result_of(rows, roster)
        if isinstance(result, Result) and result.winners:
            by_winners[frozenset(map(roster.side_of.get, result.winners))].append(rows)
    for alike in by_winners.values():
        for (first, *_), later in combinations(alike, 2):
            if _may_lack_a_partner(first, later[0], roster) and _may_share_a_stake(first, later[0]):
                yield from errors_on(
                    later,
                    "game",
                    f"This could be the game in {first.source.cell('player')} with a partner left "
                    "out, or another game (R3).",
                    "If it was another, type 2 under Game. If not, list all its players in one "
                    "row, and clear the other.",
                )


def _may_lack_a_partner(one: GameRow, other: GameRow, roster: Roster) -> bool:
    ones, others = set(one.players), set(other.players)
    if ones < others or others < ones:
        return True
    singles = sorted(ones ^ others)
    if not (len(ones) == len(others) > 2 and len(singles) == 2):
        return False
    return roster.teams([*singles, *ones & others])[0] == singles


def _may_share_a_stake(one: GameRow, other: GameRow) -> bool:
    return len({one.played_for, other.played_for} - {None}) < 2
