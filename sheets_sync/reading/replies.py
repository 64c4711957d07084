"""Replies by mail as a source of rows: which of those that are kept count, and reading them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from rules.problems import Problem, Source
from rules.rows import GameRow, Order, Tile, TurnRow
from rules.words import grouped
from sheets_sync.books.own_tabs import FIRST_FREE_ROW, REPLIES
from sheets_sync.books.table import Table, Value
from sheets_sync.reading.turns import ParsedRow, TurnReader
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.entries import MailedGame, MailedRow
from sheets_sync.record.history import History
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.people import result_in

MAILED_ORDERS = "[secret] Replies"
"""Stands for a tab in the source of an order that came by mail."""
FIRST_ROW = FIRST_FREE_ROW + 2
"""Of the games on the Replies tab, below a note and the titles."""
Fate = Literal["counts", "disputes", "replaced", "taken back", "overruled"]

_CELL = re.compile(rf"{REPLIES}![A-Z]+(\d+)")
SEND_AGAIN = (
    "A player who is wrong sends their report again; or the organiser types the game on Results, "
    "which overrules every reply."
)


def read_rows(
    rows: Sequence[MailedRow],
    tab: TabSchema,
    reader: TurnReader,
    title: str,
    fields: Sequence[str] = (),
) -> list[ParsedRow]:
    """Rows that came by mail, read as if they stood on a tab of this title, with these columns."""
    fields = fields or fields_shown(rows, tab)
    titles = {column.field: column.title for column in tab.columns}
    places = {field: place for place, field in enumerate(fields, 1) if field in titles}
    table = Table(title, {FIRST_ROW - 1: {place: titles[f] for f, place in places.items()}})
    for row in rows:
        cells: dict[str, Value] = {**row.cells, "turn": row.turn}
        table.rows[row.number] = {place: cells[f] for f, place in places.items() if f in cells}
    return reader.read_table(table, tab)


def fields_shown(rows: Sequence[MailedRow], tab: TabSchema) -> list[str]:
    """The columns of the Replies tab, so that a problem's cell can be found there."""
    used = {field for row in rows for field in row.cells}
    others = [column.field for column in tab.columns if column.field in used]
    required = [column.field for column in tab.columns if column.required]
    return list(dict.fromkeys([*required, "came", "fate", *others]))


def is_mailed_order(place: Problem | Source) -> bool:
    return place.tab == MAILED_ORDERS


def as_fits_its_source(problem: Problem, history: History) -> Problem:
    """The problem, allowing for a row that came by mail and so has no cell to mend."""
    if is_mailed_order(problem):
        return problem._replace(level="warning")
    if problem.tab != REPLIES:
        return problem
    senders = {game.number: game.cells["player"] for game in history.mailed_games}
    message = _CELL.sub(lambda cell: f"the reply of {senders.get(int(cell[1]))}", problem.message)
    problem = problem._replace(message=message[0].upper() + message[1:])
    return problem._replace(remedy=SEND_AGAIN) if problem.is_error else problem


def is_one_game(game: MailedGame, other: MailedGame | GameRow) -> bool:
    """G1: whether two reports are of the same game.

    A report has a `stake` only if a game was arranged for that tile. Any other Stake may be a slip
    or its mending, so it takes a Game number to make a further game.
    """
    stake = other.stake if isinstance(other, MailedGame) else other.played_for
    return _meeting(game) == _meeting(other) and len({game.stake, stake} - {None}) < 2


def stake_of(game: MailedGame, parsed: ParsedWorkbook) -> Tile | None:
    """The tile that a report says was played for, whether that was arranged or not."""
    fields = (column.field for column in tab_of(parsed, GameRow).columns if column.is_the_stake)
    return game.stake or next(map(game.cells.get, fields), None)


def fates(games: Sequence[MailedGame], parsed: ParsedWorkbook) -> dict[int, Fate]:
    """What has become of each report, by its number."""
    fate_of: dict[int, Fate] = {}
    standing: defaultdict[object, list[MailedGame]] = defaultdict(list)
    for game in sorted(games, key=lambda game: game.arrived):
        meeting = standing[_meeting(game)]
        fate_of |= _upon(game, [other for other in meeting if is_one_game(game, other)])
        meeting[:] = [g for g in (*meeting, game) if fate_of[g.number] in ("counts", "disputes")]
    for row in _settled_on_results(parsed):
        results = [game for game in standing[_meeting(row)] if game.says != "challenge"]
        # R3: on Results, another Stake is another game.
        fitting = [g for g in results if len({stake_of(g, parsed), row.played_for} - {None}) < 2]
        overruled = (game for game in results if any(is_one_game(game, g) for g in fitting))
        fate_of |= {game.number: "overruled" for game in overruled}
    return fate_of


