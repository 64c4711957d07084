"""C16, C19, C20: what is said of gifts, of rolls on a club's tables, and of titles."""

from rules.conquest.gifts import ArmiesResized, Found, Promised, Received, TableRolled
from rules.conquest.state import Awarded
from rules.events import Event
from sheets_sync.rulesets.wording import Wording, log_only, news, personal, place, who, wording_of


@wording_of.register
def _promised(fact: Promised, event: Event) -> Wording:
    return personal(f"{who(fact.player)} got {fact.gift.amount} {fact.gift.gives}.")


@wording_of.register
def _rolled(fact: TableRolled, event: Event) -> Wording:
    return personal(f"{fact.outcome.table}: {fact.outcome.name or fact.total}.")


@wording_of.register
def _received(fact: Received, event: Event) -> Wording:
    gifts = ", ".join(f"{gift.amount} {gift.gives}" for gift in fact.outcome.gifts)
    return personal(f"{who(*fact.outcome.players)} got {gifts}.")


@wording_of.register
def _found(fact: Found, event: Event) -> Wording:
    return news(f"{place(fact.outcome.tile)} gained {fact.outcome.feature}.")


@wording_of.register
def _resized(fact: ArmiesResized, event: Event) -> Wording:
    return log_only(f"{fact.result.table} changed the armies of {who(*fact.sizes)}.")


@wording_of.register
def _awarded(fact: Awarded, event: Event) -> Wording:
    return news(f"{fact.title}: {who(*fact.players) if fact.players else 'nobody'}.")
