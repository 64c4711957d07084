"""The `doctor` command. Each of its checks gives a finding, or raises a `Stop` with the remedy."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

import click

from rules.words import counted
from sheets_sync.base import home, secrets, variables
from sheets_sync.base.command_text import as_called, quote, spell_out
from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.google.account import try_sign_in
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli.computer import run_log, schedulers
from sheets_sync.cli.computer.private import whereabouts
from sheets_sync.cli.computer.schedule import require_orders, unsaved_warning
from sheets_sync.cli.terminal import Call
from sheets_sync.delivery.channels import try_discord, try_mail, try_replies
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.job import trust
from sheets_sync.job.audience import has_its_channel
from sheets_sync.news.maps import map_warning
from sheets_sync.news.pages import tally

_COLOURS = {"ok": "green", "off": None, "note": "yellow", "FAILED": "red"}
_INSTALL = "`campaign schedule BOOK --install`"
_ENDINGS = {
    None: "has not ended, or was cut short",
    0: "ended well",
    1: "found something to mend in the workbook",
    2: "failed",
    3: "left something for the next run to try again",
}


@click.command
@click.argument("book_name", metavar="[BOOK]", required=False)
def doctor(book_name: str | None) -> None:
    """Try the home folder, secret, workbook, Google, mail, replies, Discord, fonts and schedule.

    It says how to mend each part that fails, and then exits 2. A part that is not set up is no
    failure. It changes nothing and sends nothing.

    \b
    Example:
      campaign doctor joura.xlsx
    """
    with Call(book_name or None).opened() as call:
        _examine(call.book if book_name else None, call)


def _examine(book: Book | None, call: Call) -> None:
    levels = []
    for part, (level, text) in _findings(book):
        label = click.style(f"{level:<7}", fg=_COLOURS[level])
        first, *more = text.splitlines()
        call.say(f"{label} {part}: {first}", *(f"{'':<8}{line}" for line in more))
        levels.append(level)
    if failures := levels.count("FAILED"):
        raise Unusable(f"\n{counted(failures, 'part')} failed. Mend as above, and try again.")
    notes = ", but see the notes" if "note" in levels else ""
    call.say(f"\nNothing has failed{notes}.")
    if not book:
        call.say("To try a campaign as well, name its workbook: `campaign doctor BOOK`.")


class Finding(NamedTuple):
    """How one part is. "off" means that it is not set up, which is no failure."""

    level: Literal["ok", "off", "note", "FAILED"]
    text: str


def _findings(book: Book | None) -> Iterator[tuple[str, Finding]]:
    """Each part's name with its finding, as soon as that is known."""
    yield "Home folder", _tried(_home_folder, book)
    campaign = None
    if book:
        try:
            campaign = Campaign.read(book)
        except Stop as stop:
            yield "Workbook", Finding("FAILED", str(stop))
        else:
            yield "Workbook", _tried(_workbook, campaign)
    yield "Secret", _tried(_secret, campaign)
    yield "Google", _tried(_google)
    yield "Mail", _tried(_account, try_mail, "Mail is only saved. To send it")
    yield "Replies", _tried(_account, try_replies, "Players cannot report by mail. To let them")
    yield "Discord", _tried(_discord, book)
    yield "Fonts", _tried(_fonts, campaign)
    if book:
        yield "Schedule", _tried(_schedule, book, campaign)
    else:
        yield from _every_schedule()


def _tried(check: Callable[..., Finding], *arguments: object) -> Finding:
    try:
        return check(*arguments)
    except Stop as stop:
        return Finding("FAILED", str(stop))


def _home_folder(book: Book | None) -> Finding:
    folder = home.folder()
    with home.on_disk():
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        with tempfile.TemporaryFile(dir=nearest) as trial:
            trial.write(b"trial")
    if nearest != folder:
        return Finding("ok", f"{folder} will be made when it is first needed.")
    private = [variables.env_file(), *filter(None, secrets.known().values())]
    if book:
        private.append(variables.env_file(BookFolder(book).path))
    if exposed := [quote(str(file)) for file in private if _others_can_read(file)]:
        return Finding(
            "note",
            "Other users of this computer can read a password or secret there. "
            f"To stop that: `chmod 600 {' '.join(exposed)}`.",
        )
    return Finding("ok", str(folder))


def _others_can_read(file: Path) -> bool:
    """Whether other users can read the file.

    Windows has no such modes, and keeps a user's folders to that user.
    """
    if os.name == "nt" or not file.exists():
        return False
    return bool(home.folder().stat().st_mode & 0o011 and file.stat().st_mode & 0o044)


