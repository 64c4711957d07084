"""A9–A12: what a step costs, where a Route leads, and the Move, which everyone makes at once."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from rules.audaan.course import Course
from rules.audaan.games import MovementPoints
from rules.audaan.state import AudaanClosing, AudaanInputs, AudaanOrder, AudaanState, Move, Path
from rules.events import Fact
from rules.hexagons import Corner
from rules.rows import EVERY_TURN, PlayerId, Tile
from rules.words import listed

# A step weighs its cost times this, plus one, so that one number sorts by cost and then by edges.
_PER_POINT = 1 << 20


class Step(Fact):
    """One edge, with its cost and why that is more than usual."""

    start: Corner
    end: Corner
    cost: int
    reason: str

    @property
    def explained(self) -> str:
        return f"{self.cost} ({self.reason})" if self.reason else str(self.cost)


class Roads:
    """What each step costs, given the Apocalypse and everyone's lines, and the ways to the goals.

    A mover's `friends` are those whose lines cost them nothing extra.
    """

    def __init__(self, state: AudaanState, inputs: AudaanInputs) -> None:
        self._roster, self._settings = inputs.roster, inputs.settings
        course = inputs.derived(Course)
        self._corners, self._apocalyptic = course.corners, state.apocalyptic
        self._scorched = {c for tile in state.apocalyptic for c in self._corners.of_tile[tile]}
        self._lines: defaultdict[Corner, set[PlayerId]] = defaultdict(set)
        for player, trails in state.trails.items():
            self.add_line(player, chain(*trails))
        occupied = map(state.position, inputs.roster.active(state, state.turn))
        self.goals = course.finish.difference(occupied) or course.finish

    def add_line(self, player: PlayerId, corners: Iterable[Corner]) -> None:
        for corner in corners:
            self._lines[corner].add(player)

    def cost(self, start: Corner, end: Corner, friends: Set[PlayerId]) -> int:
        """The highest that applies."""
        cost = self._settings.edge_cost
        if (start in self._scorched or end in self._scorched) and self._touched(start, end):
            cost = max(cost, self._settings.apocalypse_cost)
        if not self._lines[end] <= friends:
            cost = max(cost, self._settings.line_cost)
        return cost

    def step(self, start: Corner, end: Corner, friends: Set[PlayerId]) -> Step:
        cost, reasons = self.cost(start, end, friends), []
        if cost > self._settings.edge_cost:
            tiles, rivals = self._touched(start, end), self._lines[end] - friends
            if tiles and cost == self._settings.apocalypse_cost:
                reasons.append(f"Apocalyptic {listed(tiles)}")
            if rivals and cost == self._settings.line_cost:
                names = self._roster.listed(rivals, most=3)
                reasons.append(f"the lines of {names}" if len(rivals) > 1 else f"{names}'s line")
        return Step(start, end, cost, ", ".join(reasons))

    def advance(self, start: Corner, friends: Set[PlayerId]) -> Path:
        """One edge nearer: the cheapest, then the lowest number."""
        edges = self._corners.edges_to(self.goals)
        if start not in edges:
            return ()
        nearer = [near for near in self._corners.neighbours[start] if edges[near] < edges[start]]
        return (min(nearer, key=lambda near: self.cost(start, near, friends)),)

    def sprint(self, start: Corner, friends: Set[PlayerId]) -> Path:
        """The cheapest way; then the fewest edges; then the lowest numbers, step by step."""
        edges = self._corners.edges_to(self.goals)
        lightest = self._settings.edge_cost * _PER_POINT + 1
        # This is A*. Its estimate is that every step still to come is as light as can be.
        queue: list[tuple[int, Path, int]] = [(0, (start,), 0)] if start in edges else []
        settled = set()
        while queue:
            _, way, weight = heapq.heappop(queue)
            if way[-1] in self.goals:
                return way[1:]
            if way[-1] in settled:
                continue
            settled.add(way[-1])
            for near in self._corners.neighbours[way[-1]]:
                if near not in settled:
                    further = weight + self.cost(way[-1], near, friends) * _PER_POINT + 1
                    heapq.heappush(queue, (further + edges[near] * lightest, (*way, near), further))
        return ()

    def _touched(self, start: Corner, end: Corner) -> list[Tile]:
        """The Apocalyptic tiles that the step touches."""
        at_start, at_end = self._corners.tiles_at[start], self._corners.tiles_at[end]
        tiles = [tile for tile in dict.fromkeys(at_start + at_end) if tile in self._apocalyptic]
        if self._settings.apocalypse_touches == "edge":
            return [tile for tile in tiles if tile in at_start and tile in at_end]
        return tiles


class Walk(NamedTuple):
    """As much of a route as a player can pay for."""

    steps: list[Step]
    too_dear: Step | None
    """The step that the points did not stretch to."""

    @property
    def path(self) -> Path:
        return tuple(step.end for step in self.steps)


class Moved(Fact):
    """A player's points, what they meant to do with them, and how far they got."""

    earned: MovementPoints
    start: Corner
    plan: str
    """A word of Route, or "follow their Route", or "rest"."""
    outcome: Move


