"""Holding a turn's rows against the rules, and a closed turn's against those that it had."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, replace
from itertools import dropwhile
from typing import Any, NamedTuple, TypeVar

from rules.events import State
from rules.inputs import Inputs, Roster
from rules.problems import Place, Problem, Source
from rules.rows import EVERY_TURN, GameRow, Order, Player, Row, TurnRow
from sheets_sync.reading.rows import describe, essence
from sheets_sync.reading.sources import is_secret
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.declarations import TabSchema

RowT = TypeVar("RowT", bound=TurnRow)


class Examined(NamedTuple):
    """One closing's rows, held against the rules without dice."""

    inputs: Inputs[Any]
    """The set-up, and the rows that have no error."""
    row_errors: Sequence[Problem] = ()
    """Those that `--skip-errors` can leave out."""
    others: Sequence[Problem] = ()
    """Warnings, and the errors of the set-up."""

    @property
    def refusals(self) -> dict[Place, Problem]:
        """The first error of each row that was left out."""
        return {problem.place: problem for problem in reversed(self.row_errors)}


def examine(
    ruleset: AnyRuleSet,
    state: State,
    setup: Setup,
    rows: Sequence[TurnRow],
    closed: ClosedTurn | None = None,
    setting_sources: Mapping[str, Source] = {},
) -> Examined:
    """Leave out the rows that the rules refuse, until they refuse no more.

    A turn that has `closed` goes by the revision of the rules that closed it.
    """
    issued, revision = (closed.issued, closed.entry.revision) if closed else ((), None)
    row_errors: list[Problem] = []
    while True:
        inputs = ruleset.inputs(setup, rows, issued)
        inputs = replace(inputs, revision=revision, setting_sources=setting_sources)
        problems = ruleset.validate(state, inputs)
        faulty = {p.place for p in problems if p.is_error} & {row.source.place for row in rows}
        if not faulty:
            return Examined(inputs, row_errors, problems)
        row_errors += (p for p in problems if p.is_error and p.place in faulty)
        rows = [row for row in rows if row.source.place not in faulty]


def rows_within(parsed_rows: Sequence[ParsedRow], setup: Setup) -> list[TurnRow]:
    """The sound rows that name only players of this set-up."""
    players = {player.id for player in setup.of(Player)}
    return [parsed.row for parsed in parsed_rows if parsed.row and parsed.mentioned <= players]


def rows_to_correct(closed: ClosedTurn, parsed: Sequence[ParsedRow]) -> list[TurnRow]:
    """What a correction goes by: today's rows in the old order, and the old standing orders."""
    recorded = closed.rows_of(TurnRow)
    matches = match_rows(recorded, rows_within(parsed, closed.setup))
    rows = [row for row in recorded if row.turn == EVERY_TURN] + [now for _, now in matches if now]
    # M8: secret orders are read last, with any that a form had sent after one by mail.
    orders = (now.source for then, now in matches if now and isinstance(then, Order))
    last = {source.place for source in dropwhile(lambda source: not is_secret(source), orders)}
    return sorted(rows, key=lambda row: is_secret(row.source) or row.source.place in last)


def setup_to_correct(closed: ClosedTurn, parsed: Sequence[ParsedRow], today: Setup) -> Setup:
    """The set-up of the time, but for a Last turn that shut out a game and has been mended."""
    turn = closed.entry.turn
    in_games = {p for each in parsed if isinstance(each.row, GameRow) for p in each.row.players}
    still_there = {p.id: p for p in today.of(Player) if p.id in in_games and p.plays_in(turn)}

    def mended(row: Row) -> Row:
        if isinstance(row, Player) and row.id in still_there and not row.plays_in(turn):
            return replace(row, last_turn=still_there[row.id].last_turn)
        return row

    return Setup(closed.setup.settings, list(map(mended, closed.setup.rows)))


