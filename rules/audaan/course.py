"""A2: the board as a racecourse, with one spaceport to run for and a start for each player."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import cycle, groupby, islice

from rules.audaan.state import AudaanClosing, AudaanInputs, AudaanState, Placed, Settings
from rules.events import Fact
from rules.hexagons import Corner, corners_of, hexagon, hexagon_centre
from rules.problems import Problem
from rules.rows import SPACEPORT, BoardTile, Player, Tile
from rules.words import listed

_LOT_SIDES = 1_000_000


class Course:
    """The board's corners, and how far each is from the spaceport."""

    def __init__(self, inputs: AudaanInputs) -> None:
        self.corners = corners_of(tuple(inputs.tiles))
        self.spaceport = next(t for t, row in inputs.tiles.items() if SPACEPORT in row.features)
        self.finish = frozenset(self.corners.of_tile[self.spaceport])
        self.edges_left = self.corners.edges_to(self.finish)
        """Corners on islands, which have no way to the spaceport, are left out."""
        self.rim = [corner for corner in self.corners.rim if corner in self.edges_left]


def features_for(radius: int) -> dict[Tile, tuple[str, ...]]:
    """B2: the template's board."""
    return dict.fromkeys(hexagon(radius), ()) | {hexagon_centre(radius): (SPACEPORT,)}


def check_spaceport(inputs: AudaanInputs) -> Iterator[Problem]:
    spaceports = [row for row in inputs.tiles.values() if SPACEPORT in row.features]
    if not spaceports:
        message = "No tile is the Spaceport, so there is nothing to race for (A2)."
        remedy = "Type Spaceport under Features for one tile, usually the centre."
        yield inputs.of(BoardTile)[0].source.error("features", message, remedy)
    for row in spaceports[1:]:
        both = f"{row.tile} and {spaceports[0].tile} are both Spaceports"
        remedy = "Take Spaceport off all but one tile."
        yield row.source.error("features", f"{both}, but the race has one (A2).", remedy)


class Started(Fact):
    """A player's start."""

    corner: Corner
    edges_left: int


class StartDistances(Fact):
    """How far each start is from the spaceport."""

    edges: list[int]
    settings: Settings


def check_starts(state: AudaanState, inputs: AudaanInputs) -> list[Problem]:
    """Errors for the Starts of those who are about to join or, failing that, what is unfair."""
    course, joining = inputs.derived(Course), inputs.roster.joining(state, state.turn + 1)
    taken, problems = {corner: player for player, corner in state.starts.items()}, []
    for player, start in ((player, player.start) for player in joining if player.start):
        if start not in course.rim:
            nearest = sorted(sorted(course.rim, key=lambda corner: abs(corner - start))[:3])
            message = f"Corner {start} is not on the rim, or is cut off from the rest (A2)."
            remedy = f"Type a rim corner such as {listed(nearest, 'or')}, or leave Start blank."
            problems.append(player.source.error("start", message, remedy))
        elif (holder := taken.setdefault(start, player.id)) != player.id:
            message = f"Corner {start} is already {inputs.roster.name(holder)}'s start (A2)."
            remedy = "Choose another rim corner, or leave Start blank."
            problems.append(player.source.error("start", message, remedy))
    if problems or not joining:
        return problems

    typed = [player.start for player in joining if player.start]
    starts = [*state.starts.values(), *typed, *_deal(state, joining, course)]
    distances = {course.edges_left.get(corner, 0) for corner in starts}
    source = max(joining, key=lambda player: course.edges_left.get(player.start or 0, 0)).source
    if len(distances) > 1:
        edges = f"{min(distances)} to {max(distances)} edges"
        message = f"The starts are unequal: {edges} from the spaceport (A2)."
        remedy = (
            'To choose them, fill in Start before the players are seated, or use "move to" on '
            "Adjustments afterwards."
        )
        problems.append(source.warning("start", message, remedy))
    if len(set(starts)) < len(starts):
        message = (
            "The rim has fewer free corners than there are players, so some share a start (A2)."
        )
        remedy = "A larger board gives everyone a corner of their own."
        problems.append(source.warning("start", message, remedy))
    return problems


def seat_players(closing: AudaanClosing, turn: int) -> None:
    """Place those who join in this turn. Who gets which of the dealt corners is drawn by lot."""
    course, dice = closing.inputs.derived(Course), closing.dice
    joining = closing.roster.joining(closing.state, turn)
    lots = {p.id: dice.roll(turn, "start", p.id, sides=_LOT_SIDES) for p in joining if not p.start}
    drawn = sorted(lots, key=lambda player: (lots[player].total, player))
    dealt = dict(zip(drawn, _deal(closing.state, joining, course), strict=True))
    for player in joining:
        corner, rule = player.start or dealt[player.id], "A2, G4" if turn > 1 else "A2"
        started, placed = Started(corner, course.edges_left[corner]), Placed(player.id, corner)
        rolls = [] if player.start else [lots[player.id]]
        closing.tell(started, rule, [player.id], placed, rolls, by_job=not player.start)


@lru_cache(maxsize=8)
def nearest_starts(
    course: Course, count: int, taken: frozenset[Corner] = frozenset()
) -> list[Corner]:
    """Corners as near to the spaceport as the rim allows, and spread around it."""
    off_the_spaceport = [corner for corner in course.rim if corner not in course.finish]
    rim = sorted(off_the_spaceport or course.rim, key=course.edges_left.__getitem__)
    dealt: list[Corner] = []
    for _, equally_near in groupby(rim, key=course.edges_left.__getitem__):
        if len(dealt) < count:
            free = [corner for corner in equally_near if corner not in taken]
            dealt += _spread(course, free, count - len(dealt), [*taken, *dealt])
    # More players than rim corners: sharing one beats turning a player away.
    return dealt + list(islice(cycle(rim), count - len(dealt)))


def _deal(state: AudaanState, joining: Sequence[Player], course: Course) -> list[Corner]:
    typed = [player.start for player in joining if player.start]
    taken = frozenset([*typed, *state.starts.values(), *map(state.position, state.ways)])
    return nearest_starts(course, len(joining) - len(typed), taken)


def _spread(
    course: Course, free: list[Corner], count: int, taken: Sequence[Corner]
) -> list[Corner]:
    """Corners spaced evenly around the spaceport, and as far as can be from those taken."""
    if len(free) <= count:
        return free
    middle_x, middle_y = _middle(course, course.finish)
    points = {corner: _middle(course, [corner]) for corner in (*free, *taken)}
    free.sort(key=lambda c: math.atan2(points[c][1] - middle_y, points[c][0] - middle_x))
    turnings = [
        [free[(first + place * len(free) // count) % len(free)] for place in range(count)]
        for first in range(len(free))
    ]
    room = {
        corner: round(min((math.dist(points[corner], points[t]) for t in taken), default=0), 6)
        for corner in free
    }
    return max(turnings, key=lambda starts: sorted(room[corner] for corner in starts))


def _middle(course: Course, corners: Collection[Corner]) -> tuple[float, float]:
    """The mean position of these corners, in half tiles, of which a row is √3 high."""
    lines, xs = zip(*(course.corners.spots[corner] for corner in corners), strict=True)
    return sum(xs) / len(corners), sum(lines) / len(corners) * math.sqrt(3)
