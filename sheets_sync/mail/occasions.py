"""Which mail a run or an amendment calls for."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rules.words import turn_name
from sheets_sync.campaign import Campaign
from sheets_sync.home import Shelf
from sheets_sync.job.due import Verdict
from sheets_sync.job.saving import Edition, outbox_on
from sheets_sync.mail import alerts
from sheets_sync.mail.account import NO_SENDER
from sheets_sync.mail.letter import Attachment, Letter, Mailing, Section
from sheets_sync.mail.post import Post
from sheets_sync.mail.reminders import is_reminder_time, reminder_letters
from sheets_sync.mail.turn_letters import ORGANISER, TurnLetters, small_print
from sheets_sync.record.entries import Closing, Correction, Entry, Postponement
from sheets_sync.views.log import announcement
from sheets_sync.views.pages import turn_notes

_REMINDER = "reminder"


def queue_for_run(
    edition: Edition,
    added: Sequence[Entry],
    stopped: Verdict | None,
    shelf: Shelf,
    post: Post,
    now: int,
) -> None:
    campaign, outbox = edition.campaign, outbox_on(shelf)
    reminder = _reminder_id(campaign) if is_reminder_time(campaign, now) else None
    outbox.withdraw(lambda owed: owed.id.startswith(_REMINDER) and owed.id != reminder)
    if any(isinstance(entry, Closing) for entry in added):
        outbox.queue(mailing_of_closing(edition, post))
    elif reminder and not outbox.knows(reminder):
        outbox.queue(Mailing(reminder, tuple(reminder_letters(campaign))))
    if post.sender:
        for entry in added:
            if isinstance(entry, Postponement):
                outbox.queue(alerts.postponement_mailing(campaign, entry, post))
        if stopped and stopped.errors and stopped.is_overdue:
            alerts.tell_of_errors(campaign, stopped, shelf, post)


def closing_letters(campaign: Campaign, post: Post) -> list[Letter]:
    letters = TurnLetters(campaign)
    return [*letters.for_players(), letters.for_organiser(_organiser(post))]


def trial_letter(campaign: Campaign, address: str) -> Letter:
    """What the first player would get."""
    letters = TurnLetters(campaign)
    player = next(iter(letters.readers()), None)
    letter = letters.for_player(player, address) if player else letters.for_organiser(address)
    return replace(letter, subject=f"[Trial] {letter.subject}")


def mailing_of_closing(edition: Edition, post: Post) -> Mailing:
    occasion = turn_name(edition.campaign.state.last_closed)
    return with_attachments(edition, occasion, closing_letters(edition.campaign, post))


def mailing_of_amendment(before: Campaign, edition: Edition, post: Post) -> Mailing:
    campaign = edition.campaign
    entry = campaign.record.entries[-1]
    verb = "corrected" if isinstance(entry, Correction) else "reopened"
    subject = f"{campaign.name}: {turn_name(entry.turn)} has been {verb}"
    lead, *rows = announcement(entry, campaign.calendar)
    sections = [Section("What has changed", (lead,), tuple(rows))]
    if result := campaign.history.closings and campaign.views.result():
        sections.append(Section("The winners", tuple(result)))
    if campaign.state.is_running:
        sections.append(Section(campaign.stage.capitalize(), tuple(turn_notes(campaign))))
    if campaign.history.closings:
        sections.append(Section("The map", shows_map=True))
    roster = before.inputs.roster
    readers = [
        (p.email, p.name)
        for p in roster
        if p.email and p.id in before.state.seated and p.plays_in(entry.turn)
    ]
    letters = [
        Letter(
            address,
            name,
            subject,
            subject,
            tuple(sections),
            campaign.book.link,
            small_print(campaign),
        )
        for address, name in (*readers, (_organiser(post), ORGANISER))
    ]
    return with_attachments(edition, f"{turn_name(entry.turn)} {verb}", letters)


def with_attachments(edition: Edition, occasion: str, letters: Sequence[Letter]) -> Mailing:
    campaign, digest = edition.campaign, edition.campaign.record.digest
    name = re.sub(r"[^\w -]", "", campaign.name)[:40].strip() or "Campaign"
    stem = f"{name} {occasion}"
    return Mailing(
        f"{occasion.replace(' ', '-')}-{digest[:10]}",
        tuple(letters),
        after_digest=digest,
        picture=Attachment(f"{stem} map.png", edition.picture)
        if campaign.history.closings
        else None,
        workbook=Attachment(
            f"{stem} (copy - takes no results){campaign.book.suffix}", edition.workbook
        ),
    )


def _reminder_id(campaign: Campaign) -> str:
    """One for each deadline. A reminder still owed once its deadline has gone would mislead."""
    turn, salt = campaign.state.turn, campaign.history.salt
    return f"{_REMINDER}-turn-{turn}-{campaign.deadline:%Y%m%d-%H%M}-{salt[:6]}"


def _organiser(post: Post) -> str:
    """Saved mail still gets an organiser's copy, so that the map and workbook are always there."""
    return (post.sender or NO_SENDER).address
