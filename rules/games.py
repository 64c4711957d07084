"""G1, G2, G4, R4: from the rows of Results to the games that were played."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from rules.events import Fact, Played, State
from rules.inputs import Inputs, Roster
from rules.problems import Problem
from rules.reports import (
    Arranged,
    GameRowT,
    Result,
    by_game,
    has_result,
    named_result,
    result_of,
    tell_apart,
)
from rules.rows import DRAW, GameRow, PlayerId, Report, Tile, is_outsider
from rules.words import listed

SUBSTITUTE = "For a substitute, change Player, put the old name under Aliases and clear Last turn."
_SIGNS_OF_PLAY = ("dice", "massacre", "conceded", "score", "opponent_score")

ReportT = TypeVar("ReportT", bound=Report)

Agreements = Mapping[str, Callable[[GameRowT], object]]
"""By field, what two reports of one game must agree on. None stands for a blank cell."""


class Duel(Fact, Generic[ReportT]):
    """A game between two, with the rows that report it."""

    reports: Sequence[ReportT]
    winner: PlayerId
    """A player, an outsider or DRAW."""
    unplayed: bool = False
    dice_label: str = ""
    """D1: what tells its rolls from those of other games between the same two."""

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
        """The one who lost, if the game was not drawn."""
        return self.first.opponent if self.winner == self.first.player else self.first.player

    @property
    def outcome(self) -> Played:
        turn, notes, late = self.first.closing, notes_of(self.reports), late_from(self.reports)
        return Played(turn, *self.players, self.winner, late, unplayed=self.unplayed, notes=notes)


class CountedGame(NamedTuple):
    """A reported game that counts, as far as it is the same in every rule set."""

    rows: Sequence[GameRow]
    stake: Tile | None = None
    is_for_a_paired_stake: bool = False


def late_from(rows: Sequence[GameRow]) -> int | None:
    """G9: the turn in which a game was played, if it counts in a later one."""
    return rows[0].turn if rows and rows[0].late else None


def played_games(
    reports: Sequence[ReportT],
    state: State,
    inputs: Inputs[Any],
    agreements: Agreements[ReportT],
    pairings: Sequence[Arranged] = (),
) -> tuple[list[Duel[ReportT]], list[Problem]]:
    """The games between two that have a result, in row order, and what is wrong with the rest."""
    if not inputs.asks:  # scores only stood in for a Winner
        reports = [replace(row, score=None, opponent_score=None) for row in reports]
    decided, problems = results(reports, state, inputs, agreements, _faults_between_two, pairings)
    games = (Duel(rows, (*result.winners, DRAW)[0]) for rows, result in decided if result)
    return list(games), problems


def results(
    reports: Iterable[GameRowT],
    state: State,
    inputs: Inputs[Any],
    agreements: Agreements[GameRowT],
    faults_of: Callable[[GameRowT, Roster], Iterable[Problem]],
    pairings: Sequence[Arranged],
) -> tuple[list[tuple[list[GameRowT], Result | None]], list[Problem]]:
    """G1: each game whose rows are sound and agree, with any result; and the problems found."""
    roster, decided = inputs.roster, []
    active = set(roster.active(state, state.turn))
    agreed: Agreements[GameRowT] = {"winner": lambda row: named_result(row, roster), **agreements}
    games, problems = tell_apart(reports, pairings, roster, asks=inputs.asks)
    for rows in games:
        faults = [fault for row in rows for fault in faults_of(row, roster)]
        faults += [fault for row in rows for fault in _absentees(row, state, roster, active)]
        faults = faults or list(_disagreements(rows, agreed))
        result = faults or result_of(rows, roster, asks=inputs.asks)
        if result is None and inputs.asks:
            result = list(_played_with_no_result(rows)) or None
        if isinstance(result, list):
            problems += result
        else:
            decided.append((rows, result))
    return decided, problems


def _played_with_no_result(rows: Sequence[GameRow]) -> Iterator[Problem]:
    """R4: an error for each row that shows that its game was played, where none says who won."""
    for row in rows:
        signs = [_title(field) for field in _SIGNS_OF_PLAY if getattr(row, field, None)]
        signs += [title for title, figure in row.own_cells().items() if figure]
        if signs:
            yield row.source.error(
                "winner",
                f"{signs[0]} shows that this game was played, but it has no result (R4).",
                f"Under Winner, type the winner's name or draw. If it was not played, clear "
                f"{listed(signs)}.",
            )


def _title(field: str) -> str:
    return field.capitalize().replace("_", " ")


def notes_of(rows: Iterable[GameRow]) -> str:
    """What a game's rows say under Notes."""
    return " / ".join(dict.fromkeys(row.notes for row in rows if row.notes))


def not_yet_played(
    reports: Iterable[GameRow], roster: Roster, settled: Container[frozenset[PlayerId]] = ()
) -> Iterator[Problem]:
    """G2: a warning for each game that has no result. G6 gives one to the players in `settled`."""
    for rows in by_game(reports):
        if has_result(rows):
            continue
        fate = "it counts for nothing (G2)"
        if frozenset(rows[0].players) in settled:
            fate = "Unplayed game on Settings decides it (G2, G6)"
        yield rows[0].source.warning(
            "winner",
            f"{roster.versus(rows[0].players)} has no Winner, so {fate}.",
            "Once it is played, type the winner's name or draw.",
        )


def _faults_between_two(row: Report, roster: Roster) -> Iterator[Problem]:
    if row.player == row.opponent:
        message = f"{roster.name(row.player)} is named as their own opponent."
        yield row.source.error("opponent", message, "Name the other player.")
    elif row.winner and row.winner not in (DRAW, *row.players):
        yield winner_did_not_play(row, row.winner, roster)


def winner_did_not_play(row: GameRow, winner: PlayerId, roster: Roster) -> Problem:
    return row.source.error(
        "winner",
        f"The Winner is {roster.name(winner)}, who did not play in this game.",
        f"Type {listed([*map(roster.name, row.players), 'draw'], 'or')}.",
    )


def _absentees(
    row: GameRow, state: State, roster: Roster, active: set[PlayerId]
) -> Iterator[Problem]:
    if row.late:  # G9: they were there in its own turn
        return
    for who in row.players:
        if who not in active and not is_outsider(who):
            yield row.source.error(row.column_of(who), *why_absent(who, state, roster))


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


def _disagreements(rows: Sequence[GameRowT], agreements: Agreements[GameRowT]) -> Iterator[Problem]:
    if len(rows) == 1:
        return
    for field, said_by in agreements.items():
        if len({said_by(row) for row in rows} - {None}) > 1:
            cells = listed((r.source.cell(field) for r in rows if said_by(r) is not None), most=4)
            message = f"{cells} report the same game but disagree on {_title(field)} (G1)."
            for row in rows:
                rematch = f"If it was a rematch, type {row.game + 1} under Game in the later row."
                yield row.source.error(field, message, f"Make them agree. {rematch}")


def highest(counts: Mapping[str, float]) -> tuple[str, ...]:
    """Those with the highest count. Ties are shared."""
    most = max(counts.values(), default=0)
    return tuple(name for name, count in counts.items() if count == most)
