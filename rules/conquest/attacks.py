"""C6: each player attacks a tile as a turn opens, and fights whoever else wants it."""

from collections import defaultdict
from collections.abc import Sequence, Set

from rules.conquest.armies import Armies
from rules.conquest.claims import Offer, Reach, tiles_in
from rules.conquest.closing import Closing
from rules.conquest.inputs import ConquestInputs, ConquestOrder
from rules.conquest.modifiers import Taker
from rules.dice import draw_lot
from rules.events import Fact
from rules.problems import Problem
from rules.rows import EVERY_TURN, PASS, PlayerId, Tile
from rules.territory.pairings import challengers
from rules.territory.reach import first_wish
from rules.words import grouped, listed


class NoAttack(Fact):
    """A player passes, or has nothing in reach."""

    passed: bool


class AttackChosen(Fact):
    """The job chooses a tile for a player, by lot if several are as good."""

    tile: Tile


def pair_attacks(closing: Closing, reach: Reach, armies: Armies) -> None:
    """Pair all who attack one tile with its holder, in the order of their challengers."""
    state, side_of = closing.state, closing.inputs.roster.side_of
    players = challengers(state, closing.inputs)
    attacks = _choose_attacks(closing, reach, players)
    attackers = grouped((player for player in players if player in attacks), attacks.__getitem__)
    for tile, rivals in attackers.items():
        defender = state.owners[tile] if state.owners[tile] in players else None
        is_a_game = defender or len({side_of[player] for player in rivals}) > 1
        paired = armies.pair(rivals if is_a_game else rivals[:1], defender, tile)
        concerned = dict.fromkeys((*paired.pairing.players, *rivals))
        closing.tell(paired, "C6, C7", concerned, paired.pairing)


def _choose_attacks(
    closing: Closing, reach: Reach, players: list[PlayerId]
) -> dict[PlayerId, Tile]:
    """Players' own choices first, so that the job's can go round them."""
    orders = closing.inputs.orders(ConquestOrder, "attack_next")
    plan, passers = _AttackPlan(reach, players), set()
    for player, order in ((p, orders[p]) for p in players if p in orders):
        in_reach = tiles_in(reach.narrowed(set(order.attack_next)).attacks(Taker(player)))
        wish = first_wish(order.attack_next, in_reach)
        if wish == PASS:
            passers.add(player)
            closing.tell(NoAttack(passed=True), "C6", [player])
        elif wish:
            plan.book(player, wish)
        elif order.turn != EVERY_TURN:
            closing.problems.append(_out_of_reach(order, closing.inputs))

    for player in (p for p in players if p not in plan.attacks and p not in passers):
        offers = reach.attacks(Taker(player))
        if not offers:
            closing.tell(NoAttack(passed=False), "C6", [player])
            continue
        best = closing.inputs.board.in_order(plan.best(player, offers))
        tile, lots = draw_lot(best, closing.dice, closing.state.turn, "attack", player)
        plan.book(player, tile)
        closing.tell(AttackChosen(tile), "C6", [player], rolls=lots, by_job=True)
    return plan.attacks


def _out_of_reach(order: ConquestOrder, inputs: ConquestInputs) -> Problem:
    return order.source.warning(
        "attack_next",
        f"{inputs.roster.name(order.player)} cannot attack "
        f"{listed(order.attack_next, 'or', most=4)} as the map now stands (C6).",
        "A tile in reach is chosen instead, if there is one. Next time, list other choices too.",
    )


class _AttackPlan:
    """The attacks so far. The job adds games of two, against those who are least busy."""

    def __init__(self, reach: Reach, players: Sequence[PlayerId]) -> None:
        self._reach = reach
        self.attacks: dict[PlayerId, Tile] = {}
        self._defended = set().union(*(reach.now.held[player] for player in players))
        self._attacked: set[Tile] = set()
        self._attackers: defaultdict[PlayerId, list[PlayerId]] = defaultdict(list)
        self._busy: defaultdict[int, set[Tile]] = defaultdict(set)
        """The tiles of those who defend in at least so many games."""

    def book(self, player: PlayerId, tile: Tile) -> None:
        self.attacks[player] = tile
        self._attacked.add(tile)
        if (holder := self._reach.now.owners[tile]) and tile in self._defended:
            self._attackers[holder].append(player)
            self._busy[len(self._attackers[holder])] |= self._reach.now.held[holder]

    def best(self, player: PlayerId, offers: Sequence[Offer]) -> Set[Tile]:
        """The tiles that are left when each preference in turn has ruled out what it can."""
        tiles: Set[Tile] = tiles_in(o for o in offers if o.terms.is_possible) or tiles_in(offers)
        tiles = tiles - self._attacked or tiles
        tiles = tiles & self._defended or tiles
        attackers_tiles = set().union(*(self._reach.now.held[p] for p in self._attackers[player]))
        tiles = tiles - attackers_tiles or tiles
        for games in sorted(self._busy, reverse=True):
            tiles = tiles - self._busy[games] or tiles
        left = [offer for offer in offers if not tiles.isdisjoint(offer.tiles)]
        most_chances = max(offer.terms.chances for offer in left)
        tiles = tiles & tiles_in(offer for offer in left if offer.terms.chances == most_chances)
        return self._reach.ground.worth_most(tiles)
