"""C9, C12: which tiles a player could take, and on what terms. Nothing here has dice.

A row may allow thousands of tiles, so they are handled in sets: an `Offer` is those that are alike.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from itertools import islice, tee
from typing import NamedTuple

from rules.board import PlainList
from rules.conquest.games import Game
from rules.conquest.position import Position
from rules.conquest.tables import Claim
from rules.conquest.terrain import Lands, TileIndex
from rules.rows import PASS, PlayerId, Tile
from rules.territory import reach
from rules.territory.reach import Modifier, Target
from rules.words import grouped


class Taker(NamedTuple):
    """A player who is trying for a tile, and whom they have beaten."""

    player: PlayerId
    beaten: frozenset[PlayerId] = frozenset()
    massacred: frozenset[PlayerId] = frozenset()
    conceders: frozenset[PlayerId] = frozenset()

    def after(self, game: Game, absent_holder: PlayerId | None = None) -> "Taker":
        """This taker with the game's losers added, and a holder who counts as one, if they won."""
        if self.player not in game.winners:
            return self
        losers = frozenset(filter(None, (*game.losers, absent_holder)))
        massacred = self.massacred | losers if game.is_a_massacre else self.massacred
        conceders = self.conceders | losers if game.was_conceded else self.conceders
        return Taker(self.player, self.beaten | losers, massacred, conceders)


class Offer(NamedTuple):
    """Tiles that one taker can try for at the same cost, and with the same chance."""

    tiles: Set[Tile]
    terms: Target
    """That of any one of the tiles."""
    target: Callable[[Tile], Target]


def tiles_in(offers: Iterable[Offer]) -> set[Tile]:
    return set().union(*(offer.tiles for offer in offers))


class Reach:
    """The map through one closing, held against the rows of Claims that are in force."""

    def __init__(self, turn: Position) -> None:
        self._turn, self._settings, self._ground = turn, turn.settings, turn.ground
        self.changed_hands: set[Tile] = set()
        """The tiles that have been taken or opened this turn."""
        self.rolls_made: Counter[PlayerId] = Counter()
        """Each player's capture rolls so far this turn."""
        for_claims = turn.now if turn.settings.reach == "live" else turn.at_start
        self._stakes = _Search(turn, self, turn.at_start, is_for_stakes=True)
        self._claims = _Search(turn, self, for_claims, is_for_stakes=False)

    def transfer(self, tile: Tile, owner: PlayerId | None) -> None:
        """Take in a tile that has changed hands."""
        self._turn.now.transfer(tile, owner)
        self.changed_hands.add(tile)
        self._stakes.forget(tile)
        self._claims.forget(tile)

    def refresh(self, tile: Tile) -> None:
        """Take in a building that has gone up or come down."""
        self._ground.refresh(tile)
        self._stakes.forget(tile)
        self._claims.forget(tile)

    def is_takeable(self, tile: Tile) -> bool:
        return tile not in self.changed_hands and tile not in self._ground.safe

    def offers(
        self, taker: Taker, claims: int, among: Set[Tile] | None = None, without: str = ""
    ) -> list[Offer]:
        """C11: what is in range, of these tiles or of all. `without` is a Take to leave out."""
        rows = [row for row in self._turn.claim_rows if row.take != without]
        return self._in_range(partial(self._claims.offers, rows, taker, claims), among)

    def attacks(self, taker: Taker, among: Set[Tile] | None = None) -> list[Offer]:
        """C6: what a stake row would let the taker have, were its holder beaten."""
        return self._stakes.offers(self._turn.stake_rows, taker, 0, among)

    def stake(self, taker: Taker, tile: Tile) -> Target | None:
        """C10: the terms on which a stake row gives this tile. M6: at a banner, any Where holds."""
        rows = self._turn.stake_rows
        if self._turn.has_banners:
            rows = [replace(row, where="anywhere") for row in rows]
        return next((offer.terms for offer in self._stakes.offers(rows, taker, 0, {tile})), None)

    def stakes_to_choose(self, taker: Taker) -> list[Offer]:
        """C10: what is in range as the stake of a game that had none: open, or a loser's."""
        now = self._turn.now
        among = now.held[None] | now.lands(taker.beaten)
        return self._in_range(partial(self.attacks, taker), among)

    def _in_range(
        self, offers_among: Callable[[Set[Tile] | None], list[Offer]], among: Set[Tile] | None
    ) -> list[Offer]:
        """The offers that the dice could take. With Open tiles first, open ones come alone."""

        def possible(tiles: Set[Tile] | None) -> list[Offer]:
            return [offer for offer in offers_among(tiles) if offer.terms.is_possible]

        open_tiles = self._turn.now.held[None]
        if self._settings.open_tiles_first and (found := possible(open_tiles)):
            return found if among is None else possible(open_tiles & among)
        return possible(among)

    def once_more(self, missed: Target, taker: Taker, claims: int) -> Target | None:
        """The target that a roll has just missed, if a new search would be sure to find it again.

        A turn may have thousands of misses, and each search may cover thousands of tiles.
        """
        others_come_in_range = self._settings.further_attempt_modifier > 0
        target = missed._replace(modifiers=self._claims.modifiers(missed.tile, taker))
        is_in_range = target.is_possible and target.cost <= claims
        return target if is_in_range and not others_come_in_range else None

    def choice(self, offers: Sequence[Offer], wishes: Sequence[Tile]) -> Target | None:
        """C11: the first wish that is offered, or else the lowest `rank`. None for a pass."""
        tile = reach.first_wish(wishes, tiles_in(offers)) if wishes else None
        if tile == PASS or not offers:
            return None
        if not tile:
            by_difficulty = grouped(offers, lambda offer: _difficulty(offer.terms))
            easiest = tiles_in(by_difficulty[min(by_difficulty)])
            tile = self._turn.board.first(self._ground.worth_most(easiest))
        return next(offer.target(tile) for offer in offers if tile in offer.tiles)

    def rank(self, target: Target) -> tuple[int, ...]:
        """C11: the job tries the lowest first."""
        worth, place = self._ground.worth(target.tile), self._turn.board.places[target.tile]
        return *_difficulty(target), -worth, place


