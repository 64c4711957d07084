"""Who sends the mail, through which server, and where replies arrive, as the variables say.

No message here repeats a server's URL, since someone may have put a password in it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sheets_sync.base.addresses import for_the_wire, is_address, is_loopback
from sheets_sync.base.errors import Unusable

_USUAL_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}
_NAME_AND_ADDRESS = re.compile(r"(.*)<([^<>]*)>", re.DOTALL)
_APP_PASSWORD = re.compile(r"[a-z]{4}( [a-z]{4}){3}")
_URL_FORMS = {
    "SMTP": "Write it as smtp://USER@HOST:587 or smtps://USER@HOST:465; "
    "for Gmail, smtp://you@gmail.com@smtp.gmail.com:587.",
    "IMAP": "Write it as imaps://HOST or imaps://USER@HOST:993; for Gmail, imaps://imap.gmail.com.",
}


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

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)


def read_sender(variables: Mapping[str, str]) -> Sender | None:
    text = variables.get("CAMPAIGN_MAIL_FROM", "").strip()
    if not text:
        return None
    named = _NAME_AND_ADDRESS.fullmatch(text)
    name, address = named.groups() if named else ("", text)
    if not is_address(address) or not for_the_wire(address).isascii():
        raise Unusable(
            "CAMPAIGN_MAIL_FROM is not an address that mail can be sent from. Write one address, "
            "with no accents before the @, as you@example.org or as Your Name <you@example.org>."
        )
    return Sender(name.strip().strip('"'), for_the_wire(address))


def read_server(variables: Mapping[str, str], protocol: str = "SMTP") -> Server | None:
    """The server that sends the mail or, for "IMAP", the one that holds the sender's."""
    name = f"CAMPAIGN_{protocol}_URL"
    url = variables.get(name, "").strip()
    if not url:
        return None
    scheme, user, host, port = _split(url, protocol)
    if scheme == "imap" and not is_loopback(host):
        raise Unusable(f"{name} must begin with imaps://, or anyone on the way could read it all.")
    sender = read_sender(variables)
    if sender is None:
        raise Unusable(
            f"{name} names a mail server, but there is no sender. "
            "Set CAMPAIGN_MAIL_FROM to the organiser's email address."
        )
    password = _read_password(variables, protocol) or _read_password(variables, "SMTP")
    if (user or protocol == "IMAP") and not password:
        raise Unusable(
            f"{name} needs a login, but there is no password. "
            f"Set CAMPAIGN_{protocol}_PASSWORD; for Gmail, it must be an app password."
        )
    login = (user or sender.address) if password else None
    return Server(host, port, scheme.endswith("s"), login, password)


def read_mailbox(variables: Mapping[str, str]) -> Server | None:
    return read_server(variables, "IMAP")


def read_reply_address(variables: Mapping[str, str]) -> str:
    """The address to which players reply. Empty if no mailbox is read."""
    sender = read_sender(variables) if variables.get("CAMPAIGN_IMAP_URL", "").strip() else None
    return sender.address if sender else ""


def _split(url: str, protocol: str) -> tuple[str, str, str, int]:
    name = f"CAMPAIGN_{protocol}_URL"
    if ":" in url.partition("://")[2].rpartition("@")[0]:
        raise Unusable(
            f"{name} has a password in it. Take out the colon and the password, "
            f"and put the password in CAMPAIGN_{protocol}_PASSWORD."
        )
    unreadable = Unusable(f"{name} is not a mail server's address. {_URL_FORMS[protocol]}")
    try:
        parts = urlsplit(url)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode("ascii")
    except ValueError:
        raise unreadable from None
    extras = parts.path.strip("/") or parts.query or parts.fragment
    schemes = (protocol.lower(), f"{protocol.lower()}s")
    if parts.scheme not in schemes or not re.fullmatch(r"[\w.:-]+", host) or extras:
        raise unreadable
    return parts.scheme, unquote(parts.username or ""), host, port or _USUAL_PORTS[parts.scheme]


def _read_password(variables: Mapping[str, str], protocol: str) -> str:
    # Google shows an app password in four groups, and copying it brings no-break spaces along.
    password = variables.get(f"CAMPAIGN_{protocol}_PASSWORD", "").replace("\u00a0", " ").strip()
    return password.replace(" ", "") if _APP_PASSWORD.fullmatch(password) else password
