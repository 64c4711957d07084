"""A campaign for territory: its settings and orders, its state, and the outcomes that change it."""

from collections import Counter
from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from rules.closing import Closing
from rules.events import Fact, Outcome, State
from rules.inputs import CommonSettings, Inputs
from rules.rows import Order, PlayerId, Tile


@dataclass(frozen=True, kw_only=True)
class TerritorySettings(CommonSettings):
    """The shared settings, with Joura's defaults."""

    draft: Literal["straight", "snake"] = "straight"
    drafting: Literal["ahead", "live"] = "ahead"
    pick_hours: int = 24
    challenge_order: str = "most tiles"
    """most or fewest, and then tiles, wins or a stock."""
    challenges: Literal["ahead", "live"] = "ahead"
    challenge_hours: int = 48
    games_per_turn: int = 2
    unplayed_game: Literal["lapses", "draw", "challenger wins", "defender wins", "roll off"] = (
        "lapses"
    )
    idle_turns: int | None = None
    game_points: int = 2000
    bonus_percent_per_tile: float = 5
    bonus_points_per_tile: int = 0
    reach: Literal["turn start", "live"] = "turn start"
    massacre_modifier: int = 1
    concession_modifier: int = 1

    @property
    def order_goes_by(self) -> str:
        return self.challenge_order.partition(" ")[2]

    @property
    def shares_land(self) -> bool:
        return False


TerritoryInputs = Inputs[TerritorySettings]


class TerritoryOrder(Order):
    """A row of Orders, with the columns that both rule sets have."""

    FOR_NEXT_TURN = frozenset({"challenge_next"})

    draft_picks: tuple[Tile, ...] = ()
    challenge_next: tuple[PlayerId, ...] = ()
    targets: tuple[Tile, ...] = ()


@dataclass
class TerritoryState(State):
    """Who holds what, and what has been issued for the open turn."""

    owners: dict[Tile, PlayerId | None] = field(default_factory=dict)
    """In board order."""
    first_picks: dict[PlayerId, Tile] = field(default_factory=dict)
    order: list[PlayerId] = field(default_factory=list)
    """The open turn's, or during set-up the draft's."""
    pairings: list["Pairing"] = field(default_factory=list)
    live_challenges: "ChallengesOpened | None" = None
    """J14: present while players are still making their own challenges."""
    games_short: dict[PlayerId, int] = field(default_factory=dict)
    """Over the whole campaign, the pairings that each player went without."""
    previous_owners: dict[Tile, PlayerId | None] = field(default_factory=dict)
    """Of the tiles that changed hands in the latest closing."""
    tallies: list["Tally"] = field(default_factory=list)
    """One for each closing, set-up first."""
    best_generals: tuple[PlayerId, ...] = ()

    @property
    def paired_games(self) -> list[tuple[PlayerId, ...]]:
        return [pairing.players for pairing in self.pairings if pairing.is_a_game]

    def tile_counts(self) -> Counter[PlayerId]:
        return Counter(filter(None, self.owners.values()))

    def counts(self, of: str) -> Counter[PlayerId]:
        """Each player's own tiles, or their reported games or wins so far."""
        if of == "tiles":
            return self.tile_counts()
        reported = (game for game in self.games if not game.unplayed)
        return Counter(p for g in reported for p in (g.victors if of == "wins" else g.players))

    def fits(self, players: Container[PlayerId], tiles: Collection[Tile]) -> bool:
        owners = (*self.owners.values(), *self.previous_owners.values())
        named = {*filter(None, owners), *self.order, *self.best_generals}
        named.update(player for pairing in self.pairings for player in pairing.players)
        named.update(player for tally in self.tallies for player in tally.tiles)
        places = {*self.previous_owners, *(p.stake for p in self.pairings if p.stake)}
        return (
            super().fits(players, tiles)
            and all(player in players for player in named)
            and places <= self.owners.keys() == set(tiles)
            and len(self.tallies) == self.last_closed + 1
            and all(len(pairing.points) == len(pairing.players) for pairing in self.pairings)
        )


TerritoryStateT = TypeVar("TerritoryStateT", bound=TerritoryState)
SettingsT = TypeVar("SettingsT", bound=TerritorySettings)
TerritoryClosing = Closing[TerritoryState, TerritorySettings]


