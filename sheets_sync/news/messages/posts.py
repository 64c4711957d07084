"""The news of a closing as one post, for Discord and for `campaign news`."""

from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import NamedTuple

from rules.rows import PlayerId
from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.mailing import Post, Section
from sheets_sync.news.messages.pieces import (
    ORDERS_ARE_SECRET,
    deadline_sentence,
    discord_ids,
    dispatch_section,
    filled,
    has_secret_orders,
    notices,
    stage_headline,
)
from sheets_sync.news.messages.reporting import report_button
from sheets_sync.news.messages.turn_ahead import how_to_report
from sheets_sync.news.story import Story, as_one_run
from sheets_sync.rulesets.news import Fixture, Happening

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


def news_post(campaign: Campaign, stories: Sequence[Story], detail: _Detail = _IN_FULL) -> Post:
    """The post about these turns. Only that of the latest has a deadline and a link."""
    latest = stories[-1]
    is_latest = latest.turn == campaign.state.last_closed
    is_open = is_latest and campaign.state.is_running

    def section(heading: str, happenings: Iterable[Happening]) -> Section:
        return Section(heading, points=tuple(map(detail.of, happenings)))

    fixtures = campaign.views.fixtures() if is_open else latest.fixtures
    sections = filled(
        dispatch_section(stories),
        section("Headlines", latest.headlines),
        Section("For everyone to know", points=tuple(notices(campaign) if is_latest else ())),
        *(
            section(f"What happened in {turn_name(story.turn)}", story.public_happenings)
            for story in as_one_run(stories)
        ),
        section("Standings", latest.standings),
        next_turn_section(latest, fixtures, detail),
    )
    if is_open:
        return post_in_turn(campaign, stage_headline(campaign, latest), sections)
    if is_latest:
        return Post(stage_headline(campaign, latest), sections)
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


def games_section(campaign: Campaign, heading: str, fixtures: Iterable[Fixture]) -> Section:
    return Section(heading, points=tuple(each.line(campaign.inputs) for each in fixtures))


def post_in_turn(
    campaign: Campaign,
    headline: str,
    sections: Iterable[Section] = (),
    mentioning: Iterable[PlayerId] = (),
) -> Post:
    """A post that has the open turn's deadline, and says how to report a game."""
    if not campaign.job_settings.report_link:
        sections = [*sections, Section("", (how_to_report(campaign),))]
    if has_secret_orders(campaign) and not campaign.codes:
        sections = [*sections, Section("", (ORDERS_ARE_SECRET,))]
    return Post(
        headline,
        tuple(sections),
        deadline_sentence(campaign),
        campaign.deadline_in_seconds,
        report_button(campaign),
        discord_ids(campaign, mentioning),
    )
