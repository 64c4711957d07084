"""`campaign demo`: a made-up club types its results, and the real job does the rest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from random import Random
from time import time

import openpyxl

from rules.words import counted
from sheets_sync.books import open_book
from sheets_sync.campaign import Campaign
from sheets_sync.errors import NeedsMending
from sheets_sync.files import write_atomically
from sheets_sync.job.run import Options, run
from sheets_sync.job.saving import Edition
from sheets_sync.mail.post import Post
from sheets_sync.ruleset import AnyRuleSet
from sheets_sync.template.create import create_book

_GAMES_EACH = 3
_WEEKS_AGO = 7
_WEEK = 7 * 24 * 60 * 60
_NOTE_SIZE = (300, 120)

Rows = Sequence[Mapping[str, str | int]]


def play(ruleset: AnyRuleSet, folder: Path) -> Iterator[str]:
    """Yields a line about each turn. The campaign lies in the past, so that it can end."""
    path = folder / f"{ruleset.key}.xlsx"
    create_book(open_book(str(path)), ruleset, radius=3, example=True)
    _type_in(path, {}, first_deadline=date.today() - timedelta(weeks=_WEEKS_AGO - 1))
    post, chance = Post(folder / "mail" / ruleset.key), Random()

    def run_job(now: float) -> Campaign:
        result = run(open_book(str(path)), Options(now=int(now), post=post))
        if not result.closings:
            reason = result.stopped.reason if result.stopped else ""
            raise NeedsMending(f"{path} was changed while the demo was playing it. {reason}")
        return result.campaign

    campaign = run_job(time() - _WEEKS_AGO * _WEEK)
    yield f"\n{ruleset.title}: {len(campaign.active_players)} players are set up in {path}."
    while campaign.deadline:
        results = _results(campaign, chance)
        _type_in(path, {"Results": results, "Orders": ruleset.example_orders(campaign.state.turn)})
        yield f"  {campaign.stage.capitalize()}: {counted(len(results), 'game')}."
        campaign = run_job(campaign.deadline.timestamp() + 60)
    write_atomically(folder / f"{ruleset.key}.png", Edition(campaign).picture)
    yield f"  {' '.join(campaign.views.result())}"


def _results(campaign: Campaign, chance: Random) -> Rows:
    name, state = campaign.inputs.roster.name, campaign.state
    meetings: Counter[frozenset[str]] = Counter()
    rows: list[dict[str, str | int]] = []
    for pair in campaign.ruleset.likely_games(state, campaign.inputs, _GAMES_EACH, chance):
        one, other = map(name, pair)
        winner = (
            "draw"
            if state.phase == "open" and chance.random() < 0.1
            else chance.choice((one, other))
        )
        rows.append({"Turn": state.turn, "Player": one, "Opponent": other, "Winner": winner})
        meetings[frozenset(pair)] += 1
        if meetings[frozenset(pair)] > 1:
            rows[-1]["Game"] = meetings[frozenset(pair)]
    return rows


def _type_in(
    path: Path, rows_by_tab: Mapping[str, Rows], first_deadline: date | None = None
) -> None:
    """Stands in for people and their spreadsheet program. The job itself never saves this way."""
    workbook = openpyxl.load_workbook(path)
    for title, rows in rows_by_tab.items():
        header = [str(cell.value) for cell in workbook[title][1]]
        for row in rows:
            workbook[title].append([row.get(column) for column in header])
    for setting, value, *_ in workbook["Settings"].iter_rows() if first_deadline else ():
        if setting.value == "First deadline":
            workbook["Settings"][value.coordinate] = f"{first_deadline} 20:00"
    for sheet in workbook.worksheets:
        for cell in sheet[1]:
            if cell.comment:  # openpyxl forgets how big they were
                cell.comment.width, cell.comment.height = _NOTE_SIZE
    workbook.save(path)
