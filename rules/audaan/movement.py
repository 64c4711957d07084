"""A9, A11, A12: the Move, which everyone makes at once."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

from rules.audaan.course import Course
from rules.audaan.earnings import MovementPoints
from rules.audaan.inputs import AudaanInputs, AudaanOrder, RouteWord
from rules.audaan.routes import Friends, Navigator, Tolls
from rules.audaan.state import AudaanClosing, AudaanState, Move, Path
from rules.events import Fact
from rules.hexagons import Corner
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId
from rules.words import listed

Plan = RouteWord | Literal["route", "rest"]


class Step(Fact):
    """One edge, with its cost and why that is more than usual."""

    start: Corner
    end: Corner
    cost: int
    reason: str

    @property
    def explained(self) -> str:
        return f"{self.cost} ({self.reason})" if self.reason else str(self.cost)


class Walk(NamedTuple):
    """As much of a route as a player can pay for."""

    steps: tuple[Step, ...]
    too_dear: Step | None
    """The step that the points did not stretch to."""

    @property
    def path(self) -> Path:
        return tuple(step.end for step in self.steps)


class Moved(Fact):
    """A player's points, what they meant to do with them, and how far they got."""

    earned: MovementPoints
    start: Corner
    plan: Plan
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

    def __init__(
        self, state: AudaanState, inputs: AudaanInputs, earned: Mapping[PlayerId, MovementPoints]
    ) -> None:
        self._state, self._inputs, self.earned = state, inputs, earned
        self._course = inputs.derived(Course)
        self.orders = inputs.orders(AudaanOrder, "route")
        self._tolls = Tolls(state, inputs)
        self._navigator = Navigator(self._course, self._tolls, map(state.position, earned))

    def word(self, player: PlayerId) -> RouteWord | None:
        """What the player's Route says, or stands for if blank. None if it lists corners."""
        if order := self.orders.get(player):
            return order.route if isinstance(order.route, str) else None
        settings = self._inputs.settings
        is_last_dash = settings.without_a_route == "advance" and self._state.turn >= settings.turns
        return "sprint" if is_last_dash else settings.without_a_route

    def route(self, player: PlayerId) -> Path:
        if player in self._state.resting:
            return ()
        word = self.word(player)
        return self.way(player, word) if word else self._connected(player)[0]

    def way(self, player: PlayerId, word: RouteWord) -> Path:
        start = self._state.position(player)
        if word == "stay" or start in self._course.finish:
            return ()
        find = self._navigator.advance if word == "advance" else self._navigator.sprint
        return find(start, self._friends(player))

    def steps(self, player: PlayerId, route: Path, tolls: Tolls | None = None) -> Iterator[Step]:
        """Each step of the route with its cost, by these tolls or as things stand."""
        tolls, friends = tolls or self._tolls, self._friends(player)
        for edge in pairwise((self._state.position(player), *route)):
            yield Step(*edge, tolls.cost(*edge, friends), tolls.reason(*edge, friends))

    def walks(self) -> dict[PlayerId, Walk]:
        """A11: cut each route short, add them all to the lines, then price and cut them again."""
        first = {p: self._walk(p, self.route(p), self._tolls) for p in self.earned}
        crowded = Tolls(self._state, self._inputs)
        for player, walk in first.items():
            crowded.add_line(player, walk.path)
        again = {player: self._walk(player, walk.path, crowded) for player, walk in first.items()}
        return {p: Walk(w.steps, w.too_dear or first[p].too_dear) for p, w in again.items()}

    def move(self, closing: AudaanClosing) -> tuple[PlayerId, ...]:
        """Move everyone. Returns those who rest next turn."""
        resting, settings = [], self._inputs.settings
        for player, walk in self.walks().items():
            self._tell_move(closing, player, walk)
            if len(walk.steps) > settings.free_edges and self._state.turn < settings.turns:
                resting.append(player)
                closing.tell(MustRest(len(walk.steps)), "A12", [player])
        return tuple(resting)

    def _tell_move(self, closing: AudaanClosing, player: PlayerId, walk: Walk) -> None:
        state, earned = self._state, self.earned[player]
        costs = tuple(step.cost for step in walk.steps)
        plan: Plan = self.word(player) or "route"
        if player in state.resting:
            plan = "rest"
        elif not (walk.steps or walk.too_dear):
            plan = "stay"
        by_job = player not in self.orders and plan != "rest"
        rule = "A6, A12" if plan == "rest" else "A6, A9"
        outcome = Move(state.turn, player, earned.points, walk.path, costs)
        moved = Moved(earned, state.position(player), plan, outcome)
        closing.tell(moved, rule, [player], outcome, by_job=by_job)
        for step in walk.steps:
            closing.tell(step, "A10", [player], by_job=by_job)
        if walk.too_dear:
            stopped = StoppedShort(walk.too_dear, earned.points - sum(costs))
            closing.tell(stopped, "A10, A11", [player])

    def check_routes(self) -> Iterator[Problem]:
        for player, order in self.orders.items():
            if player not in self.earned:
                continue
            name, start = self._inputs.roster.name(player), self._state.position(player)
            if player in self._state.resting:
                if order.turn != EVERY_TURN and order.route != "stay":
                    message = f"{name} is resting this turn, so this Route is not used (A12)."
                    yield order.source.warning("route", message, "Give it the next Turn.")
                continue
            path, stray = self._connected(player)
            if stray:
                end = path[-1] if path else start
                yield order.source.warning(
                    "route",
                    f"{name}'s Route stops at {end}: corner {stray} is no neighbour of it (A9).",
                    f"From {end} the next corner is "
                    f"{listed(self._course.corners.neighbours[end], 'or')}.",
                )

    def _connected(self, player: PlayerId) -> tuple[Path, Corner | None]:
        """A typed route as far as it follows edges, and the corner that does not."""
        typed, start = self.orders[player].route, self._state.position(player)
        route = () if isinstance(typed, str) else typed[1:] if typed[0] == start else typed
        for place, (corner, following) in enumerate(pairwise((start, *route))):
            if following not in self._course.corners.neighbours[corner]:
                return route[:place], following
        return route, None

    def _friends(self, player: PlayerId) -> Friends:
        return self.earned[player].beaten | {player}

    def _walk(self, player: PlayerId, route: Path, tolls: Tolls) -> Walk:
        left = self.earned[player].points
        taken: list[Step] = []
        for step in self.steps(player, route, tolls):
            if step.cost > left:
                return Walk(tuple(taken), step)
            left -= step.cost
            taken.append(step)
        return Walk(tuple(taken), None)
