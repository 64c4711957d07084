"""M2, M3, M5: orders, and the march that all banners make at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from rules.conquest.banners.battles import players_by_tile
from rules.conquest.closing import Closing
from rules.conquest.inputs import FORTIFY, HOLD, NO_ENTRY, ConquestInputs, ConquestOrder
from rules.conquest.state import Banner, ConquestState, Marched
from rules.conquest.terrain import Ground
from rules.dice import Dice, Roll, draw_lot
from rules.events import Fact
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId, Tile
from rules.territory.reach import Holdings


class Ways:
    """The map as banners see it. No way leads onto an enemy's Safe tile, or an Entry of 7."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, ground: Ground) -> None:
        self._board, self._ground = inputs.board, ground
        self._holdings = Holdings(state.owners, inputs)
        self._side_of, self._steps = inputs.roster.side_of, inputs.settings.longest_march
        self._barred_to: dict[str, Set[Tile]] = {}

    def to(self, banner: Banner, goal: Tile) -> list[Tile] | None:
        """The tiles of the banner's way to the goal, or None if there is no way."""
        if goal == banner.tile:
            return []
        barred = self._barred(banner.player)
        if goal in barred:
            return None
        rings = []
        for ring in self._board.rings([goal], barred):
            rings.append(ring)
            if self._board.neighbours_among(banner.tile, ring):
                return self._inwards(banner.tile, rings)
        return None

    def goals_of_advance(self, banner: Banner) -> list[Tile]:
        """The nearest tiles that are neither Safe nor its side's, in board order."""
        friendly = self._holdings.of_side(banner.player)
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        wanted = (ring - friendly - self._ground.safe for ring in rings)
        return self._board.in_order(next(filter(None, wanted), ()))

    def within_a_march(self, banner: Banner) -> list[Tile]:
        """The other tiles that the banner could reach in one march, in board order."""
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        return self._board.in_order(set().union(*islice(rings, 1, 1 + self._steps)))

    def _inwards(self, tile: Tile, rings: Sequence[Set[Tile]]) -> list[Tile]:
        """A step into each ring, from the outermost; among equal steps, board order."""
        way = []
        for ring in reversed(rings):
            tile = self._board.first(self._board.neighbours_among(tile, ring))
            way.append(tile)
        return way

    def _barred(self, player: PlayerId) -> Set[Tile]:
        side, holdings = self._side_of[player], self._holdings
        if side not in self._barred_to:
            enemies = self._ground.safe - holdings.held[None] - holdings.of_side(player)
            self._barred_to[side] = enemies | self._ground.barred()
        return self._barred_to[side]


WhyStopped = Literal["arrived", "no way", "enemy", "entry", "met", "out of steps"]


class EntryRoll(NamedTuple):
    """A roll to enter a tile."""

    tile: Tile
    needs: int
    roll: Roll


@dataclass
class Journey:
    """One banner's march: what it was to do, and how that went."""

    banner: Banner
    """As it stood before."""
    goal: Tile
    """A tile, HOLD or FORTIFY."""
    order: ConquestOrder | None
    way: list[Tile] = field(default_factory=list)
    """The tiles that are still ahead of it."""
    passed: list[Tile] = field(default_factory=list)
    stop: WhyStopped | None = None
    lots: list[Roll] = field(default_factory=list)
    move: Roll | None = None
    """Its steps, if Move is dice."""
    entries: list[EntryRoll] = field(default_factory=list)
    met: PlayerId | None = None
    """Whose banner came across the border at it."""

    @property
    def tile(self) -> Tile:
        return self.passed[-1] if self.passed else self.banner.tile

    @property
    def goal_may_be_told(self) -> bool:
        """M8: a standing order is for turns to come as well, and it may be a secret one."""
        return not (self.order and self.order.turn == EVERY_TURN)

    @property
    def banner_now(self) -> Banner:
        """A banner that has moved is no longer fortified."""
        moved = Banner(*self.banner.key, self.tile, came_from=self.banner.tile)
        return moved if self.passed else self.banner


class MarchEnded(Fact):
    """A banner's journey, and the banner as it now stands."""

    journey: Journey
    banner: Banner


def banner_orders(inputs: ConquestInputs) -> dict[tuple[PlayerId, int], ConquestOrder]:
    """Each banner's order: a numbered turn's over a standing one, and a later over an earlier."""
    orders = [order for order in inputs.of(ConquestOrder) if order.move_to]
    orders.sort(key=lambda order: order.turn != EVERY_TURN)
    return {(order.player, order.banner): order for order in orders}


def march(closing: Closing, ground: Ground) -> None:
    """March every banner, step by step, and tell how each fared."""
    state, inputs = closing.state, closing.inputs
    closing.problems += _orders_for_no_banner(state, inputs)
    journeys = list(_set_out(state, inputs, Ways(state, inputs, ground), closing.dice))
    if move_dice := inputs.settings.move_dice:
        for journey in _marching(journeys):
            _roll_to_move(closing, journey, *move_dice)
    for steps in range(inputs.settings.longest_march):
        for journey in _marching(journeys):
            if journey.move and journey.move.total == steps:
                journey.stop = "out of steps"
        _stop_at_enemies(journeys, inputs)
        for journey in _marching(journeys):
            if needs := ground.sites[journey.way[0]].entry:
                _roll_to_enter(closing, journey, needs)
        _stop_at_borders(journeys, inputs)
        for journey in _marching(journeys):
            journey.passed.append(journey.way.pop(0))
            journey.stop = None if journey.way else "arrived"
    _end(closing, journeys)