def _workbook(campaign: Campaign) -> Finding:
    book = campaign.book
    trust.require_sound(campaign)
    if not campaign.is_a_campaign:
        raise Unusable(f"{book.name} holds no campaign. To start one: `campaign setup`.")
    file = Path(book.place)
    if not book.link and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)):
        raise Unusable(f"{file} or its folder is read-only. Allow yourself to write to both.")
    summary = f"{campaign.name}, {campaign.stage}." if campaign.knows_its_rules else "It opens."
    if original := campaign.folder.last_seen().copy_of:
        advice = "To make it the real one: `campaign run BOOK --real`."
        return Finding("note", f"{summary} As a copy of {original}, it sends nothing. {advice}")
    if campaign.problems:
        advice = f"It has {tally(campaign.problems)}: `campaign check BOOK`."
        return Finding("note", f"{summary} {advice}")
    return Finding("ok", summary)


def _secret(campaign: Campaign | None) -> Finding:
    if campaign and campaign.record.secret_mark:
        return Finding("ok", f"This campaign's is in {whereabouts(campaign.record)}")
    if known := secrets.known():
        return Finding("ok", f"This computer has {counted(len(known), 'secret')}.")
    return Finding("off", "There is none yet. The first run makes one.")


def _google() -> Finding:
    if account := try_sign_in():
        return Finding("ok", f"Signed in as {account}. A sheet must have it as an Editor.")
    return Finding("off", "There is no key file. Only a Google Sheet needs one.")


def _account(trial: Callable[[], str | None], if_off: str) -> Finding:
    if success := trial():
        return Finding("ok", success)
    return Finding("off", f"{if_off}: `campaign setup`.")


def _discord(book: Book | None) -> Finding:
    success = try_discord()
    if not success and book:
        return Finding("off", "Nothing is posted. To name a channel: `campaign setup BOOK`.")
    if not success:
        return Finding("off", "No channel is shared by all campaigns. Each can have its own.")
    shared = variables.saved().get(variables.DISCORD_URL)
    is_shared = os.environ.get(variables.DISCORD_URL) == shared
    if book and is_shared and not has_its_channel(BookFolder(book)):
        advice = "To make it this campaign's channel: `campaign setup BOOK`."
        return Finding("note", f"{success} It hears only of the first campaign to use it. {advice}")
    return Finding("ok", success)


def _fonts(campaign: Campaign | None) -> Finding:
    try:
        Face(20).width("Ann")
    except OSError:
        raise Unusable("The map's own font cannot be loaded. Install campaign again.") from None
    if not (campaign and campaign.knows_its_rules):
        return Finding("ok", "The map can show names in Latin, Greek and Cyrillic letters.")
    if warning := map_warning(campaign):
        return Finding("note", warning)
    return Finding("ok", "The map can show every name.")


def _every_schedule() -> Iterator[tuple[str, Finding]]:
    """A finding for each workbook that is scheduled here, with its own name in the remedies."""
    found = [(book, _tried(_schedule, book)) for book in run_log.noted_books()]
    scheduled = [(book, finding) for book, finding in found if finding.level != "off"]
    for book, (level, text) in scheduled:
        yield f"Schedule of {book.place}", Finding(level, spell_out(text, book.place, as_called()))
    if not scheduled:
        yield "Schedule", Finding("off", "No campaign is known to run by itself here.")


def _schedule(book: Book, campaign: Campaign | None = None) -> Finding:
    notes = run_log.read(book)
    try:
        is_installed = schedulers.for_this_system().is_installed(book)
    except Stop as stop:
        # A scheduler that will not answer is no failure to someone who has never used it.
        return Finding("FAILED" if notes.place else "note", str(stop))
    if not is_installed:
        return Finding("off", f"It does not run by itself. To have it do so: {_INSTALL}.")
    if notes.python and not os.path.lexists(notes.python):
        raise Unusable(f"It starts {notes.python}, which is gone. Install it afresh: {_INSTALL}.")
    if campaign and notes.installed_at:  # what a pasted line says is not known
        require_orders(campaign, notes.orders)
    return _recent_runs(book, notes)


def _recent_runs(book: Book, notes: run_log.Notes) -> Finding:
    lines = ["It is installed, and has not run yet."]
    if notes.ran_at is not None:
        when = datetime.fromtimestamp(notes.ran_at)
        ending = _ENDINGS.get(notes.exit_status, "failed")
        lines = [f"Its last run, on {when.day} {when:%B %Y at %H:%M}, {ending}."]
    if notes.exit_status:
        lines += [f"  {line}" for line in run_log.last_words(book)]
        lines.append(f"The next run will try again. The whole log is {run_log.log_file(book)}")
    latest_sign = max(notes.ran_at or 0, notes.installed_at or 0)
    minutes_silent = (time.time() - latest_sign) / 60
    if latest_sign and minutes_silent > 2 * notes.every:
        lines.append(
            "It has missed runs. Unless this computer was off or asleep, see "
            f"{run_log.log_file(book)}, and install it afresh: {_INSTALL}."
        )
    if warning := unsaved_warning(book):
        lines.append(warning)
    if notes.exit_status == Unusable.exit_status:
        return Finding("FAILED", "\n".join(lines))
    return Finding("note" if len(lines) > 1 else "ok", "\n".join(lines))
