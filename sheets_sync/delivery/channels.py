"""The ways of reaching people: what each must offer, and those that the variables set up.

No message here repeats a URL, since it may hold a password or a token.
"""

import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from sheets_sync.base.addresses import for_the_wire, is_address, is_loopback
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.news.messages.mailing import Letter, Mailing, Post

HOW_TO_GET_ONE = (
    "In Discord, open the channel's settings, then Integrations and Webhooks. Make a webhook, "
    "choose Copy Webhook URL, and put that in CAMPAIGN_DISCORD_URL."
)
_USUAL_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}
_URL_FORMS = {
    "SMTP": "Write it as smtp://USER@HOST:587 or smtps://USER@HOST:465; "
    "for Gmail, smtp://you@gmail.com@smtp.gmail.com:587.",
    "IMAP": "Write it as imaps://HOST or imaps://USER@HOST:993; for Gmail, imaps://imap.gmail.com.",
}


class Refused(Unusable):
    """This message will never be taken. The text says why."""


class Gone(Refused):
    """Nor will any other: the channel must never be used again. The text says how to get one."""


class Deferred(TryLater):
    """This message may go later. The text says what to do."""


class Halted(Deferred):
    """No other can go by this channel for now either."""


class Channel(ABC):
    """Mail, a folder or Discord. Making one connects to nothing."""

    name = "Mail"
    receipt: str
    """The suffix of the files that mark what it has taken."""
    key: str
    """Tells it from a channel that is set up in its place. Holds no secret."""

    def messages_in(self, mailing: Mailing) -> Sequence[Letter | Post]:
        """Those that are this channel's to take."""
        return mailing.letters

    @abstractmethod
    def send(self, mailing: Mailing, index: int) -> None:
        """Take one of `messages_in`, or raise one of the four failures."""

    @abstractmethod
    def finish(self, sent: int) -> str:
        """Hang up, and say in a sentence where so many messages went."""


class Sender(NamedTuple):
    """Whom the mail is from."""

    name: str
    address: str


NO_SENDER = Sender("Campaign", "organiser@campaign.invalid")
"""For mail that is only saved, by an organiser who has given no address."""


@dataclass(frozen=True)
class Server:
    """A mail server, and the login to it."""

    host: str
    port: int
    implicit_tls: bool
    user: str | None = None
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.host} (port {self.port})"


@dataclass(frozen=True)
class Webhook:
    """Where a campaign's posts go."""

    url: str = field(repr=False)
    thread: str | None
    """The id of a thread in the channel, if the URL names one."""

    @property
    def fingerprint(self) -> str:
        return sha256(f"{self.url} {self.thread}".encode()).hexdigest()[:16]


class Channels(NamedTuple):
    """Where messages go. Letters are saved in `folder` if there is no mail server."""

    folder: Path
    sender: Sender | None = None
    """Who is also the organiser. There is always one if there is a server."""
    server: Server | None = None
    webhook: Webhook | None = None

    @property
    def organiser(self) -> str:
        """The organiser's address. Saved mail has a stand-in, so that their copy is there too."""
        return (self.sender or NO_SENDER).address

    def adapters(self) -> list[Channel]:
        """Discord comes first, so that its one post does not wait for hundreds of letters."""
        # Most runs send nothing, and should not pay for loading requests, smtplib and Jinja2.
        adapters: list[Channel] = []
        if self.webhook:
            from sheets_sync.delivery.discord import DiscordChannel

            adapters.append(DiscordChannel(self.webhook))
        if self.server and self.sender:
            from sheets_sync.delivery.mail.smtp import SmtpChannel

            return [*adapters, SmtpChannel(self.server, self.sender)]
        from sheets_sync.delivery.mail.compose import FolderChannel

        return [*adapters, FolderChannel(self.folder, self.sender or NO_SENDER)]


def open_channels(folder: Path) -> Channels:
    """Read the variables. Raises `Unusable` if they are set wrongly, and connects to nothing."""
    return Channels(folder, read_sender(), read_server(), read_webhook())


def read_sender(variables: Mapping[str, str] = os.environ) -> Sender | None:
    text = variables.get("CAMPAIGN_MAIL_FROM", "").strip()
    if not text:
        return None
    named = re.fullmatch(r"(.*)<([^<>]*)>", text, re.DOTALL)
    name, address = named.groups() if named else ("", text)
    if not is_address(address) or not for_the_wire(address).isascii():
        raise Unusable(
            "CAMPAIGN_MAIL_FROM is not an address that mail can be sent from. Write one address, "
            "with no accents before the @, as you@example.org or as Your Name <you@example.org>."
        )
    return Sender(name.strip().strip('"'), for_the_wire(address))