class BoardLaid(Outcome, Fact, stored_as="BoardLaid"):
    """The board as typed, before any draft."""

    owners: dict[Tile, PlayerId | None]

    def apply(self, state: TerritoryState) -> None:
        state.owners = dict(self.owners)


class TileGiven(Outcome, stored_as="TileGiven"):
    """A tile changes hands, or becomes open, without being captured."""

    tile: Tile
    owner: PlayerId | None

    def apply(self, state: TerritoryState) -> None:
        state.owners[self.tile] = self.owner
        if self.owner and state.phase == "setup":
            state.first_picks.setdefault(self.owner, self.tile)


class TileTried(Outcome):
    """A try for a tile. Its event names the player, and then any holder."""

    turn: int
    player: PlayerId
    tile: Tile
    dice: tuple[int, ...]
    modifier: int
    needs: int | None
    captured: bool

    def apply(self, state: Any) -> None:
        state.conquests.append(self)
        if self.captured:
            state.owners[self.tile] = self.player

    def faces(self) -> tuple[int, ...]:
        return self.dice


class Tally(Outcome, Fact, stored_as="Tally"):
    """The count that ends a closing. The closed turn's order and pairings lapse with it."""

    scores: dict[str, int]
    tiles: dict[PlayerId, int]
    previous_owners: dict[Tile, PlayerId | None]

    def apply(self, state: TerritoryState) -> None:
        state.tallies.append(self)
        state.previous_owners = self.previous_owners
        state.order, state.pairings, state.live_challenges = [], [], None


class NextInOrder(Outcome, stored_as="NextInOrder"):
    """A player takes the next place in the order."""

    player: PlayerId

    def apply(self, state: TerritoryState) -> None:
        state.order.append(self.player)


class Pairing(Outcome, stored_as="Pairing"):
    """A game that is to be played. With one player alone, it is a lone attack (C6)."""

    challenger: PlayerId
    defender: PlayerId | None
    points: tuple[int, ...]
    """The army size of each of `players`."""
    bonus_to: PlayerId | None
    """In Joura, who gets `bonus`."""
    bonus: str
    """As it applies to any size of game: "+10%"."""
    stake: Tile | None = None
    others: tuple[PlayerId, ...] = ()

    def apply(self, state: TerritoryState) -> None:
        state.pairings.append(self)

    @property
    def players(self) -> tuple[PlayerId, ...]:
        attackers = (self.challenger, *self.others)
        return (*attackers, self.defender) if self.defender else attackers

    @property
    def sizes(self) -> dict[PlayerId, int]:
        return dict(zip(self.players, self.points, strict=True))

    @property
    def is_a_game(self) -> bool:
        return len(self.points) > 1


class WentShort(Outcome, stored_as="WentShort"):
    """J4: a player gets fewer pairings than Games per turn."""

    player: PlayerId
    games_so_far: int
    """The pairings that they have gone without, this turn's included."""

    def apply(self, state: TerritoryState) -> None:
        state.games_short[self.player] = self.games_so_far


class ChallengesOpened(Outcome, Fact, stored_as="ChallengesOpened"):
    """J14: a turn opens with no pairings, for players to make their own."""

    hours: int
    wishes: dict[PlayerId, tuple[PlayerId, ...]]
    """Challenge next, kept for when the job pairs the rest."""

    def apply(self, state: TerritoryState) -> None:
        state.live_challenges = self


class ChallengesEnded(Outcome, Fact, stored_as="ChallengesEnded"):
    """J14: the time for challenging is up."""

    def apply(self, state: TerritoryState) -> None:
        state.live_challenges = None


class Benched(Outcome, Fact, stored_as="Benched"):
    """G8: a player gets no pairings until they come back."""

    player: PlayerId
    idle_turns: int

    def apply(self, state: TerritoryState) -> None:
        state.benched.add(self.player)


class Returned(Outcome, Fact, stored_as="Returned"):
    """G8: a player comes off the bench."""

    player: PlayerId

    def apply(self, state: TerritoryState) -> None:
        state.benched.discard(self.player)
        state.expected_since[self.player] = state.turn


class BestGenerals(Outcome, stored_as="BestGenerals"):
    """J13: who ends with most tiles."""

    players: tuple[PlayerId, ...]

    def apply(self, state: TerritoryState) -> None:
        state.best_generals = self.players
