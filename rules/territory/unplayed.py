"""G6: what becomes of a pairing that no game reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.events import Fact, State
from rules.rows import DRAW, PlayerId
from rules.territory.inputs import TerritoryInputs
from rules.territory.state import Pairing


@dataclass(frozen=True)
class Lapsed(Fact):
    """A pairing that was never played, and counts for nothing."""

    pairing: Pairing


def challenges_reported(
    pairings: Sequence[Pairing], games: Iterable[Sequence[PlayerId]]
) -> list[int | None]:
    """For each game's players, the place of the first unreported challenge between them."""
    waiting: dict[frozenset[PlayerId], list[int]] = {}
    for place, pairing in enumerate(pairings):
        waiting.setdefault(frozenset(pairing.players), []).append(place)
    queues = (waiting.get(frozenset(players)) for players in games)
    return [queue.pop(0) if queue else None for queue in queues]


def to_be_settled(
    unreported: Iterable[Pairing], state: State, inputs: TerritoryInputs
) -> set[frozenset[PlayerId]]:
    """The players of each of these pairings that will not lapse."""
    return {frozenset(p.players) for p in unreported if unplayed_winner(p, state, inputs)}


def unplayed_winner(pairing: Pairing, state: State, inputs: TerritoryInputs) -> PlayerId | None:
    """Who wins a pairing that nobody reported: a player, DRAW, or None if it lapses."""
    if not all(inputs.roster[player].plays_in(state.turn) for player in pairing.players):
        return None
    winners = {
        "draw": DRAW,
        "challenger wins": pairing.challenger,
        "defender wins": pairing.defender,
    }
    return winners.get(inputs.settings.unplayed_game)
