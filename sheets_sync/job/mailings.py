"""Which messages a run or an amendment calls for, and the files that go with them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from rules.words import turn_name
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.books import own_tabs
from sheets_sync.books.xlsx.archive import packed_tight
from sheets_sync.books.xlsx.splice import workbook_of
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import grace_until, is_reminder_time
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.job import alerts
from sheets_sync.news.messages import calls
from sheets_sync.news.messages.mailing import Attachment, Mailing
from sheets_sync.news.messages.pieces import contacts, moment_in_words, nobody_reached
from sheets_sync.news.messages.turn_news import TurnLetters, news_post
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
MOST_BYTES = 2_000_000
MOST_BYTES_IN_ALL = 200_000_000
"""Past this much in one letter's attachments, or in everyone's, players' copies are cut down."""
MOST_PLAYERS_FOR_CHRONICLE = 50
"""A larger club's chronicle has several megabytes, and its last mail would have gigabytes."""
_MOST_CHRONICLE_BYTES = 12_000_000  # encoded, that stays within the 20 MB that mail servers take
_ONLY_FOR_THE_ORGANISER = "Your copy has all that is private in it, so do not pass it on."
_HOW_TO_EXPORT = (
    "The chronicle is too large to mail. To make it, and share it some other way: "
    "`campaign export BOOK chronicle.html`."
)
_KEPT_WHEN_CUT = (own_tabs.MAP, own_tabs.STANDINGS, own_tabs.THIS_TURN)
_LONGEST_NAME = 40


def queue_news(before: Campaign, rendering: Rendering, channels: Channels, now: int) -> None:
    """Queue all that people should hear since `before`, and withdraw what would now mislead."""
    campaign, outbox = rendering.campaign, Outbox.of(before.folder)
    added = campaign.record.entries[len(before.record.entries) :]
    news = _news_of_entries(before, rendering, added, channels)
    if news:
        outbox.withdraw(lambda owed: owed.id.startswith(_DEADLINE))
        outbox.queue(news)
    elif _has_deadline_moved(before):
        _queue_moved_deadline(campaign, now)

    due = dict(_due_now(campaign, now)) if campaign.knows_its_rules else {}
    outbox.withdraw(lambda owed: owed.id.startswith(_PASSING) and owed.id not in due)
    landing = campaign.record.digest if added else None
    for id, write in due.items():
        # A reminder does not come on the heels of the news, which says the same.
        if not outbox.knows(id) and not (news and id.startswith("reminder")):
            picture = rendering.map_to_send("map") if id.startswith("call-to") else None
            outbox.queue(replace(write(), id=id, after_digest=landing, picture=picture))


def _due_now(campaign: Campaign, now: int) -> Iterator[tuple[str, Callable[[], Mailing]]]:
    """Each message that the open turn calls for as it stands: its id, and how to write it."""
    state, history = campaign.state, campaign.history
    if is_reminder_time(campaign, now):
        yield f"reminder-{_deadline_id(campaign)}", partial(calls.reminder, campaign)
    if until := grace_until(campaign, now):
        id = f"call-for-results-{_deadline_id(campaign)}"
        yield id, partial(calls.last_call, campaign, until)
    turn = f"turn-{state.turn}-{history.opened_at}"
    for leaver in calls.leavers(campaign):
        yield f"call-off-{turn}-{leaver}", partial(calls.someone_left, campaign, leaver)
    if history.interims and (player := campaign.next_pick):
        id = f"call-to-pick-{history.interims[-1].entry.nonce}"
        yield id, partial(calls.call_to_pick, campaign, player)
    if player := campaign.next_challenger:
        made = sum(players[0] == player for players in state.paired_games)
        id = f"call-to-challenge-{turn}-{made}-{player}"
        yield id, partial(calls.call_to_challenge, campaign, player)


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
        mailing = calls.amendment(before, campaign, latest, channels.organiser)
        return _with_files(mailing, f"{turn_name(latest.turn)} {calls.amended(latest)}", rendering)
    if closed := [entry.turn for entry in added if isinstance(entry, ClosingEntry)]:
        return closing_mailing(rendering, channels, closed[0])
    if isinstance(latest, Postponement):
        mailing = calls.moved_deadline(campaign, latest.text)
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


def _once_written(mailing: Mailing, occasion: str, campaign: Campaign) -> Mailing:
    """The mailing named for its occasion, to go only when the workbook has been written."""
    digest = campaign.record.digest
    return replace(mailing, id=f"{occasion.replace(' ', '-')}-{digest[:10]}", after_digest=digest)


def _has_deadline_moved(campaign: Campaign) -> bool:
    """Whether the organiser has changed the open turn's deadline since the last run."""
    last_seen = campaign.folder.last_seen()
    if last_seen.digest != campaign.record.digest or not campaign.state.is_running:
        return False
    return last_seen.deadline != campaign.deadline_in_seconds and not campaign.review.setup_errors


