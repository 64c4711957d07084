"""Fixtures that start real SMTP servers on loopback.

Asking for `smtp` starts one that wants STARTTLS and a login, and sets the CAMPAIGN_ variables to
use it, for subprocesses too. `start_smtp("implicit")` and `start_smtp("clear")` give the others.
"""

import asyncio
import logging
import socket
import ssl
import threading
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

ORGANISER = "organiser@club.example"
PASSWORD = "correct-horse-battery"


class MailServer:
    def __init__(self, mode, tls, *, smtputf8=False):
        self.organiser = self.user = ORGANISER
        self.password = PASSWORD
        self.messages = []
        """Each `EmailMessage` that was accepted, with the envelope's address as `.recipient`."""
        self.connections = 0
        self.greeted_as = None
        self.outage = False
        """While true, every connection is dropped at once."""
        self.outage_after = None
        """Starts an outage once this many messages have been accepted in all."""
        self.messages_per_connection = None
        self.replies = {}
        """A reply, such as "550 No", to give to every "AUTH", "MAIL" or "DATA"."""
        self.login_methods = ["PLAIN", "LOGIN"]
        self.hangs_up_on_wrong_password = False
        self._refusals = {}
        self._mode, self._tls, self._smtputf8 = mode, tls, smtputf8

        listener = socket.create_server(("127.0.0.1", 0))
        self.port = listener.getsockname()[1]
        scheme = "smtps" if mode == "implicit" else "smtp"
        self.url = f"{scheme}://{'' if mode == 'clear' else f'{self.user}@'}127.0.0.1:{self.port}"
        self._started = threading.Event()
        self._thread = threading.Thread(
            target=asyncio.run, args=(self._serve(listener),), daemon=True
        )
        self._thread.start()
        self._started.wait()

    def to(self, address):
        return [message for message in self.messages if message.recipient == address]

    def take(self):
        """The messages since the last call."""
        taken, self.messages = self.messages, []
        return taken

    def refuse(self, address, reply="550 5.1.1 No such user"):
        self._refusals[address] = reply

    def refuse_for_now(self, address):
        self.refuse(address, "450 4.2.0 Mailbox busy")

    def accept(self, address):
        del self._refusals[address]

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _serve(self, listener):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        tls = self._tls if self._mode == "implicit" else None
        server = await self._loop.create_server(self._session, sock=listener, ssl=tls)
        self._started.set()
        await self._stopping.wait()
        server.close()

    def _session(self):
        self.connections += 1
        if self.outage:
            return _HangUp()
        starttls = self._mode == "starttls"
        return SMTP(
            self,
            hostname="mail.club.example",
            enable_SMTPUTF8=self._smtputf8,
            tls_context=self._tls if starttls else None,
            require_starttls=starttls,
            authenticator=self._authenticate,
            auth_exclude_mechanism={"PLAIN", "LOGIN"}.difference(self.login_methods),
            auth_require_tls=self._mode != "implicit",  # aiosmtpd cannot see implicit TLS
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        right = (given.login.decode(), given.password.decode()) == (self.user, self.password)
        refusal = self.replies.get("AUTH")
        if self.hangs_up_on_wrong_password and not right:
            self._loop.call_soon(server.transport.close)  # just after the refusal has gone
        return AuthResult(success=right and not refusal, handled=False, message=refusal)

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        self.greeted_as = session.host_name
        if self._mode != "clear" and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if self.outage or getattr(session, "accepted", 0) == self.messages_per_connection:
            return "421 4.7.0 Closing the connection"
        if "MAIL" in self.replies:
            return self.replies["MAIL"]
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self._refusals:
            return self._refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if "DATA" in self.replies:
            return self.replies["DATA"]
        message = message_from_bytes(
            envelope.content.replace(b"\r\n", b"\n"), policy=policy.default
        )
        (message.recipient,) = envelope.rcpt_tos
        self.messages.append(message)
        session.accepted = getattr(session, "accepted", 0) + 1
        if len(self.messages) == self.outage_after:
            self.outage, self.outage_after = True, None
        return "250 OK"


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport):
        transport.abort()


def text_of(message):
    """The plain text on one line, so that a test need not know where it wraps."""
    return " ".join(message.get_body(("plain",)).get_content().split())


def html_of(message):
    return message.get_body(("html",)).get_content()


def files_of(message):
    """The inline map and the attached workbook, by file name."""
    return {p.get_filename(): p.get_content() for p in message.walk() if p.get_filename()}


@pytest.fixture(scope="session")
def mail_authority():
    return trustme.CA()


@pytest.fixture
def start_smtp(home, mail_authority, tmp_path_factory, monkeypatch):
    """Depends on `home`, which would otherwise clear the variables that this sets."""
    servers = []
    # aiosmtpd warns about its own use of a deprecated attribute at every login.
    logging.getLogger("mail.log").setLevel(logging.ERROR)

    def start(mode="starttls", *, certified_as="127.0.0.1", **options):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        mail_authority.issue_cert(certified_as).configure_cert(tls)
        trusted = tmp_path_factory.mktemp("smtp") / "authority.pem"
        mail_authority.cert_pem.write_to_path(trusted)
        servers.append(server := MailServer(mode, tls, **options))
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
        monkeypatch.setenv("CAMPAIGN_SMTP_URL", server.url)
        monkeypatch.setenv("CAMPAIGN_SMTP_PASSWORD", "" if mode == "clear" else server.password)
        monkeypatch.setenv("CAMPAIGN_MAIL_FROM", server.organiser)
        return server

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def smtp(start_smtp):
    return start_smtp()
