"""A made-up club that types into a real workbook, for the demo and the benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import openpyxl

from rules.rows import GameRow
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.delivery.mail.mailbox import Envelope, Mailbox, Seen
from sheets_sync.rulesets.styles_contract import TypedRow, TypedValue
from sheets_sync.schema.declarations import field_name

_DRAWS = 0.1
_NOTE_SIZE = (300, 120)


class PretendMailbox(Mailbox):
    """The made-up organiser's, which is on no server."""

    def __init__(self) -> None:
        self.seen = {}
        self._texts: dict[Envelope, str] = {}

    def deliver(self, subject: str, text: str, at: int) -> None:
        number = len(self._texts)
        self._texts[Envelope("INBOX", number, str(number), subject, at, True)] = text

    def search(self, word: str, since: int, seen: Seen) -> list[Envelope]:
        return list(self._texts)

    def texts(self, envelopes: Sequence[Envelope], word: str) -> dict[Envelope, str]:
        return {envelope: self._texts[envelope] for envelope in envelopes}


def made_up_results(campaign: Campaign, games_each: int, random: Random) -> list[TypedRow]:
    """The rows of Results for the open turn. A play-off has no draws, so that it ends."""
    pretend_results, state = campaign.ruleset.forecaster().pretend_results, campaign.state
    taken = {row.identity for row in campaign.inputs.of(GameRow) if row.is_played}
    rows = []
    for game in pretend_results(state, campaign.inputs, games_each, random):
        if isinstance(game, GameRow):
            while game.identity in taken:  # or G1 would take a rematch for a second report
                game = replace(game, game=game.game + 1)
            taken.add(game.identity)
            rows.append(_as_typed(game, campaign))
    for row in rows:
        if state.phase == "open" and "Score" not in row and random.random() < _DRAWS:
            row["Winner"] = "draw"
    return [*rows]


def _as_typed(game: GameRow, campaign: Campaign) -> dict[str, TypedValue]:
    fields, name = vars(game), campaign.inputs.roster.name
    row: dict[str, TypedValue] = {"Turn": game.turn}
    for title in ("Player", "Opponent", "Winner"):
        who = fields[title.lower()]
        row[title] = name(who) if isinstance(who, str) else ", ".join(map(name, who))
    for title in ("Score", "Opponent score", "Stake"):
        if (value := fields.get(field_name(title))) is not None:
            row[title] = value
    row.update(game.own_cells())
    return row | {"Game": game.game} if game.game > 1 else row


def type_in(path: Path, rows_by_tab: Mapping[str, Sequence[TypedRow]]) -> None:
    """Stands in for people's spreadsheet program. The job itself never saves this way."""
    workbook = openpyxl.load_workbook(path)
    for title, rows in rows_by_tab.items():
        header = [str(cell.value) for cell in workbook[title][1]]
        for row in rows:
            workbook[title].append([row.get(column) for column in header])
    for sheet in workbook.worksheets:
        for cell in sheet[1]:
            if cell.comment:  # openpyxl forgets how big they were
                cell.comment.width, cell.comment.height = _NOTE_SIZE
    workbook.save(path)