def _queue_moved_deadline(campaign: Campaign, now: int) -> None:
    outbox, was = Outbox.of(campaign.folder), campaign.folder.last_seen().deadline
    reason = "The organiser has set a deadline."
    if was is not None:
        reason = (
            f"The organiser has changed the deadline, which was {moment_in_words(was, campaign)}."
        )
    id = f"{_DEADLINE}-{now}-{campaign.deadline_in_seconds}"
    outbox.withdraw(lambda owed: owed.id.startswith(_DEADLINE))
    outbox.queue(replace(calls.moved_deadline(campaign, reason), id=id))
    campaign.folder.remember(deadline=campaign.deadline_in_seconds)


def queue_new_buttons(campaign: Campaign, now: int) -> None:
    """Tell those whose buttons have ended, since a reply by one is lost without a word.

    The campaign must be written by now: they are told once, and a failed write takes its mail back.
    """
    if not (campaign.codes and campaign.state.is_running) or campaign.review.setup_errors:
        return
    was, players = campaign.folder.last_seen().buttons, contacts(campaign, campaign.active_players)
    today = {player.id: campaign.codes.mark_of(player.id) for player in players if player.email}
    if ended := [player for player in today if player in was and was[player] != today[player]]:
        mailing = calls.new_buttons(campaign, ended)
        Outbox.of(campaign.folder).queue(_once_written(mailing, f"buttons {now}", campaign))
    campaign.folder.remember(buttons=was | today)


def _deadline_id(campaign: Campaign) -> str:
    turn, salt = campaign.state.turn, campaign.history.salt
    return f"turn-{turn}-{campaign.deadline:%Y%m%d-%H%M}-{salt[:6]}"


def _with_files(mailing: Mailing, occasion: str, rendering: Rendering) -> Mailing:
    """The mailing with the files of an occasion, such as "turn 2", and small print on them."""
    campaign = rendering.campaign
    name = re.sub(r"[^\w -]", "", campaign.name)[:_LONGEST_NAME].strip() or "Campaign"
    stem, suffix = f"{name} {occasion}", campaign.book.suffix
    picture = rendering.map_to_send(f"{stem} map") if campaign.history.closings else None
    whole = Attachment(f"{stem} (organiser's copy - takes no results){suffix}", rendering.workbook)
    # The players' copy is about as large as the whole, and is too slow to make in vain.
    size = _size(filter(None, (picture, whole)))
    is_cut_down = size > MOST_BYTES or size * len(campaign.state.seated) > MOST_BYTES_IN_ALL
    copy = _cut_down(rendering) if is_cut_down else rendering.players_copy

    for_players = _small_print(campaign, is_cut_down=is_cut_down)
    for_organiser: tuple[str, ...] = (_ONLY_FOR_THE_ORGANISER,)
    is_over = campaign.state.phase == "finished"
    keepsakes = _keepsakes(rendering, name) if is_over else ()
    if is_over and not keepsakes:
        for_players += ("The chronicle is too large to mail, so ask the organiser for it.",)
        for_organiser += (spell_out(_HOW_TO_EXPORT, campaign.book.place, as_called()),)
    letters = (
        replace(letter, small_print=for_organiser if letter.gets_whole_workbook else for_players)
        for letter in mailing.letters
    )
    return replace(
        _once_written(mailing, occasion, campaign),
        letters=tuple(letters),
        picture=picture,
        workbook=Attachment(f"{stem} (copy - takes no results).xlsx", packed_tight(copy)),
        whole_workbook=whole,
        keepsakes=keepsakes,
    )


def _small_print(campaign: Campaign, *, is_cut_down: bool) -> tuple[str, ...]:
    """What players are told of their copy."""
    if is_cut_down:
        return (
            "The attached workbook has the map, the standings and this turn. The whole is too "
            "large to mail, so ask the organiser if you want to check the dice.",
        )
    where = "the shared sheet" if campaign.book.link else "the organiser's own workbook"
    where = "a reply to this letter" if campaign.codes else where
    return (
        f"The attached workbook is a copy, and takes no results: those go in {where}.",
        "Its Log has every roll in full, and campaign verify checks the dice in it.",
    )


def _keepsakes(rendering: Rendering, name: str) -> tuple[Attachment, ...]:
    """The chronicle and the moving map, unless they are too much to mail."""
    if len(rendering.campaign.state.seated) > MOST_PLAYERS_FOR_CHRONICLE:
        return ()
    files = (
        Attachment(f"{name} chronicle.html", rendering.chronicle),
        Attachment(f"{name} turn by turn.gif", rendering.animation),
    )
    return files if _size(files) <= _MOST_CHRONICLE_BYTES else ()


def _size(files: Iterable[Attachment]) -> int:
    return sum(len(file.data) for file in files)


def _cut_down(rendering: Rendering) -> bytes:
    titles = rendering.campaign.own_tabs.titles
    kept = [page for page in rendering.views if page.title in map(titles.get, _KEPT_WHEN_CUT)]
    return workbook_of(kept or rendering.views)
