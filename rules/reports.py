"""R3, C5: which rows of a turn tell of one game or purchase, and who won by them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rules.inputs import Inputs, OrderT, Roster
from rules.problems import Problem
from rules.rows import DRAW, GameRow, PlayerId, Tile, TurnRow, is_outsider
from rules.words import grouped, listed

_OUTRIGHT = ("conceded", "massacre")
_RESENT_WITHIN = 600  # seconds

GameRowT = TypeVar("GameRowT", bound=GameRow)


class Team(NamedTuple):
    """The names under Player or under Opponent, with their score."""

    players: tuple[PlayerId, ...]
    score: float


class Result(NamedTuple):
    """How a game ended."""

    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    margin: float = 0


def errors_on(rows: Iterable[GameRow], field: str, message: str, remedy: str) -> list[Problem]:
    """An error on each of a game's rows, so that `--skip-errors` leaves out the whole game."""
    return [row.source.error(field, message, remedy) for row in rows]


def by_game(reports: Iterable[GameRowT]) -> list[list[GameRowT]]:
    """The rows with the same players, stake and Game number, in the order of their first rows."""
    return list(grouped(reports, lambda row: row.identity).values())


def has_result(rows: Sequence[GameRow]) -> bool:
    """Whether a game's rows give a result, if only by each giving its own player's score."""
    return any(row.is_played for row in rows) or bool(scored_teams(rows))


def with_allies(
    named: Sequence[PlayerId], players: Sequence[PlayerId], roster: Roster
) -> tuple[PlayerId, ...]:
    """These winners, followed by any of their sides who were in the game."""
    sides = set(map(roster.team_of, named))
    allies = [player for player in players if roster.team_of(player) in sides]
    return tuple(dict.fromkeys([*named, *allies]))


def result_of(
    rows: Sequence[GameRow], roster: Roster, *, asks: bool = True
) -> Result | list[Problem] | None:
    """The result, or why there cannot be one. None if the game has not been played."""
    if len(rows) > 1 and _scores_disagree(rows):
        cells = listed((row.source.cell("score") for row in rows), most=4)
        message = f"{cells} report the same game but disagree on the scores (C5)."
        remedy = "Make them agree. If it was a rematch, give the later row another Game number."
        return errors_on(rows, "score", message, remedy)

    teams, players = scored_teams(rows), rows[0].players
    named = next((row.winners for row in rows if row.winners), ())
    if not (named or teams):
        return None
    sides = len(set(map(roster.team_of, players)))
    if asks and not named and sides > 2:
        message = "Two scores cannot decide a game of three or more sides (C5)."
        return errors_on(rows, "winner", message, "Type the winner's name under Winner.")
    if named == (DRAW,) or (not named and teams[0].score == teams[1].score):
        return Result(())
    winners = with_allies(named or teams[0].players, players, roster)
    if len(winners) == len(players) and sides > 1:
        message = "Everyone in this game wins it, but a game needs a loser (C5)."
        return errors_on(rows, "winner", message, "Name only the winners, or type draw.")
    if not teams:
        return Result(winners)

    higher, lower = teams
    tellings = filter(None, [teams, *(scored_teams([row]) for row in rows)])
    if higher.score == lower.score or not any(winners[0] in low.players for _, low in tellings):
        return Result(winners, round(higher.score - lower.score, 9))
    if any(getattr(row, field, None) for row in rows for field in _OUTRIGHT):
        return Result(winners)
    scores = f"{lower.score:g} to {higher.score:g}"
    message = f"The Winner is {roster.name(winners[0])}, but with the lower score, {scores} (C5)."
    remedy = "Mend the Winner or the scores."
    if hasattr(rows[0], "conceded"):
        remedy += " If it was won outright, type yes under Conceded or Massacre."
    return errors_on(rows, "winner", message, remedy)


def _scores_in(rows: Iterable[GameRow]) -> Iterator[tuple[frozenset[PlayerId], float]]:
    """Each list of names that a row gives a score for."""
    for row in rows:
        for players, score in zip(row.lists, row.scores, strict=True):
            if score is not None:
                yield frozenset(players), score


def scored_teams(rows: Sequence[GameRow]) -> list[Team]:
    """The two lists, the higher first, if the rows between them give a score for both."""
    if scores := dict(_scores_in(rows)):
        for row in rows:
            if all(frozenset(players) in scores for players in row.lists):
                teams = (Team(players, scores[frozenset(players)]) for players in row.lists)
                return sorted(teams, key=lambda team: -team.score)
    return []


