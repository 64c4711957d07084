"""A campaign drawn as campaign's own tabs."""

from collections.abc import Sequence

from rules.problems import Problem
from rules.rows import GameRow
from rules.words import counted, turn_name
from sheets_sync.base.command_text import spell_out
from sheets_sync.books import own_tabs
from sheets_sync.books.grid import Page
from sheets_sync.books.own_tabs import FIRST_FREE_ROW
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import date_and_time, in_words
from sheets_sync.campaign.due import end_of_wait, grace_ends
from sheets_sync.drawing.blocks import Block
from sheets_sync.drawing.layout import lay_out, mark, new_page, waiting_page
from sheets_sync.news.log import log_blocks
from sheets_sync.news.maps import map_page
from sheets_sync.reading.replies import fates, fields_shown, tab_of
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.rulesets.rulebook import rule_blocks

_MOST_PROBLEMS = 2000
_PROBLEM_WIDTHS = (70, 90, 164, 230)
_PROBLEM_COLOURS = {"error": "B3261E", "warning": "FFE08A"}
_FATES = {
    "counts": "yes",
    "disputes": "disputes a report",
    "replaced": "no: sent again",
    "taken back": "no: taken back",
    "overruled": "no: Results has it",
}


def view_pages(campaign: Campaign) -> list[Page]:
    """Every tab that people read. Before set-up, those with something to say or already there."""
    tabs, texts = campaign.own_tabs, {own_tabs.LOG: log_blocks(campaign)}
    pages = {own_tabs.PROBLEMS: problems_page(campaign, campaign.problems)}
    if campaign.knows_its_rules:
        pages[own_tabs.MAP] = map_page(campaign)
        texts |= {own_tabs.RULES: _rules(campaign), own_tabs.REPLIES: _replies(campaign)}
    if campaign.history.closings:
        texts[own_tabs.THIS_TURN] = _this_turn(campaign)
        texts[own_tabs.STANDINGS] = [*standings_blocks(campaign), campaign.views.history()]
    elif campaign.history.ruleset:
        texts[own_tabs.THIS_TURN] = campaign.views.draft(end_of_wait(campaign))
    pages |= {name: _page(campaign, name, blocks) for name, blocks in texts.items() if blocks}
    for page in pages.values():
        mark(page, is_set_up=bool(campaign.record.entries))
    names = (*own_tabs.VIEWS, own_tabs.REPLIES)
    shown = (name for name in names if name in pages or tabs.exists(name))
    return [pages.get(name) or waiting_page(tabs.titles[name]) for name in shown]


def rules_page_for_template(ruleset: AnyRuleSet, setup: Setup) -> Page:
    """The Rules tab of a workbook that has only just been made."""
    blocks = rule_blocks(ruleset, ruleset.inputs(setup), setup.job_settings, is_set_up=False)
    note = "These rules follow the other tabs, and are written again whenever campaign is run."
    page = new_page(own_tabs.RULES, f"{setup.job_settings.campaign_name or ruleset.title}: rules")
    return mark(lay_out(page, [Block(notes=[note]), *blocks]), is_set_up=False)


def record_page(campaign: Campaign) -> Page:
    """The hidden tab that holds the Record."""
    title = campaign.own_tabs.titles[own_tabs.RECORD]
    page = new_page(title, "The campaign's record: leave it as it is")
    page.hidden, page.widths = True, {1: 620}
    for row, line in enumerate(campaign.record.lines(), FIRST_FREE_ROW):
        page.put(row, 1, line)
    return mark(page, is_set_up=bool(campaign.record.entries))


def deadline_sentence(campaign: Campaign) -> str:
    if campaign.history.is_reopened:
        return "This turn has been reopened, and closes when the organiser says."
    if campaign.deadline:
        return f"Deadline: {in_words(campaign.deadline)}."
    return "There is no deadline: the turn closes when the organiser says."


def turn_notes(campaign: Campaign) -> list[str]:
    """Which Turn to type, and until when."""
    turn, grace_hours = campaign.state.turn, campaign.job_settings.grace_hours
    notes = [f"On Results and Orders, type {turn} under Turn.", deadline_sentence(campaign)]
    if end := grace_ends(campaign):
        notes.append(
            f"A paired game that is not reported by then has {counted(grace_hours, 'hour')} of "
            f"grace, until {in_words(end)}."
        )
    return notes


