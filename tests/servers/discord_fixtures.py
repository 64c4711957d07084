"""A Discord webhook on loopback, which holds a client to Discord's documented limits.

Asking for `discord` starts one and sets CAMPAIGN_DISCORD_URL to it, for subprocesses too.
"""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.servers.http import LoopbackServer

LOST_REPLY = "the post is made, and then the connection drops"
_MOST_FILE_BYTES = 10 * 1024 * 1024


@dataclass
class Posted:
    payload: dict
    files: dict[str, bytes]
    query: dict[str, list[str]]

    @property
    def source(self):
        """All its text, as it was sent."""
        embeds = self.payload.get("embeds", [])
        return "\n".join([self.payload.get("content", ""), *map(_embed_text, embeds)])

    @property
    def text(self):
        """All its text, as a reader sees what was escaped."""
        return re.sub(r"\\(\W|_)", r"\1", self.source).replace("\u200b", "")

    @property
    def pinged(self):
        """Whom Discord would notify."""
        content, allowed = self.payload.get("content", ""), self.payload.get("allowed_mentions")
        named = re.findall(r"(?<!\\)<@!?(\d+)>", content) + re.findall("@(everyone|here)", content)
        if allowed is None or allowed.get("parse"):
            return named
        return [user for user in named if user in allowed.get("users", ())]


class WebhookServer:
    def __init__(self, token):
        self.token = token
        self.posts = []
        self.requests = 0
        self.failures = deque()
        """For the next requests in turn: a status, a status and a body, or LOST_REPLY."""
        self.path = f"/api/v10/webhooks/123456789012345678/{token}"
        self._server = LoopbackServer(_Handler)
        self._server.webhook = self
        self.url = self._server.url + self.path
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def take(self):
        """The posts since the last call."""
        taken, self.posts = self.posts, []
        return taken

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._serve()

    def do_POST(self):
        self._serve()

    def log_message(self, *_):
        pass

    def _serve(self):
        webhook, url = self.server.webhook, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        webhook.requests += 1
        failure = webhook.failures.popleft() if webhook.failures else None
        if failure not in (None, LOST_REPLY):
            return self._reply(*failure if isinstance(failure, tuple) else (failure, "<html>"))
        if not re.match(r"DiscordBot \(\S+, \S+\)", self.headers.get("User-Agent", "")):
            return self._reply(403, "<html>Blocked")
        if url.path != webhook.path:
            return self._reply(404, {"message": "Unknown Webhook", "code": 10015})
        if self.command == "GET":
            return self._reply(200, {"name": "Herald", "token": webhook.token})

        post = Posted(*_unpack(self.headers["Content-Type"], body), parse_qs(url.query))
        fault = next(_faults(post), None)
        if not fault:
            webhook.posts.append(post)
        if failure == LOST_REPLY:
            return None
        if post.query.get("wait") != ["true"]:
            return self._reply(204, "")
        return self._reply(400, {"message": fault}) if fault else self._reply(200, {"id": "1"})

    def _reply(self, status, body):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _unpack(content_type, body):
    if content_type == "application/json":
        return json.loads(body), {}
    form = message_from_bytes(
        f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=policy.HTTP
    )
    payload, files = {}, {}
    for part in form.iter_parts():
        name = part.get_param("name", header="content-disposition")
        if name == "payload_json":
            payload = json.loads(part.get_payload(decode=True))
        elif name == f"files[{len(files)}]":
            files[part.get_filename()] = part.get_payload(decode=True)
    return payload, files


def _embed_text(embed):
    fields = (field[key] for field in embed.get("fields", ()) for key in ("name", "value"))
    return "\n".join(filter(None, (embed.get("title"), embed.get("description"), *fields)))


def _faults(post):
    embeds = post.payload.get("embeds", [])
    fields = [embed.get("fields", ()) for embed in embeds]
    sizes = {
        "content": (len(post.payload.get("content", "")), 2000),
        "description": (max((len(e.get("description", "")) for e in embeds), default=0), 4096),
        "field": (max((len(f["value"]) for each in fields for f in each), default=0), 1024),
        "fields": (max(map(len, fields), default=0), 25),
        "embeds": (sum(len(_embed_text(embed)) for embed in embeds), 6000),
        "files": (sum(map(len, post.files.values())), _MOST_FILE_BYTES),
        "users": (len(post.payload.get("allowed_mentions", {}).get("users", ())), 100),
    }
    yield from (f"{what} is over {most}" for what, (size, most) in sizes.items() if size > most)
    if not (post.source.strip() or post.files):
        yield "Cannot send an empty message"
    for embed in embeds:
        shown = embed.get("image", {}).get("url", "").removeprefix("attachment://")
        if shown and shown not in post.files:
            yield "The image is not attached"


@pytest.fixture
def start_discord(home, monkeypatch):
    """Depends on `home`, which would otherwise clear the variable that this sets."""
    servers = []

    def start():
        servers.append(server := WebhookServer(f"sEcReT-t0ken_{len(servers)}"))
        monkeypatch.setenv("CAMPAIGN_DISCORD_URL", server.url)
        return server

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def discord(start_discord):
    return start_discord()
