"""Who the job signs in as. Only a file is ever consulted: no browser, no metadata server."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.auth.credentials import Credentials
from google.oauth2 import credentials as own_sign_in
from google.oauth2 import service_account
from gspread.auth import get_config_dir

from sheets_sync.base.errors import Unusable
from sheets_sync.base.variables import KEY_FILE

SCOPES = ["https://www.googleapis.com/auth/spreadsheets"]
_HOW_TO_GET_A_KEY = (
    "In the Google Cloud console, open the service account and choose Keys, Add key, "
    "Create new key, JSON (docs/google.md has every step)."
)


@dataclass(frozen=True)
class Account:
    """A Google account, and the file that lets this computer sign in to it."""

    credentials: Credentials
    file: Path
    email: str | None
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


class NoKeyFile(Unusable):
    """Google has not been set up on this computer at all."""


def find_account() -> Account:
    """The account in the file that the variable names, or else in gspread's usual folder."""
    # The Microsoft Store's Python redirects AppData. The real path is the one that Explorer shows.
    file = _named_file() or _usual_file(Path(os.path.realpath(get_config_dir())))
    try:
        return _account_in(file, json.loads(file.read_bytes()))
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


def _named_file() -> Path | None:
    named = os.environ.get(KEY_FILE, "").strip()
    if not named:
        return None
    if "{" in named or "PRIVATE KEY" in named or len(named) > 1000:
        raise Unusable(
            f"{KEY_FILE} seems to hold the key itself. "
            "Save the key as a file, and set the variable to that file's path."
        )
    return Path.home() / named[2:] if named.startswith("~/") else Path(named)


def _usual_file(folder: Path) -> Path:
    key, sign_in = folder / "service_account.json", folder / "authorized_user.json"
    for file in (key, sign_in):
        if file.exists():
            return file
    raise NoKeyFile(
        f"There is no Google key file on this computer. {_HOW_TO_GET_A_KEY} "
        f"Save the file as {key}, or set {KEY_FILE} to its path."
    )


def _account_in(file: Path, info: Any) -> Account:
    if "refresh_token" in info:
        # Made by hand because the library's own loader ignores the file's token_uri.
        credentials = own_sign_in.Credentials(  # type: ignore[no-untyped-call]
            token=None,
            refresh_token=info["refresh_token"],
            token_uri=info.get("token_uri", "https://oauth2.googleapis.com/token"),
            client_id=info["client_id"],
            client_secret=info["client_secret"],
            quota_project_id=info.get("quota_project_id"),
            scopes=SCOPES,
        )
        return Account(credentials, file, email=None)
    key = service_account.Credentials.from_service_account_info(info, scopes=SCOPES)  # type: ignore[no-untyped-call]
    return Account(key, file, key.service_account_email)