def standings_blocks(campaign: Campaign) -> list[Block]:
    result, standings = campaign.views.result(), campaign.views.standings()
    return [Block("The campaign is over", result), *standings] if result else standings


def _this_turn(campaign: Campaign) -> list[Block]:
    views, name = campaign.views, campaign.inputs.roster.name
    if not campaign.state.is_running:
        return [Block("The campaign is over", [*views.result(), "Standings has the details."])]
    briefings = [
        Block(name(player), rows=views.briefing(player), colour=views.colours[player])
        for player in campaign.active_players
    ]
    notes = turn_notes(campaign)
    if campaign.history.closings[-1].entry.secret_orders or campaign.history.replies:
        notes.append("Secret orders count, but nothing on this tab takes them into account.")
    blocks = [Block(campaign.stage.capitalize(), notes)]
    if challenger := campaign.next_challenger:
        how = [
            "To challenge, add a row on Results with you as Player, your Opponent, and no Winner. "
            "You need not wait for your turn."
        ]
        if until := end_of_wait(campaign):
            how.append(f"Anyone who is still short of games is paired after {until}.")
        blocks.append(Block(f"{name(challenger)} is next to challenge", how))
    return [*blocks, *views.overview(), *briefings]


def _replies(campaign: Campaign) -> list[Block]:
    """The Replies tab. Its cells are where the problems of a mailed game point."""
    games = campaign.history.mailed_games
    if not games:
        return []
    tab = tab_of(campaign.parsed, GameRow)
    fate_of, fields = fates(games, campaign.parsed), fields_shown(games, tab)
    titles = {column.field: column.title for column in tab.columns}
    titles |= {"came": "Came", "fate": "Counts"}
    rows = []
    for game in games:
        came = date_and_time(game.arrived, campaign.job_settings)
        cells: dict[str, str | int] = {**game.cells, "turn": game.turn, "came": came}
        cells["fate"] = _FATES[fate_of[game.number]]
        rows.append([cells.get(field, "") for field in fields])
    note = "Games that were reported by mail. A row on Results overrules them."
    return [Block("", [note], [titles[field] for field in fields], rows)]


def _rules(campaign: Campaign) -> list[Block]:
    settings, is_set_up = campaign.job_settings, bool(campaign.history.closings)
    blocks = rule_blocks(campaign.ruleset, campaign.inputs, settings, is_set_up=is_set_up)
    caution = "Until the errors on Problems are mended, these may not be the rules that are meant."
    return [Block(notes=[caution]), *blocks] if campaign.review.setup_errors else blocks


def problems_page(campaign: Campaign, problems: Sequence[Problem]) -> Page:
    """The open problems, and then the warnings that the latest closed turn had."""

    def table(heading: str, note: str, listed: Sequence[Problem]) -> Block:
        shown, book = listed[:_MOST_PROBLEMS], campaign.book_name
        return Block(
            heading,
            [f"{note} These are the first {len(shown):,}." if len(shown) < len(listed) else note],
            ("Level", "Cell", "What is wrong", "How to mend it"),
            [(p.level.capitalize(), p.cell, p.message, spell_out(p.remedy, book)) for p in shown],
            [_PROBLEM_COLOURS[problem.level] for problem in shown],
        )

    blocks = [Block(notes=["Nothing needs mending."])]
    if problems:
        note = "An error keeps its turn open until it is mended. A warning is only worth a look."
        blocks = [table(tally(problems), note, problems)]
    latest = campaign.history.closings[-1].entry if campaign.history.closings else None
    if latest and (earlier := [n.problem for n in latest.warnings if n.problem not in problems]):
        note = "For the record: that turn is closed, and these rows may have moved since."
        blocks.append(table(f"Noted at the close of {turn_name(latest.turn)}", note, earlier))
    return _page(campaign, own_tabs.PROBLEMS, blocks, _PROBLEM_WIDTHS)


def tally(problems: Sequence[Problem]) -> str:
    """A count of the problems, such as "1 error and 2 warnings"."""
    errors = sum(problem.is_error for problem in problems)
    counts = ((errors, "error"), (len(problems) - errors, "warning"))
    return " and ".join(counted(number, noun) for number, noun in counts if number)


def _page(
    campaign: Campaign, name: str, blocks: Sequence[Block], widths: Sequence[int] = ()
) -> Page:
    page = new_page(campaign.own_tabs.titles[name], f"{campaign.name}: {name.lower()}")
    return lay_out(page, blocks, widths)
