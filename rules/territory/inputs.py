"""The settings and orders that Joura and Conquest share."""

from dataclasses import dataclass
from typing import Literal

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
