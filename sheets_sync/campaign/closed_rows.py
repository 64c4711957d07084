"""Rows of a closed turn that are no longer as they were when it closed."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import MISSING, fields, replace
from itertools import dropwhile
from typing import NamedTuple

from rules.inputs import Roster
from rules.rows import EVERY_TURN, GameRow, Order, Player, Row, TurnRow
from sheets_sync.reading.rows import describe, essence
from sheets_sync.reading.sources import is_secret
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.contract import Setup


class ThenAndNow(NamedTuple):
    """A row then and now. One of the two is missing if it was added or deleted."""

    kind: type[TurnRow]
    then: TurnRow | None
    now: TurnRow | None

    @property
    def differs(self) -> bool:
        """Whether the row has been added, deleted or changed."""
        if not (self.then and self.now):
            return True
        return self.then != self.now and essence(self.then) != essence(self.now)

    @property
    def changed_fields(self) -> set[str]:
        """The optional fields that differ. In a missing row, they are all blank."""
        optional = (f for f in fields(self.kind) if f.compare and f.default is not MISSING)
        return {
            f.name
            for f in optional
            if getattr(self.then, f.name, f.default) != getattr(self.now, f.name, f.default)
        }

    @property
    def changes_for_next_turn(self) -> set[str]:
        """Those of them that are carried out as the next turn opens."""
        kind = self.kind
        return self.changed_fields & kind.FOR_NEXT_TURN if issubclass(kind, Order) else set()

    @property
    def only_opens_next_turn(self) -> bool:
        """Whether the change bears only on how the next turn opened, which a correction keeps."""
        if self.changes_for_next_turn:
            return self.changed_fields == self.changes_for_next_turn
        return any(map(opens_next_turn, filter(None, (self.then, self.now))))


def match_rows(then: Sequence[TurnRow], today: Sequence[TurnRow]) -> list[ThenAndNow]:
    """Each row then and now, in the closing's order, so that sorting a tab changes nothing.

    Standing orders are left out: they are meant to be changed between turns.
    """
    recorded = [row for row in then if row.turn != EVERY_TURN]
    unmatched = dict(enumerate(row for row in today if row.turn != EVERY_TURN))
    if recorded == list(unmatched.values()):  # as nearly always, and much quicker to tell
        return [ThenAndNow(type(row), row, unmatched[place]) for place, row in enumerate(recorded)]
    partners: dict[int, TurnRow] = {}
    fixtures_last = sorted(enumerate(recorded), key=lambda each: _is_a_fixture(each[1]))
    for likeness in (_essence_and_notes, essence, _essence_but_game, _subject, _place):
        waiting: defaultdict[object, deque[int]] = defaultdict(deque)
        for number, row in unmatched.items():
            waiting[likeness(row)].append(number)
        for place, row in fixtures_last:
            if place not in partners and (alike := waiting[likeness(row)]):
                partners[place] = unmatched.pop(alike.popleft())
    played = {_subject(row) for row in recorded if isinstance(row, GameRow) and row.is_played}
    matches = [
        ThenAndNow(type(row), row, partners.get(place))
        for place, row in enumerate(recorded)
        # G2: an unplayed game counted for nothing, so it may be deleted or carried over freely.
        if place in partners or not _is_a_fixture(row) or _subject(row) in played
    ]
    return matches + [ThenAndNow(type(row), None, row) for row in unmatched.values()]


def changed_rows(closed: ClosedTurn, matches: Sequence[ThenAndNow], roster: Roster) -> list[str]:
    """A sentence for each row that differs, for the Log and for mail."""
    sentences = []
    for kind, then, now in (match for match in matches if match.differs):
        tab = closed.ruleset.tabs_by_row[kind]
        was, has = (describe(row, tab, roster) if row else "" for row in (then, now))
        if then and now:
            sentences.append(f"Changed in {tab.title}: [{was}] became [{has}].")
        elif isinstance(then, GameRow) and then.late:
            sentences.append(f"No longer a late game in turn {then.closing}: [{was}].")
        else:
            sentences.append(
                f"{'Added to' if now else 'Deleted from'} {tab.title}: [{has or was}]."
            )
    return sentences


def match_today(closed: ClosedTurn, parsed: Sequence[ParsedRow]) -> list[ThenAndNow]:
    """The turn's rows then, beside the sound ones among these, which are its rows today."""
    return match_rows(closed.rows_of(TurnRow), [each.row for each in parsed if each.row])


def rows_to_correct(closed: ClosedTurn, parsed: Sequence[ParsedRow]) -> list[TurnRow]:
    """What a correction goes by: today's rows in the old order, and the old standing orders."""
    rows = [row for row in closed.rows_of(TurnRow) if row.turn == EVERY_TURN]
    matches = match_today(closed, [each for each in parsed if closed.knows(each.mentioned)])
    rows += [match.now for match in matches if match.now]
    # M8: secret orders are read last, with any that a form had sent after one by mail.
    orders = (match.now for match in matches if match.now and isinstance(match.then, Order))
    last = {row.source.place for row in dropwhile(lambda row: not is_secret(row.source), orders)}
    return sorted(rows, key=lambda row: is_secret(row.source) or row.source.place in last)


def setup_to_correct(closed: ClosedTurn, parsed: Sequence[ParsedRow], today: Setup) -> Setup:
    """The set-up of the time, but for a Last turn that shut out a game and has been mended."""
    turn = closed.entry.turn
    games = (each.row for each in parsed if isinstance(each.row, GameRow))
    in_games = {player for game in games for player in game.players}
    still_there = {p.id: p for p in today.of(Player) if p.id in in_games and p.plays_in(turn)}

    def mended(row: Row) -> Row:
        if isinstance(row, Player) and row.id in still_there and not row.plays_in(turn):
            return replace(row, last_turn=still_there[row.id].last_turn)
        return row

    return Setup(closed.setup.settings, list(map(mended, closed.setup.rows)))


def opens_next_turn(row: TurnRow) -> bool:
    """Whether the row is for the opening of the next turn, which even a correction keeps."""
    return row.closing < row.turn


def _subject(row: TurnRow) -> object:
    """Whom a row is about."""
    if isinstance(row, GameRow):
        return type(row), row.turn, frozenset(row.players)
    return type(row), getattr(row, "player", None), getattr(row, "subject", None)


def _is_a_fixture(row: TurnRow) -> bool:
    return isinstance(row, GameRow) and not row.is_played


def _essence_and_notes(row: TurnRow) -> object:
    return essence(row), getattr(row, "notes", "")


def _essence_but_game(row: TurnRow) -> object:
    return essence(replace(row, game=1) if isinstance(row, GameRow) else row)


def _place(row: TurnRow) -> object:
    return type(row), row.turn, row.source.place
