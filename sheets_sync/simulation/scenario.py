"""One position, and playing it to the end. No secret and no real key ever comes here."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, Self

from rules.dice import Dice, Roll
from rules.events import State
from rules.inputs import Inputs
from rules.rows import EVERY_TURN, GameRow, TurnRow
from sheets_sync import rulesets
from sheets_sync.campaign.examining import examine, rows_within
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.rulesets.forecast import Observation

if TYPE_CHECKING:
    from sheets_sync.campaign.campaign import Campaign

_MOST_PLAY_OFFS = 20  # a contest whose loser has nowhere to go would last for ever


class PretendDice(Dice):
    """Dice that come straight from a random generator, as nobody will ever verify them."""

    def __init__(self, random: Random) -> None:
        self._random = random.random

    def roll(
        self, *purpose: object, count: int = 1, sides: int = 6, table: deque[int] | None = None
    ) -> Roll:
        faces = [
            table.popleft() if table else int(self._random() * sides) + 1 for _ in range(count)
        ]
        return Roll("", tuple(faces), sides)


@dataclass(frozen=True)
class Scenario:
    """Plain data, as it is sent to other processes."""

    rules: str
    state: State
    setup: Setup
    rows: Sequence[TurnRow]
    """All that people have typed for any turn."""
    games_each: int
    seed: int
    _inputs_by_turn: dict[int, Inputs[Any]] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, campaign: "Campaign", games_each: int, seed: int) -> Self:
        review = campaign.review
        rows = rows_within(review.parsed.rows, review.setup)
        return cls(campaign.ruleset.key, review.state, review.setup, rows, games_each, seed)

    def facts(self, runs: range) -> Counter[Observation]:
        observe, today = self._ruleset.forecaster().observe, self._typed_inputs(self.state)
        return Counter(fact for run in runs for fact in observe(self.play(run), today))

    def play(self, run: int) -> list[State]:
        """Today's state, then each closing's. Only the seed and the run's number decide them."""
        random = Random(f"{self.seed}/{run}")
        last_turn = max(self.setup.settings["turns"], self.state.turn) + _MOST_PLAY_OFFS
        states = [self.state]
        while states[-1].phase != "finished" and states[-1].turn <= last_turn:
            states.append(self._play_turn(states[-1], random))
        return states

    def _play_turn(self, state: State, random: Random) -> State:
        ruleset, inputs = self._ruleset, self._typed_inputs(state)
        dice = PretendDice(random)
        # Any challenges on Results stand, and the time for making more runs out.
        if state.is_running and (paired := ruleset.live.step(state, inputs, dice, is_overdue=True)):
            state = paired.state
        if state.is_running:
            pretend_results = ruleset.forecaster().pretend_results
            inputs = inputs.with_rows(pretend_results(state, inputs, self.games_each, random))
        next_state: State = ruleset.close(state, inputs, dice).state
        return next_state

    def _typed_inputs(self, state: State) -> Inputs[Any]:
        """What is typed for the state's turn, without the faulty rows."""
        if state.turn in self._inputs_by_turn:
            return self._inputs_by_turn[state.turn]
        due = [row for row in self.rows if row.closing in (state.turn, EVERY_TURN)]
        inputs = examine(self._ruleset, state, self.setup, due).inputs.at(state.turn)
        # Whether a later turn's game is sound can hang on its pairings, and so on the dice.
        if state.turn == self.state.turn or not any(isinstance(row, GameRow) for row in due):
            self._inputs_by_turn[state.turn] = inputs
        return inputs

    @property
    def _ruleset(self) -> AnyRuleSet:
        return rulesets.load(self.rules)
