"""C9 and C12 word for word, one tile at a time, to hold the quick code against."""

from functools import cache

from rules.conquest.position import Position
from rules.conquest.reach import Taker
from rules.conquest.tables import Claim
from rules.words import grouped


class RuleBook:
    """The map of `now`, with Where and neighbours going by `reach`."""

    def __init__(self, inputs, opened, ground, now, reach, changed):
        self.opened = Position(opened, inputs)
        self.inputs, self.settings, self.ground = inputs, inputs.settings, ground
        self.now, self.reach, self.side_of = now, reach, inputs.roster.side_of
        self.rows = [row for row in inputs.of(Claim) if row.is_in_force(opened.turn)]
        self.takeable = [t for t in now if t not in changed and not ground.sites[t].is_safe]
        self.rolls_made = len(changed)
        self.distances = cache(inputs.board.distances)

    def land(self, player, owners):
        shares = self.settings.sides_share_land
        return {
            tile
            for tile, owner in owners.items()
            if owner == player or (shares and self.side_of.get(owner) == self.side_of[player])
        }

    def beside(self, tile, tiles):
        return [other for other in tiles if self.distances(tile).get(other) == 1]

    def covers(self, row, tile, taker):
        holder = self.now[tile]
        if row.take == "open" or holder is None:
            return row.take == "open" and holder is None
        is_a_losers = any(tile in self.land(loser, self.now) for loser in taker.beaten)
        is_an_enemys = self.side_of[holder] != self.side_of[taker.player]
        return is_an_enemys and (row.take == "enemy's" or is_a_losers)

    def allows(self, row, tile, taker):
        land = self.land(taker.player, self.reach)

        def distance(of):
            return min(self.distances(of).get(own, 999) for own in land)

        holds = not row.holding or self.ground.with_feature(row.holding, land)
        at = {"feature": self.ground.sites[tile].features}
        holds = holds and self.opened.meets(row, taker.player, at)
        if not (holds and self.covers(row, tile, taker)):
            return False
        if not land or row.where == "anywhere":
            return True
        if row.where == "nearest":
            rivals = (other for other in self.takeable if self.covers(row, other, taker))
            return distance(tile) == min(map(distance, rivals)) < 999
        if row.where == "beside an ally":
            holders = {self.reach[near] for near in self.beside(tile, self.reach)} - {taker.player}
            return self.side_of[taker.player] in map(self.side_of.get, holders)
        return distance(tile) <= (row.within or 1)

    def of_features(self, tile, army, beside):
        row, own = self.ground.row, self.ground.sites[tile].features

        def value(name, field):
            values = (getattr(row(name, army), field), getattr(row(name), field), 0)
            return next(each for each in values if each is not None)

        groups = grouped(own, lambda name: row(name).group or (name,)).values()
        nearby = {name for near in beside for name in self.ground.sites[near].features} - set(own)
        lowest = (min(value(name, "modifier") for name in group) for group in groups)
        return sum(lowest) + sum(value(name, "nearby") for name in nearby)

    def modifier(self, tile, taker):
        settings, holder = self.settings, self.now[tile]
        theirs = self.beside(tile, self.land(holder, self.reach)) if holder else []
        own = self.beside(tile, self.land(taker.player, self.reach))
        army = self.inputs.roster[holder].army if holder else ""
        massacre, concession = (
            any(tile in self.land(loser, self.now) for loser in losers)
            for losers in (taker.massacred, taker.conceders)
        )
        return (
            self.of_features(tile, army, theirs)
            + settings.further_attempt_modifier * self.rolls_made
            + settings.own_neighbour_modifier * len(own)
            + settings.holder_neighbour_modifier * len(theirs)
            + settings.massacre_modifier * massacre
            + settings.concession_modifier * concession
        )

    def terms(self, tile, taker, *, as_stake):
        """The cost, Needs and modifier under the row that applies, if there is one."""
        offers = [
            (0 if as_stake else max(1, row.cost + self.ground.sites[tile].cost), row.needs or 0)
            for row in self.rows
            if row.is_for_stakes == as_stake and self.allows(row, tile, taker)
        ]
        if not offers:
            return None
        cost, needs = min(offers)
        return cost, needs or None, self.modifier(tile, taker) if needs else 0

    def in_range(self, taker, claims):
        dice, found = self.settings.dice_count, {}
        for tile in self.takeable:
            cost, needs, modifier = terms = self.terms(tile, taker, as_stake=False) or (99, 0, 0)
            sixes_do = self.settings.doubles_decide and dice == 2
            if cost <= claims and (sixes_do or (needs or 0) - modifier <= 6 * dice):
                found[tile] = terms
        open_tiles = {tile: terms for tile, terms in found.items() if not self.now[tile]}
        return open_tiles if self.settings.open_tiles_first and open_tiles else found

    def attackable(self, player):
        takers = {t: Taker(player, frozenset(filter(None, [self.now[t]]))) for t in self.takeable}
        found = {tile: self.terms(tile, taker, as_stake=True) for tile, taker in takers.items()}
        return {tile: terms for tile, terms in found.items() if terms}
