"""Where a Conquest campaign stands, and the outcomes that only Conquest has."""

from collections import Counter
from collections.abc import Collection, Container
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rules.conquest.inputs import (
    FREE,
    METHODS_BY_NAME,
    NOT_STOCKS,
    Amount,
    MethodName,
    PairingMethod,
)
from rules.events import Fact, GameResult, Outcome, outcomes_in
from rules.rows import PlayerId, Tile
from rules.territory import state as territory
from rules.words import grouped

StockReason = Literal["game", "tally", "capture", "building", "adjustment", "income", "purchase"]


class Banner(NamedTuple):
    """An army on the map."""

    player: PlayerId
    number: int
    tile: Tile
    fortified: bool = False
    came_from: Tile | None = None
    """Where it stood before the open turn's march, if it moved."""

    @property
    def key(self) -> tuple[PlayerId, int]:
        return self.player, self.number


@dataclass
class ConquestState(territory.TerritoryState):
    """The map, with what has been built on it, everyone's stocks, and the banners."""

    method: PairingMethod = FREE
    """The Pairings setting under which the open turn was issued."""
    army_points: dict[PlayerId, int] = field(default_factory=dict)
    stocks: dict[tuple[PlayerId, str], int] = field(default_factory=dict)
    capitals: set[Tile] = field(default_factory=set)
    built: dict[Tile, frozenset[str]] = field(default_factory=dict)
    replaced: dict[Tile, frozenset[str]] = field(default_factory=dict)
    """The features that buildings have taken the place of."""
    conquests: list["Attempted"] = field(default_factory=list)
    banners: dict[tuple[PlayerId, int], Banner] = field(default_factory=dict)
    lapsed_battles: set[tuple[int, Tile]] = field(default_factory=set)
    gifts: dict[tuple[int, PlayerId, str], tuple[Amount, ...]] = field(default_factory=dict)
    """C16: by the turn in which they count, their player and what is given."""
    table_rolls: list["RolledOn"] = field(default_factory=list)
    kept_faces: dict[tuple[int, str, str], tuple[int, ...]] = field(default_factory=dict)
    """By turn, table and player."""
    titles: list["Awarded"] = field(default_factory=list)

    @property
    def has_games_for_all(self) -> bool:
        return not self.method.is_for_tiles

    def stock(self, player: PlayerId, stock: str) -> int:
        return self.stocks.get((player, stock), 0)

    def counts(self, of: str) -> Counter[PlayerId]:
        """Also captures, or any stock."""
        if of in ("tiles", "games", "wins"):
            return super().counts(of)
        if of == "captures":
            return Counter(attempt.player for attempt in self.conquests if attempt.captured)
        return Counter({player: self.stock(player, of) for player in self.seated})

    def stock_before_gifts(self, player: PlayerId, stock: str) -> int:
        """C17: in an open turn, the stock as the previous closing left it."""
        gifts = self.gifts.get((self.turn, player, stock), ())
        return self.stock(player, stock) - sum(int(amount.number) for amount in gifts)

    def missions(self) -> dict[int | None, str]:
        """C19: the Names of what was rolled for the open turn's pairings, by their places."""
        named = (each for each in self.table_rolls if each.turn == self.turn and each.name)
        by_place = grouped(named, lambda rolled: rolled.pairing)
        return {place: ", ".join(each.name for each in rolls) for place, rolls in by_place.items()}

    def fits(self, players: Container[PlayerId], tiles: Collection[Tile]) -> bool:
        named = {*self.army_points, *(player for player, _ in (*self.stocks, *self.banners))}
        for named_with in (self.table_rolls, self.titles):
            named.update(player for each in named_with for player in each.players)
        places = {*self.capitals, *self.built, *(banner.tile for banner in self.banners.values())}
        return (
            super().fits(players, tiles)
            and all(player in players for player in named)
            and places <= set(tiles)
        )


class CapitalFounded(Outcome, Fact, stored_as="CapitalFounded"):
    """C3: a player's first pick gains the feature Capital."""

    tile: Tile

    def apply(self, state: ConquestState) -> None:
        state.capitals.add(self.tile)


