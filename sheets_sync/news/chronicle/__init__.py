"""The chronicle: a campaign's keepsake, as one web page that needs no network and no scripts."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from itertools import count
from math import ceil, floor, sqrt
from statistics import fmean
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rules.dice import Roll
from rules.games import highest
from rules.rows import PlayerId
from rules.words import clipped, counted
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.colours import BLACK, luminance, mix
from sheets_sync.drawing.map.picture import PictureFile
from sheets_sync.news.maps import scene_now
from sheets_sync.news.story import stories_of
from sheets_sync.rulesets.views import Chart, Feat

_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 246, 12, 222
_LABEL_HEIGHT = 15
_MOST_LINES = 12
_MOST_TICKS = 6
_LONGEST_NAME = 14
_PALE = 0.4
_MOST_NAMED = 5
_AVERAGE_FACE = 3.5
_LOTS = ("attack\n", "advance\n", "table\n")
"""Rolls among equals, and on a club's tables, where a 6 is no better than a 1."""


def write_chronicle(campaign: Campaign, pictures: Sequence[PictureFile]) -> bytes:
    """The chronicle as one HTML page.

    `pictures` has the map after each closing or, before set-up, the empty board.
    """
    stories = list(stories_of(campaign))
    chart = None
    if len(stories) > 1:
        chart = plotted(campaign.views.chart())
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("chronicle.html").render(
        name=campaign.name,
        stage=campaign.stage,
        headline=scene_now(campaign).headline,
        is_finished=campaign.state.phase == "finished",
        stories=stories,
        pictures=[f"image/{kind};base64,{b64encode(data).decode()}" for data, kind in pictures],
        chart=chart,
        honours=honours_of(campaign) if chart else [],
    )
    return page.encode(errors="replace")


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


class Honour(NamedTuple):
    """A title, who has earned it, and by what."""

    title: str
    names: str
    feat: str


def honours_of(campaign: Campaign) -> list[Honour]:
    """The honours that have been earned.

    Ties are shared. An honour that nobody has earned is left out.
    """
    awards = {
        **campaign.views.honours(),
        "Most games": _most_games(campaign),
        "Luckiest dice": _luckiest(campaign),
    }
    return [
        Honour(title, campaign.inputs.roster.listed(players, most=_MOST_NAMED), feat)
        for title, (players, feat) in awards.items()
        if players
    ]


def _most_games(campaign: Campaign) -> Feat:
    played = (game for game in campaign.state.games if not game.unplayed)
    games = Counter(p for game in played for p in game.players if p in campaign.inputs.roster)
    return highest(games), counted(max(games.values(), default=0), "game")


def _luckiest(campaign: Campaign) -> Feat:
    """Whoever's six-sided dice were least likely to be so high, so that one 6 is not enough."""
    faces: dict[PlayerId, list[int]] = {}
    for closed in campaign.history.closings:
        for event in closed.events:
            rolled = [face for roll in filter(_is_luck, event.rolls) for face in roll.faces]
            if rolled and event.players:
                faces.setdefault(event.players[0], []).extend(rolled)
    luck = {player: (fmean(own) - _AVERAGE_FACE) * sqrt(len(own)) for player, own in faces.items()}
    luckiest = highest({player: score for player, score in luck.items() if score > 0})
    if not luckiest:
        return (), ""
    best = faces[luckiest[0]]
    return luckiest, f"an average of {fmean(best):.1f} on {counted(len(best), 'die', 'dice')}"


def _is_luck(roll: Roll) -> bool:
    what_for = roll.purpose.partition("\n")[2]  # after the turn
    return roll.sides == 6 and not what_for.startswith(_LOTS)
