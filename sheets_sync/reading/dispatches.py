"""Reading the Dispatches tab."""

from rules.problems import Problem
from sheets_sync.base.errors import Unusable
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.rows import crossed_out, is_leftover, parse
from sheets_sync.schema.common_tabs import DISPATCHES
from sheets_sync.schema.declarations import Context


def read_dispatches(
    input_tabs: InputTabs, context: Context, open_turn: int
) -> tuple[dict[int, str], list[Problem]]:
    """The text for each turn, and the tab's faults.

    These are only warnings, since a club may have had a tab of this name for its own use.
    """
    problems: list[Problem] = []
    try:
        tables = list(input_tabs.tables(DISPATCHES))
    except Unusable:
        return {}, []
    raws = [raw for table in tables for raw in input_tabs.raw_rows(table, DISPATCHES, problems)]
    if not raws:  # it is empty, or it has no such header and is the club's own
        return {}, []
    last_turn = context.settings["turns"]
    paragraphs: dict[int, list[str]] = {}
    for raw in raws:
        if is_leftover(raw, DISPATCHES, context):
            continue
        parsed = parse(raw, DISPATCHES, context)
        is_published = parsed.values.get("turn", 0) <= open_turn
        if not is_published and (struck := crossed_out(raw, DISPATCHES, context)):
            parsed.problems.append(struck._replace(message=f"{struck.message} It is not sent."))
        if parsed.is_sound and "text" in parsed.values:
            turn = parsed.values["turn"]
            paragraphs.setdefault(turn, []).append(parsed.values["text"])
            if turn > max(last_turn, open_turn) + 1:  # the turn after the last heads the final news
                message = f"This is never sent, as the campaign ends with turn {last_turn}."
                problems.append(raw.source.warning("turn", message, "Change its Turn."))
        elif not raw.is_above_header:
            problems += parsed.problems
    texts = {turn: "\n\n".join(pieces) for turn, pieces in paragraphs.items()}
    return texts, [problem._replace(level="warning") for problem in problems]
