"""The `doctor` command. Each of its checks gives a finding, or raises a `Stop` with the remedy."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal

import click

from rules.words import counted
from sheets_sync.base import home, secrets, variables
from sheets_sync.base.command_text import as_called, quote, spell_out
from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.google.connection import try_sign_in
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli.computer import run_log, schedulers
from sheets_sync.cli.computer.private import secret_of
from sheets_sync.cli.computer.schedule import require_orders, unsaved_warning
from sheets_sync.cli.terminal import Call
from sheets_sync.delivery.channels import try_discord, try_mail, try_replies
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.job.audience import has_its_channel
from sheets_sync.news.maps import map_warning
from sheets_sync.news.pages import tally

Finding = tuple[Literal["ok", "off", "note", "FAILED"], str]
"""How one part is, and the words for it. "off" means that it is not set up, which is no failure."""

_COLOURS = {"ok": "green", "off": None, "note": "yellow", "FAILED": "red"}
_INSTALL = "`campaign schedule BOOK --install`"
_ENDINGS = {
    None: "has not ended, or was cut short",
    0: "ended well",
    1: "found something to mend in the workbook",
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
        levels = []
        for part, (level, text) in _Checks(call.book if book_name else None).findings():
            label = click.style(f"{level:<7}", fg=_COLOURS[level])
            first, *more = text.splitlines()
            call.say(f"{label} {part}: {first}", *(f"{'':<8}{line}" for line in more))
            levels.append(level)
        if failures := levels.count("FAILED"):
            raise Unusable(f"\n{counted(failures, 'part')} failed. Mend as above, and try again.")
        call.say(f"\nNothing has failed{', but see the notes' if 'note' in levels else ''}.")
        if not book_name:
            call.say("To try a campaign as well, name its workbook: `campaign doctor BOOK`.")


class _Checks:
    """The checks of this computer, and of one workbook if that is named."""

    def __init__(self, book: Book | None) -> None:
        self._book = book
        self._campaign: Campaign | None = None
        """Once the workbook has been read."""

    def findings(self) -> Iterator[tuple[str, Finding]]:
        """Each part's name with its finding, as soon as that is known."""
        yield "Home folder", _tried(self._home_folder)
        if self._book:
            yield "Workbook", _tried(self._workbook, self._book)
        yield "Secret", _tried(self._secret)
        yield "Google", _tried(_google)
        yield "Mail", _tried(_account, try_mail, "Mail is only saved. To send it")
        yield "Replies", _tried(_account, try_replies, "Players cannot report by mail. To let them")
        yield "Discord", _tried(self._discord)
        yield "Fonts", _tried(self._fonts)
        if self._book:
            yield "Schedule", _tried(self._schedule, self._book)
            return
        found = [(book.place, *_tried(self._schedule, book)) for book in run_log.noted_books()]
        scheduled = [(place, level, text) for place, level, text in found if level != "off"]
        for place, level, text in scheduled:
            yield f"Schedule of {place}", (level, spell_out(text, place, as_called()))
        if not scheduled:
            yield "Schedule", ("off", "No campaign is known to run by itself here.")

    def _home_folder(self) -> Finding:
        folder = home.folder()
        with home.on_disk():
            nearest = next(path for path in (folder, *folder.parents) if path.exists())
            with tempfile.TemporaryFile(dir=nearest) as trial:
                trial.write(b"trial")
        if nearest != folder:
            return "ok", f"{folder} will be made when it is first needed."
        private = [variables.env_file(), *filter(None, secrets.known().values())]
        if self._book:
            private.append(variables.env_file(BookFolder(self._book).path))
        exposed = [quote(str(f)) for f in private if f.exists() and f.stat().st_mode & 0o044]
        # Windows has no such modes, and keeps a user's folders to that user.
        if exposed and os.name != "nt" and folder.stat().st_mode & 0o011:
            fault = "Other users of this computer can read a password or secret there."
            return "note", f"{fault} To stop that: `chmod 600 {' '.join(exposed)}`."
        return "ok", str(folder)

    def _workbook(self, book: Book) -> Finding:
        self._campaign = campaign = Campaign.read(book)
        campaign.require_sound()
        if not campaign.is_a_campaign:
            raise Unusable(f"{book.name} holds no campaign. To start one: `campaign setup`.")
        file = Path(book.place)
        if not book.link and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)):
            raise Unusable(f"{file} or its folder is read-only. Allow yourself to write to both.")
        summary = f"{campaign.name}, {campaign.stage}." if campaign.knows_its_rules else "It opens."
        if original := campaign.folder.last_seen().copy_of:
            advice = "To make it the real one: `campaign run BOOK --real`."
            return "note", f"{summary} As a copy of {original}, it sends nothing. {advice}"
        if campaign.problems:
            return "note", f"{summary} It has {tally(campaign.problems)}: `campaign check BOOK`."
        return "ok", summary

    def _secret(self) -> Finding:
        known = secrets.known()
        if self._campaign and self._campaign.record.secret_mark:
            where = known[secret_of(self._campaign)] or "the variable CAMPAIGN_SECRET"
            return "ok", f"This campaign's is in {where}"
        if known:
            return "ok", f"This computer has {counted(len(known), 'secret')}."
        return "off", "There is none yet. The first run makes one."

    def _discord(self) -> Finding:
        success = try_discord()
        if not success and self._book:
            return "off", "Nothing is posted. To name a channel: `campaign setup BOOK`."
        if not success:
            return "off", "No channel is shared by all campaigns. Each can have its own."
        shared = variables.saved().get(variables.DISCORD_URL)
        is_shared = os.environ.get(variables.DISCORD_URL) == shared
        if self._book and is_shared and not has_its_channel(BookFolder(self._book)):
            advice = "To make it this campaign's channel: `campaign setup BOOK`."
            return "note", f"{success} It hears only of the first campaign to use it. {advice}"
        return "ok", success

    def _fonts(self) -> Finding:
        try:
            Face(20).width("Ann")
        except OSError:
            raise Unusable("The map's own font cannot be loaded. Install campaign again.") from None
        if not (self._campaign and self._campaign.knows_its_rules):
            return "ok", "The map can show names in Latin, Greek and Cyrillic letters."
        warning = map_warning(self._campaign)
        return ("note", warning) if warning else ("ok", "The map can show every name.")

    def _schedule(self, book: Book) -> Finding:
        plan = schedulers.for_this_system()(book)
        log, notes = plan.log, plan.log.notes()
        try:
            if not plan.is_installed():
                return "off", f"It does not run by itself. To have it do so: {_INSTALL}."
        except Stop as stop:
            # A scheduler that will not answer is no failure to someone who has never used it.
            return "FAILED" if notes.place else "note", str(stop)
        if notes.python and not os.path.lexists(notes.python):
            remedy = f"Install it afresh: {_INSTALL}."
            return "FAILED", f"It starts {notes.python}, which is gone. {remedy}"
        if self._campaign and notes.installed_at:  # what a pasted line says is not known
            require_orders(self._campaign, notes.orders)

        lines = ["It is installed, and has not run yet."]
        if notes.ran_at is not None:
            when = datetime.fromtimestamp(notes.ran_at)
            ending = _ENDINGS.get(notes.exit_status, "failed")
            lines = [f"Its last run, on {when.day} {when:%B %Y at %H:%M}, {ending}."]
        if notes.exit_status:
            lines += [f"  {line}" for line in log.last_words()]
            lines.append(f"The next run will try again. The whole log is {log.file}")
        latest_sign = max(notes.ran_at or 0, notes.installed_at or 0)
        if latest_sign and (time.time() - latest_sign) / 60 > 2 * notes.every:
            remedy = f"see {log.file}, and install it afresh: {_INSTALL}."
            lines.append(f"It has missed runs. Unless this computer was off or asleep, {remedy}")
        if warning := unsaved_warning(plan):
            lines.append(warning)
        if notes.exit_status == Unusable.exit_status:
            return "FAILED", "\n".join(lines)
        return "note" if len(lines) > 1 else "ok", "\n".join(lines)


def _tried(check: Callable[..., Finding], *arguments: object) -> Finding:
    try:
        return check(*arguments)
    except Stop as stop:
        return "FAILED", str(stop)


def _google() -> Finding:
    if account := try_sign_in():
        return "ok", f"Signed in as {account}. A sheet must have it as an Editor."
    return "off", "There is no key file. Only a Google Sheet needs one."


def _account(trial: Callable[[], str | None], if_off: str) -> Finding:
    success = trial()
    return ("ok", success) if success else ("off", f"{if_off}: `campaign setup`.")
