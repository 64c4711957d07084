"""C9, C12: which tiles a player could take, and on what terms. Nothing here has dice.

A row may allow thousands of tiles, so they are handled in sets: an `Offer` is those that are alike.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import partial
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

_Rings = Iterable[Set[Tile]]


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
        self._turn, self._now, self._ground = turn, turn.now, turn.ground
        self._settings, self._board = turn.settings, turn.board
        self.takeable = turn.now.owners.keys() - turn.ground.safe
        self.changed_hands: set[Tile] = set()
        """The tiles that have been taken or opened this turn."""
        self.rolls_made: Counter[PlayerId] = Counter()
        """Each player's capture rolls so far this turn."""
        self._for_stakes = self._for_claims = _Modifiers(turn, turn.at_start, self.rolls_made)
        if turn.settings.reach == "live":
            self._for_claims = _Modifiers(turn, turn.now, self.rolls_made)

    def transfer(self, tile: Tile, owner: PlayerId | None) -> None:
        """Take in a tile that has changed hands."""
        self._now.transfer(tile, owner)
        self.changed_hands.add(tile)
        self.refresh(tile)

    def refresh(self, tile: Tile) -> None:
        """Take in a building that has gone up or come down."""
        self._ground.refresh(tile)
        self._for_stakes.forget(tile)
        self._for_claims.forget(tile)
        self.takeable.discard(tile)
        if tile not in self.changed_hands and tile not in self._ground.safe:
            self.takeable.add(tile)

    def offers(
        self, taker: Taker, claims: int, among: Set[Tile] | None = None, without: str = ""
    ) -> list[Offer]:
        """C11: what is in range, of these tiles or of all. `without` is a Take to leave out."""
        rows = [row for row in self._turn.claim_rows if row.take != without]
        return self._in_range(partial(self._offers, rows, taker, claims), among)

    def attacks(self, taker: Taker, among: Set[Tile] | None = None) -> list[Offer]:
        """C6: what a stake row would let the taker have, were its holder beaten."""
        return self._offers(self._turn.stake_rows, taker, 0, among)

    def stake(self, taker: Taker, tile: Tile) -> Target | None:
        """C10: the terms on which a stake row gives this tile. M6: at a banner, any Where holds."""
        rows = self._turn.stake_rows
        if self._turn.has_banners:
            rows = [replace(row, where="anywhere") for row in rows]
        offers = self._offers(rows, taker, 0, {tile})
        return offers[0].terms if offers else None

    def stakes_to_choose(self, taker: Taker) -> list[Offer]:
        """C10: what is in range as the stake of a game that had none: open, or a loser's."""
        among = self._now.held[None] | self._now.lands(taker.beaten)
        return self._in_range(partial(self.attacks, taker), among)

    def once_more(self, missed: Target, taker: Taker, claims: int) -> Target | None:
        """The target that a roll has just missed, if a new search would be sure to find it again.

        A turn may have thousands of misses, and each search may cover thousands of tiles.
        """
        others_come_in_range = self._settings.further_attempt_modifier > 0
        target = missed._replace(modifiers=self._for_claims.of(missed.tile, taker))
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
            tile = self._board.first(self._ground.worth_most(easiest))
        return next(offer.target(tile) for offer in offers if tile in offer.tiles)

    def rank(self, target: Target) -> tuple[int, ...]:
        """C11: the job tries the lowest first."""
        worth, place = self._ground.worth(target.tile), self._board.places[target.tile]
        return *_difficulty(target), -worth, place

    def _in_range(
        self, offers_among: Callable[[Set[Tile] | None], list[Offer]], among: Set[Tile] | None
    ) -> list[Offer]:
        """The offers that the dice could take. With Open tiles first, open ones come alone."""

        def possible(tiles: Set[Tile] | None) -> list[Offer]:
            return [offer for offer in offers_among(tiles) if offer.terms.is_possible]

        open_tiles = self._now.held[None]
        if self._settings.open_tiles_first and (found := possible(open_tiles)):
            return found if among is None else possible(open_tiles & among)
        return possible(among)

    def _offers(
        self, rows: Sequence[Claim], taker: Taker, claims: int, among: Set[Tile] | None
    ) -> list[Offer]:
        """Each tile that these claims afford, under its cheapest row and then its surest."""
        by = self._for_stakes if rows and rows[0].is_for_stakes else self._for_claims
        priced = []
        # One search outwards serves every row that goes by distance.
        for row, rings in zip(rows, tee(by.lands.rings(taker.player), len(rows)), strict=True):
            if tiles := self._allowed(row, taker, by.lands, among, rings):
                for of_features, alike in self._ground.by_cost.split(tiles).items():
                    cost = 0 if row.cost == "stake" else max(1, row.cost + of_features)
                    priced.append((cost, row, alike))
        priced.sort(key=lambda each: (each[0], each[1].needs or 0))
        offers: list[Offer] = []
        offered: set[Tile] = set()
        for cost, row, tiles in priced:
            if cost <= claims and (further := tiles - offered):
                target = partial(by.target, row, cost, taker)
                for alike in by.alike(further, taker) if row.needs else [further]:
                    offers.append(Offer(alike, target(next(iter(alike))), target))
                offered |= further
        return offers

    def _allowed(
        self, row: Claim, taker: Taker, lands: Lands, among: Set[Tile] | None, rings: _Rings
    ) -> Set[Tile]:
        """Those that a row allows, of these tiles or of all. Where and Holding go by `lands`."""
        player, land = taker.player, lands.land(taker.player)
        if row.holding and not self._ground.with_feature(row.holding, land):
            return frozenset()
        candidates = self._candidates(row, taker)
        tiles = candidates if among is None else candidates & among
        all_are_near = isinstance(self._board, PlainList) and row.where != "beside an ally"
        if land and tiles and row.where != "anywhere" and not all_are_near:
            tiles = tiles & self._near(row, taker, lands, tiles, rings)
        tiles = self._covered(row, player, tiles)
        if not row.conditions:
            return tiles
        sites = self._ground.sites
        kinds = {sites[tile].features for tile in tiles}
        met = {kind for kind in kinds if self._turn.meets(row, player, {"feature": kind})}
        return {tile for tile in tiles if sites[tile].features in met}

    def _candidates(self, row: Claim, taker: Taker) -> Set[Tile]:
        """Where the row's Take looks. For a stake, each holder in turn counts as beaten."""
        if row.take == "loser's" and not row.is_for_stakes:
            return self.takeable & self._now.lands(taker.beaten)
        return self.takeable & self._now.held[None] if row.take == "open" else self.takeable

    def _covered(self, row: Claim, player: PlayerId, tiles: Set[Tile]) -> Set[Tile]:
        """Unless the row's Take is open, it covers only what an enemy holds."""
        now = self._now
        return tiles if row.take == "open" else tiles - now.held[None] - now.of_side(player)

    def _near(
        self, row: Claim, taker: Taker, lands: Lands, asked: Set[Tile], rings: _Rings
    ) -> Set[Tile]:
        """The tiles for which the row's Where holds. Others than those `asked` about may lack."""
        player, land = taker.player, lands.land(taker.player)
        if row.where == "beside an ally":
            return self._board.bordering(lands.of_side(player) - lands.held[player])
        if row.within:
            return set().union(*islice(rings, row.within))
        if row.where != "nearest":
            return lands.frontier(player).keys()
        if row.take == "loser's" and row.is_for_stakes:
            theirs = self.takeable & self._now.lands(set(map(self._now.owners.get, asked)))
            return self._nearest_of_each_land(land, self._covered(row, player, theirs))
        covered = self._covered(row, player, self._candidates(row, taker))
        return self._board.nearest(land, covered) if covered else covered

    def _nearest_of_each_land(self, starts: Set[Tile], further: Set[Tile]) -> Set[Tile]:
        nearest: set[Tile] = set()
        for ring in self._board.rings(starts):
            found = ring & further
            nearest |= found
            further -= self._now.lands(set(map(self._now.owners.get, found)))
            if not further:
                break
        return nearest


