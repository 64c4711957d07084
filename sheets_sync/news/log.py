"""The Log: every event as a sentence, newest turn first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rules.events import Event
from rules.inputs import Roster
from rules.words import turn_name
from sheets_sync.campaign.deadlines import date_and_time
from sheets_sync.drawing.blocks import Block
from sheets_sync.record.entries import (
    ClosingEntry,
    Correction,
    Entry,
    Override,
    Postponement,
    Reopening,
)
from sheets_sync.record.history import ClosedTurn, History
from sheets_sync.rulesets.wording import Reader
from sheets_sync.schema.common_settings import JobSettings

MOST_LINES = 20_000
"""The Log stops here, well within what campaign reads and what Google takes in good time."""
BY_JOB = "[automatic]"
_RULES = r"[ABCDGJM]\d\d?(?:, [A-Z]\d\d?)*"


def announcement(entry: Entry, job_settings: JobSettings) -> list[str]:
    """What everyone is told about an entry that is not a closing."""
    when, turn = date_and_time(entry.at, job_settings), turn_name(entry.turn)
    match entry:
        case Reopening():
            return [
                f"{when}: the organiser reopened {turn}. Its dice are public by now and will stay "
                "the same, so every row that changes is listed.",
                *entry.changed_rows,
            ]
        case Correction():
            return [
                f"{when}: the organiser corrected the campaign from {turn} on, with the same dice.",
                *entry.changed_rows,
                *entry.drift,
                *(f"Before: {text}" for text in entry.undone),
                *(f"After: {text}" for text in entry.instead),
            ]
        case Postponement() | Override():
            return [f"{when}: {entry.text}"]
    return []


class Log:
    """The Log tab. Under each heading, things are in the order in which they happened."""

    def __init__(
        self, entries: Sequence[Entry], history: History, job_settings: JobSettings
    ) -> None:
        self._history, self._job_settings = history, job_settings
        self._latest_notices: list[str] = []
        """Those since a turn last closed. Older ones sit with their turn."""
        self._notices: defaultdict[int, list[str]] = defaultdict(list)
        is_recent = True
        for entry in reversed(entries):
            is_recent = is_recent and not isinstance(entry, ClosingEntry)
            turn = min(entry.turn, history.state.turn)
            notices = self._latest_notices if is_recent else self._notices[turn]
            notices += map(_with_rules_named, announcement(entry, job_settings))

    def blocks(self) -> list[Block]:
        blocks = [Block("Notices, the latest first", self._latest_notices[:MOST_LINES])]
        room = MOST_LINES - len(blocks[0].notes)
        for turn in range(self._history.state.turn, -1, -1):
            for block in self._blocks_of(turn):
                blocks.append(block._replace(notes=block.notes[: max(0, room)]))
                room -= len(block.notes)
            if room < 0:
                blocks.append(self._left_out(turn))
                break
        if self._history.ruleset:
            note = f"{BY_JOB} marks what was chosen for someone who had not."
            blocks.insert(0, Block(notes=[note]))
        return [block for block in blocks if block.notes]

    def _blocks_of(self, turn: int) -> Iterator[Block]:
        name, closings = turn_name(turn), self._history.closings
        yield Block(f"Notices about {name}", self._notices[turn])
        if turn < len(closings):
            closing = list(self._closing(closings[turn]))
            yield Block(f"Turn {turn} closes" if turn else "Set-up", closing)
        roster = self._history.roster_in(turn)
        during = list(_sentences(self._history.interim_events(turn), turn, roster))
        yield Block(f"During {name}" if turn else "The draft", during)
        if turn:
            opening = _sentences(closings[turn - 1].events, turn, closings[turn - 1].roster)
            yield Block(f"Turn {turn} opens", [*opening, *self._promise(turn)])

    def _left_out(self, turn: int) -> Block:
        """What stands in for the rest of this turn and all earlier ones. Their keys stay."""
        notes = [
            f"The Log stops at {MOST_LINES:,} lines, so the rest of {turn_name(turn)} and all "
            "before it are left out. Nothing is lost. On a copy of this workbook, `campaign news "
            "BOOK --turn N` tells any turn, and `campaign verify BOOK` checks every roll."
        ]
        for closed in reversed(self._history.closings[: turn + 1]):
            notes += [self._key_line(closed.entry), *self._promise(closed.entry.turn)]
        return Block("Earlier turns", notes)

    def _closing(self, closed: ClosedTurn) -> Iterator[str]:
        closing = closed.entry
        yield self._key_line(closing)
        yield from closing.changes
        yield from map(_with_rules_named, closing.skipped)
        yield from _sentences(closed.events, closing.turn, closed.roster)
        for problem in (noted.problem for noted in closing.warnings):
            yield f"Warning, {problem.cell}: {_with_rules_named(problem.message)}"

    def _key_line(self, closing: ClosingEntry) -> str:
        deed = f"Turn {closing.turn} closed" if closing.turn else "Set-up was done"
        when = date_and_time(closing.at, self._job_settings)
        return f"{deed} on {when}, with the key {closing.key}. {_cited('D4')}"

    def _promise(self, turn: int) -> Iterator[str]:
        if key_hash := self._history.key_hashes.get(turn):
            yield f"Turn {turn}'s key has the SHA-256 {key_hash}. {_cited('D4')}"


def _sentences(events: Iterable[Event], turn: int, roster: Roster) -> Iterator[str]:
    reader = Reader(roster, is_log=True)
    for event in events:
        if event.wording and event.turn == turn:
            rule = f" {_cited(event.rule)}" if event.rule else ""
            yield reader.say(event.wording) + rule + (f" {BY_JOB}" if event.by_job else "")


def _cited(rules: str) -> str:
    """A rule's citation, such as "(rule D3)", since a bare D3 looks like a tile."""
    return f"({'rules' if ',' in rules else 'rule'} {rules})"


def _with_rules_named(text: str) -> str:
    return re.sub(rf"\(({_RULES})\)(?=\.|$| \[)", lambda found: _cited(found[1]), text)


def without_rule_numbers(text: str) -> str:
    """The Log and Problems cite the rules. To a player on a phone, "(G4)" looks like a tile."""
    return re.sub(rf" \(rules? [^()]*\)| \({_RULES}\)(?=\.)", "", text)
