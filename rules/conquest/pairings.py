"""C6, C7: army sizes; and attacks, in which each player fights whoever else wants their tile."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rules.conquest import inputs
from rules.conquest.inputs import ARMY_POINTS, PAIRING_METHODS, ConquestOrder
from rules.conquest.play import OpenTurn, Play
from rules.conquest.reach import Offer, Taker, tiles_in
from rules.conquest.state import ConquestState
from rules.conquest.tables import Amount
from rules.dice import draw_lot
from rules.events import Fact, Outcome
from rules.problems import Problem
from rules.rows import EVERY_TURN, PASS, PlayerId, Tile
from rules.territory.pairings import Issue, bonus, challengers, check_wishes, percent_of
from rules.territory.reach import first_wish
from rules.territory.state import Pairing
from rules.words import counted, grouped, listed

Parts = dict[str, Fraction | int]
"""What an army gets on top of Game points, by reason."""


class TurnIssued(Outcome, stored_as="TurnIssued"):
    """How the open turn is paired, and each army's size before the bonuses."""

    method: inputs.MethodName
    army_points: dict[PlayerId, int]

    def apply(self, state: ConquestState) -> None:
        state.method, state.army_points = inputs.METHODS_BY_NAME[self.method], self.army_points


class Size(NamedTuple):
    """One player's army in one game."""

    game_points: int
    parts: Parts

    @property
    def points(self) -> int:
        """The sum, rounded down once."""
        return max(0, math.floor(self.game_points + sum(self.parts.values())))


class Paired(Fact):
    """A pairing, with how each army's size is made up."""

    pairing: Pairing
    sizes: dict[PlayerId, Size]