class StoppedShort(Fact):
    """A step that a player's points did not stretch to."""

    step: Step
    left: int


class MustRest(Fact):
    """A12: a player has moved more than the free edges."""

    edges: int


class Race:
    """The Move as things stand after A8. It needs no dice, so anyone may see it."""

    def __init__(self, closing: AudaanClosing, earned: Mapping[PlayerId, MovementPoints]) -> None:
        self._closing, self._state, self.earned = closing, closing.state, earned
        self._course = closing.inputs.derived(Course)
        self.roads = Roads(closing.state, closing.inputs)
        self.orders = closing.inputs.orders(AudaanOrder, "route")
        self._typed = {p: self._typed_route(o) for p, o in self.orders.items() if p in earned}

    def word(self, player: PlayerId) -> str | None:
        """What the player's Route says, or stands for if blank. None if it lists corners."""
        if order := self.orders.get(player):
            return order.route if isinstance(order.route, str) else None
        settings = self._closing.settings
        is_last_dash = settings.without_a_route == "advance" and self._state.turn >= settings.turns
        return "sprint" if is_last_dash else settings.without_a_route

    def way(self, player: PlayerId, word: str | None) -> Path:
        """The corners that a word stands for or, with none, those that the player has typed."""
        start = self._state.position(player)
        if not word:
            return self._typed[player]
        if word == "stay" or start in self._course.finish:
            return ()
        find = self.roads.advance if word == "advance" else self.roads.sprint
        return find(start, self.earned[player].friends)

    @cached_property
    def walks(self) -> dict[PlayerId, Walk]:
        """A11: cut each route short, add them all to the lines, then price and cut them again."""
        crowded, first = Roads(self._state, self._closing.inputs), {}
        for player in self.earned:
            route = () if player in self._state.resting else self.way(player, self.word(player))
            first[player] = self._walk(player, route, self.roads)
            crowded.add_line(player, first[player].path)
        return {p: self._walk(p, walk.path, crowded, walk.too_dear) for p, walk in first.items()}

    def move(self) -> tuple[PlayerId, ...]:
        """Move everyone. Returns those who rest next turn."""
        resting = []
        closing, state, settings = self._closing, self._state, self._closing.settings
        for player, walk in self.walks.items():
            earned, costs = self.earned[player], tuple(step.cost for step in walk.steps)
            plan, rule = self.word(player) or "follow their Route", "A6, A9"
            if player in state.resting:
                plan, rule = "rest", "A6, A12"
            elif not (walk.steps or walk.too_dear):
                plan = "stay"
            by_job = player not in self.orders and plan != "rest"
            outcome = Move(state.turn, player, earned.points, walk.path, costs)
            moved = Moved(earned, state.position(player), plan, outcome)
            closing.tell(moved, rule, [player], outcome, by_job=by_job)
            for step in walk.steps:
                closing.tell(step, "A10", [player], by_job=by_job)
            if walk.too_dear:
                stopped = StoppedShort(walk.too_dear, earned.points - sum(costs))
                closing.tell(stopped, "A10, A11", [player])
            if len(costs) > settings.free_edges and state.turn < settings.turns:
                closing.tell(MustRest(len(costs)), "A12", [player])
                resting.append(player)
        return tuple(resting)

    def _typed_route(self, order: AudaanOrder) -> Path:
        """The order's corners as far as they follow edges, with a warning if any go unused."""
        problems, start = self._closing.problems, self._state.position(order.player)
        name = self._closing.roster.name(order.player)
        is_resting = order.player in self._state.resting
        if is_resting and order.turn != EVERY_TURN and order.route != "stay":
            message = f"{name} is resting this turn, so this Route is not used (A12)."
            problems.append(order.source.warning("route", message, "Give it the next Turn."))
        if is_resting or isinstance(order.route, str):
            return ()
        route = order.route[1:] if order.route[0] == start else order.route
        for place, (end, stray) in enumerate(pairwise((start, *route))):
            if stray not in (near := self._course.corners.neighbours[end]):
                why = f"corner {stray} is no neighbour of it"
                message = f"{name}'s Route stops at {end}: {why} (A9)."
                remedy = f"From {end} the next corner is {listed(near, 'or')}."
                problems.append(order.source.warning("route", message, remedy))
                return route[:place]
        return route

    def _walk(self, player: PlayerId, route: Path, roads: Roads, cut: Step | None = None) -> Walk:
        """`cut` is the step at which the route has been cut short already."""
        left = self.earned[player].points
        steps: list[Step] = []
        for edge in pairwise((self._state.position(player), *route)):
            step = roads.step(*edge, self.earned[player].friends)
            if step.cost > left:
                return Walk(steps, step)
            left -= step.cost
            steps.append(step)
        return Walk(steps, cut)
