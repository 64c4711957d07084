"""C8: what players earn, and the stocks that they keep."""

from collections.abc import Mapping
from dataclasses import replace

from rules.conquest.gifts import Paid, Payment
from rules.conquest.turn import StockAdjusted
from rules.events import Event
from rules.rows import Quantity
from rules.words import counted, listed
from sheets_sync.rulesets.wording import (
    TIMES,
    Wording,
    doer,
    in_log,
    news,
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


def _payment(payment: Payment) -> str:
    row = payment.row
    if row.is_for_a_feature:
        reason = f"{counted(payment.times, 'tile')} with {row.paid_for}"
    elif row.paid_for == "tile":
        reason = counted(payment.times, "tile")
    elif row.margin:
        reason = f"winning by {row.margin} or more"
    else:
        reason = f"the {row.paid_for}"
    faces = listed(payment.rolls, most=_MOST_ROLLS_SHOWN)
    size = replace(row.amount, number=abs(row.amount.number))
    dice = f" ({size}, rolled {faces})" if payment.rolls else ""
    return f"{Quantity(abs(payment.amount), row.gives)} for {reason}{dice}"


@wording_of.register
def _stock_adjusted(fact: StockAdjusted, event: Event) -> Wording:
    [(stock, change)] = fact.outcome.changes.items()
    player, amount = who(*event.players), Quantity(abs(change), stock)
    deed = f"took {amount} from {player}" if change < 0 else f"gave {amount} to {player}"
    totals = in_log(f", making {quantities(fact.outcome.totals)}")
    return news(f"The organiser {deed}{totals}{fact.row.because}.")
