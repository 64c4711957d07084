"""The three calls that the job makes to Google, each with a timeout and failures."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import requests
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import AuthorizedSession, Request
from gspread.auth import get_config_dir
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.books.google.account import Account, NoKeyFile, find_account
from sheets_sync.books.google.failures import (
    TemporaryFailure,
    is_passing,
    patiently,
    refusal,
    sign_in_refused,
)
from sheets_sync.books.google.wire import Json, encode, link_to

TIMEOUT_SECONDS = 200.0
"""Google works on a request for up to 180. Giving up sooner would abandon a write that lands."""
_SIGN_IN_SECONDS = 20


class Connection:
    """One sheet, as the API lets this computer's account reach it."""

    def __init__(self, key: str) -> None:
        self.link = link_to(key)
        self._url = f"{_base_url()}/v4/spreadsheets/{key}"
        self.account = find_account(get_config_dir())
        session = AuthorizedSession(self.account.credentials, auth_request=_sign_in_request())  # type: ignore[no-untyped-call]
        trust_the_system(session)
        self._client = HTTPClient(self.account.credentials, session)
        self._client.set_timeout(TIMEOUT_SECONDS)  # the session applies it to token calls too

    def get(self, fields: str, ranges: Sequence[str] = ()) -> list[Json]:
        """These fields of the tabs that these ranges are on, or of every tab."""
        query = {"fields": f"sheets({fields})", "ranges": ranges}
        return list(self._call("get", self._url, params=query).get("sheets", []))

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
        answer = self._call(
            "post",
            f"{self._url}:batchUpdate",
            data=encode({"requests": batch}),
            headers={"Content-Type": "application/json; charset=utf-8"},
        )
        return list(answer.get("replies", []))

    def _call(self, method: str, url: str, **options: Any) -> Json:
        def attempt() -> Json:
            try:
                with _failures_explained(self.account):
                    return dict(self._client.request(method, url, **options).json())
            except APIError as error:
                status, writing = error.response.status_code, method == "post"
                raise refusal(
                    status, error.error, self.link, self.account, writing=writing
                ) from None

        return patiently(attempt)


def try_sign_in() -> str | None:
    """Sign in once, and say as whom. None if this computer has no key file at all."""
    try:
        account = find_account(get_config_dir())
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
        raise sign_in_refused(account) from None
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


def _raise_if_passing(response: requests.Response, **_: object) -> None:
    """Take over failures that may pass: google-auth would wait on some, and give up on others."""
    if is_passing(response.status_code):
        raise TemporaryFailure(f"could not sign campaign in (error {response.status_code})")
    if response.status_code == 200:
        response.json()  # a hotel's log-in page is a 200 too
