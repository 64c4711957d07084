"""Where a Joura campaign stands, and the outcome that only Joura has."""

from dataclasses import dataclass, field

from rules.closing import Closing
from rules.events import Played
from rules.joura.inputs import Settings
from rules.rows import PlayerId, Tile
from rules.territory import state as territory


@dataclass
class JouraState(territory.TerritoryState):
    """The map, with every conquest roll so far."""

    conquests: list["ConquestAttempt"] = field(default_factory=list)


JouraClosing = Closing[JouraState, Settings]


@dataclass(frozen=True)
class ConquestAttempt(territory.TileTried, stored_as="Conquest"):
    """A conquest roll, won or lost."""

    turn: int
    player: PlayerId
    tile: Tile
    dice: tuple[int, ...]
    modifier: int
    needs: int
    captured: bool
    counter: bool


OUTCOMES = (*territory.OUTCOMES, Played, ConquestAttempt)
