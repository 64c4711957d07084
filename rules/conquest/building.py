"""C13: building on the map, and buying things off it."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from rules.conquest.captures import Captures
from rules.conquest.closing import Closing
from rules.conquest.inputs import CLAIMS, ConquestInputs, ConquestOrder, ConquestReport, Terrain
from rules.conquest.purses import Purse
from rules.conquest.state import Built, ConquestState, StocksChanged
from rules.conquest.terrain import Ground
from rules.events import Fact
from rules.occasions import Occasion
from rules.problems import Problem
from rules.reports import distinct_purchases
from rules.rows import EVERY_TURN, PlayerId, Quantity, Tile
from rules.words import some


class BuildTried(Fact):
    """A building is paid for. It stands unless a Build roll failed."""

    feature: str
    tile: Tile
    price: Quantity
    needs: int | None
    outcome: Built | None


class Bought(Fact):
    """Something is bought off the map."""

    outcome: StocksChanged


def check_purchases(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """What is wrong with rows that build or spend, whatever the turn brings."""
    yield from _purchases(inputs)[1]
    for order in inputs.of(ConquestOrder):
        builds, spends = order.build or order.build_on, order.spend or order.spend_on
        field = "build" if builds else "spend"
        if not (builds or spends):
            continue
        if order.turn == EVERY_TURN:
            message = f"A row with {field.capitalize()} cannot have Turn all (C13)."
            yield order.source.error(field, message, "Give it a turn's number.")
        elif not inputs.roster[order.player].plays_in(state.turn) or (
            state.is_running and order.player not in state.seated
        ):
            name = inputs.roster.name(order.player)
            message = f"{name} is not playing in this turn, so they cannot {field} (C2)."
            yield order.source.warning(field, message, "Mend the Turn, or delete the row.")
        if builds and not (order.build and order.build_on):
            message = "Nothing is built, as that takes both Build and Build on (C13)."
            yield order.source.warning("build", message, "Name the feature and the tile.")
        if spends and not order.spend:
            message = "Spend on is filled in, but nothing is spent (C13)."
            yield order.source.warning("spend", message, "Type the price under Spend.")


def building_orders(inputs: ConquestInputs) -> list[ConquestOrder]:
    """The rows that have both Build and Build on."""
    return [order for order in inputs.of(ConquestOrder) if order.build and order.build_on]


def foresee_building(
    state: ConquestState, inputs: ConquestInputs, ground: Ground
) -> Iterator[Problem]:
    """Buildings that cannot go up, on tiles that no stake or earlier building may change."""
    may_change = {pairing.stake for pairing in state.pairings}
    may_change.update(row.played_for for row in (*inputs.of(ConquestReport), *inputs.late))
    if inputs.settings.without_a_stake == "choose":
        may_change.update(inputs.tiles)
    active = set(inputs.roster.active(state, state.turn)) if state.is_running else set()
    for order in building_orders(inputs):
        why = _why_not_there(order, state, inputs, ground) if order.player in active else ""
        if not why:
            may_change.add(order.build_on)
        elif order.build_on not in may_change or not ground.row(order.build).price:
            yield _refusal(order, why)


def build(captures: Captures, orders: Sequence[ConquestOrder], purses: Sequence[Purse]) -> None:
    """Carry out one player's orders to build, in row order."""
    closing, inputs, ground = captures.closing, captures.inputs, captures.reach.ground
    occasions = [_occasion(order) for order in orders]
    closing.occasions.meet(occasions)
    for order, occasion in zip(orders, occasions, strict=True):
        price = ground.row(order.build).price
        why = _why_not_there(order, closing.state, inputs, ground)
        if price and not why:
            why = _pay(closing, order, price, purses)
        if why or not price:
            closing.problems.append(_refusal(order, why))
        else:
            _put_up(captures, order, price, closing.occasions.name(occasion, count(1)))


