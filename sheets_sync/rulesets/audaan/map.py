"""What Au'daan's map and chart show."""

from collections import Counter

from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.games import highest
from rules.inputs import Roster
from rules.rows import SPACEPORT, PlayerId, Tile
from rules.words import counted, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import Palette
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Key, Runner, Scene, TileLook
from sheets_sync.rulesets.views import Chart, Series

_APOCALYPSE = "Apocalypse"
_APOCALYPSE_FILL = "EFA48F"
_SPACEPORT_FILL = "A9CDEE"
_MOST_WINNERS_NAMED = 6


def player_colours(state: AudaanState, roster: Roster) -> dict[PlayerId, Colour]:
    """Each player's colour, by order of seating, so that sorting Players repaints nobody."""
    palette = Palette({player.colour for player in roster})
    return {
        player: roster[player].colour or palette.for_runner(seat)
        for seat, player in enumerate(state.trails)
    }


def scene_of(state: AudaanState, inputs: AudaanInputs) -> Scene:
    roster, fills = inputs.roster, player_colours(state, inputs.roster)
    moves = {move.player: move.path for move in state.moves if move.turn == state.last_closed}
    runners, legend = [], []
    taken: set[str] = set()
    for player in map(roster.__getitem__, state.trails):
        label, corner = player.short_name or player.name, state.position(player.id)
        initials, trails = initials_of(label, taken), state.trails[player.id]
        steps = len(moves.get(player.id, ()))
        last_move = trails[-1][-steps - 1 :] if steps else ()
        runners.append(Runner(initials, fills[player.id], corner, trails, last_move))
        where = f"at corner {corner}" if player.plays_in(state.turn) else f"left at corner {corner}"
        legend.append(Key(f"{label}, {where}", fills[player.id], initials=initials))
    cost = inputs.settings.apocalypse_cost
    notes = [
        Key("End on a corner of the spaceport. Numbers are corners, for your Route."),
        *([Key(f"A step that touches the Apocalypse costs {cost}.")] if state.apocalyptic else []),
    ]
    return Scene(
        {tile: _look(tile, state, inputs) for tile in inputs.tiles},
        runners=runners,
        legend=legend,
        notes=notes,
        last_turn=state.last_closed,
        headline=_winners(state, roster) if state.phase == "finished" else "",
    )


def chart_of(state: AudaanState, inputs: AudaanInputs) -> Chart:
    fills, latest = player_colours(state, inputs.roster), state.progress[-1].edges_left
    series = [
        Series(inputs.roster.name(p), fills[p], [c.edges_left.get(p) for c in state.progress])
        for p in sorted(latest, key=latest.__getitem__)
    ]
    return Chart("Edges left to the spaceport", series, less_is_better=True)


def best_generals(state: AudaanState, inputs: AudaanInputs) -> tuple[list[PlayerId], str]:
    """Those who have won the most games, since a race has no land to count."""
    wins = Counter(p for game in state.games for p in game.victors if p in inputs.roster)
    return list(highest(wins)), counted(max(wins.values(), default=0), "win")


def _look(tile: Tile, state: AudaanState, inputs: AudaanInputs) -> TileLook:
    row, effect = inputs.tiles[tile], state.effects.get(tile)
    look = TileLook(row.name, note=effect.name if effect else "")
    if SPACEPORT in row.features:
        return look._replace(features=(SPACEPORT,), fill=_SPACEPORT_FILL)
    if tile in state.apocalyptic:
        return look._replace(features=(_APOCALYPSE,), fill=_APOCALYPSE_FILL)
    return look


def _winners(state: AudaanState, roster: Roster) -> str:
    names = [roster[player].short_name or roster.name(player) for player in state.winners]
    if not names:
        return "Nobody has reached the spaceport"
    return f"{listed(names, most=_MOST_WINNERS_NAMED)} {'wins' if len(names) == 1 else 'win'}"
