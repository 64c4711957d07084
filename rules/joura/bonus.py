"""J5: the player with fewer tiles brings a bigger army."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules.joura.inputs import Settings

MERCENARIES = (
    "Bonus points may buy mercenaries from other army lists. They fill normal slots and do not "
    "get the army's special rules."
)


class Bonus(NamedTuple):
    points: int
    """At `Game points`."""
    terms: str
    """For any other size of game."""


@lru_cache(maxsize=256)
def bonus(tiles: int, opponent_tiles: int, settings: Settings) -> Bonus:
    behind = max(0, opponent_tiles - tiles)
    percent = _exact(settings.bonus_percent_per_tile) * behind
    flat = settings.bonus_points_per_tile * behind
    points = settings.game_points * percent / 100 + flat
    parts = ((percent, f"+{float(percent):g}%"), (flat, f"+{flat} points"))
    terms = " and ".join(text for amount, text in parts if amount)
    if tiles == 0 and points:
        cap = _exact(settings.nomad_bonus_cap)
        points = min(points, settings.game_points * cap / 100)
        if not cap:
            terms = ""
        elif percent >= cap:
            terms = f"+{float(cap):g}%, the most for a nomad"
        elif flat:
            terms += f", at most {float(cap):g}% for a nomad"
    return Bonus(int(points), terms)


def _exact(percent: float) -> Fraction:
    """The decimal as it was typed, so that rounding down never loses a point to binary."""
    return Fraction(str(percent))
