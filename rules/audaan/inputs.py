"""Au'daan's settings, and the rows that only Au'daan has."""

from dataclasses import dataclass
from typing import Literal

from rules.hexagons import Corner
from rules.inputs import CommonSettings, Inputs
from rules.rows import Order, PlayerId, Row, TableRoll

RouteWord = Literal["stay", "advance", "sprint"]


@dataclass(frozen=True, kw_only=True)
class Settings(CommonSettings):
    """Au'daan's settings."""

    xp_per_game: int = 1
    xp_per_win: int = 1
    apocalyptic_tiles_per_turn: int = 2
    apocalypse_lasts: Literal["campaign", "turn"] = "campaign"
    movement_per_game: int = 1
    movement_per_win: int = 1
    outside_games: int = 1
    loser_may_take_a_spaceport_corner: bool = True
    without_a_route: Literal["advance", "stay"] = "advance"
    edge_cost: int = 2
    apocalypse_cost: int = 3
    apocalypse_touches: Literal["corner", "edge"] = "corner"
    line_cost: int = 3
    free_edges: int = 1


AudaanInputs = Inputs[Settings]


class AudaanOrder(Order):
    """A row of Au'daan's Orders."""

    route: tuple[Corner, ...] | RouteWord = ()
    push_back: tuple[PlayerId, ...] = ()
    retreat_to: Corner | None = None
    spend_xp: int = 0
    spend_on: str = ""


class AudaanRoll(TableRoll):
    """A row of Au'daan's Dice."""

    FOR_NOBODY = ("apocalypse",)


class Effect(Row, stored_as="Effects"):
    """A row of Effects."""

    roll: int
    name: str
    text: str = ""