class ChangedRow(NamedTuple):
    """A closed turn's row, then and now. One of the two is missing if it was added or deleted."""

    tab: TabSchema
    then: TurnRow | None
    now: TurnRow | None

    def sentence(self, roster: Roster) -> str:
        """The change, for the Log and for mail."""
        tab, then, now = self
        was, has = (describe(row, tab, roster) if row else "" for row in (then, now))
        if then and now:
            return f"Changed in {tab.title}: [{was}] became [{has}]."
        if isinstance(then, GameRow) and then.late:
            return f"No longer a late game in turn {then.closing}: [{was}]."
        return f"{'Added to' if now else 'Deleted from'} {tab.title}: [{has or was}]."

    @property
    def are_for_next_turn(self) -> list[bool]:
        """For each changed cell of an order, whether it is carried out as the next turn opens."""
        kind = self.tab.row
        if not issubclass(kind, Order):
            return []
        return [
            f.name in kind.FOR_NEXT_TURN
            for f in fields(kind)
            if f.compare and f.default is not MISSING
            if getattr(self.then, f.name, f.default) != getattr(self.now, f.name, f.default)
        ]

    @property
    def only_opens_next_turn(self) -> bool:
        """Whether the change bears only on how the next turn opened, which a correction keeps."""
        if self.are_for_next_turn:
            return all(self.are_for_next_turn)
        return any(row.closing < row.turn for row in (self.then, self.now) if row)


def changed_rows(closed: ClosedTurn, today: Iterable[TurnRow | None]) -> Iterator[ChangedRow]:
    """How these rows differ from those that the turn closed with. Faulty ones are None."""
    for then, now in match_rows(closed.rows_of(TurnRow), filter(None, today)):
        is_alike = then and now and (then == now or essence(then) == essence(now))
        if (row := then or now) and not is_alike:
            yield ChangedRow(closed.ruleset.tabs_by_row[type(row)], then, now)


def match_rows(
    then: Iterable[RowT], today: Iterable[RowT]
) -> list[tuple[RowT | None, RowT | None]]:
    """Each row then and now, in the closing's order, so that sorting a tab changes nothing.

    Standing orders are left out: they are meant to be changed between turns.
    """
    recorded = [row for row in then if row.turn != EVERY_TURN]
    left = dict(enumerate(row for row in today if row.turn != EVERY_TURN))
    if recorded == list(left.values()):  # as nearly always, and much quicker to tell
        return list(zip(recorded, left.values(), strict=True))
    partners: dict[int, RowT] = {}
    fixtures_last = sorted(enumerate(recorded), key=lambda each: _is_a_fixture(each[1]))
    for likeness in _LIKENESSES:
        waiting: defaultdict[object, deque[int]] = defaultdict(deque)
        for number, row in left.items():
            waiting[likeness(row)].append(number)
        for place, row in fixtures_last:
            if place not in partners and (alike := waiting[likeness(row)]):
                partners[place] = left.pop(alike.popleft())
    played = {_subject(row) for row in recorded if isinstance(row, GameRow) and row.is_played}
    matches = [
        (row, partners.get(place))
        for place, row in enumerate(recorded)
        # G2: an unplayed game counted for nothing, so it may be deleted or carried over freely.
        if place in partners or not _is_a_fixture(row) or _subject(row) in played
    ]
    return [*matches, *((None, row) for row in left.values())]


def _subject(row: TurnRow) -> object:
    """Whom a row is about."""
    if isinstance(row, GameRow):
        return type(row), row.turn, frozenset(row.players)
    return type(row), getattr(row, "player", None), getattr(row, "subject", None)


def _is_a_fixture(row: TurnRow) -> bool:
    return isinstance(row, GameRow) and not row.is_played


_LIKENESSES: Sequence[Callable[[TurnRow], object]] = (  # the closest first
    lambda row: (essence(row), getattr(row, "notes", "")),
    essence,
    lambda row: essence(replace(row, game=1) if isinstance(row, GameRow) else row),
    _subject,
    lambda row: (type(row), row.turn, row.source.place),
)