def _difficulty(target: Target) -> tuple[int, bool, int]:
    """The cheapest comes first, then one with no roll, then the lowest on the dice."""
    return target.cost, target.needs is not None, target.dice_needed


class _Search:
    """Finds offers. Where, Holding and neighbours go by `lands`, and all else by the moment."""

    def __init__(self, turn: Position, of: Reach, lands: Lands, *, is_for_stakes: bool) -> None:
        self._turn, self._now, self._ground = turn, turn.now, turn.ground
        self._settings, self._board = turn.settings, turn.board
        self._reach, self._lands, self._is_for_stakes = of, lands, is_for_stakes
        self._defences: dict[Tile, tuple[Modifier, ...]] = {}
        self._by_defence = TileIndex(lambda tile: sum(each.amount for each in self._defence(tile)))
        self._on_site = cache(self._modifiers_on_site)

    def offers(
        self, rows: Sequence[Claim], taker: Taker, claims: int, among: Set[Tile] | None
    ) -> list[Offer]:
        """Each tile that these claims afford, under its cheapest row and then its surest."""
        priced = []
        for row, rings in zip(rows, tee(self._rings(taker.player), len(rows)), strict=True):
            if tiles := self._allowed(row, taker, among, rings):
                for of_features, alike in self._ground.by_cost.split(tiles).items():
                    cost = 0 if row.cost == "stake" else max(1, row.cost + of_features)
                    priced.append((cost, row, alike))
        priced.sort(key=lambda each: (each[0], each[1].needs or 0))
        offers: list[Offer] = []
        offered: set[Tile] = set()
        for cost, row, tiles in priced:
            if cost <= claims and (further := tiles - offered):
                target = partial(self._target, row, cost, taker)
                for alike in self._rolling_alike(further, taker) if row.needs else [further]:
                    offers.append(Offer(alike, target(next(iter(alike))), target))
                offered |= further
        return offers

    def _target(self, row: Claim, cost: int, taker: Taker, tile: Tile) -> Target:
        dice = self._settings.dice_count
        modifiers = self.modifiers(tile, taker) if row.needs else ()
        doubles_decide = self._settings.doubles_decide and dice == 2
        return Target(tile, row.where, row.needs, modifiers, dice, doubles_decide, cost)

    def _allowed(
        self, row: Claim, taker: Taker, among: Set[Tile] | None, rings: Iterable[Set[Tile]]
    ) -> Set[Tile]:
        """Those that a row allows, of these tiles or of all."""
        player, land = taker.player, self._lands.land(taker.player)
        if row.holding and not self._ground.with_feature(row.holding, land):
            return frozenset()
        candidates = self._candidates(row, taker)
        tiles = candidates if among is None else candidates & among
        all_are_near = isinstance(self._board, PlainList) and row.where != "beside an ally"
        if land and tiles and row.where != "anywhere" and not all_are_near:
            tiles = tiles & self._near(row, taker, tiles, rings)
        tiles = self._covered(row, player, tiles)
        if not row.conditions:
            return tiles
        sites = self._ground.sites
        kinds = {sites[tile].features for tile in tiles}
        met = {kind for kind in kinds if self._turn.meets(row, player, {"feature": kind})}
        return {tile for tile in tiles if sites[tile].features in met}

    def _candidates(self, row: Claim, taker: Taker) -> Set[Tile]:
        """Where the row's Take looks. For a stake, each holder in turn counts as beaten."""
        if row.take == "loser's" and not self._is_for_stakes:
            return self._now.lands(taker.beaten)
        return self._now.held[None] if row.take == "open" else self._now.owners.keys()

    def _covered(self, row: Claim, player: PlayerId, tiles: Set[Tile]) -> Set[Tile]:
        """Those that are takeable and, unless the row's Take is open, held by an enemy."""
        if row.take != "open":
            tiles = tiles - self._now.held[None] - self._now.of_side(player)
        return tiles - self._ground.safe - self._reach.changed_hands

    def _near(
        self, row: Claim, taker: Taker, asked: Set[Tile], rings: Iterable[Set[Tile]]
    ) -> Set[Tile]:
        """The tiles for which the row's Where holds. Others than those `asked` about may lack."""
        player, lands = taker.player, self._lands
        if row.where == "beside an ally":
            return self._board.bordering(lands.of_side(player) - lands.held[player])
        if row.within:
            return set().union(*islice(rings, row.within))
        if row.where != "nearest":
            return lands.frontier(player).keys()
        if row.take == "loser's" and self._is_for_stakes:
            theirs = self._now.lands({self._now.owners[tile] for tile in asked})
            return self._nearest_of_each_land(player, self._covered(row, player, theirs))
        covered = self._covered(row, player, self._candidates(row, taker))
        return self._board.nearest(lands.land(player), covered) if covered else covered

    def _rings(self, player: PlayerId) -> Iterator[Set[Tile]]:
        """The tiles that border the player's land, then those one border further, and so on."""
        yield from self._board.rings(self._lands.frontier(player), self._lands.land(player))

    def _nearest_of_each_land(self, player: PlayerId, further: Set[Tile]) -> Set[Tile]:
        nearest: set[Tile] = set()
        for ring in self._board.rings(self._lands.land(player)):
            found = ring & further
            nearest |= found
            further -= self._now.lands({self._now.owners[tile] for tile in found})
            if not further:
                break
        return nearest

    def modifiers(self, tile: Tile, taker: Taker) -> tuple[Modifier, ...]:
        """C12: those that are not 0, in the order that the Log gives them."""
        settings, land, player = self._settings, self._now.land, taker.player
        attack = []
        if each := settings.own_neighbour_modifier:
            beside = self._lands.land_beside(tile, player)
            attack.append(Modifier("own neighbours", each * len(beside)))
        if each := settings.further_attempt_modifier:
            attack.append(Modifier("further attempt", each * self._reach.rolls_made[player]))
        if taker.massacred or taker.conceders:
            massacre = any(tile in land(loser) for loser in taker.massacred)
            concession = any(tile in land(loser) for loser in taker.conceders)
            attack += reach.victory_modifiers(settings, massacre=massacre, concession=concession)
        return self._defence(tile) + reach.that_matter(attack)

    def _rolling_alike(self, tiles: Set[Tile], taker: Taker) -> list[Set[Tile]]:
        """The tiles, in sets within which the taker's modifiers add up to the same."""
        marked: list[Set[Tile]] = [
            self._now.lands(losers) for losers in (taker.massacred, taker.conceders) if losers
        ]
        if self._settings.own_neighbour_modifier:
            # On a plain list this marks out none, and rightly: each borders the whole land.
            frontier = self._lands.frontier(taker.player)
            marked += TileIndex(frontier.__getitem__).split(tiles & frontier.keys()).values()
        groups = list(self._by_defence.split(tiles).values())
        for each in marked:
            groups = [part for group in groups for part in (group & each, group - each) if part]
        return groups

    def _defence(self, tile: Tile) -> tuple[Modifier, ...]:
        """What features and the holder's land do to the roll, whoever makes it."""
        if tile not in self._defences:
            holder, each = self._now.owners[tile], self._settings.holder_neighbour_modifier
            army = self._turn.roster[holder].army if holder else ""
            features = self._ground.sites[tile].features
            found = self._on_site(features, army)
            if holder and (each or self._ground.felt_nearby):
                beside = self._lands.land_beside(tile, holder)
                for name in self._ground.felt_nearby:
                    if name not in features and self._ground.with_feature(name, beside):
                        found += (Modifier(f"{name} nearby", self._value(name, army, "nearby")),)
                found += (Modifier("holder's neighbours", each * len(beside)),)
            self._defences[tile] = reach.that_matter(found)
        return self._defences[tile]

    def _modifiers_on_site(self, features: tuple[str, ...], army: str) -> tuple[Modifier, ...]:
        """The features' own Modifiers, for a tile that this army holds."""
        groups = (self._ground.row(name).group.casefold() for name in features)
        each = (Modifier(name, self._value(name, army, "modifier")) for name in features)
        return tuple(reach.lowest_of_each_group(zip(groups, each, strict=True)))

    def _value(self, feature: str, army: str, field: str) -> int:
        """A feature's Modifier or Nearby: the army's own, if it has one."""
        own = getattr(self._ground.row(feature, army), field)
        return (getattr(self._ground.row(feature), field) if own is None else own) or 0

    def forget(self, tile: Tile) -> None:
        """Take in a change to a tile, which may bear on its holders' tiles beside it."""
        changed = {tile}
        if self._ground.felt_nearby or self._settings.holder_neighbour_modifier:
            for holder in filter(None, (self._turn.opened.owners[tile], self._now.owners[tile])):
                changed |= self._lands.land_beside(tile, holder)
        self._by_defence.forget(changed)
        for each in changed:
            self._defences.pop(each, None)
