"""What a run should do about the open turn, and why."""

from datetime import datetime
from typing import Literal, NamedTuple

from rules.problems import Problem
from rules.rows import PlayerId
from rules.words import counted, listed, turn_name
from sheets_sync.books.folder import LastSeen
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import HOUR, first_after, in_words, on_the_club_clock


class Verdict(NamedTuple):
    """What to do about the open turn, and the reason in words."""

    action: Literal["close", "postpone", "wait"]
    reason: str
    errors: tuple[Problem, ...] = ()
    """Those that keep the turn open. Secret ones are among them."""


def verdict(
    campaign: Campaign, now: int, *, forced: bool = False, skip_errors: bool = False
) -> Verdict:
    """What a run should do now. `forced` closes the turn whether or not it is due."""
    due = _verdict(campaign, now, forced=forced, skip_errors=skip_errors)
    return due._replace(reason=campaign.with_orders(due.reason))


def _verdict(campaign: Campaign, now: int, *, forced: bool, skip_errors: bool) -> Verdict:
    if not campaign.knows_its_rules:
        return _blocked(campaign, campaign.problems, can_skip=False)
    review, state = campaign.full_review, campaign.state
    if state.phase == "finished":
        return Verdict("wait", "The campaign is over, so there is no turn to close.")
    errors = review.setup_errors + ([] if skip_errors else review.row_errors)
    # A typo must not pass for a holiday.
    has_quorum = review.has_quorum(once_mended=bool(errors)) or _is_walkover(campaign)
    timing = _timing(campaign, now, has_quorum=has_quorum, forced=forced)
    if errors and (timing.action != "postpone" or review.setup_errors):
        return _blocked(campaign, errors, can_skip=not review.setup_errors)
    return timing


def still_missing(campaign: Campaign) -> list[str]:
    """Sentences on the games and players that the open turn has not heard of."""
    if not campaign.state.is_running:
        return []
    roster = campaign.inputs.roster
    games = [roster.versus(players) for players in campaign.views.missing_games()]
    idle = roster.names(idle_players(campaign))
    lines = [("Not reported", games), ("No game yet", idle)]
    missing = [f"{label}: {listed(items, most=30)}." for label, items in lines if items]
    return [*waiting_notes(campaign), *missing]


def idle_players(campaign: Campaign) -> set[PlayerId]:
    """Those who are expected to play, and have no game so far."""
    # Where not everyone gets a game, only the pairings are waited for.
    if campaign.state.phase != "open" or not campaign.state.has_games_for_all:
        return set()
    return set(campaign.review.expected) - campaign.review.have_played()


def waiting_notes(campaign: Campaign) -> list[str]:
    """J14, J15: a sentence on whose pick or challenge is waited for, and until when."""
    player = campaign.next_pick or campaign.next_challenger
    if player is None:
        return []
    name = campaign.inputs.roster.name(player)
    if campaign.next_pick:
        note = f"The draft is waiting for {name} to name a free tile under Draft picks."
        otherwise = "The pick is made for them"
    else:
        note = f"{name} is next to challenge, by adding the game to Results."
        otherwise = "Whoever is left is paired"
    until = end_of_wait(campaign)
    return [f"{note} {otherwise} on {until}." if until else note]


def end_of_wait(campaign: Campaign) -> str:
    """In words, when a live pick or challenge is made for those who have not. Empty for never."""
    until = waited_for_until(campaign)
    return "" if until is None else in_words(on_the_club_clock(until, campaign.job_settings))


def waited_for_until(campaign: Campaign) -> int | None:
    """J14, J15: when the wait for a pick or for challenges ends. None if it never does."""
    history = campaign.history
    if not history.ruleset or (history.is_reopened and history.closings):
        return None
    hours = history.ruleset.live.hours_to_wait(history.state, campaign.inputs)
    return None if hours is None else history.waiting_since + hours * HOUR


def landless_by_hand(campaign: Campaign) -> list[str]:
    """A sentence on who would begin with no tile, if Owners are typed on Board for others."""
    owners = {row.owner for row in campaign.inputs.tiles.values() if row.owner}
    players = [player for player in campaign.inputs.roster if player.plays_in(1)]
    landless = [player.name for player in players if player.id not in owners]
    if not (owners and landless) or campaign.history.interims:
        return []
    return [
        "Owners are typed on Board, so there will be no draft, but there is no tile for "
        f"{listed(landless, 'or', most=30)}."
    ]


def turning_points(campaign: Campaign) -> list[int]:
    """The moments at which a run may come to act, though nobody has typed anything."""
    points = [waited_for_until(campaign)]
    if deadline := campaign.deadline_in_seconds:
        settings = campaign.job_settings
        hours = (-settings.reminder_hours, 0, settings.grace_hours)
        points += [deadline + each * HOUR for each in hours]
    return [point for point in points if point is not None]


def is_reminder_time(campaign: Campaign, now: int) -> bool:
    if not campaign.deadline:
        return False
    seconds_left = campaign.deadline.timestamp() - now
    return 0 < seconds_left <= campaign.job_settings.reminder_hours * HOUR


