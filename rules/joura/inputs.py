"""Joura's settings and rows, what its features do (J10, J13), and where a board has them (B2)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from rules.hexagons import STANDARD_RADIUS, hexagon, hexagon_centre, place
from rules.inputs import Inputs
from rules.problems import Problem
from rules.rows import SPACEPORT, PlayerId, Report, Row, TableRoll, Tile
from rules.territory.reach import Modifier, lowest_of_each_group, that_matter
from rules.territory.state import TerritorySettings
from rules.words import signed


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


SHIELD_GENERATOR = "Shield generator"


class Feature(NamedTuple):
    """What a feature does."""

    modifier: int
    group: str
    worth: int = 1


STANDARD_FEATURES = {
    "River": Feature(-1, "rough"),
    "Ruins": Feature(-1, "rough"),
    "Mountains": Feature(-2, "fortified"),
    SPACEPORT: Feature(-2, "fortified", worth=2),
    SHIELD_GENERATOR: Feature(0, ""),
}


def check_shields(inputs: JouraInputs) -> Iterator[Problem]:
    """Warnings for armies that Shields lacks, as a misspelt one would get the usual shield."""
    armies = {row.army for row in inputs.of(Shield)}
    for player in inputs.roster:
        if armies and player.army and player.army not in armies:
            shields = f"{player.name}'s shields are {signed(inputs.settings.shield_modifier)}"
            message = f"{player.army} is not on Shields, so {shields} (J10)."
            remedy = "Add that army to Shields, spelt as it is here."
            yield player.source.warning("army", message, remedy)


class Landscape:
    """The board's features, as this closing's Terrain and Shields describe them."""

    def __init__(self, inputs: JouraInputs) -> None:
        self._inputs = inputs
        self.features = dict(STANDARD_FEATURES)
        """With each filled cell of the Terrain tab laid over them."""
        for row in inputs.of(Terrain):
            usual = self.features.get(row.feature, Feature(0, ""))
            self.features[row.feature] = Feature(
                usual.modifier if row.modifier is None else row.modifier,
                row.group.casefold() or usual.group,
                usual.worth if row.worth is None else row.worth,
            )
        self._shields = {row.army: row.modifier for row in inputs.of(Shield)}
        self.spaceports = {t for t, row in inputs.tiles.items() if SPACEPORT in row.features}
        # A simulation asks for the same few tiles thousands of times.
        self.worth, self.modifiers = cache(self._worth), cache(self._modifiers)

    def _worth(self, tile: Tile) -> int:
        features = self._inputs.tiles[tile].features
        return max((self.features[name].worth for name in features), default=1)

    def _modifiers(self, tile: Tile, holder: PlayerId) -> tuple[Modifier, ...]:
        """The tile's modifiers. In each group only the lowest counts, and a shield counts once."""
        on_tile, inputs = self._inputs.tiles[tile].features, self._inputs
        terrain = lowest_of_each_group(
            (self.features[name].group, Modifier(name.lower(), self.features[name].modifier))
            for name in on_tile
        )
        shield = 0
        if SHIELD_GENERATOR in on_tile or SPACEPORT in on_tile:
            shield = self._shields.get(inputs.roster[holder].army, inputs.settings.shield_modifier)
        return that_matter([*terrain, Modifier("shield", shield)])


_STANDARD_HALF: dict[Tile, str] = {
    "A4": "Ruins",
    "A6": "River",
    "B2": "Mountains",
    "B3": SPACEPORT,
    "B5": SHIELD_GENERATOR,
    "C4": "River",
    "C6": SPACEPORT,
    "D2": "Ruins",
    "D4": "Mountains",
}
_PATTERN = (SPACEPORT, "River", "", "Mountains", "", "Ruins", "", SHIELD_GENERATOR, "", "", "")


def features_for(radius: int) -> dict[Tile, tuple[str, ...]]:
    """Each feature has its twin straight across the centre, so no half of the board is better."""
    tiles, middle = hexagon(radius), hexagon_centre(radius)
    half = {tile: _PATTERN[number % len(_PATTERN)] for number, tile in enumerate(tiles)}
    half = _STANDARD_HALF if radius == STANDARD_RADIUS else half | {middle: "Mountains"}
    twins = zip(tiles, reversed(tiles), strict=True)
    features = {tile: half.get(min(tile, twin, key=place), "") for tile, twin in twins}
    return {tile: (feature,) if feature else () for tile, feature in features.items()}
