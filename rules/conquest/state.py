"""Where a Conquest campaign stands, and the outcomes that several of its mechanisms have."""

from collections import Counter
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from rules.conquest.inputs import FREE, NOT_STOCKS, PairingMethod
from rules.conquest.tables import Amount
from rules.events import Fact, Outcome
from rules.rows import PlayerId, Tile
from rules.territory.state import TerritoryState, TileTried

StockReason = Literal["game", "tally", "capture", "building", "adjustment", "income", "purchase"]
KeptT = TypeVar("KeptT", bound="Kept")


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
class ConquestState(TerritoryState):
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
    gifts: dict[tuple[int, PlayerId, str], tuple[Amount, ...]] = field(default_factory=dict)
    """C16: by the turn in which they count, their player and what is given."""
    kept: list[tuple[int, "Kept"]] = field(default_factory=list)
    """Each after its turn."""

    @property
    def has_games_for_all(self) -> bool:
        return not self.method.is_for_tiles

    def of(self, kind: type[KeptT], turn: int | None = None) -> list[KeptT]:
        """The outcomes of this kind, oldest first: those of one turn, or of all."""
        return [each for then, each in self.kept if isinstance(each, kind) and turn in (None, then)]

    def stock(self, player: PlayerId, stock: str) -> int:
        return self.stocks.get((player, stock), 0)

    def stock_before_gifts(self, player: PlayerId, stock: str) -> int:
        """C17: in an open turn, the stock as the previous closing left it."""
        gifts = self.gifts.get((self.turn, player, stock), ())
        return self.stock(player, stock) - sum(int(amount.number) for amount in gifts)

    def stock_change(
        self, player: PlayerId, reason: StockReason, changes: Mapping[str, int], item: str = ""
    ) -> "StocksChanged":
        """The outcome of adding these amounts to the player's stocks."""
        totals = {stock: self.stock(player, stock) + by for stock, by in changes.items()}
        return StocksChanged(player, reason, dict(changes), totals, item)

    def counts(self, of: str) -> Counter[PlayerId]:
        """Also captures, or any stock."""
        if of in ("tiles", "games", "wins"):
            return super().counts(of)
        if of == "captures":
            return Counter(attempt.player for attempt in self.conquests if attempt.captured)
        return Counter({player: self.stock(player, of) for player in self.seated})

    def fits(self, players: Container[PlayerId], tiles: Collection[Tile]) -> bool:
        named = {*self.army_points, *(player for player, _ in (*self.stocks, *self.banners))}
        places = {*self.capitals, *self.built, *(banner.tile for banner in self.banners.values())}
        for _, kept in self.kept:
            named.update(getattr(kept, "players", ()))
            places.update(filter(None, [getattr(kept, "tile", None)]))
        is_known = all(player in players for player in named) and places <= set(tiles)
        return is_known and super().fits(players, tiles)


class Kept(Outcome):
    """An outcome that the state keeps whole. A mechanism needs no state but its own of these.

    Any `players` or `tile` that it has are held against the roster and the board.
    """

    def apply(self, state: ConquestState) -> None:
        state.kept.append((state.turn, self))


class StocksChanged(Outcome, Fact, stored_as="StocksChanged"):
    """C8, C13: a player is paid, or pays. A purchase is its own fact."""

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


class Attempted(TileTried, stored_as="Attempted"):
    """C10, C11: a try for a tile, with or without a roll. A stake costs 0."""

    holder: PlayerId | None
    cost: int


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