def grace_ends(campaign: Campaign) -> datetime | None:
    """G7: until when the open turn would wait for its unreported pairings, if it has any."""
    deadline, hours = campaign.deadline_in_seconds, campaign.job_settings.grace_hours
    if not (
        deadline and hours and campaign.ruleset.has_pairings and campaign.views.missing_games()
    ):
        return None
    return on_the_club_clock(deadline + hours * HOUR, campaign.job_settings)


def grace_until(campaign: Campaign, now: int) -> datetime | None:
    """G7: the end of the grace, if the open turn is in it now."""
    deadline = campaign.deadline_in_seconds
    end = grace_ends(campaign) if deadline and now >= deadline else None
    is_waiting = end and now < end.timestamp() and campaign.review.has_quorum(once_mended=True)
    return end if is_waiting else None


def has_lost_its_deadline(campaign: Campaign, memo: LastSeen) -> bool:
    """R8: whether the campaign has had a deadline, and now has none."""
    if campaign.job_settings.first_deadline or not campaign.state.is_running:
        return False
    recorded = (closed.entry.settings.get("first_deadline") for closed in campaign.history.closings)
    return bool(memo.latest_deadline or any(recorded)) and not campaign.review.setup_errors


def without_a_deadline(campaign: Campaign) -> str:
    """R8: what it means that the deadline has gone, and what to do about it."""
    return (
        "First deadline on Settings is blank, though the campaign has had one. So a run that "
        "nobody watches closes a turn only if it has pairings and all are reported. Type a "
        "deadline again, or close the turn yourself: "
        f"`campaign run BOOK --through {campaign.state.turn}`."
    )


def is_all_reported(campaign: Campaign) -> bool:
    """Whether the open turn has pairings, no more are to come, and each has been played."""
    if not campaign.state.paired_games or campaign.next_challenger:
        return False
    return not campaign.views.missing_games()


def _timing(campaign: Campaign, now: int, *, has_quorum: bool, forced: bool) -> Verdict:
    turn, deadline = campaign.state.turn, campaign.deadline
    name = turn_name(turn).capitalize()
    by_hand = f"`campaign run BOOK --through {turn}`"
    if forced:
        return Verdict("close", f"{name} closes because you say so.")
    if campaign.next_pick:
        rest = f"To make all the picks that are left: {by_hand}."
        return Verdict("wait", " ".join([*waiting_notes(campaign), rest]))
    if campaign.history.is_reopened:
        return Verdict("wait", f"{name} was reopened, so it closes only with {by_hand}.")
    if turn == 0:
        return Verdict("close", "The workbook is ready for set-up.")
    if deadline and now < deadline.timestamp():
        return Verdict(
            "wait", f"{name} is open until {in_words(deadline)}. To close it now: {by_hand}."
        )
    if until := grace_until(campaign, now):
        return Verdict(
            "wait",
            f"{name} stays open for its unreported games until {in_words(until)}. "
            f"To close it now: {by_hand}.",
        )
    if not deadline and campaign.active_players and not campaign.review.expected:
        # Or it would close at once, before anyone had read the news or given an order.
        return Verdict(
            "wait", f"{name} has no games to play. When the orders are in, close it: {by_hand}."
        )
    if has_quorum:
        return Verdict("close", f"{name} is due: {_turnout(campaign)}.")
    if deadline:
        return Verdict(
            "postpone",
            f"Turn {turn} had no quorum at its deadline: {_turnout(campaign)}. The deadline moves "
            f"from {in_words(deadline)} to {in_words(first_after(campaign.job_settings, now))}.",
        )
    return Verdict(
        "wait",
        f"{name} stays open: {_turnout(campaign)}. Enter more results, or close it now: {by_hand}.",
    )


def _is_walkover(campaign: Campaign) -> bool:
    """Whether this is a play-off with no game left to wait for, as its rivals have dropped out."""
    return campaign.state.phase == "playoff" and not campaign.views.missing_games()


def _turnout(campaign: Campaign) -> str:
    review, active = campaign.review, campaign.review.expected
    played = len(review.have_played().intersection(active))
    if campaign.state.phase == "playoff":
        if _is_walkover(campaign):
            return "the play-off has no game left to play"
        return "the play-off has a game" if played else "the play-off needs a game"
    if not active:
        return "nobody has a game to play"
    return f"{played} of {counted(len(active), 'player')} played, and the quorum is {review.quorum}"


def _blocked(campaign: Campaign, errors: list[Problem], *, can_skip: bool) -> Verdict:
    errors = list(dict.fromkeys(errors))
    reason = (
        f"{turn_name(campaign.state.turn).capitalize()} is held up by "
        f"{counted(len(errors), 'error')}. "
        f"Mend {'it' if len(errors) == 1 else 'them'}, then: `campaign run BOOK`."
    )
    if can_skip:
        reason += " To go on without the faulty rows, add --skip-errors."
    return Verdict("wait", reason, tuple(errors))
