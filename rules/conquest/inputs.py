"""Conquest's settings, and the rows that only Conquest has."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from rules.inputs import Inputs
from rules.rows import PASS, GameRow, PlayerId, Quantity, Row, TableRoll, Tile
from rules.territory.state import TerritoryOrder, TerritorySettings

CAPITAL = "Capital"

CLAIMS, ARMY_POINTS, BANNERS, TILES = NOT_STOCKS = ("claims", "army points", "banners", "tiles")
SCORE = "score"

GAME_RESULTS = ("win", "draw", "loss")
WIN_BY = "win by "
SCORE_TALLY = "Score"
MOST_IN_A_TALLY = 10_000

OccasionKind = Literal["game", "capture", "turn", "tile", "orders", "pairing", "everyone"]
"""C16: the kind of thing that a row of Earnings is paid for. Orders stands for a tally there."""
_OCCASIONS: dict[str, OccasionKind] = {
    **dict.fromkeys((*GAME_RESULTS, "game"), "game"),
    "capture": "capture",
    "turn": "turn",
    "tile": "tile",
    "pairing": "pairing",
    "everyone": "everyone",
}
Test = Literal[
    "army", "side", "holds", "tiles", "stock", "feature", "open", "first time", "connected",
    "attacker", "defender", "underdog", "against army", "against side", "against tiles",
    "massacre", "conceded", "played", "first games",
]  # fmt: skip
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


@dataclass(frozen=True)
class Amount:
    """C8, C19: what a row of Earnings gives, or a table is rolled with: 3, 5%, D3 or 2D6×10."""

    number: float
    """A whole number or a percentage. With dice, what their total is multiplied by."""
    is_percent: bool = False
    dice: int = 0
    sides: int = 6
    is_d66: bool = False
    """Its two dice are read as tens and units."""

    def rolled(self, faces: Sequence[int]) -> int:
        """What it comes to when its dice, if it has any, show these faces."""
        total = 10 * faces[0] + faces[1] if self.is_d66 else sum(faces)
        return int(self.number) * (total if self.dice else 1)

    def __str__(self) -> str:
        number = f"{self.number:.10g}".replace("-", "−")
        if not self.dice:
            return f"{number}%" if self.is_percent else number
        dice = "D66" if self.is_d66 else f"{self.dice if self.dice > 1 else ''}D{self.sides}"
        return dice if self.number == 1 else f"{dice}×{number}"

    def times(self, occasions: int) -> "Amount":
        """What an Amount with no dice comes to, when it is given so often."""
        return Amount(round(self.number * occasions, 6), self.is_percent)


@dataclass(frozen=True)
class Condition:
    """C17: one of the conditions under If."""

    test: Test
    word: str = ""
    """The army, side, feature or stock that it is about."""
    least: int | None = None
    most: int | None = None
    is_negated: bool = False

    def admits(self, number: int) -> bool:
        is_too_few = self.least is not None and number < self.least
        return not is_too_few and (self.most is None or number <= self.most)


class RuleRow(Row):
    """A row of Earnings or Claims, which may be in force for only some turns."""

    from_turn: int | None = None
    until_turn: int | None = None
    conditions: tuple[Condition, ...] = ()

    def is_in_force(self, turn: int) -> bool:
        has_ended = self.until_turn is not None and turn > self.until_turn
        return turn >= (self.from_turn or 0) and not has_ended


class Earning(RuleRow, stored_as="Earnings"):
    """A row of Earnings."""

    paid_for: str
    """An occasion such as win or "win by 10", a feature as Terrain spells it, or a tally."""
    gives: str
    """One of NOT_STOCKS, a stock in lower case, or a roll table."""
    amount: Amount = Amount(1)
    per: int = 1
    most: int | None = None
    tally_on: Literal["", "Results", "Orders"] = ""
    """The tab that has the column, if `paid_for` is a tally."""
    is_a_table: bool = False
    """Whether `gives` is one."""
    was: tuple[str, ...] = field(default=(), compare=False)
    """R7: the former names of its stock."""

    @property
    def occasion(self) -> OccasionKind:
        if self.tally_on:
            return "game" if self.tally_on == "Results" else "orders"
        return _OCCASIONS.get(self.paid_for) or ("tile" if self.margin is None else "game")

    @property
    def margin(self) -> int | None:
        """The N of "win by N"."""
        number = self.paid_for.removeprefix(WIN_BY)
        return int(number) if self.paid_for.startswith(WIN_BY) and number.isdecimal() else None

    @property
    def is_for_a_feature(self) -> bool:
        return self.occasion == "tile" and self.paid_for != "tile"

    @property
    def gives_a_stock(self) -> bool:
        return self.gives not in NOT_STOCKS and not self.is_a_table

    @property
    def is_rolled_at_opening(self) -> bool:
        return self.is_a_table and self.occasion in ("everyone", "turn", "pairing")

    @property
    def is_rolled_at_closing(self) -> bool:
        return self.is_a_table and not self.is_rolled_at_opening


class RollTableRow(Row, stored_as="Roll tables"):
    """C19: a row of Roll tables."""

    table: str
    roll: tuple[int, int] | None = None
    """The lowest and highest total that it covers."""
    name: str = ""
    text: str = ""
    gives: str = ""
    """As on Earnings, but never a table; or a feature."""
    amount: Amount = Amount(1)
    is_a_feature: bool = False
    """Whether `gives` is one."""

    @property
    def gives_a_stock(self) -> bool:
        return self.gives not in ("", *NOT_STOCKS) and not self.is_a_feature


class Award(Row, stored_as="Awards"):
    """C20: a row of Awards."""

    title: str
    most: str
    """tiles, games, wins, captures, or a stock."""


class Claim(RuleRow, stored_as="Claims"):
    """A row of Claims."""

    take: Literal["open", "enemy's", "loser's"]
    where: str
    """adjacent, "beside an ally", "within 2", nearest or anywhere."""
    holding: str = ""
    needs: int | None = None
    cost: int | Literal["stake"] = 1

    @property
    def within(self) -> int | None:
        """The N of "within N"."""
        return int(self.where.split()[1]) if self.where.startswith("within ") else None

    @property
    def is_for_stakes(self) -> bool:
        return self.cost == "stake"


NO_ENTRY = 7
"""M3: the Entry that no D6 reaches."""


class Terrain(Row, stored_as="Terrain"):
    """A row of Terrain. One with an Army only replaces Modifier and Nearby."""

    feature: str
    army: str = ""
    modifier: int | None = None
    group: str = ""
    nearby: int | None = None
    worth: int | None = None
    cost: int = 0
    safe: bool = False
    price: Quantity | None = None
    output: int = 0
    entry: int | None = None
    defender_points: Amount | None = None
    text: str = ""
    icon: str = ""
    was: tuple[str, ...] = field(default=(), compare=False)
    """R7: the former names of its feature."""

    @property
    def can_be_built(self) -> bool:
        return bool(self.price) and not self.army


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
    def played_for(self) -> Tile | None:
        stake = self.stake or (self.late.stake if self.late else None)
        return None if stake == PASS else stake

    def for_stake(self, stake: Tile) -> Self:
        return replace(self, stake=stake)

    @property
    def identity(self) -> Hashable:
        return super().identity, self.played_for

    def own_cells(self) -> dict[str, int]:
        theirs = {f"Opponent {title}": figure for title, figure in self.opponent_tallies}
        return dict(self.tallies) | theirs

    def figure(self, player: PlayerId, tally: str) -> int | None:
        """C20: what the row gives one of the game's players for a tally, if anything."""
        is_own = player in self.player
        if not is_own and player not in self.opponent:
            return None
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
