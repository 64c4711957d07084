"""C13, R7: building and buying; and how buildings and stocks outlast a change of name."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from rules.conquest.claims import Purse
from rules.conquest.inputs import CAPITAL, CLAIMS, ConquestInputs, ConquestOrder, ConquestReport
from rules.conquest.play import OpenTurn, Play
from rules.conquest.state import Built, ConquestState
from rules.conquest.tables import Amount, Earning, Terrain, stocks_given
from rules.events import Fact, Outcome
from rules.occasions import Occasion
from rules.problems import Problem, Source
from rules.reports import distinct_purchases
from rules.rows import EVERY_TURN, PlayerId, Quantity, Tile
from rules.words import is_the_same_word, renamed_or_gone, some


class BuildTried(Fact):
    """A building is paid for. It stands unless a Build roll failed."""

    feature: str
    tile: Tile
    price: Quantity
    needs: int | None
    outcome: Built | None


def check_build_roll(turn: OpenTurn) -> Iterator[Problem]:
    rolls = {(each.settings.build_roll or 0, each.settings.dice_count) for each in turn.every_turn}
    for needs, dice in sorted(rolls):
        if turn.buildings and needs > 6 * dice:
            why = f"No roll of {Amount(1, dice=dice)} can reach Build roll, {needs}"
            yield turn.warning("build_roll", f"{why} (C13).", "Lower it, or leave it blank.")


def check_purchases(turn: OpenTurn) -> Iterator[Problem]:
    """What is wrong with rows that build or spend, whatever the turn brings."""
    yield from _purchases(turn)[1]
    for order in turn.inputs.of(ConquestOrder):
        builds, spends = order.build or order.build_on, order.spend or order.spend_on
        if not (builds or spends):
            continue
        field, player = "build" if builds else "spend", turn.roster[order.player]
        is_seated = player.id in turn.state.seated or not turn.state.is_running
        if order.turn == EVERY_TURN:
            message = f"A row with {field.capitalize()} cannot have Turn all (C13)."
            yield order.source.error(field, message, "Give it a turn's number.")
        elif not (is_seated and player.plays_in(turn.state.turn)):
            message = f"{player.name} is not playing in this turn, so they cannot {field} (C2)."
            yield order.source.warning(field, message, "Mend the Turn, or delete the row.")
        if builds and not (order.build and order.build_on):
            message = "Nothing is built, as that takes both Build and Build on (C13)."
            yield order.source.warning("build", message, "Name the feature and the tile.")
        if spends and not order.spend:
            message = "Spend on is filled in, but nothing is spent (C13)."
            yield order.source.warning("spend", message, "Type the price under Spend.")


def building_orders(turn: OpenTurn) -> list[ConquestOrder]:
    """The rows that have both Build and Build on."""
    return [order for order in turn.inputs.of(ConquestOrder) if order.build and order.build_on]


def foresee_building(turn: OpenTurn) -> Iterator[Problem]:
    """Buildings that cannot go up, on tiles that no stake or earlier building may change."""
    may_change = {pairing.stake for pairing in turn.state.pairings}
    reports = *turn.inputs.of(ConquestReport), *turn.inputs.late
    may_change.update(row.played_for for row in reports)
    if turn.settings.without_a_stake == "choose":
        may_change.update(turn.board.tiles)
    for order in building_orders(turn):
        is_playing = turn.state.is_running and order.player in turn.active
        why = _why_not_there(turn, order) if is_playing else ""
        if not why:
            may_change.add(order.build_on)
        elif order.build_on not in may_change or not turn.ground.row(order.build).price:
            yield _refusal(order, why)


def build(play: Play, orders: Sequence[ConquestOrder], purses: Sequence[Purse]) -> None:
    """Carry out one player's orders to build, in row order."""
    closing, needs = play.closing, play.settings.build_roll
    occasions = [_occasion(order) for order in orders]
    closing.occasions.meet(occasions)
    for order, occasion in zip(orders, occasions, strict=True):
        player, tile, price = order.player, str(order.build_on), play.ground.row(order.build).price
        why = _why_not_there(play, order)
        if price and not why:
            why = _pay(play, order, price, purses)
        if why or not price:
            play.warn(_refusal(order, why))
            continue
        name, dice = closing.occasions.name(occasion, count(1)), play.settings.dice_count
        rolls = [closing.roll("build", player, name, count=dice)] if needs else []
        stands = not needs or rolls[0].total >= needs
        outcome = play.ground.gain(player, tile, order.build) if stands else None
        tried = BuildTried(order.build, tile, price, needs, outcome)
        play.tell(tried, "C13", [player], outcome, rolls)
        play.reach.refresh(tile)


def buy(play: Play) -> None:
    """Carry out the rows with Spend, in row order."""
    for order in _purchases(play)[0]:
        if not (order.spend and order.player in play.active):
            continue
        if why := _why_unaffordable(play, order.player, order.spend):
            message = f"The whole purchase is refused: {why} (C13)."
            remedy = "Spend less, or order it in a later turn."
            play.warn(order.source.warning("spend", message, remedy))
        else:
            cost = {order.spend.of: -order.spend.amount}
            outcome = play.state.stock_change(order.player, "purchase", cost, order.spend_on)
            play.tell(outcome, "C13", [order.player])


