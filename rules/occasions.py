"""D1: what a turn's dice were rolled for, so that a die keeps its name when the turn closes again.

Most rolls can say outright what they are for: a player, a tile, a banner. Games, buildings and
captures can only be counted off, and a correction may add one, mend one or take one away. By then
the turn's key is public. So each finds the name that it had, and a new one takes an unused name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rules.rows import GameRow, PlayerId, Tile


@dataclass(eq=False)
class Occasion:
    """A game, a building or a capture, as far as its dice need to know it."""

    series: str
    """No two of one series have the same name."""
    players: tuple[PlayerId, ...]
    details: tuple[str, ...]
    """What it can be known by after an edit, the most telling first. A blank tells nothing.

    The last is only where it came in the turn.
    """
    name: str = ""
    """What its rolls go by. Blank until it has needed one."""

    def likeness(self, other: "Occasion") -> tuple[bool, ...]:
        """Which details the two share. None count unless two players, or the only one, agree."""
        shared = set(self.players).intersection(other.players)
        if len(shared) < min(2, len(self.players)):
            return ()
        pairs = zip(self.details, other.details, strict=False)
        return tuple(own != "" and own == theirs for own, theirs in pairs)


Published = Sequence[Sequence[Occasion]]
"""The occasions of each time that a turn has closed, oldest first."""


def game_occasion(
    series: str,
    players: Iterable[PlayerId],
    rows: Sequence[GameRow],
    winners: Iterable[PlayerId],
    stake: Tile | None = None,
) -> Occasion:
    """A reported game. It outlasts a mended Stake, Winner or Game, and a further player."""
    targets = " ".join(tile for row in rows for tile in getattr(row, "targets", ()))
    result, first = " ".join(sorted(winners)) or "draw", rows[0]
    details = result, targets or "-", f"{first.turn}.{first.game}", str(first.source.place)
    return _meeting(series, "reported", players, stake, details)


def pairing_occasion(
    series: str, players: Iterable[PlayerId], place: int, stake: Tile | None = None
) -> Occasion:
    """G6: a pairing that no game reports. A game that is reported after all takes its name."""
    return _meeting(series, "unreported", players, stake, ["", "", f"pairing {place}"])


def _meeting(
    series: str, kind: str, players: Iterable[PlayerId], stake: Tile | None, details: Sequence[str]
) -> Occasion:
    """Its own kind comes first. A stake tells more than the players do, the lack of one less."""
    sorted_players = tuple(sorted(players))
    versus = " v ".join(sorted_players)
    return Occasion(series, sorted_players, (kind, stake or "", versus, stake or "-", *details))


class Occasions:
    """One closing's occasions, held against those of the turn's earlier closings."""

    def __init__(self, published: Published | None = None) -> None:
        """`published` is None if the turn has never closed."""
        self.key_is_public = published is not None
        self.met: list[Occasion] = []
        self._used: set[tuple[str, str]] = set()
        self._found_again: set[object] = set()
        self._before: defaultdict[tuple[str, PlayerId], dict[Occasion, int]] = defaultdict(dict)
        """By series and player, each with the number of its closing."""
        for closing, occasions in enumerate(published or ()):
            for each in occasions:
                self._used.add((each.series, each.name))
                for player in each.players:
                    self._before[each.series, player][each] = closing

    def meet(self, occasions: Sequence[Occasion]) -> None:
        """Give each the name of the published one that it is most like.

        Hand over at once all that could be taken for each other, so that the closest have first
        choice.
        """
        self.met += occasions
        if not self.key_is_public:
            return
        settled: set[Occasion] = set()
        pairs = [pair for occasion in occasions for pair in self._alike(occasion)]
        for _, occasion, before in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            # Several closings may have had it, all under one name.
            identity = (before.series, before.name) if before.name else before
            if occasion not in settled and identity not in self._found_again:
                occasion.name = before.name
                settled.add(occasion)
                self._found_again.add(identity)

    def name(self, occasion: Occasion, choices: Iterable[object]) -> str:
        """The name that it has, or else the first of these that no closing has used."""
        if not occasion.name:
            unused = (n for n in map(str, choices) if (occasion.series, n) not in self._used)
            occasion.name = next(unused)
            self._used.add((occasion.series, occasion.name))
        return occasion.name

    def _alike(self, now: Occasion) -> Iterator[tuple[tuple[int, ...], Occasion, Occasion]]:
        """Each published one that it could be, after how close the two are. The highest wins."""
        candidates: dict[Occasion, int] = {}
        for player in now.players:
            candidates |= self._before[now.series, player]
        for before, closing in candidates.items():
            if any(likeness := now.likeness(before)):
                is_unchanged = now.details[:-1] == before.details[:-1]
                yield (is_unchanged, closing, *likeness), now, before
