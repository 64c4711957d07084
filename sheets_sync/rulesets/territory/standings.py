"""How a campaign for territory stands: its map, its chart and its tables."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rules.board import PlainList
from rules.inputs import Roster
from rules.rows import PlayerId
from rules.territory.state import TerritoryInputs, TerritoryState
from rules.words import counted, grouped, listed, signed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Line, ranks
from sheets_sync.drawing.colours import Palette, side_colour, side_texture
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Capture, Form, Holder, Key, Scene, Side, Stake, TileLook
from sheets_sync.rulesets.views import (
    CHANGE_NOTE,
    NEWCOMER,
    RESULT_HEADINGS,
    Chart,
    Results,
    Series,
    climb,
    name_in_standings,
    turn_headings,
)

_MOST_WINNERS_NAMED = 4


class LandMap:
    """The land in its holders' colours. Before set-up: any Owners, or a live draft's picks."""

    def __init__(self, state: TerritoryState, inputs: TerritoryInputs) -> None:
        self._state, self._inputs, self._roster = state, inputs, inputs.roster
        self._scores = state.tallies[-1].scores if state.tallies else {}
        self._owners = state.owners or {tile: row.owner for tile, row in inputs.tiles.items()}
        self.holders = _holders(state, inputs.roster)
        self._sides = {self._roster.side_of[p]: holder.side for p, holder in self.holders.items()}
        self._by_score = sorted(self._sides, key=lambda side: -self._scores.get(side, 0))

    def scene(self, picker: PlayerId | None) -> Scene:
        """The map. `picker` is whoever a live draft is waiting for."""
        state, rows, holders = self._state, self._inputs.tiles, self.holders
        tiles = {
            tile: TileLook(row.name, row.features, holders.get(self._owners.get(tile) or ""))
            for tile, row in rows.items()
        }
        placed = {t: (r.x, r.y) for t, r in rows.items() if not (r.x is None or r.y is None)}
        captures = [
            Capture(tile, holders.get(loser or ""), is_abandoned=self._owners[tile] is None)
            for tile, loser in state.previous_owners.items()
        ]
        stakes = [
            Stake(pairing.stake, tuple(holders[p] for p in pairing.players), pairing.is_a_game)
            for pairing in state.pairings
            if pairing.stake
        ]
        return Scene(
            tiles,
            self._form(),
            self._inputs.board.neighbours,
            placed,
            captures=captures,
            stakes=stakes,
            legend=list(self._legend()),
            last_turn=state.last_closed,
            headline=f"{holders[picker].label} picks next" if picker else self._result(),
        )

    def chart(self) -> Chart:
        series = []
        for side in self._by_score:
            scores = [tally.scores.get(side) for tally in self._state.tallies]
            series.append(Series(self._roster.side_name(side), self._sides[side].colour, scores))
        return Chart("Scores", series)

    def _form(self) -> Form:
        if self._inputs.settings.is_on_hexes:
            return "hexes"
        return "list" if isinstance(self._inputs.board, PlainList) else "territories"

    def _legend(self) -> Iterator[Key]:
        """The sides by score, each with its players. A player with no allies needs no heading."""
        scores, tiles = self._scores, Counter(self._owners.values())
        members = grouped(self.holders, self._roster.side_of.__getitem__)
        has_teams = any(holder.side.name != holder.label for holder in self.holders.values())
        shows_scores = not has_teams and any(
            scores.get(side, 0) != tiles[players[0]] for side, players in members.items() if scores
        )

        for side in self._by_score:
            score = f"score {scores.get(side, 0)}"
            if has_teams:
                name, colour, texture = self.holders[members[side][0]].side
                yield Key(f"{name}: {score}" if scores else name, colour, texture, heading=True)
            for player in members[side]:
                holder = self.holders[player]
                figure = score if shows_scores else counted(tiles[player], "tile")
                text = f"{holder.label}, {figure}" if any(tiles) else holder.label
                yield Key(text, holder.colour, holder.side.texture, holder.initials)

    def _result(self) -> str:
        if self._state.phase != "finished":
            return ""
        winners = [self._sides[side].name for side in self._state.winners]
        names = listed(winners, most=_MOST_WINNERS_NAMED)
        if len(winners) > 1:
            return f"{names} share the victory"
        return f"Victory for {names}" if names else "Nobody has won"


def _holders(state: TerritoryState, roster: Roster) -> dict[PlayerId, Holder]:
    """Shades of each side's hue. Sides and players come as they were seated, not as listed."""
    scored = (side for tally in state.tallies for side in tally.scores)
    numbers = {side: n for n, side in enumerate(dict.fromkeys((*scored, *roster.sides)))}
    first_sides = state.tallies[0].scores if state.tallies else roster.sides
    palette = Palette({player.colour for player in roster}, len(first_sides))
    sizes = Counter(player.side for player in roster)

    tallied = (player for tally in state.tallies for player in tally.tiles)
    waiting = (p.id for p in roster if p.id in state.seated or not state.tallies)
    holders = {}
    taken: set[str] = set()
    for player in map(roster.__getitem__, dict.fromkeys((*tallied, *waiting))):
        label, number = player.short_name or player.name, numbers[player.side]
        name = roster.side_name(player.side)
        fill = player.colour or palette.for_member_of(number)
        side = Side(
            label if name == player.name else name,
            fill if sizes[player.side] == 1 else side_colour(number),
            side_texture(number),
        )
        holders[player.id] = Holder(label, initials_of(label, taken), fill, side)
    return holders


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
