"""What a row of Results may say besides who won."""

from rules.problems import Problem
from rules.rows import DRAW, PlayerId, Report
from sheets_sync.reading.rows import ParsedCells, RawRow
from sheets_sync.schema.declarations import Context
from sheets_sync.schema.people import CANCELLED, is_bye, is_nobody, mentioned_in, result_in
from sheets_sync.schema.text import fold

SCORES = ("score", "opponent_score")
_OF_A_PLAYED_GAME = (*SCORES, "dice", "massacre", "conceded", "tallies", "opponent_tallies")


def shows_play(raw: RawRow, context: Context) -> bool:
    """R4: whether the row has dice, a yes or a score, which no fixture has."""
    said = (raw.tried(field, context) for field in _OF_A_PLAYED_GAME if field in raw.cells)
    return any(value and value != (0, 0) for value in said)


def bye(raw: RawRow, context: Context) -> Problem | None:
    """A warning if the row says that there was nobody to play."""
    for field in ("opponent", "player", "winner"):
        value = raw.cells.get(field, "")
        if is_bye(value, context) or (field == "opponent" and is_nobody(value, context)):
            message = "A bye is not a game, so this row counts for nothing."
            remedy = "You can leave it or clear it. To reward a bye, use Adjustments."
            return raw.source.warning(field, message, remedy)
    return None


def half_a_game(raw: RawRow, context: Context) -> Problem | None:
    """A warning if the row has a Player, and nothing else that tells."""
    others = (column for column in raw.tab.columns if column.telling and column.field != "player")
    if any(raw.says_something(column, context) for column in others):
        return None
    message = "This row names no Opponent, so it counts for nothing."
    return raw.source.warning("opponent", message, "Fill in the game, or clear the row.")


def game_in_words(
    raw: RawRow, turn: int | None, context: Context
) -> tuple[Problem, set[PlayerId]] | None:
    """R4: the problem of a row with no players, whose text names two, and who those are."""
    read = (raw.header.places[field][0] for field in ("notes", "turn") if field in raw.cells)
    for place in (*read, *filter(raw.is_for_remarks, raw.unread)):
        if len(named := mentioned_in(raw.line[place], context)) > 1:
            report = raw.at(place).warning if turn is None else raw.at(place).error
            message = "This names two players, but the row has no Player or Opponent (R4)."
            return report(
                "", message, "Fill in the game. If it is a remark, clear its Turn."
            ), named
    return None


def cancelled(raw: RawRow) -> Problem | None:
    """R6: an error if the row's Notes, or a cell that is not read, calls its game off."""
    for_people = (c.field for c in raw.tab.columns if c.field == "notes" or c.kind is None)
    places = (place for field in for_people for place in raw.header.places.get(field, ()))
    for place in (*places, *raw.unread):
        value = raw.line.get(place)
        if isinstance(value, str) and fold(value).strip("()") in CANCELLED:
            return raw.at(place).error(
                "",
                "This says that the game is off, but it has a result (R6).",
                "To cancel it, type cancelled under Winner. If it counts, clear this cell.",
            )
    return None


def with_its_result(raw: RawRow, parsed: ParsedCells) -> ParsedCells:
    """C5, R4: the row with a scoreline shared out, and nothing left of a game that is off."""
    values, problems = dict(parsed.values), list(parsed.problems)
    if isinstance(values.get("score"), tuple):
        values["score"], theirs = values["score"]
        if values.setdefault("opponent_score", theirs) != theirs:
            message = "Score holds both scores, and Opponent score differs from the second (R4)."
            problems.append(raw.source.error("opponent_score", message, "Clear this cell."))
    if "winner" not in values:
        own, theirs = map(values.get, SCORES)
        is_off = result_in(raw.text("winner")) == "not played"
        # Between two, a pair of noughts is what a list of fixtures holds before they are played.
        if is_off or (issubclass(raw.tab.row, Report) and own == theirs == 0):
            dropped = _OF_A_PLAYED_GAME if is_off else SCORES
            values = {field: value for field, value in values.items() if field not in dropped}
        elif issubclass(raw.tab.row, Report) and own is not None and theirs is not None:
            leader = values.get("player" if own > theirs else "opponent")
            values["winner"] = DRAW if own == theirs else leader
    return parsed._replace(values=values, problems=problems)
