"""What a mail server's refusal means, whom it holds up, and what the organiser can do."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode

from sheets_sync.base.tls import IF_NOT_TRUSTED
from sheets_sync.delivery.channels import Deferred, Halted, Refused
from sheets_sync.delivery.mail.account import Server
from sheets_sync.delivery.mail.compose import one_line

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


def explain(error: OSError, server: Server, address: str) -> Refused | Deferred | Halted:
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
        sent = (f"\0{server.user}\0{password}", password)
        encoded = (b64encode(form.encode(errors="surrogateescape")).decode() for form in sent)
        for secret in (*encoded, password):
            words = words.replace(secret, "…")
    return f"{code} {one_line(words)}"[:_LONGEST_REPLY]
