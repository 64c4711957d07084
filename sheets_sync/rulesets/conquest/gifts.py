"""C16, C19: what is said of gifts, and of rolls on a club's tables."""

from collections.abc import Sequence
from dataclasses import replace

from rules.conquest.gifts import ArmiesResized, Found, Promised, Received, TableRolled
from rules.conquest.inputs import CLAIMS, NOT_STOCKS, TILES
from rules.conquest.state import Gift
from rules.events import Event
from rules.words import listed
from sheets_sync.rulesets.conquest.stocks import amount_in_words, occasions_told
from sheets_sync.rulesets.wording import (
    STOP,
    TIMES,
    Wording,
    doer,
    in_full,
    in_log,
    log_only,
    news,
    personal,
    place,
    who,
    wording_of,
)


def as_sentences(text: str) -> str:
    """A club's own Text on one line, and with a stop at its end."""
    lines = (line if line[-1] in ".!?…:\"')" else f"{line}." for line in text.splitlines() if line)
    return " ".join(lines)


def _gave_or_cost(to_whom: str, gifts: Sequence[Gift]) -> str:
    """The end of a sentence: "gave Ann 10 gold, and cost Ann 5% army points for turn 3"."""
    gains = [_gift_told(gift) for gift in gifts if gift.amount.number >= 0]
    losses = [_gift_told(gift) for gift in gifts if gift.amount.number < 0]
    deeds = (("gave", gains), ("cost", losses))
    return ", and ".join(f"{verb} {to_whom} {listed(each)}" for verb, each in deeds if each)


def _gift_told(gift: Gift) -> str:
    what = amount_in_words(replace(gift.amount, number=abs(gift.amount.number)), gift.gives)
    if gift.is_for_one_game:
        return what if gift.gives == CLAIMS else f"{what} for this game"
    if gift.gives == TILES:
        return f"{what} at the end of turn {gift.turn}"
    return f"{what} for turn {gift.turn}" if gift.gives in NOT_STOCKS else what


@wording_of.register
def _promised(fact: Promised, event: Event) -> Wording:
    reason = occasions_told(fact.row, fact.times)
    deed = _gave_or_cost(who(fact.player), [fact.gift])
    return personal(f"{reason[0].upper()}{reason[1:]} {deed}.")


@wording_of.register
def _table_rolled(fact: TableRolled, event: Event) -> Wording:
    rolled = fact.outcome
    dice = f"rolled {event.rolls[0]} on {fact.dice}" if event.rolls else ""
    result = rolled.name + in_log(dice and f" ({dice})")
    if not rolled.name:
        result = f"{fact.total}{in_log(dice and f' ({dice})')}"
    text = in_full(rolled.text and f" {as_sentences(rolled.text)}")
    to_whom = who(*rolled.players) if rolled.players else "everyone"
    gifts = f" That {_gave_or_cost(to_whom, fact.gifts)}." if fact.gifts else ""
    if not rolled.players:
        return news(f"{rolled.table}: {result}.{text}{gifts}")
    if rolled.pairing is not None:  # letters have it with the game
        stake = f", for {place(rolled.tile)}" if rolled.tile else ""
        told = f"{rolled.table}, in the game of {to_whom}{stake}: {result}.{text}{gifts}"
        return log_only(told)
    tile = f" for {place(rolled.tile)}" if rolled.tile and not fact.row.is_for_a_game else ""
    lead = f"{doer(*rolled.players)} rolled on {rolled.table}{tile}"
    return personal(f"{lead}: {result}{TIMES}.{text}{gifts}")


@wording_of.register
def _received(fact: Received, event: Event) -> Wording:
    amounts = listed(map(_gift_told, fact.gifts))
    rolls = in_log(f" (rolled {listed(event.rolls)})")
    verb = "lost" if all(gift.amount.number < 0 for gift in fact.gifts) else "got"
    if len({gift.amount.number < 0 for gift in fact.gifts}) > 1:
        amounts = listed(amount_in_words(gift.amount, gift.gives) for gift in fact.gifts)
    source = fact.result.name or fact.result.table
    return personal(f"{doer(*event.players)} {verb} {amounts} by {source}{rolls}.")


@wording_of.register
def _found(fact: Found, event: Event) -> Wording:
    built = fact.outcome
    instead = f", in place of {listed(built.replaces)}" if built.replaces else ""
    return news(f"{doer(built.player)} found {built.feature} on {place(built.tile)}{instead}{STOP}")


@wording_of.register
def _armies_resized(fact: ArmiesResized, event: Event) -> Wording:
    sizes = "; ".join(f"{who(player)} {size.points}" for player, size in fact.sizes.items())
    return log_only(f"Points, with {fact.result.name or fact.result.table}: {sizes}.")
