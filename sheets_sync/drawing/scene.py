"""What a map shows. A rule set describes it once; it is drawn in cells and as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from rules.hexagons import Corner
from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import Texture

if TYPE_CHECKING:
    from PIL.Image import Image

    from sheets_sync.drawing.map.regions import Survey

Form = Literal["hexes", "territories", "list"]


class Side(NamedTuple):
    """Allies, or one player who has none."""

    name: str
    colour: Colour
    texture: Texture = "plain"


class Holder(NamedTuple):
    """A player, as the map shows them."""

    label: str
    """Their Short name, or else their name."""
    initials: str
    """No other player has the same."""
    colour: Colour
    side: Side


class TileLook(NamedTuple):
    """What there is to see on one tile."""

    name: str = ""
    features: tuple[str, ...] = ()
    holder: Holder | None = None
    fill: Colour | None = None
    """For a tile that nobody holds, if it is not to look like open land."""
    note: str = ""
    """Such as its weather."""


class Capture(NamedTuple):
    """A tile that changed hands in the last turn. Its look says who has it now."""

    tile: Tile
    loser: Holder | None
    is_abandoned: bool = False
    """Nobody took it: it has become open."""

    def caption(self, name: str = "") -> str:
        """Words for the capture, such as "from Eve". `name` may be a shorter one for the loser."""
        if self.loser is None:
            return "was open"
        return f"{'lost by' if self.is_abandoned else 'from'} {name or self.loser.label}"


class Stake(NamedTuple):
    """A tile that is fought for in the open turn."""

    tile: Tile
    players: tuple[Holder, ...]
    is_battle: bool = True
    """False if nobody stands in the attacker's way."""


class Flag(NamedTuple):
    """A banner, which is an army on the map, as it is shown."""

    holder: Holder
    number: int
    tile: Tile
    came_from: Tile | None = None
    """None unless it has just marched."""
    fortified: bool = False

    @property
    def name(self) -> str:
        return f"{self.holder.initials} {self.number}"


class Runner(NamedTuple):
    """Someone who moves along the edges."""

    initials: str
    colour: Colour
    corner: Corner
    trails: tuple[tuple[Corner, ...], ...]
    """Unbroken runs of neighbouring corners. A trail may be one corner, or double back."""
    last_move: tuple[Corner, ...] = ()
    """The corners of the last turn's move, beginning where it began."""


class Key(NamedTuple):
    """An entry of the legend. With neither a fill nor an icon, it is a note or a heading."""

    text: str
    fill: Colour | None = None
    texture: Texture = "plain"
    initials: str = ""
    """Written on the fill."""
    icon: str = ""
    heading: bool = False


class Backdrop(NamedTuple):
    """The club's own picture, to draw the map on."""

    image: "Image"
    pins: Mapping[Tile, tuple[float, float]] = {}
    """In percentages of its width and height. Hexagons have none."""
    survey: "Survey | None" = None
    """The regions round the pins. Without it, each pin is a disc."""
    writes_names: bool = True
    """False where the picture has the territories' names on it already."""


@dataclass
class Scene:
    """A board and everything on it, at one moment."""

    tiles: dict[Tile, TileLook]
    form: Form = "hexes"
    borders: Mapping[Tile, Sequence[Tile]] = field(default_factory=dict)
    """Each tile's neighbours. A list needs none, and nor does a race."""
    positions: Mapping[Tile, tuple[float, float]] = field(default_factory=dict)
    """The X and Y of those territories that have them."""
    icons: Mapping[str, str] = field(default_factory=dict)
    """The icon that the club has chosen for each of some features."""
    backdrop: Backdrop | None = None
    captures: Sequence[Capture] = ()
    stakes: Sequence[Stake] = ()
    banners: Sequence[Flag] = ()
    runners: Sequence[Runner] | None = None
    """None for a map of land; otherwise corners are numbered and edges drawn."""
    legend: Sequence[Key] = ()
    """Who is who. The drawing adds what its own marks and icons mean."""
    notes: Sequence[Key] = ()
    """For the foot of the legend."""
    last_turn: int = 0
    """The turn of the captures. It is −1 before set-up."""
    headline: str = ""
    """Who has won, or whose pick it is."""
    has_winners: bool = False
    title: str = ""
    subtitle: str = ""
