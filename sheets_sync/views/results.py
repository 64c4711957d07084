"""Games won, drawn and lost, which every rule set's standings show."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rules.events import State
from rules.rows import PlayerId

HEADINGS = ("Won", "Drawn", "Lost")


class Results:
    def __init__(self, state: State) -> None:
        self._counts: defaultdict[PlayerId, Counter[str]] = defaultdict(Counter)
        for game in state.games:
            for player in (game.player, game.opponent):
                self._counts[player][game.result_for(player)] += 1

    def of(self, players: Iterable[PlayerId]) -> list[int]:
        counts = [self._counts[player] for player in players]
        return [sum(count[heading.lower()] for count in counts) for heading in HEADINGS]
