"""Joura's settings, and the rows that only Joura has."""

from dataclasses import dataclass, field
from typing import Literal

from rules.inputs import Inputs
from rules.rows import Report, Row, TableRoll, Tile
from rules.territory.state import TerritorySettings


@dataclass(frozen=True, kw_only=True)
class Settings(TerritorySettings):
    """Joura's settings, beyond those that it shares."""

    nomad_bonus_cap: float = 10
    adjacent_roll: int = 4
    ally_roll: int = 6
    strike_roll: int = 8
    shield_modifier: int = -1
    second_tile_modifier: int = -1
    second_tile_follows: Literal["capture", "attempt"] = "capture"


JouraInputs = Inputs[Settings]


class JouraReport(Report):
    """A row of Joura's Results."""

    massacre: bool | None = None
    conceded: bool | None = None
    mission: str = ""
    targets: tuple[Tile, ...] = ()
    dice: tuple[int, ...] = ()

    @property
    def is_planet_strike(self) -> bool | None:
        letters = "".join(filter(str.isalpha, self.mission.casefold()))
        return "planetstrike" in letters if self.mission else None


class JouraRoll(TableRoll):
    """A row of Joura's Dice."""

    AT_SETUP = ("draft order",)
    AT_CLOSING = ("counter", "unplayed")


class Shield(Row, stored_as="Shields"):
    """A row of Shields."""

    army: str
    modifier: int


class Terrain(Row, stored_as="Terrain"):
    """A row of Joura's Terrain."""

    feature: str
    modifier: int | None = None
    group: str = ""
    worth: int | None = None
    was: tuple[str, ...] = field(default=(), compare=False)
    """R7: the former names of its feature."""
