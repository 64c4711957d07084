"""The HTTP side: routing, sharing, injected faults and the log of calls."""

import json
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, parse_qsl, urlsplit

from tests.servers.http import LoopbackServer
from tests.servers.sheets import reads, updates
from tests.servers.sheets.errors import Refused, require
from tests.servers.sheets.model import OWNER, Spreadsheet, new_tab
from tests.servers.sheets.sheet import PLAYER, Sheet
from tests.servers.sheets.tokens import JOB, Tokens
from tests.servers.sheets.upload import converted_tabs

LARGEST_REQUEST = 10 * 1024 * 1024
ROUTE = re.compile(r"/v4/spreadsheets/([\w-]+)(|/values:batchGet|:batchUpdate)")
PARAMETERS = {
    "": {"fields", "ranges", "includeGridData"},
    "/values:batchGet": {"ranges", "valueRenderOption", "dateTimeRenderOption"},
    ":batchUpdate": set(),
}
PAGES = {"html 502": 502, "html 200": 200}


@dataclass
class Call:
    """One request that reached the server."""

    kind: str
    """One of token, read and write."""
    path: str
    query: dict
    body: bytes
    status: int | None = None
    """None if it was never answered."""

    @property
    def size(self):
        return len(self.body)

    @property
    def requests(self):
        return json.loads(self.body)["requests"]


class Google:
    """What a test sees of the server."""

    job = JOB
    organiser = OWNER

    def __init__(self):
        self._http = LoopbackServer(_Handler)
        self._http.google = self
        self.url = self._http.url
        self.tokens = Tokens(f"{self.url}/token")
        self.calls = []
        self.api_enabled = True
        self.sends_grid_data = True
        self.stopping = threading.Event()
        self._spreadsheets, self._faults, self._hooks = {}, [], []
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def new_sheet(self, job="writer", locale="en_GB"):
        """An empty sheet, shared with the players, and with the job as "writer" or "reader"."""
        roles = {OWNER: "writer", PLAYER: "writer"} | ({JOB: job} if job else {})
        spreadsheet = Spreadsheet(secrets.token_hex(22), [new_tab(0, "Sheet1")], roles, locale)
        self._spreadsheets[spreadsheet.key] = spreadsheet
        return Sheet(spreadsheet)

    def upload(self, xlsx, *, convert=True, **options):
        """A sheet made from an .xlsx, given as a path or as bytes."""
        sheet = self.new_sheet(**options)
        sheet.state.tabs, sheet.state.converted = converted_tabs(xlsx), convert
        return sheet

    @property
    def reads(self):
        return [call for call in self.calls if call.kind == "read"]

    @property
    def writes(self):
        return [call for call in self.calls if call.kind == "write"]

    def fail(self, kind, fault, *, times=1, skip=0, landed=False):
        """Spoil calls of this kind, after letting `skip` of them through.

        A fault is 409, 429, 500, 503, "html 502", "html 200", "drop" or "hang". With `landed`, the
        call is carried out first.
        """
        self._faults += [(kind, None, False)] * skip + [(kind, fault, landed)] * times

    def recover(self):
        self._faults.clear()

    def before(self, kind, action, *, skip=0):
        """Do something once, just before a call of this kind. It may call the server itself."""
        self._hooks += [(kind, None)] * skip + [(kind, action)]

    def answer(self, call, authorization):
        """A status and a body, or else "drop" or "hang"."""
        with self._lock:
            [action] = _take(self._hooks, call.kind) or [None]
        if action:
            action()
        with self._lock:
            self.calls.append(call)
            fault, landed = _take(self._faults, call.kind) or (None, False)
            if fault is None:
                return self._carry_out(call, authorization)
            if landed:
                self._carry_out(call, authorization)
        if fault in PAGES:
            return PAGES[fault], "<html><title>Not what you asked for</title></html>"
        return (fault, Refused("Try again.", fault).body) if isinstance(fault, int) else fault

    def _carry_out(self, call, authorization):
        if call.kind == "token":
            return self.tokens.grant(dict(parse_qsl(call.body.decode())))
        try:
            return 200, self._route(call, self.tokens.user(authorization))
        except Refused as refusal:
            return refusal.code, refusal.body

    def _route(self, call, user):
        if not self.api_enabled:
            message = "Google Sheets API has not been used in project 1 before or it is disabled."
            raise Refused(message, 403, reason="SERVICE_DISABLED")
        route = ROUTE.fullmatch(call.path)
        spreadsheet = route and self._spreadsheets.get(route[1])
        if not spreadsheet or (route[2] == ":batchUpdate") != (call.kind == "write"):
            raise Refused("Requested entity was not found.", 404)
        role = spreadsheet.roles.get(user)
        if role is None or (call.kind == "write" and role != "writer"):
            raise Refused("The caller does not have permission", 403)
        if not spreadsheet.converted:
            message = "This operation is not supported for this document"
            raise Refused(message, status="FAILED_PRECONDITION")
        require(call.query.keys() <= PARAMETERS[route[2]], "Cannot bind query parameter.")
        require(call.size <= LARGEST_REQUEST, "Request payload size exceeds the limit.")
        if call.kind == "write":
            return updates.batch_update(spreadsheet, json.loads(call.body), user)
        if route[2]:
            return reads.batch_get(spreadsheet, call.query)
        return reads.get(spreadsheet, call.query, user, grid_data=self.sends_grid_data)


def _take(queue, kind):
    for index, (queued_kind, *rest) in enumerate(queue):
        if queued_kind == kind:
            del queue[index]
            return rest
    return None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._serve("read")

    def do_POST(self):
        self._serve("token" if self.path == "/token" else "write")

    def log_message(self, *_):
        """`Google.calls` is the log."""

    def _serve(self, kind):
        google, url = self.server.google, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(kind, url.path, parse_qs(url.query), body)
        match google.answer(call, self.headers.get("Authorization")):
            case "hang":
                google.stopping.wait()
            case (status, reply):
                call.status = status
                with suppress(ConnectionError):  # the client may have timed out
                    self._send(status, reply)

    def _send(self, status, reply):
        is_page = isinstance(reply, str)
        data = (reply if is_page else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
