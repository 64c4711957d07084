"""Made-up Joura weeks, for `demo` and `simulate`."""

from random import Random

from rules.joura.inputs import JouraInputs
from rules.joura.state import JouraState
from rules.rows import PlayerId


def likely_games(
    state: JouraState, inputs: JouraInputs, games_each: int, chance: Random
) -> list[tuple[PlayerId, PlayerId]]:
    """The pairings, however keen the club is."""
    active = set(inputs.roster.active(state, state.turn))
    return [pairing.players for pairing in state.pairings if active.issuperset(pairing.players)]
