"""What a run should do about the open turn, and why."""

from datetime import datetime
from typing import Literal, NamedTuple

from rules.problems import Problem
from rules.rows import PlayerId
from rules.words import counted, listed, turn_name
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
    if not campaign.knows_its_rules:
        return _held_up(campaign, campaign.problems)
    if campaign.state.phase == "finished":
        return Verdict("wait", "The campaign is over, so there is no turn to close.")
    review = campaign.full_review
    errors = review.setup_errors + ([] if skip_errors else review.row_errors)
    if review.setup_errors:
        return _held_up(campaign, errors)
    timing = Verdict("close", "It closes because you say so.")
    if not forced:
        timing = _timing(campaign, now, has_quorum=review.has_quorum(once_mended=bool(errors)))
    if errors and timing.action != "postpone":
        return _held_up(campaign, errors, " To go on without the faulty rows, add --skip-errors.")
    return timing


def _held_up(campaign: Campaign, errors: list[Problem], otherwise: str = "") -> Verdict:
    errors, name = list(dict.fromkeys(errors)), turn_name(campaign.state.turn).capitalize()
    reason = (
        f"{name} is held up by {counted(len(errors), 'error')}. "
        f"Mend {'it' if len(errors) == 1 else 'them'}, then: `campaign run BOOK`.{otherwise}"
    )
    return Verdict("wait", campaign.with_orders(reason), tuple(errors))


def _timing(campaign: Campaign, now: int, *, has_quorum: bool) -> Verdict:
    state, deadline, review = campaign.state, campaign.deadline, campaign.review
    name = turn_name(state.turn).capitalize()

    def wait(why: str) -> Verdict:
        return Verdict("wait", f"{why} `campaign run BOOK --through {state.turn}`.")

    if campaign.next_pick:
        return wait(f"{waiting_notes(campaign)[0]} To make all the picks that are left:")
    if campaign.history.is_reopened:
        return wait(f"{name} was reopened, so it closes only with")
    if state.turn == 0:
        return Verdict("close", "The workbook is ready for set-up.")
    if deadline and now < deadline.timestamp():
        return wait(f"{name} is open until {in_words(deadline)}. To close it now:")
    if until := grace_until(campaign, now):
        grace = f"for its unreported games until {in_words(until)}"
        return wait(f"{name} stays open {grace}. To close it now:")
    if not deadline and campaign.active_players and not review.expected:
        # Or it would close at once, before anyone had read the news or given an order.
        return wait(f"{name} has no games to play. When the orders are in, close it:")

    played, expected = len(review.have_played()), counted(len(review.expected), "player")
    turnout = f"{played} of {expected} played, and the quorum is {review.quorum}"
    if state.phase == "playoff" and not campaign.views.missing_games():  # its rivals have left
        has_quorum, turnout = True, "the play-off has no game left to play"
    elif state.phase == "playoff":
        turnout = "the play-off has a game" if played else "the play-off needs a game"
    elif not review.expected:
        turnout = "nobody has a game to play"
    if has_quorum:
        return Verdict("close", f"{name} is due: {turnout}.")
    if not deadline:
        return wait(f"{name} stays open: {turnout}. Enter more results, or close it now:")
    move = f"from {in_words(deadline)} to {in_words(first_after(campaign.job_settings, now))}"
    reason = f"{name} had no quorum at its deadline: {turnout}. The deadline moves {move}."
    return Verdict("postpone", reason)


def still_missing(campaign: Campaign) -> list[str]:
    """Sentences on the games and players that the open turn has not heard of."""
    if not campaign.state.is_running:
        return []
    roster = campaign.inputs.roster
    games = [roster.versus(players) for players in campaign.views.missing_games()]
    lines = [("Not reported", games), ("No game yet", roster.names(idle_players(campaign)))]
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
    if player := campaign.next_pick:
        name, otherwise = campaign.inputs.roster.name(player), "The pick is made for them"
        note = f"The draft is waiting for {name} to name a free tile under Draft picks."
    elif player := campaign.next_challenger:
        name, otherwise = campaign.inputs.roster.name(player), "Whoever is left is paired"
        note = f"{name} is next to challenge, by adding the game to Results."
    else:
        return []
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
    hours = history.ruleset.live(history.state, campaign.inputs).hours_to_wait
    return None if hours is None else history.waiting_since + hours * HOUR


def landless_by_hand(campaign: Campaign) -> list[str]:
    """A sentence on who would begin with no tile, if Owners are typed on Board for others."""
    owners = {row.owner for row in campaign.inputs.tiles.values() if row.owner}
    landless = [p.name for p in campaign.inputs.roster if p.plays_in(1) and p.id not in owners]
    if not (owners and landless) or campaign.history.interims:
        return []
    lack = f"there is no tile for {listed(landless, 'or', most=30)}"
    return [f"Owners are typed on Board, so there will be no draft, but {lack}."]


def turning_points(campaign: Campaign) -> list[int]:
    """The moments at which a run may come to act, though nobody has typed anything."""
    points, settings = [waited_for_until(campaign)], campaign.job_settings
    if deadline := campaign.deadline_in_seconds:
        hours = (-settings.reminder_hours, 0, settings.grace_hours)
        points += [deadline + each * HOUR for each in hours]
    return [point for point in points if point is not None]


def is_reminder_time(campaign: Campaign, now: int) -> bool:
    seconds_left = (campaign.deadline_in_seconds or now) - now
    return 0 < seconds_left <= campaign.job_settings.reminder_hours * HOUR


def grace_ends(campaign: Campaign) -> datetime | None:
    """G7: until when the open turn would wait for its unreported pairings, if it has any."""
    deadline, hours = campaign.deadline_in_seconds, campaign.job_settings.grace_hours
    if deadline and hours and campaign.ruleset.has_pairings and campaign.views.missing_games():
        return on_the_club_clock(deadline + hours * HOUR, campaign.job_settings)
    return None


def grace_until(campaign: Campaign, now: int) -> datetime | None:
    """G7: the end of the grace, if the open turn is in it now."""
    deadline = campaign.deadline_in_seconds
    end = grace_ends(campaign) if deadline and now >= deadline else None
    is_waiting = end and now < end.timestamp() and campaign.review.has_quorum(once_mended=True)
    return end if is_waiting else None


def lost_deadline(campaign: Campaign) -> str:
    """R8: what to say if the campaign has had a deadline, and now has none. Otherwise empty."""
    if campaign.job_settings.first_deadline or not campaign.state.is_running:
        return ""
    recorded = (closed.entry.settings.get("first_deadline") for closed in campaign.history.closings)
    has_had_one = campaign.folder.last_seen().latest_deadline or any(recorded)
    if not has_had_one or campaign.review.setup_errors:
        return ""
    return (
        "First deadline on Settings is blank, though the campaign has had one. So a run that "
        "nobody watches closes a turn only if it has pairings and all are reported. Type a "
        "deadline again, or close the turn yourself: "
        f"`campaign run BOOK --through {campaign.state.turn}`."
    )