class TurnIssued(Outcome, stored_as="TurnIssued"):
    """C6, C7: how the open turn is paired, and each army's size before the bonuses."""

    method: MethodName
    army_points: dict[PlayerId, int]

    def apply(self, state: ConquestState) -> None:
        state.method, state.army_points = METHODS_BY_NAME[self.method], self.army_points


class Fought(GameResult, stored_as="Fought"):
    """C5: a game between any number of players."""

    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    others: tuple[PlayerId, ...]
    """The losers, or everyone in a draw."""
    stake: Tile | None = None
    margin: float = 0

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return self.winners + self.others

    @property
    def victors(self) -> tuple[PlayerId, ...]:
        return self.winners


class StocksChanged(Outcome, stored_as="StocksChanged"):
    """C8, C13: a player is paid, or pays."""

    player: PlayerId
    reason: StockReason
    changes: dict[str, int]
    totals: dict[str, int]
    item: str = ""
    """What a purchase bought."""

    def apply(self, state: ConquestState) -> None:
        state.stocks.update({(self.player, stock): total for stock, total in self.totals.items()})


class Gift(NamedTuple):
    """C16: so many claims, army points, banners or tiles, or so much of a stock."""

    gives: str
    amount: Amount
    turn: int
    """The turn in which it counts."""
    is_for_one_game: bool = False
    """It goes straight into that game's purse or armies, so the state does not keep it."""


class Granted(Outcome, stored_as="Granted"):
    """C16: each of these players gets the gifts.

    It adds to what they have, so that an opening that a correction keeps still holds.
    """

    players: tuple[PlayerId, ...]
    gifts: tuple[Gift, ...]

    def apply(self, state: ConquestState) -> None:
        lasting = [gift for gift in self.gifts if not gift.is_for_one_game]
        for player in self.players:
            for gives, amount, turn, _ in lasting:
                key = turn, player, gives
                state.gifts[key] = (*state.gifts.get(key, ()), amount)
                if gives not in NOT_STOCKS:
                    state.stocks[player, gives] = state.stock(player, gives) + int(amount.number)


class ScoresMoved(Outcome, stored_as="ScoresMoved"):
    """C16: the score that a turn's opening gives each side is added to the latest count."""

    changes: dict[str, int]

    def apply(self, state: ConquestState) -> None:
        latest = state.tallies[-1]
        scores = {side: was + self.changes.get(side, 0) for side, was in latest.scores.items()}
        state.tallies[-1] = replace(latest, scores=scores)


class RolledOn(Outcome, stored_as="RolledOn"):
    """C19: a roll on one of the club's tables, with its result as the table then had it."""

    turn: int
    table: str
    players: tuple[PlayerId, ...]
    """Empty for everyone."""
    tile: Tile | None
    dice: tuple[int, ...]
    name: str = ""
    text: str = ""
    opens: bool = False
    """Whether it was made as its turn opened."""
    pairing: int | None = None
    """The place in the turn's list of the pairing that it was made for."""

    def apply(self, state: ConquestState) -> None:
        state.table_rolls.append(self)

    def faces(self) -> tuple[int, ...]:
        return self.dice


class Resized(Outcome, Fact, stored_as="Resized"):
    """C16: the armies of the pairing at this place in the list, after a roll on its table."""

    place: int
    points: tuple[int, ...]
    result: str = ""

    def apply(self, state: ConquestState) -> None:
        state.pairings[self.place] = replace(state.pairings[self.place], points=self.points)


class FacesKept(Outcome, stored_as="FacesKept"):
    """D2: typed faces that a turn's opening did not use, of a table that its closing rolls too."""

    table: str
    subject: str
    unused: tuple[int, ...]

    def apply(self, state: ConquestState) -> None:
        state.kept_faces[state.turn, self.table, self.subject] = self.unused


class Awarded(Outcome, Fact, stored_as="Awarded"):
    """C20: a title goes to those who have most of something, who may be nobody."""

    title: str
    most: str
    players: tuple[PlayerId, ...]
    count: int

    def apply(self, state: ConquestState) -> None:
        state.titles.append(self)