class Armies:
    """Everyone's army size, by the map as a turn opens."""

    def __init__(self, turn: OpenTurn) -> None:
        self._turn, self._settings = turn, turn.settings
        self._earned = cache(lambda p: self._in_points(turn.earnings.amounts(p, ARMY_POINTS)))
        self._outputs: dict[str, int] = {}
        self._sizes: dict[Pairing, dict[PlayerId, Size]] = {}

    def size(self, player: PlayerId, game: Sequence[PlayerId] = ()) -> Size:
        """The player's army in a game with these players. Alone, it has neither bonus."""
        side_of, settings = self._turn.roster.side_of, self._settings
        parts: Parts = {"earnings": self._earned(player)}
        if enemies := [other for other in game if side_of[other] != side_of[player]]:
            land = self._turn.now.land
            behind = max(map(len, map(land, enemies))) - len(land(player))
            if behind > 0:
                parts[f"being {counted(behind, 'tile')} behind"] = bonus(behind, settings).points
            if settings.output_bonus:
                own, highest = self._output(player), max(map(self._output, enemies))
                times = min(3, own // max(1, highest)) if own > highest else 0  # for triple, 3
                parts["Output"] = settings.output_bonus * times
        return Size(settings.game_points, {why: part for why, part in parts.items() if part})

    def pair(
        self,
        attackers: Sequence[PlayerId],
        defender: PlayerId | None,
        stake: Tile | None = None,
        further: Mapping[PlayerId, Parts] = {},
    ) -> Paired:
        """A pairing of these players, challenger first, with any further parts for their armies."""
        players = [*attackers, defender] if defender else attackers
        sizes = {player: self.size(player, players) for player in players}
        defence = self._defender_points(stake) if stake and len(players) > 1 else 0
        for player, size in sizes.items():
            if defence and stake in self._turn.now.of_side(player):
                size.parts[f"defending {stake}"] = defence
            size.parts.update(further.get(player, {}))
        points = tuple(size.points for size in sizes.values())
        pairing = Pairing(attackers[0], defender, points, None, "", stake, tuple(attackers[1:]))
        self._sizes[pairing] = sizes
        return Paired(pairing, sizes)

    def challenge(self, challenger: PlayerId, defender: PlayerId) -> Issue:
        paired = self.pair([challenger], defender)
        return Issue(paired.pairing, paired, "C6, C7")

    def points_with(self, pairing: Pairing, amounts: Sequence[Amount]) -> tuple[int, ...]:
        """C16: the armies of a pairing that `pair` has made, with these army points on top."""
        added = {"rolled": self._in_points(amounts)}
        sizes = self._sizes[pairing].values()
        return tuple(size._replace(parts=size.parts | added).points for size in sizes)

    def _defender_points(self, stake: Tile) -> Fraction | int:
        """C18: what the stake's features give each of its defenders."""
        rows = map(self._turn.ground.row, self._turn.ground.sites[stake].features)
        return self._in_points([row.defender_points for row in rows if row.defender_points])

    def _in_points(self, amounts: Sequence[Amount]) -> Fraction | int:
        """What these army points add up to, not yet rounded."""
        size = self._settings.game_points
        return sum(percent_of(size, a.number) if a.is_percent else int(a.number) for a in amounts)

    def _output(self, player: PlayerId) -> int:
        now, sites = self._turn.now, self._turn.ground.sites
        if (name := now.land_name(player)) not in self._outputs:
            self._outputs[name] = sum([sites[tile].output for tile in now.land(player)])
        return self._outputs[name]


def check_orders(turn: OpenTurn) -> Iterator[Problem]:
    """Orders for a kind of pairing that is not in use, or for a turn that will not come."""
    state, orders = turn.state, turn.inputs.of(ConquestOrder)
    if not orders:
        return
    next_method = turn.inputs.at(state.turn + 1).settings.method
    if next_method.has_challenges:
        yield from check_wishes(state, turn.inputs)
    for order in (order for order in orders if order.turn != EVERY_TURN):
        for method in PAIRING_METHODS:
            if not (method.orders and getattr(order, method.orders)):
                continue
            if method != next_method:
                why = f"Pairings is {next_method.name}, not {method.name}"
                message = f"This is not used, as {why} (C6)."
                yield order.source.warning(method.orders, message, "Clear the cell.")
            elif state.turn >= turn.settings.turns and not method.has_challenges:
                message = "This is not used, as there is no next turn (C6)."
                remedy = "An order for a turn is written under the turn before it."
                yield order.source.warning(method.orders, message, remedy)
        if order.retreat_to and not turn.has_banners:
            message = "This is not used, as there are no battles of banners in this turn (M7)."
            remedy = "Retreat to is written under the turn in which the battle is fought."
            yield order.source.warning("retreat_to", message, remedy)


class NoAttack(Fact):
    """A player passes, or has nothing in reach."""

    passed: bool


class AttackChosen(Fact):
    """The job chooses a tile for a player, by lot if several are as good."""

    tile: Tile


def foresee_attacks(turn: OpenTurn) -> Iterator[Problem]:
    """Attacks in the next turn that would come to nothing, as things stand."""
    if turn.next_method != inputs.ATTACKS:
        return
    for order in turn.inputs.orders(ConquestOrder, "attack_next").values():
        if order.turn != EVERY_TURN and turn.ground.safe.issuperset(order.attack_next):
            message = "A Safe tile cannot be attacked, so another would be chosen (C9)."
            yield order.source.warning("attack_next", message, "Name a tile in reach.")


class Attacks:
    """A turn's attacks. The job's own make games of two, against those who are least busy."""

    def __init__(self, play: Play) -> None:
        self._play, self._now = play, play.now
        self._players = challengers(play.state, play.inputs)
        self._tiles: dict[PlayerId, Tile] = {}
        self._defended = set().union(*(play.now.held[player] for player in self._players))
        self._attackers: defaultdict[PlayerId, list[PlayerId]] = defaultdict(list)
        self._busy: defaultdict[int, set[Tile]] = defaultdict(set)
        """The tiles of those who defend in at least so many games."""

    def pair(self, armies: Armies) -> None:
        """Pair all who attack one tile with its holder, in the order of their challengers."""
        orders = self._play.inputs.orders(ConquestOrder, "attack_next")
        undecided = []
        for player in self._players:
            if not (player in orders and self._obey(orders[player])):
                undecided.append(player)
        for player in undecided:  # last, so that the job's choices can go round the players' own
            self._choose_for(player)
        attacking = (player for player in self._players if player in self._tiles)
        for tile, rivals in grouped(attacking, self._tiles.__getitem__).items():
            defender = self._now.owners[tile] if tile in self._defended else None
            is_a_game = defender or len(self._play.roster.teams(rivals)) > 1
            paired = armies.pair(rivals if is_a_game else rivals[:1], defender, tile)
            concerned = dict.fromkeys((*paired.pairing.players, *rivals))
            self._play.tell(paired, "C6, C7", concerned, paired.pairing)

    def _obey(self, order: ConquestOrder) -> bool:
        """Carry out an Attack next. Returns whether it could be."""
        play, player, wishes = self._play, order.player, order.attack_next
        wish = first_wish(wishes, tiles_in(play.reach.attacks(Taker(player), set(wishes))))
        if wish == PASS:
            play.tell(NoAttack(passed=True), "C6", [player])
        elif wish:
            self._book(player, wish)
        elif order.turn != EVERY_TURN:
            name, tiles = play.roster.name(player), listed(wishes, "or", most=4)
            message = f"{name} cannot attack {tiles} as the map now stands (C6)."
            remedy = "A tile in reach is chosen instead, if there is one."
            advice = "Next time, list other choices too."
            play.warn(order.source.warning("attack_next", message, f"{remedy} {advice}"))
        return bool(wish)

    def _choose_for(self, player: PlayerId) -> None:
        play = self._play
        if offers := play.reach.attacks(Taker(player)):
            best = play.board.in_order(self._best(player, offers))
            tile, lots = draw_lot(best, play.closing.dice, play.state.turn, "attack", player)
            self._book(player, tile)
            play.tell(AttackChosen(tile), "C6", [player], rolls=lots, by_job=True)
        else:
            play.tell(NoAttack(passed=False), "C6", [player])

    def _book(self, player: PlayerId, tile: Tile) -> None:
        self._tiles[player] = tile
        if (holder := self._now.owners[tile]) and tile in self._defended:
            self._attackers[holder].append(player)
            self._busy[len(self._attackers[holder])] |= self._now.held[holder]

    def _best(self, player: PlayerId, offers: Sequence[Offer]) -> Set[Tile]:
        """The tiles that are left when each preference in turn has ruled out what it can."""
        tiles = tiles_in(o for o in offers if o.terms.is_possible) or tiles_in(offers)
        tiles = tiles.difference(self._tiles.values()) or tiles
        tiles = tiles & self._defended or tiles
        tiles = tiles.difference(*(self._now.held[p] for p in self._attackers[player])) or tiles
        for games in sorted(self._busy, reverse=True):
            tiles = tiles - self._busy[games] or tiles
        left = [offer for offer in offers if not tiles.isdisjoint(offer.tiles)]
        most_chances = max(offer.terms.chances for offer in left)
        tiles &= tiles_in(offer for offer in left if offer.terms.chances == most_chances)
        return self._play.ground.worth_most(tiles)