def _difficulty(target: Target) -> tuple[int, bool, int]:
    """The cheapest comes first, then one with no roll, then the lowest on the dice."""
    return target.cost, target.needs is not None, target.dice_needed


class _Modifiers:
    """C12: what is added to a roll. Neighbours go by `lands`, and all else by the moment."""

    def __init__(self, turn: Position, lands: Lands, rolls_made: Counter[PlayerId]) -> None:
        self._turn, self._now, self._ground = turn, turn.now, turn.ground
        self._settings, self.lands, self._rolls_made = turn.settings, lands, rolls_made
        self._defences: dict[Tile, tuple[Modifier, ...]] = {}
        self._by_defence = TileIndex(lambda tile: sum(each.amount for each in self._defence(tile)))

    def target(self, row: Claim, cost: int, taker: Taker, tile: Tile) -> Target:
        dice, modifiers = self._settings.dice_count, self.of(tile, taker) if row.needs else ()
        doubles_decide = self._settings.doubles_decide and dice == 2
        return Target(tile, row.where, row.needs, modifiers, dice, doubles_decide, cost)

    def of(self, tile: Tile, taker: Taker) -> tuple[Modifier, ...]:
        """Those that are not 0, in the order that the Log gives them."""
        settings, land, player = self._settings, self._now.land, taker.player
        attack = []
        if each := settings.own_neighbour_modifier:
            beside = self.lands.land_beside(tile, player)
            attack.append(Modifier("own neighbours", each * len(beside)))
        if each := settings.further_attempt_modifier:
            attack.append(Modifier("further attempt", each * self._rolls_made[player]))
        if taker.massacred or taker.conceders:
            massacre = any(tile in land(loser) for loser in taker.massacred)
            concession = any(tile in land(loser) for loser in taker.conceders)
            attack += reach.victory_modifiers(settings, massacre=massacre, concession=concession)
        return self._defence(tile) + reach.that_matter(attack)

    def alike(self, tiles: Set[Tile], taker: Taker) -> list[Set[Tile]]:
        """The tiles, in sets within which the taker's modifiers add up to the same."""
        marked: list[Set[Tile]] = [
            self._now.lands(losers) for losers in (taker.massacred, taker.conceders) if losers
        ]
        if self._settings.own_neighbour_modifier:
            # On a plain list this marks out none, and rightly: each borders the whole land.
            frontier = self.lands.frontier(taker.player)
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
            found = self._ground.modifiers(features, army)
            if holder and (each or self._ground.felt_nearby):
                beside = self.lands.land_beside(tile, holder)
                for name in self._ground.felt_nearby:
                    if name not in features and self._ground.with_feature(name, beside):
                        nearby = self._ground.value(name, army, "nearby")
                        found += (Modifier(f"{name} nearby", nearby),)
                found += (Modifier("holder's neighbours", each * len(beside)),)
            self._defences[tile] = reach.that_matter(found)
        return self._defences[tile]

    def forget(self, tile: Tile) -> None:
        """Take in a change to a tile, which may bear on its holders' tiles beside it."""
        if not self._defences:
            return
        changed = {tile}
        if self._ground.felt_nearby or self._settings.holder_neighbour_modifier:
            for holder in filter(None, (self._turn.opened.owners[tile], self._now.owners[tile])):
                changed |= self.lands.land_beside(tile, holder)
        self._by_defence.forget(changed)
        for each in changed:
            self._defences.pop(each, None)
