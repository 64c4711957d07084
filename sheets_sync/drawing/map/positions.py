"""Where each tile lies.

A territory is at its X and Y, or else close to those that it borders. Hexagons, and any map in
cells, are laid like the bricks of a wall.
"""

from cmath import phase, rect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, count, pairwise, product
from math import pi, sqrt
from random import Random
from sys import maxsize

from rules.hexagons import centre
from rules.rows import Tile
from rules.words import grouped
from sheets_sync.drawing.scene import Key, Scene, distances, islands

Point = complex
"""Across and down. As complex numbers, points are moved, scaled and turned by plain arithmetic."""
_Graph = tuple[tuple[int, ...], ...]
_Spring = tuple[int, int, int]
"""Two territories, and how many borders lie between them."""

_MOST_BORDERS_EACH = 30
_MOST_LANDMARKS = 60
_MOST_SPRINGS = 30_000
_MOST_PULLS = 200_000
_ROUNDS = 20
_SHORT_SPRING = 3
_MOST_TRIES = 8
_LEAST_GAP = 0.55
_GOLDEN_ANGLE = pi * (3 - sqrt(5))

Brick = tuple[int, int]
"""A row, and half tiles from the left."""

# From one tile's centre to the next, with two empty tiles between them.
_LONGEST_STEP_DOWN = 3
_LONGEST_STEP_ACROSS = 6
_SCALES = (1, 0.9, 1.1, 0.8)
_SHIFTS = (0, 0.3, 0.6)
_MOST_PLACINGS = 1500
_ROW_HEIGHT = sqrt(3) / 2


