"""The job's calls to Google: signing in, waiting out failures that pass, and explaining the rest.

The account only ever comes from a file: no browser, no metadata server.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import requests
import tenacity
from google.auth.credentials import Credentials
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import AuthorizedSession, Request
from google.oauth2 import credentials as own_sign_in
from google.oauth2 import service_account
from gspread.auth import get_config_dir
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient

from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.base.variables import KEY_FILE, SHEETS_URL

Json = dict[str, Any]
HOW_TO_COPY = "Open the sheet in your browser and copy the whole link from the address bar."
TIMEOUT_SECONDS = 200.0
"""Google works on a request for up to 180. Giving up sooner would abandon a write that lands."""
# Waits of 1, 2, 4 … 32 seconds just outlast Google's quotas, which are counted by the minute.
FIRST_WAIT_SECONDS = 1.0
ATTEMPTS = 7
PATIENCE_SECONDS = 240  # enough for a second try after a timeout
SCOPES = ["https://www.googleapis.com/auth/spreadsheets"]
_SIGN_IN_SECONDS = 20
_HOW_TO_GET_A_KEY = (
    "In the Google Cloud console, open the service account and choose Keys, Add key, "
    "Create new key, JSON (docs/google.md has every step)."
)


class TemporaryFailure(TryLater):
    """A failure that may pass. The `advice` is what to look into if it does not."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(f"Google Sheets {what}. Try again later. {advice}".strip())


class NoKeyFile(Unusable):
    """Google has not been set up on this computer at all."""


class BadRequest(Unusable):
    """A request that did not fit the sheet. Its sender may be able to tell why."""


class Account:
    """The account in the file that the variable names, or else in gspread's usual folder."""

    def __init__(self) -> None:
        self.file = file = _key_file()
        try:
            self.credentials = _credentials(json.loads(file.read_bytes()))
        except FileNotFoundError:
            raise Unusable(
                f"{KEY_FILE} names {file}, but there is no key file there. "
                "Set it to the full path of the service account's key file."
            ) from None
        except OSError as error:
            raise Unusable(
                f"The Google key file {file} cannot be read ({error.strerror}). "
                "Check that it is a file, and that the user who runs campaign may read it."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            # The cause is left out because it may quote the key.
            raise Unusable(
                f"{file} is not a service account's key file, or it is damaged. "
                f"Replace it with a new one. {_HOW_TO_GET_A_KEY}"
            ) from None
        self.email: str | None = getattr(self.credentials, "service_account_email", None)
        """None for the organiser's own sign-in, whose file does not say."""

    def __str__(self) -> str:
        return self.email or f"the Google account whose sign-in is saved in {self.file}"

    def refused(self) -> Unusable:
        """The failure for a key or a saved sign-in that Google does not accept."""
        if self.email is None:
            return Unusable(
                f"Google no longer accepts the sign-in saved in {self.file}. "
                "Delete that file and use a service account, as docs/google.md describes."
            )
        return Unusable(
            f"Google does not accept the key in {self.file}. Check that this computer's clock is "
            f"right. If it is, the key has been deleted or disabled: make another. "
            f"{_HOW_TO_GET_A_KEY}"
        )

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        """Turn the libraries' errors in signing in or connecting into ours."""
        try:
            yield
        except RefreshError as error:
            if error.retryable:
                raise TemporaryFailure("could not sign campaign in") from None
            raise self.refused() from None
        except (TransportError, requests.RequestException) as error:
            cause = error.__cause__ if isinstance(error, TransportError) else error
            if isinstance(cause, requests.exceptions.SSLError):
                failure = "could not be reached by a trusted connection", IF_NOT_TRUSTED
            else:
                failure = "could not be reached, or did not finish answering", "Check the network."
            raise TemporaryFailure(*failure) from None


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
        session = AuthorizedSession(self.account.credentials, auth_request=_sign_in_request())  # type: ignore[no-untyped-call]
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
        reason = str(error.error.get("message", f"error {status}."))[:300]
        return BadRequest(
            f"{link}: Google refused campaign's request, saying: {reason} "
            "If that is nothing you can mend in the sheet, please report it as a bug."
        )


def encode(message: Json) -> bytes:
    """A message as compact JSON."""
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")


def try_sign_in() -> str | None:
    """Sign in once, and say as whom. None if this computer has no key file at all."""
    try:
        account = Account()
    except NoKeyFile:
        return None
    with account.failures_explained():
        account.credentials.refresh(partial(_sign_in_request(), timeout=_SIGN_IN_SECONDS))  # type: ignore[no-untyped-call]
    return str(account)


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


def _key_file() -> Path:
    named = os.environ.get(KEY_FILE, "").strip()
    if "{" in named or "PRIVATE KEY" in named or len(named) > 1000:
        raise Unusable(
            f"{KEY_FILE} seems to hold the key itself. "
            "Save the key as a file, and set the variable to that file's path."
        )
    if named:
        return Path.home() / named[2:] if named.startswith("~/") else Path(named)
    # The Microsoft Store's Python redirects AppData. The real path is the one that Explorer shows.
    key = Path(os.path.realpath(get_config_dir()), "service_account.json")
    for file in (key, key.with_name("authorized_user.json")):
        if file.exists():
            return file
    raise NoKeyFile(
        f"There is no Google key file on this computer. {_HOW_TO_GET_A_KEY} "
        f"Save the file as {key}, or set {KEY_FILE} to its path."
    )


def _credentials(info: Any) -> Credentials:
    if "refresh_token" not in info:
        return service_account.Credentials.from_service_account_info(info, scopes=SCOPES)  # type: ignore[no-any-return, no-untyped-call]
    # Made by hand because the library's own loader ignores the file's token_uri.
    return own_sign_in.Credentials(  # type: ignore[no-untyped-call]
        token=None,
        refresh_token=info["refresh_token"],
        token_uri=info.get("token_uri", "https://oauth2.googleapis.com/token"),
        client_id=info["client_id"],
        client_secret=info["client_secret"],
        quota_project_id=info.get("quota_project_id"),
        scopes=SCOPES,
    )
