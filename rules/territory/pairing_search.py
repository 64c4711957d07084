"""J4's look-ahead, which keeps two players from meeting twice unless they asked to.

Challenges are made in order, each the job's favourite. If that ends in a rematch, the latest
choices are taken back and others tried, keeping the first result that has the fewest. A choice is
dropped as soon as a matching shows that what follows it cannot do better.
"""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

from rules.rows import PlayerId

# Pairs of players looked at while going back over choices. It bounds the absurd.
_PATIENCE = 1_000_000


class Challenge(NamedTuple):
    """A pairing as the search makes it."""

    challenger: PlayerId
    defender: PlayerId
    wish: int | None
    """Which entry of Challenge next it serves; None if the job chose."""


@dataclass
class _Fork:
    """A point in the order at which somebody challenges."""

    untried: Iterator[Challenge]
    fewest_rematches: int | None = None
    """No result that passes through here has fewer. Worked out only when it is needed."""


@dataclass(kw_only=True)
class Search:
    """One turn's challenges among any number of sides."""

    order: list[PlayerId]
    sides: Mapping[PlayerId, str]
    games_each: int
    wishes: Mapping[PlayerId, Sequence[PlayerId]]
    games_short: Mapping[PlayerId, int]
    played: Mapping[tuple[PlayerId, PlayerId], int]
    """How often each two have met, either way round."""
    in_reach: Mapping[str, Collection[PlayerId | None]]
    already: Sequence[Sequence[PlayerId]] = ()
    """J14: the challenger and defender of each challenge that players have made themselves."""

    def __post_init__(self) -> None:
        self._left = dict.fromkeys(self.order, self.games_each)
        self._left_by_side = Counter(self.sides[p] for p in self.order * self.games_each)
        self._is_uneven = 2 * _games_that_fit(self._left_by_side) < self._left_by_side.total()
        # Between equals, pick whoever is late in the order if some go short: their own go may
        # never come.
        self._defenders = self.order[::-1] if self._is_uneven else self.order
        self._challenges = dict.fromkeys(self.order, 0)
        self._met: dict[PlayerId, dict[PlayerId, int]] = {player: {} for player in self.order}
        self._met_by_wish: dict[PlayerId, dict[PlayerId, int]] = {p: {} for p in self.order}
        self._asked = {player: Counter(wishes) for player, wishes in self.wishes.items()}
        self._served: dict[PlayerId, list[int]] = {player: [] for player in self.order}
        self._made: list[Challenge] = []
        self._rematches = 0
        self._patience = _PATIENCE
        for challenger, defender, *_ in self.already:
            if challenger in self._left and defender in self._left:
                self._count(Challenge(challenger, defender, wish=0), +1)

    def next_challenger(self) -> PlayerId | None:
        """Of those who can still challenge, whoever has challenged least, then the earliest."""
        return self._next_up()[0] if _games_that_fit(self._left_by_side) else None

    def run(self) -> list[Challenge]:
        best: list[Challenge] = []
        fewest = len(self.order) * self.games_each
        forks = [_Fork(self._choices())] if self.next_challenger() else []
        while forks and fewest and self._patience > 0:
            is_hopeless = best and self._fewest_through(forks[-1]) >= fewest
            if is_hopeless or not (challenge := next(forks[-1].untried, None)):
                forks.pop()
                if self._made:
                    self._take_back()
                continue
            self._make(challenge)
            if _games_that_fit(self._left_by_side):
                forks.append(_Fork(self._choices()))
                continue
            if self._rematches < fewest and len(self._made) >= len(best):
                best, fewest = list(self._made), self._rematches
            self._take_back()
        return best

    def _next_up(self) -> list[PlayerId]:
        """Those with games left, once round the order from the next to challenge."""
        return sorted(filter(self._left.get, self.order), key=self._challenges.__getitem__)

    def _choices(self) -> Iterator[Challenge]:
        """What the next challenger may do, the favourite first."""
        challenger = self._next_up()[0]
        if wished := self._next_wish(challenger):
            yield wished
            return
        side, met = self.sides[challenger], self._met[challenger]
        in_reach = self.in_reach[side]

        def drawbacks(opponent: PlayerId) -> tuple[int, int, int, bool]:
            short = self._is_uneven and self.games_short.get(opponent, 0) + self._left[opponent]
            played = self.played.get((challenger, opponent), 0)
            return met.get(opponent, 0), -short, played, opponent not in in_reach

        sides = self._sides_to_challenge(side)
        enemies = [p for p in self._defenders if self._left[p] and self.sides[p] in sides]
        for defender in sorted(enemies, key=drawbacks):
            yield Challenge(challenger, defender, None)

    def _sides_to_challenge(self, side: str) -> Collection[str]:
        """The other sides, or only one that would lose a game if any other were challenged."""
        left = self._left_by_side
        largest = max(left, key=left.__getitem__)
        if largest != side and 2 * left[largest] >= left.total():
            return [largest]
        return left.keys() - {side}

    def _next_wish(self, challenger: PlayerId) -> Challenge | None:
        """The challenger's next entry that can serve. One that was passed over never can."""
        wishes, served = self.wishes.get(challenger, ()), self._served[challenger]
        for entry in range(served[-1] + 1 if served else 0, len(wishes)):
            wish = wishes[entry]
            if self._left.get(wish) and self.sides[wish] != self.sides[challenger]:
                return Challenge(challenger, wish, entry)
        return None

    def _fewest_through(self, fork: _Fork) -> int:
        if fork.fewest_rematches is None:
            fork.fewest_rematches = self._rematches + self._rematches_to_come()
        return fork.fewest_rematches

    def _rematches_to_come(self) -> int:
        """A lower bound: the games that must be played, less those a matching has room for."""
        left = {player: self._left[player] for player in self._next_up()}
        if len(self._left_by_side) > 2:
            return _games_that_fit(self._left_by_side) - self._room_among_many_sides(left)
        fewer, more = sorted(
            ([p for p in left if self.sides[p] == side] for side in self._left_by_side),
            key=lambda side: sum(left[player] for player in side),
        )
        limits = {one: {other: self._room(one, other) for other in more} for one in fewer}
        to_come = sum(left[player] for player in fewer)
        self._patience -= len(fewer) * len(more) + len(self.order) + to_come
        rematches = to_come - most_games(left, limits)
        if self._is_uneven:
            # The larger side does not play all its games, but whoever's go it is must challenge.
            goes = Counter(islice(cycle(left), to_come))
            owed = {player: min(left[player], goes[player]) for player in more}
            rematches = max(rematches, sum(owed.values()) - most_games(left | owed, limits))
        return rematches

    def _room_among_many_sides(self, left: Mapping[PlayerId, int]) -> int:
        """An upper bound on the games that need be no rematch.

        Each player is matched against copies of their enemies, so that every game counts twice.
        """
        self._patience -= len(left) ** 2 + len(self.order)
        copies = {player: f" {player}" for player in left}
        limits = {
            one: {copies[o]: self._room(one, o) for o in left if self.sides[o] != self.sides[one]}
            for one in left
        }
        return most_games({**left, **{copies[p]: left[p] for p in left}}, limits) // 2

    def _room(self, one: PlayerId, other: PlayerId) -> int:
        """How many more games these two could have without one being an unwanted rematch."""
        asked = self._times_asked(one, other) + self._times_asked(other, one) if self.wishes else 0
        return max(1, asked) - self._wanted_games(one, other)

    def _times_asked(self, player: PlayerId, opponent: PlayerId) -> int:
        return self._asked[player].get(opponent, 0) if player in self._asked else 0

    def _wanted_games(self, one: PlayerId, other: PlayerId) -> int:
        """How many of the games between two are no rematch: one, or all that they asked for."""
        return self._met_by_wish[one].get(other) or min(1, self._met[one].get(other, 0))

    def _make(self, challenge: Challenge) -> None:
        self._made.append(challenge)
        if challenge.wish is not None:
            self._served[challenge.challenger].append(challenge.wish)
        self._count(challenge, +1)

    def _take_back(self) -> None:
        challenge = self._made.pop()
        if challenge.wish is not None:
            self._served[challenge.challenger].pop()
        self._count(challenge, -1)

    def _count(self, challenge: Challenge, change: int) -> None:
        one, other, wish = challenge
        wanted_before = self._wanted_games(one, other)
        self._challenges[one] += change
        for player in (one, other):
            self._left[player] -= change
            self._left_by_side[self.sides[player]] -= change
        for met in (self._met,) if wish is None else (self._met, self._met_by_wish):
            met[one][other] = met[other][one] = met[one].get(other, 0) + change
        self._rematches += change - (self._wanted_games(one, other) - wanted_before)


