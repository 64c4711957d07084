"""How Au'daan's race stands: its map, its standings and its chart."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.games import highest
from rules.rows import SPACEPORT, PlayerId, Tile
from rules.words import counted, grouped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Line, ranks
from sheets_sync.drawing.colours import Palette
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Key, Runner, Scene, TileLook
from sheets_sync.rulesets.audaan.news import who_won
from sheets_sync.rulesets.views import (
    CHANGE_NOTE,
    NEWCOMER,
    RESULT_HEADINGS,
    Chart,
    Feat,
    Results,
    Series,
    Views,
    climb,
    name_in_standings,
    turn_headings,
)
from sheets_sync.rulesets.wording import Reader

_APOCALYPSE_FILL = "EFA48F"
_SPACEPORT_FILL = "A9CDEE"
_MOST_WINNERS_NAMED = 6
_CUT_OFF = 1_000_000


class RaceViews(Views):
    """Those of Au'daan's `Views` that are not about the open turn."""

    def __init__(self, state: AudaanState, inputs: AudaanInputs) -> None:
        self._state, self._inputs, self._roster = state, inputs, inputs.roster

    def scene(self) -> Scene:
        state, runners, legend = self._state, [], []
        moves = {move.player: move.path for move in state.moves if move.turn == state.last_closed}
        taken: set[str] = set()
        for player in map(self._roster.__getitem__, state.trails):
            label, corner = player.short_name or player.name, state.position(player.id)
            initials, trails = initials_of(label, taken), state.trails[player.id]
            steps, fill = len(moves.get(player.id, ())), self.colours[player.id]
            last_move = trails[-1][-steps - 1 :] if steps else ()
            runners.append(Runner(initials, fill, corner, trails, last_move))
            where = "at" if player.plays_in(state.turn) else "left at"
            legend.append(Key(f"{label}, {where} corner {corner}", fill, initials=initials))
        notes = [Key("End on a corner of the spaceport. Numbers are corners, for your Route.")]
        if state.apocalyptic:
            cost = self._inputs.settings.apocalypse_cost
            notes.append(Key(f"A step that touches the Apocalypse costs {cost}."))
        return Scene(
            {tile: self._look(tile) for tile in self._inputs.tiles},
            runners=runners,
            legend=legend,
            notes=notes,
            last_turn=state.last_closed,
            headline=self._winners() if state.phase == "finished" else "",
        )

    @cached_property
    def colours(self) -> Mapping[PlayerId, Colour]:
        palette = Palette({player.colour for player in self._roster})
        return {
            player: self._roster[player].colour or palette.for_runner(seat)
            for seat, player in enumerate(self._state.trails)
        }

    def result(self) -> list[str]:
        is_over = self._state.phase == "finished"
        return [Reader(self._roster).say(who_won(self._state.winners))] if is_over else []

    def standings(self) -> list[Block]:
        edges, results = self._edges_left(), Results(self._state)
        ranked, ranked_before = _ranks(edges), _ranks(self._edges_a_turn_ago())
        names = {player: name_in_standings(self._roster[player], self._state) for player in ranked}
        rows: list[Line] = []
        for player, rank in ranked.items():
            left: str | int = "cut off" if edges[player] == _CUT_OFF else edges[player]
            change = climb(rank, ranked_before[player]) if player in ranked_before else NEWCOMER
            games = results.of([player])
            rows.append((names[player], rank, left, change, sum(games), *games))
        header = ("Player", "Rank", "Edges left", "Change", "Games", *RESULT_HEADINGS)
        race = Block("The race", [CHANGE_NOTE], header, rows, [self.colours[p] for p in ranked])
        return [race, *self._experience(names)]

    def history(self) -> Block:
        everyone = [self._series(player) for player in _ranks(self._edges_left())]
        return Block(
            "Turn by turn",
            ["Edges left to the spaceport, as each turn closed."],
            ("Player", *turn_headings(len(self._state.progress))),
            [(s.name, *("" if edges is None else edges for edges in s.values)) for s in everyone],
            [series.colour for series in everyone],
        )

    def chart(self) -> Chart:
        series = [self._series(player) for player in _ranks(self._state.progress[-1].edges_left)]
        return Chart("Edges left to the spaceport", series, less_is_better=True)

    def honours(self) -> dict[str, Feat]:
        """The best generals have won the most games, since a race has no land to count."""
        wins = Counter(p for game in self._state.games for p in game.victors if p in self._roster)
        return {"Best general": (highest(wins), counted(max(wins.values(), default=0), "win"))}

    @property
    def _course(self) -> Course:
        return self._inputs.derived(Course)

    def _look(self, tile: Tile) -> TileLook:
        row, effect = self._inputs.tiles[tile], self._state.effects.get(tile)
        look = TileLook(row.name, note=effect.name if effect else "")
        if SPACEPORT in row.features:
            return look._replace(features=(SPACEPORT,), fill=_SPACEPORT_FILL)
        if tile in self._state.apocalyptic:
            return look._replace(features=("Apocalypse",), fill=_APOCALYPSE_FILL)
        return look

    def _winners(self) -> str:
        names = [self._roster[p].short_name or self._roster.name(p) for p in self._state.winners]
        if not names:
            return "Nobody has reached the spaceport"
        return f"{listed(names, most=_MOST_WINNERS_NAMED)} {'wins' if len(names) == 1 else 'win'}"

    def _series(self, player: PlayerId) -> Series:
        edges = [closing.edges_left.get(player) for closing in self._state.progress]
        return Series(self._roster.name(player), self.colours[player], edges)

    def _edges_left(self) -> dict[PlayerId, int]:
        players = self._roster.in_order(self._state.seated)
        return {p: self._course.edges_left.get(self._state.position(p), _CUT_OFF) for p in players}

    def _edges_a_turn_ago(self) -> dict[PlayerId, int]:
        """The same as the last turn opened, for all but those who have only just joined."""
        edges_left, progress = self._course.edges_left, self._state.progress
        return {
            player: progress[-2:][0].edges_left.get(player, edges_left.get(way[0], _CUT_OFF))
            for player, way in self._state.ways.items()
            if player in progress[-1].edges_left or way[-1] not in edges_left
        }

    def _experience(self, names: Mapping[PlayerId, str]) -> Iterator[Block]:
        xp, purchases = self._state.xp, grouped(self._state.purchases, lambda each: each.player)
        totals: list[Line] = []
        bought: list[Line] = []
        for player, name in names.items():
            spent = sum(purchase.cost for purchase in purchases[player])
            totals.append((name, xp[player], spent, xp[player] + spent))
            if items := [f"{each.item or 'unnamed'} ({each.cost})" for each in purchases[player]]:
                bought.append((name, ", ".join(items)))
        header = ("Player", "In hand", "Spent", "Earned")
        yield Block("Experience", (), header, totals, [self.colours[player] for player in names])
        if bought:
            yield Block("Spent on", rows=bought)


def _ranks(edges_left: Mapping[PlayerId, int]) -> dict[PlayerId, int]:
    """Each player's rank, the nearest first."""
    return ranks({player: -left for player, left in edges_left.items()})
