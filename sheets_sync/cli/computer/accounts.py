"""The questions about Google, mail and Discord. An answer is saved only once it has been tried."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sheets_sync.base import home, variables
from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.google.connection import try_sign_in
from sheets_sync.cli.computer.questions import (
    as_path,
    ask,
    ask_until_good,
    complain,
    confirm,
    explain,
    heading,
    say,
)
from sheets_sync.delivery.channels import read_sender, try_discord, try_mail, try_replies
from sheets_sync.job.audience import has_its_channel

Trial = Callable[[], str | None]
"""Tries what the variables name, and says what works. None if they name nothing."""


class _Provider(NamedTuple):
    """A mail provider's servers, and what it wants of a program."""

    smtp: str
    imap: str
    advice: str


_GMX = _Provider("mail.gmx.net", "imap.gmx.net", "In GMX's settings, first turn on POP3 and IMAP.")
_PROVIDERS = {
    r"(gmail|googlemail)\.com": _Provider(
        "smtp.gmail.com",
        "imap.gmail.com",
        "Gmail wants an app password, not your usual one. Turn on 2-Step Verification, then make "
        "one at https://myaccount.google.com/apppasswords",
    ),
    r"(icloud|me|mac)\.com": _Provider(
        "smtp.mail.me.com",
        "{name}@imap.mail.me.com",
        "iCloud wants an app-specific password, not your usual one.",
    ),
    r"(yahoo|ymail)\.(com|co\.uk|com\.au|ca|de|es|fr|ie|it)": _Provider(
        "smtp.mail.yahoo.com",
        "imap.mail.yahoo.com",
        "Yahoo wants an app password, not your usual one. Make one under Account security.",
    ),
    r"fastmail\.(com|fm)": _Provider(
        "smtp.fastmail.com:465",
        "imap.fastmail.com",
        "Fastmail wants an app password, which its cheapest plan does not offer.",
    ),
    r"gmx\.(net|de|at|ch)": _GMX,
    r"gmx\.(com|co\.uk|us)": _GMX._replace(smtp="mail.gmx.com", imap="imap.gmx.com"),
}
_MICROSOFT = ("outlook.", "hotmail.", "live.com", "live.co.", "msn.com")
_IMPLICIT_TLS_PORT = "465"


def google_account() -> str | None:
    """Who this computer signs in to Google as, after asking for a key file if it has none."""

    def use_key(answer: str) -> str | None:
        downloaded = Path(as_path(answer)).absolute()
        with variables.applied({variables.KEY_FILE: str(downloaded)}):
            account = try_sign_in()
        # A copy, as Downloads gets emptied, and macOS keeps a scheduled run out of it.
        key = downloaded.read_bytes()
        copy = home.folder() / f"google-key-{hashlib.sha256(key).hexdigest()[:8]}.json"
        home.write(copy, key)
        _save(variables.env_file(), {variables.KEY_FILE: str(copy)})
        return account

    if account := _as_it_stands(try_sign_in):
        return account
    explain("campaign needs a Google key file. It is free, and docs/google.md has every step.")
    return ask_until_good("Where is the key file? You can drag it here", use_key)


def set_up_mail() -> None:
    """Ask for the account that sends the mail of every campaign on this computer."""
    heading(
        "Mail",
        "Each player gets their games by mail, and can report with one tap. It is sent from an "
        "account of yours, the same for every campaign on this computer. If you play too, make one "
        "for the club. Without it, the mail is saved in a folder.",
    )
    if success := _as_it_stands(try_mail):
        say(success)
    if not success or confirm("Use another account instead?"):
        ask_until_good("Your email address", _use_address)
    if variables.saved().get(variables.SMTP_PASSWORD):
        _set_up_replies()


def _set_up_replies() -> None:
    """Ask for leave to read the replies in the account that sends the mail."""
    if success := _as_it_stands(try_replies):
        say(success)
        return
    sender = read_sender(variables.saved())
    if sender is None:
        return
    explain(
        "Players can report games and give orders by answering their letters. For that, campaign "
        f"searches the mailbox of {sender.address} for subjects that have its own codes, and opens "
        "only those messages. It marks, moves and deletes nothing."
    )
    if not confirm("Let players reply by mail?"):
        return

    def use_server(server: str) -> None:
        url = server if "://" in server else f"imaps://{server}"
        with variables.loaded():
            _try_and_save(try_replies, variables.env_file(), {variables.IMAP_URL: url})

    name, _, domain = sender.address.rpartition("@")
    provider = _provider_of(domain)
    if provider is None:
        explain("Your provider's help pages name its incoming (IMAP) server.")
        ask_until_good("The server, such as imap.example.org", use_server)
        return
    try:
        use_server(provider.imap.format(name=quote(name)))
    except Stop as stop:
        complain(f"{stop} When that is mended, run setup again.")


