"""The news of a closing: a letter to each player, the organiser's copy, and one post."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from textwrap import shorten
from typing import NamedTuple

from msgspec.structs import replace

from rules.rows import PlayerId
from rules.words import turn_name
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.blocks import Block
from sheets_sync.news.log import announcement, without_rule_numbers
from sheets_sync.news.messages.mailing import NOTHING, THE_MAP, Letter, Post, Section, shortened
from sheets_sync.news.messages.writer import Writer
from sheets_sync.news.pages import deadline_sentence
from sheets_sync.news.story import stories_of
from sheets_sync.reading.replies import MAILED_ORDERS
from sheets_sync.record.entries import ClosingEntry, Override
from sheets_sync.rulesets.news import Happening

_COLUMNS = 5
_LONGEST_WHOLE = 24
_SHOWN_OF_LONGER = 10
_CHAT_MESSAGE = 2000
_SMALL_CLUB = 8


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


class TurnNews(Writer):
    """The messages about turns that closed in one run. Only a post may end before the latest."""

    def __init__(self, campaign: Campaign, turns: Sequence[int] = ()) -> None:
        """With no `turns`, they are about the latest."""
        super().__init__(campaign)
        turns = turns or [campaign.state.last_closed]
        stories = list(islice(stories_of(campaign, turns[0]), len(turns)))
        self._story = story = stories[-1]
        self._is_latest = story.turn == campaign.state.last_closed
        self._is_open = self._is_latest and campaign.state.is_running
        self._active = set(campaign.active_players) if self._is_open else set()
        self.readers = self.players_since(stories[0].turn)

        # How all but the last turn opened is history by now.
        self._happenings = {each.turn: each.happenings + each.openings for each in stories[:-1]}
        self._happenings[story.turn] = story.happenings
        texts = (text for each in stories for text in (*each.late_dispatches, each.dispatch))
        lines = [line for text in texts for line in text.splitlines() if line.strip()]
        self._dispatch = Section("From the organiser", lines)
        self._notices = _notices(campaign) if self._is_latest else []

    @property
    def news(self) -> str:
        """Where the campaign stands, such as "turn 2 is open"."""
        if self.campaign.state.phase == "finished":
            return "the campaign is over"
        play_off = ", as a play-off" if self.campaign.state.phase == "playoff" else ""
        return f"turn {self.turn} is open{play_off}"

    def for_player(self, player: PlayerId) -> Iterator[Section]:
        story, is_playing = self._story, player in self._active
        orders = self.orders(player) if is_playing else NOTHING
        if is_playing:
            points = [
                happening.told(player)
                for happening in (*story.public_openings, *story.outlook)
                if player in happening.to_player or not happening.to_player
            ]
            if orders:
                points.append("The buttons for your orders are below the map.")
            yield from self.your_turn(player, points)
        yield from self._for_everyone(player)
        for turn in self._happenings:
            heading = f"How turn {turn} went for you" if turn else "Your start"
            yield Section(heading, points=shortened(self._own_news[turn, player]))
        yield from (THE_MAP, orders)
        if is_playing:
            own = (each for each in story.openings if each.is_personal and player in each.to_player)
            points = [happening.to_player[player] for happening in own]
            facts = self.campaign.views.turn_briefing(player)
            yield Section("Where you stand", points=points, facts=facts)
        yield self._elsewhere(player)
        yield from (_table(block, self.roster.name(player)) for block in self._standings)

    def for_organiser(self, address: str) -> Letter:
        campaign, next_turn = self.campaign, NOTHING
        noted = [noted.problem for noted in campaign.history.closings[-1].entry.warnings]
        problems = [f"{p.cell}: {p.message}" for p in dict.fromkeys([*campaign.problems, *noted])]
        unreached = shortened([p.name for p in self.contacts(self.readers) if not p.email])
        if self._is_open:
            games = self.next_turn()
            paragraphs = [deadline_sentence(campaign), *games.paragraphs]
            next_turn = Section(games.heading, paragraphs, shortened(games.points))
        sections = (
            Section("Worth a look (Problems says how to mend each)", points=shortened(problems)),
            *self._for_everyone(None),
            *(Section(each.heading, points=shortened(each.points)) for each in self._accounts()),
            next_turn,
            Section("Not mailed, having no address (see campaign contact)", points=unreached),
            THE_MAP,
            *(_table(block) for block in self._standings),
        )
        letter = self.organisers_copy(address, self.news, sections)
        return replace(letter, subject=f"{letter.subject} (organiser's copy)")

    def for_chat(self, detail: _Detail = _IN_FULL) -> Post:
        sections = [
            self._dispatch,
            Section("Headlines", points=list(map(detail.of, self._story.headlines))),
            Section("For everyone to know", points=self._notices),
            *self._accounts(detail),
            Section("Standings", points=list(map(detail.of, self._story.standings))),
            self.next_turn(detail),
        ]
        if self._is_latest:
            return self.post(self.news, sections)
        headline = self.headline(f"after {turn_name(self._story.turn)}")
        return Post(headline, list(filter(None, sections)))

    def as_text(self) -> str:
        """The post as plain text. A small club's is shortened, if need be, to fit one message."""
        roster, state = self._story.inputs.roster, self._story.after
        for detail in _EVER_SHORTER if len(roster.active(state, state.turn)) <= _SMALL_CLUB else ():
            text = self.for_chat(detail).as_text()
            if len(text) < _CHAT_MESSAGE:
                return text
        return self.for_chat().as_text()

    def next_turn(self, detail: _Detail = _IN_FULL) -> Section:
        story = self._story
        fixtures = self.fixtures if self._is_open else story.fixtures
        games_first = sorted(fixtures, key=lambda fixture: len(fixture.players) == 1)
        games = [fixture.line(story.inputs, is_brief=detail.is_brief) for fixture in games_first]
        heading = f"Turn {story.after.turn}" + (": games and points" if games else "")
        paragraphs = list(map(detail.of, [*story.public_openings, *story.outlook]))
        return Section(heading, list(filter(None, [*paragraphs, story.note_on_sizes])), games)

    @cached_property
    def _standings(self) -> list[Block]:
        return self.campaign.views.standings()

    @cached_property
    def _own_news(self) -> dict[tuple[int, PlayerId], list[str]]:
        """By turn and player: what happened to them, and the warnings on their rows."""
        own = defaultdict(list)
        for turn, happenings in self._happenings.items():
            for happening in happenings:
                for player in happening.to_player:
                    own[turn, player].append(happening.told(player))
            for noted in self.campaign.history.closings[turn].entry.warnings:
                problem = noted.problem
                where = "" if problem.tab in (REPLIES, MAILED_ORDERS) else f", {problem.cell}"
                note = without_rule_numbers(f"Note{where}: {problem.message}")
                for player in noted.players:
                    own[turn, player].append(note)
        return own

    def _for_everyone(self, player: PlayerId | None) -> Iterable[Section]:
        headlines = [happening.told(player) for happening in self._story.headlines]
        yield self._dispatch
        yield Section("Headlines", points=shortened(headlines))
        yield Section("For everyone to know", points=shortened(self._notices))

    def _accounts(self, detail: _Detail = _IN_FULL) -> Iterator[Section]:
        for turn, happenings in self._happenings.items():
            points = [detail.of(each) for each in happenings if not each.is_personal]
            yield Section(f"What happened in {turn_name(turn)}", points=points)

    def _elsewhere(self, player: PlayerId) -> Section:
        story = self._story
        news = story.public_happenings + [each for each in story.public_openings if each.to_player]
        others = [each for each in news if player not in each.to_player]
        points = [happening.told() for happening in others[: _how_many(others)]]
        if rest := len(others) - len(points):
            points.append(f"… and {rest} more.")
        return Section(f"Elsewhere in {turn_name(story.turn)}", points=points)


def _how_many(lines: Sequence[object]) -> int:
    """How much of a list about other people to show."""
    return len(lines) if len(lines) <= _LONGEST_WHOLE else _SHOWN_OF_LONGER


def _table(block: Block, reader: str = "") -> Section:
    """A block of the standings, cut to fit a phone. The reader's own row is always there."""
    if not block.header:
        facts = [(str(label), str(text)) for label, text in block.rows]
        return Section(block.heading, block.notes, facts=facts)
    shown = _how_many(block.rows)
    own = (row for row in block.rows[shown:] if f"{row[0]} (".startswith(f"{reader} ("))
    rows = [*block.rows[:shown], *own]
    rest = ["The workbook has the whole table."] if len(rows) < len(block.rows) else []
    table = [list(map(str, row[:_COLUMNS])) for row in (block.header, *rows)]
    return Section(block.heading, [*block.notes, *rest], table=table)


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
