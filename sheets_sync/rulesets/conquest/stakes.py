"""C6, C10: the tiles that games are played for, and attacks on them."""

from rules.conquest.attacks import AttackChosen, NoAttack
from rules.conquest.stakes import StakeKept, StakeRefused
from rules.conquest.state import StakeOpened
from rules.events import Event
from sheets_sync.rulesets.wording import (
    Wording,
    doer,
    in_full,
    in_log,
    news,
    personal,
    place,
    who,
    wording_of,
)


@wording_of.register
def _stake_kept(fact: StakeKept, event: Event) -> Wording:
    if not fact.holder:
        return news(f"After the draw, {place(fact.tile)} stayed open.")
    after = in_log(" after the draw") if fact.was_drawn else ""
    return news(f"{doer(fact.holder)} held {place(fact.tile)}{after}.")


@wording_of.register
def _stake_opened(fact: StakeOpened, event: Event) -> Wording:
    after = in_log(" after the draw")
    return news(f"{doer(fact.holder)} lost {place(fact.tile)}{after}, and it was left open.")


@wording_of.register
def _stake_refused(fact: StakeRefused, event: Event) -> Wording:
    is_warned_of = event.cause and not event.cause.unplayed
    why = in_log(f": {fact.why}") if is_warned_of else in_full(f": {fact.why}")
    return news(f"Nothing happened to the stake, {place(fact.tile)}{why}.")


@wording_of.register
def _no_attack(fact: NoAttack, event: Event) -> Wording:
    why = "passed, and made no attack" if fact.passed else "had no tile in reach to attack"
    return personal(f"{who(*event.players)} {why}.")


@wording_of.register
def _attack_chosen(fact: AttackChosen, event: Event) -> Wording:
    by_lot = f", by lot from {event.rolls[0].sides} that were as good" if event.rolls else ""
    player = who(*event.players)
    return personal(f"{place(fact.tile)} was chosen for {player} to attack{in_log(by_lot)}.")