def _upon(game: MailedGame, standing: Sequence[MailedGame]) -> dict[int, Fate]:
    """The fate of a new report, and of those that it ends among the standing ones of its game."""
    own = [g for g in standing if g.player == game.player and g.says != "challenge"]
    if game.says != "not played":
        ended = own if game.says == "result" else []
        return {**{g.number: "replaced" for g in ended}, game.number: "counts"}
    results = [g for g in standing if g.says == "result"]
    if results and all(g.player != game.player for g in results):
        return {**{g.number: "replaced" for g in own}, game.number: "disputes"}
    ended = own or [g for g in standing if g.player == game.player]
    if len(results) == 1:  # nothing is left to dispute
        ended += [g for g in standing if g.says == "not played"]
    return {g.number: "taken back" for g in (*ended, game)}


def _meeting(game: MailedGame | GameRow) -> object:
    return game.turn, frozenset(game.players), game.game


def _settled_on_results(parsed: ParsedWorkbook) -> Iterator[GameRow]:
    """The workbook's rows that give a result, or say that there is none: no bare fixture."""
    called_off = {
        raw.source.place
        for tab in parsed.tabs_read.values()
        for raw in tab.rows
        if "winner" in raw.cells and result_in(str(raw.cells["winner"])) == "not played"
    }
    for row in (each.row for each in parsed.rows if each.source.tab != REPLIES):
        if isinstance(row, GameRow) and (row.is_played or row.source.place in called_off):
            yield row


def with_mailed_games(parsed: ParsedWorkbook, history: History) -> ParsedWorkbook:
    """Adds the reports by mail that count."""
    if not history.mailed_games:
        return parsed
    games, tab = history.mailed_games, tab_of(parsed, GameRow)
    fate_of = fates(games, parsed)
    counting = {game.number: game for game in games if fate_of[game.number] == "counts"}
    standing = grouped((g for g in games if fate_of[g.number] in ("counts", "disputes")), _meeting)
    reader, rows = TurnReader(parsed.today, history), list(parsed.rows)
    for row in read_rows(list(counting.values()), tab, reader, REPLIES, fields_shown(games, tab)):
        game = counting[row.source.row]
        rivals = (other for other in standing[_meeting(game)] if is_one_game(game, other))
        disputes = filter(None, (_dispute(game, other, parsed) for other in rivals))
        errors = [row.source.error("winner", message, "") for message in disputes]
        rows.append(row._replace(row=None, problems=errors[:1]) if errors else row)
    return replace(parsed, rows=rows)


def _dispute(game: MailedGame, other: MailedGame, parsed: ParsedWorkbook) -> str:
    """What another report of a game has against this one, that the rules would not notice."""
    if game.says != "result" or other.says == "challenge" or other is game:
        return ""
    reported, name = f"{game.cells['player']} has reported this game", other.cells["player"]
    if other.says == "not played":
        return f"{reported}, but {name} says that it was not played (G1)."
    ours, theirs = stake_of(game, parsed), stake_of(other, parsed)
    if not (ours and theirs) or ours == theirs:
        return ""
    return (
        f"{reported} for {ours}, but {name} for {theirs} (G1). If there were two games, agree on "
        "the first, and send the second with the line “Game: 2”."
    )


def with_mailed_orders(
    orders: Sequence[MailedRow], parsed: ParsedWorkbook, history: History
) -> ParsedWorkbook:
    """Adds these orders by mail, which are for turns that are still to close."""
    reader, tab = TurnReader(parsed.today, history), tab_of(parsed, Order)
    mailed = read_rows(orders, tab, reader, MAILED_ORDERS)
    for each in mailed:  # an order that has turned faulty since it was answered holds nothing
        each.problems[:] = [as_fits_its_source(problem, history) for problem in each.problems]
    sent = {(MAILED_ORDERS, order.number): order.arrived for order in orders}
    # For one choice the later order wins, so those that a form has stamped are dealt in.
    senders = {(order.player, order.turn) for order in orders}
    others = []
    for each in parsed.rows:
        row = each.row
        if isinstance(row, Order) and row.sent and (row.player, row.turn) in senders:
            sent[row.source.place] = row.sent
            mailed.append(each)
        else:
            others.append(each)
    mailed.sort(key=lambda each: sent[each.source.place])
    return replace(parsed, rows=[*others, *mailed])


def tab_of(parsed: ParsedWorkbook, kind: type[TurnRow]) -> TabSchema:
    return next(tab for tab in parsed.ruleset.turn_tabs if issubclass(tab.row, kind))