class Attempted(territory.TileTried, stored_as="Attempted"):
    """C10, C11: a try for a tile, with or without a roll. A stake costs 0."""

    holder: PlayerId | None
    cost: int


class StakeOpened(Outcome, Fact, stored_as="StakeOpened"):
    """C10: a drawn game leaves its stake open."""

    tile: Tile
    holder: PlayerId

    def apply(self, state: ConquestState) -> None:
        state.owners[self.tile] = None


class Built(Outcome, Fact, stored_as="Built"):
    """C13, C19: a tile gains a feature. One that is found on a table is its own fact."""

    player: PlayerId
    tile: Tile
    feature: str
    replaces: tuple[str, ...]

    def apply(self, state: ConquestState) -> None:
        built = state.built.get(self.tile, frozenset())
        state.built[self.tile] = built.difference(self.replaces) | {self.feature}
        state.replaced[self.tile] = state.replaced.get(self.tile, frozenset()).union(self.replaces)


class Renamed(Outcome, Fact, stored_as="Renamed"):
    """R7: all that there is of a stock or feature gets a new name or, with none, is dropped."""

    kind: Literal["stock", "feature"]
    old: str
    new: str

    def apply(self, state: ConquestState) -> None:
        if self.kind == "feature":
            for by_tile in (state.built, state.replaced):
                for tile in (tile for tile in by_tile if self.old in by_tile[tile]):
                    by_tile[tile] = (by_tile[tile] | {self.new}) - {self.old, ""}
            return
        for player in [player for player, stock in state.stocks if stock == self.old]:
            amount = state.stocks.pop((player, self.old))
            gifts = state.gifts.pop((state.turn, player, self.old), ())
            if self.new:
                state.stocks[player, self.new] = state.stock(player, self.new) + amount
            if self.new and gifts:
                key = state.turn, player, self.new
                state.gifts[key] = state.gifts.get(key, ()) + gifts


class Razed(Outcome, Fact, stored_as="Razed"):
    """C13: a captured tile loses what was built on it."""

    tile: Tile
    features: tuple[str, ...]

    def apply(self, state: ConquestState) -> None:
        state.built[self.tile] = frozenset()


class FeatureRemoved(Outcome, stored_as="FeatureRemoved"):
    """C22: a tile loses a feature, whether or not it was built."""

    tile: Tile
    feature: str

    def apply(self, state: ConquestState) -> None:
        state.built[self.tile] = state.built.get(self.tile, frozenset()) - {self.feature}
        state.replaced[self.tile] = state.replaced.get(self.tile, frozenset()) | {self.feature}


class Mustered(Outcome, stored_as="Mustered"):
    """M1: all the banners, as they stand before a march."""

    banners: tuple[Banner, ...]

    def apply(self, state: ConquestState) -> None:
        state.banners = {banner.key: banner for banner in self.banners}


class Marched(Outcome, stored_as="Marched"):
    """M3, M5: a banner ends its march, perhaps where it began."""

    banner: Banner

    def apply(self, state: ConquestState) -> None:
        state.banners[self.banner.key] = self.banner


class BannerPlaced(Outcome, stored_as="BannerPlaced"):
    """C22: a banner is put on a tile, by the organiser or by a correction."""

    is_announced = False

    banner: Banner

    def apply(self, state: ConquestState) -> None:
        state.banners[self.banner.key] = self.banner


class FellBack(Outcome, stored_as="FellBack"):
    """M7: a beaten banner goes to a bordering tile, or with none leaves the map."""

    player: PlayerId
    number: int
    start: Tile
    end: Tile | None

    def apply(self, state: ConquestState) -> None:
        state.banners.pop((self.player, self.number), None)
        if self.end:
            state.banners[self.player, self.number] = Banner(self.player, self.number, self.end)


class BattleLapsed(Outcome, stored_as="BattleLapsed"):
    """M7: nobody fought the battle on a tile."""

    tile: Tile

    def apply(self, state: ConquestState) -> None:
        state.lapsed_battles.add((state.turn, self.tile))


OUTCOMES = outcomes_in("rules.territory", "rules.conquest")
