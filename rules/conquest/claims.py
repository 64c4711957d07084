"""C9: which tiles a player could take, and on what terms. Nothing here has dice.

A row may allow thousands of tiles, so they are handled in sets: an `Offer` is those that are alike.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from dataclasses import replace
from itertools import islice, tee
from typing import NamedTuple

from rules.board import PlainList
from rules.conquest.conditions import Circumstances, Conditions
from rules.conquest.inputs import Claim, ConquestInputs
from rules.conquest.modifiers import Modifiers, Taker, land_of
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground, Lands
from rules.rows import PASS, PlayerId, Tile
from rules.territory.reach import Target, first_wish

_Rings = Iterable[Set[Tile]]


class Takeable:
    """The tiles that are not Safe, and have not been taken or opened this turn.

    Take goes by the map of `now`. Where and Holding go by the `reach` that each question gives.
    """

    def __init__(self, now: Lands, ground: Ground, conditions: Conditions) -> None:
        self._now, self._board, self._ground = now, now.board, ground
        self._conditions = conditions
        self.tiles = now.owners.keys() - ground.safe

    def allowed(
        self, rows: Sequence[Claim], taker: Taker, reach: Lands, among: Set[Tile] | None
    ) -> list[tuple[Claim, Set[Tile]]]:
        """Those that each row allows, of these tiles or of all. One search outwards serves all."""
        allowed = []
        for row, rings in zip(rows, tee(_rings(taker.player, reach), len(rows)), strict=True):
            tiles = self._in_reach(row, taker, reach, among, rings)
            allowed.append((row, self._meeting_its_if(row, taker.player, tiles)))
        return allowed

    def _in_reach(
        self, row: Claim, taker: Taker, reach: Lands, among: Set[Tile] | None, rings: _Rings
    ) -> Set[Tile]:
        land = reach.land(taker.player)
        if row.holding and not self._ground.with_feature(row.holding, land):
            return frozenset()
        candidates = self._candidates(row, taker)
        tiles = candidates if among is None else candidates & among
        all_are_near = isinstance(self._board, PlainList) and row.where != "beside an ally"
        if row.where == "anywhere" or all_are_near or not (land and tiles):
            return self._covered(row, taker, tiles)
        if row.where == "nearest":
            covered = self._covered(row, taker, candidates)
            return tiles & self._board.nearest(land, covered) if covered else covered
        return self._covered(row, taker, tiles & self._near(row, taker.player, reach, rings))

    def attackable(
        self, row: Claim, player: PlayerId, reach: Lands, among: Set[Tile] | None
    ) -> Set[Tile]:
        """C6: those that a stake row allows if each one's holder, in turn, has been beaten."""
        taker, land = Taker(player), reach.land(player)
        if row.take != "loser's" or row.where != "nearest" or not land:
            as_if_beaten = replace(row, take="enemy's") if row.take == "loser's" else row
            [(_, tiles)] = self.allowed([as_if_beaten], taker, reach, among)
            return tiles
        anywhere = replace(row, take="enemy's", where="anywhere")
        any_enemys = self._in_reach(anywhere, taker, reach, None, ())
        if among is not None:  # the search can stop at the lands that are asked about
            holders = set(filter(None, map(self._now.owners.get, among)))
            any_enemys &= land_of(holders, self._now)
        nearest = self._nearest_of_each_land(land, any_enemys)
        return self._meeting_its_if(row, player, nearest if among is None else nearest & among)

    def _meeting_its_if(self, row: Claim, player: PlayerId, tiles: Set[Tile]) -> Set[Tile]:
        """C17: those of the tiles for which the row's conditions hold."""
        if not row.conditions:
            return tiles
        sites, hold = self._ground.sites, self._conditions.hold
        kinds = {sites[tile].features for tile in tiles}
        met = {kind for kind in kinds if hold(row.conditions, player, Circumstances(kind))}
        return {tile for tile in tiles if sites[tile].features in met}

    def _candidates(self, row: Claim, taker: Taker) -> Set[Tile]:
        """The tiles among which the row's Take looks."""
        if row.take == "open":
            return self.tiles & self._now.held[None]
        if row.take == "loser's":
            return self.tiles & land_of(taker.beaten, self._now)
        return self.tiles

    def _covered(self, row: Claim, taker: Taker, candidates: Set[Tile]) -> Set[Tile]:
        """Unless the row's Take is open, it covers only what an enemy holds."""
        if row.take == "open":
            return candidates
        return candidates - self._now.held[None] - self._now.of_side(taker.player)

    def _near(self, row: Claim, player: PlayerId, reach: Lands, rings: _Rings) -> Set[Tile]:
        """The tiles that are beside an ally, adjacent, or within so many borders."""
        if row.where == "beside an ally":
            return self._board.bordering(reach.of_side(player) - reach.held[player])
        if not row.within:
            return reach.frontier(player).keys()
        return set().union(*islice(rings, row.within))

    def _nearest_of_each_land(self, starts: Set[Tile], tiles: Set[Tile]) -> Set[Tile]:
        nearest: set[Tile] = set()
        further = set(tiles)
        for ring in self._board.rings(starts):
            found = ring & further
            nearest |= found
            holders = set(filter(None, map(self._now.owners.get, found)))
            further -= land_of(holders, self._now)
            if not further:
                break
        return nearest


