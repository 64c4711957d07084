"""What a map shows. A rule set describes it once; it is drawn in cells and as a picture."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from rules.hexagons import Corner, Edge, edge
from rules.rows import Tile
from rules.words import clipped, grouped
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import PAPER, Texture

if TYPE_CHECKING:
    from PIL.Image import Image

    from sheets_sync.drawing.map.regions import Survey

T = TypeVar("T")
Form = Literal["hexes", "territories", "list"]
Boundary = Literal["inner", "allied", "frontier", "front", "shore"]
"""Within a realm; between allies; between a realm and open land; between sides; at the sea."""

LONG_LEGEND = 45
"""A legend with more keys is set smaller, and a picture that is sent may go without it."""
_LONGEST_TEXT = 2000


class Sign(NamedTuple):
    """How a feature is shown."""

    icon: str
    """The name of a picture, or else the letters for a plain badge."""
    symbol: str


_WORDS = {
    Sign("crown", "♛"): "capital palace",
    Sign("throne", "♚"): "throne",
    Sign("star", "✦"): "landmark monument relic wonder objective",
    Sign("coins", "¤"): "market racket treasure treasury bank gold",
    Sign("hills", "∩"): "hill highland",
    Sign("field", "≡"): "farm farmland field",
    Sign("church", "†"): "abbey church monastery cathedral chapel",
    Sign("landing pad", "★"): "spaceport starport voidport skyport airport airfield",
    Sign("shield", "◆"): "shield",
    Sign("peaks", "▲"): "mountain peak volcano",
    Sign("river", "≈"): "river lake ford water",
    Sign("marsh", "≈"): "marsh marshes swamp bog fen",
    Sign("forest", "♣"): "forest wood woodland jungle",
    Sign("ruins", "▦"): "ruin",
    Sign("tower", "♜"): "fort fortress tower watchtower castle bastion keep stronghold citadel",
    Sign("city", "▥"): "city cities hive",
    Sign("house", "⌂"): "town village settlement",
    Sign("factory", "▣"): "factory manufactorum forge foundry refinery workshop works",
    Sign("mine", "◈"): "mine quarry",
    Sign("temple", "∆"): "temple shrine",
    Sign("port", "▼"): "port harbour harbor dock",
    Sign("power", "ϟ"): "power reactor",
    Sign("flame", "✹"): "apocalypse",
}
_SIGNS = {word: sign for sign, words in _WORDS.items() for word in words.split()}
_SIGNS |= {sign.icon: sign for sign in _WORDS}
ICONS = (*sorted(sign.icon for sign in _WORDS), "badge")
"""What a club may choose for a feature."""
ICON_SYNONYMS = {word: sign.icon for word, sign in _SIGNS.items()}
_PLAIN_SYMBOL = "○"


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

    @property
    def colour(self) -> Colour:
        return self.holder.colour if self.holder else self.fill or PAPER

    def is_called(self, feature: str, tile: Tile) -> bool:
        """Whether the feature is only what the tile is called, and so needs no explaining."""
        names = (feature, self.name or tile)
        return len({name.casefold().removeprefix("the ") for name in names}) == 1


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

    @property
    def has_swatch(self) -> bool:
        return bool(self.fill or self.icon) and not self.heading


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

    def boundary(self, tile: Tile, near: Tile | None) -> Boundary:
        if near is None:
            return "shore"
        one, other = self.tiles[tile].holder, self.tiles[near].holder
        if one == other:
            return "inner"
        if one is None or other is None:
            return "frontier"
        return "allied" if one.side == other.side else "front"

    def realms(self, touching: Mapping[Tile, Sequence[Tile]]) -> list[tuple[Holder, list[Tile]]]:
        """Each stretch of one player's tiles that touch one another, as they are drawn."""
        held = {tile: holder for tile in touching if (holder := self.tiles[tile].holder)}
        own = {tile: [n for n in touching[tile] if held.get(n) == held[tile]] for tile in held}
        return [(held[realm[0]], realm) for realm in islands(own)]

    def holdings(self) -> dict[Holder | None, list[Tile]]:
        """Each holder's tiles, side by side and the largest first, with the open ones last."""
        held = grouped(self.tiles, lambda tile: self.tiles[tile].holder)
        by_size = sorted(filter(None, held), key=lambda holder: -len(held[holder]))
        sides = [holder.side for holder in by_size]
        by_side = sorted(by_size, key=lambda holder: sides.index(holder.side))
        return {holder: held[holder] for holder in (*by_side, None) if holder in held}

    def signs(self) -> dict[str, Sign]:
        """Each feature's sign.

        Unless the club chooses so, no two features get the same icon: the longer name has a badge.
        """
        features = {feature for look in self.tiles.values() for feature in look.features}
        signs = {f: _SIGNS[self.icons[f]] for f in features if self.icons.get(f) in _SIGNS}
        lettered: set[str] = set()
        for feature in sorted(features - signs.keys(), key=lambda name: (len(name), name)):
            sign = None if feature in self.icons else _sign_suggested_by(feature)
            if sign is None or sign in signs.values():
                sign = Sign(initials_of(feature, lettered), _PLAIN_SYMBOL)
            signs[feature] = sign
        return dict(sorted(signs.items()))

    def banners_by_tile(self) -> dict[Tile, list[Flag]]:
        return grouped(self.banners, lambda banner: banner.tile)


