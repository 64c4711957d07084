"""J4's look-ahead: "no second game between the same two where that can still be avoided".

Challenges are made in order, each the job's favourite. If that ends in a rematch which nobody
asked for, the latest choices are taken back and others tried, keeping the first result that has
the fewest.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.rows import PlayerId

# Players looked at while going back over choices. Ample for any club; it bounds the absurd.
_PATIENCE = 300_000


class Challenge(NamedTuple):
    challenger: PlayerId
    defender: PlayerId
    wish: int | None
    """Which entry of Challenge next it serves; None if the job chose."""
    is_forced_rematch: bool = False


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
            for side in self.sides.values()
        }
        self._is_uneven = len({len(players) for players in self._opponents.values()}) > 1
        self._left = dict.fromkeys(self.order, self.games_each)
        self._met: dict[PlayerId, list[PlayerId]] = {player: [] for player in self.order}
        self._served: set[tuple[PlayerId, int | None]] = set()
        self._made: list[Challenge] = []
        self._rematches = 0

    def run(self) -> list[Challenge]:
        total = self.games_each * min(map(len, self._opponents.values()), default=0)
        best: list[Challenge] = []
        fewest, patience = total + 1, _PATIENCE
        choices = [self._choices()] if total else []
        while choices and fewest and patience > 0:
            challenge = next(choices[-1], None)
            if challenge is None:
                choices.pop()
                self._take_back()
                continue
            self._make(challenge)
            patience -= len(self.order) if best else 0
            if best and self._rematches + self._rematches_to_come() >= fewest:
                self._take_back()
            elif len(self._made) == total:
                best, fewest = list(self._made), self._rematches
                self._take_back()
            else:
                choices.append(self._choices())
        return best

    def _choices(self) -> Iterator[Challenge]:
        """What the next challenger may do, the favourite first."""
        place = self._places[self._made[-1].challenger] + 1 if self._made else 0
        while not self._left[challenger := self.order[place % len(self.order)]]:
            place += 1
        side, met = self.sides[challenger], self._met[challenger]
        for entry, wish in enumerate(self.wishes.get(challenger, ())):
            is_free = self._left.get(wish) and self.sides[wish] != side
            if is_free and (challenger, entry) not in self._served:
                yield Challenge(challenger, wish, entry)
                return

        played, in_reach = self.played[challenger], self.in_reach[side]

        def drawbacks(opponent: PlayerId) -> tuple[int, int, int, bool]:
            short = self._is_uneven and self.games_short.get(opponent, 0) + self._left[opponent]
            return met.count(opponent), -short, played.get(opponent, 0), opponent not in in_reach

        for defender in sorted(filter(self._left.get, self._opponents[side]), key=drawbacks):
            yield Challenge(challenger, defender, None, defender in met)

    def _rematches_to_come(self) -> int:
        """At the least: the games that a side must play beyond the new faces left to it."""
        most = 0
        for side, opponents in self._opponents.items():
            free = {player for player in opponents if self._left[player]}
            ours = [p for p in self.order if self.sides[p] == side and self._left[p]]
            if sum(self._left[p] for p in ours) <= sum(self._left[p] for p in free):
                faces = {p: len(free) - len(free.intersection(self._met[p])) for p in ours}
                most = max(most, sum(max(0, self._left[p] - faces[p]) for p in ours))
        return max(0, most - self._wishes_to_come())

    def _wishes_to_come(self) -> int:
        """Each could be a rematch that was asked for."""
        return sum(
            bool(self._left.get(player) and self._left.get(wish))
            for player, wishes in self.wishes.items()
            for entry, wish in enumerate(wishes)
            if (player, entry) not in self._served
        )

    def _make(self, challenge: Challenge) -> None:
        challenger, defender = challenge.challenger, challenge.defender
        for player, opponent in ((challenger, defender), (defender, challenger)):
            self._left[player] -= 1
            self._met[player].append(opponent)
        self._served.add((challenger, challenge.wish))
        self._rematches += challenge.is_forced_rematch
        self._made.append(challenge)

    def _take_back(self) -> None:
        if self._made:
            challenge = self._made.pop()
            for player in (challenge.challenger, challenge.defender):
                self._left[player] += 1
                self._met[player].pop()
            self._served.discard((challenge.challenger, challenge.wish))
            self._rematches -= challenge.is_forced_rematch
