"""A8: a player who has not played can be pushed back."""

from collections.abc import Mapping

from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.movement_points import Earnings
from rules.audaan.state import AudaanState, PushedBack
from rules.events import Journal
from rules.rows import PlayerId


def push_back(
    journal: Journal[AudaanState], inputs: AudaanInputs, earned: Mapping[PlayerId, Earnings]
) -> None:
    roster = inputs.roster
    named_by: dict[PlayerId, set[PlayerId]] = {}
    for pusher, order in inputs.orders(AudaanOrder, "push_back").items():
        for player in order.push_back:
            if player == pusher:
                message = f"{roster.name(pusher)} cannot push themselves back (A8)."
                journal.problems.append(order.source.warning("push_back", message, "Name a rival."))
            elif pusher in earned and player in earned:
                named_by.setdefault(player, set()).add(pusher)

    for player in roster.in_order(named_by):
        way, outcome = journal.state.ways[player], None
        if earned[player].games:
            result = "has played, and stands firm"
        elif len(way) == 1:
            result = "has no game that counts, but has nowhere to go back to"
        else:
            result = f"has no game that counts, and goes back {way[-1]} → {way[-2]}"
            outcome = PushedBack(player, way[:-1])
        pushers = roster.in_order(named_by[player])
        text = f"{roster.name(player)}, pushed by {roster.listed(pushers, most=5)}, {result}."
        journal.tell(text, "A8", [player, *pushers], outcome)