def rounded(point: Point) -> Point:
    """A half always goes up, so that points which are whole steps apart stay so."""
    return complex((point.real + 0.5) // 1, (point.imag + 0.5) // 1)


def middle_of(points: Sequence[Point]) -> Point:
    return sum(points) / len(points)


class Scatter:
    """Points that are filed by squares, so that those within a reach are quick to find."""

    def __init__(self, reach: float, points: Iterable[Point] = ()) -> None:
        self._reach, self._squares = reach, grouped(points, lambda point: rounded(point / reach))

    def add(self, point: Point) -> None:
        self._squares[rounded(point / self._reach)].append(point)

    def nearest(self, point: Point) -> list[Point]:
        """Those within reach and some beyond it, the nearest first."""
        home = rounded(point / self._reach)
        squares = (self._squares[home + complex(x, y)] for x in (-1, 0, 1) for y in (-1, 0, 1))
        return sorted(chain(*squares), key=lambda other: abs(other - point))


def positions_of(scene: Scene) -> dict[Tile, Point]:
    """In units of about one territory."""
    tiles = list(scene.tiles)
    numbers = {tile: number for number, tile in enumerate(tiles)}
    graph = tuple(tuple(numbers[near] for near in scene.borders.get(tile, ())) for tile in tiles)
    if sum(map(len, graph)) > _MOST_BORDERS_EACH * len(graph):
        graph = ((),) * len(graph)  # no flat map could show so many, so they are no guide
    given = tuple((numbers[t], complex(*scene.positions[t])) for t in tiles if t in scene.positions)
    return dict(zip(tiles, _laid_out(graph, given), strict=True))


@lru_cache(maxsize=4)
def _laid_out(graph: _Graph, given: tuple[tuple[int, Point], ...]) -> list[Point]:
    fixed = _rescaled(dict(given)) if given else {}
    is_placed = len(fixed) == len(graph)
    return list(_spaced_out(fixed.values() if is_placed else _relaxed(_joined_up(graph), fixed)))


def _rescaled(points: Mapping[int, Point]) -> dict[int, Point]:
    """X and Y may be in any unit. This gives each territory about one square of room."""
    xs, ys = [p.real for p in points.values()], [p.imag for p in points.values()]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    unit = max(sqrt(width * height / len(points)) * 1.2, max(width, height) / len(points)) or 1
    return {number: (point - complex(min(xs), min(ys))) / unit for number, point in points.items()}


def _joined_up(graph: _Graph) -> _Graph:
    """The borders, with each island tied to the largest, so that it lies beside the rest."""
    shore, *others = sorted(islands(dict(enumerate(graph))), key=len, reverse=True)
    shore.reverse()
    joined = [list(near) for near in graph]
    for index, island in enumerate(others):
        anchor = shore[index // 2]
        joined[anchor].append(island[0])
        joined[island[0]].append(anchor)
        shore += island
    return tuple(map(tuple, joined))


def _relaxed(graph: _Graph, fixed: Mapping[int, Point]) -> list[Point]:
    """Makes distances on paper as like distances in borders as it can (stress minimisation).

    networkx has this too, but only with numpy and scipy. The seed is fixed, so that the map
    stays the same from turn to turn.
    """
    springs, chance = _springs(graph), Random(0)
    rounds = max(4, min(_ROUNDS, _MOST_PULLS // max(1, 2 * len(springs))))
    tries = max(1, min(_MOST_TRIES, _MOST_PULLS // max(1, 2 * rounds * len(springs))))
    attempts = [_settled(len(graph), springs, fixed, rounds, chance) for _ in range(tries)]
    best = min(attempts, key=lambda at: _blocked_borders(at, graph)) if tries > 1 else attempts[0]
    return best if fixed else _upright(best)


def _springs(graph: _Graph) -> list[_Spring]:
    """Between neighbours, and from everywhere to some landmarks that are far apart."""
    springs = {(one, other, 1) for one, near in enumerate(graph) for other in near if one < other}
    from_landmarks = dict.fromkeys(range(len(graph)), len(graph))
    for _ in range(min(len(graph), _MOST_LANDMARKS, _MOST_SPRINGS // len(graph))):
        landmark = max(from_landmarks, key=from_landmarks.__getitem__)
        for number, distance in distances(landmark, graph.__getitem__).items():
            from_landmarks[number] = min(from_landmarks[number], distance)
            if distance > 1:
                springs.add((min(number, landmark), max(number, landmark), distance))
    return sorted(springs)


def _settled(
    size: int, springs: list[_Spring], fixed: Mapping[int, Point], rounds: int, chance: Random
) -> list[Point]:
    """Pulls on one spring after another, more gently in each round."""
    points = [fixed.get(n, complex(chance.random(), chance.random())) for n in range(size)]
    strongest = max((length for _, _, length in springs), default=1) ** 2
    has_every_pair = size <= _MOST_LANDMARKS
    short = [spring for spring in springs if spring[2] <= _SHORT_SPRING or not has_every_pair]
    cooling = [(springs, strongest / strongest ** (n / rounds)) for n in range(rounds)]
    # At the end the far springs let go, since they squash crowded parts flat.
    cooling += [(short, 0.05 ** (n / rounds)) for n in range(rounds)]
    for pulling, strength in cooling:
        for one, other, length in chance.sample(pulling, len(pulling)):
            gap = (points[one] - points[other]) or 0.01j
            pull = gap * (1 - length / abs(gap)) * min(1, strength / length**2) / 2
            if one not in fixed:
                points[one] -= pull
            if other not in fixed:
                points[other] += pull
    return points


def _blocked_borders(points: Sequence[Point], graph: _Graph) -> int:
    """How often a third territory lies between two that border each other."""
    borders = ((points[a], points[b]) for a, near in enumerate(graph) for b in near if a < b)
    return sum(
        abs(point - (one + other) / 2) < 0.49 * abs(one - other)
        for one, other in borders
        for point in points
    )


def _upright(points: list[Point]) -> list[Point]:
    """Turned so that the map's longer way runs down, as a phone's screen does."""
    middle = middle_of(points)
    angle = phase(sum((point - middle) ** 2 for point in points)) / 2 + pi / 2
    return [(point - middle) * rect(1, -angle) for point in points]


def _spaced_out(points: Iterable[Point]) -> Iterator[Point]:
    """Moves each point that crowds an earlier one outwards along a spiral, until it has room."""
    placed, steps = Scatter(_LEAST_GAP), Counter[Point]()
    for wanted in points:
        point, home = wanted, rounded(wanted)
        while any(abs(point - other) < _LEAST_GAP for other in placed.nearest(point)):
            steps[home] += 1
            point = wanted + rect(0.3 * sqrt(steps[home]), steps[home] * _GOLDEN_ANGLE)
        placed.add(point)
        yield point


class BrickPlan:
    """The board moved to the top left, with its empty stretches shortened."""

    def __init__(self, scene: Scene) -> None:
        if scene.form == "hexes":
            bricks = {tile: centre(tile) for tile in scene.tiles}
        else:
            bricks = _best_bricks(scene)
        # Over a picture, a gap in the board is something that has been painted.
        steps = (maxsize, maxsize) if scene.backdrop else (_LONGEST_STEP_DOWN, _LONGEST_STEP_ACROSS)
        down = _closed_up((row for row, _ in bricks.values()), steps[0])
        across = _closed_up((x for _, x in bricks.values()), steps[1])

        self.places = {tile: (down[row], across[x]) for tile, (row, x) in bricks.items()}
        """Each tile's row, and its left side in half tiles, both from 0."""
        self.rows = max(down.values(), default=0) + 1
        self.halves = max(across.values(), default=0) + 2
        self.notes: list[Key] = []
        if any(max(way) - min(way) > max(way.values()) for way in (down, across) if way):
            self.notes.append(Key("Long empty stretches of the board are drawn shorter."))
        self._tiles = {place: tile for tile, place in self.places.items()}

    def around(self, tile: Tile) -> list[Tile | None]:
        """What touches each of the tile's six sides, clockwise from the upper left."""
        return list(map(self._tiles.get, _around(self.places[tile])))


def _around(brick: Brick) -> tuple[Brick, ...]:
    row, x = brick
    above, below = ((row - 1, x - 1), (row - 1, x + 1)), ((row + 1, x + 1), (row + 1, x - 1))
    return (*above, (row, x + 2), *below, (row, x - 2))


def _best_bricks(scene: Scene) -> dict[Tile, Brick]:
    """Lays the wall under the territories in several ways, and keeps the truest to Borders."""

    def borders_kept(bricks: Mapping[Tile, Brick]) -> int:
        tiles = {brick: tile for tile, brick in bricks.items()}
        pairs = ((tile, near) for tile in bricks for near in _around(bricks[tile]))
        return sum(tiles.get(near) in scene.borders.get(tile, ()) for tile, near in pairs)

    points = positions_of(scene).values()
    ways = list(product(_SCALES, _SHIFTS, _SHIFTS))[: max(1, _MOST_PLACINGS // len(points))]
    moved = ([point * scale + complex(x, y) for point in points] for scale, x, y in ways)
    attempts = (dict(zip(scene.tiles, _nearest_bricks(way), strict=True)) for way in moved)
    return max(attempts, key=borders_kept)


def _nearest_bricks(points: Sequence[Point]) -> Iterator[Brick]:
    """For each point in turn, the free brick that is nearest to it."""
    taken: set[Brick] = set()
    for point in points:
        row, half = round(point.imag / _ROW_HEIGHT), round(2 * point.real)
        for reach in count(1):
            if free := [
                (abs(point - complex(across / 2, down * _ROW_HEIGHT)), (down, across))
                for down in range(row - reach, row + reach + 1)
                for across in range(half - 2 * reach, half + 2 * reach + 1)
                if (down + across) % 2 == 0 and (down, across) not in taken
            ]:
                break
        _, nearest = min(free)
        taken.add(nearest)
        yield nearest


def _closed_up(positions: Iterable[int], longest_step: int) -> dict[int, int]:
    ordered = sorted(set(positions))
    steps = (min(after - before, longest_step) for before, after in pairwise(ordered))
    return dict(zip(ordered, accumulate(steps, initial=0), strict=False))
