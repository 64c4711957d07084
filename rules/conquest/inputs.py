"""Conquest's settings, its words, and the rows that players type."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

from rules.inputs import Inputs
from rules.rows import PASS, GameRow, PlayerId, Quantity, TableRoll, Tile
from rules.territory.state import TerritoryOrder, TerritorySettings

CAPITAL = "Capital"

CLAIMS, ARMY_POINTS, BANNERS, TILES = NOT_STOCKS = ("claims", "army points", "banners", "tiles")
SCORE = "score"

GAME_RESULTS = ("win", "draw", "loss")
WIN_BY = "win by "
SCORE_TALLY = "Score"
MOST_IN_A_TALLY = 10_000

NO_ENTRY = 7
"""M3: the Entry that no D6 reaches."""

Tallies = tuple[tuple[str, int], ...]
"""C20: figures, each after the title of its tally."""

# A name never starts with a space, so these can stand where a tile can.
HOLD, FORTIFY = " hold", " fortify"

EVERYONE = " all"
"""C22: stands where a player can."""


@dataclass(frozen=True)
class PairingMethod:
    """C6: one way for players to come by their games."""

    name: str
    """As the setting Pairings has it."""
    orders: str = ""
    """The field of Orders in which a player steers their next pairings."""
    is_paired: bool = True
    """Whether games are issued at all."""
    has_challenges: bool = False
    """Whether each player gets Games per turn, against whomever they wish (J4)."""
    is_for_tiles: bool = False
    """Whether each pairing is for a tile that is named as it is issued. Some may get no game."""
    has_banners: bool = False


FREE, CHALLENGES, ATTACKS, MARCHES = PAIRING_METHODS = (
    PairingMethod("free", is_paired=False),
    PairingMethod("challenges", "challenge_next", has_challenges=True),
    PairingMethod("attacks", "attack_next", is_for_tiles=True),
    PairingMethod("banners", "move_to", is_for_tiles=True, has_banners=True),
)
MethodName = Literal["free", "challenges", "attacks", "banners"]
METHODS_BY_NAME = {method.name: method for method in PAIRING_METHODS}


@dataclass(frozen=True, kw_only=True)
class Settings(TerritorySettings):
    """Conquest's settings."""

    challenge_order: str = "fewest tiles"
    games_per_turn: int = 1
    bonus_percent_per_tile: float = 0
    reach: Literal["turn start", "live"] = "live"
    massacre_modifier: int = 0
    concession_modifier: int = 0

    map: Literal["hexes", "territories"] = "hexes"
    sides_share_land: bool = False
    starting_tiles: int | None = None
    capitals: bool = False
    most_games: int | None = None
    pairings: MethodName = "free"
    output_bonus: int = 0
    capture_dice: Literal["2D6", "D6"] = "2D6"
    drawn_stake: Literal["stays", "opens"] = "stays"
    without_a_stake: Literal["nothing", "choose"] = "nothing"
    claims_are_spent: Literal["game by game", "pooled"] = "game by game"
    most_claims: int | None = None
    open_tiles_first: bool = False
    further_attempt_modifier: int = 0
    own_neighbour_modifier: int = 0
    holder_neighbour_modifier: int = 0
    doubles_decide: bool = False
    build_roll: int | None = None
    captured_buildings: Literal["stay", "razed"] = "stay"
    tile_worth: int = 1
    win_at: int | None = None
    must_have_played_everyone: bool = False

    banners: int = 1
    tiles_per_banner: int | None = None
    without_an_order: Literal["hold", "advance"] = "hold"
    move: int | str = 1
    """Steps, or dice such as "D3" or "2D6"."""
    tiles_defend_themselves: bool = False
    support_points: int = 0
    fortify_points: int = 0
    beaten_banners: Literal["fall back", "scatter"] = "fall back"

    @property
    def is_on_hexes(self) -> bool:
        return self.map == "hexes"

    @property
    def shares_land(self) -> bool:
        return self.sides_share_land

    @property
    def method(self) -> PairingMethod:
        return METHODS_BY_NAME[self.pairings]

    @property
    def has_live_challenges(self) -> bool:
        return self.method.has_challenges and self.challenges == "live"

    @property
    def move_dice(self) -> tuple[int, int] | None:
        """M3: how many dice are rolled for Move, and their sides."""
        if isinstance(self.move, int):
            return None
        count, _, sides = self.move.partition("D")
        return int(count or 1), int(sides)

    @property
    def longest_march(self) -> int:
        return math.prod(self.move_dice) if self.move_dice else int(self.move)

    @property
    def dice_count(self) -> int:
        return 2 if self.capture_dice == "2D6" else 1


ConquestInputs = Inputs[Settings]


def tally_field(title: str, *, is_opponents: bool = False) -> str:
    """What a tally's column goes by among the columns of a row's source."""
    return f"{'opponent_tallies' if is_opponents else 'tallies'}: {title}"


class ConquestReport(GameRow):
    """A row of Results, in which Player, Opponent and Winner may each list several names."""

    player: tuple[PlayerId, ...]
    opponent: tuple[PlayerId, ...]
    winner: tuple[PlayerId, ...] = ()
    """DRAW alone for a draw. If it is empty, the scores decide."""
    score: float | None = None
    opponent_score: float | None = None
    stake: Tile | None = None
    """A tile, or PASS if the winner is to choose none."""
    targets: tuple[Tile, ...] = ()
    dice: tuple[int, ...] = ()
    massacre: bool | None = None
    conceded: bool | None = None
    tallies: Tallies = ()
    opponent_tallies: Tallies = ()

    @property
    def lists(self) -> tuple[tuple[PlayerId, ...], tuple[PlayerId, ...]]:
        return self.player, self.opponent

    @property
    def winners(self) -> tuple[PlayerId, ...]:
        return self.winner

    @property
    def scores(self) -> tuple[float | None, float | None]:
        return self.score, self.opponent_score

    @property
    def played_for(self) -> Tile | None:
        stake = self.stake or (self.late.stake if self.late else None)
        return None if stake == PASS else stake

    def for_stake(self, stake: Tile) -> Self:
        return replace(self, stake=stake)

    def own_cells(self) -> dict[str, int]:
        theirs = {f"Opponent {title}": figure for title, figure in self.opponent_tallies}
        return dict(self.tallies) | theirs

    def figure(self, player: PlayerId, tally: str) -> int | None:
        """C20: what the row gives one of the game's players for a tally, if anything."""
        is_own = player in self.player
        if tally == SCORE_TALLY:
            score = self.score if is_own else self.opponent_score
            return None if score is None else max(0, math.floor(score))
        return dict(self.tallies if is_own else self.opponent_tallies).get(tally)


class ConquestOrder(TerritoryOrder):
    """A row of Conquest's Orders."""

    FOR_NEXT_TURN = TerritoryOrder.FOR_NEXT_TURN | {"attack_next", "banner", "move_to"}

    attack_next: tuple[Tile, ...] = ()
    build: str = ""
    build_on: Tile | None = None
    spend: Quantity | None = None
    spend_on: str = ""
    banner: int = 1
    move_to: Tile | None = None
    """A tile, HOLD or FORTIFY."""
    retreat_to: tuple[Tile, ...] = ()
    give_up: tuple[Tile, ...] = ()
    tallies: Tallies = ()

    def own_cells(self) -> dict[str, int]:
        return dict(self.tallies)


class ConquestRoll(TableRoll):
    """A row of Conquest's Dice. Those that are not listed here open their turn."""

    AT_SETUP = ("draft order",)
    AT_CLOSING = ("capture", "build", "unplayed")
