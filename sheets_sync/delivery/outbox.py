"""Messages that are owed, kept on disk until every channel has taken its own.

    owed/NAME/mailing    the letters, posts and files of one occasion, written in one step
    owed/NAME/7.done     a channel's receipt: it has taken its message 7, or never will
    owed/NAME/since      when some of it first failed to go
    sent/NAME            the whole mailing has gone
    gone/KEY             a channel that must not be used again, and why

A crash between sending a letter and keeping its receipt sends that one again, under the same
Message-ID, which lets mail programs drop the copy. An outbox serves one campaign, whose lock the
caller holds.
"""

import os
import shutil
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rules.rows import Player
from sheets_sync.base.errors import TryLater
from sheets_sync.base.files import folder_name, write_atomically
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.codes import Codes
from sheets_sync.delivery.channels import Channel, Channels, Gone
from sheets_sync.delivery.sending import Delivery, Sending
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Mailing, Section

_WEEK = 7 * 24 * 60 * 60


class _Queued(msgspec.Struct):
    """A mailing as the outbox keeps it on disk."""

    place_in_queue: int
    mailing: Mailing


class Outbox:
    """One campaign's queue of mailings, each of which goes out once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, book_folder: BookFolder) -> "Outbox":
        return cls(book_folder.path / "outbox")

    @property
    def is_empty(self) -> bool:
        """Whether nothing is owed."""
        return not self._stored_files()

    def knows(self, id: str) -> bool:
        """Whether this mailing is queued or was ever sent."""
        return self._receipt(id).exists() or (self._owed_folder(id) / "mailing").exists()

    def queue(self, mailing: Mailing) -> None:
        """Keep a mailing for `deliver`, unless its id is known."""
        with self._on_disk():
            if not self.knows(mailing.id):
                folder = self._owed_folder(mailing.id)
                _remove(folder)
                place = 1 + max((each.place_in_queue for each in self._queued()), default=0)
                data = msgspec.msgpack.encode(_Queued(place, mailing))
                write_atomically(folder / "mailing", data, mode=0o600)

    def drop_unlanded(self, digests: Container[str]) -> None:
        """Forget the mail of writes that failed. `digests` are all that the Record has had."""
        self.withdraw(lambda mailing: not _has_landed(mailing, digests))

    def withdraw(self, is_unwanted: Callable[[Mailing], bool]) -> None:
        with self._on_disk():
            for owed in self._queued():
                if is_unwanted(owed.mailing):
                    _remove(self._owed_folder(owed.mailing.id))

    def deliver(
        self,
        digests: Container[str],
        channels: Channels,
        now: int,
        players: Iterable[Player] = (),
        codes: Codes | None = None,
    ) -> Delivery:
        """Send what is owed, oldest first, and give up what has failed for a week.

        A mailing that waits on a digest that is not among `digests` goes on waiting. Letters go
        to the addresses that `players` have today, with `codes` that hold for those.
        """
        delivery, players = Delivery(), list(players)
        try:
            with self._on_disk(), ExitStack() as spell:
                due = self._due(digests, delivery)
                used = channels.adapters() if due else []
                sendings = [spell.enter_context(self._sending_by(each, delivery)) for each in used]
                for mailing in due:
                    self._work_off(_readdressed(mailing, players, channels, codes), sendings, now)
                if channels.sender and delivery.for_organiser:
                    word = _word_of(delivery.for_organiser, channels.organiser, now)
                    self.queue(word)
                    self._work_off(word, sendings, now)
        except TryLater as disk_trouble:
            delivery.failures.append(str(disk_trouble))
        return delivery

    @contextmanager
    def _sending_by(self, channel: Channel, delivery: Delivery) -> Iterator[Sending]:
        """A channel in use, which is remembered if it turns out to be gone."""
        gone = self._folder / "gone" / channel.key
        with closing(Sending(channel, delivery)) as sending:
            if gone.exists():
                sending.stopped = Gone(gone.read_text("utf-8", "replace"))
            yield sending
            if isinstance(sending.stopped, Gone):
                write_atomically(gone, str(sending.stopped).encode())

    def _work_off(self, mailing: Mailing, sendings: list[Sending], now: int) -> None:
        folder, since = self._owed_folder(mailing.id), None
        with suppress(FileNotFoundError, ValueError):
            since = int((folder / "since").read_bytes())
        is_last_try = since is not None and now - since >= _WEEK

        def left_for(channel: Channel) -> dict[int, Path]:
            every = range(len(channel.messages_in(mailing)))
            receipts = {index: folder / f"{index}.{channel.receipt}" for index in every}
            return {index: file for index, file in receipts.items() if not file.exists()}

        for sending in sendings:
            receipts = left_for(sending.channel)
            for index in sending.settle(mailing, receipts, is_last_try=is_last_try):
                write_atomically(receipts[index], b"")
        if not any(left_for(sending.channel) for sending in sendings):
            write_atomically(self._receipt(mailing.id), b"")
            _remove(folder)
        elif since is None:
            write_atomically(folder / "since", str(now).encode())

    def _due(self, digests: Container[str], delivery: Delivery) -> list[Mailing]:
        """Clear away whatever will never be sent, and give the rest, oldest first."""
        due = []
        for file in self._stored_files():
            owed = _load(file)
            if owed is None:
                file.replace(file.with_name("damaged"))
                delivery.failures.append(
                    f"The mail kept in {file.parent} is damaged and cannot be sent. "
                    "To send the latest turn's mail again: `campaign mail BOOK`."
                )
            elif self._receipt(owed.mailing.id).exists():
                _remove(file.parent)
            elif _has_landed(owed.mailing, digests):
                due.append(owed)
        return [owed.mailing for owed in sorted(due, key=lambda owed: owed.place_in_queue)]

    def _queued(self) -> list[_Queued]:
        return [owed for owed in map(_load, self._stored_files()) if owed]

    def _stored_files(self) -> list[Path]:
        return list(self._folder.glob("owed/*/mailing"))

    def _owed_folder(self, id: str) -> Path:
        return self._folder / "owed" / folder_name(id)

    def _receipt(self, id: str) -> Path:
        return self._folder / "sent" / folder_name(id)

    @contextmanager
    def _on_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TryLater(
                f"The outbox, {self._folder}, could not be used: {error.strerror}. "
                "Check that the disk has room and that you may write to that folder."
            ) from error


def _word_of(dropped: list[str], organiser: str, now: int) -> Mailing:
    """A letter about what has been given up, since nobody reads a scheduled run's output."""
    subject = "Some of your campaign's news was not delivered"
    section = Section("What happened", tuple(dropped))
    letter = Letter(organiser, ORGANISER, subject, subject, (section,))
    return Mailing(f"undelivered-{now}-{os.urandom(4).hex()}", (letter,))


