"""C9, C11, C12: taking tiles with claims, and the rolls for them."""

from rules.conquest.captures import Tried
from rules.conquest.purses import ClaimsLapsed, PurseFilled
from rules.events import Event
from rules.territory.reach import ONES, SIXES
from rules.words import counted
from sheets_sync.rulesets.territory.news import capture_roll_told
from sheets_sync.rulesets.wording import (
    Wording,
    doer,
    if_several,
    in_log,
    log_only,
    news,
    personal,
    place,
    who,
    wording_of,
)


@wording_of.register
def _purse_filled(fact: PurseFilled, event: Event) -> Wording:
    words = f"{who(*event.players)} had {counted(fact.claims, 'claim')} to spend"
    if fact.opponents:
        words += f", from the game against {who(*fact.opponents)}"
    if fact.earned > fact.claims:
        return personal(f"{words} ({fact.earned} were earned, but Most claims is {fact.claims}).")
    return log_only(f"{words}.")


@wording_of.register
def _tried(fact: Tried, event: Event) -> Wording:
    target, tried = fact.target, fact.outcome
    link, verb = ("and", "took") if tried.captured else ("but", "failed to take")
    terms = "unopposed" if fact.is_unopposed else "the stake"
    if target.cost:
        where = "" if target.how == "anywhere" else f"{target.how}, "
        terms = where + counted(target.cost, "claim")
    words = (
        f"{doer(tried.player, link=link)} {verb} {place(target.tile)}{_from_whom(fact, event)}"
        f"{in_log(f' ({terms})')}."
    )
    if event.rolls:
        words += capture_roll_told(event.rolls[0], target)
    if target.doubles_decide and tried.dice in (ONES, SIXES):
        words += in_log(
            " Two sixes always capture." if tried.captured else " Two ones always fail."
        )
    return news(words)


def _from_whom(fact: Tried, event: Event) -> str:
    """Whose the tile was. After "Ann beat Eve", that it was Eve's goes without saying."""
    holder, game = fact.outcome.holder, event.cause
    if not holder:
        was_open = f", which {if_several('were', 'was')} open"
        return was_open if game else in_log(was_open)
    losers = set(game.players).difference(game.victors) if game else set()
    return in_log(f" from {who(holder)}") if losers == {holder} else f" from {who(holder)}"


@wording_of.register
def _claims_lapsed(fact: ClaimsLapsed, event: Event) -> Wording:
    why = "passed" if fact.passed else "had nothing in range"
    player = doer(*event.players, link="but")
    return personal(f"{player} {why}, so {counted(fact.claims, 'claim')} lapsed.")
