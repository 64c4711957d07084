"""Joura's settings, and the rows that only Joura has."""

from dataclasses import dataclass
from typing import Literal

from rules.board import Tile
from rules.inputs import CommonSettings, Inputs
from rules.rows import Order, PlayerId, Report, Row, TableRoll

PASS = "pass"
"""Stands among Targets where a tile could."""


@dataclass(frozen=True, kw_only=True)
class Settings(CommonSettings):
    draft: Literal["straight", "snake"] = "straight"
    challenge_order: Literal["most tiles", "fewest tiles"] = "most tiles"
    games_per_turn: int = 2
    game_points: int = 2000
    bonus_percent_per_tile: float = 5
    bonus_points_per_tile: int = 0
    nomad_bonus_cap: float = 10
    adjacent_roll: int = 4
    ally_roll: int = 6
    strike_roll: int = 8
    reach: Literal["turn start", "live"] = "turn start"
    shield_modifier: int = -1
    second_tile_modifier: int = -1
    second_tile_follows: Literal["capture", "attempt"] = "capture"
    massacre_modifier: int = 1
    concession_modifier: int = 1


JouraInputs = Inputs[Settings]


@dataclass(frozen=True, kw_only=True)
class JouraReport(Report):
    massacre: bool | None = None
    conceded: bool | None = None
    mission: str = ""
    targets: tuple[Tile, ...] = ()
    dice: tuple[int, ...] = ()

    @property
    def is_planet_strike(self) -> bool | None:
        letters = "".join(filter(str.isalpha, self.mission.casefold()))
        return "planetstrike" in letters if self.mission else None


@dataclass(frozen=True, kw_only=True)
class JouraOrder(Order):
    draft_picks: tuple[Tile, ...] = ()
    challenge_next: tuple[PlayerId, ...] = ()
    targets: tuple[Tile, ...] = ()


class JouraRoll(TableRoll):
    AT_SETUP = ("draft order",)
    AT_CLOSING = ("counter",)


@dataclass(frozen=True, kw_only=True)
class Shield(Row):
    army: str
    modifier: int


@dataclass(frozen=True, kw_only=True)
class Terrain(Row):
    feature: str
    modifier: int | None = None
    group: str = ""
    worth: int | None = None
