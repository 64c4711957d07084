"""C13: building on the map, and buying things off it."""

from rules.conquest.building import Bought, BuildTried
from rules.conquest.state import Razed
from rules.events import Event
from rules.words import listed
from sheets_sync.rulesets.conquest.stocks import quantities
from sheets_sync.rulesets.wording import (
    Wording,
    doer,
    in_full,
    in_log,
    news,
    place,
    roll_told,
    who,
    wording_of,
)


@wording_of.register
def _build_tried(fact: BuildTried, event: Event) -> Wording:
    (player,), what = event.players, f"the {fact.feature} on {place(fact.tile)}"
    roll = roll_told(event.rolls[0], fact.needs) if fact.needs else ""
    if not fact.outcome:
        return news(f"{who(player)} paid {fact.price}, but failed to build {what}.{roll}")
    instead = f", in place of the {listed(fact.outcome.replaces)}" if fact.outcome.replaces else ""
    price = in_log(f", for {fact.price}", player)
    return news(f"{who(player)} built {what}{in_full(instead)}{price}.{roll}")


@wording_of.register
def _razed(fact: Razed, event: Event) -> Wording:
    return news(f"{doer(*event.players)} razed the {listed(fact.features)} on {place(fact.tile)}.")


@wording_of.register
def _bought(fact: Bought, event: Event) -> Wording:
    outcome = fact.outcome
    cost = quantities({stock: -change for stock, change in outcome.changes.items()})
    item = f" on {outcome.item}" if outcome.item else ""
    left = in_log(f", leaving {quantities(outcome.totals)}")
    return news(f"{who(outcome.player)} spent {cost}{item}{left}.")
