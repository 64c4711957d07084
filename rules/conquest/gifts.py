"""C8, C16, C19: paying what is due: stocks, gifts that wait for their moment, and table rolls."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rules.conquest.armies import Armies
from rules.conquest.claims import Reach
from rules.conquest.closing import Closing
from rules.conquest.earnings import Due, Earnings
from rules.conquest.games import Game
from rules.conquest.inputs import ARMY_POINTS, CLAIMS, NOT_STOCKS, SCORE, TILES, Amount, Earning
from rules.conquest.roll_tables import RollTable, roll_tables
from rules.conquest.state import (
    FacesKept,
    Gift,
    Granted,
    Resized,
    RolledOn,
    ScoresMoved,
    StockReason,
    StocksChanged,
)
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


class TableRolled(Fact):
    """A roll on a table, and the row of Earnings that called for it."""

    row: Earning
    table: RollTable
    total: int
    gifts: tuple[Gift, ...]
    """As the table has them, so an Amount may be dice."""
    outcome: RolledOn


class Received(Fact):
    """What the dice came to, in the Amounts of the table's result that has this name."""

    result: str
    gifts: tuple[Gift, ...]


class _Giver:
    """Rolls on tables as a turn opens, or as it closes, and gives what they say."""

    opens: bool

    def __init__(self, closing: Closing) -> None:
        self._closing, self._state, self._inputs = closing, closing.state, closing.inputs
        self.earnings = Earnings(closing.state, closing.inputs)

    def _purpose(self, due: Due, word: str) -> tuple[object, ...]:
        """D1: a row's dice go by what it says. Rows that say the same are counted off."""
        row = due.row
        says = row.paid_for, row.gives, row.amount, self.earnings.number_among_alike(row)
        return self._state.turn, word, due.player, *says

    def _roll(self, amount: Amount, *purpose: object, typed: deque[int] | None = None) -> Roll:
        return self._closing.dice.roll(*purpose, count=amount.dice, sides=amount.sides, table=typed)

    def _roll_on_table(
        self, due: Due, players: Sequence[PlayerId], pairing: int | None = None
    ) -> Iterator[TableRolled]:
        """Make and tell each roll that is due, and give its gifts. With no players, to everyone."""
        table = roll_tables(self._inputs)[due.row.gives]
        typed = self._closing.table.waiting(table.name, due.player, opens=self.opens)
        receivers = players or self._inputs.roster.active(self._state, self._state.turn)
        for occasion, number in product(due.occasions, range(1, int(due.row.amount.number) + 1)):
            purpose = *self._purpose(due, "table"), due.label(occasion), number
            roll = self._roll(table.roll, *purpose, typed=typed)
            total = table.roll.rolled(roll.faces)
            rows = table.rows_for(total)
            rolled = RolledOn(
                turn=self._state.turn,
                table=table.name,
                players=tuple(players),
                tile=str(occasion) if due.row.occasion == "tile" else due.tile,
                dice=roll.faces,
                name=next((row.name for row in rows if row.name), ""),
                text="\n".join(row.text for row in rows if row.text),
                opens=self.opens,
                pairing=pairing,
            )
            giving = [row for row in rows if row.gives and not row.is_a_feature]
            gifts = tuple(self._gift(row.gives, row.amount, due) for row in giving)
            fact = TableRolled(due.row, table, total, gifts, rolled)
            self._closing.tell(fact, "C19", players, rolled, [roll] if roll.faces else [])
            self._give(fact, receivers, purpose)
            yield fact

    def _give(
        self, result: TableRolled, players: Sequence[PlayerId], purpose: Sequence[object]
    ) -> None:
        """Give each of the players the result's gifts. Each rolls for an Amount in dice."""
        if plain := tuple(gift for gift in result.gifts if not gift.amount.dice):
            self._closing.note(Granted(tuple(players), plain))
        by_dice = [gift for gift in result.gifts if gift.amount.dice]
        for player in players if by_dice else []:
            gifts, rolls = [], []
            for place, gift in enumerate(by_dice):
                rolls.append(self._roll(gift.amount, *purpose, player, place))
                gifts.append(gift._replace(amount=Amount(gift.amount.rolled(rolls[-1].faces))))
            fact = Received(result.outcome.name or result.table.name, tuple(gifts))
            self._closing.tell(fact, "C19", [player], Granted((player,), fact.gifts), rolls)

    def _gift(self, gives: str, amount: Amount, due: Due) -> Gift:
        """C16, C21: the gift, with the turn or the one game in which it counts."""
        turn, occasion = self._state.turn, due.row.occasion
        if (occasion, gives) in (("game", CLAIMS), ("pairing", ARMY_POINTS)):
            return Gift(gives, amount, turn, is_for_one_game=True)
        is_too_late = occasion == "tile" if gives == TILES else gives in NOT_STOCKS
        return Gift(gives, amount, turn + 1 if is_too_late and not self.opens else turn)


