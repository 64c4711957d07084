"""M2–M5: the march that all banners make at once, and the battles that it brings about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import field
from itertools import islice
from typing import Literal, NamedTuple

from rules.conquest.banners import Marched
from rules.conquest.inputs import FORTIFY, HOLD, MARCHES, NO_ENTRY, ConquestInputs, ConquestOrder
from rules.conquest.pairings import Armies, Parts
from rules.conquest.play import OpenTurn, Play
from rules.conquest.state import Banner
from rules.dice import Roll, draw_lot
from rules.events import Fact
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId, Tile
from rules.words import counted, grouped


class Ways:
    """The map as banners see it. No way leads onto an enemy's Safe tile, or an Entry of 7."""

    def __init__(self, turn: OpenTurn) -> None:
        self._turn, self._board = turn, turn.board
        self._barred_to: dict[str, Set[Tile]] = {}

    def to(self, banner: Banner, goal: Tile) -> list[Tile] | None:
        """The tiles of the banner's way to the goal, or None if there is no way."""
        if goal in (banner.tile, HOLD, FORTIFY):
            return []
        barred, rings = self._barred(banner.player), []
        if goal in barred:
            return None
        for ring in self._board.rings([goal], barred):
            rings.append(ring)
            if self._board.neighbours_among(banner.tile, ring):
                break
        else:
            return None
        way = [banner.tile]
        for ring in reversed(rings):  # among equal steps, board order
            way.append(self._board.first(self._board.neighbours_among(way[-1], ring)))
        return way[1:]

    def goals_of_advance(self, banner: Banner) -> list[Tile]:
        """The nearest tiles that are neither Safe nor its side's, in board order."""
        friendly = self._turn.now.of_side(banner.player)
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        wanted = (ring - friendly - self._turn.ground.safe for ring in rings)
        return self._board.in_order(next(filter(None, wanted), ()))

    def within_a_march(self, banner: Banner) -> list[Tile]:
        """The other tiles that the banner could reach in one march, in board order."""
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        steps = self._turn.settings.longest_march
        return self._board.in_order(set().union(*islice(rings, 1, 1 + steps)))

    def _barred(self, player: PlayerId) -> Set[Tile]:
        side, now, ground = self._turn.roster.side_of[player], self._turn.now, self._turn.ground
        if side not in self._barred_to:
            enemies = ground.safe - now.held[None] - now.of_side(player)
            self._barred_to[side] = enemies | ground.barred()
        return self._barred_to[side]


class Journey(Fact, frozen=False):
    """One banner's march: what it was to do, and how that went."""

    start: Tile
    banner: Banner
    """As it now stands. One that has moved is no longer fortified."""
    goal: Tile
    """A tile, HOLD or FORTIFY."""
    order: ConquestOrder | None
    way: list[Tile] = field(default_factory=list)
    """The tiles that are still ahead of it."""
    passed: list[Tile] = field(default_factory=list)
    stop: Literal["arrived", "no way", "enemy", "entry", "met", "out of steps"] | None = None
    lots: list[Roll] = field(default_factory=list)
    move: Roll | None = None
    """Its steps, if Move is dice."""
    entries: list[tuple[Tile, int, Roll]] = field(default_factory=list)
    """Each tile that it rolled to enter, with what it needed."""
    met: PlayerId | None = None
    """Whose banner came across the border at it."""

    @property
    def goal_may_be_told(self) -> bool:
        """M8: a standing order is for turns to come as well, and it may be a secret one."""
        return not (self.order and self.order.turn == EVERY_TURN)


def banner_orders(inputs: ConquestInputs) -> dict[tuple[PlayerId, int], ConquestOrder]:
    """Each banner's order: a numbered turn's over a standing one, and a later over an earlier."""
    orders = [order for order in inputs.of(ConquestOrder) if order.move_to]
    orders.sort(key=lambda order: order.turn != EVERY_TURN)
    return {(order.player, order.banner): order for order in orders}


