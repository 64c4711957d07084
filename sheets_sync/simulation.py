"""`campaign simulate`: the rest of a campaign, played many times through the real rules.

No secret and no real key ever comes here. How the runs are shared among cores changes no figure.
"""

import multiprocessing
import os
import signal
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from random import Random
from threading import Thread
from typing import TYPE_CHECKING, Any, Self

from rules.dice import Dice, Roll
from rules.events import State
from rules.inputs import Inputs
from rules.rows import EVERY_TURN, GameRow, TurnRow
from sheets_sync import rulesets
from sheets_sync.campaign.examining import examine, rows_within
from sheets_sync.rulesets.contract import Setup
from sheets_sync.rulesets.forecast import Observation, Sample

if TYPE_CHECKING:
    from sheets_sync.campaign.campaign import Campaign

_MOST_PLAY_OFFS = 20  # a contest whose loser has nowhere to go would last for ever
_BATCH_SECONDS = 0.2  # the progress bar moves, and Ctrl-C is answered, this often
_BATCHES_PER_WORKER = 5  # any fewer would not repay starting a process
_MOST_WORKERS = 16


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
        observe = rulesets.load(self.rules).forecaster().observe
        today = self._typed_inputs(self.state)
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
        ruleset, inputs = rulesets.load(self.rules), self._typed_inputs(state)
        dice = PretendDice(random)
        if state.is_running:
            # Any challenges on Results stand, and the time for making more runs out.
            if paired := ruleset.live(state, inputs).step(dice, is_overdue=True):
                state = paired.state
            pretend_results = ruleset.forecaster().pretend_results
            inputs = inputs.with_rows(pretend_results(state, inputs, self.games_each, random))
        next_state: State = ruleset.close(state, inputs, dice).state
        return next_state

    def _typed_inputs(self, state: State) -> Inputs[Any]:
        """What is typed for the state's turn, without the faulty rows."""
        if state.turn in self._inputs_by_turn:
            return self._inputs_by_turn[state.turn]
        due = [row for row in self.rows if row.closing in (state.turn, EVERY_TURN)]
        inputs = examine(rulesets.load(self.rules), state, self.setup, due).inputs.at(state.turn)
        # Whether a later turn's game is sound can hang on its pairings, and so on the dice.
        if state.turn == self.state.turn or not any(isinstance(row, GameRow) for row in due):
            self._inputs_by_turn[state.turn] = inputs
        return inputs


_in_this_worker: list[Scenario] = []
"""A worker keeps its scenario from batch to batch, with all that it has worked out."""


def sample(
    scenario: Scenario,
    runs: int,
    advance: Callable[[int], object] = lambda runs: None,
    workers: int | None = None,
) -> Sample:
    """Play the scenario so many times.

    `advance` is told of each batch of runs as it ends. Workers default to what is worthwhile.
    """
    facts = scenario.facts(range(1))
    advance(1)
    size = _batch_size(scenario) if runs > 1 else 1
    batches = [range(first, min(first + size, runs)) for first in range(1, runs, size)]
    workers = workers or min(_cores(), _MOST_WORKERS, len(batches) // _BATCHES_PER_WORKER)
    with closing(_play(scenario, batches, workers)) as results:
        for found, batch in zip(results, batches, strict=True):
            facts.update(found)
            advance(len(batch))
    return Sample(facts, runs, scenario.games_each)


def _batch_size(scenario: Scenario) -> int:
    """How many runs make a batch. The first run is played again, as it was slow to warm up."""
    started = time.perf_counter()
    scenario.play(0)
    return int(_BATCH_SECONDS / max(time.perf_counter() - started, 0.001)) + 1


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # only Linux has it
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _play(
    scenario: Scenario, batches: Sequence[range], workers: int
) -> Generator[Counter[Observation], None, None]:
    """Each batch's counts. If no process can start, or one dies, this one plays what is left."""
    done = 0
    # Spawn is what Windows and macOS use, and forking beside the progress bar's thread is unsafe.
    context = multiprocessing.get_context("spawn")
    fresh = replace(scenario)  # without what it has worked out, which is slower to send than redo
    if workers > 1:
        with suppress(OSError, NotImplementedError, BrokenExecutor):
            pool = ProcessPoolExecutor(workers, context, _start_worker, (fresh,))
            try:
                with _deaf_to_ctrl_c():  # the workers start here, and inherit that
                    results = pool.map(_play_in_worker, batches)
                for found in results:
                    done += 1
                    yield found
            finally:
                with _deaf_to_ctrl_c():
                    pool.shutdown(cancel_futures=True)
    yield from map(scenario.facts, batches[done:])


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(scenario: Scenario) -> None:
    _in_this_worker.append(scenario)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass this on
    Thread(target=_end_with_parent, daemon=True).start()


def _play_in_worker(runs: range) -> Counter[Observation]:
    return _in_this_worker[0].facts(runs)


def _end_with_parent() -> None:
    """End this worker when the command is killed, or it would wait for more runs for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
