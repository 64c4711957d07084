"""What a row of Results may say besides who won."""

from rules.problems import Problem
from rules.rows import DRAW, Report
from sheets_sync.reading.raw_rows import RawRow
from sheets_sync.reading.rows import ParsedCells, says_something
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.people import is_bye, is_nobody

_SCORES = ("score", "opponent_score")


def bye(raw: RawRow, context: Context) -> Problem | None:
    """A warning if the row says that there was nobody to play."""
    for field in ("opponent", "player", "winner"):
        value = raw.cells.get(field, "")
        if is_bye(value, context) or (field == "opponent" and is_nobody(value, context)):
            return raw.source.warning(
                field,
                "A bye is not a game, so this row counts for nothing.",
                "You can leave it or clear it. To reward a bye, use Adjustments.",
            )
    return None


def half_a_game(raw: RawRow, tab: TabSchema, context: Context) -> Problem | None:
    """A warning if the row has a Player, and nothing else that tells."""
    others = (column for column in tab.columns if column.telling and column.field != "player")
    if any(says_something(raw, column, tab, context) for column in others):
        return None
    message = "This row names no Opponent, so it counts for nothing."
    return raw.source.warning("opponent", message, "Fill in the game, or clear the row.")


def without_idle_scores(raw: RawRow, tab: TabSchema) -> RawRow:
    """The row, with no line through scores that are not used."""
    if not (issubclass(tab.row, Report) and "winner" in raw.cells):
        return raw
    return raw._replace(struck=tuple(field for field in raw.struck if field not in _SCORES))


def with_scores_as_winner(
    raw: RawRow, tab: TabSchema, parsed: ParsedCells, context: Context
) -> ParsedCells:
    """A game between two keeps no scores. They decide it if Winner is blank, as in C5.

    Beside a Winner they matter only if they contradict it.
    """
    if raw.cells.keys().isdisjoint(_SCORES):
        return parsed
    values = dict(parsed.values)
    own, other = (values.pop(field, None) for field in _SCORES)
    leader = None
    # Two noughts are what a list of fixtures holds before they are played.
    if own is not None and other is not None and (own or other):
        leader = DRAW if own == other else values.get("player" if own > other else "opponent")
    if not says_something(raw, tab.column("winner"), tab, context):
        return parsed._replace(values=values | {"winner": leader})

    problems = [problem for problem in parsed.problems if not _is_about_a_score(problem, raw)]
    named = {values.get("winner"), leader}
    if len(named - {None, DRAW}) > 1 and not values.get("conceded"):
        problems.append(
            raw.source.warning(
                "winner",
                "The Winner has the lower score. The game counts as Winner says.",
                "If that is a slip, mend the Winner or the scores.",
            )
        )
    return parsed._replace(values=values, problems=problems)


def _is_about_a_score(problem: Problem, raw: RawRow) -> bool:
    return problem.column in map(raw.source.columns.get, _SCORES)
