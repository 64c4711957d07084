"""What the map and chart show of a campaign in which sides hold land."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rules.board import PlainList
from rules.games import highest
from rules.inputs import Roster
from rules.rows import Player, PlayerId, Tile
from rules.territory.inputs import TerritoryInputs
from rules.territory.live import LivePlay
from rules.territory.state import TerritoryState
from rules.words import counted, grouped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import Palette, side_colour, side_texture
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Capture, Form, Holder, Key, Scene, Side, Stake, TileLook
from sheets_sync.rulesets.views import Chart, Series

_MOST_WINNERS_NAMED = 4


def player_colours(state: TerritoryState, roster: Roster) -> dict[PlayerId, Colour]:
    """Shades of each side's hue, in the order of seating, so sorting Players repaints nobody."""
    numbers = _side_numbers(state, roster)
    first_sides = state.tallies[0].scores if state.tallies else roster.sides
    palette = Palette({player.colour for player in roster}, len(first_sides))
    return {
        player.id: player.colour or palette.for_member_of(numbers[player.side])
        for player in _as_seated(state, roster)
    }


def holders_of(state: TerritoryState, roster: Roster) -> dict[PlayerId, Holder]:
    fills, numbers = player_colours(state, roster), _side_numbers(state, roster)
    sizes = Counter(player.side for player in roster)
    holders = {}
    taken: set[str] = set()
    for player in _as_seated(state, roster):
        label, number = player.short_name or player.name, numbers[player.side]
        name = roster.side_name(player.side)
        side = Side(
            label if name == player.name else name,
            fills[player.id] if sizes[player.side] == 1 else side_colour(number),
            side_texture(number),
        )
        holders[player.id] = Holder(label, initials_of(label, taken), fills[player.id], side)
    return holders


def land_scene(state: TerritoryState, inputs: TerritoryInputs, live: LivePlay) -> Scene:
    """What the map shows.

    Before set-up it has any Owners that are typed, or the picks of a live draft.
    """
    roster, rows = inputs.roster, inputs.tiles
    holders = holders_of(state, roster)
    owners = state.owners or {tile: row.owner for tile, row in rows.items()}
    tiles = {
        tile: TileLook(row.name, row.features, holders.get(owners.get(tile) or ""))
        for tile, row in rows.items()
    }
    placed = {t: (row.x, row.y) for t, row in rows.items() if not (row.x is None or row.y is None)}
    captures = [
        Capture(tile, holders.get(loser or ""), is_abandoned=owners[tile] is None)
        for tile, loser in state.previous_owners.items()
    ]
    stakes = [
        Stake(pairing.stake, tuple(holders[p] for p in pairing.players), pairing.is_a_game)
        for pairing in state.pairings
        if pairing.stake
    ]
    picker = live.next_pick(state, inputs)
    picking = picker and f"{holders[picker].label} picks next"
    return Scene(
        tiles,
        _form(inputs),
        inputs.board.neighbours,
        placed,
        captures=captures,
        stakes=stakes,
        legend=list(_legend(state, roster, holders, owners)),
        last_turn=state.last_closed,
        headline=picking or _result(state, roster, holders),
    )


def chart_of(state: TerritoryState, inputs: TerritoryInputs) -> Chart:
    roster, scores = inputs.roster, state.tallies[-1].scores
    sides = _sides(roster, holders_of(state, roster))
    series = [
        Series(roster.side_name(s), sides[s].colour, [t.scores.get(s) for t in state.tallies])
        for s in sorted(sides, key=lambda side: -scores.get(side, 0))
    ]
    return Chart("Scores", series)


def best_generals(state: TerritoryState, inputs: TerritoryInputs) -> tuple[list[PlayerId], str]:
    """J13's once the campaign is over, and until then those who hold the most tiles."""
    tiles = state.tallies[-1].tiles
    best = list(state.best_generals or highest(tiles))
    return best, counted(tiles.get(best[0], 0) if best else 0, "tile")


def _as_seated(state: TerritoryState, roster: Roster) -> list[Player]:
    counted_so_far = (player for tally in state.tallies for player in tally.tiles)
    waiting = (p.id for p in roster if p.id in state.seated or not state.tallies)
    return [roster[player] for player in dict.fromkeys((*counted_so_far, *waiting))]


def _side_numbers(state: TerritoryState, roster: Roster) -> dict[str, int]:
    """Each side's number from 0, as they were listed at set-up or have joined since."""
    counted_so_far = (side for tally in state.tallies for side in tally.scores)
    return {side: n for n, side in enumerate(dict.fromkeys((*counted_so_far, *roster.sides)))}


def _sides(roster: Roster, holders: Mapping[PlayerId, Holder]) -> dict[str, Side]:
    return {roster.side_of[player]: holder.side for player, holder in holders.items()}


def _form(inputs: TerritoryInputs) -> Form:
    if inputs.settings.is_on_hexes:
        return "hexes"
    return "list" if isinstance(inputs.board, PlainList) else "territories"


def _legend(
    state: TerritoryState,
    roster: Roster,
    holders: Mapping[PlayerId, Holder],
    owners: Mapping[Tile, PlayerId | None],
) -> Iterator[Key]:
    """The sides by score, each with its players. A player with no allies needs no heading."""
    scores = state.tallies[-1].scores if state.tallies else {}
    tiles = Counter(owners.values())
    members = grouped(holders, roster.side_of.__getitem__)
    has_teams = any(holder.side.name != holder.label for holder in holders.values())
    shows_scores = not has_teams and any(
        scores.get(side, 0) != tiles[players[0]] for side, players in members.items() if scores
    )

    for side in sorted(members, key=lambda side: -scores.get(side, 0)):
        score = f"score {scores.get(side, 0)}"
        if has_teams:
            name, colour, texture = holders[members[side][0]].side
            yield Key(f"{name}: {score}" if scores else name, colour, texture, heading=True)
        for player in members[side]:
            holder = holders[player]
            figure = score if shows_scores else counted(tiles[player], "tile")
            text = f"{holder.label}, {figure}" if any(tiles) else holder.label
            yield Key(text, holder.colour, holder.side.texture, holder.initials)


def _result(state: TerritoryState, roster: Roster, holders: Mapping[PlayerId, Holder]) -> str:
    if state.phase != "finished":
        return ""
    sides = _sides(roster, holders)
    names = listed([sides[side].name for side in state.winners], most=_MOST_WINNERS_NAMED)
    if len(state.winners) > 1:
        return f"{names} share the victory"
    return f"Victory for {names}" if names else "Nobody has won"
