"""How a campaign for territory stands: its map, its chart and its tables."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic

from rules.board import PlainList
from rules.games import highest
from rules.inputs import Inputs
from rules.rows import PlayerId
from rules.territory.state import SettingsT, TerritoryStateT
from rules.territory.turn import LivePlay
from rules.words import counted, grouped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Line
from sheets_sync.drawing.colours import Palette, side_colour, side_texture
from sheets_sync.drawing.scene import (
    Capture,
    Form,
    Holder,
    Key,
    Scene,
    Side,
    Stake,
    TileLook,
    initials_of,
)
from sheets_sync.rulesets import views
from sheets_sync.rulesets.territory.news import best_general, who_won
from sheets_sync.rulesets.wording import Reader

_MOST_WINNERS_NAMED = 4


class LandViews(views.Views, Generic[TerritoryStateT, SettingsT]):
    """Those of the `Views` that are not about the open turn.

    Where everyone plays for themselves, sides and generals are one.
    """

    LIVE: ClassVar[type[LivePlay[Any, Any]]]

    def __init__(self, state: TerritoryStateT, inputs: Inputs[SettingsT]) -> None:
        self._state, self._inputs = state, inputs
        self._settings, self._roster = inputs.settings, inputs.roster
        self._live = self.LIVE(state, inputs)
        self._active = set(inputs.roster.active(state, state.turn))
        self._scores = state.tallies[-1].scores if state.tallies else {}

    def scene(self) -> Scene:
        """The land in its holders' colours. Before set-up: any Owners, or a live draft's picks."""
        state, rows, holders = self._state, self._inputs.tiles, self._holders
        owners = state.owners or {tile: row.owner for tile, row in rows.items()}
        form: Form = "list" if isinstance(self._inputs.board, PlainList) else "territories"
        picker = self._live.next_pick()
        held = {tile: holders.get(owners.get(tile) or "") for tile in rows}
        return Scene(
            {tile: TileLook(row.name, row.features, held[tile]) for tile, row in rows.items()},
            "hexes" if self._settings.is_on_hexes else form,
            self._inputs.board.neighbours,
            {tile: (r.x, r.y) for tile, r in rows.items() if not (r.x is None or r.y is None)},
            captures=[
                Capture(tile, holders.get(loser or ""), is_abandoned=owners[tile] is None)
                for tile, loser in state.previous_owners.items()
            ],
            stakes=[
                Stake(pairing.stake, tuple(holders[p] for p in pairing.players), pairing.is_a_game)
                for pairing in state.pairings
                if pairing.stake
            ],
            legend=list(self._legend(Counter(owners.values()))),
            last_turn=state.last_closed,
            headline=f"{holders[picker].label} picks next" if picker else self._winners(),
        )

    @cached_property
    def colours(self) -> Mapping[PlayerId, Colour]:
        return {player: holder.colour for player, holder in self._holders.items()}

    def result(self) -> list[str]:
        state, tally = self._state, self._state.tallies[-1]
        lines = [who_won(state.winners, tally)] if state.phase == "finished" else []
        if generals := state.best_generals:
            lines.append(best_general(generals, tally.tiles[generals[0]]))
        return list(map(Reader(self._roster).say, lines))

    def standings(self) -> list[Block]:
        sides, generals = self._standings
        heading, who = ("Sides", "Side") if generals else ("Scores", "Player")
        header = who, "Rank", "Score", "Change", *views.RESULT_HEADINGS, "Holds"
        tables = [views.table(heading, [views.CHANGE_NOTE], header, sides)]
        header = "General", "Rank", "Tiles", "Change", *views.RESULT_HEADINGS, "Side"
        return [*tables, views.table("Generals", [], header, generals)] if generals else tables

    def history(self) -> Block:
        sides, generals = self._standings
        whose = "Each side's score and each general's tiles" if generals else "Each player's score"
        return views.turn_by_turn(f"{whose}, as each turn closed.", "", sides + generals)

    def chart(self) -> views.Chart:
        series = []
        for side, (player, *_) in self._by_score.items():
            scores = [tally.scores.get(side) for tally in self._state.tallies]
            colour = self._holders[player].side.colour
            series.append(views.Series(self._roster.side_name(side), colour, scores))
        return views.Chart("Scores", series)

    def honours(self) -> dict[str, views.Feat]:
        """J13's best generals once the campaign is over, and until then those with most tiles."""
        tiles = self._state.tallies[-1].tiles
        best = self._state.best_generals or highest(tiles)
        return {"Best general": (best, counted(tiles.get(best[0], 0) if best else 0, "tile"))}

    @cached_property
    def _standings(self) -> tuple[list[views.Standing], list[views.Standing]]:
        """Those of the sides and, if any has several players, those of the generals."""
        state, roster, results = self._state, self._roster, views.WinsAndLosses(self._state)
        seated, latest = roster.in_order(state.seated), state.tallies[-1]
        members = grouped(seated, roster.side_of.__getitem__)
        has_teams = len(members) < len(seated)
        # The latest tally has those who played the last turn. Anyone else has only just joined.
        veterans = [roster.side_of[player] for player in latest.tiles]

        sides, generals = [], []
        past = [tally.scores for tally in state.tallies]
        for side, cells, values in _ranked(members, veterans, past, "point"):
            player, name = roster[members[side][0]], roster.side_name(side)
            if not has_teams:
                own_side = "" if name == player.name else f" ({name})"
                name = views.name_in_standings(player, state) + own_side
            held = counted(sum(latest.tiles.get(each, 0) for each in members[side]), "tile")
            colour = None if has_teams else self.colours[player.id]
            row = *cells, *results.of(members[side]), held
            sides.append(views.Standing(name, colour, row, values))
        past = [tally.tiles for tally in state.tallies]
        for general, cells, values in _ranked(seated, latest.tiles, past, "tile"):
            name = views.name_in_standings(roster[general], state)
            row = *cells, *results.of([general]), roster.side_name(roster.side_of[general])
            generals.append(views.Standing(name, self.colours[general], row, values))
        return sides, generals if has_teams else []

    @cached_property
    def _holders(self) -> dict[PlayerId, Holder]:
        """Shades of each side's hue. Sides and players come as they were seated, not as listed."""
        state, roster = self._state, self._roster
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

    @cached_property
    def _by_score(self) -> dict[str, list[PlayerId]]:
        """The sides that are on the map, the best first, each with its players."""
        members = grouped(self._holders, self._roster.side_of.__getitem__)
        return dict(sorted(members.items(), key=lambda side: -self._scores.get(side[0], 0)))

    def _legend(self, tiles: Counter[PlayerId | None]) -> Iterator[Key]:
        """The sides by score, each with its players. A player with no allies needs no heading."""
        scores, sides = self._scores, self._by_score.items()
        has_teams = any(holder.side.name != holder.label for holder in self._holders.values())
        counts_tiles = not scores or all(scores.get(side, 0) == tiles[p[0]] for side, p in sides)
        for side, players in sides:
            score = f"score {scores.get(side, 0)}"
            if has_teams:
                name, colour, texture = self._holders[players[0]].side
                yield Key(f"{name}: {score}" if scores else name, colour, texture, heading=True)
            for player in players:
                holder = self._holders[player]
                figure = counted(tiles[player], "tile") if has_teams or counts_tiles else score
                text = f"{holder.label}, {figure}" if any(tiles) else holder.label
                yield Key(text, holder.colour, holder.side.texture, holder.initials)

    def _winners(self) -> str:
        winners = [self._holders[self._by_score[side][0]].side.name for side in self._state.winners]
        names = listed(winners, most=_MOST_WINNERS_NAMED)
        if winners:
            return f"{names} share the victory" if winners[1:] else f"Victory for {names}"
        return "Nobody has won" if self._state.phase == "finished" else ""


def _ranked(
    names: Iterable[str], veterans: Iterable[str], past: Sequence[Mapping[str, int]], unit: str
) -> Iterator[tuple[str, Line, list[int | None]]]:
    """Each name, the best first, with its rank, amount and change, and its amount at each count."""
    now = {name: past[-1].get(name, 0) for name in names}
    before = {name: past[-2:][0].get(name, 0) for name in veterans}
    for name, rank, change in views.ranking(now, before, unit):
        yield name, (rank, now[name], change), [amounts.get(name) for amounts in past]