def _readdressed(
    mailing: Mailing, players: list[Player], channels: Channels, codes: Codes | None
) -> Mailing:
    """The mailing with each reader's present address, where it is known."""
    by_id = {player.id: player.email for player in players}
    by_name = {player.name: player.email for player in players}

    def address_for(letter: Letter) -> str:
        if letter.player:
            return by_id.get(letter.player, letter.address)
        if letter.name == ORGANISER:
            return channels.sender.address if channels.sender else letter.address
        return by_name.get(letter.name, letter.address)  # format 1 kept only the name

    def sent_on(letter: Letter) -> Letter:
        address = address_for(letter)
        if codes and letter.player and address != letter.address:
            text = codes.renewed(msgspec.json.encode(letter).decode(), letter.player)
            letter = msgspec.json.decode(text, type=Letter)
        return replace(letter, address=address)

    return replace(mailing, letters=tuple(map(sent_on, mailing.letters)))


def _has_landed(mailing: Mailing, digests: Container[str]) -> bool:
    return mailing.after_digest is None or mailing.after_digest in digests


def _load(file: Path) -> _Queued | None:
    try:
        return msgspec.msgpack.decode(file.read_bytes(), type=_Queued)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _remove(folder: Path) -> None:
    # The mailing goes first: without its receipts, it would all be sent again.
    (folder / "mailing").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
