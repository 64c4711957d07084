"""What the map and chart show of a campaign in which sides hold land."""

from collections import Counter
from collections.abc import Iterator

from rules.board import PlainList
from rules.inputs import Roster
from rules.rows import PlayerId
from rules.territory.inputs import TerritoryInputs
from rules.territory.state import TerritoryState
from rules.words import counted, grouped, listed
from sheets_sync.drawing.colours import Palette, side_colour, side_texture
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Capture, Form, Holder, Key, Scene, Side, Stake, TileLook
from sheets_sync.rulesets.views import Chart, Series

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
