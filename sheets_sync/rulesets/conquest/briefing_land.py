"""What a Conquest player could take, attack and build, on the map as it stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from functools import cache, cached_property

from rules.conquest.claims import Offer, Reach, tiles_in
from rules.conquest.earnings import Earnings
from rules.conquest.inputs import CLAIMS, ConquestInputs, Terrain
from rules.conquest.modifiers import Taker
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.words import to_roll
from sheets_sync.rulesets.territory.briefing import lines_by_terms, places, terms

_MOST_HOLDERS = 12


class LandBriefing:
    """The tiles that are open to each player in one turn, as lines of a briefing."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, ground: Ground) -> None:
        self._inputs, self._ground = inputs, ground
        self.reach = Reach(state, inputs, ground)
        self.earnings = Earnings(state, inputs)
        self._stake_offers = cache(self.reach.attacks)

    def held(self, player: PlayerId) -> list[Tile]:
        return self._inputs.board.in_order(self.reach.now.held[player])

    def claims_from_land(self, player: PlayerId) -> int:
        """The claims that the player has without playing."""
        return self.earnings.total(player, CLAIMS)

    def claimable(self, player: PlayerId) -> Iterator[str]:
        """What the player's claims can take, whoever they beat."""
        reach = self._without_rows_for("loser's")
        return self._lines(reach.offers(Taker(player), self._most_claims(player)))

    def claimable_after(self, winner: Taker) -> list[str]:
        """What a winner's claims can take from the beaten, if beating them makes a difference."""
        if not any(row.take == "loser's" for row in self.reach.claim_rows):
            return []
        their_land = set().union(*map(self.reach.now.land, winner.beaten))
        reach = self._without_rows_for("open").narrowed(their_land)
        lines = list(self._lines(reach.offers(winner, self._most_claims(winner.player))))
        has_to_wait = self._inputs.settings.open_tiles_first and self.reach.now.held[None]
        return ["If no open tile is in range:", *lines] if lines and has_to_wait else lines

    def stakes(self, player: PlayerId, holder: PlayerId | None) -> Iterator[str]:
        """What the player could play for, of this holder's tiles or of the open ones."""
        return self._lines(self._stake_offers(player), self.reach.now.held[holder])

    def attacks(self, player: PlayerId) -> Iterator[str]:
        """What the player could attack: by holder, unless there are too many."""
        offers, owners = self._stake_offers(player), self.reach.now.owners
        holders = set(map(owners.__getitem__, tiles_in(offers)))
        if len(holders) > _MOST_HOLDERS:
            yield from self._lines(offers)
            return
        roster = self._inputs.roster
        for holder in (None, *roster.in_order(filter(None, holders))):
            whose = f"{roster.name(holder)}'s" if holder else "Open:"
            yield from (f"{whose} {line}" for line in self.stakes(player, holder))

    def could_attack(self, player: PlayerId) -> set[Tile]:
        return tiles_in(self._stake_offers(player))

    def buildings(self, player: PlayerId) -> Iterator[str]:
        held, settings = self.held(player), self._inputs.settings
        roll = ""
        if settings.build_roll:
            roll = f" and {to_roll(settings.build_roll, settings.dice_count)}"
        for row in self.buildable:
            sites = [tile for tile in held if row.feature not in self._ground.sites[tile].features]
            if sites:
                where = places(self._inputs, sites, "or")
                where = "any tile of yours" if len(sites) == len(held) > 1 else where
                yield f"{row.feature}, for {row.price}{roll}, on {where}"

    @cached_property
    def buildable(self) -> Sequence[Terrain]:
        return [row for row in self._inputs.of(Terrain) if row.can_be_built]

    def _without_rows_for(self, take: str) -> Reach:
        reach = copy(self.reach)
        reach.claim_rows = [row for row in reach.claim_rows if row.take != take]
        return reach

    def _most_claims(self, player: PlayerId) -> int:
        """An upper bound on the claims that one purse of the player's could hold."""
        settings = self._inputs.settings
        rows = [row for row in self.earnings.rows if row.is_for_a_game and row.gives == CLAIMS]
        from_games = sum(max(0, int(row.amount.number)) for row in rows)
        if settings.claims_are_spent == "pooled":
            from_games *= len(self._inputs.roster.side_of)
        most = from_games + max(0, self.claims_from_land(player))
        return most if settings.most_claims is None else min(most, settings.most_claims)

    def _lines(self, offers: Iterable[Offer], among: Set[Tile] | None = None) -> Iterator[str]:
        """The offers that the dice could take, easiest first."""
        possible = [offer for offer in offers if offer.terms.is_possible]
        possible.sort(key=lambda offer: self.reach.rank(offer.terms))
        alike: defaultdict[str, set[Tile]] = defaultdict(set)
        for offer in possible:
            if tiles := offer.tiles if among is None else offer.tiles & among:
                alike[terms(offer.terms)].update(tiles)
        in_order = self._inputs.board.in_order
        return lines_by_terms(self._inputs, {text: in_order(alike[text]) for text in alike})
