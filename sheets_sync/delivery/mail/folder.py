"""Saving letters as .eml files, for an organiser who has no mail server."""

from collections.abc import Sequence
from pathlib import Path

from rules.words import counted
from sheets_sync.base.files import folder_name, safe_name, write_atomically
from sheets_sync.delivery.channels import Halted
from sheets_sync.delivery.mail.account import NO_SENDER, Sender
from sheets_sync.delivery.mail.compose import Composer
from sheets_sync.news.messages.mailing import Letter, Mailing


class FolderChannel:
    """Gives each mailing a folder, with its letters and the files that they carry."""

    name = "Mail"
    receipt = "saved"
    key = "folder"

    def __init__(self, folder: Path, sender: Sender | None) -> None:
        self._folder = folder
        self._composer = Composer(sender or NO_SENDER)
        self._used: list[Path] = []

    def messages_in(self, mailing: Mailing) -> Sequence[Letter]:
        return mailing.letters

    def send(self, mailing: Mailing, index: int) -> None:
        folder = self._folder / folder_name(mailing.id)
        name = f"{index + 1:02}-{safe_name(mailing.letters[index].name)}.eml"
        message = self._composer.compose(mailing, index)
        try:
            if folder not in self._used:
                _save_files(mailing, folder)
                self._used.append(folder)
            write_atomically(folder / name, message)
        except OSError as error:
            raise Halted(
                f"The mail could not be saved in {folder}: {error.strerror}. "
                "Make room there, or choose another folder with --out."
            ) from error

    def summary(self, sent: int) -> str:
        messages, folders = counted(sent, "message"), ", ".join(map(str, self._used))
        return f"No mail server is set up, so the mail ({messages}) is saved in {folders}"

    def close(self) -> None:
        """There is no connection to close."""


def _save_files(mailing: Mailing, folder: Path) -> None:
    """Save the files that can be passed on to players, which the organiser's workbook cannot."""
    for file in filter(None, (mailing.picture, mailing.workbook, *mailing.keepsakes)):
        stem, _, suffix = file.filename.rpartition(".")
        write_atomically(folder / f"{safe_name(stem)}.{safe_name(suffix)}", file.data)