def _provider_of(domain: str) -> _Provider | None:
    matching = (each for pattern, each in _PROVIDERS.items() if re.fullmatch(pattern, domain, re.I))
    return next(matching, None)


def set_up_discord(book: Book) -> None:
    """Ask for this campaign's own channel."""
    heading(
        "Discord", "campaign can post this campaign's news and map in a channel of your club's."
    )
    book_folder = BookFolder(book).path
    file = variables.env_file(book_folder)

    def use_webhook(url: str) -> None:
        _try_and_save(try_discord, file, {variables.DISCORD_URL: url})

    if os.environ.get(variables.DISCORD_URL):
        complain(
            f"This terminal has {variables.DISCORD_URL} set, so every campaign that is run from it "
            "posts in that channel. Unset it, unless that is what you want."
        )
    elif success := _as_it_stands(try_discord, book_folder):
        say(success)
        if has_its_channel(BookFolder(book)):
            if not confirm("Use another channel instead?"):
                return
        elif confirm("That channel was not set up for this campaign. Post there all the same?"):
            _save(file, {variables.DISCORD_URL: variables.saved()[variables.DISCORD_URL]})
            return
        else:
            variables.save(file, {variables.DISCORD_URL: ""})
    explain("In Discord: Edit Channel, Integrations, Webhooks, New Webhook, Copy Webhook URL.")
    ask_until_good("The webhook's URL (it stays hidden)", use_webhook, hidden=True)


def _use_address(address: str) -> None:
    """Ask for the rest of a mail account."""
    if not is_address(address):
        raise Unusable("That is not an email address. Type one such as you@example.org.")
    domain = address.rpartition("@")[2].casefold()
    if domain.startswith(_MICROSOFT):
        raise Unusable(
            "Outlook.com and Hotmail refuse passwords from programs. Send from another account, "
            "such as a Gmail one made for the club."
        )
    server, _, advice = _provider_of(domain) or ("", "", "")
    if not server:
        explain("Your provider's help pages name its outgoing (SMTP) server and port.")
        server = ask("The server, such as smtp.example.org or smtp.example.org:465")
    if advice:
        explain(advice)
    password = ask("The password (it stays hidden)", hidden=True) if server else ""
    is_url = "://" in server  # which may name a server that wants no password
    if not (password or is_url):
        say("Skipped, so mail stays as it was.")
        return
    scheme = "smtps" if server.endswith(f":{_IMPLICIT_TLS_PORT}") else "smtp"
    values = {
        variables.MAIL_FROM: address,
        variables.SMTP_URL: server if is_url else f"{scheme}://{server}",
        variables.SMTP_PASSWORD: password,
    }
    saved = variables.saved()
    if saved.get(variables.IMAP_URL) and saved.get(variables.MAIL_FROM) != address:
        values |= {variables.IMAP_URL: "", variables.IMAP_PASSWORD: ""}  # the old account's
    _try_and_save(try_mail, variables.env_file(), values)


def _as_it_stands(trial: Trial, book_folder: Path | None = None) -> str | None:
    """What works of what is set up already. A failure is shown, so that it can be mended now."""
    try:
        with variables.loaded(book_folder):
            return trial()
    except Stop as stop:
        complain(f"What is set up already does not work. {stop}")
        return None


def _try_and_save(trial: Trial, file: Path, values: Mapping[str, str]) -> None:
    say("Trying it…")
    try:
        with variables.applied(values):
            say(trial() or "")
    except TryLater as stop:
        complain(stop)
        if not confirm("Save it all the same, to try later?"):
            raise Unusable("Nothing was saved.") from None
    _save(file, values)


def _save(file: Path, values: Mapping[str, str]) -> None:
    variables.save(file, values)
    say(f"Saved in {file}, which only you can read.")
    if beaten := [name for name in values if os.environ.get(name) not in (None, "", values[name])]:
        complain(f"This terminal has its own {', '.join(beaten)}, which wins until you unset it.")
