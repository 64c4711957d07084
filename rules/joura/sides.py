"""J1: exactly two sides."""

from collections import Counter
from collections.abc import Iterator

from rules.inputs import Roster
from rules.problems import Problem
from rules.words import listed


def sides_of(roster: Roster) -> list[str]:
    """In the order of the Players tab."""
    return list(dict.fromkeys(player.side for player in roster))


def check_sides(roster: Roster) -> Iterator[Problem]:
    sizes = Counter(player.side for player in roster)
    two_largest = [side for side, _ in sizes.most_common(2)]
    if len(sizes) == 1:
        yield next(iter(roster)).source.error(
            "side",
            f"Everyone is on the side {two_largest[0]}, but Joura needs two sides (J1).",
            "Give the other team's players a Side of their own.",
        )
    for player in roster:
        if player.side not in two_largest:
            yield player.source.error(
                "side",
                f'"{player.side}" would be a third side, but Joura has exactly two (J1).',
                f"Type {listed(two_largest, 'or')}.",
            )
