"""Which messages a run or an amendment calls for, and the files that go with them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from rules.rows import Player
from rules.words import turn_name
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.books import own_tabs
from sheets_sync.books.xlsx.archive import packed_tight
from sheets_sync.books.xlsx.splice import workbook_of
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import in_words, on_the_club_clock
from sheets_sync.campaign.due import grace_until, is_reminder_time
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.job.alerts import letter_to_organiser
from sheets_sync.news.messages.calls import Calls, amended
from sheets_sync.news.messages.mailing import Attachment, Mailing, Section
from sheets_sync.news.messages.turn_news import TurnNews
from sheets_sync.news.rendering import Rendering
from sheets_sync.record import entries

_DEADLINE = "deadline-moved"
MOST_BYTES = 2_000_000
MOST_BYTES_IN_ALL = 200_000_000
"""Past this much in one letter's attachments, or in everyone's, players' copies are cut down."""
MOST_PLAYERS_FOR_CHRONICLE = 50
"""A larger club's chronicle has several megabytes, and its last mail would have gigabytes."""
_MOST_CHRONICLE_BYTES = 12_000_000  # encoded, that stays within the 20 MB that mail servers take
_KEPT_WHEN_CUT = (own_tabs.MAP, own_tabs.STANDINGS, own_tabs.THIS_TURN)
_LONGEST_NAME = 40


def queue_news(before: Campaign, rendering: Rendering, channels: Channels, now: int) -> None:
    """Queue all that people should hear since `before`, and withdraw what would now mislead."""
    campaign, outbox = rendering.campaign, Outbox.of(before.folder)
    added = campaign.record.entries[len(before.record.entries) :]
    news = _news_of(added, before, rendering, channels)
    if mailing := news or _moved_deadline(before, campaign, now):
        outbox.withdraw(lambda owed: owed.id.startswith(_DEADLINE))
        outbox.queue(mailing)
        if not news:
            campaign.folder.remember(deadline=campaign.deadline_in_seconds)

    due = dict(_due_now(campaign, now)) if campaign.knows_its_rules else {}
    outbox.withdraw(lambda owed: owed.id.startswith(("reminder", "call")) and owed.id not in due)
    landing = campaign.record.digest if added else None
    for id, write in due.items():
        # A reminder does not come on the heels of the news, which says the same.
        if not outbox.knows(id) and not (news and id.startswith("reminder")):
            picture = rendering.map_to_send("map") if id.startswith("call-to") else None
            outbox.queue(replace(write(), id=id, after_digest=landing, picture=picture))


def _due_now(campaign: Campaign, now: int) -> Iterator[tuple[str, Callable[[], Mailing]]]:
    """Each message that is true only while the open turn stands so: its id, and how to write it."""
    state, history, calls = campaign.state, campaign.history, Calls(campaign)
    if campaign.deadline:
        deadline = f"turn-{state.turn}-{campaign.deadline:%Y%m%d-%H%M}-{history.salt[:6]}"
        if is_reminder_time(campaign, now):
            yield f"reminder-{deadline}", calls.reminder
        if until := grace_until(campaign, now):
            yield f"call-for-results-{deadline}", partial(calls.last_call, until)
    turn, opening = f"turn-{state.turn}-{history.opened_at}", history.setup()
    gone = state.seated.difference(campaign.active_players)
    for row in opening.of(Player) if opening and state.is_running else ():
        if row.id in gone and row.plays_in(state.turn):  # G4: they have left since it opened
            yield f"call-off-{turn}-{row.id}", partial(calls.someone_left, row.id)
    if history.interims and (player := campaign.next_pick):
        yield f"call-to-pick-{history.interims[-1].entry.nonce}", partial(calls.to_pick, player)
    if player := campaign.next_challenger:
        made = sum(players[0] == player for players in state.paired_games)
        yield f"call-to-challenge-{turn}-{made}-{player}", partial(calls.to_challenge, player)


