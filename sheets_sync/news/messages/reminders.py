"""The reminder before a deadline. Like `check`, it never sees a die."""

from collections import defaultdict

from rules.rows import PlayerId
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import HOUR
from sheets_sync.campaign.due import idle_players
from sheets_sync.news.messages.addressing import addressed
from sheets_sync.news.messages.mailing import Mailing, Post, Section
from sheets_sync.news.messages.posts import games_section, post_in_turn
from sheets_sync.news.messages.turn_ahead import TurnAhead, is_to_be_played
from sheets_sync.news.messages.wording import filled, has_secret_orders, problem_line, shortened


def is_reminder_time(campaign: Campaign, now: int) -> bool:
    if not campaign.deadline:
        return False
    seconds_left = campaign.deadline.timestamp() - now
    return 0 < seconds_left <= campaign.job_settings.reminder_hours * HOUR


def reminder(campaign: Campaign) -> Mailing:
    """A letter to each player who still has something to do, and one post for them all."""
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

    def sections_for(player: PlayerId) -> tuple[Section, ...]:
        is_unpaired = player in idle and not ahead.games_left(player)
        points = ["No game of yours has been reported this turn."] if is_unpaired else []
        points += (
            f"Your game against {roster.listed(ahead.enemies(player, game))} has not been reported."
            for game in ahead.games_left(player)
        )
        return filled(
            *ahead.sections(player, shortened([*points, *faults.get(player, ())])),
            Section(unless, points=tuple(campaign.views.unless_told(player))),
            ahead.orders(player),
        )

    posts = [_post(campaign, headline, ahead, idle, faults, concerned)] if concerned else []
    return addressed(campaign, headline, concerned, sections_for, posts)


def _post(
    campaign: Campaign,
    headline: str,
    ahead: TurnAhead,
    idle: set[PlayerId],
    faults: dict[PlayerId, list[str]],
    concerned: list[PlayerId],
) -> Post:
    roster = campaign.inputs.roster
    unpaired = [player for player in idle if not ahead.games_left(player)]
    to_mend = [player for player in concerned if player in faults]
    sections = filled(
        games_section(campaign, "Not reported yet", filter(is_to_be_played, ahead.fixtures)),
        Section("No game yet", (roster.listed(unpaired),) if unpaired else ()),
        Section("A row on the Problems tab", (roster.listed(to_mend),) if to_mend else ()),
    )
    return post_in_turn(campaign, headline, sections, concerned)


def _faults(campaign: Campaign) -> dict[PlayerId, list[str]]:
    """For each player, the problems in rows that name them."""
    faults: defaultdict[PlayerId, list[str]] = defaultdict(list)
    settled = {change.problem for change in campaign.review.late_changes if change.is_settled}
    for problem in (problem for problem in campaign.problems if problem not in settled):
        for player in campaign.review.mentioned.get(problem.place, ()):
            faults[player].append(problem_line(problem))
    return dict(faults)