def foresee_marches(turn: OpenTurn) -> Iterator[Problem]:
    """Orders for the next march that would come to nothing, as things stand."""
    if turn.next_method != MARCHES:
        return
    for_everyone, sites = turn.inputs.at(turn.state.turn + 1).settings.banners, turn.ground.sites
    for (player, number), order in banner_orders(turn.inputs).items():
        if order.turn == EVERY_TURN:
            continue
        if (player, number) not in turn.state.banners and number > for_everyone:
            name = turn.roster.name(player)
            message = f"{name} has no banner {number}, so this counts only if one is raised (M2)."
            yield order.source.warning("banner", message, "Name one that is on the map.")
        elif order.move_to in sites and sites[order.move_to].entry >= NO_ENTRY:
            message = f"No banner can enter {order.move_to}, so this one would not move (M3)."
            yield order.source.warning("move_to", message, "Name another tile.")


def march(play: Play) -> None:
    """March every banner, step by step, and tell how each fared."""
    journeys, side_of = list(_set_out(play)), play.roster.side_of

    def marching() -> list[Journey]:
        return [journey for journey in journeys if not journey.stop]

    if play.settings.move_dice:
        count, sides = play.settings.move_dice
        for journey in marching():
            journey.move = play.closing.roll("move", *journey.banner.key, count=count, sides=sides)
    for steps in range(play.settings.longest_march):
        on_tile: defaultdict[Tile, set[str]] = defaultdict(set)
        for journey in journeys:
            on_tile[journey.banner.tile].add(side_of[journey.banner.player])
        for journey in marching():
            if journey.move and journey.move.total == steps:
                journey.stop = "out of steps"
            elif len(on_tile[journey.banner.tile]) > 1:
                journey.stop = "enemy"
            elif needs := play.ground.sites[journey.way[0]].entry:
                roll = play.closing.roll("entry", *journey.banner.key, len(journey.entries) + 1)
                journey.entries.append((journey.way[0], needs, roll))
                journey.stop = "entry" if roll.total < needs else None
        _stop_at_borders(marching(), side_of)
        for journey in marching():
            journey.passed.append(journey.way.pop(0))
            journey.banner = Banner(*journey.banner.key, journey.passed[-1], False, journey.start)
            journey.stop = None if journey.way else "arrived"

    gatherings = _gatherings(play, (journey.banner for journey in journeys))
    for journey in journeys:
        journey.stop = journey.stop or "out of steps"
        if journey.goal == FORTIFY and not gatherings[journey.banner.tile].is_a_battle:
            journey.banner = journey.banner._replace(fortified=True)
        entries = (roll for _, _, roll in journey.entries)
        rolls = filter(None, [*journey.lots, journey.move, *entries])
        by_job, banner = not journey.order and journey.goal != HOLD, journey.banner
        play.tell(journey, "M3", [banner.player], Marched(banner), rolls, by_job=by_job)


def _set_out(play: Play) -> Iterator[Journey]:
    """Each banner's goal and way, in the order of play and then by number."""
    state, ways, orders = play.state, Ways(play), banner_orders(play.inputs)
    heading: Counter[tuple[PlayerId, Tile | None]] = Counter()
    for (player, number), each in orders.items():
        if (player, number) in state.banners:
            heading[player, each.move_to] += 1
        else:
            lacks = f"{play.roster.name(player)} has no banner {number} in turn {state.turn}"
            message = f"{lacks}, so this order is not used (M2)."
            remedy = "The This turn tab lists each player's banners."
            play.warn(each.source.warning("banner", message, remedy))
    for banner in sorted(state.banners.values(), key=lambda b: (play.places[b.player], b.number)):
        order = orders.get(banner.key)
        journey = Journey(banner.tile, banner, (order and order.move_to) or HOLD, order)
        advances = not order and play.settings.without_an_order == "advance"
        if advances and (goals := ways.goals_of_advance(banner)):
            fewest = min(heading[banner.player, goal] for goal in goals)
            goals = [goal for goal in goals if heading[banner.player, goal] == fewest]
            purpose = state.turn, "advance", *banner.key
            journey.goal, journey.lots = draw_lot(goals, play.closing.dice, *purpose)
            heading[banner.player, journey.goal] += 1
        if way := ways.to(banner, journey.goal):
            journey.way = way
        else:
            journey.stop = "no way" if way is None else "arrived"
        yield journey


