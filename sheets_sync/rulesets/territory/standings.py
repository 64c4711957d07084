"""The standings of a campaign for territory: its sides and its generals."""

from collections.abc import Mapping

from rules.rows import PlayerId
from rules.territory.inputs import TerritoryInputs
from rules.territory.state import TerritoryState
from rules.words import counted, grouped, signed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Line, ranks
from sheets_sync.rulesets.views import (
    CHANGE_NOTE,
    NEWCOMER,
    RESULT_HEADINGS,
    Results,
    climb,
    name_in_standings,
    turn_headings,
)


class Standings:
    """The tables of Standings. Where everyone plays for themselves, sides and generals are one."""

    def __init__(
        self, state: TerritoryState, inputs: TerritoryInputs, colours: Mapping[PlayerId, Colour]
    ) -> None:
        self._state, self._roster, self._colours = state, inputs.roster, colours
        seated = self._roster.in_order(state.seated)
        self._members = grouped(seated, self._roster.side_of.__getitem__)
        self._results = Results(state)
        self._has_teams = len(self._members) < len(state.seated)

        latest, earlier = state.tallies[-1], state.tallies[-2:][0]
        self._tiles = {p: latest.tiles.get(p, 0) for p in seated}
        scores = {side: latest.scores.get(side, 0) for side in self._members}
        # The latest tally has those who played the last turn. Anyone else has only just joined.
        earlier_tiles = {player: earlier.tiles.get(player, 0) for player in latest.tiles}
        earlier_sides = {self._roster.side_of[player] for player in latest.tiles}
        earlier_scores = {side: earlier.scores.get(side, 0) for side in earlier_sides}
        self._sides = _ranking(scores, earlier_scores, "point")
        self._generals = _ranking(self._tiles, earlier_tiles, "tile")

    def tables(self) -> list[Block]:
        sides = self._side_table()
        return [sides, self._general_table()] if self._has_teams else [sides]

    def history(self) -> Block:
        tallies = self._state.tallies
        rows: list[Line] = [
            (self._side_name(side), *(tally.scores.get(side, "") for tally in tallies))
            for side in self._sides
        ]
        colours = [self._side_colour(side) for side in self._sides]
        note = "Each player's score, as each turn closed."
        if self._has_teams:
            note = "Each side's score and each general's tiles, as each turn closed."
            for player in self._generals:
                counts = (tally.tiles.get(player, "") for tally in tallies)
                rows.append((self._name(player), *counts))
                colours.append(self._colours[player])
        return Block("Turn by turn", [note], ("", *turn_headings(len(tallies))), rows, colours)

    def _side_table(self) -> Block:
        rows: list[Line] = []
        for side, standing in self._sides.items():
            members = self._members[side]
            tiles = counted(sum(self._tiles[player] for player in members), "tile")
            rows.append((self._side_name(side), *standing, *self._results.of(members), tiles))
        heading, who = ("Sides", "Side") if self._has_teams else ("Scores", "Player")
        header = (who, "Rank", "Score", "Change", *RESULT_HEADINGS, "Holds")
        colours = [self._side_colour(side) for side in self._sides]
        return Block(heading, [CHANGE_NOTE], header, rows, colours)

    def _general_table(self) -> Block:
        rows: list[Line] = []
        for player, standing in self._generals.items():
            side = self._roster.side_name(self._roster.side_of[player])
            rows.append((self._name(player), *standing, *self._results.of([player]), side))
        header = ("General", "Rank", "Tiles", "Change", *RESULT_HEADINGS, "Side")
        return Block("Generals", (), header, rows, [self._colours[p] for p in self._generals])

    def _name(self, player: PlayerId) -> str:
        return name_in_standings(self._roster[player], self._state)

    def _side_name(self, side: str) -> str:
        side_name, player = self._roster.side_name(side), self._members[side][0]
        if self._has_teams:
            return side_name
        is_named_after_them = side_name == self._roster.name(player)
        return self._name(player) if is_named_after_them else f"{self._name(player)} ({side_name})"

    def _side_colour(self, side: str) -> Colour | None:
        return None if self._has_teams else self._colours[self._members[side][0]]


def _ranking(now: Mapping[str, int], before: Mapping[str, int], unit: str) -> dict[str, Line]:
    """Each name's rank, amount and change, best first."""
    ranks_before = ranks(before)

    def change(name: str, rank: int) -> str:
        if name not in before:
            return NEWCOMER
        gain = now[name] - before[name]
        gained = f"{signed(gain)} {unit if abs(gain) == 1 else unit + 's'}" if gain else ""
        return ", ".join(filter(None, [gained, climb(rank, ranks_before[name])]))

    return {name: (rank, now[name], change(name, rank)) for name, rank in ranks(now).items()}
