"""The mail about a closing: a letter to each player, and the organiser's copy."""

from collections import defaultdict
from collections.abc import Sequence

from rules.rows import Player, PlayerId
from rules.words import turn_name
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.blocks import Block
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Section
from sheets_sync.news.messages.pieces import (
    THE_MAP,
    contacts,
    deadline_sentence,
    dispatch_section,
    letter_to,
    notices,
    organisers_copy,
    shortened,
    stage_headline,
    without_rule_numbers,
)
from sheets_sync.news.messages.posts import next_turn_section
from sheets_sync.news.messages.turn_ahead import TurnAhead
from sheets_sync.news.story import Story, as_one_run
from sheets_sync.reading.replies import MAILED_ORDERS

_COLUMNS = 5
_LONGEST_WHOLE = 24
_SHOWN_OF_LONGER = 10


class TurnLetters:
    """The letters about the turns that one run closed, which end with the latest."""

    def __init__(self, campaign: Campaign, stories: Sequence[Story]) -> None:
        self._campaign, self._stories, self._latest = campaign, stories, stories[-1]
        self._ahead = TurnAhead(campaign) if campaign.state.is_running else None
        self._active = set(campaign.active_players)
        self._accounts = [_TurnSections(campaign, story) for story in as_one_run(stories)]
        self._own_news: defaultdict[PlayerId, list[str]] = defaultdict(list)
        for happening in self._latest.openings:
            if happening.is_personal:
                for player, text in happening.to_player.items():
                    self._own_news[player].append(text)
        self._outlook = [*self._latest.public_openings, *self._latest.outlook]
        self._standings = campaign.views.standings()
        self._notices = Section("For everyone to know", points=shortened(notices(campaign)))

    def readers(self) -> list[Player]:
        """Who is written to. Someone who leaves hears how their last turn went, and no more."""
        roster, seated = self._campaign.inputs.roster, self._campaign.state.seated
        players = (p.id for p in roster if p.id in seated and p.plays_in(self._stories[0].turn))
        return contacts(self._campaign, players)

    def for_player(self, player: Player) -> Letter:
        ahead = self._ahead if player.id in self._active else None
        outlook = [
            happening.told(player.id)
            for happening in self._outlook
            if player.id in happening.to_player or not happening.to_player
        ]
        headline = stage_headline(self._campaign, self._latest)
        orders = ahead.orders(player.id) if ahead else Section("")
        if orders.menus:
            outlook.append("The buttons for your orders are below the map.")
        sections = (
            *(ahead.sections(player.id, outlook) if ahead else ()),
            dispatch_section(self._stories),
            self._headlines(player.id),
            self._notices,
            *(account.own(player.id) for account in self._accounts),
            THE_MAP,
            orders,
            ahead.briefing(player.id, self._own_news[player.id]) if ahead else Section(""),
            self._accounts[-1].elsewhere(player.id),
            *(_table(block, player.name) for block in self._standings),
        )
        return letter_to(self._campaign, player, headline, sections)

    def for_organiser(self, address: str) -> Letter:
        campaign = self._campaign
        headline = stage_headline(campaign, self._latest)
        noted = [noted.problem for noted in campaign.history.closings[-1].entry.warnings]
        problems = [f"{p.cell}: {p.message}" for p in dict.fromkeys([*campaign.problems, *noted])]
        unreached = [player.name for player in self.readers() if not player.email]
        sections = (
            Section("Worth a look (Problems says how to mend each)", points=shortened(problems)),
            dispatch_section(self._stories),
            self._headlines(None),
            self._notices,
            *(account.whole() for account in self._accounts),
            self._next_turn(),
            Section(
                "Not mailed, having no address (see campaign contact)", points=shortened(unreached)
            ),
            THE_MAP,
            *(_table(block, ORGANISER) for block in self._standings),
        )
        subject = f"{headline} (organiser's copy)"
        return organisers_copy(campaign, address, subject, headline, sections)

    def _headlines(self, player: PlayerId | None) -> Section:
        points = [happening.told(player) for happening in self._latest.headlines]
        return Section("Headlines", points=shortened(points))

    def _next_turn(self) -> Section:
        if not self._ahead:
            return Section("")
        games = next_turn_section(self._latest, self._ahead.fixtures)
        paragraphs = (deadline_sentence(self._campaign), *games.paragraphs)
        return Section(games.heading, paragraphs, shortened(games.points))


class _TurnSections:
    """One turn's happenings, sorted by whom they concern."""

    def __init__(self, campaign: Campaign, story: Story) -> None:
        self._story, self._public = story, story.public_happenings
        self._about_others = self._public + [
            each for each in story.public_openings if each.to_player
        ]
        self._own: defaultdict[PlayerId, list[str]] = defaultdict(list)
        for happening in story.happenings:
            for player in happening.to_player:
                self._own[player].append(happening.told(player))
        for noted in campaign.history.closings[story.turn].entry.warnings:
            for player in noted.players:
                is_by_mail = noted.problem.tab in (REPLIES, MAILED_ORDERS)
                where = "Note" if is_by_mail else f"Note, {noted.problem.cell}"
                note = f"{where}: {noted.problem.message}"
                self._own[player].append(without_rule_numbers(note))

    def own(self, player: PlayerId) -> Section:
        turn = self._story.turn
        own = shortened(self._own[player])
        return Section(f"How turn {turn} went for you" if turn else "Your start", points=own)

    def elsewhere(self, player: PlayerId) -> Section:
        others = [each for each in self._about_others if player not in each.to_player]
        points = [happening.told() for happening in others[: _how_many(others)]]
        if rest := len(others) - len(points):
            points.append(f"… and {rest} more.")
        heading = f"Elsewhere in {turn_name(self._story.turn)}"
        return Section(heading, points=tuple(points))

    def whole(self) -> Section:
        points = [happening.told() for happening in self._public]
        return Section(f"What happened in {turn_name(self._story.turn)}", points=shortened(points))


def _how_many(lines: Sequence[object]) -> int:
    """How much of a list about other people to show."""
    return len(lines) if len(lines) <= _LONGEST_WHOLE else _SHOWN_OF_LONGER


def _table(block: Block, reader: str) -> Section:
    """A block of the standings, cut to fit a phone. The reader's own row is always there."""
    if not block.header:
        facts = tuple((str(label), str(text)) for label, text in block.rows)
        return Section(block.heading, tuple(block.notes), facts=facts)
    shown = _how_many(block.rows)
    own = (row for row in block.rows[shown:] if f"{row[0]} (".startswith(f"{reader} ("))
    rows = [*block.rows[:shown], *own]
    table = tuple(tuple(map(str, row[:_COLUMNS])) for row in (block.header, *rows))
    notes = tuple(block.notes)
    if len(rows) < len(block.rows):
        notes += ("The workbook has the whole table.",)
    return Section(block.heading, notes, table=table)
