"""The Log: every event as a sentence, newest turn first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rules.events import Event
from rules.words import turn_name
from sheets_sync.deadlines import day_of
from sheets_sync.record.entries import Closing, Correction, Entry, Override, Postponement, Reopening
from sheets_sync.record.history import History
from sheets_sync.tabs.common import Calendar
from sheets_sync.views.blocks import Block

BY_JOB = "[job's choice]"


def sentence(event: Event) -> str:
    return f"{event.text}{f' ({event.rule})' * bool(event.rule)}{f' {BY_JOB}' * event.by_job}"


def announcement(entry: Entry, calendar: Calendar) -> list[str]:
    """What everyone is told about an entry that is not a closing."""
    when, turn = day_of(entry.at, calendar), turn_name(entry.turn)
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
                *(f"Before: {text}" for text in entry.undone),
                *(f"After: {text}" for text in entry.instead),
            ]
        case Postponement() | Override():
            return [f"{when}: {entry.text}"]
    return []


def log_blocks(entries: Sequence[Entry], history: History, calendar: Calendar) -> list[Block]:
    """Within a turn, in the order that things happened."""
    turns: defaultdict[int, list[str]] = defaultdict(list)
    standing = {closed.entry.turn: closed for closed in history.closings}
    last_turn = history.state.turn
    announced: defaultdict[int, list[str]] = defaultdict(list)
    for entry in entries:
        announced[min(entry.turn, last_turn)] += announcement(entry, calendar)
    for turn in range(last_turn + 1):
        if turn and turn in history.key_hashes:
            turns[turn].append(f"This turn's key has the SHA-256 {history.key_hashes[turn]}. (D4)")
        turns[turn] += announced[turn]
        if closed := standing.get(turn):
            turns[turn] += _closing_lines(closed.entry, calendar)
            for event in closed.events:
                if event.text:
                    turns[min(event.turn, last_turn)].append(sentence(event))
            turns[turn] += (
                f"Warning, {n.problem.cell}: {n.problem.message}" for n in closed.entry.warnings
            )
    key = Block(
        notes=[f"{BY_JOB} marks a choice that the job made for someone who had given none."]
    )
    return [key] * bool(standing) + [
        Block(turn_name(turn).capitalize() + " (open)" * (turn not in standing), turns[turn])
        for turn in sorted(turns, reverse=True)
        if turns[turn]
    ]


def _closing_lines(closing: Closing, calendar: Calendar) -> Iterator[str]:
    verb = "closed" if closing.turn else "was done"
    yield (
        f"{turn_name(closing.turn).capitalize()} {verb} on {day_of(closing.at, calendar)}, "
        f"with the key {closing.key}. (D4)"
    )
    yield from closing.changes
    yield from closing.skipped
