"""The words on each tile of the map in cells, and the room that they take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from rules.rows import Tile
from rules.words import clipped, listed
from sheets_sync.drawing.map.legend import repeats_name, signs_for
from sheets_sync.drawing.map.occupation import banners_by_tile
from sheets_sync.drawing.measure import PADDING, height_for, text_width
from sheets_sync.drawing.scene import Flag, Key, Scene

TILE_FONT_SIZE = 9
_WIDEST_TILE = 116
_LONGEST_LINE = 200
_SHORT = 5
"""So many letters fit any tile, and need not be measured."""
_MOST_BANNERS = 8
_MOST_NAMES = 3
_TAKEN, _BANNER = "►", "⚑"


def details_of(scene: Scene) -> dict[Tile, list[str]]:
    """What each tile says below its own name and its holder's."""
    signs, details = signs_for(scene), {}
    for tile, look in scene.tiles.items():
        features = [f"{signs[name].symbol} {name}" for name in look.features]
        is_said = any(repeats_name(name, tile, look) for name in look.features)
        details[tile] = ["" if is_said else look.name, *features, look.note]
    for capture in scene.captures:
        details[capture.tile].append(f"{_TAKEN} {capture.caption()}")
    for stake in scene.stakes:
        names = listed([player.label for player in stake.players], "v", _MOST_NAMES)
        details[stake.tile].append(f"{'BATTLE' if stake.is_battle else 'Unopposed'}: {names}")
    for tile, banners in banners_by_tile(scene.banners).items():
        details[tile] += map(_banner_line, banners[:_MOST_BANNERS])
        if len(banners) > _MOST_BANNERS:
            details[tile].append(f"{_BANNER} {len(banners) - _MOST_BANNERS} more")
    return {tile: list(filter(None, lines)) for tile, lines in details.items()}


def mark_keys(scene: Scene) -> list[Key]:
    """What the symbols in `details_of` mean."""
    meanings = {
        f"{_TAKEN} Taken in turn {scene.last_turn}": scene.captures,
        f"{_BANNER} Banner, with its number": scene.banners,
    }
    return [Key(text) for text, is_shown in meanings.items() if is_shown]


def cell_text(lines: Iterable[str]) -> str:
    return "\n".join([clipped(line, _LONGEST_LINE) for line in lines])


def tile_width(lines: Mapping[Tile, Sequence[str]], least: int) -> int:
    """Wide enough for every line up to a limit, and beyond that for every word."""
    distinct = {line for of_tile in lines.values() for line in of_tile if len(line) > _SHORT}
    words = {word for line in distinct for word in line.split()}
    widest_line, widest_word = (max(map(_width, texts), default=0) for texts in (distinct, words))
    return max(least, min(widest_line, _WIDEST_TILE), min(widest_word, 2 * _WIDEST_TILE))


def tile_height(lines: Sequence[str], width: int) -> int:
    heights = [_line_height(line if len(line) > _SHORT else "", width) for line in lines]
    return sum(heights) + PADDING


def padded_height(text: str, width: int, size: int) -> int:
    """A row's height for bold text, with a little air above and below."""
    return height_for(text, width, size, bold=True, padding=PADDING)


@lru_cache(maxsize=8192)
def _line_height(line: str, width: int) -> int:
    return height_for(clipped(line, _LONGEST_LINE), width, TILE_FONT_SIZE, bold=True, padding=0)


def _width(text: str) -> int:
    return text_width(text, TILE_FONT_SIZE, bold=True) + PADDING


def _banner_line(banner: Flag) -> str:
    march = f" from {banner.came_from}" if banner.came_from else ""
    return (
        f"{_BANNER} {banner.holder.label} {banner.number}{march}{', fortified' * banner.fortified}"
    )
