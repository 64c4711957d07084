"""Sending through a mail server, over one connection for as long as the server allows."""

import smtplib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from rules.words import counted
from sheets_sync.base.addresses import for_the_wire
from sheets_sync.base.tls import tls_context
from sheets_sync.delivery.channels import Halted, Refused
from sheets_sync.delivery.mail.account import Sender, Server
from sheets_sync.delivery.mail.compose import Composer
from sheets_sync.delivery.mail.smtp_failures import explain
from sheets_sync.news.messages.mailing import Letter, Mailing

TIMEOUT_SECONDS = 30.0
_SLOWEST_BYTES_A_SECOND = 20_000
_LOGGED_IN, _OK, _GO_ON, _SEND_IT, _CLOSING = 235, 250, 334, 354, 421


class _Session(smtplib.SMTP):
    """smtplib's connection, but quick to hand over a large message."""

    def data(self, msg: Any) -> tuple[int, bytes]:
        # smtplib would search every megabyte for lines that begin with a full stop. `Composer`
        # writes none.
        code, reply = self.docmd("DATA")
        if code != _SEND_IT:
            raise smtplib.SMTPDataError(code, reply)
        self.send(msg + b".\r\n")
        return self.getreply()


class _TlsConnection(_Session, smtplib.SMTP_SSL):
    """The same, encrypted from its first byte."""


class SmtpChannel:
    """The organiser's mail server."""

    name = "Mail"
    receipt = "done"
    key = "smtp"

    def __init__(self, server: Server, sender: Sender) -> None:
        self._server, self._sender = server, sender.address
        self._composer = Composer(sender)
        self._connection: smtplib.SMTP | None = None

    def messages_in(self, mailing: Mailing) -> Sequence[Letter]:
        return mailing.letters

    def send(self, mailing: Mailing, index: int) -> None:
        message = self._composer.compose(mailing, index)
        address = for_the_wire(mailing.letters[index].address)
        with self._explaining(address):
            self._send_or_reconnect(message, address)

    def try_login(self) -> None:
        """Go as far as naming the sender, where a server first says whether it will take mail."""
        with self._explaining(self._sender):
            code, reply = self._connect().mail(self._sender)
            if code != _OK:
                raise smtplib.SMTPSenderRefused(code, reply, self._sender)

    def summary(self, sent: int) -> str:
        return f"Sent {counted(sent, 'message')}."

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(OSError):
                connection.quit()
            connection.close()

    @contextmanager
    def _explaining(self, address: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # which every smtplib and ssl error is
            # The server's own words may repeat the password, so the cause is not chained.
            raise explain(error, self._server, address) from None

    def _send_or_reconnect(self, message: bytes, address: str) -> None:
        """Many servers hang up after so many messages, and take more on a new connection."""
        if self._connection:
            try:
                return self._send(self._connection, message, address)
            except smtplib.SMTPServerDisconnected:
                self.close()
            except smtplib.SMTPSenderRefused as error:
                if error.smtp_code != _CLOSING:
                    raise
                self.close()
        return self._send(self._connect(), message, address)

    def _send(self, connection: smtplib.SMTP, message: bytes, address: str) -> None:
        if not address.isascii() and not connection.has_extn("smtputf8"):
            raise Refused("the mail server cannot send to an address with accents or the like")
        if connection.sock:
            # The timeout covers the whole upload, which a slow line needs longer for.
            connection.sock.settimeout(TIMEOUT_SECONDS + len(message) // _SLOWEST_BYTES_A_SECOND)
        options = [] if address.isascii() else ["SMTPUTF8"]
        connection.sendmail(self._sender, [address], message, options)

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        # Left to itself, smtplib looks up this computer's name, which can stall, and greets with
        # that. Google's relay refuses a bare number, but takes the sender's domain.
        place = server.host, server.port, self._sender.rpartition("@")[2]
        self._connection = connection = (
            _TlsConnection(*place, timeout=TIMEOUT_SECONDS, context=tls_context())
            if server.implicit_tls
            else _Session(*place, timeout=TIMEOUT_SECONDS)
        )
        connection.ehlo_or_helo_if_needed()
        if not server.implicit_tls:
            if connection.has_extn("starttls"):
                connection.starttls(context=tls_context())
                connection.ehlo_or_helo_if_needed()
            elif not server.is_loopback:
                raise Halted(
                    f"The mail server {server} offers no encryption, so nothing was sent to it. "
                    "In CAMPAIGN_SMTP_URL, use smtp:// with port 587 or smtps:// with port 465."
                )
        if server.user:
            _log_in(connection, server.user, server.password)
        return connection


def _log_in(connection: smtplib.SMTP, user: str, password: str) -> None:
    """Log in by one method only.

    After a refusal smtplib would try the next. Some servers have hung up by then, and the wrong
    password would pass for a lost connection.
    """
    offered = connection.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in offered:
        # By hand, since smtplib can only send ASCII and a password may have a £ in it.
        code, reply = connection.docmd("AUTH", "PLAIN " + _base64(f"\0{user}\0{password}"))
    elif "LOGIN" in offered:
        code, reply = connection.docmd("AUTH", "LOGIN")
        for answer in (user, password):
            if code == _GO_ON:
                code, reply = connection.docmd(_base64(answer))
    elif (user + password).isascii():
        code, reply = connection.login(user, password)
    else:
        raise smtplib.SMTPNotSupportedError
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()
