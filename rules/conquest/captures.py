"""C12: trying for a tile, with the table's dice or the job's."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from rules.conquest.claims import Reach
from rules.conquest.closing import Closing
from rules.conquest.games import Game
from rules.conquest.gifts import ClosingGifts
from rules.conquest.state import Attempted, Razed
from rules.dice import Roll
from rules.events import Fact
from rules.occasions import Occasion
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.territory.reach import Target


class Tried(Fact):
    """A try for a tile, and how hard it was."""

    target: Target
    outcome: Attempted
    is_unopposed: bool
    """Whether it is a lone attacker's."""


class Captures:
    """One closing's tries for tiles, as stakes and by claims alike."""

    def __init__(self, closing: Closing, reach: Reach) -> None:
        self.closing, self.inputs, self.reach = closing, closing.inputs, reach
        self.gifts = ClosingGifts(closing, reach)
        self.tried: defaultdict[PlayerId, set[Tile]] = defaultdict(set)
        self._captured: Counter[PlayerId] = Counter()
        self._faces_of = cache(self._typed_faces)
        """What is left of a game's Dice, for one of its winners."""

    def attempt(
        self,
        player: PlayerId,
        target: Target,
        games: Sequence[Game],
        purpose: Sequence[object],
        *,
        by_job: bool = False,
    ) -> None:
        """Try for the tile. `games` are those whose Dice may be used."""
        state, tile = self.closing.state, target.tile
        self.tried[player].add(tile)
        rolls = [] if target.needs is None else [self._roll(player, target, games, purpose)]
        faces = rolls[0].faces if rolls else ()
        holder, captured = state.owners[tile], target.falls_to(faces)
        outcome = Attempted(
            turn=state.turn,
            player=player,
            tile=tile,
            holder=holder,
            cost=target.cost,
            dice=faces,
            modifier=target.modifier,
            needs=target.needs,
            captured=captured,
        )
        rule = ("C11" if target.cost else "C10") + (", C12" if rolls else "")
        concerned = filter(None, (player, holder))
        tried = Tried(target, outcome, is_unopposed=not (games or target.cost))
        self.closing.tell(tried, rule, concerned, outcome, rolls, by_job=by_job)
        if captured:
            self._take_possession(outcome, self._name_of_capture(outcome, purpose))

    def unused_dice(self, games: Sequence[Game]) -> Iterator[Problem]:
        """D2: a warning for each game whose typed faces were not all called for."""
        for game in games:
            for player in game.winners:
                row = game.row_with("dice", player)
                if row and (left := self._faces_of(game, player)):
                    yield row.source.warning(
                        "dice",
                        f"No roll called for these dice: {' '.join(map(str, left))} (D2).",
                        "The Log shows the rolls that were made.",
                    )

    def _name_of_capture(self, capture: Attempted, purpose: Sequence[object]) -> str:
        """D1: what its earnings are rolled by. It stays with the tile, or else with the try."""
        player, occasions = capture.player, self.closing.occasions
        details = capture.tile, " ".join(map(str, purpose))
        occasion = Occasion(f"captures of {player}", (player,), details)
        occasions.meet([occasion])
        self._captured[player] += 1
        return occasions.name(occasion, count(self._captured[player]))

    def _take_possession(self, capture: Attempted, name: str) -> None:
        """C8, C13: raze what is to be razed, and pay for the capture."""
        player, tile = capture.player, capture.tile
        earnings, features = self.gifts.earnings, self.reach.ground.sites[tile].features
        just_before = earnings.conditions.at_capture(tile, capture.holder, features)
        self.reach.transfer(tile, player)
        built = self.closing.state.built.get(tile)
        if built and self.inputs.settings.captured_buildings == "razed":
            self.closing.tell(Razed(tile, tuple(sorted(built))), "C13", [player])
            self.reach.refresh(tile)
        dues = earnings.for_capture(player, tile, name, just_before)
        self.gifts.pay(dues, "capture", [player])

    def _roll(
        self, player: PlayerId, target: Target, games: Sequence[Game], purpose: Sequence[object]
    ) -> Roll:
        """Table dice are one stream: the games' Dice, then the player's rows on the Dice tab."""
        typed: deque[int] = deque()
        from_games = (self._faces_of(game, player) for game in games)
        for faces in (*from_games, self.closing.table.waiting("capture", player)):
            while faces and len(typed) < target.dice:
                typed.append(faces.popleft())
        self.reach.rolls_made[player] += 1
        turn = self.closing.state.turn
        return self.closing.dice.roll(
            turn, "capture", player, *purpose, count=target.dice, table=typed
        )

    def _typed_faces(self, game: Game, player: PlayerId) -> deque[int]:
        row = game.row_with("dice", player) if self.inputs.settings.table_dice else None
        return deque(row.dice if row else ())
