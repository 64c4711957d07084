"""J13: scores, the winning side and the best general."""

from collections.abc import Mapping, Sequence

from rules.board import Tile
from rules.events import Journal, Reached
from rules.inputs import Roster
from rules.joura.inputs import JouraInputs
from rules.joura.sides import sides_of
from rules.joura.state import BestGenerals, JouraState, Tally
from rules.joura.terrain import Ground
from rules.rows import PlayerId
from rules.words import counted, listed


def count_up(
    journal: Journal[JouraState], inputs: JouraInputs, before: Mapping[Tile, PlayerId | None]
) -> None:
    state, ground = journal.state, Ground(inputs)
    scores = dict.fromkeys(sides_of(inputs.roster), 0)
    for tile, owner in state.owners.items():
        if owner:
            scores[inputs.roster[owner].side] += ground.worth(tile)
    counts = state.tile_counts()
    tiles = {player.id: counts[player.id] for player in inputs.roster if player.id in state.seated}
    changed = {tile: owner for tile, owner in before.items() if state.owners[tile] != owner}
    text = f"Score: {', '.join(f'{side} {score}' for side, score in scores.items())}."
    journal.tell(text, "J13", (), Tally(scores, tiles, changed))


def declare_winners(journal: Journal[JouraState], inputs: JouraInputs) -> None:
    state, tally = journal.state, journal.state.tallies[-1]
    sides = _highest(tally.scores)
    journal.tell(side_verdict(sides, tally), "J13", (), Reached("finished", state.turn, sides))
    if generals := _highest({p: tally.tiles[p] for p in inputs.roster.active(state, state.turn)}):
        text = general_verdict(generals, tally, inputs.roster)
        journal.tell(text, "J13", generals, BestGenerals(generals))


def side_verdict(sides: Sequence[str], tally: Tally) -> str:
    score = " to ".join(map(str, sorted(tally.scores.values(), reverse=True)))
    verdict = "wins the campaign" if len(sides) == 1 else "share the victory"
    return f"{listed(sides)} {verdict}, {score}."


def general_verdict(generals: Sequence[PlayerId], tally: Tally, roster: Roster) -> str:
    title = "Best general" if len(generals) == 1 else "Best generals"
    return f"{title}: {roster.listed(generals)}, with {counted(tally.tiles[generals[0]], 'tile')}."


def _highest(counts: Mapping[str, int]) -> tuple[str, ...]:
    """Ties are shared."""
    most = max(counts.values(), default=0)
    return tuple(name for name, count in counts.items() if count == most)