def _marching(journeys: list[Journey]) -> list[Journey]:
    return [journey for journey in journeys if not journey.stop]


def _roll_to_move(closing: Closing, journey: Journey, count: int, sides: int) -> None:
    typed = closing.table.waiting("move", journey.banner.player)
    purpose = closing.state.turn, "move", *journey.banner.key
    journey.move = closing.dice.roll(*purpose, count=count, sides=sides, table=typed)


def _roll_to_enter(closing: Closing, journey: Journey, needs: int) -> None:
    typed = closing.table.waiting("entry", journey.banner.player)
    purpose = closing.state.turn, "entry", *journey.banner.key, len(journey.entries) + 1
    roll = closing.dice.roll(*purpose, table=typed)
    journey.entries.append(EntryRoll(journey.way[0], needs, roll))
    if roll.total < needs:
        journey.stop = "entry"


def _orders_for_no_banner(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    for (player, number), order in banner_orders(inputs).items():
        if (player, number) not in state.banners:
            yield order.source.warning(
                "banner",
                f"{inputs.roster.name(player)} has no banner {number} in turn {state.turn}, so "
                "this order is not used (M2).",
                "The This turn tab lists each player's banners.",
            )


def foresee_marches(
    state: ConquestState, inputs: ConquestInputs, ground: Ground
) -> Iterator[Problem]:
    """Orders for the next march that would come to nothing, as things stand."""
    settings = inputs.at(state.turn + 1).settings
    if not settings.method.has_banners or state.turn >= settings.turns:
        return
    for (player, number), order in banner_orders(inputs).items():
        if order.turn == EVERY_TURN:
            continue
        if (player, number) not in state.banners and number > settings.banners:
            name = inputs.roster.name(player)
            message = f"{name} has no banner {number}, so this counts only if one is raised (M2)."
            yield order.source.warning("banner", message, "Name one that is on the map.")
        elif order.move_to in ground.sites and ground.sites[order.move_to].entry >= NO_ENTRY:
            message = f"No banner can enter {order.move_to}, so this one would not move (M3)."
            yield order.source.warning("move_to", message, "Name another tile.")


def _set_out(
    state: ConquestState, inputs: ConquestInputs, ways: Ways, dice: Dice
) -> Iterator[Journey]:
    """Each banner's goal and way, in the order of play and then by number."""
    orders = banner_orders(inputs)
    places = {player: place for place, player in enumerate(state.order)}
    heading = Counter((o.player, o.move_to) for key, o in orders.items() if key in state.banners)
    for banner in sorted(state.banners.values(), key=lambda b: (places[b.player], b.number)):
        order = orders.get(banner.key)
        journey = Journey(banner, (order and order.move_to) or HOLD, order)
        advances = not order and inputs.settings.without_an_order == "advance"
        if advances and (goals := ways.goals_of_advance(banner)):
            fewest = min(heading[banner.player, goal] for goal in goals)
            goals = [goal for goal in goals if heading[banner.player, goal] == fewest]
            journey.goal, journey.lots = draw_lot(goals, dice, state.turn, "advance", *banner.key)
            heading[banner.player, journey.goal] += 1
        way = [] if journey.goal in (HOLD, FORTIFY) else ways.to(banner, journey.goal)
        if way:
            journey.way = way
        else:
            journey.stop = "no way" if way is None else "arrived"
        yield journey


def _stop_at_enemies(journeys: list[Journey], inputs: ConquestInputs) -> None:
    sides: defaultdict[Tile, set[str]] = defaultdict(set)
    for journey in journeys:
        sides[journey.tile].add(inputs.roster.side_of[journey.banner.player])
    for journey in _marching(journeys):
        if len(sides[journey.tile]) > 1:
            journey.stop = "enemy"


def _stop_at_borders(journeys: list[Journey], inputs: ConquestInputs) -> None:
    """Of enemies who would cross one border both ways, the later in the order stop."""
    side_of = inputs.roster.side_of
    crossing: defaultdict[tuple[Tile, Tile], dict[str, PlayerId]] = defaultdict(dict)
    # The journeys are in the order of play, so whoever is listed already is earlier.
    for journey in _marching(journeys):
        player, aim = journey.banner.player, journey.way[0]
        crossing[journey.tile, aim].setdefault(side_of[player], player)
        oncoming = (p for side, p in crossing[aim, journey.tile].items() if side != side_of[player])
        if enemy := next(oncoming, None):
            journey.stop, journey.met = "met", enemy


def _end(closing: Closing, journeys: list[Journey]) -> None:
    """Tell each journey. A banner fortifies only where the march has brought no battle."""
    ended = [journey.banner_now for journey in journeys]
    gathered = players_by_tile(ended, closing.state, closing.inputs)
    for journey, banner in zip(journeys, ended, strict=True):
        journey.stop = journey.stop or "out of steps"
        if journey.goal == FORTIFY and not gathered[banner.tile].is_a_battle:
            banner = banner._replace(fortified=True)
        entries = (entry.roll for entry in journey.entries)
        rolls = filter(None, [*journey.lots, journey.move, *entries])
        fact = MarchEnded(journey, banner)
        by_job = not journey.order and journey.goal != HOLD
        closing.tell(fact, "M3", [banner.player], Marched(banner), rolls, by_job=by_job)
