"""Messages in the course of a turn: to those who are waited for, and of what has changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from msgspec import structs

from rules.rows import Player, PlayerId
from rules.words import listed, turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import in_words
from sheets_sync.campaign.due import end_of_wait, idle_players
from sheets_sync.news.log import announcement
from sheets_sync.news.messages.mailing import Button, Mailing, Post, Section
from sheets_sync.news.messages.pieces import (
    THE_MAP,
    addressed,
    deadline_sentence,
    discord_ids,
    filled,
    has_secret_orders,
    organisers_copy,
    shortened,
    without_rule_numbers,
)
from sheets_sync.news.messages.reporting import (
    free_to_challenge,
    link_to_tab,
    mail_buttons,
    report_button,
)
from sheets_sync.news.messages.turn_ahead import TurnAhead, games_section, post_in_turn
from sheets_sync.news.messages.turn_news import next_turn_section
from sheets_sync.news.story import stories_of, story_of
from sheets_sync.record.entries import Correction, Reopening
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.views import Choice, tile_options
from sheets_sync.rulesets.wording import has_old_sentences

_MOST_NAMED = 40


def call_to_pick(campaign: Campaign, player: PlayerId) -> Mailing:
    """J15: word to the player whom a live draft is waiting for."""
    name = campaign.inputs.roster.name(player)
    free = campaign.ruleset.live.free_tiles(campaign.state)
    how = (
        f"Add a row on Orders with Turn 0, {name} under Player, and a free tile under Draft "
        "picks. List several, best first, and they serve for later picks too."
    )
    until = end_of_wait(campaign)
    when = f"If there is no pick by {until}, one is made automatically." if until else ""
    names = (place_name(campaign.inputs, tile) for tile in free)
    tiles = Section("Free tiles", (listed(names, most=_MOST_NAMED),))
    link = link_to_tab(campaign, "Orders")
    button = Button("Make the pick", link) if link else None
    sections = (_task([how, when], button), tiles, THE_MAP)
    if by_mail := mail_buttons(campaign, player):
        how = "Tap a free tile in your mail, and send the mail that opens."
        choice = Choice("Free tiles", tile_options(campaign.inputs, "draft_picks", free))
        task = _task(["Tap a free tile below the map, and send the mail that opens.", when], None)
        sections = (task, THE_MAP, Section("", menus=(by_mail.menu(choice, _MOST_NAMED),)))

    headline = f"{campaign.name}: it is {name}'s pick"
    mentions = discord_ids(campaign, [player])
    post = Post(headline, (Section("", (how,)), tiles), when, button=button, mentions=mentions)
    headline = f"{campaign.name}: it is your pick"
    return addressed(campaign, headline, [player], lambda _: sections, [post])


def call_to_challenge(campaign: Campaign, player: PlayerId) -> Mailing:
    """J14: word to the player whose challenge comes next."""
    roster, name = campaign.inputs.roster, campaign.inputs.roster.name(player)
    free, by_mail = free_to_challenge(campaign, player), mail_buttons(campaign, player)
    how = (
        f"add a row on Results with Turn {campaign.state.turn}, {name} under Player, the Opponent, "
        "and no Winner yet"
    )
    if by_mail:
        how = "tap their name in the letter, and send the mail that opens"
    until = end_of_wait(campaign)
    paragraphs = [
        f"Challenge {listed(map(roster.name, free), 'or', most=_MOST_NAMED)}: {how}.",
        *([f"Whoever is not paired by {until} is paired automatically."] if until else []),
    ]
    headline = f"{campaign.name}: it is {name}'s turn to challenge"
    post = post_in_turn(campaign, headline, [Section("", tuple(paragraphs))], [player])
    button = None if by_mail else report_button(campaign, player)
    button = button and Button("Make the challenge", button.link)
    sections = (
        _task([*paragraphs, deadline_sentence(campaign)], button),
        Section("", menus=(by_mail.challenges(free),) if by_mail else ()),
        THE_MAP,
    )
    headline = f"{campaign.name}: it is your turn to challenge"
    return addressed(campaign, headline, [player], lambda _: sections, [post])


def games_are_set(campaign: Campaign) -> Mailing:
    """J14: word of the pairings, once the time for challenging is up."""
    ahead = TurnAhead(campaign)
    headline = f"{campaign.name}: turn {campaign.state.turn}'s games are set"
    post = post_in_turn(campaign, headline, [games_section(campaign, "Games", ahead.fixtures)])
    players = filter(ahead.games_left, campaign.active_players)
    return addressed(campaign, headline, players, ahead.with_orders, [post])


def last_call(campaign: Campaign, until: datetime) -> Mailing:
    """G7: word to those whose unreported games are keeping the turn open."""
    when = f"The deadline has passed, but results are taken until {in_words(until)}."
    ahead = TurnAhead(campaign, when)
    headline = f"{campaign.name}: turn {campaign.state.turn} is waiting for the last results"
    players = list(filter(ahead.games_left, campaign.active_players))
    games = games_section(campaign, "Not reported yet", ahead.unreported)
    post = post_in_turn(campaign, headline, [games], players)
    post = structs.replace(post, when=when, deadline=int(until.timestamp()))
    return addressed(campaign, headline, players, ahead.sections, [post])


def leavers(campaign: Campaign) -> list[PlayerId]:
    """G4: those who were playing when the open turn opened, and have left since."""
    state, recorded = campaign.state, campaign.history.setup()
    if not (state.is_running and recorded):
        return []
    gone = state.seated.difference(campaign.active_players)
    return [p.id for p in recorded.of(Player) if p.id in gone and p.plays_in(state.turn)]


def someone_left(campaign: Campaign, leaver: PlayerId) -> Mailing:
    """Word to those who were still to play someone who has left."""
    rows = [
        replace(row, last_turn=None) if isinstance(row, Player) and row.id == leaver else row
        for row in campaign.inputs.rows
    ]
    had_they_stayed = replace(campaign.inputs, rows=rows)
    fixtures = campaign.ruleset.views(campaign.state, had_they_stayed).fixtures()
    games = (game.players for game in fixtures if game.is_to_be_played and leaver in game.players)
    named = {player for players in games for player in players}
    opponents = [player for player in campaign.active_players if player in named]
    if not opponents:
        return Mailing("", ())

    roster, ahead = campaign.inputs.roster, TurnAhead(campaign)
    name = roster.name(leaver)
    headline = f"{campaign.name}: {name} has left"
    news = Section("", (f"{name} has left the campaign, so do not wait for your game with them.",))
    upshot = f"That leaves {roster.listed(opponents)} a game short."
    post = Post(headline, (Section("", (upshot,)),))
    return addressed(campaign, headline, opponents, lambda p: (news, *ahead.sections(p)), [post])


def new_buttons(campaign: Campaign, players: Iterable[PlayerId]) -> Mailing:
    """Word to those whose buttons were ended by a new address, mail account or secret."""
    ahead = TurnAhead(campaign)
    text = (
        "After a change by the organiser, such as to your address, your earlier letters no longer "
        "work: use this one. If a reply of yours has had no answer, send it again."
    )
    news, headline = Section("", (text,)), f"{campaign.name}: your new buttons"
    return addressed(campaign, headline, players, lambda p: (news, *ahead.with_orders(p)))


def _task(paragraphs: list[str], button: Button | None) -> Section:
    buttons = (button,) if button else ()
    return Section("What to do", tuple(filter(None, paragraphs)), buttons=buttons)


def reminder(campaign: Campaign) -> Mailing:
    """A letter to each player who still has something to do, and one post for them all.

    Like `check`, it never sees a die.
    """
    ahead, idle, faults = TurnAhead(campaign), idle_players(campaign), _faults(campaign)
    roster = campaign.inputs.roster
    headline = f"{campaign.name}: turn {campaign.state.turn} closes soon"
    unless = "Unless you say otherwise"
    if campaign.codes or has_secret_orders(campaign):
        unless = "Unless your secret orders say otherwise"
    concerned = [
        player
        for player in campaign.active_players
        if player in idle or player in faults or ahead.games_left(player)
    ]
    unpaired = {player for player in idle if not ahead.games_left(player)}

    def sections_for(player: PlayerId) -> tuple[Section, ...]:
        points = ["No game of yours has been reported this turn."] if player in unpaired else []
        for game in ahead.games_left(player):
            enemies = roster.listed(roster.enemies(player, game.players))
            points.append(f"Your game against {enemies} has not been reported.")
        return (
            *ahead.sections(player, shortened([*points, *faults.get(player, ())])),
            Section(unless, points=tuple(campaign.views.unless_told(player))),
            ahead.orders(player),
        )

    to_mend = [player for player in concerned if player in faults]
    for_all = filled(
        games_section(campaign, "Not reported yet", ahead.unreported),
        Section("No game yet", (roster.listed(unpaired),) if unpaired else ()),
        Section("A row on the Problems tab", (roster.listed(to_mend),) if to_mend else ()),
    )
    posts = [post_in_turn(campaign, headline, for_all, concerned)] if concerned else []
    return addressed(campaign, headline, concerned, sections_for, posts)


def _faults(campaign: Campaign) -> dict[PlayerId, list[str]]:
    """For each player, the problems in rows that name them."""
    faults: defaultdict[PlayerId, list[str]] = defaultdict(list)
    settled = {change.problem for change in campaign.review.late_changes if change.is_settled}
    for problem in (problem for problem in campaign.problems if problem not in settled):
        for player in campaign.review.mentioned.get(problem.place, ()):
            faults[player].append(without_rule_numbers(problem.line))
    return dict(faults)


def amended(entry: Correction | Reopening) -> str:
    return "corrected" if isinstance(entry, Correction) else "reopened"


def amendment(
    before: Campaign,
    campaign: Campaign,
    entry: Correction | Reopening,
    organiser: str,
) -> Mailing:
    """Word of every changed row, for all who played in that turn or since."""
    headline = f"{campaign.name}: {turn_name(entry.turn)} has been {amended(entry)}"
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
    return structs.replace(mailing, letters=(*mailing.letters, copy))


def moved_deadline(campaign: Campaign, reason: str) -> Mailing:
    """Word of the open turn's new deadline, for all its players."""
    change = "'s deadline has moved" if campaign.deadline else " no longer has a deadline"
    headline = f"{campaign.name}: turn {campaign.state.turn}{change}"
    why, ahead = Section("", (reason,)), TurnAhead(campaign)
    post = post_in_turn(campaign, headline, [why])
    players = campaign.active_players
    return addressed(campaign, headline, players, lambda p: (why, *ahead.sections(p)), [post])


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
