"""What each of Google's failures means: waiting out those that pass, and explaining the rest."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import tenacity

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.books.google.account import HOW_TO_GET_A_KEY, Account
from sheets_sync.books.google.wire import HOW_TO_COPY

# Waits of 1, 2, 4 … 32 seconds just outlast Google's quotas, which are counted by the minute.
FIRST_WAIT_SECONDS = 1.0
ATTEMPTS = 7
PATIENCE_SECONDS = 240  # enough for a second try after a timeout

Result = TypeVar("Result")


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


def patiently(call: Callable[[], Result]) -> Result:
    """Make a call, and again after each temporary failure, for a bounded time."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TemporaryFailure),
        wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS)
        + tenacity.wait_random(0, FIRST_WAIT_SECONDS),
        stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(PATIENCE_SECONDS),
        reraise=True,
    )
    try:
        return retrying(call)
    except TemporaryFailure as failure:
        message = f"Google Sheets {failure}, even after several tries."
        remedy = f"Run the same command again later. {failure.advice}".strip()
        raise TryLater(f"{message} {remedy}") from None


def is_passing(status: int) -> bool:
    """Whether a reply with this HTTP status is worth another try."""
    return status in (408, 429) or status >= 500


def refusal(
    status: int, error: Mapping[str, Any], link: str, account: Account, *, writing: bool
) -> TemporaryFailure | Unusable:
    """The failure that an error from Google stands for."""
    said = json.dumps(error)
    make_editor = "Press Share in the sheet, and change that account from Viewer to Editor."
    if status == 429 or "rateLimitExceeded" in said or "RATE_LIMIT_EXCEEDED" in said:
        return TemporaryFailure("says that campaign is asking too often")
    if status == 409 and error.get("status") != "ALREADY_EXISTS":
        return TemporaryFailure("is busy with someone else's change (error 409)")
    if status == 500 and writing:
        advice = f"If it lasts, {account} may have view-only access. {make_editor}"
        return TemporaryFailure("is having trouble (error 500)", advice=advice)
    if is_passing(status):
        return TemporaryFailure(f"is having trouble (error {status})")
    if status == 401 or "ACCESS_TOKEN_SCOPE_INSUFFICIENT" in said:
        return sign_in_refused(account)
    if "SERVICE_DISABLED" in said or "accessNotConfigured" in said:
        return Unusable(
            f"The Google Sheets API is not enabled in the project that {account.file} belongs to. "
            "Open https://console.cloud.google.com/apis/library/sheets.googleapis.com, choose "
            "that project, press Enable, and try again in a few minutes."
        )
    if status == 403 and writing:
        return Unusable(f"{link}: {account} can view this sheet but not change it. {make_editor}")
    if status == 403:
        return Unusable(
            f"{link}: this sheet is not shared with campaign. "
            f"Press Share in the sheet, and add {account} as an Editor."
        )
    if status == 404:
        return Unusable(f"{link}: Google has no sheet at this link. {HOW_TO_COPY}")
    if error.get("status") == "FAILED_PRECONDITION":
        return Unusable(
            f"{link}: this is an Excel file kept in Google Drive, which needs converting. Open it, "
            f"choose File, Save as Google Sheets, share the new sheet with {account}, "
            "and use the new sheet's link."
        )
    return BadRequest(link, str(error.get("message", f"error {status}."))[:300])


def sign_in_refused(account: Account) -> Unusable:
    """The failure for a key or a saved sign-in that Google does not accept."""
    if account.email is None:
        return Unusable(
            f"Google no longer accepts the sign-in saved in {account.file}. "
            "Delete that file and use a service account, as docs/google.md describes."
        )
    return Unusable(
        f"Google does not accept the key in {account.file}. Check that this computer's clock is "
        f"right. If it is, the key has been deleted or disabled: make another. {HOW_TO_GET_A_KEY}"
    )