def closing_mailing(rendering: Rendering, channels: Channels, turns: Sequence[int] = ()) -> Mailing:
    """The letters and the post about the closings of these turns, or else of the latest."""
    campaign, writer = rendering.campaign, TurnNews(rendering.campaign, turns)
    mailing = writer.mailing(writer.news, writer.readers, writer.for_player, writer.for_chat())
    mailing = mailing.with_letters(writer.for_organiser(channels.organiser))
    return _with_files(mailing, turn_name(campaign.state.last_closed), rendering)


def trial_mailing(rendering: Rendering, address: str) -> Mailing:
    """What the first player would get about the latest closing, addressed to someone else."""
    campaign, turn = rendering.campaign, rendering.campaign.state.last_closed
    campaign.codes = campaign.codes and campaign.codes.for_a_trial()
    writer = TurnNews(campaign)
    if players := writer.contacts(writer.readers):
        letter = writer.letter(players[0], writer.news, writer.for_player(players[0].id))
    else:
        letter = writer.for_organiser(address)
    letter = replace(letter, address=address, subject=f"[Trial] {letter.subject}")
    return _with_files(Mailing("", [letter]), f"{turn_name(turn)} trial", rendering)


def queue_new_buttons(campaign: Campaign, now: int) -> None:
    """Tell those whose buttons have ended, since a reply by one is lost without a word.

    The campaign must be written by now: they are told once, and a failed write takes its mail back.
    """
    if not (campaign.codes and campaign.state.is_running) or campaign.review.setup_errors:
        return
    was, calls = campaign.folder.last_seen().buttons, Calls(campaign)
    today = {p.id: campaign.codes.mark_of(p.id) for p in calls.reached(campaign.active_players)}
    if ended := [player for player in today if player in was and was[player] != today[player]]:
        mailing = _once_written(calls.new_buttons(ended), f"buttons {now}", campaign)
        Outbox.of(campaign.folder).queue(mailing)
    campaign.folder.remember(buttons=was | today)


def _news_of(
    added: Sequence[entries.Entry], before: Campaign, rendering: Rendering, channels: Channels
) -> Mailing | None:
    """The one mailing that tells of what was added to the Record, if that is news."""
    campaign, latest = rendering.campaign, added[-1] if added else None
    if isinstance(latest, entries.Correction | entries.Reopening):
        mailing = Calls(campaign).amendment(before, latest, channels.organiser)
        return _with_files(mailing, f"{turn_name(latest.turn)} {amended(latest)}", rendering)
    if closed := [entry.turn for entry in added if isinstance(entry, entries.ClosingEntry)]:
        return closing_mailing(rendering, channels, closed)
    if isinstance(latest, entries.Interim) and campaign.state.is_running:
        return _once_written(Calls(campaign).games_are_set(), "games set", campaign)
    if not isinstance(latest, entries.Postponement):
        return None
    mailing = Calls(campaign).moved_deadline(latest.text)
    if any(isinstance(entry, entries.Interim) for entry in added):
        games = Calls(campaign).games_are_set().with_letters(*mailing.letters)
        mailing = replace(mailing, letters=games.letters, posts=[*games.posts, *mailing.posts])
    if channels.sender:
        advice = f"To close it now all the same: `campaign run BOOK --through {latest.turn}`."
        task = Section("What to do", [f"{latest.text} {campaign.with_orders(advice)}"])
        subject = f"{campaign.name}: turn {latest.turn}'s deadline has moved"
        mailing = mailing.with_letters(letter_to_organiser(campaign.book, channels, subject, task))
    return _once_written(mailing, _DEADLINE, campaign)


def _moved_deadline(before: Campaign, campaign: Campaign, now: int) -> Mailing | None:
    """Word of the open turn's deadline, if the organiser has changed it since the last run."""
    seen, reason = before.folder.last_seen(), "The organiser has set a deadline."
    if seen.digest != before.record.digest or not before.state.is_running:
        return None
    if seen.deadline == before.deadline_in_seconds or before.review.setup_errors:
        return None
    if seen.deadline is not None:
        was = in_words(on_the_club_clock(seen.deadline, campaign.job_settings))
        reason = f"The organiser has changed the deadline, which was {was}."
    id = f"{_DEADLINE}-{now}-{campaign.deadline_in_seconds}"
    return replace(Calls(campaign).moved_deadline(reason), id=id)


