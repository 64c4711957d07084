"""A9, A10: what a step costs, and the corners that the words advance and sprint stand for."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState, Path
from rules.hexagons import Corner, edge
from rules.rows import PlayerId, Tile
from rules.words import listed

Friends = frozenset[PlayerId]
"""Whose lines cost a mover nothing extra: their own, and those of the players they beat."""


class Tolls:
    """What each step costs, given the Apocalypse and everyone's lines."""

    def __init__(self, state: AudaanState, inputs: AudaanInputs) -> None:
        self._inputs, self._settings = inputs, inputs.settings
        self._corners = inputs.derived(Course).corners
        self._apocalyptic = state.apocalyptic
        self._scorched = {c for tile in state.apocalyptic for c in self._corners.of_tile[tile]}
        self._lines: defaultdict[Corner, set[PlayerId]] = defaultdict(set)
        for player, trails in state.trails.items():
            for trail in trails:
                self.add_line(player, trail)

    def add_line(self, player: PlayerId, corners: Iterable[Corner]) -> None:
        for corner in corners:
            self._lines[corner].add(player)

    def ground_cost(self, start: Corner, end: Corner) -> int:
        """A step's cost with lines left aside, which is the same for everyone."""
        is_near = start in self._scorched or end in self._scorched
        by_corner = self._settings.apocalypse_touches == "corner"
        if is_near and (by_corner or self._apocalypse_touched(start, end)):
            return max(self._settings.edge_cost, self._settings.apocalypse_cost)
        return self._settings.edge_cost

    def cost(self, start: Corner, end: Corner, friends: Friends) -> int:
        """A step's cost to one mover: the highest that applies."""
        cost = self.ground_cost(start, end)
        if end in self._lines and not self._lines[end] <= friends:
            return max(cost, self._settings.line_cost)
        return cost

    def reason(self, start: Corner, end: Corner, friends: Friends) -> str:
        """Why the step costs more than an ordinary edge; empty if it does not."""
        cost, reasons = self.cost(start, end, friends), []
        if cost == self._settings.edge_cost:
            return ""
        tiles = self._apocalypse_touched(start, end)
        if tiles and cost == self._settings.apocalypse_cost:
            reasons.append(f"Apocalyptic {listed(tiles)}")
        if cost == self._settings.line_cost and (rivals := self._lines.get(end, set()) - friends):
            names = self._inputs.roster.listed(rivals, most=3)
            reasons.append(f"the lines of {names}" if len(rivals) > 1 else f"{names}'s line")
        return ", ".join(reasons)

    def _apocalypse_touched(self, start: Corner, end: Corner) -> list[Tile]:
        if self._settings.apocalypse_touches == "edge":
            touched = self._corners.tiles_along[edge(start, end)]
        else:
            touched = self._corners.tiles_at[start] + self._corners.tiles_at[end]
        return [tile for tile in dict.fromkeys(touched) if tile in self._apocalyptic]


# A step weighs its cost times this, plus one, so that one number sorts by cost and then by edges.
_PER_POINT = 1 << 20


class Navigator:
    """Ways to the goals, which are the same for all players who are off the spaceport."""

    def __init__(self, course: Course, tolls: Tolls, occupied: Iterable[Corner]) -> None:
        self._corners, self._tolls = course.corners, tolls
        self.goals = course.finish.difference(occupied) or course.finish

    def advance(self, start: Corner, friends: Friends) -> Path:
        """One edge nearer: the cheapest, then the lowest number."""
        edges = self._corners.edges_to(self.goals)
        if start not in edges:
            return ()
        nearer = [near for near in self._corners.neighbours[start] if edges[near] < edges[start]]
        return (min(nearer, key=lambda near: self._tolls.cost(start, near, friends)),)

    def sprint(self, start: Corner, friends: Friends) -> Path:
        """The cheapest way; then the fewest edges; then the lowest numbers, step by step.

        This is A*. Its estimate, the weight without anyone's line, is shared by all players.
        """
        estimate, cost = self._ground_weights, self._tolls.cost
        queue: list[tuple[int, Path, int]] = [(0, (start,), 0)] if start in estimate else []
        settled = set()
        while queue:
            _, path, weight = heapq.heappop(queue)
            corner = path[-1]
            if corner in self.goals:
                return path[1:]
            if corner not in settled:
                settled.add(corner)
                for near in self._corners.neighbours[corner]:
                    if near not in settled:
                        further = weight + cost(corner, near, friends) * _PER_POINT + 1
                        heapq.heappush(queue, (further + estimate[near], (*path, near), further))
        return ()

    @cached_property
    def _ground_weights(self) -> dict[Corner, int]:
        weights: dict[Corner, int] = {}
        queue = [(0, goal) for goal in sorted(self.goals)]
        while queue:
            weight, corner = heapq.heappop(queue)
            if corner not in weights:
                weights[corner] = weight
                for near in self._corners.neighbours[corner]:
                    if near not in weights:
                        step = self._tolls.ground_cost(near, corner) * _PER_POINT + 1
                        heapq.heappush(queue, (weight + step, near))
        return weights
