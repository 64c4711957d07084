"""The job's calls to Google: waiting out the failures that pass, and explaining the rest."""

import json
import os
from collections.abc import Sequence
from typing import Any

import tenacity
from google.auth.transport.requests import AuthorizedSession
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient

from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.base.tls import trust_the_system
from sheets_sync.base.variables import SHEETS_URL
from sheets_sync.books.google.account import Account, TemporaryFailure, is_passing, sign_in_request

Json = dict[str, Any]
HOW_TO_COPY = "Open the sheet in your browser and copy the whole link from the address bar."
TIMEOUT_SECONDS = 200.0
"""Google works on a request for up to 180. Giving up sooner would abandon a write that lands."""
# Waits of 1, 2, 4 … 32 seconds just outlast Google's quotas, which are counted by the minute.
FIRST_WAIT_SECONDS = 1.0
ATTEMPTS = 7
PATIENCE_SECONDS = 240  # enough for a second try after a timeout


class BadRequest(Unusable):
    """A request that did not fit the sheet. Its sender may be able to tell why."""


class Connection:
    """One sheet, as the API lets this computer's account reach it."""

    def __init__(self, key: str, link: str) -> None:
        host = os.environ.get(SHEETS_URL, "").strip() or "https://sheets.googleapis.com"
        if not host.startswith(("http://", "https://")):
            raise Unusable(
                f"{SHEETS_URL} must start with http:// or https://. "
                "It is only for testing with an emulator: unset it to use Google itself."
            )
        self.link, self._url = link, f"{host.rstrip('/')}/v4/spreadsheets/{key}"
        self.account = Account()
        session = AuthorizedSession(self.account.credentials, auth_request=sign_in_request())  # type: ignore[no-untyped-call]
        trust_the_system(session)
        self._client = HTTPClient(self.account.credentials, session)
        self._client.set_timeout(TIMEOUT_SECONDS)  # the session applies it to token calls too

    def get(self, path: str = "", **query: object) -> Json:
        """Ask about the sheet, or about what is at this path below it."""
        return self._call("get", path, params=query)

    def update(self, batch: Sequence[Json]) -> list[Json]:
        """Apply a batch and return its replies. A repeat of it must be harmless, or fail whole."""
        data = encode({"requests": batch})
        headers = {"Content-Type": "application/json; charset=utf-8"}
        answer = self._call("post", ":batchUpdate", data=data, headers=headers)
        return list(answer.get("replies", []))

    def _call(self, method: str, path: str, **options: Any) -> Json:
        """Make a call, and again after each temporary failure, for a bounded time."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TemporaryFailure),
            wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS)
            + tenacity.wait_random(0, FIRST_WAIT_SECONDS),
            stop=tenacity.stop_after_attempt(ATTEMPTS)
            | tenacity.stop_before_delay(PATIENCE_SECONDS),
            reraise=True,
        )
        return retrying(self._attempt, method, self._url + path, **options)

    def _attempt(self, method: str, url: str, **options: Any) -> Json:
        try:
            with self.account.failures_explained():
                return dict(self._client.request(method, url, **options).json())
        except APIError as error:
            raise self._refusal(error, writing=method == "post") from None

    def _refusal(self, error: APIError, *, writing: bool) -> Stop:
        """The failure that an error from Google stands for."""
        status, said = error.response.status_code, json.dumps(error.error)
        link, account = self.link, self.account
        make_editor = "Press Share in the sheet, and change that account from Viewer to Editor."
        if status == 429 or "rateLimitExceeded" in said or "RATE_LIMIT_EXCEEDED" in said:
            return TemporaryFailure("says that campaign is asking too often")
        if status == 409 and error.error.get("status") != "ALREADY_EXISTS":
            return TemporaryFailure("is busy with someone else's change (error 409)")
        if status == 500 and writing:
            advice = f"If it lasts, {account} may have view-only access. {make_editor}"
            return TemporaryFailure("is having trouble (error 500)", advice)
        if is_passing(status):
            return TemporaryFailure(f"is having trouble (error {status})")
        if status == 401 or "ACCESS_TOKEN_SCOPE_INSUFFICIENT" in said:
            return account.refused()
        if "SERVICE_DISABLED" in said or "accessNotConfigured" in said:
            return Unusable(
                f"The Google Sheets API is not enabled in the project that {account.file} belongs "
                "to. Open https://console.cloud.google.com/apis/library/sheets.googleapis.com, "
                "choose that project, press Enable, and try again in a few minutes."
            )
        if status == 403 and writing:
            return Unusable(
                f"{link}: {account} can view this sheet but not change it. {make_editor}"
            )
        if status == 403:
            return Unusable(
                f"{link}: this sheet is not shared with campaign. "
                f"Press Share in the sheet, and add {account} as an Editor."
            )
        if status == 404:
            return Unusable(f"{link}: Google has no sheet at this link. {HOW_TO_COPY}")
        if error.error.get("status") == "FAILED_PRECONDITION":
            return Unusable(
                f"{link}: this is an Excel file kept in Google Drive, which needs converting. "
                f"Open it, choose File, Save as Google Sheets, share the new sheet with "
                f"{account}, and use the new sheet's link."
            )
        reason = str(error.error.get("message", f"error {status}."))[:300]
        return BadRequest(
            f"{link}: Google refused campaign's request, saying: {reason} "
            "If that is nothing you can mend in the sheet, please report it as a bug."
        )


def encode(message: Json) -> bytes:
    """A message as compact JSON."""
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")