def _once_written(mailing: Mailing, occasion: str, campaign: Campaign) -> Mailing:
    """The mailing named for its occasion, to go only when the workbook has been written."""
    digest = campaign.record.digest
    return replace(mailing, id=f"{occasion.replace(' ', '-')}-{digest[:10]}", after_digest=digest)


def _with_files(mailing: Mailing, occasion: str, rendering: Rendering) -> Mailing:
    """The mailing with the files of an occasion, such as "turn 2", and small print on them."""
    campaign = rendering.campaign
    name = re.sub(r"[^\w -]", "", campaign.name)[:_LONGEST_NAME].strip() or "Campaign"
    stem, suffix = f"{name} {occasion}", campaign.book.suffix
    picture = rendering.map_to_send(f"{stem} map") if campaign.history.closings else None
    whole = Attachment(f"{stem} (organiser's copy - takes no results){suffix}", rendering.workbook)
    copy, for_players = _players_copy(rendering, len(picture.data) if picture else 0)
    for_organiser = ["Your copy has all that is private in it, so do not pass it on."]

    is_over = campaign.state.phase == "finished"
    keepsakes = _keepsakes(rendering, name) if is_over else ()
    if is_over and not keepsakes:
        for_players.append("The chronicle is too large to mail, so ask the organiser for it.")
        advice = "The chronicle is too large to mail. To make it, and share it some other way: "
        advice += "`campaign export BOOK chronicle.html`."
        for_organiser.append(spell_out(advice, campaign.book.place, as_called()))
    letters = [
        replace(letter, small_print=for_organiser if letter.gets_whole_workbook else for_players)
        for letter in mailing.letters
    ]
    return replace(
        _once_written(mailing, occasion, campaign),
        letters=letters,
        picture=picture,
        workbook=Attachment(f"{stem} (copy - takes no results).xlsx", packed_tight(copy)),
        whole_workbook=whole,
        keepsakes=keepsakes,
    )


def _players_copy(rendering: Rendering, other_bytes: int) -> tuple[bytes, list[str]]:
    """The workbook for letters that carry so much else, and what players are told of it."""
    # The players' copy is about as large as the whole, and is too slow to make in vain.
    campaign, size = rendering.campaign, len(rendering.workbook) + other_bytes
    if size > MOST_BYTES or size * len(campaign.state.seated) > MOST_BYTES_IN_ALL:
        titles = [campaign.own_tabs.titles[name] for name in _KEPT_WHEN_CUT]
        kept = [page for page in rendering.views if page.title in titles]
        return workbook_of(kept or rendering.views), [
            "The attached workbook has the map, the standings and this turn. The whole is too "
            "large to mail, so ask the organiser if you want to check the dice."
        ]
    where = "the shared sheet" if campaign.book.link else "the organiser's own workbook"
    where = "a reply to this letter" if campaign.codes else where
    return rendering.players_copy, [
        f"The attached workbook is a copy, and takes no results: those go in {where}.",
        "Its Log has every roll in full, and campaign verify checks the dice in it.",
    ]


def _keepsakes(rendering: Rendering, name: str) -> Sequence[Attachment]:
    """The chronicle and the moving map, unless they are too much to mail."""
    if len(rendering.campaign.state.seated) > MOST_PLAYERS_FOR_CHRONICLE:
        return ()
    chronicle = Attachment(f"{name} chronicle.html", rendering.chronicle)
    files = chronicle, Attachment(f"{name} turn by turn.gif", rendering.animation)
    return files if sum(len(file.data) for file in files) <= _MOST_CHRONICLE_BYTES else ()
