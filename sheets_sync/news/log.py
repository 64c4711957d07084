"""The Log: every event as a sentence, newest turn first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rules.events import Event
from rules.inputs import Roster
from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import date_and_time
from sheets_sync.drawing.blocks import Block
from sheets_sync.record import entries
from sheets_sync.rulesets.wording import Reader
from sheets_sync.schema.common_settings import JobSettings

MOST_LINES = 20_000
"""The Log stops here, well within what campaign reads and what Google takes in good time."""
BY_JOB = "[automatic]"
_RULES = r"[ABCDGJM]\d\d?(?:, [A-Z]\d\d?)*"


def announcement(entry: entries.Entry, job_settings: JobSettings) -> list[str]:
    """What everyone is told about an entry that is not a closing."""
    when, turn = date_and_time(entry.at, job_settings), turn_name(entry.turn)
    match entry:
        case entries.Reopening():
            return [
                f"{when}: the organiser reopened {turn}. Its dice are public by now and will stay "
                "the same, so every row that changes is listed.",
                *entry.changed_rows,
            ]
        case entries.Correction():
            return [
                f"{when}: the organiser corrected the campaign from {turn} on, with the same dice.",
                *entry.changed_rows,
                *entry.drift,
                *(f"Before: {text}" for text in entry.undone),
                *(f"After: {text}" for text in entry.instead),
            ]
        case entries.Postponement() | entries.Override():
            return [f"{when}: {entry.text}"]
    return []


def log_blocks(campaign: Campaign) -> list[Block]:
    """The Log tab. Under each heading, things are in the order in which they happened."""
    history, latest = campaign.history, list[str]()
    notices: defaultdict[int, list[str]] = defaultdict(list)
    is_recent = True
    for entry in reversed(campaign.record.entries):
        # Those from before a turn last closed sit with their turn.
        is_recent = is_recent and not isinstance(entry, entries.ClosingEntry)
        texts = latest if is_recent else notices[min(entry.turn, history.state.turn)]
        texts += map(_with_rules_named, announcement(entry, campaign.job_settings))

    key = [f"{BY_JOB} marks what was chosen for someone who had not."] if history.ruleset else []
    blocks = [Block(notes=key), Block("Notices, the latest first", latest[:MOST_LINES])]
    room = max(0, MOST_LINES - len(latest))
    for turn in range(history.state.turn, -1, -1):
        parts = {f"Notices about {turn_name(turn)}": notices[turn], **_parts_of(turn, campaign)}
        for heading, lines in parts.items():
            blocks.append(Block(heading, lines[: max(0, room)]))
            room -= len(lines)
        if room < 0:
            blocks.append(_left_out(turn, campaign))
            break
    return [block for block in blocks if block.notes]


def _parts_of(turn: int, campaign: Campaign) -> dict[str, list[str]]:
    """A turn's lines under their headings, the latest part first."""
    history, parts = campaign.history, {}
    if turn < len(history.closings):
        closed = history.closings[turn]
        warnings = (noted.problem for noted in closed.entry.warnings)
        parts[f"Turn {turn} closes" if turn else "Set-up"] = [
            _key_line(closed.entry, campaign),
            *closed.entry.changes,
            *map(_with_rules_named, closed.entry.skipped),
            *_sentences(closed.events, turn, closed.roster),
            *(f"Warning, {each.cell}: {_with_rules_named(each.message)}" for each in warnings),
        ]
    during = _sentences(history.interim_events(turn), turn, history.roster_in(turn))
    parts[f"During turn {turn}" if turn else "The draft"] = list(during)
    if turn:
        before = history.closings[turn - 1]
        opening = _sentences(before.events, turn, before.roster)
        parts[f"Turn {turn} opens"] = [*opening, *_promise(turn, campaign)]
    return parts


def _left_out(turn: int, campaign: Campaign) -> Block:
    """What stands in for the rest of this turn and all earlier ones. Their keys stay."""
    notes = [
        f"The Log stops at {MOST_LINES:,} lines, so the rest of {turn_name(turn)} and all before "
        "it are left out. Nothing is lost. On a copy of this workbook, `campaign news BOOK --turn "
        "N` tells any turn, and `campaign verify BOOK` checks every roll."
    ]
    for closed in reversed(campaign.history.closings[: turn + 1]):
        notes += [_key_line(closed.entry, campaign), *_promise(closed.entry.turn, campaign)]
    return Block("Earlier turns", notes)


def _key_line(closing: entries.ClosingEntry, campaign: Campaign) -> str:
    deed = f"Turn {closing.turn} closed" if closing.turn else "Set-up was done"
    when = date_and_time(closing.at, campaign.job_settings)
    return f"{deed} on {when}, with the key {closing.key}. {_cited('D4')}"


def _promise(turn: int, campaign: Campaign) -> Iterator[str]:
    if key_hash := campaign.history.key_hashes.get(turn):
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