class OpeningGifts(_Giver):
    """C16: the tables that are rolled on as a turn opens."""

    opens = True

    def roll_for_the_turn(self) -> None:
        """The tables for everyone and for turn."""
        for due in self.earnings.tables_for_the_turn():
            list(self._roll_on_table(due, [due.player] if due.player else []))

    def roll_for_pairings(self, armies: Armies) -> None:
        """The tables for pairing, whose army points count in that game alone."""
        issued = list(self._state.pairings)
        added: defaultdict[int, list[Amount]] = defaultdict(list)
        for place, due in self.earnings.for_pairings(issued):
            players = issued[place].players
            for result in self._roll_on_table(due, players, place):
                if amounts := [gift.amount for gift in result.gifts if gift.is_for_one_game]:
                    added[place] += amounts
                    points = armies.points_with(issued[place], added[place])
                    name = result.outcome.name or result.table.name
                    self._closing.tell(Resized(place, points, name), "C16", players)

    def finish(self) -> None:
        """Bring the scores up to date, and keep the typed faces that the closing may call for."""
        closing, state = self._closing, self._state
        changes: Counter[str] = Counter()
        for player, side in self._inputs.roster.side_of.items():
            if gained := state.stock(player, SCORE) - state.stock_before_gifts(player, SCORE):
                changes[side] += gained
        if changes:
            closing.note(ScoresMoved(dict(changes)))
        for table, subject, faces in closing.table.take_for_the_closing():
            closing.note(FacesKept(table, subject, faces))


class ClosingGifts(_Giver):
    """C8, C16: all that is paid as a turn closes."""

    opens = False

    def __init__(self, closing: Closing, reach: Reach) -> None:
        super().__init__(closing)
        self._reach = reach
        self.claims_rolled: Counter[tuple[Game | None, PlayerId]] = Counter()
        """What each game's tables have put into each player's purse."""
        for (turn, table, subject), faces in closing.state.kept_faces.items():
            if turn == closing.state.turn:
                closing.table.put_first(table, subject, faces)

    def pay(self, dues: Iterable[Due], reason: StockReason, players: Iterable[PlayerId]) -> None:
        """Pay the dues in their order, and then each of these players' stocks in one sum."""
        stocks: defaultdict[PlayerId, list[Due]] = defaultdict(list)
        for due in dues:
            if due.row.is_a_table:
                for result in self._roll_on_table(due, [due.player]):
                    self._follow_up(due, result)
            elif due.row.gives_a_stock:
                stocks[due.player].append(due)
            elif not (due.game and due.row.gives == CLAIMS):  # those fill the game's purse
                self._promise(due)
        for player in players:
            if player in stocks:
                self._pay_stocks(player, reason, stocks[player])

    def _follow_up(self, due: Due, result: TableRolled) -> None:
        """Put the result's claims into their game's purse, and its features on its tile."""
        for gift in result.gifts:
            if gift.is_for_one_game:
                self.claims_rolled[due.game, due.player] += int(gift.amount.number)
        tile, ground = result.outcome.tile, self._reach.ground
        for row in result.table.rows_for(result.total):
            if tile and row.is_a_feature and row.gives not in ground.sites[tile].features:
                self._closing.tell(ground.gain(due.player, tile, row.gives), "C19", [due.player])
                self._reach.refresh(tile)

    def _promise(self, due: Due) -> None:
        times = len(due.occasions)
        gift = self._gift(due.row.gives, due.row.amount.times(times), due)
        if gift.amount.number and gift.turn <= self._inputs.settings.turns:
            fact = Promised(due.row, times, gift)
            self._closing.tell(fact, "C16", [due.player], Granted((due.player,), (gift,)))

    def _pay_stocks(self, player: PlayerId, reason: StockReason, dues: Sequence[Due]) -> None:
        payments = tuple(map(self._payment, dues))
        changes: Counter[str] = Counter()
        for payment in payments:
            changes[payment.row.gives] += payment.amount
        outcome = self._closing.stock_change(player, reason, changes)
        rolls = (roll for payment in payments for roll in payment.rolls)
        self._closing.tell(Paid(payments, outcome), "C8", [player], outcome, rolls)

    def _payment(self, due: Due) -> Payment:
        amount, times = due.row.amount, len(due.occasions)
        if not amount.dice:
            return Payment(due.row, times, times * int(amount.number), ())
        purpose = self._purpose(due, "earnings")
        rolls = tuple(self._roll(amount, *purpose, due.label(each)) for each in due.occasions)
        return Payment(due.row, times, sum(amount.rolled(roll.faces) for roll in rolls), rolls)
