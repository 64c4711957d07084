"""Sending through a mail server, over one connection if it allows, and what its refusals mean."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from rules.words import counted
from sheets_sync.base.addresses import for_the_wire
from sheets_sync.base.tls import IF_NOT_TRUSTED, tls_context
from sheets_sync.delivery.channels import Deferred, Halted, Refused
from sheets_sync.delivery.mail.account import Sender, Server
from sheets_sync.delivery.mail.compose import Composer, one_line
from sheets_sync.news.messages.mailing import Letter, Mailing

TIMEOUT_SECONDS = 30.0
_SLOWEST_BYTES_A_SECOND = 20_000
_LOGGED_IN, _OK, _GO_ON, _SEND_IT, _CLOSING = 235, 250, 334, 354, 421
_PORTS = "In CAMPAIGN_SMTP_URL, smtp:// goes with port 587 and smtps:// with port 465."
_LONGEST_REPLY = 300

_QUOTA = re.compile(
    r"\b5\.4\.5\b|(sending|daily|hourly|submission) ?(quota|limit)|rate limit|too much mail", re.I
)
_NEEDS_LOGIN = re.compile(r"^530|authenticat|log ?in first", re.I)
_NO_PASSWORDS = re.compile(
    r"\b5\.7\.(139|30)\b|basic authentication is (disabled|not supported)", re.I
)
_MISTYPED = re.compile(r"credentials (were|are) incorrect", re.I)
_TOO_LARGE = re.compile(r"\b5\.3\.4\b|too (large|big|much)|message size", re.I)
_NO_SUCH_MAILBOX = re.compile(
    r"\b5\.1\.\d|\b(no such|unknown|invalid) (user|mailbox|recipient)"
    r"|\b(user|mailbox|recipient) (is |was )?(unknown|not found|does not exist)",
    re.I,
)
# Servers often wait until they are told the recipient before they object to the sender.
_ABOUT_THE_SENDER = re.compile(r"\b5\.7\.\d|\b5\.1\.[78]\b|sender|outgoing|try again", re.I)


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
            raise _explain(error, self._server, address) from None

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


def _explain(error: OSError, server: Server, address: str) -> Refused | Deferred | Halted:
    """The failure that an error stands for, in words that say what to do."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        reply = _reply(*next(iter(error.recipients.values())), server)
    elif isinstance(error, smtplib.SMTPResponseException):
        reply = _reply(error.smtp_code, error.smtp_error, server)
    else:
        return Halted(_no_conversation(error, server))

    # An address such as sender@example.org must not be mistaken for the server's own words.
    words = reply.replace(address, "")
    said = f'It said "{reply}".'
    if _NO_PASSWORDS.search(words) and not _MISTYPED.search(words):
        return Halted(
            f"The mail server {server} takes no passwords from programs. {said} Microsoft has "
            "turned them off for Outlook, Hotmail and Microsoft 365, so a new password will not "
            "help. Send from another account, such as Gmail with an app password."
        )
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return Halted(f"The mail server {server} refused the login. {said} {_login_remedy(words)}")
    if _QUOTA.search(words):
        return Halted(
            f"The mail server {server} will take no more mail for now. {said} "
            "Wait for its limit to lift, which can take a day; Gmail allows 500 messages a day."
        )
    if _NEEDS_LOGIN.search(words) and not server.user:
        return Halted(
            f"The mail server {server} wants a login. {said} Put your user name in "
            "CAMPAIGN_SMTP_URL, as smtp://USER@HOST:587, and set CAMPAIGN_SMTP_PASSWORD."
        )
    if _TOO_LARGE.search(words):
        return Deferred(
            f"The mail server {server} finds the message too large. {said} "
            "Take large pictures out of the workbook, or use another server."
        )
    if isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError):
        if _is_about_the_address(words):
            return Refused(f'the mail server said "{reply}"')
        if not words.startswith("421"):
            return Deferred(
                f"The mail server {server} would not take the message for {address}. {said} "
                "That can be about your own account, or the reader's. If it goes on, check that "
                "CAMPAIGN_MAIL_FROM is the account that logs in, and that it may still send."
            )
    if words.startswith("4"):
        return Halted(f"The mail server {server} is not taking mail just now. {said} Try later.")
    if isinstance(error, smtplib.SMTPSenderRefused):
        return Halted(
            f"The mail server {server} refused the sender. {said} "
            "Set CAMPAIGN_MAIL_FROM to the address of the account that logs in."
        )
    return Halted(f"The mail server {server} would not talk to this computer. {said} {_PORTS}")


def _is_about_the_address(words: str) -> bool:
    """Whether a refusal is final. Any other may pass, even a 550."""
    is_unknown = words.startswith("5") and _NO_SUCH_MAILBOX.search(words)
    return bool(is_unknown) and not _ABOUT_THE_SENDER.search(words)


def _login_remedy(words: str) -> str:
    if words.startswith("4"):
        return "That is usually a passing fault, so try later."
    return (
        "Check the user name in CAMPAIGN_SMTP_URL, and CAMPAIGN_SMTP_PASSWORD. "
        "Gmail and iCloud need an app password, not the one that you sign in with."
    )


def _no_conversation(error: OSError, server: Server) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"The certificate of the mail server {server} cannot be trusted "
            f"({error.verify_message}), so nothing was sent to it. Check the server's name in "
            f"CAMPAIGN_SMTP_URL. {IF_NOT_TRUSTED} If the server has a certificate of its own "
            "making, add it to those that this computer trusts."
        )
    if isinstance(error, ssl.SSLError):
        return f"No encrypted connection could be made to the mail server {server}. {_PORTS}"
    if isinstance(error, socket.gaierror):
        return (
            f"The mail server {server} could not be found. "
            "Check that this computer is online, and the server's name in CAMPAIGN_SMTP_URL."
        )
    if type(error) in (smtplib.SMTPNotSupportedError, smtplib.SMTPException):
        return (
            f"The mail server {server} takes no login by password. If it needs none, take the "
            "user name out of CAMPAIGN_SMTP_URL and unset CAMPAIGN_SMTP_PASSWORD."
        )
    return (
        f"The mail server {server} did not answer, or hung up. "
        f"It may be down, or this computer offline. If this goes on, check the port. {_PORTS}"
    )


def _reply(code: int, text: bytes | str, server: Server) -> str:
    """The reply on one line, and without the password, which a careless server may repeat."""
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    if password := server.password:
        for secret in (_base64(f"\0{server.user}\0{password}"), _base64(password), password):
            words = words.replace(secret, "…")
    return f"{code} {one_line(words)}"[:_LONGEST_REPLY]