class Traffic:
    """Who is on each corner and edge: in the runners' order, and once however often they passed."""

    def __init__(self, runners: Sequence[Runner]) -> None:
        self.standing = grouped(runners, lambda runner: runner.corner)
        self.through: dict[Corner, list[Colour]] = {}
        self.along: dict[Edge, list[Colour]] = {}
        for runner in runners:
            for corner in {corner for trail in runner.trails for corner in trail}:
                self.through.setdefault(corner, []).append(runner.colour)
            for side in {edge(*step) for trail in runner.trails for step in pairwise(trail)}:
                self.along.setdefault(side, []).append(runner.colour)

    def crowd_notes(self, room_for: int) -> list[Key]:
        """Names everyone on the corners that have more runners than a marker has room for."""
        crowds = [
            Key(f"Corner {corner}: {', '.join(runner.initials for runner in runners)}")
            for corner, runners in sorted(self.standing.items())
            if len(runners) > room_for
        ]
        heading = Key("Shared corners (+ counts the others there)", heading=True)
        return [heading, *crowds] if crowds else []

    def marker_words(self, corner: Corner, room_for: int) -> list[str]:
        """Everyone's initials if there is room, or else the first's and a count of the rest."""
        initials = [runner.initials for runner in self.standing[corner]]
        return initials if len(initials) <= room_for else [initials[0], f"+{len(initials) - 1}"]


def _sign_suggested_by(feature: str) -> Sign | None:
    """By the last two words run together, as in Space Port, or else the last that is known."""
    words = re.findall(r"\w+", feature.casefold())
    tried = ("".join(words[-2:]), *reversed(words))
    known = (_SIGNS.get(word) or _SIGNS.get(word.removesuffix("s")) for word in tried)
    return next(filter(None, known), None)


def initials_of(name: str, taken: set[str]) -> str:
    """Two letters of the name that are not taken yet, or else one and a number. It takes them."""
    letters = [letter for letter in name.upper() if letter.isalnum()] or ["?"]
    later_words = [word[0] for word in name.upper().split()[1:] if word[0].isalpha()]
    later_letters = [letter for letter in letters[1:] if letter.isalpha()] or [""]
    seconds = chain(later_words, later_letters, map(str, count(len(taken) + 1)))
    initials = next(letters[0] + second for second in seconds if letters[0] + second not in taken)
    taken.add(initials)
    return initials


def flow(
    keys: Iterable[Key], width: float, width_of: Callable[[Key], float]
) -> Iterator[tuple[list[Key], int]]:
    """Each row of a legend, and how many equal columns it has. Its keys may not fill them all.

    A heading has a row to itself; a run of swatches, or of notes, is set as a table.
    """
    bounded = (key._replace(text=clipped(key.text, _LONGEST_TEXT)) for key in keys)
    for _, group in groupby(bounded, key=lambda key: (key.heading, bool(key.icon), key.has_swatch)):
        run = list(group)
        # The widest tenth may wrap, so that one long name does not cost everyone their columns.
        usual = sorted(map(width_of, run))[len(run) * 9 // 10]
        columns = 1 if run[0].heading else max(1, int(width // usual))
        for start in range(0, len(run), columns):
            yield run[start : start + columns], columns


def distances(start: T, neighbours: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """The fewest steps to all that can be reached, nearest first."""
    steps, queue = {start: 0}, [start]
    for place in queue:
        for near in neighbours(place):
            if near not in steps:
                steps[near] = steps[place] + 1
                queue.append(near)
    return steps


def islands(neighbours: Mapping[T, Iterable[T]]) -> Iterator[list[T]]:
    """Each group of places that can reach one another."""
    seen: set[T] = set()
    for place in neighbours:
        if place not in seen:
            island = list(distances(place, neighbours.__getitem__))
            seen.update(island)
            yield island