def _purchases(turn: OpenTurn) -> tuple[list[ConquestOrder], list[Problem]]:
    """R3: the rows with Spend, but for repeats and for those that give a building's own price."""
    orders = [order for order in turn.inputs.of(ConquestOrder) if order.spend]
    if not (orders and turn.inputs.asks):
        return orders, []
    for building in building_orders(turn):
        price = turn.ground.row(building.build).price
        priced = [each for each in orders if (each.player, each.spend) == (building.player, price)]
        priced.sort(key=lambda order: order is not building)
        paying = next((order for order in priced if _is_for(order, building)), None)
        orders = [order for order in orders if order is not paying]
    return distinct_purchases(orders, lambda order: (order.spend, order.spend_on))


def _is_for(order: ConquestOrder, building: ConquestOrder) -> bool:
    """Whether a Spend is in a building's own row and for nothing else, or names the building."""
    names = [building.build, *([building.build_on or ""] if order is building else [])]
    words = "|".join(map(re.escape, names))
    is_named = re.search(rf"\b({words})s?\b", order.spend_on, re.IGNORECASE) is not None
    return is_named or (order is building and not order.spend_on)


def _occasion(order: ConquestOrder) -> Occasion:
    """D1: a building keeps its roll when its Build or its Build on is mended."""
    details = str(order.build_on), order.build, str(order.source.place)
    return Occasion(f"buildings of {order.player}", (order.player,), details)


def _pay(play: Play, order: ConquestOrder, price: Quantity, purses: Sequence[Purse]) -> str:
    """Take the price from the player, or say why it cannot be."""
    if price.of != CLAIMS:
        why = _why_unaffordable(play, order.player, price)
        if not why:
            cost = {price.of: -price.amount}
            play.closing.note(play.state.stock_change(order.player, "building", cost, order.build))
        return why
    if purse := next((purse for purse in purses if purse.left >= price.amount), None):
        purse.left -= price.amount
    elif price.amount:
        most = some(max((purse.left for purse in purses), default=0), "claim")
        return f"it costs {price}, and {play.roster.name(order.player)} has {most} to spend at once"
    return ""


def _why_not_there(turn: OpenTurn, order: ConquestOrder) -> str:
    tile = str(order.build_on)
    if not turn.ground.row(order.build).price:
        return "it has no Price on Terrain"
    if turn.state.owners[tile] != order.player:
        return f"{turn.roster.name(order.player)} does not hold {tile}"
    return f"{tile} has it already" if order.build in turn.ground.sites[tile].features else ""


def _why_unaffordable(turn: OpenTurn, player: PlayerId, price: Quantity) -> str:
    in_hand = Quantity(turn.state.stock(player, price.of), price.of)
    if price.amount <= max(0, in_hand.amount):
        return ""
    return f"it costs {price}, and {turn.roster.name(player)} has {in_hand}"


def _refusal(order: ConquestOrder, why: str) -> Problem:
    remedy = "Nothing is paid. Building comes after stakes, and before claims and income."
    return order.source.warning("build", f"{order.build} is not built: {why} (C13).", remedy)


class Renamed(Outcome, Fact, stored_as="Renamed"):
    """R7: all that there is of a stock or feature gets a new name or, with none, is dropped."""

    kind: Literal["stock", "feature"]
    old: str
    new: str

    def apply(self, state: ConquestState) -> None:
        if self.kind == "feature":
            for by_tile in (state.built, state.replaced):
                for tile in (tile for tile in by_tile if self.old in by_tile[tile]):
                    by_tile[tile] = (by_tile[tile] | {self.new}) - {self.old, ""}
            return
        for player in [player for player, stock in state.stocks if stock == self.old]:
            amount = state.stocks.pop((player, self.old))
            gifts = state.gifts.pop((state.turn, player, self.old), ())
            if self.new:
                state.stocks[player, self.new] = state.stock(player, self.new) + amount
            if self.new and gifts:
                key = state.turn, player, self.new
                state.gifts[key] = state.gifts.get(key, ()) + gifts


def renamings(state: ConquestState, inputs: ConquestInputs) -> list[Renamed]:
    """R7: one for each stock that is held, or feature that stands, and is on no row of rules."""
    held = sorted({stock for (_, stock), amount in state.stocks.items() if amount})
    built = sorted({feature for features in state.built.values() for feature in features})
    if not (inputs.asks and (held or state.replaced or built)):
        return []
    stocks = {old: row.gives for row in inputs.of(Earning) if row.gives_a_stock for old in row.was}
    features = {old: row.feature for row in inputs.of(Terrain) for old in row.was}
    known = {CAPITAL, *(row.feature for row in inputs.of(Terrain))}
    # A feature that a building has replaced must stay so under its new name.
    replaced = {feature for each in state.replaced.values() for feature in each} - {*built, *known}
    given = stocks_given(inputs)
    lost = [old for old in built if old not in known]
    lost += [old for old in sorted(replaced) if _heir(old, features)]
    renamed = [Renamed("stock", old, _heir(old, stocks)) for old in held if old not in given]
    return renamed + [Renamed("feature", old, _heir(old, features)) for old in lost]


def unmeant_losses(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """An error for each that no row takes over, unless Different words says that it is gone."""
    words = (each.rpartition(":") for each in inputs.settings.different_words)
    gone = [word for word, _, fate in words if is_the_same_word(fate, "gone")]
    for lost in (each for each in renamings(state, inputs) if not each.new):
        if any(is_the_same_word(lost.old, word) for word in gone):
            continue
        tab, what = "Earnings", f"Players hold {lost.old}, but nothing gives it any more"
        if lost.kind == "feature":
            tab, what = "Terrain", f"{lost.old} has been built, but is no longer on Terrain"
        yield Source(tab, 1).error("", f"{what} (R7).", renamed_or_gone(lost.old, tab))


def _heir(old: str, heirs: dict[str, str]) -> str:
    return next((new for was, new in heirs.items() if is_the_same_word(was, old)), "")