def _games_that_fit(left_by_side: Counter[str]) -> int:
    """How many more games there can be. Anyone may meet any enemy, so no matching is needed."""
    total = sum(left_by_side.values())
    return min(total // 2, total - max(left_by_side.values(), default=0))


Room = dict[PlayerId, dict[PlayerId, int]]


def most_games(games_left: Mapping[PlayerId, int], pair_limits: Room) -> int:
    """A maximum flow, by augmenting paths. `pair_limits` is keyed by one side, then the other."""
    room: Room = {player: dict(pair_limits.get(player, {})) for player in games_left}
    wanted = {player: left for player, left in games_left.items() if player not in pair_limits}
    games = 0
    for player in pair_limits:
        for _ in range(games_left[player]):
            if not _fit_one_in(player, room, wanted):
                break
            games += 1
    return games


def _fit_one_in(player: PlayerId, room: Room, wanted: dict[PlayerId, int]) -> bool:
    """Find the player a game, handing others' games along if need be."""
    came_from = {player: player}
    queue = deque([player])
    while queue:
        one = queue.popleft()
        for other, spare in room[one].items():
            if spare and other not in came_from:
                came_from[other] = one
                if wanted.get(other):
                    wanted[other] -= 1
                    _book(other, came_from, room)
                    return True
                queue.append(other)
    return False


def _book(end: PlayerId, came_from: Mapping[PlayerId, PlayerId], room: Room) -> None:
    """A game that is booked leaves room in the other direction, by which it can be undone."""
    while (start := came_from[end]) != end:
        room[start][end] -= 1
        room[end][start] = room[end].get(start, 0) + 1
        end = start
