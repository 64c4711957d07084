"""G1, G2, G4, R4: from the rows of Results to the games that were played."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from rules.events import Fact, Played, State
from rules.inputs import Inputs, Roster
from rules.problems import Problem
from rules.reports import Arranged, GameRowT, Reports, Result, errors_on, result_of, with_allies
from rules.rows import DRAW, PlayerId, Report, Tile, is_outsider
from rules.words import listed

SUBSTITUTE = "For a substitute, change Player, put the old name under Aliases and clear Last turn."
_SIGNS_OF_PLAY = ("dice", "massacre", "conceded", "score", "opponent_score")


@dataclass(eq=False)
class CountedGame(Generic[GameRowT]):
    """A game that counts, with the rows that report it."""

    players: tuple[PlayerId, ...]
    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    stake: Tile | None = None
    """One that the winner is left to choose is none."""
    margin: float = 0
    rows: Sequence[GameRowT] = ()
    dice_label: str = ""
    """D1: what tells this game's rolls from those of the turn's other games."""

    @property
    def is_for_a_paired_stake(self) -> bool:
        return False

    @property
    def notes(self) -> str:
        return " / ".join(dict.fromkeys(row.notes for row in self.rows if row.notes))

    @property
    def late_from(self) -> int | None:
        """G9: the turn in which it was played, if it counts in a later one."""
        return self.rows[0].turn if self.rows and self.rows[0].late else None


ReportT = TypeVar("ReportT", bound=Report)
GameT = TypeVar("GameT", bound=CountedGame[Any])


class Duel(CountedGame[ReportT], Fact, frozen=False):
    """A game between two."""

    unplayed: bool = False

    @property
    def first(self) -> ReportT:
        return self.rows[0]

    @property
    def members(self) -> tuple[PlayerId, ...]:
        return self.players[:1] if is_outsider(self.players[1]) else self.players

    @property
    def winner(self) -> PlayerId:
        """A player, an outsider or DRAW."""
        return self.winners[0] if self.winners else DRAW

    @property
    def loser(self) -> PlayerId:
        """The one who lost, if the game was not drawn."""
        one, other = self.players
        return other if one in self.winners else one

    @property
    def outcome(self) -> Played:
        result = self.first.closing, self.players[0], self.players[1], self.winner
        return Played(*result, self.late_from, unplayed=self.unplayed, notes=self.notes)


class Results(Generic[GameRowT, GameT]):
    """The open turn's games so far, and what is wrong with the rest of its rows of Results."""

    _game_class: type[GameT]

    def __init__(
        self, state: State, inputs: Inputs[Any], pairings: Sequence[Arranged] = ()
    ) -> None:
        self._state, self._inputs, self._roster = state, inputs, inputs.roster
        self._active = set(inputs.roster.active(state, state.turn))
        reports: Reports[Any] = Reports(inputs, pairings)
        self.problems = reports.problems
        self.fixtures: list[Sequence[GameRowT]] = []
        """The rows of each game that has no result yet."""
        self.late = list(filter(None, map(self._game, reports.late)))
        """G9: they report no pairing, and have been held against their own turn's limit."""
        self.games = list(filter(None, map(self._game, reports.games)))
        """The turn's own, in row order."""

    @property
    def counted(self) -> list[GameT]:
        """All that count in the turn, in the order in which they do."""
        return self.late + self.games

    def not_yet_played(self, settled: Container[frozenset[PlayerId]] = ()) -> Iterator[Problem]:
        """G2: a warning for each fixture. G6 gives a result to the players in `settled`."""
        for row, *_ in self.fixtures:
            fate = "it counts for nothing (G2)"
            if frozenset(row.players) in settled:
                fate = "Unplayed game on Settings decides it (G2, G6)"
            message = f"{self._roster.versus(row.players)} has no Winner, so {fate}."
            remedy = "Once it is played, type the winner's name or draw."
            yield row.source.warning("winner", message, remedy)

    def _game(self, rows: Sequence[GameRowT]) -> GameT | None:
        """G1: the game of these rows, if they are sound, agree and give a result."""
        faults = [fault for row in rows for fault in self._row_faults(row)]
        faults = faults or list(self._disagreements(rows))
        result = faults or result_of(rows, self._roster, asks=self._inputs.asks)
        faults = result if isinstance(result, list) else list(self._game_faults(rows, result))
        if faults:
            self.problems += faults
        elif isinstance(result, Result):
            stake = rows[0].played_for
            return self._game_class(rows[0].players, result.winners, stake, result.margin, rows)
        else:
            self.fixtures.append(rows)
        return None

    def _row_faults(self, row: GameRowT) -> Iterator[Problem]:
        """What is wrong with one row, whatever other rows say."""
        players, name = row.players, self._roster.name
        if len(set(players)) < len(players):
            message = f"{name(max(players, key=players.count))} is named twice in this game."
            yield row.source.error("opponent", message, "Name each player once.")
        elif strangers := [winner for winner in row.winners if winner not in (DRAW, *players)]:
            message = f"The Winner is {name(strangers[0])}, who did not play in this game."
            remedy = f"Type {listed([*map(name, players), 'draw'], 'or')}."
            yield row.source.error("winner", message, remedy)
        for player in players:
            # G9: a late game's players were there in its own turn.
            if not (player in self._active or is_outsider(player) or row.late):
                message, remedy = why_absent(player, self._state, self._roster)
                yield row.source.error(row.column_of(player), message, remedy)

    def _to_agree_on(self, row: GameRowT) -> dict[str, object]:
        """By field, what two reports of one game must both say. None stands for a blank cell."""
        if not row.winners:
            return {"winner": None}
        winners = frozenset(with_allies(row.winners, row.players, self._roster))
        return {"winner": DRAW if DRAW in row.winners else winners}

    def _disagreements(self, rows: Sequence[GameRowT]) -> Iterator[Problem]:
        if len(rows) == 1:
            return
        reports = [(row, self._to_agree_on(row)) for row in rows]
        rematch = f"If it was a rematch, type {rows[0].game + 1} under Game in the later row."
        for field in reports[0][1]:
            filled = [(row, says[field]) for row, says in reports if says[field] is not None]
            if len({said for _, said in filled}) > 1:
                cells = listed((row.source.cell(field) for row, _ in filled), most=4)
                message = f"{cells} report the same game but disagree on {_title(field)} (G1)."
                yield from errors_on(rows, field, message, f"Make them agree. {rematch}")

    def _game_faults(self, rows: Sequence[GameRowT], result: Result | None) -> Iterator[Problem]:
        """R4: an error for each row that shows that its game was played, if none says who won."""
        if result or not self._inputs.asks:
            return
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


class Duels(Results[ReportT, Duel[ReportT]]):
    """The open turn's games, where each is between two."""

    _game_class: type[Duel[Any]] = Duel

    def _game(self, rows: Sequence[ReportT]) -> Duel[ReportT] | None:
        if not self._inputs.asks:  # scores only stood in for a Winner
            rows = [replace(row, score=None, opponent_score=None) for row in rows]
        return super()._game(rows)


def _title(field: str) -> str:
    return field.capitalize().replace("_", " ")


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


def highest(counts: Mapping[str, float]) -> tuple[str, ...]:
    """Those with the highest count. Ties are shared."""
    most = max(counts.values(), default=0)
    return tuple(name for name, count in counts.items() if count == most)
