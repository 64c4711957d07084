"""The job's calls to Google: waiting out the failures that pass, and explaining the rest."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import requests
import tenacity
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import AuthorizedSession, Request
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.books.google.account import Account, NoKeyFile, find_account
from sheets_sync.books.google.wire import HOW_TO_COPY, Json, TabInfo, encode, link_to

TIMEOUT_SECONDS = 200.0
"""Google works on a request for up to 180. Giving up sooner would abandon a write that lands."""
_SIGN_IN_SECONDS = 20
# Waits of 1, 2, 4 … 32 seconds just outlast Google's quotas, which are counted by the minute.
FIRST_WAIT_SECONDS = 1.0
ATTEMPTS = 7
PATIENCE_SECONDS = 240  # enough for a second try after a timeout
_TAB_FIELDS = "properties,merges,protectedRanges,basicFilter,tables.tableId"


class TemporaryFailure(Exception):
    """A failure that may pass. Its text finishes the sentence "Google Sheets …"."""

    def __init__(self, what: str, *, advice: str = "") -> None:
        super().__init__(what)
        self.advice = advice
        """What to look into if it does not pass."""


class BadRequest(Unusable):
    """A request that did not fit the sheet. Its sender may be able to tell why."""

    def __init__(self, link: str, reason: str) -> None:
        super().__init__(
            f"{link}: Google refused campaign's request, saying: {reason} "
            "If that is nothing you can mend in the sheet, please report it as a bug."
        )
        self.reason = reason


class Connection:
    """One sheet, as the API lets this computer's account reach it."""

    def __init__(self, key: str) -> None:
        self.link = link_to(key)
        self._url = f"{_base_url()}/v4/spreadsheets/{key}"
        self.account = find_account()
        session = AuthorizedSession(self.account.credentials, auth_request=_sign_in_request())  # type: ignore[no-untyped-call]
        trust_the_system(session)
        self._client = HTTPClient(self.account.credentials, session)
        self._client.set_timeout(TIMEOUT_SECONDS)  # the session applies it to token calls too

    def get(self, fields: str, ranges: Sequence[str] = ()) -> list[Json]:
        """These fields of the tabs that these ranges are on, or of every tab."""
        query = {"fields": f"sheets({fields})", "ranges": ranges}
        return list(self._call("get", self._url, params=query).get("sheets", []))

    def tabs(self) -> list[TabInfo]:
        """Every tab, in order, as it is now."""
        return [TabInfo(sheet) for sheet in self.get(_TAB_FIELDS)]

    def time_zone(self) -> str:
        """The one under File, Settings."""
        reply = self._call("get", self._url, params={"fields": "properties.timeZone"})
        return str(reply.get("properties", {}).get("timeZone", ""))

    def values(self, ranges: Sequence[str]) -> list[list[list[Any]]]:
        """Each range's ragged rows, unformatted so that the sheet's locale plays no part."""
        query = {
            "ranges": ranges,
            "valueRenderOption": "UNFORMATTED_VALUE",
            "dateTimeRenderOption": "SERIAL_NUMBER",
        }
        reply = self._call("get", f"{self._url}/values:batchGet", params=query)
        return [tab.get("values", []) for tab in reply["valueRanges"]]

    def update(self, batch: Sequence[Json]) -> list[Json]:
        """Apply a batch and return its replies. A repeat of it must be harmless, or fail whole."""
        data = encode({"requests": batch})
        headers = {"Content-Type": "application/json; charset=utf-8"}
        answer = self._call("post", f"{self._url}:batchUpdate", data=data, headers=headers)
        return list(answer.get("replies", []))

    def _call(self, method: str, url: str, **options: Any) -> Json:
        """Make a call, and again after each temporary failure, for a bounded time."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TemporaryFailure),
            wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS)
            + tenacity.wait_random(0, FIRST_WAIT_SECONDS),
            stop=tenacity.stop_after_attempt(ATTEMPTS)
            | tenacity.stop_before_delay(PATIENCE_SECONDS),
            reraise=True,
        )
        try:
            return retrying(self._attempt, method, url, **options)
        except TemporaryFailure as failure:
            message = f"Google Sheets {failure}, even after several tries."
            remedy = f"Run the same command again later. {failure.advice}".strip()
            raise TryLater(f"{message} {remedy}") from None

    def _attempt(self, method: str, url: str, **options: Any) -> Json:
        try:
            with _failures_explained(self.account):
                return dict(self._client.request(method, url, **options).json())
        except APIError as error:
            raise self._refusal(error, writing=method == "post") from None

    def _refusal(self, error: APIError, *, writing: bool) -> TemporaryFailure | Unusable:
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
            return TemporaryFailure("is having trouble (error 500)", advice=advice)
        if _is_passing(status):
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
        return BadRequest(link, str(error.error.get("message", f"error {status}."))[:300])


def try_sign_in() -> str | None:
    """Sign in once, and say as whom. None if this computer has no key file at all."""
    try:
        account = find_account()
    except NoKeyFile:
        return None
    request = partial(_sign_in_request(), timeout=_SIGN_IN_SECONDS)
    try:
        with _failures_explained(account):
            account.credentials.refresh(request)  # type: ignore[no-untyped-call]
    except TemporaryFailure as failure:
        advice = failure.advice or "Check the network, and try again."
        raise TryLater(f"Google Sheets {failure}. {advice}") from None
    return str(account)


@contextmanager
def _failures_explained(account: Account) -> Iterator[None]:
    """Turn the libraries' errors in signing in or connecting into ours."""
    try:
        yield
    except RefreshError as error:
        if error.retryable:
            raise TemporaryFailure("could not sign campaign in") from None
        raise account.refused() from None
    except TransportError as error:
        raise _unreached(error.__cause__, "could not be reached to sign in") from None
    except requests.RequestException as error:
        raise _unreached(error, "could not be reached, or did not finish answering") from None


def _unreached(cause: BaseException | None, what: str) -> TemporaryFailure:
    if isinstance(cause, requests.exceptions.SSLError):
        return TemporaryFailure(
            "could not be reached by a trusted connection", advice=IF_NOT_TRUSTED
        )
    return TemporaryFailure(what)


def _base_url() -> str:
    url = os.environ.get("CAMPAIGN_SHEETS_URL", "").strip() or "https://sheets.googleapis.com"
    if not url.startswith(("http://", "https://")):
        raise Unusable(
            "CAMPAIGN_SHEETS_URL must start with http:// or https://. "
            "It is only for testing with an emulator: unset it to use Google itself."
        )
    return url.rstrip("/")


def _sign_in_request() -> Request:
    session = requests.Session()
    trust_the_system(session)
    session.hooks["response"].append(_raise_if_passing)
    return Request(session)


def _is_passing(status: int) -> bool:
    """Whether a reply with this HTTP status is worth another try."""
    return status in (408, 429) or status >= 500


def _raise_if_passing(response: requests.Response, **_: object) -> None:
    """Take over failures that may pass: google-auth would wait on some, and give up on others."""
    if _is_passing(response.status_code):
        raise TemporaryFailure(f"could not sign campaign in (error {response.status_code})")
    if response.status_code == 200:
        response.json()  # a hotel's log-in page is a 200 too
