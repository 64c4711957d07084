"""Which messages a run or an amendment calls for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from rules.words import turn_name
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.codes import Codes
from sheets_sync.campaign.due import grace_until
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.job import alerts
from sheets_sync.news.messages import calls, changes
from sheets_sync.news.messages.calls import is_reminder_time, reminder
from sheets_sync.news.messages.mailing import Mailing
from sheets_sync.news.messages.pieces import contacts, moment_in_words, nobody_reached
from sheets_sync.news.messages.posts import news_post
from sheets_sync.news.messages.turn_letters import TurnLetters
from sheets_sync.news.rendering import Rendering
from sheets_sync.news.story import stories_of
from sheets_sync.record.entries import (
    ClosingEntry,
    Correction,
    Entry,
    Interim,
    Postponement,
    Reopening,
)

_DEADLINE = "deadline-moved"
_PASSING = ("reminder", "call")
"""How the ids begin of messages that are true only for a while."""


def queue_news(
    before: Campaign,
    rendering: Rendering,
    book_folder: BookFolder,
    channels: Channels,
    now: int,
) -> None:
    """Queue all that people should hear since `before`, and withdraw what would now mislead."""
    campaign, outbox = rendering.campaign, Outbox.of(book_folder)
    added = campaign.record.entries[len(before.record.entries) :]
    news = _news_of_entries(before, rendering, added, channels)
    if news:
        outbox.withdraw(lambda owed: owed.id.startswith(_DEADLINE))
        outbox.queue(news)
    elif _has_deadline_moved(before, book_folder):
        _queue_moved_deadline(campaign, book_folder, now)
    if campaign.codes and campaign.state.is_running and not campaign.review.setup_errors:
        _queue_new_buttons(campaign, campaign.codes, book_folder, now)

    due = dict(_due_now(rendering, now)) if campaign.knows_its_rules else {}
    outbox.withdraw(lambda owed: owed.id.startswith(_PASSING) and owed.id not in due)
    for id, write in due.items():
        # A reminder does not come on the heels of the news, which says the same.
        if not outbox.knows(id) and not (news and id.startswith("reminder")):
            landing = campaign.record.digest if added else None
            outbox.queue(replace(write(), id=id, after_digest=landing))


def _due_now(rendering: Rendering, now: int) -> Iterator[tuple[str, Callable[[], Mailing]]]:
    """Each message that the open turn calls for as it stands: its id, and how to write it."""
    campaign = rendering.campaign
    state, history = campaign.state, campaign.history
    if is_reminder_time(campaign, now):
        yield f"reminder-{_deadline_id(campaign)}", partial(reminder, campaign)
    if until := grace_until(campaign, now):
        id = f"call-for-results-{_deadline_id(campaign)}"
        yield id, partial(calls.last_call, campaign, until)
    turn = f"turn-{state.turn}-{history.opened_at}"
    for leaver in calls.leavers(campaign):
        yield f"call-off-{turn}-{leaver}", partial(calls.someone_left, campaign, leaver)
    if history.interims and (player := campaign.next_pick):
        id = f"call-to-pick-{history.interims[-1].entry.nonce}"
        write = partial(calls.call_to_pick, campaign, player)
        yield id, partial(_with_map, write, rendering)
    if player := campaign.next_challenger:
        made = sum(players[0] == player for players in state.paired_games)
        id = f"call-to-challenge-{turn}-{made}-{player}"
        write = partial(calls.call_to_challenge, campaign, player)
        yield id, partial(_with_map, write, rendering)


def _with_map(write: Callable[[], Mailing], rendering: Rendering) -> Mailing:
    return replace(write(), picture=rendering.map_to_send("map"))


def closing_mailing(rendering: Rendering, channels: Channels, first_turn: int) -> Mailing:
    """The letters and the post about the closings from this turn on."""
    campaign = rendering.campaign
    stories = list(stories_of(campaign, first_turn))
    writer = TurnLetters(campaign, stories)
    readers = writer.readers()
    letters = [writer.for_player(player) for player in readers if player.email]
    letters.append(writer.for_organiser(channels.organiser))
    posts = (news_post(campaign, stories),)
    mailing = Mailing("", tuple(letters), posts=posts, remark=nobody_reached(readers))
    return _with_files(mailing, turn_name(campaign.state.last_closed), rendering)


def trial_mailing(rendering: Rendering, address: str) -> Mailing:
    """What the first player would get about the latest closing, addressed to someone else."""
    campaign, turn = rendering.campaign, rendering.campaign.state.last_closed
    campaign.codes = campaign.codes and campaign.codes.for_a_trial()
    writer = TurnLetters(campaign, list(stories_of(campaign, turn)))
    player = next(iter(writer.readers()), None)
    letter = writer.for_player(player) if player else writer.for_organiser(address)
    letter = replace(letter, address=address, subject=f"[Trial] {letter.subject}")
    return _with_files(Mailing("", (letter,)), f"{turn_name(turn)} trial", rendering)


def _news_of_entries(
    before: Campaign, rendering: Rendering, added: Sequence[Entry], channels: Channels
) -> Mailing | None:
    """The one mailing that tells of what was added to the Record, if that is news."""
    campaign, latest = rendering.campaign, added[-1] if added else None
    if isinstance(latest, Correction | Reopening):
        mailing = changes.amendment(before, campaign, latest, channels.organiser)
        return _with_files(mailing, changes.amendment_occasion(latest), rendering)
    if closed := [entry.turn for entry in added if isinstance(entry, ClosingEntry)]:
        return closing_mailing(rendering, channels, closed[0])
    if isinstance(latest, Postponement):
        mailing = changes.moved_deadline(campaign, latest.text)
        if any(isinstance(entry, Interim) for entry in added):
            games = calls.games_are_set(campaign)
            letters, posts = games.letters + mailing.letters, games.posts + mailing.posts
            mailing = replace(mailing, letters=letters, posts=posts)
        copies = [alerts.postponement_letter(campaign, latest, channels)] if channels.sender else []
        return _once_written(
            replace(mailing, letters=(*mailing.letters, *copies)), _DEADLINE, campaign
        )
    if isinstance(latest, Interim) and campaign.state.is_running:
        return _once_written(calls.games_are_set(campaign), "games set", campaign)
    return None


def _with_files(mailing: Mailing, occasion: str, rendering: Rendering) -> Mailing:
    from sheets_sync.job.attachments import with_attachments

    mailing = _once_written(mailing, occasion, rendering.campaign)
    return with_attachments(mailing, rendering, occasion)


def _once_written(mailing: Mailing, occasion: str, campaign: Campaign) -> Mailing:
    """The mailing named for its occasion, to go only when the workbook has been written."""
    digest = campaign.record.digest
    return replace(mailing, id=f"{occasion.replace(' ', '-')}-{digest[:10]}", after_digest=digest)


def _has_deadline_moved(campaign: Campaign, book_folder: BookFolder) -> bool:
    """Whether the organiser has changed the open turn's deadline since the last run."""
    last_seen = book_folder.last_seen()
    if last_seen.digest != campaign.record.digest or not campaign.state.is_running:
        return False
    return last_seen.deadline != campaign.deadline_in_seconds and not campaign.review.setup_errors