def _scores_disagree(rows: Sequence[GameRow]) -> bool:
    """Whether a list has two scores or, with the names shared out differently, the game has."""
    scores = set(_scores_in(rows))
    whole = [scored_teams([row]) for row in rows if None not in row.scores]
    scorelines = {(higher.score, lower.score) for higher, lower in whole}
    if len(dict(scores)) < len(scores) or len(scorelines) > 1:
        return True
    ahead = {frozenset(higher.players) for higher, lower in whole if higher.score > lower.score}
    return len(ahead) > 1 and not any(row.winners for row in rows)


class Arranged(Protocol):
    """A pairing, as far as R3 needs to know it."""

    @property
    def players(self) -> tuple[PlayerId, ...]: ...

    @property
    def stake(self) -> Tile | None: ...


class Reports(Generic[GameRowT]):
    """G1: a turn's rows of Results, game by game, each with its game's stake and number.

    A row that could be a further game or not has an error, and is in none. In a turn that closed
    before R3, rows are one game if they have the same players, stake and number.
    """

    def __init__(self, inputs: Inputs[Any], pairings: Sequence[Arranged] = ()) -> None:
        self._roster, self._asks, self._pairings = inputs.roster, inputs.asks, pairings
        self.problems: list[Problem] = []
        self.late: list[list[GameRowT]] = by_game(inputs.late)
        """G9: their own turn has told these apart."""
        rows: Sequence[Any] = inputs.of(GameRow)
        typed = [row for row in rows if not row.is_made_up]
        self.games: list[list[GameRowT]] = self._told_apart(typed) if typed else []
        self._add_made_up([row for row in rows if row.is_made_up])

    def _told_apart(self, typed: Sequence[GameRowT]) -> list[list[GameRowT]]:
        paired = defaultdict(list)
        for pairing in self._pairings:
            for player in pairing.players:
                paired[player].append(pairing)
        staked = list(self._with_stakes(typed, paired))
        if not self._asks:
            return by_game(staked)
        numbered = _with_paired_rematches(staked, paired)
        last = {frozenset(row.players): row.game for row in sorted(numbered, key=lambda r: r.game)}
        games = [
            list(self._once_from_each(rows, last[frozenset(rows[0].players)] + 1))
            for rows in by_game(numbered)
        ]
        errors = [*_unlikely_numbers(games), *_with_a_partner_left_out(games, self._roster)]
        self.problems += errors
        in_doubt = {error.place for error in errors}
        return [rows for rows in games if rows[0].source.place not in in_doubt]

    def _add_made_up(self, made_up: Sequence[GameRowT]) -> None:
        """Each row that nobody typed is a game beyond doubt: a fixture's, or else a further one."""
        fixtures = [rows for rows in self.games if not any(row.tells_a_result for row in rows)]
        for row in made_up:
            theirs = (rows for rows in fixtures if set(rows[0].players) == set(row.players))
            rows = next((rows for rows in theirs if _may_share_a_stake(rows[0], row)), None)
            if rows:
                fixtures = [other for other in fixtures if other is not rows]
                rows[0] = rows[0].for_stake(row.played_for) if row.played_for else rows[0]
                rows.append(row)
            else:
                self.games.append([row])

    def _with_stakes(self, rows: Sequence[GameRowT], paired: "_Paired") -> Iterator[GameRowT]:
        """C5, C6: a row with no Stake takes its players' pairing's, or else their staked game's."""
        staked = (row for row in rows if row.played_for and self._asks)
        alike = grouped(staked, lambda row: (frozenset(row.players), row.game))
        for row in rows:
            if row.played_for:
                yield row
                continue
            issued = [pairing.stake for pairing in _pairings_of(row, paired) if pairing.stake]
            typed = (other.played_for for other in alike[frozenset(row.players), row.game])
            stakes = issued or list(dict.fromkeys(filter(None, typed)))
            if len(stakes) < 2:
                yield row.for_stake(stakes[0]) if stakes else row
                continue
            why, rule, remedy = "are paired more than once", "C6", ""
            if not issued:
                why, rule = "have several games", "C5"
                remedy = " For a further game, type 2 under Game."
            names = self._roster.listed(row.players)
            message = f"{names} {why}, and this row does not say which game it is ({rule})."
            remedy = f"Under Stake, type {listed(stakes, 'or')}.{remedy}"
            self.problems.append(row.source.error("stake", message, remedy))

    def _once_from_each(self, rows: Sequence[GameRowT], free_number: int) -> Iterator[GameRowT]:
        """A game's rows, but for any further one from a player that could be a rematch."""
        latest: dict[PlayerId, GameRowT] = {}
        rematch = f"If it was a rematch, type {free_number} under Game."
        for row in rows:
            before = latest.get(row.players[0]) if row.tells_a_result else None
            if before and not _is_resent(before, row):
                cell = before.source.cell("player")
                if not row.is_a_copy:
                    message = f"This could be the game in {cell} again, or a rematch (R3)."
                    remedy = f"{rematch} If it is the same game, clear this row."
                    self.problems.append(row.source.error("game", message, remedy))
                    continue
                message = f"This row repeats {cell}, so the game counts once (R3)."
                self.problems.append(row.source.warning("player", message, rematch))
            if row.tells_a_result:
                latest[row.players[0]] = row
            yield row


