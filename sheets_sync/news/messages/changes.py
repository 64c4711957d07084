"""What everyone is told when something changes in mid-turn: a correction, or the deadline."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from rules.rows import PlayerId
from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.log import announcement
from sheets_sync.news.messages.mailing import Mailing, Post, Section
from sheets_sync.news.messages.pieces import (
    THE_MAP,
    addressed,
    filled,
    organisers_copy,
    without_rule_numbers,
)
from sheets_sync.news.messages.posts import next_turn_section, post_in_turn
from sheets_sync.news.messages.turn_ahead import TurnAhead
from sheets_sync.news.story import stories_of, story_of
from sheets_sync.record.entries import Correction, Reopening
from sheets_sync.rulesets.wording import has_old_sentences


def amendment_occasion(entry: Correction | Reopening) -> str:
    return f"{turn_name(entry.turn)} {'corrected' if isinstance(entry, Correction) else 'reopened'}"


def amendment(
    before: Campaign,
    campaign: Campaign,
    entry: Correction | Reopening,
    organiser: str,
) -> Mailing:
    """Word of every changed row, for all who played in that turn or since."""
    verb = "corrected" if isinstance(entry, Correction) else "reopened"
    headline = f"{campaign.name}: {turn_name(entry.turn)} has been {verb}"
    upshot, changes = _upshot(before, campaign), _changes(before, campaign, entry)
    the_map = THE_MAP if campaign.history.closings else Section("")
    ahead = TurnAhead(campaign) if campaign.state.is_running else None
    active = set(campaign.active_players)

    def sections_for(player: PlayerId) -> tuple[Section, ...]:
        own_turn = ahead.with_orders(player) if ahead and player in active else ()
        return upshot, *own_turn, *changes, the_map

    games = Section("")
    if ahead:
        games = next_turn_section(story_of(campaign, campaign.state.last_closed), ahead.fixtures)
    news = filled(upshot, *changes, games)
    readers = [
        player.id
        for player in before.inputs.roster
        if player.id in before.state.seated and player.plays_in(entry.turn)
    ]
    post = post_in_turn(campaign, headline, news) if ahead else Post(headline, news)
    mailing = addressed(campaign, headline, readers, sections_for, [post])
    copy = organisers_copy(campaign, organiser, headline, headline, [*news, the_map])
    return replace(mailing, letters=(*mailing.letters, copy))


def moved_deadline(campaign: Campaign, reason: str) -> Mailing:
    """Word of the open turn's new deadline, for all its players."""
    change = "'s deadline has moved" if campaign.deadline else " no longer has a deadline"
    headline = f"{campaign.name}: turn {campaign.state.turn}{change}"
    why, ahead = Section("", (reason,)), TurnAhead(campaign)
    post = post_in_turn(campaign, headline, [why])
    return addressed(
        campaign,
        headline,
        campaign.active_players,
        lambda player: (why, *ahead.sections(player)),
        [post],
    )


def _upshot(before: Campaign, campaign: Campaign) -> Section:
    """What an amendment does to the campaign as a whole, if it ends it or takes the end back."""
    was, now = before.state, campaign.state
    lines = []
    if was.phase == "finished" and now.is_running:
        lines.append(f"The campaign is not over after all: turn {now.turn} is open.")
    if now.phase == "finished":
        if was.phase != "finished" or was.turn > now.turn:
            lines.append(f"The campaign now ends with turn {now.turn}. No later game counts.")
        lines += (headline.text for headline in story_of(campaign, now.turn).headlines)
    return Section("", tuple(lines))


def _changes(before: Campaign, campaign: Campaign, entry: Correction | Reopening) -> list[Section]:
    """The rows that changed, what that did to the news, and the standings."""
    lead = announcement(entry, campaign.job_settings)[0]
    points = list(map(without_rule_numbers, entry.changed_rows))
    if isinstance(entry, Correction):
        points += map(without_rule_numbers, entry.drift)
        points += _before_and_after(before, campaign, entry)
    sections = [Section("What has changed", (lead,), tuple(points))]
    if campaign.history.closings:
        standings = story_of(campaign, campaign.state.last_closed).standings
        sections.append(Section("Standings now", points=tuple(line.text for line in standings)))
    return sections


def _before_and_after(before: Campaign, campaign: Campaign, entry: Correction) -> Iterator[str]:
    """The news that a correction takes back, and that which it brings."""
    if any(has_old_sentences(closed.events) for closed in before.history.closings[entry.turn :]):
        # All of that news now reads otherwise, so only the Log's lines can be compared.
        yield from (f"Before: {text}" for text in entry.undone)
        yield from (f"After: {text}" for text in entry.instead)
        return
    was, now = (Counter(_told(each, entry.turn)) for each in (before, campaign))
    yield from (f"Before, in {text}" for text in (was - now).elements())
    yield from (f"After, in {text}" for text in (now - was).elements())


def _told(campaign: Campaign, first_turn: int) -> Iterator[str]:
    for story in stories_of(campaign, first_turn):
        yield from (f"{turn_name(story.turn)}: {each.text}" for each in story.public_happenings)
