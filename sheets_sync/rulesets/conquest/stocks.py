"""C8: what players earn, and the stocks that they keep."""

from collections.abc import Mapping
from dataclasses import replace

from rules.conquest.gifts import Paid, Payment
from rules.conquest.inputs import NOT_STOCKS, Amount, Earning
from rules.events import Event
from rules.rows import Quantity
from rules.words import counted, listed, ordinal
from sheets_sync.rulesets.wording import (
    TIMES,
    Wording,
    doer,
    in_log,
    personal,
    who,
    wording_of,
)

_MOST_ROLLS_SHOWN = 12


def quantities(amounts: Mapping[str, int]) -> str:
    """Some stocks in words: "3 score and 120 gold"."""
    return listed(Quantity(amount, stock) for stock, amount in amounts.items())


@wording_of.register
def _paid(fact: Paid, event: Event) -> Wording:
    gains = [_payment(payment) for payment in fact.payments if payment.amount >= 0]
    losses = [_payment(payment) for payment in fact.payments if payment.amount < 0]
    deeds = [f"earned {listed(gains)}"] if gains else []
    if losses:
        deeds.append(f"lost {listed(losses)}")
    words = ", and ".join(deeds)
    totals = in_log(f", making {quantities(fact.outcome.totals)}")
    if fact.outcome.reason == "capture":
        return personal(f"{doer(*event.players)} {words}{TIMES}{totals}.")
    return personal(f"{who(*event.players)} {words}{totals}.")


def amount_in_words(amount: Amount, gives: str) -> str:
    """So much of something: "1 claim", "5% army points" or "2D6 gold"."""
    is_one = abs(amount.number) == 1 and not (amount.dice or amount.is_percent)
    return f"{amount} {gives.removesuffix('s') if is_one and gives in NOT_STOCKS else gives}"


def occasions_told(row: Earning, times: int) -> str:
    """What a row was paid for so many times: "the win", "3 tiles with Mine" or "10 under Kills"."""
    counted_up = times * row.per
    if row.tally_on:
        return f"{counted_up} under {row.paid_for}"
    if row.occasion == "tile":
        return counted(counted_up, "tile") + (
            f" with {row.paid_for}" if row.is_for_a_feature else ""
        )
    if row.per > 1:
        return f"every {ordinal(row.per)} {row.paid_for}"
    return f"winning by {row.margin} or more" if row.margin else f"the {row.paid_for}"


def _payment(payment: Payment) -> str:
    row, reason = payment.row, occasions_told(payment.row, payment.times)
    faces = listed(payment.rolls, most=_MOST_ROLLS_SHOWN)
    size = replace(row.amount, number=abs(row.amount.number))
    dice = f" ({size}, rolled {faces})" if payment.rolls else ""
    return f"{Quantity(abs(payment.amount), row.gives)} for {reason}{dice}"