def buy(closing: Closing) -> None:
    """Carry out the rows with Spend, in row order."""
    active = set(closing.inputs.roster.active(closing.state, closing.state.turn))
    for order in _purchases(closing.inputs)[0]:
        if not (order.spend and order.player in active):
            continue
        if why := _why_unaffordable(closing, order.player, order.spend):
            message = f"The whole purchase is refused: {why} (C13)."
            remedy = "Spend less, or order it in a later turn."
            closing.problems.append(order.source.warning("spend", message, remedy))
        else:
            cost = {order.spend.of: -order.spend.amount}
            outcome = closing.stock_change(order.player, "purchase", cost, order.spend_on)
            closing.tell(Bought(outcome), "C13", [order.player], outcome)


def _purchases(inputs: ConquestInputs) -> tuple[list[ConquestOrder], list[Problem]]:
    """R3: the rows with Spend, but for repeats and for those that give a building's own price."""
    orders = [order for order in inputs.of(ConquestOrder) if order.spend]
    if not inputs.asks:
        return orders, []
    prices = {row.feature: row.price for row in inputs.of(Terrain) if row.can_be_built}
    for building in building_orders(inputs):
        own = (order for order in orders if order.player == building.player)
        priced = [order for order in own if order.spend == prices.get(building.build)]
        priced.sort(key=lambda order: order is not building)
        if paying := next((order for order in priced if _is_for(order, building)), None):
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


def _pay(closing: Closing, order: ConquestOrder, price: Quantity, purses: Sequence[Purse]) -> str:
    """Take the price from the player, or say why it cannot be."""
    if price.of != CLAIMS:
        why = _why_unaffordable(closing, order.player, price)
        if not why:
            cost = {price.of: -price.amount}
            closing.note(closing.stock_change(order.player, "building", cost, order.build))
        return why
    if purse := next((purse for purse in purses if purse.claims >= price.amount), None):
        purse.claims -= price.amount
    elif price.amount:
        name = closing.inputs.roster.name(order.player)
        most = max((purse.claims for purse in purses), default=0)
        return f"it costs {price}, and {name} has {some(most, 'claim')} to spend at once"
    return ""


def _put_up(captures: Captures, order: ConquestOrder, price: Quantity, attempt: str) -> None:
    """Put up a building that has been paid for, if any Build roll succeeds."""
    closing, settings, player = captures.closing, captures.inputs.settings, order.player
    rolls, stands = [], True
    if settings.build_roll:
        typed = closing.table.waiting("build", player)
        purpose = closing.state.turn, "build", player, attempt
        rolls.append(closing.dice.roll(*purpose, count=settings.dice_count, table=typed))
        stands = rolls[0].total >= settings.build_roll
    tile = str(order.build_on)
    outcome = captures.reach.ground.gain(player, tile, order.build) if stands else None
    tried = BuildTried(order.build, tile, price, settings.build_roll, outcome)
    closing.tell(tried, "C13", [player], outcome, rolls)
    captures.reach.refresh(tile)


def _why_not_there(
    order: ConquestOrder, state: ConquestState, inputs: ConquestInputs, ground: Ground
) -> str:
    tile = str(order.build_on)
    if not ground.row(order.build).price:
        return "it has no Price on Terrain"
    if state.owners[tile] != order.player:
        return f"{inputs.roster.name(order.player)} does not hold {tile}"
    return f"{tile} has it already" if order.build in ground.sites[tile].features else ""


def _why_unaffordable(closing: Closing, player: PlayerId, price: Quantity) -> str:
    in_hand = Quantity(closing.state.stock(player, price.of), price.of)
    if price.amount <= max(0, in_hand.amount):
        return ""
    return f"it costs {price}, and {closing.inputs.roster.name(player)} has {in_hand}"


def _refusal(order: ConquestOrder, why: str) -> Problem:
    return order.source.warning(
        "build",
        f"{order.build} is not built: {why} (C13).",
        "Nothing is paid. Building comes after stakes, and before claims and income.",
    )