def _queue_moved_deadline(campaign: Campaign, book_folder: BookFolder, now: int) -> None:
    outbox, was = Outbox.of(book_folder), book_folder.last_seen().deadline
    reason = "The organiser has set a deadline."
    if was is not None:
        reason = (
            f"The organiser has changed the deadline, which was {moment_in_words(was, campaign)}."
        )
    id = f"{_DEADLINE}-{now}-{campaign.deadline_in_seconds}"
    outbox.withdraw(lambda owed: owed.id.startswith(_DEADLINE))
    outbox.queue(replace(changes.moved_deadline(campaign, reason), id=id))
    book_folder.remember(deadline=campaign.deadline_in_seconds)


def _queue_new_buttons(campaign: Campaign, codes: Codes, book_folder: BookFolder, now: int) -> None:
    """Tell those whose buttons have ended, since a reply by one is lost without a word."""
    was = book_folder.last_seen().buttons
    today = {
        p.id: codes.mark_of(p.id) for p in contacts(campaign, campaign.active_players) if p.email
    }
    if ended := [player for player in today if player in was and was[player] != today[player]]:
        mailing = calls.new_buttons(campaign, ended)
        Outbox.of(book_folder).queue(_once_written(mailing, f"buttons {now}", campaign))
    book_folder.remember(buttons=was | today)


def _deadline_id(campaign: Campaign) -> str:
    turn, salt = campaign.state.turn, campaign.history.salt
    return f"turn-{turn}-{campaign.deadline:%Y%m%d-%H%M}-{salt[:6]}"
