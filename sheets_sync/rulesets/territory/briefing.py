"""Tiles and their odds, in the words that a player is shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rules.rows import Tile
from rules.territory.inputs import TerritoryInputs
from rules.territory.reach import Target
from rules.words import counted, listed, to_roll
from sheets_sync.rulesets.news import place_name

_MOST_PLACES = 20
"""In one list. The rest are counted."""
_MOST_LINES = 8


def places(
    inputs: TerritoryInputs, tiles: Sequence[Tile], last: str = "and", most: int = _MOST_PLACES
) -> str:
    """Tiles in words, such as "B2, Hive Primus (C4) or D1"."""
    names = [place_name(inputs, tile) for tile in tiles[: most + 1]]
    if len(tiles) > most + 1:
        names[most:] = [f"{len(tiles) - most} more"]
    return listed(names, last)


def odds(target: Target) -> str:
    """What must show on the dice, and how likely that is: "6+ on 2D6, 26 in 36 (72%)"."""
    needed = to_roll(target.least_total, target.dice)
    share = target.chances / target.outcomes
    return f"{needed}, {target.chances} in {target.outcomes} ({share:.0%})"


def terms(target: Target) -> str:
    """A tile's cost and its odds, where it has them."""
    cost = counted(target.cost, "claim") if target.cost else ""
    roll = "" if target.needs is None else odds(target)
    return ", ".join(filter(None, [cost, roll]))


def target_lines(inputs: TerritoryInputs, targets: Iterable[Target]) -> Iterator[str]:
    """A line for each set of tiles that have the same terms, in the order given."""
    alike: defaultdict[str, list[Tile]] = defaultdict(list)
    for target in targets:
        alike[terms(target)].append(target.tile)
    return lines_by_terms(inputs, alike)


def lines_by_terms(inputs: TerritoryInputs, alike: Mapping[str, Sequence[Tile]]) -> Iterator[str]:
    """The same, for tiles that have already been gathered under their `terms`."""
    groups = list(alike.items())
    for text, tiles in groups[:_MOST_LINES]:
        yield ": ".join(filter(None, [places(inputs, tiles, "or"), text]))
    if harder := sum(len(tiles) for _, tiles in groups[_MOST_LINES:]):
        yield f"… and {counted(harder, 'harder tile')}"
