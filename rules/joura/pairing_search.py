"""J4's look-ahead, which keeps two players from meeting twice unless they asked to.

Challenges are made in order, each the job's favourite. If that ends in a rematch, the latest
choices are taken back and others tried, keeping the first result that has the fewest. A choice is
dropped as soon as a matching shows that what follows it cannot do better.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice
from typing import NamedTuple

from rules.joura.matching import most_games
from rules.rows import PlayerId

# Pairs of players looked at while going back over choices. It bounds the absurd.
_PATIENCE = 1_000_000


class Challenge(NamedTuple):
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
    order: Sequence[PlayerId]
    sides: Mapping[PlayerId, str]
    games_each: int
    wishes: Mapping[PlayerId, Sequence[PlayerId]]
    games_short: Mapping[PlayerId, int]
    played: Mapping[PlayerId, Counter[PlayerId]]
    in_reach: Mapping[str, Collection[PlayerId]]

    def __post_init__(self) -> None:
        self._places = {player: place for place, player in enumerate(self.order)}
        self._opponents = {
            side: [player for player in self.order if self.sides[player] != side]
            for side in dict.fromkeys(self.sides.values())
        }
        self._is_uneven = len({len(players) for players in self._opponents.values()}) > 1
        if self._is_uneven:
            # Between equals, pick whoever is late in the order: their own go may never come.
            for players in self._opponents.values():
                players.reverse()
        self._left = dict.fromkeys(self.order, self.games_each)
        self._met: dict[PlayerId, dict[PlayerId, int]] = {player: {} for player in self.order}
        self._met_by_wish: dict[PlayerId, dict[PlayerId, int]] = {p: {} for p in self.order}
        self._asked = {player: Counter(wishes) for player, wishes in self.wishes.items()}
        self._served: dict[PlayerId, list[int]] = {player: [] for player in self.order}
        self._made: list[Challenge] = []
        self._rematches = 0
        self._patience = _PATIENCE

    def run(self) -> list[Challenge]:
        total = self.games_each * min(map(len, self._opponents.values()), default=0)
        best: list[Challenge] = []
        fewest = total
        forks = [_Fork(self._choices())] if total else []
        while forks and fewest and self._patience > 0:
            is_hopeless = best and self._fewest_through(forks[-1]) >= fewest
            if is_hopeless or not (challenge := next(forks[-1].untried, None)):
                forks.pop()
                if self._made:
                    self._take_back()
                continue
            self._make(challenge)
            if len(self._made) < total:
                forks.append(_Fork(self._choices()))
                continue
            if self._rematches < fewest:
                best, fewest = list(self._made), self._rematches
            self._take_back()
        return best

    def _next_up(self) -> Iterator[PlayerId]:
        """Those with games left, once round the order from the next to challenge."""
        place = self._places[self._made[-1].challenger] + 1 if self._made else 0
        return filter(self._left.get, chain(self.order[place:], self.order[:place]))

    def _choices(self) -> Iterator[Challenge]:
        """What the next challenger may do, the favourite first."""
        challenger = next(self._next_up())
        if wished := self._next_wish(challenger):
            yield wished
            return

        side, met, played = self.sides[challenger], self._met[challenger], self.played[challenger]
        in_reach = self.in_reach[side]

        def drawbacks(opponent: PlayerId) -> tuple[int, int, int, bool]:
            short = self._is_uneven and self.games_short.get(opponent, 0) + self._left[opponent]
            return met.get(opponent, 0), -short, played.get(opponent, 0), opponent not in in_reach

        for defender in sorted(filter(self._left.get, self._opponents[side]), key=drawbacks):
            yield Challenge(challenger, defender, None)

    def _next_wish(self, challenger: PlayerId) -> Challenge | None:
        """An entry that was passed over once can never serve, so the list is read onwards."""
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
        """At the least: the games that must be played, less those that a matching has room for."""
        left = {player: self._left[player] for player in self._next_up()}
        fewer, more = sorted(
            ([player for player in side if player in left] for side in self._opponents.values()),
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

    def _room(self, one: PlayerId, other: PlayerId) -> int:
        """How many more games these two could have without one being an unwanted rematch."""
        asked = self._times_asked(one, other) + self._times_asked(other, one) if self.wishes else 0
        return max(1, asked) - self._wanted_games(one, other)

    def _times_asked(self, player: PlayerId, opponent: PlayerId) -> int:
        return self._asked[player].get(opponent, 0) if player in self._asked else 0

    def _wanted_games(self, one: PlayerId, other: PlayerId) -> int:
        """Of those that two have been given: the first, or as many as they asked for."""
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
        self._left[one] -= change
        self._left[other] -= change
        for met in (self._met,) if wish is None else (self._met, self._met_by_wish):
            met[one][other] = met[other][one] = met[one].get(other, 0) + change
        self._rematches += change - (self._wanted_games(one, other) - wanted_before)
