"""J9, J10: the tile that a roll is made for, and how hard it is."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rules.board import Tile, place
from rules.joura.inputs import Settings
from rules.joura.reach import Reach
from rules.joura.terrain import Ground, Modifier
from rules.rows import PlayerId


class Attempt(NamedTuple):
    """A right to roll, before a tile is chosen."""

    roller: PlayerId
    opponent: PlayerId
    is_planet_strike: bool = False
    is_second_tile: bool = False
    follows_massacre: bool = False
    follows_concession: bool = False


class Target(NamedTuple):
    tile: Tile
    reach: Reach
    modifiers: tuple[Modifier, ...]

    @property
    def modifier(self) -> int:
        return sum(modifier.amount for modifier in self.modifiers)

    @property
    def dice_needed(self) -> int:
        return self.reach.needs - self.modifier

    def falls_to(self, dice: tuple[int, ...]) -> bool:
        """J10, J11: two sixes always capture, and two ones never do."""
        return dice == (6, 6) or (dice != (1, 1) and sum(dice) >= self.dice_needed)

    @property
    def chances_in_36(self) -> int:
        totals = range(max(3, min(self.dice_needed, 12)), 13)
        return sum(6 - abs(total - 7) for total in totals)


def modifiers(attempt: Attempt, settings: Settings) -> Iterator[Modifier]:
    """J10: what the game, rather than the tile, does to the roll."""
    if attempt.is_second_tile:
        yield Modifier("second tile", settings.second_tile_modifier)
    if attempt.follows_massacre:
        yield Modifier("massacre", settings.massacre_modifier)
    if attempt.follows_concession:
        yield Modifier("concession", settings.concession_modifier)


def best_first(
    attempt: Attempt, in_reach: Mapping[Tile, Reach], ground: Ground, settings: Settings
) -> dict[Tile, Target]:
    """J9: the easiest, then the higher Worth, then reading order."""
    from_game = list(modifiers(attempt, settings))
    targets = [
        Target(tile, reach, _that_matter([*ground.modifiers(tile, attempt.opponent), *from_game]))
        for tile, reach in in_reach.items()
    ]
    targets.sort(key=lambda t: (t.dice_needed, -ground.worth(t.tile), place(t.tile)))
    return {target.tile: target for target in targets}


def _that_matter(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    return tuple(modifier for modifier in modifiers if modifier.amount)
