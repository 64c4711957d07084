"""G6: what becomes of a pairing that no game reports."""

from collections.abc import Iterable, Sequence
from itertools import chain

from rules.dice import Roll, roll_off
from rules.events import Fact, State
from rules.rows import DRAW, PlayerId
from rules.territory.inputs import TerritoryInputs
from rules.territory.state import Pairing, TerritoryClosing


class Lapsed(Fact):
    """A pairing that was never played, and counts for nothing."""

    pairing: Pairing


class RolledOff(Fact):
    """A pairing that was never played is settled by dice."""

    rolls: dict[PlayerId, tuple[Roll, ...]]
    """The winner's first."""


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
    return {frozenset(p.players) for p in unreported if not lapses(p, state, inputs)}


def lapses(pairing: Pairing, state: State, inputs: TerritoryInputs) -> bool:
    """Whether the pairing counts for nothing if nobody reports it."""
    roster, rule = inputs.roster, inputs.settings.unplayed_game
    someone_has_left = not all(roster[player].plays_in(state.turn) for player in pairing.players)
    are_allies_by_now = len(roster.teams(pairing.players)) < 2
    lacks_a_defender = rule in ("defender wins", "roll off") and not pairing.defender
    return rule == "lapses" or someone_has_left or are_allies_by_now or lacks_a_defender


def unplayed_winner(closing: TerritoryClosing, pairing: Pairing, dice_label: str) -> PlayerId:
    """Who wins an unreported pairing that does not lapse, or DRAW. A roll off is told."""
    rule = closing.settings.unplayed_game
    challenger, defender = pairing.challenger, pairing.defender
    if rule == "draw":
        return DRAW
    if rule == "challenger wins" or not defender:
        return challenger
    if rule == "defender wins":
        return defender

    def roll(player: PlayerId, attempt: int) -> Roll:
        other = defender if player == challenger else challenger
        return closing.roll("unplayed", player, other, dice_label, attempt)

    rolls = roll_off([challenger, defender], roll)
    closing.tell(RolledOff(rolls), "G6, D3", pairing.players, rolls=chain(*rolls.values()))
    return next(iter(rolls))
