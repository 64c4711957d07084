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
    graph = Graph(campaign.views.chart()) if len(stories) > 1 else None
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
        graph=graph,
        honours=honours_of(campaign) if graph else {},
    )
    return page.encode(errors="replace")


class ScoreLine(NamedTuple):
    """One side's or player's scores, with its label at the right."""

    label: str
    colour: str
    points: list[tuple[float, float]]
    label_y: float


class Graph:
    """Where each line and label of a chart goes. The better score is the higher on the page."""

    left, right, top, bottom = 34, 246, 12, 222

    def __init__(self, chart: Chart) -> None:
        shown = [series for series in chart.series[:_MOST_LINES] if series.values[-1] is not None]
        values = [value for series in shown for value in series.values if value is not None]
        self.chart, self.levels = chart, _ticks(min(values, default=0), max(values, default=0))
        self._last_turn = len(shown[0].values) - 1 if shown else 0
        self.turns = [turn for turn in _ticks(0, self._last_turn) if turn <= self._last_turn]
        self.lines: list[ScoreLine] = []
        """Only the leaders, if there are many. The table beneath has everyone."""
        label_y = float(self.top - _LABEL_HEIGHT)
        for place, (name, colour, scores) in enumerate(shown):
            points = [(self.x_of(t), self.y_of(s)) for t, s in enumerate(scores) if s is not None]
            lowest = self.bottom - (len(shown) - 1 - place) * _LABEL_HEIGHT
            label_y = min(max(points[-1][1], label_y + _LABEL_HEIGHT), lowest)
            ink = mix(colour, BLACK, 0.2) if luminance(colour) > _PALE else colour
            label = f"{scores[-1]} {clipped(name, _LONGEST_NAME)}"
            self.lines.append(ScoreLine(label, ink, points, label_y))

    def x_of(self, turn: int) -> float:
        return round(self.left + (self.right - self.left) * turn / self._last_turn, 1)

    def y_of(self, value: int) -> float:
        share = (value - self.levels[0]) / (self.levels[-1] - self.levels[0])
        down = share if self.chart.less_is_better else 1 - share
        return round(self.top + (self.bottom - self.top) * down, 1)


def _ticks(low: int, high: int) -> range:
    """Two or more round numbers that span these."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_TICKS)
    first = floor(low / step)
    return range(first * step, max(ceil(high / step), first + 1) * step + 1, step)


def honours_of(campaign: Campaign) -> dict[str, tuple[str, str]]:
    """Each title that has been earned: by whom, and for what. Ties are shared."""
    roster, played = campaign.inputs.roster, (g for g in campaign.state.games if not g.unplayed)
    games = Counter(player for game in played for player in game.players if player in roster)
    awards = campaign.views.honours() | {
        "Most games": (highest(games), counted(max(games.values(), default=0), "game")),
        "Luckiest dice": _luckiest(campaign),
    }
    return {
        title: (roster.listed(players, most=_MOST_NAMED), feat)
        for title, (players, feat) in awards.items()
        if players
    }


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
