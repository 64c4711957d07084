"""J13, C15: scores, the winning side and the best general."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from rules.events import Fact, Journal, Reached
from rules.games import highest
from rules.rows import PlayerId, Tile
from rules.territory.inputs import TerritoryInputs
from rules.territory.state import BestGenerals, Tally, TerritoryState, TerritoryStateT


@dataclass(frozen=True)
class Victory(Fact):
    """The sides that have won, and the final count."""

    sides: tuple[str, ...]
    tally: Tally


@dataclass(frozen=True)
class BestGeneral(Fact):
    """The players with most tiles, and the final count."""

    players: tuple[PlayerId, ...]
    tally: Tally


def count_up(
    state: TerritoryState,
    before: TerritoryState,
    inputs: TerritoryInputs,
    worth: Callable[[Tile], int],
    earned: Mapping[PlayerId, int] = {},
) -> Tally:
    """Each side's score: the Worth of its tiles, and any score that its players have earned."""
    roster = inputs.roster
    scores = dict.fromkeys(roster.sides, 0)
    for tile, owner in state.owners.items():
        if owner:
            scores[roster.side_of[owner]] += worth(tile)
    for player, score in earned.items():
        scores[roster.side_of[player]] += score
    counts = state.tile_counts()
    tiles = {player.id: counts[player.id] for player in roster if player.id in state.seated}
    was = before.owners if before.is_running else {}
    changed = {tile: owner for tile, owner in was.items() if state.owners[tile] != owner}
    return Tally(scores, tiles, changed)


def declare_winners(
    journal: Journal[TerritoryStateT], inputs: TerritoryInputs, contenders: Iterable[str], rule: str
) -> None:
    """End the campaign, in favour of the highest of these sides."""
    state, tally = journal.state, journal.state.tallies[-1]
    sides = highest({side: tally.scores[side] for side in contenders})
    journal.tell(Victory(sides, tally), rule, (), Reached("finished", state.turn, sides))
    if generals := highest({p: tally.tiles[p] for p in inputs.roster.active(state, state.turn)}):
        journal.tell(BestGeneral(generals, tally), rule, generals, BestGenerals(generals))
