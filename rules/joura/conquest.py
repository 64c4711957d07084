"""J7, J11, J12: the conquest rolls that a turn's wins earn."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

from rules.dice import Dice, Roll
from rules.events import Fact, Journal
from rules.joura.battlefield import Attempt, Battlefield, winners_attempt
from rules.joura.games import JouraGame, targets_row
from rules.joura.inputs import JouraInputs
from rules.joura.state import ConquestAttempt, JouraState
from rules.rows import DRAW, PlayerId, Tile
from rules.table_dice import TableDice
from rules.territory.inputs import PASS
from rules.territory.targets import ONES, SIXES, Target


@dataclass(frozen=True)
class NoRoll(Fact):
    """A win, or two ones, that led to no roll."""

    why: Literal["landless", "out of reach", "pass"]
    is_counter: bool


@dataclass(frozen=True)
class RolledFor(Fact):
    """The tile that a conquest roll was made for."""

    target: Target
    is_counter: bool


class ConquestRolls:
    """One closing's conquest rolls, made one after another."""

    def __init__(
        self, journal: Journal[JouraState], inputs: JouraInputs, dice: Dice, table: TableDice
    ) -> None:
        self._journal, self._inputs, self._dice, self._table = journal, inputs, dice, table
        self._field = Battlefield(journal.state, inputs)
        self._on_second_tile: set[PlayerId] = set()

    def roll_for(self, games: Sequence[JouraGame]) -> None:
        """J7: winners go in challenge order, each making all their rolls in row order."""
        places = {player: place for place, player in enumerate(self._journal.state.order)}
        won = [game for game in games if game.winner != DRAW]
        for game in sorted(won, key=lambda game: places.get(game.winner, len(places))):
            with self._journal.because_of(game):
                self._roll_for_win(game)

    def _roll_for_win(self, game: JouraGame) -> None:
        attempt, row = winners_attempt(game), targets_row(game)
        self._journal.problems += self._field.unused_targets(game)
        with_dice = [r for r in game.reports if r.dice and self._inputs.settings.table_dice]
        typed = deque(with_dice[0].dice if with_dice else ())
        roll = self._attempt(attempt, game, row.targets if row else (), typed, counters=0)
        if typed:
            self._journal.problems.append(
                with_dice[0].source.warning(
                    "dice",
                    "These dice are not used, as there was no roll (D2).",
                    "The Log says why.",
                )
            )
        for counters in count(1):
            if not roll or roll.faces != ONES:
                return
            attempt = Attempt(attempt.opponent, attempt.roller, attempt.is_planet_strike)
            waiting = self._table.waiting("counter", attempt.roller)
            roll = self._attempt(attempt, game, (), waiting, counters)

    def _attempt(
        self,
        attempt: Attempt,
        game: JouraGame,
        named: Sequence[Tile],
        typed: deque[int] | None,
        counters: int,
    ) -> Roll | None:
        players = roller, opponent = attempt.roller, attempt.opponent
        is_counter = counters > 0
        targets = self._field.targets(
            attempt._replace(is_second_tile=roller in self._on_second_tile)
        )
        wish = self._field.wish(roller, named, targets)
        if not self._field.now.held[opponent]:
            self._journal.tell(NoRoll("landless", is_counter), "J12", players)
        elif not targets:
            self._journal.tell(NoRoll("out of reach", is_counter), "J8", players)
        elif wish == PASS:
            self._journal.tell(NoRoll("pass", is_counter), "J9", players)
        else:
            purpose = (self._journal.state.turn, "conquest", *players, game.dice_label, counters)
            roll = self._dice.roll(*purpose, count=2, table=typed)
            target = targets[wish or next(iter(targets))]
            self._resolve(roller, opponent, target, roll, is_counter=is_counter, by_job=not wish)
            return roll
        return None

    def _resolve(
        self,
        roller: PlayerId,
        opponent: PlayerId,
        target: Target,
        roll: Roll,
        *,
        is_counter: bool,
        by_job: bool,
    ) -> None:
        captured = target.falls_to(roll.faces)
        if captured:
            self._field.now.transfer(target.tile, roller)
        if captured or self._inputs.settings.second_tile_follows == "attempt":
            self._on_second_tile.add(roller)

        has_doubles = is_counter or roll.faces in (ONES, SIXES)
        rules = ("J8, J9, J10" if by_job else "J8, J10") + (", J11" if has_doubles else "")
        conquest = ConquestAttempt(
            turn=self._journal.state.turn,
            player=roller,
            tile=target.tile,
            dice=roll.faces,
            modifier=target.modifier,
            needs=target.needs or 0,
            captured=captured,
            counter=is_counter,
        )
        self._journal.tell(
            RolledFor(target, is_counter),
            rules,
            (roller, opponent),
            conquest,
            [roll],
            by_job=by_job,
        )
