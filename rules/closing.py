"""One closing as it goes along, with the Dice tab's faces (D2); and what comes between two."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from rules.dice import Dice, Roll
from rules.events import Event, Fact, GameResult, Outcome, State, StateT
from rules.inputs import CommonSettings, Inputs, SettingsT
from rules.occasions import Occasions
from rules.problems import Problem
from rules.rows import GameRow, PlayerId, TableRoll, Tile, TurnRow

ClosedT = TypeVar("ClosedT", bound=State, covariant=True)


class Closing(Generic[ClosedT, SettingsT]):
    """What a closing goes by, its events and problems, and its own copy of the state.

    With no dice it is a rehearsal, which anyone may see.
    """

    def __init__(self, state: ClosedT, inputs: Inputs[SettingsT], dice: Dice | None = None) -> None:
        self.before, self.state = state, state.copy()
        self.inputs, self.roster = inputs, inputs.roster
        """Once the next turn has opened, `inputs` have its settings."""
        self._dice, self.table = dice, TableDice(inputs)
        self.occasions = Occasions(inputs.published)
        self.events: list[Event] = []
        self.problems: list[Problem] = []
        self._games: dict[int, GameResult] = {}
        self._cause: GameResult | None = None

    @property
    def settings(self) -> SettingsT:
        return self.inputs.settings

    @property
    def dice(self) -> Dice:
        assert self._dice, "a rehearsal rolls nothing"
        return self._dice

    def roll(self, roll: str, subject: str, *more: object, count: int = 1, sides: int = 6) -> Roll:
        """This turn's roll for a player or tile, with any faces that the Dice tab has for it."""
        purpose, typed = (self.state.turn, roll, subject, *more), self.table.waiting(roll, subject)
        return self.dice.roll(*purpose, count=count, sides=sides, table=typed)

    def tell(
        self,
        fact: Fact | None,
        rule: str,
        players: Iterable[PlayerId] = (),
        outcome: Outcome | None = None,
        rolls: Iterable[Roll] = (),
        *,
        by_job: bool = False,
    ) -> None:
        """Add an event. An outcome that says enough can be its own `fact`."""
        if isinstance(fact, Outcome):
            outcome = fact
        if outcome:
            outcome.apply(self.state)
        if isinstance(outcome, GameResult):
            self._games[id(fact)] = outcome
        told = self.state.turn, "", rule, tuple(players), outcome, tuple(rolls), by_job
        self.events.append(Event(*told, cause=self._cause, fact=fact))

    @contextmanager
    def because_of(self, game: Fact | None) -> Iterator[None]:
        """All that is told within this came of a game, which has been told already."""
        earlier, self._cause = self._cause, self._games[id(game)] if game else None
        yield
        self._cause = earlier

    def note(self, outcome: Outcome, rolls: Iterable[Roll] = ()) -> None:
        """Add book-keeping that needs no sentence."""
        self.tell(None, "", (), outcome, rolls)

    def repeat(self, events: Iterable[Event], *kinds: type[Outcome]) -> bool:
        """Keep the events, or only those of these kinds. Returns whether there were any."""
        announced = (event for event in events if not event.outcome or event.outcome.is_announced)
        kept = [event for event in announced if not kinds or isinstance(event.outcome, kinds)]
        self.events += kept
        self.state.apply(kept)
        return bool(kept)


class TableDice:
    """The faces on the Dice tab that have not been used yet."""

    def __init__(self, inputs: Inputs[CommonSettings]) -> None:
        self.rows = inputs.of(TableRoll) if inputs.settings.table_dice else []
        self._waiting: dict[tuple[str, str, bool], deque[Any]] = {}
        for row in self.rows:
            self._waiting.setdefault(_stream_of(row), deque()).extend(row.dice)

    def waiting(self, roll: str, subject: str = "", *, opens: bool = False) -> deque[Any] | None:
        """C19: with `opens`, the faces for a club's own table as the next turn opens."""
        return self._waiting.get((roll, subject, opens))

    def take_for_the_closing(self) -> Iterator[tuple[str, str, tuple[int, ...]]]:
        """C19: remove the faces that an opening has left for its turn's closing. Says whose."""
        for row in self.rows:
            if row.opens and row.also_closes and (faces := self._waiting[_stream_of(row)]):
                yield row.roll, row.subject, tuple(faces)
                faces.clear()

    def put_first(self, roll: str, subject: str, faces: Sequence[int]) -> None:
        self._waiting.setdefault((roll, subject, False), deque()).extendleft(reversed(faces))

    def set_aside(self, *rolls: str) -> None:
        """A correction keeps these rolls as they were issued, so their dice are not left over."""
        for (roll, _, opens), faces in self._waiting.items():
            if opens or roll in rolls:
                faces.clear()

    def left_over(self) -> Iterator[Problem]:
        last_rows = {_stream_of(row): row for row in self.rows}
        for key, row in last_rows.items():
            if left := self._waiting[key]:
                faces = " ".join(map(str, left))
                message = f"No {row.roll} roll called for these dice: {faces} (D2)."
                remedy = "If they were meant for another roll, check this row's Turn, Roll and For."
                yield row.source.warning("dice", message, remedy)


def _stream_of(row: TableRoll) -> tuple[str, str, bool]:
    return row.roll, row.subject, bool(row.opens)


def refused_dice(inputs: Inputs[CommonSettings]) -> Iterator[Problem]:
    """D2: an error for each row with typed dice, where the job rolls them all."""
    if inputs.asks and not inputs.settings.table_dice:
        for row in (row for row in inputs.of(TurnRow) if getattr(row, "dice", ())):
            what = "cell" if isinstance(row, GameRow) else "row"
            message = "Typed dice cannot be used, because Table dice is set to no (D2)."
            remedy = f"Clear this {what}, and they are rolled for you; or set Table dice to yes."
            yield row.source.error("dice", message, remedy)


class BetweenClosings(Generic[StateT, SettingsT]):
    """How a live draft or live challenges stand. This base is for a rule set that has neither."""

    picks_field = ""
    """The field of Orders that names a pick."""
    is_drafting = False
    """Whether set-up is a live draft."""
    free_tiles: Sequence[Tile] = ()
    """Those that can still be picked."""
    has_live_challenges = False
    """Whether players make their own challenges as each turn opens."""
    hours_to_wait: int | None = None
    """How long a pick or the challenges are waited for. None is for ever."""

    def __init__(self, state: StateT, inputs: Inputs[SettingsT]) -> None:
        self.state, self.inputs = state, inputs
        self.settings, self.roster = inputs.settings, inputs.roster

    def next_pick(self) -> PlayerId | None:
        """Whom a live draft is waiting for."""
        return None

    def next_challenger(self) -> PlayerId | None:
        """Whose challenge is waited for, in a state that `arranged` has given."""
        return None

    def draft_slips(self, rows: Iterable[TurnRow]) -> Iterable[Problem]:
        """Warnings for picks that people believe they have made. The rows are of any turn."""
        return ()

    def free_enemies(self, player: PlayerId) -> list[PlayerId]:
        """Those whom the player can still challenge."""
        return []

    def arranged(self) -> StateT:
        """The state with the challenges that are on Results so far."""
        return self.state

    def step(self, dice: Dice, *, is_overdue: bool) -> Closing[StateT, SettingsT] | None:
        """Whatever picks or pairings are due now, if any may be."""
        return None
