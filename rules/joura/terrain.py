"""B2, J10, J13: what features do in Joura, and where the standard board has them."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from rules.hexagons import STANDARD_RADIUS, hexagon, hexagon_centre, place
from rules.joura.inputs import JouraInputs, Shield, Terrain
from rules.problems import Problem
from rules.rows import SPACEPORT, PlayerId, Tile
from rules.territory.reach import Modifier, lowest_of_each_group, that_matter
from rules.words import signed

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


def known_features(rows: Iterable[Terrain]) -> dict[str, Feature]:
    """The standard features, with each filled cell of the Terrain tab laid over them."""
    features = dict(STANDARD_FEATURES)
    for row in rows:
        usual = features.get(row.feature, Feature(0, ""))
        features[row.feature] = Feature(
            usual.modifier if row.modifier is None else row.modifier,
            row.group.casefold() or usual.group,
            usual.worth if row.worth is None else row.worth,
        )
    return features


def check_shields(inputs: JouraInputs) -> Iterator[Problem]:
    """Warnings for armies that Shields lacks, as a misspelt one would get the usual shield."""
    armies = {row.army for row in inputs.of(Shield)}
    for player in inputs.roster:
        if armies and player.army and player.army not in armies:
            yield player.source.warning(
                "army",
                f"{player.army} is not on Shields, so {player.name}'s shields are "
                f"{signed(inputs.settings.shield_modifier)} (J10).",
                "Add that army to Shields, spelt as it is here.",
            )


class Landscape:
    """The board's features, as this closing's Terrain and Shields describe them."""

    def __init__(self, inputs: JouraInputs) -> None:
        self._inputs = inputs
        self.features = known_features(inputs.of(Terrain))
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
