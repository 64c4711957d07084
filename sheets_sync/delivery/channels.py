"""The ways of reaching people: what each must offer, and those that the variables set up."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Protocol
from urllib.parse import parse_qsl, urlsplit

from sheets_sync.base.addresses import is_loopback
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.delivery.mail.account import (
    NO_SENDER,
    Sender,
    Server,
    read_mailbox,
    read_sender,
    read_server,
)
from sheets_sync.news.messages.mailing import Letter, Mailing, Post

HOW_TO_GET_ONE = (
    "In Discord, open the channel's settings, then Integrations and Webhooks. Make a webhook, "
    "choose Copy Webhook URL, and put that in CAMPAIGN_DISCORD_URL."
)
_PATH = re.compile(r"(?:/api(?:/v\d+)?)?(/webhooks/\d+/[\w.-]+)/?", re.ASCII)
_DISCORD = re.compile(r"(\w+\.)?discord(app)?\.com")


class Refused(Unusable):
    """This message will never be taken. The text says why."""


class Deferred(TryLater):
    """This message may go later, and others may go now. The text says what to do."""


class Halted(TryLater):
    """No message can go by this channel for now. The text says what to do."""


class Gone(Unusable):
    """This channel must never be used again. The text says how to get another."""


class Channel(Protocol):
    """Mail, a folder or Discord. Making one connects to nothing."""

    name: str
    """As it begins a sentence."""
    receipt: str
    """The suffix of the files that mark what it has taken."""
    key: str
    """Tells it from a channel that is set up in its place. Holds no secret."""

    def messages_in(self, mailing: Mailing) -> Sequence[Letter | Post]:
        """Those that are this channel's to take."""

    def send(self, mailing: Mailing, index: int) -> None:
        """Take one of `messages_in`, or raise one of the four failures."""

    def summary(self, sent: int) -> str:
        """A sentence that says where so many messages went."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Webhook:
    """Where a campaign's posts go. Its URL is a credential, so no message shows it."""

    url: str = field(repr=False)
    thread: str | None
    """The id of a thread in the channel, if the URL names one."""

    @property
    def fingerprint(self) -> str:
        return sha256(f"{self.url} {self.thread}".encode()).hexdigest()[:16]


def read_webhook(variables: Mapping[str, str]) -> Webhook | None:
    typed = variables.get("CAMPAIGN_DISCORD_URL", "").strip()
    if not typed:
        return None
    unreadable = Unusable(f"CAMPAIGN_DISCORD_URL is not a webhook's URL. {HOW_TO_GET_ONE}")
    try:
        parts = urlsplit(typed)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        raise unreadable from None
    path = _PATH.fullmatch(parts.path)
    if parts.scheme not in ("http", "https") or not host or not path:
        raise unreadable
    if parts.scheme == "http" and not is_loopback(host):
        raise Unusable(
            "CAMPAIGN_DISCORD_URL must begin with https://, or anyone on the way could read it."
        )
    # The URL that Discord hands out names no version of its API, and so would get an old one.
    whole_path = f"/api/v10{path[1]}" if _DISCORD.fullmatch(host) else parts.path.rstrip("/")
    thread = dict(parse_qsl(parts.query)).get("thread_id")
    return Webhook(f"{parts.scheme}://{parts.netloc}{whole_path}", thread)


@dataclass(frozen=True)
class Channels:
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
        """One `Channel` for each way of sending.

        Discord comes first, so that its one post does not wait for hundreds of letters.
        """
        # Most runs send nothing, and should not pay for loading requests, smtplib and Jinja2.
        adapters: list[Channel] = []
        if self.webhook:
            from sheets_sync.delivery.discord import DiscordChannel

            adapters.append(DiscordChannel(self.webhook))
        if self.server and self.sender:
            from sheets_sync.delivery.mail.smtp import SmtpChannel

            adapters.append(SmtpChannel(self.server, self.sender))
        else:
            from sheets_sync.delivery.mail.folder import FolderChannel

            adapters.append(FolderChannel(self.folder, self.sender))
        return adapters


def open_channels(folder: Path) -> Channels:
    """Read the variables. Raises `Unusable` if they are set wrongly, and connects to nothing."""
    return Channels(
        folder, read_sender(os.environ), read_server(os.environ), read_webhook(os.environ)
    )


def try_mail(variables: Mapping[str, str] = os.environ) -> str | None:
    """Try the login, and send nothing. Says what works, or gives None if it is not set up."""
    sender, server = read_sender(variables), read_server(variables)
    if not (server and sender):
        return None
    from sheets_sync.delivery.mail.smtp import SmtpChannel

    with closing(SmtpChannel(server, sender)) as channel:
        channel.try_login()
    if server.user:
        return f"Logged in to the mail server {server} as {server.user}."
    return f"The mail server {server} takes mail from {sender.address}."


def try_replies(variables: Mapping[str, str] = os.environ) -> str | None:
    """The same for the mailbox, in which it opens no message."""
    server = read_mailbox(variables)
    if not server:
        return None
    from sheets_sync.delivery.mail.mailbox import opened_mailbox

    with opened_mailbox(server, "") as mailbox:
        mailbox.search("c0nothing", int(time.time()), {})
    return f"Players' replies can be read on {server}, as {server.user}."


def try_discord(variables: Mapping[str, str] = os.environ) -> str | None:
    """The same for the webhook. In each, a failure is a `Stop` that carries its remedy."""
    webhook = read_webhook(variables)
    if not webhook:
        return None
    from sheets_sync.delivery.discord import DiscordChannel

    with closing(DiscordChannel(webhook)) as channel:
        name = channel.webhook_name()
    return f'Discord knows the webhook, and its posts will be signed "{name}".'