_Paired = defaultdict[PlayerId, list[Arranged]]
"""Each player's pairings."""


def _pairings_of(row: GameRow, paired: _Paired) -> list[Arranged]:
    return [each for each in paired[row.players[0]] if set(row.players) <= set(each.players)]


def _with_paired_rematches(rows: Sequence[GameRowT], paired: _Paired) -> list[GameRowT]:
    """Where two were paired several times, each one's reports are of those games in order."""
    reporters = [(row.players[0], frozenset(row.players), row.played_for) for row in rows]
    own, numbered = grouped(range(len(rows)), reporters.__getitem__), list(rows)
    for places in (places for places in own.values() if len(places) > 1):
        row = rows[places[0]]
        times = sum(each.stake in (None, row.played_for) for each in _pairings_of(row, paired))
        typed = {rows[place].game for place in places}
        free = (number for number in range(2, times + 1) if number not in typed)
        blank = [place for place in places if rows[place].game == 1]
        blank.sort(key=lambda place: not rows[place].tells_a_result)  # a bare fixture comes last
        for before, place in pairwise(blank):
            number = numbered[before].game
            if not _is_resent(rows[before], rows[place]):
                number = next(free, number)
            numbered[place] = replace(rows[place], game=number)
    return numbered


def _is_resent(first: TurnRow, again: TurnRow) -> bool:
    """Whether two rows have time stamps that are close, and tell of no different results."""
    games = (row for row in (first, again) if isinstance(row, GameRow))
    results = {(frozenset(row.winners), row.scores) for row in games}
    if len(results) > 1 or first.sent is None or again.sent is None:
        return False
    return abs(again.sent - first.sent) <= _RESENT_WITHIN


def _unlikely_numbers(games: Sequence[Sequence[GameRow]]) -> Iterator[Problem]:
    """Errors where only Game makes two games of two rows, and it seems not to count rematches."""
    of_members = (rows for rows in games if not is_outsider(rows[0].players[-1]))
    meetings = grouped(of_members, lambda rows: frozenset(rows[0].players)).values()
    with_no_first = [met for met in meetings if min(rows[0].game for rows in met) > 1]
    all_have_one = all(any(row.is_numbered for row in rows) for rows in games)
    none_alike = len({rows[0].game for rows in games}) == len(games)
    for met in meetings if with_no_first and all_have_one and none_alike else with_no_first:
        for (first, *_), later in combinations(filter(has_result, met), 2):
            if _may_share_a_stake(first, later[0]):
                cell = first.source.cell("game")
                to_clear = cell if later[0].game > 1 else "this cell"
                yield from errors_on(
                    later,
                    "game",
                    f"This could be the game in {cell} again, or a rematch: Game seems to number "
                    "the rows, but is only for rematches (R3).",
                    f"If it is the same game, clear this row. For a rematch, clear {to_clear}.",
                )


def _with_a_partner_left_out(
    games: Sequence[Sequence[GameRow]], roster: Roster
) -> Iterator[Problem]:
    """Errors for games with no number that could be one, though their players differ."""
    if all(len(rows[0].players) == 2 for rows in games):
        return
    by_winners: defaultdict[object, list[Sequence[GameRow]]] = defaultdict(list)
    for rows in (rows for rows in games if rows[0].game == 1):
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
        if first is not order and not _is_resent(first, order):
            cell = first.source.cell("spend_on")
            error = order.source.error(
                "spend_on",
                f"This is the same purchase as {cell}, so it could be a second one or a slip (R3).",
                f'For a second one, type other words under Spend on, such as "Second '
                f'{item or "purchase"}". Otherwise clear this row.',
            )
            problems.append(error)
    return list(firsts.values()), problems
