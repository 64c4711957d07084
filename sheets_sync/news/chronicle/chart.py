"""Where the lines and labels of the chronicle's chart go, in the units of its SVG."""

from itertools import count
from math import ceil, floor
from typing import NamedTuple

from rules.words import clipped
from sheets_sync.drawing.colours import BLACK, luminance, mix
from sheets_sync.rulesets.views import Chart

_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 246, 12, 222
_LABEL_HEIGHT = 15
_MOST_LINES = 12
_MOST_TICKS = 6
_LONGEST_NAME = 14
_PALE = 0.4


class ScoreLine(NamedTuple):
    """One side's or player's scores, with its label at the right."""

    label: str
    colour: str
    points: list[tuple[float, float]]
    label_y: float


class PlottedChart(NamedTuple):
    """A chart, ready for the template."""

    chart: Chart
    lines: list[ScoreLine]
    """Only the leaders, if there are many. The table beneath has everyone."""
    levels: list[tuple[int, float]]
    turns: list[tuple[int, float]]
    left: int = _LEFT
    right: int = _RIGHT
    bottom: int = _BOTTOM


def plotted(chart: Chart) -> PlottedChart | None:
    """Where each line and label of the chart goes.

    The better score is always the higher on the page.
    """
    shown = [series for series in chart.series[:_MOST_LINES] if series.values[-1] is not None]
    values = [value for series in shown for value in series.values if value is not None]
    if not values:
        return None
    levels, last_turn = _ticks(min(values), max(values)), len(shown[0].values) - 1

    def x_of(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / last_turn, 1)

    def y_of(value: int) -> float:
        share = (value - levels[0]) / (levels[-1] - levels[0])
        return round(_TOP + (_BOTTOM - _TOP) * (share if chart.less_is_better else 1 - share), 1)

    lines, above = [], float(_TOP - _LABEL_HEIGHT)
    for place, (name, colour, scores) in enumerate(shown):
        points = [
            (x_of(turn), y_of(score)) for turn, score in enumerate(scores) if score is not None
        ]
        lowest = _BOTTOM - (len(shown) - 1 - place) * _LABEL_HEIGHT
        above = min(max(points[-1][1], above + _LABEL_HEIGHT), lowest)
        ink = mix(colour, BLACK, 0.2) if luminance(colour) > _PALE else colour
        lines.append(ScoreLine(f"{scores[-1]} {clipped(name, _LONGEST_NAME)}", ink, points, above))
    turns = [(turn, x_of(turn)) for turn in _ticks(0, last_turn) if turn <= last_turn]
    return PlottedChart(chart, lines, [(level, y_of(level)) for level in levels], turns)


def _ticks(low: int, high: int) -> range:
    """Two or more round numbers that span these."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_TICKS)
    first = floor(low / step)
    return range(first * step, max(ceil(high / step), first + 1) * step + 1, step)
