"""Made-up Au'daan weeks, for `demo` and `simulate`."""

from random import Random

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.rows import PlayerId


def likely_games(
    state: AudaanState, inputs: AudaanInputs, games_each: int, chance: Random
) -> list[tuple[PlayerId, PlayerId]]:
    """Rivals for a corner play each other first. Then each round pairs everyone at random."""
    players = inputs.roster.active(state, state.turn)
    games = [(rivals[0], rivals[1]) for rivals in contests(state, players, Course(inputs)).values()]
    busy = {player for game in games for player in game}
    for _ in range(games_each if state.phase == "open" else 0):
        free = [player for player in players if player not in busy]
        chance.shuffle(free)
        games += zip(free[::2], free[1::2], strict=False)
        busy = set()
    return games
