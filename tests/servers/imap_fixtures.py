"""Fixtures that start a real IMAP server, pymap, on loopback.

Asking for `imap` gives an empty mailbox behind TLS, with `smtp` beside it, and sets the CAMPAIGN_
variables to use both. campaign reaches it through a relay, which notes every command and can play
a provider's quirks.
"""

import re
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from datetime import datetime
from email.message import EmailMessage
from email.utils import make_msgid
from urllib.parse import parse_qs, urlsplit

import pytest
from imapclient import IMAPClient

from tests.servers.smtp_fixtures import ORGANISER, PASSWORD

_MADE_UP = 1_000_000
"""Where the UIDs begin of letters that only the relay has."""
# Hashing the password properly would be most of each test's time.
_PYMAP = """
import pysasl.hashing, pymap.main
pysasl.hashing.BuiltinHash.__init__.__kwdefaults__["rounds"] = 1
pymap.main.main()
"""


@contextmanager
def running_pymap():
    """Yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-c", _PYMAP, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--no-tls", "--no-service=admin", "--no-service=managesieve", "--no-service=swim"]
    command += ["dict", "--demo-user", ORGANISER, "--demo-password", PASSWORD]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield port
        finally:
            server.kill()


def message(subject, text="", *, html=None, sender="phone@players.example", **headers):
    mail = EmailMessage()
    headers = {"From": sender, "To": ORGANISER, "Message_ID": make_msgid(domain="x.test")} | headers
    for name, value in {"Subject": subject, **headers}.items():
        mail[name.replace("_", "-")] = value
    if html is None or text:
        mail.set_content(text)
    if html is not None:
        (mail.add_alternative if text else mail.set_content)(html, subtype="html")
    return mail


def tapped(link, text=None, **headers):
    """The mail that a button makes. With no `text`, the body is the button's own."""
    query = parse_qs(urlsplit(link).query)
    return message(
        query["subject"][0], query.get("body", [""])[0] if text is None else text, **headers
    )


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port, owner, tls):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port, self.owner, self.tls = port, owner, tls
        self.commands = []
        """Those that campaign has sent, less their tags."""
        self.bytes_fetched = 0
        self.drops_at = None
        """The number of the command, counted over all connections, at which the line goes dead."""
        self.rewrites = {}
        """Patterns, each with what takes its place in the server's lines."""
        self.finds_everything = False
        self.other_letters = 0
        """How many more every search finds."""

    @property
    def url(self):
        return f"{'imaps' if self.tls else 'imap'}://127.0.0.1:{self.server_address[1]}"

    def deliver(self, mail, folder="INBOX", at=None, flags=()):
        if not self.owner.folder_exists(folder):
            self.owner.create_folder(folder)
        data = (
            mail
            if isinstance(mail, bytes)
            else mail.as_bytes(policy=mail.policy.clone(linesep="\r\n"))
        )
        self.owner.append(folder, data, flags, at and datetime.fromisoformat(at))
        return mail

    def flags(self):
        self.owner.select_folder("INBOX", readonly=True)
        every = self.owner.get_flags(self.owner.search())
        return {flag for flags in every.values() for flag in flags} - {b"\\Recent"}

    def empty(self):
        self.owner.select_folder("INBOX")
        self.owner.delete_messages(self.owner.search())
        self.owner.close_folder()
        for _, _, name in reversed(self.owner.list_folders()):
            if name != "INBOX":
                self.owner.delete_folder(name)


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.port)) as server:
            client = relay.tls.wrap_socket(client, server_side=True) if relay.tls else client
            with client, client.makefile("rb") as commands, server.makefile("rb") as lines:
                client.sendall(lines.readline())
                for line in commands:
                    tag, _, command = line.partition(b" ")
                    relay.commands.append(command.decode().strip())
                    if len(relay.commands) == relay.drops_at:
                        return
                    client.sendall(self._answer(tag, command, server, lines))

    def _answer(self, tag, command, server, lines):
        relay, answer = self.server, b""
        if command.startswith(b"UID SEARCH") and relay.finds_everything:
            command = b"UID SEARCH ALL\r\n"
        if command.startswith(b"UID FETCH"):
            uids = map(int, command.split()[2].split(b","))
            answer = b"".join(_other_letter(uid) for uid in uids if uid >= _MADE_UP)
            if answer and int(command.split()[2].split(b",")[0]) >= _MADE_UP:
                return answer + tag + b" OK done\r\n"
        server.sendall(tag + b" " + command)
        for line in lines:
            if line.startswith(b"* SEARCH"):
                more = range(_MADE_UP, _MADE_UP + relay.other_letters)
                line = line.rstrip() + b"".join(b" %d" % uid for uid in more) + b"\r\n"
            for pattern, replacement in relay.rewrites.items():
                line = re.sub(pattern, replacement, line)
            answer += line
            if line.startswith(tag):
                break
        relay.bytes_fetched += len(answer)
        return answer


def _other_letter(uid):
    headers = b"Subject: Offer %d\r\n\r\n" % uid
    start = b'* %d FETCH (UID %d INTERNALDATE "01-Jan-2027 12:00:00 +0000" ' % (uid, uid)
    return start + b"BODY[HEADER.FIELDS (SUBJECT)] {%d}\r\n%b)\r\n" % (len(headers), headers)


@pytest.fixture(scope="session")
def pymap():
    """The server's port, and the mailbox as its owner has it open."""
    with running_pymap() as port, IMAPClient("127.0.0.1", port, ssl=False) as owner:
        owner.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        owner.normalise_times = False
        owner.login(ORGANISER, PASSWORD)
        yield port, owner


@pytest.fixture
def imap(pymap, smtp, mail_authority, monkeypatch):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    mail_authority.issue_cert("127.0.0.1").configure_cert(tls)
    with Relay(*pymap, tls) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CAMPAIGN_IMAP_URL", relay.url)
        yield relay
        relay.shutdown()
        relay.empty()