def _rings(player: PlayerId, reach: Lands) -> Iterator[Set[Tile]]:
    """The tiles that border the player's land, then those one border further, and so on."""
    yield from reach.board.rings(reach.frontier(player), avoiding=reach.land(player))


_Allowed = Sequence[tuple[Claim, Set[Tile]]]
"""Rows of Claims, each with the tiles that it allows."""


class Offer(NamedTuple):
    """Tiles that one taker can try for at the same cost, and with the same chance."""

    tiles: Set[Tile]
    terms: Target
    """That of any one of the tiles."""
    taker: Taker
    modifiers: Modifiers

    def target(self, tile: Tile) -> Target:
        if tile == self.terms.tile:
            return self.terms
        modifiers = () if self.terms.needs is None else self.modifiers.of(tile, self.taker)
        return self.terms._replace(tile=tile, modifiers=modifiers)


def tiles_in(offers: Iterable[Offer]) -> set[Tile]:
    return set().union(*(offer.tiles for offer in offers))


class Reach:
    """The map through one closing, held against the rows of Claims that are in force."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, ground: Ground) -> None:
        self._board, self._settings, self.ground = inputs.board, inputs.settings, ground
        rows = sorted((r for r in inputs.of(Claim) if r.is_in_force(state.turn)), key=_surest)
        self.stake_rows = [row for row in rows if row.is_for_stakes]
        self.claim_rows = [row for row in rows if not row.is_for_stakes]
        self.now = Lands(state.owners, inputs)
        self.at_start = Lands(state.owners, inputs)
        self.rolls_made: Counter[PlayerId] = Counter()
        """Each player's capture rolls so far this turn."""
        for_claims = self.now if inputs.settings.reach == "live" else self.at_start
        self._for_stakes = Modifiers(inputs, ground, self.now, self.at_start, self.rolls_made)
        self._for_claims = Modifiers(inputs, ground, self.now, for_claims, self.rolls_made)
        self.changed_hands: set[Tile] = set()
        """The tiles that have been taken or opened this turn."""
        self.conditions = Conditions(state, inputs)
        self._takeable = Takeable(self.now, ground, self.conditions)
        self._among: Set[Tile] | None = None

    def narrowed(self, tiles: Set[Tile]) -> "Reach":
        """The same reach, offering only those of its tiles that are among these."""
        narrowed = copy(self)
        narrowed._among = tiles
        return narrowed

    def transfer(self, tile: Tile, owner: PlayerId | None) -> None:
        self.now.transfer(tile, owner)
        self.changed_hands.add(tile)
        self._takeable.tiles.discard(tile)
        self._forget_modifiers(tile)

    def refresh(self, tile: Tile) -> None:
        """Take in a building that has gone up or come down."""
        self._forget_modifiers(tile)  # those of the features that it had
        self.ground.refresh(tile)
        self._forget_modifiers(tile)
        if tile in self.changed_hands or tile in self.ground.safe:
            self._takeable.tiles.discard(tile)
        else:
            self._takeable.tiles.add(tile)

    def is_takeable(self, tile: Tile) -> bool:
        return tile in self._takeable.tiles

    def offers(self, taker: Taker, claims: int) -> list[Offer]:
        """C11: what is in range: allowed by a row, affordable, and possible on the dice."""
        among, open_tiles = self._among, self.now.held[None]
        if self._settings.open_tiles_first and (found := self._within(claims, taker, open_tiles)):
            return found if among is None else self._within(claims, taker, open_tiles & among)
        return self._within(claims, taker, among)

    def once_more(self, missed: Target, taker: Taker, claims: int) -> Target | None:
        """The target that a roll has just missed, if a new search would be sure to find it again.

        A turn may have thousands of misses, and each search may cover thousands of tiles.
        """
        others_come_in_range = self._settings.further_attempt_modifier > 0
        target = missed._replace(modifiers=self._for_claims.of(missed.tile, taker))
        is_in_range = target.is_possible and target.cost <= claims
        return target if is_in_range and not others_come_in_range else None

    def stake(self, taker: Taker, tile: Tile, *, at_a_banner: bool = False) -> Target | None:
        """C10: the terms on which a stake row gives the taker this tile, if one does.

        M6: at a banner, every Where holds.
        """
        reach = self.narrowed({tile})
        if at_a_banner:
            reach.stake_rows = [replace(row, where="anywhere") for row in self.stake_rows]
        return next((offer.terms for offer in reach.attacks(taker)), None)

    def attacks(self, taker: Taker) -> list[Offer]:
        """C6: what a stake row would let the taker have, were its holder beaten."""
        attackable, player = self._takeable.attackable, taker.player
        rows = self.stake_rows
        allowed = [(row, attackable(row, player, self.at_start, self._among)) for row in rows]
        return self._offers(allowed, taker, self._for_stakes)

    def stakes_to_choose(self, taker: Taker) -> list[Offer]:
        """C10: what is in range as the stake of a game that had none: open, or a loser's."""

        def among(tiles: Set[Tile]) -> list[Offer]:
            offers = self.narrowed(tiles).attacks(taker)
            return [offer for offer in offers if offer.terms.is_possible]

        open_tiles = self.now.held[None]
        if self._settings.open_tiles_first and (found := among(open_tiles)):
            return found
        return among(open_tiles | land_of(taker.beaten, self.now))

    def choice(self, offers: Sequence[Offer], wishes: Sequence[Tile]) -> Target | None:
        """C11: the first wish that is offered, or else the best. None for a pass, or no offer."""
        wish = first_wish(wishes, tiles_in(offers)) if wishes else None
        if wish == PASS or not offers:
            return None
        tile = wish or self.best(offers)
        return next(offer.target(tile) for offer in offers if tile in offer.tiles)

    def rank(self, target: Target) -> tuple[int, ...]:
        """C11: the job tries the lowest first."""
        worth, place = self.ground.worth(target.tile), self._board.places[target.tile]
        return *_difficulty(target), -worth, place

    def best(self, offers: Sequence[Offer]) -> Tile:
        """C11: the tile of these offers that has the lowest `rank`."""
        least = min(_difficulty(offer.terms) for offer in offers)
        easiest = tiles_in(offer for offer in offers if _difficulty(offer.terms) == least)
        return self._board.first(self.ground.worth_most(easiest))

    def _forget_modifiers(self, tile: Tile) -> None:
        holders = list(filter(None, (self.at_start.owners[tile], self.now.owners[tile])))
        self._for_stakes.forget(tile, holders)
        self._for_claims.forget(tile, holders)

    def _within(self, claims: int, taker: Taker, among: Set[Tile] | None) -> list[Offer]:
        """What these claims afford and the dice could take, of these tiles or of all."""
        allowed = self._takeable.allowed(self.claim_rows, taker, self._for_claims.reach, among)
        offers = self._offers(allowed, taker, self._for_claims, claims)
        return [offer for offer in offers if offer.terms.is_possible]

    def _offers(
        self, allowed: _Allowed, taker: Taker, modifiers: Modifiers, claims: int = 0
    ) -> list[Offer]:
        """Each tile that these claims afford, under its cheapest row and then its surest."""
        priced = [
            (_cost(row, of_features), row, alike)
            for row, tiles in allowed
            if tiles
            for of_features, alike in self.ground.by_cost(tiles).items()
        ]
        priced.sort(key=lambda each: each[0])  # the rows were already in order of sureness
        offers: list[Offer] = []
        offered: set[Tile] = set()
        for cost, row, tiles in priced:
            if cost <= claims and (further := tiles - offered):
                offers += self._offers_of(row, cost, further, taker, modifiers)
                offered |= further
        return offers

    def _offers_of(
        self, row: Claim, cost: int, tiles: Set[Tile], taker: Taker, modifiers: Modifiers
    ) -> Iterable[Offer]:
        """One offer for these tiles or, if there is a roll, one for each set that rolls alike."""
        dice = self._settings.dice_count
        doubles_decide = self._settings.doubles_decide and dice == 2
        for alike in [tiles] if row.needs is None else modifiers.alike(tiles, taker):
            tile = next(iter(alike))
            added = () if row.needs is None else modifiers.of(tile, taker)
            terms = Target(tile, row.where, row.needs, added, dice, doubles_decide, cost)
            yield Offer(alike, terms, taker, modifiers)


def _cost(row: Claim, of_features: int) -> int:
    return 0 if row.cost == "stake" else max(1, row.cost + of_features)


def _surest(row: Claim) -> tuple[bool, int]:
    """Rows with no roll come first, then by their Needs."""
    return row.needs is not None, row.needs or 0


def _difficulty(target: Target) -> tuple[int, bool, int]:
    """The cheapest comes first, then one with no roll, then the lowest on the dice."""
    return target.cost, target.needs is not None, target.dice_needed