def _stop_at_borders(marching: Iterable[Journey], side_of: dict[PlayerId, str]) -> None:
    """Of enemies who would cross one border both ways, the later in the order stop."""
    crossing: defaultdict[tuple[Tile, Tile], dict[str, PlayerId]] = defaultdict(dict)
    # The journeys are in the order of play, so whoever is listed already is earlier.
    for journey in marching:
        player, tile, aim = journey.banner.player, journey.banner.tile, journey.way[0]
        crossing[tile, aim].setdefault(side_of[player], player)
        oncoming = (p for side, p in crossing[aim, tile].items() if side != side_of[player])
        if enemy := next(oncoming, None):
            journey.stop, journey.met = "met", enemy


class _Gathering(NamedTuple):
    """The banners on one tile, and the players who would fight for it."""

    banners: list[Banner]
    players: list[PlayerId]
    """In the order. A holder who defends without a banner is among them."""
    is_a_battle: bool


def _gatherings(turn: OpenTurn, banners: Iterable[Banner]) -> dict[Tile, _Gathering]:
    """Each tile that has banners, in board order."""
    side_of, defends = turn.roster.side_of, turn.settings.tiles_defend_themselves
    defenders = set(turn.roster.expected(turn.state)) if defends else set()
    on_tile, gatherings = grouped(banners, lambda banner: banner.tile), {}
    for tile in turn.board.in_order(on_tile):
        players, holder = {banner.player for banner in on_tile[tile]}, turn.state.owners[tile]
        sides = {side_of[player] for player in players}
        if holder and holder in defenders and sides != {side_of[holder]}:
            players.add(holder)
            sides.add(side_of[holder])
        gatherings[tile] = _Gathering(on_tile[tile], turn.in_the_order(players), len(sides) > 1)
    return gatherings


def pair_battles(play: Play, armies: Armies) -> None:
    """Issue each battle and each lone attack, in board order."""
    side_of, gatherings = play.roster.side_of, _gatherings(play, play.state.banners.values())
    quiet = {tile for tile, gathering in gatherings.items() if not gathering.is_a_battle}
    for tile, (banners, players, is_a_battle) in gatherings.items():
        holder = play.state.owners[tile]
        invaders = [p for p in players if not holder or side_of[p] != side_of[holder]]
        if not invaders:
            continue
        if is_a_battle:
            beside = play.board.neighbours_among(tile, quiet)
            reserves = [banner for near in beside for banner in gatherings[near].banners]
            parts = {player: _support(play, player, banners, reserves) for player in players}
            defender = holder if holder in players else None
            others = [player for player in players if player not in (invaders[0], defender)]
            paired = armies.pair([invaders[0], *others], defender, tile, parts)
        else:
            paired = armies.pair(invaders[:1], None, tile)
        play.tell(paired, "M4, M5", paired.pairing.players, paired.pairing)


def _support(
    turn: OpenTurn, player: PlayerId, on_tile: Sequence[Banner], reserves: Sequence[Banner]
) -> Parts:
    """M5: what an army gets for its banners. `reserves` are beside the battle, and in none."""
    settings, side_of = turn.settings, turn.roster.side_of
    own = [banner for banner in on_tile if banner.player == player]
    supporters = len(own[1:]) + sum(side_of[each.player] == side_of[player] for each in reserves)
    parts: Parts = {
        f"{counted(supporters, 'banner')} in support": settings.support_points * supporters,
        "being fortified": settings.fortify_points if any(each.fortified for each in own) else 0,
    }
    return {reason: points for reason, points in parts.items() if points}


def sides_left_out(turn: OpenTurn) -> Iterator[Problem]:
    """A warning for each game that reports a battle without one of its sides."""
    roster = turn.roster
    for game in turn.reported.games if turn.has_banners else ():
        paired = game.pairing.players if game.pairing else ()
        present = {roster.side_of[player] for player in game.players}
        if missing := roster.listed(p for p in paired if roster.side_of[p] not in present):
            message = f"This settles the battle for {game.stake}, but leaves out {missing} (M4)."
            remedy = "If they took part, add them under Opponent."
            yield game.rows[0].source.warning("opponent", message, remedy)
