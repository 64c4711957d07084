"""C8, C16: paying what is due as a turn closes: stocks, tables, and gifts that count later."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.conquest.earnings import Due
from rules.conquest.play import Play
from rules.conquest.roll_tables import roll_on_table
from rules.conquest.state import Gift, Granted, StockReason, StocksChanged
from rules.conquest.tables import Earning
from rules.dice import Roll
from rules.events import Fact
from rules.rows import PlayerId


class Payment(NamedTuple):
    """What one row of Earnings came to."""

    row: Earning
    times: int
    amount: int
    rolls: tuple[Roll, ...]


class Paid(Fact):
    """A player's stocks change by these payments."""

    payments: tuple[Payment, ...]
    outcome: StocksChanged


class Promised(Fact):
    """A row of Earnings gives what counts later: claims, army points, banners, or tiles to lose."""

    row: Earning
    times: int
    gift: Gift


def pay(play: Play, dues: Iterable[Due], reason: StockReason, players: Iterable[PlayerId]) -> None:
    """Pay the dues in their order, and then each of these players' stocks in one sum."""
    stocks: defaultdict[PlayerId, list[Due]] = defaultdict(list)
    for due in dues:
        row, times = due.row, len(due.occasions)
        if row.is_a_table:
            for result in roll_on_table(play, due, [due.player]):
                claims = (gift.amount.number for gift in result.gifts if gift.is_for_one_game)
                play.earnings.claims[due.game, due.player] += int(sum(claims))
        elif row.gives_a_stock:
            stocks[due.player].append(due)
        else:
            gift = due.gift(row.gives, row.amount.times(times), play.state.turn)
            if gift.amount.number and gift.turn <= play.settings.turns and not gift.is_for_one_game:
                granted = Granted((due.player,), (gift,))
                play.tell(Promised(row, times, gift), "C16", [due.player], granted)
    for player in players:
        if player in stocks:
            _pay_stocks(play, player, reason, stocks[player])


def _pay_stocks(play: Play, player: PlayerId, reason: StockReason, dues: Sequence[Due]) -> None:
    payments = tuple(_payment(play, due) for due in dues)
    changes: Counter[str] = Counter()
    for payment in payments:
        changes[payment.row.gives] += payment.amount
    outcome = play.state.stock_change(player, reason, changes)
    rolls = (roll for payment in payments for roll in payment.rolls)
    play.tell(Paid(payments, outcome), "C8", [player], outcome, rolls)


def _payment(play: Play, due: Due) -> Payment:
    amount, times = due.row.amount, len(due.occasions)
    if not amount.dice:
        return Payment(due.row, times, times * int(amount.number), ())
    purposes = (play.earnings.purpose("earnings", due, each) for each in due.occasions)
    rolls = tuple(play.roll(amount, purpose) for purpose in purposes)
    return Payment(due.row, times, sum(amount.rolled(roll.faces) for roll in rolls), rolls)
