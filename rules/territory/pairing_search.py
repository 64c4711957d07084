"""J4's look-ahead, which keeps two players from meeting twice unless they asked to.

Challenges are made in order, each the job's favourite. If that ends in a rematch, the latest
choices are taken back and others tried, keeping the first result that has the fewest. A choice is
dropped as soon as a matching shows that what follows it cannot do better.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from rules.rows import PlayerId

_PATIENCE = 1_000_000  # pairs of players looked at while going back. It bounds the absurd.

Games = dict[PlayerId, dict[PlayerId, int]]
"""A number of games for each two players."""


class Challenge(NamedTuple):
    """A pairing as the search makes it."""

    challenger: PlayerId
    defender: PlayerId
    wish: int | None
    """Which entry of Challenge next it serves; None if the job chose."""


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
    """J14: the challenges that players have made themselves, even with one who is benched."""

    def __post_init__(self) -> None:
        self._left = dict.fromkeys(self.order, self.games_each)
        self._left_by_side = Counter(self.sides[p] for p in self.order * self.games_each)
        self._is_uneven = 2 * self._games_that_fit() < self._left_by_side.total()
        # Between equals, pick whoever is late in the order if some go short: their own go may
        # never come.
        self._defenders = self.order[::-1] if self._is_uneven else self.order
        self._challenges: Counter[PlayerId] = Counter(dict.fromkeys(self.order, 0))
        self._met: Games = defaultdict(dict)
        self._met_by_wish: Games = defaultdict(dict)
        self._asked = {player: Counter(self.wishes.get(player, ())) for player in self.order}
        self._served: dict[PlayerId, list[int]] = defaultdict(list)
        self._rematches = 0
        self._patience = _PATIENCE
        for challenger, defender, *_ in self.already:
            self._count(Challenge(challenger, defender, wish=0), +1)

    def next_challenger(self) -> PlayerId | None:
        """Of those who can still challenge, whoever has challenged least, then the earliest."""
        return self._next_up()[0] if self._games_that_fit() else None

    def run(self) -> list[Challenge]:
        made: list[Challenge] = []
        best, fewest = made[:], len(self.order) * self.games_each
        untried = [self._choices()] if self._games_that_fit() else []  # at each step so far
        bounds: dict[int, int] = {}  # by step: no result that passes through it has fewer
        while untried and fewest and self._patience > 0:
            step = len(made)
            if best and step not in bounds:
                bounds[step] = self._rematches + self._rematches_to_come()
            is_hopeless = best and bounds[step] >= fewest
            if is_hopeless or not (challenge := next(untried[-1], None)):
                untried.pop()
                bounds.pop(step, None)
            else:
                made.append(self._make(challenge))
                if self._games_that_fit():
                    untried.append(self._choices())
                    continue
                if self._rematches < fewest and len(made) >= len(best):
                    best, fewest = made[:], self._rematches
            if made:
                self._take_back(made.pop())
        return best

    def _games_that_fit(self) -> int:
        """How many more games there can be. Anyone may meet any enemy, so it needs no matching."""
        left = self._left_by_side.values()
        return min(sum(left) // 2, sum(left) - max(left, default=0))

    def _next_up(self) -> list[PlayerId]:
        """Those with games left, once round the order from the next to challenge."""
        return sorted(filter(self._left.get, self.order), key=self._challenges.__getitem__)

    def _choices(self) -> Iterator[Challenge]:
        """What the next challenger may do, the favourite first."""
        challenger = self._next_up()[0]
        side, met, served = self.sides[challenger], self._met[challenger], self._served[challenger]
        # An entry of Challenge next that has been passed over can never serve.
        wishes = self.wishes.get(challenger, ())
        for entry in range(served[-1] + 1 if served else 0, len(wishes)):
            if self._left.get(wishes[entry]) and self.sides[wishes[entry]] != side:
                yield Challenge(challenger, wishes[entry], entry)
                return

        def drawbacks(opponent: PlayerId) -> tuple[int, int, int, bool]:
            short = self._is_uneven and self.games_short.get(opponent, 0) + self._left[opponent]
            played = self.played.get((challenger, opponent), 0)
            return met.get(opponent, 0), -short, played, opponent not in self.in_reach[side]

        left = self._left_by_side
        sides, largest = left.keys() - {side}, max(left, key=left.__getitem__)
        if largest != side and 2 * left[largest] >= left.total():
            sides = {largest}  # it would lose a game if any other were challenged
        enemies = [p for p in self._defenders if self._left[p] and self.sides[p] in sides]
        for defender in sorted(enemies, key=drawbacks):
            yield Challenge(challenger, defender, None)

    def _rematches_to_come(self) -> int:
        """A lower bound: the games that must be played, less those a matching has room for."""
        left = {player: self._left[player] for player in self._next_up()}
        to_come = self._games_that_fit()
        if len(self._left_by_side) > 2:
            return to_come - self._room_among_many_sides(left)
        by_games = sorted(self._left_by_side, key=self._left_by_side.__getitem__)
        fewer, more = ([p for p in left if self.sides[p] == side] for side in by_games)
        limits = {one: {other: self._room(one, other) for other in more} for one in fewer}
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
        asked = self._asked[one].get(other, 0) + self._asked[other].get(one, 0)
        return max(1, asked) - self._wanted_games(one, other)

    def _wanted_games(self, one: PlayerId, other: PlayerId) -> int:
        """How many of the games between two are no rematch: one, or all that they asked for."""
        return self._met_by_wish[one].get(other) or min(1, self._met[one].get(other, 0))

    def _make(self, challenge: Challenge) -> Challenge:
        if challenge.wish is not None:
            self._served[challenge.challenger].append(challenge.wish)
        self._count(challenge, +1)
        return challenge

    def _take_back(self, challenge: Challenge) -> None:
        if challenge.wish is not None:
            self._served[challenge.challenger].pop()
        self._count(challenge, -1)

    def _count(self, challenge: Challenge, change: int) -> None:
        one, other, wish = challenge
        wanted_before = self._wanted_games(one, other)
        self._challenges[one] += change
        for player in self._left.keys() & (one, other):
            self._left[player] -= change
            self._left_by_side[self.sides[player]] -= change
        for met in (self._met,) if wish is None else (self._met, self._met_by_wish):
            met[one][other] = met[other][one] = met[one].get(other, 0) + change
        self._rematches += change - (self._wanted_games(one, other) - wanted_before)


def most_games(games_left: Mapping[PlayerId, int], pair_limits: Games) -> int:
    """A maximum flow, by augmenting paths. `pair_limits` is keyed by one side, then the other."""
    room = {player: dict(pair_limits.get(player, {})) for player in games_left}
    wanted = {player: left for player, left in games_left.items() if player not in pair_limits}
    games = 0
    for player in pair_limits:
        for _ in range(games_left[player]):
            if not (way := _way_to_a_game(player, room, wanted)):
                break
            games += 1
            wanted[way[-1]] -= 1
            for one, other in pairwise(way):  # room the other way is what lets a game be undone
                room[one][other] -= 1
                room[other][one] = room[other].get(one, 0) + 1
    return games


def _way_to_a_game(player: PlayerId, room: Games, wanted: Mapping[PlayerId, int]) -> list[PlayerId]:
    """The shortest chain of games handed along, from the player to someone who wants one."""
    seen, ways = {player}, deque([[player]])
    while ways:
        way = ways.popleft()
        for other, spare in room[way[-1]].items():
            if spare and other not in seen:
                if wanted.get(other):
                    return [*way, other]
                seen.add(other)
                ways.append([*way, other])
    return []
