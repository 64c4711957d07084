"""G1, G2, G4: from the rows of Results to the games that were played."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rules.events import Played, State
from rules.inputs import Roster
from rules.problems import Problem
from rules.rows import DRAW, PlayerId, Report, is_outsider
from rules.words import listed

SUBSTITUTE = "For a substitute, change Player, put the old name under Aliases and clear Last turn."

ReportT = TypeVar("ReportT", bound=Report)
Facts = Mapping[str, Callable[[ReportT], object]]
"""By field, what two reports of one game must agree on. None stands for a blank cell."""


@dataclass(frozen=True)
class Game(Generic[ReportT]):
    reports: Sequence[ReportT]
    winner: PlayerId
    """A player, an outsider or DRAW."""

    @property
    def first(self) -> ReportT:
        return self.reports[0]

    @property
    def players(self) -> tuple[PlayerId, PlayerId]:
        return self.first.player, self.first.opponent

    @property
    def members(self) -> tuple[PlayerId, ...]:
        return self.players[:1] if is_outsider(self.first.opponent) else self.players

    @property
    def loser(self) -> PlayerId:
        """Of a game that was not drawn."""
        return self.first.opponent if self.winner == self.first.player else self.first.player

    @property
    def outcome(self) -> Played:
        return Played(self.first.turn, *self.players, self.winner)

    def errors(self, field: str, message: str, remedy: str) -> list[Problem]:
        """On each of its rows, so that `--skip-errors` leaves out the whole game."""
        return [report.source.error(field, message, remedy) for report in self.reports]

    def describe(self, roster: Roster) -> str:
        rematch = f" (game {self.first.game})" if self.first.game > 1 else ""
        if self.winner == DRAW:
            return f"{listed(map(roster.name, self.players))} draw{rematch}"
        return f"{roster.name(self.winner)} beats {roster.name(self.loser)}{rematch}"


def played_games(
    reports: Sequence[ReportT], state: State, roster: Roster, facts: Facts[ReportT]
) -> tuple[list[Game[ReportT]], list[Problem]]:
    """The games in row order, and what is wrong with the rest."""
    games, problems = [], []
    active = set(roster.active(state, state.turn))
    for rows in _by_game(reports):
        faults = [fault for row in rows for fault in _faults(row, state, roster, active)]
        faults = faults or list(_disagreements(rows, {"winner": lambda row: row.winner, **facts}))
        problems += faults
        if faults:
            continue
        problems += [_reported_twice(rows[0], row) for row in rows[1:]]
        if winner := next((row.winner for row in rows if row.winner), None):
            games.append(Game(rows, winner))
        else:
            problems.append(_not_yet_played(rows[0], roster))
    return games, problems


def _by_game(reports: Sequence[ReportT]) -> Collection[list[ReportT]]:
    games: dict[object, list[ReportT]] = {}
    for place, row in enumerate(reports):
        same_game = (frozenset((row.player, row.opponent)), row.game)
        games.setdefault(place if is_outsider(row.opponent) else same_game, []).append(row)
    return games.values()


def _faults(row: Report, state: State, roster: Roster, active: set[PlayerId]) -> Iterator[Problem]:
    player, opponent = roster.name(row.player), roster.name(row.opponent)
    if row.player == row.opponent:
        yield row.source.error(
            "opponent", f"{player} is named as their own opponent.", "Name the other player."
        )
    elif row.winner not in (None, DRAW, row.player, row.opponent):
        yield row.source.error(
            "winner",
            f"The Winner is {roster.name(row.winner or '')}, who did not play in this game.",
            f"Type {player}, {opponent} or draw.",
        )
    for field, who in (("player", row.player), ("opponent", row.opponent)):
        if who not in active and not is_outsider(who):
            yield row.source.error(field, *why_absent(who, state, roster))


def why_absent(player: PlayerId, state: State, roster: Roster) -> tuple[str, str]:
    """G4, as a message and a remedy."""
    name = roster.name(player)
    if player in roster and not roster[player].plays_in(state.turn):
        return (
            f"{name} left the campaign after turn {roster[player].last_turn} (G4).",
            "Delete this row, or change their Last turn on Players.",
        )
    return (
        f"{name} had not joined when turn {state.turn} opened (G4).",
        "A new player joins as the next turn opens: give this row a later Turn, or delete it.",
    )


def _disagreements(rows: Sequence[ReportT], facts: Facts[ReportT]) -> Iterator[Problem]:
    for field, fact in facts.items() if len(rows) > 1 else ():
        if len({fact(row) for row in rows} - {None}) > 1:
            cells = listed((r.source.cell(field) for r in rows if fact(r) is not None), most=4)
            for row in rows:
                yield row.source.error(
                    field,
                    f"{cells} report the same game but disagree on {field.capitalize()} (G1).",
                    f"Make them agree. If it was a rematch, type {row.game + 1} under Game in the "
                    "later row.",
                )


def _reported_twice(first: Report, again: Report) -> Problem:
    return again.source.warning(
        "player",
        f"This is the same game as {first.source.cell('player')}, so it counts once (G1).",
        f"If it was a rematch, type {first.game + 1} under Game.",
    )


def _not_yet_played(row: Report, roster: Roster) -> Problem:
    return row.source.warning(
        "winner",
        f"{roster.name(row.player)} against {roster.name(row.opponent)} has no Winner, "
        "so it counts for nothing (G2).",
        "Once it is played, type the winner's name or draw.",
    )
