"""The legend, for the cells and the picture alike: each feature's sign, and the keys in columns."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rules.rows import Tile
from rules.words import clipped
from sheets_sync.drawing.measure import initials_of
from sheets_sync.drawing.scene import Key, Scene, TileLook

LONG_LEGEND = 45
"""One with more keys is set smaller, and a picture that is sent may go without it."""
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


def signs_for(scene: Scene) -> dict[str, Sign]:
    """Each feature's sign.

    Unless the club chooses so, no two features get the same icon: the longer name has a badge.
    """
    features = {feature for look in scene.tiles.values() for feature in look.features}
    signs = {
        name: _SIGNS[scene.icons[name]] for name in features if scene.icons.get(name) in _SIGNS
    }
    lettered: set[str] = set()
    for feature in sorted(features - signs.keys(), key=lambda name: (len(name), name)):
        sign = None if feature in scene.icons else _sign_suggested_by(feature)
        if sign is None or sign in signs.values():
            sign = Sign(initials_of(feature, lettered), _PLAIN_SYMBOL)
        signs[feature] = sign
    return dict(sorted(signs.items()))


def _sign_suggested_by(feature: str) -> Sign | None:
    """By the last two words run together, as in Space Port, or else the last that is known."""
    words = re.findall(r"\w+", feature.casefold())
    tried = ("".join(words[-2:]), *reversed(words))
    known = (_SIGNS.get(word) or _SIGNS.get(word.removesuffix("s")) for word in tried)
    return next(filter(None, known), None)


def repeats_name(feature: str, tile: Tile, look: TileLook) -> bool:
    """Whether the feature is only what the tile is called, and so needs no explaining."""
    names = (feature, look.name or tile)
    return len({name.casefold().removeprefix("the ") for name in names}) == 1


def has_swatch(key: Key) -> bool:
    return bool(key.fill or key.icon) and not key.heading


def flow(
    keys: Iterable[Key], width: float, width_of: Callable[[Key], float]
) -> Iterator[tuple[list[Key], int]]:
    """Each row of a legend, and how many equal columns it has. Its keys may not fill them all.

    A heading has a row to itself; a run of swatches, or of notes, is set as a table.
    """
    bounded = (key._replace(text=clipped(key.text, _LONGEST_TEXT)) for key in keys)
    for _, group in groupby(
        bounded, key=lambda key: (key.heading, bool(key.icon), has_swatch(key))
    ):
        run = list(group)
        # The widest tenth may wrap, so that one long name does not cost everyone their columns.
        usual = sorted(map(width_of, run))[len(run) * 9 // 10]
        columns = 1 if run[0].heading else max(1, int(width // usual))
        for start in range(0, len(run), columns):
            yield run[start : start + columns], columns
