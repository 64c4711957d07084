"""Sending through a mail server, over one connection if it allows, and what its refusals mean."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode
from contextlib import suppress
from typing import Any

from rules.words import counted
from sheets_sync.base.addresses import for_the_wire, is_loopback
from sheets_sync.base.tls import IF_NOT_TRUSTED, tls_context
from sheets_sync.delivery.channels import Channel, Deferred, Halted, Refused, Sender, Server
from sheets_sync.delivery.mail.compose import Composer, one_line
from sheets_sync.news.messages.mailing import Mailing

TIMEOUT_SECONDS = 30.0
_SLOWEST_BYTES_A_SECOND = 20_000
_LOGGED_IN, _OK, _GO_ON, _SEND_IT, _CLOSING = 235, 250, 334, 354, 421
_PORTS = "In CAMPAIGN_SMTP_URL, smtp:// goes with port 587 and smtps:// with port 465."
_LONGEST_REPLY = 300
_ABOUT_ONE_LETTER = (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError)
_NO_SUCH_MAILBOX = (
    r"\b5\.1\.\d|\b(no such|unknown|invalid) (user|mailbox|recipient)"
    r"|\b(user|mailbox|recipient) (is |was )?(unknown|not found|does not exist)"
)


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


class _TlsSession(_Session, smtplib.SMTP_SSL):
    """The same, encrypted from its first byte."""


class SmtpChannel(Channel):
    """The organiser's mail server.

    Its words may repeat the password, so no failure is chained to its cause. Every smtplib and ssl
    error is an `OSError`.
    """

    receipt = "done"
    key = "smtp"

    def __init__(self, server: Server, sender: Sender) -> None:
        self._server, self._sender = server, sender.address
        self._composer = Composer(sender)
        self._connection: smtplib.SMTP | None = None

    def send(self, mailing: Mailing, index: int) -> None:
        message = self._composer.compose(mailing, index)
        address, is_reused = for_the_wire(mailing.letters[index].address), bool(self._connection)
        try:
            connection = self._connection or self._connect()
            if not address.isascii() and not connection.has_extn("smtputf8"):
                raise Refused("the mail server cannot send to an address with accents or the like")
            if connection.sock:
                # The timeout covers the whole upload, which a slow line needs longer for.
                upload = len(message) // _SLOWEST_BYTES_A_SECOND
                connection.sock.settimeout(TIMEOUT_SECONDS + upload)
            options = [] if address.isascii() else ["SMTPUTF8"]
            connection.sendmail(self._sender, [address], message, options)
        except OSError as error:
            is_full = isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code == _CLOSING
            if not (is_reused and (is_full or isinstance(error, smtplib.SMTPServerDisconnected))):
                raise self._explain(error, address) from None
            # Many servers hang up after so many messages, and take more on a new connection.
            self._hang_up()
            self.send(mailing, index)

    def try_login(self) -> str:
        """Go as far as naming the sender, where a server first says whether it will take mail."""
        try:
            code, reply = self._connect().mail(self._sender)
            if code != _OK:
                raise smtplib.SMTPSenderRefused(code, reply, self._sender)
        except OSError as error:
            raise self._explain(error, self._sender) from None
        finally:
            self._hang_up()
        if self._server.user:
            return f"Logged in to the mail server {self._server} as {self._server.user}."
        return f"The mail server {self._server} takes mail from {self._sender}."

    def finish(self, sent: int) -> str:
        self._hang_up()
        return f"Sent {counted(sent, 'message')}."

    def _hang_up(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(OSError):
                connection.quit()
            connection.close()

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        # Left to itself, smtplib looks up this computer's name, which can stall, and greets with
        # that. Google's relay refuses a bare number, but takes the sender's domain.
        place = server.host, server.port, self._sender.rpartition("@")[2]
        self._connection = connection = (
            _TlsSession(*place, timeout=TIMEOUT_SECONDS, context=tls_context())
            if server.implicit_tls
            else _Session(*place, timeout=TIMEOUT_SECONDS)
        )
        connection.ehlo_or_helo_if_needed()
        if not server.implicit_tls and connection.has_extn("starttls"):
            connection.starttls(context=tls_context())
            connection.ehlo_or_helo_if_needed()
        elif not (server.implicit_tls or is_loopback(server.host)):
            why = "offers no encryption, so nothing was sent to it"
            raise Halted(f"The mail server {server} {why}. {_PORTS}")
        if server.user:
            _log_in(connection, server.user, server.password)
        return connection

    def _explain(self, error: OSError, address: str) -> Refused | Deferred:
        """The failure that an error stands for, in words that say what to do."""
        server = self._server
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            reply = _reply(*next(iter(error.recipients.values())), server)
        elif isinstance(error, smtplib.SMTPResponseException):
            reply = _reply(error.smtp_code, error.smtp_error, server)
        else:
            return Halted(f"The mail server {server} {_why_no_conversation(error)}")

        def says(pattern: str) -> bool:
            # An address such as sender@example.org must not be mistaken for the server's own words.
            return bool(re.search(pattern, reply.replace(address, ""), re.IGNORECASE))

        def failure(deed: str, remedy: str, kind: type[Deferred] = Halted) -> Deferred:
            return kind(f'The mail server {server} {deed}. It said "{reply}". {remedy}')

        wants_no_password = says(r"\b5\.7\.(139|30)\b|basic authentication is (disabled|not supp)")
        if wants_no_password and not says("credentials (were|are) incorrect"):
            return failure(
                "takes no passwords from programs",
                "Microsoft has turned them off for Outlook, Hotmail and Microsoft 365, so a new "
                "password will not help. Send from another account, such as Gmail with an app "
                "password.",
            )
        if isinstance(error, smtplib.SMTPAuthenticationError):
            remedy = (
                "Check the user name in CAMPAIGN_SMTP_URL, and CAMPAIGN_SMTP_PASSWORD. "
                "Gmail and iCloud need an app password, not the one that you sign in with."
            )
            passing = "That is usually a passing fault, so try later."
            return failure("refused the login", passing if says("^4") else remedy)
        is_over_quota = says(r"\b5\.4\.5\b|(sending|daily|hourly|submission) ?(quota|limit)")
        if is_over_quota or says("rate limit|too much mail"):
            return failure(
                "will take no more mail for now",
                "Wait for its limit to lift, which can take a day; Gmail allows 500 messages a "
                "day.",
            )
        if says("^530|authenticat|log ?in first") and not server.user:
            return failure(
                "wants a login",
                "Put your user name in CAMPAIGN_SMTP_URL, as smtp://USER@HOST:587, and set "
                "CAMPAIGN_SMTP_PASSWORD.",
            )
        # Only a connection that is wholly set up, and so encrypted, may serve the next letter.
        is_set_up = isinstance(error, (smtplib.SMTPSenderRefused, *_ABOUT_ONE_LETTER))
        if is_set_up and says(r"\b5\.3\.4\b|too (large|big|much)|message size"):
            remedy = "Take large pictures out of the workbook, or use another server."
            return failure("finds the message too large", remedy, Deferred)
        if isinstance(error, _ABOUT_ONE_LETTER) and not says("^421"):
            # Servers often wait until they are told the recipient before they object to the sender.
            is_about_the_sender = says(r"\b5\.7\.\d|\b5\.1\.[78]\b|sender|outgoing|try again")
            if says("^5") and says(_NO_SUCH_MAILBOX) and not is_about_the_sender:
                return Refused(f'the mail server said "{reply}"')
            remedy = (  # any other refusal may pass, even a 550
                "That can be about your own account, or the reader's. If it goes on, check that "
                "CAMPAIGN_MAIL_FROM is the account that logs in, and that it may still send."
            )
            return failure(f"would not take the message for {address}", remedy, Deferred)
        if says("^4"):
            return failure("is not taking mail just now", "Try later.")
        if isinstance(error, smtplib.SMTPSenderRefused):
            remedy = "Set CAMPAIGN_MAIL_FROM to the address of the account that logs in."
            return failure("refused the sender", remedy)
        return failure("would not talk to this computer", _PORTS)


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


def _why_no_conversation(error: OSError) -> str:
    """What follows "The mail server", where it gave no reply to quote."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"has a certificate that cannot be trusted ({error.verify_message}), so nothing was "
            f"sent to it. Check the server's name in CAMPAIGN_SMTP_URL. {IF_NOT_TRUSTED} If the "
            "certificate is of the server's own making, add it to those that this computer trusts."
        )
    if isinstance(error, ssl.SSLError):
        return f"would make no encrypted connection. {_PORTS}"
    if isinstance(error, socket.gaierror):
        return "could not be found. Check its name in CAMPAIGN_SMTP_URL, and that you are online."
    if type(error) in (smtplib.SMTPNotSupportedError, smtplib.SMTPException):
        return (
            "takes no login by password. If it needs none, take the user name out of "
            "CAMPAIGN_SMTP_URL and unset CAMPAIGN_SMTP_PASSWORD."
        )
    return (
        "did not answer, or hung up. It may be down, or this computer offline. If this goes on, "
        f"check the port. {_PORTS}"
    )


def _reply(code: int, text: bytes | str, server: Server) -> str:
    """The reply on one line, and without the password, which a careless server may repeat."""
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    if password := server.password:
        for secret in (_base64(f"\0{server.user}\0{password}"), _base64(password), password):
            words = words.replace(secret, "…")
    return f"{code} {one_line(words)}"[:_LONGEST_REPLY]
