"""Who the job signs in as. Only a file is ever consulted: no browser, no metadata server."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import requests
from google.auth.credentials import Credentials
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import Request
from google.oauth2 import credentials as own_sign_in
from google.oauth2 import service_account
from gspread.auth import get_config_dir

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.base.variables import KEY_FILE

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


def try_sign_in() -> str | None:
    """Sign in once, and say as whom. None if this computer has no key file at all."""
    try:
        account = Account()
    except NoKeyFile:
        return None
    with account.failures_explained():
        account.credentials.refresh(partial(sign_in_request(), timeout=_SIGN_IN_SECONDS))  # type: ignore[no-untyped-call]
    return str(account)


def sign_in_request() -> Request:
    session = requests.Session()
    trust_the_system(session)
    session.hooks["response"].append(_raise_if_passing)
    return Request(session)


def is_passing(status: int) -> bool:
    """Whether a reply with this HTTP status is worth another try."""
    return status in (408, 429) or status >= 500


def _raise_if_passing(response: requests.Response, **_: object) -> None:
    """Take over failures that may pass: google-auth would wait on some, and give up on others."""
    if is_passing(response.status_code):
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