def read_server(variables: Mapping[str, str] = os.environ, protocol: str = "SMTP") -> Server | None:
    """The server that sends the mail or, for "IMAP", the one that holds the sender's."""
    name, password_name = f"CAMPAIGN_{protocol}_URL", f"CAMPAIGN_{protocol}_PASSWORD"
    text = variables.get(name, "").strip()
    if not text:
        return None
    if ":" in text.partition("://")[2].rpartition("@")[0]:
        raise Unusable(
            f"{name} has a password in it. Take out the colon and the password, "
            f"and put the password in {password_name}."
        )
    url, host = _split(text, protocol.lower())
    if not host or url.path.strip("/") or url.query or url.fragment:
        raise Unusable(f"{name} is not a mail server's address. {_URL_FORMS[protocol]}")
    if url.scheme == "imap" and not is_loopback(host):
        raise Unusable(f"{name} must begin with imaps://, or anyone on the way could read it all.")
    sender, user = read_sender(variables), unquote(url.username or "")
    if sender is None:
        raise Unusable(
            f"{name} names a mail server, but there is no sender. "
            "Set CAMPAIGN_MAIL_FROM to the organiser's email address."
        )
    password = _password(variables, password_name) or _password(variables, "CAMPAIGN_SMTP_PASSWORD")
    if (user or protocol == "IMAP") and not password:
        raise Unusable(
            f"{name} needs a login, but there is no password. "
            f"Set {password_name}; for Gmail, it must be an app password."
        )
    port, login = url.port or _USUAL_PORTS[url.scheme], (user or sender.address)
    return Server(host, port, url.scheme.endswith("s"), login if password else None, password)


def read_reply_address(variables: Mapping[str, str]) -> str:
    """The address to which players reply. Empty if no mailbox is read."""
    sender = read_sender(variables) if variables.get("CAMPAIGN_IMAP_URL", "").strip() else None
    return sender.address if sender else ""


def read_webhook(variables: Mapping[str, str] = os.environ) -> Webhook | None:
    text = variables.get("CAMPAIGN_DISCORD_URL", "").strip()
    if not text:
        return None
    url, host = _split(text, "http")
    found = re.fullmatch(r"(?:/api(?:/v\d+)?)?(/webhooks/\d+/[\w.-]+)/?", url.path, re.ASCII)
    if not (host and found):
        raise Unusable(f"CAMPAIGN_DISCORD_URL is not a webhook's URL. {HOW_TO_GET_ONE}")
    if url.scheme == "http" and not is_loopback(host):
        raise Unusable(
            "CAMPAIGN_DISCORD_URL must begin with https://, or anyone on the way could read it."
        )
    # The URL that Discord hands out names no version of its API, and so would get an old one.
    is_discords = re.fullmatch(r"(\w+\.)?discord(app)?\.com", host)
    path = f"/api/v10{found[1]}" if is_discords else url.path.rstrip("/")
    thread = dict(parse_qsl(url.query)).get("thread_id")
    return Webhook(f"{url.scheme}://{url.netloc}{path}", thread)


def _split(text: str, scheme: str) -> tuple[SplitResult, str]:
    """A URL's parts, and its host: none unless it is of this scheme, with or without TLS."""
    with suppress(ValueError):  # which a bad port raises only once it is asked for
        url = urlsplit(text)
        host, _ = (url.hostname or "").encode("idna").decode("ascii"), url.port
        if url.scheme in (scheme, f"{scheme}s") and re.fullmatch(r"[\w.:-]+", host):
            return url, host
    return urlsplit(""), ""


def _password(variables: Mapping[str, str], name: str) -> str:
    # Google shows an app password in four groups, and copying it brings no-break spaces along.
    text = variables.get(name, "").replace("\u00a0", " ").strip()
    return text.replace(" ", "") if re.fullmatch(r"[a-z]{4}( [a-z]{4}){3}", text) else text


def try_mail(variables: Mapping[str, str] = os.environ) -> str | None:
    """Try the login, and send nothing. Says what works, or gives None if it is not set up."""
    from sheets_sync.delivery.mail.smtp import SmtpChannel

    sender, server = read_sender(variables), read_server(variables)
    return SmtpChannel(server, sender).try_login() if server and sender else None


def try_replies(variables: Mapping[str, str] = os.environ) -> str | None:
    """The same for the mailbox, in which it opens no message."""
    from sheets_sync.delivery.mail.mailbox import opened_mailbox

    server = read_server(variables, "IMAP")
    if not server:
        return None
    with opened_mailbox(server, "") as mailbox:
        mailbox.search("c0nothing", int(time.time()), {})
    return f"Players' replies can be read on {server}, as {server.user}."


def try_discord(variables: Mapping[str, str] = os.environ) -> str | None:
    """The same for the webhook. In each, a failure is a `Stop` that carries its remedy."""
    from sheets_sync.delivery.discord import DiscordChannel

    webhook = read_webhook(variables)
    return DiscordChannel(webhook).try_webhook() if webhook else None
