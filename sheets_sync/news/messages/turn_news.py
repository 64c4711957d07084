"""The news of a closing: a letter to each player, the organiser's copy, and one post."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import NamedTuple

from rules.rows import Player, PlayerId
from rules.words import turn_name
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.blocks import Block
from sheets_sync.news.log import announcement
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Post, Section
from sheets_sync.news.messages.pieces import (
    THE_MAP,
    contacts,
    deadline_sentence,
    filled,
    letter_to,
    organisers_copy,
    shortened,
    without_rule_numbers,
)
from sheets_sync.news.messages.turn_ahead import TurnAhead, post_in_turn
from sheets_sync.news.story import Story, as_one_run
from sheets_sync.reading.replies import MAILED_ORDERS
from sheets_sync.record.entries import ClosingEntry, Override
from sheets_sync.rulesets.news import Fixture, Happening

_COLUMNS = 5
_LONGEST_WHOLE = 24
_SHOWN_OF_LONGER = 10
_CHAT_MESSAGE = 2000
_SMALL_CLUB = 8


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
        self._notices = Section("For everyone to know", points=shortened(_notices(campaign)))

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
        headline = _stage_headline(self._campaign, self._latest)
        orders = ahead.orders(player.id) if ahead else Section("")
        if orders.menus:
            outlook.append("The buttons for your orders are below the map.")
        sections = (
            *(ahead.sections(player.id, outlook) if ahead else ()),
            _dispatch_section(self._stories),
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
        headline = _stage_headline(campaign, self._latest)
        noted = [noted.problem for noted in campaign.history.closings[-1].entry.warnings]
        problems = [f"{p.cell}: {p.message}" for p in dict.fromkeys([*campaign.problems, *noted])]
        unreached = [player.name for player in self.readers() if not player.email]
        sections = (
            Section("Worth a look (Problems says how to mend each)", points=shortened(problems)),
            _dispatch_section(self._stories),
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


class _Detail(NamedTuple):
    """How much a post says."""

    longest_quote: int | None = None
    is_brief: bool = False

    def of(self, happening: Happening) -> str:
        quote = happening.quote
        if self.longest_quote is not None:
            quote = shorten(quote, max(1, self.longest_quote), placeholder="…").removeprefix("…")
        text = happening.brief if self.is_brief else happening.text
        return happening._replace(text=text, quote=quote).told()


_IN_FULL = _Detail()
_EVER_SHORTER = (_IN_FULL, _Detail(120), _Detail(120, True), _Detail(50, True), _Detail(0, True))


def news_post(campaign: Campaign, stories: Sequence[Story], detail: _Detail = _IN_FULL) -> Post:
    """The post about these turns. Only that of the latest has a deadline and a link."""
    latest = stories[-1]
    is_latest = latest.turn == campaign.state.last_closed
    is_open = is_latest and campaign.state.is_running

    def section(heading: str, happenings: Iterable[Happening]) -> Section:
        return Section(heading, points=tuple(map(detail.of, happenings)))

    fixtures = campaign.views.fixtures() if is_open else latest.fixtures
    sections = filled(
        _dispatch_section(stories),
        section("Headlines", latest.headlines),
        Section("For everyone to know", points=tuple(_notices(campaign) if is_latest else ())),
        *(
            section(f"What happened in {turn_name(story.turn)}", story.public_happenings)
            for story in as_one_run(stories)
        ),
        section("Standings", latest.standings),
        next_turn_section(latest, fixtures, detail),
    )
    if is_open:
        return post_in_turn(campaign, _stage_headline(campaign, latest), sections)
    if is_latest:
        return Post(_stage_headline(campaign, latest), sections)
    return Post(f"{campaign.name}: after {turn_name(latest.turn)}", sections)


def news_text(campaign: Campaign, story: Story) -> str:
    """The post as plain text. A small club's is shortened, if need be, to fit one chat message."""
    is_small = len(story.inputs.roster.active(story.after, story.after.turn)) <= _SMALL_CLUB
    for detail in _EVER_SHORTER if is_small else ():
        text = news_post(campaign, [story], detail).as_text()
        if len(text) < _CHAT_MESSAGE:
            return text
    return news_post(campaign, [story]).as_text()


def next_turn_section(
    story: Story, fixtures: Iterable[Fixture], detail: _Detail = _IN_FULL
) -> Section:
    games_first = sorted(fixtures, key=lambda fixture: len(fixture.players) == 1)
    games = tuple(fixture.line(story.inputs, is_brief=detail.is_brief) for fixture in games_first)
    heading = f"Turn {story.after.turn}" + (": games and points" if games else "")
    paragraphs = (*map(detail.of, [*story.public_openings, *story.outlook]), story.note_on_sizes)
    return Section(heading, tuple(filter(None, paragraphs)), games)


def _stage_headline(campaign: Campaign, story: Story) -> str:
    """Where the campaign stands, such as "Joura: turn 2 is open"."""
    state = story.after
    if state.phase == "finished":
        return f"{campaign.name}: the campaign is over"
    play_off = ", as a play-off" if state.phase == "playoff" else ""
    return f"{campaign.name}: turn {state.turn} is open{play_off}"


def _dispatch_section(stories: Sequence[Story]) -> Section:
    texts = (text for story in stories for text in (*story.late_dispatches, story.dispatch))
    lines = (line for text in texts for line in text.splitlines() if line.strip())
    return Section("From the organiser", tuple(lines))


def _notices(campaign: Campaign) -> list[str]:
    """What everyone must be told of the latest run: changed rules, skipped rows and overrides."""
    at = campaign.history.closings[-1].entry.at
    texts: list[str] = []
    for entry in campaign.record.entries:
        if isinstance(entry, ClosingEntry) and entry.at != at:
            texts.clear()
        elif isinstance(entry, Override):
            texts += announcement(entry, campaign.job_settings)
    for closed in campaign.history.closings:
        if closed.entry.at == at:
            # A first set-up's "changes" only list the settings, which the Rules tab tells better.
            is_first = not closed.entry.turn and len(campaign.history.every_closing_of(0)) == 1
            texts += (*(() if is_first else closed.entry.changes), *closed.entry.skipped)
    return list(map(without_rule_numbers, texts))
