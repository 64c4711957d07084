"""Reading the Dispatches tab."""

import zlib
from collections.abc import Iterator, Mapping

from rules.problems import Problem
from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.record.entries import ClosingEntry
from sheets_sync.schema.common_tabs import DISPATCHES
from sheets_sync.schema.declarations import Context


def dispatch_marks(dispatches: Mapping[int, str], through: int) -> dict[int, list[str]]:
    """What the Record keeps of those up to this turn, so as to know later which are new."""
    sent = {turn: text for turn, text in dispatches.items() if turn <= through}
    return {turn: list(map(_mark, text.split("\n\n"))) for turn, text in sent.items()}


def added_late(
    dispatches: Mapping[int, str], earlier: ClosingEntry, closing: ClosingEntry
) -> Iterator[str]:
    """R10: the paragraphs added between two closings, for turns that had opened by then.

    One that has only been reworded is not among them.
    """
    if earlier.dispatches is None or closing.dispatches is None:
        return
    for turn, marks in sorted(closing.dispatches.items()):
        before = earlier.dispatches.get(turn, [])
        if turn <= closing.turn and len(marks) > len(before):
            added = [mark for mark in marks if mark not in before][len(before) - len(marks) :]
            yield from (p for p in dispatches.get(turn, "").split("\n\n") if _mark(p) in added)


def _mark(paragraph: str) -> str:
    return f"{zlib.crc32(paragraph.encode(errors='replace')):08x}"


def read_dispatches(
    input_tabs: InputTabs, context: Context, open_turn: int
) -> tuple[dict[int, str], list[Problem]]:
    """The text for each turn, and the tab's faults.

    These are only warnings, since a club may have had a tab of this name for its own use.
    """
    try:
        found = input_tabs.read_as(DISPATCHES)
    except Unusable:
        found = []
    if not (found and found[0].rows):  # it is empty, or has no such header and is the club's own
        return {}, []
    raws, problems = found[0].rows, list(found[0].faults)
    last_turn = context.settings["turns"]
    paragraphs: dict[int, list[str]] = {}
    for raw in (raw for raw in raws if not raw.is_leftover(context)):
        parsed = raw.parse(context)
        is_published = parsed.values.get("turn", 0) <= open_turn
        if not is_published and (struck := raw.crossed_out(context)):
            parsed.problems.append(struck._replace(message=f"{struck.message} It is not sent."))
        if parsed.is_sound and "text" in parsed.values:
            turn = parsed.values["turn"]
            paragraphs.setdefault(turn, []).append(parsed.values["text"])
            if turn >= open_turn and len(raw.text("text")) > limits.CELL_CHARACTERS:
                message = f"Only the first {limits.CELL_CHARACTERS:,} characters of this are sent."
                remedy = "Move the rest to another row, with the same Turn."
                problems.append(raw.source.warning("text", message, remedy))
            if turn > max(last_turn, open_turn) + 1:  # the turn after the last heads the final news
                message = f"This is never sent, as the campaign ends with turn {last_turn}."
                problems.append(raw.source.warning("turn", message, "Change its Turn."))
        elif not raw.is_above_header:
            problems += parsed.problems
    texts = {turn: "\n\n".join(pieces) for turn, pieces in paragraphs.items()}
    return texts, [problem._replace(level="warning") for problem in problems]
