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
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rules.rows import Player
from rules.words import listed
from sheets_sync.base.addresses import is_made_up
from sheets_sync.base.errors import TryLater
from sheets_sync.base.files import folder_name, write_atomically
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.codes import Codes
from sheets_sync.delivery.channels import Channel, Channels, Deferred, Gone, Halted, Refused
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Mailing, Post, Section

_WEEK = 7 * 24 * 60 * 60
_UNDELIVERED = "Some of your campaign's news was not delivered"


@dataclass
class Delivery:
    """How a spell of sending went, over all channels."""

    sent: int = 0
    owed: int = 0
    notes: list[str] = field(default_factory=list, compare=False)
    """Sentences that say what went where."""
    dropped: list[str] = field(default_factory=list)
    """Sentences about messages that will not be tried again."""
    failures: list[str] = field(default_factory=list)
    """Why messages are still owed, and what to do about it."""
    for_organiser: list[str] = field(default_factory=list, compare=False)
    """Those of `dropped` that are worth a letter, since nobody reads a scheduled run's output."""

    @property
    def failure(self) -> str | None:
        return " ".join(self.failures) or None

    def summary(self) -> list[str]:
        """All that there is to say, apart from `failures`."""
        return list(dict.fromkeys([*self.notes, *self.dropped]))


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
        return not any(self._folder.glob("owed/*/mailing"))

    def knows(self, id: str) -> bool:
        """Whether this mailing is queued or was ever sent."""
        return self._path("sent", id).exists() or (self._path("owed", id) / "mailing").exists()

    def queue(self, mailing: Mailing) -> None:
        """Keep a mailing for `deliver`, unless its id is known."""
        with self._on_disk():
            if not self.knows(mailing.id):
                self._remove(mailing)
                place = 1 + max((each.place_in_queue for each in self._queued()), default=0)
                data = msgspec.msgpack.encode(_Queued(place, mailing))
                write_atomically(self._path("owed", mailing.id) / "mailing", data, mode=0o600)

    def drop_unlanded(self, digests: Container[str]) -> None:
        """Forget the mail of writes that failed. `digests` are all that the Record has had."""
        self.withdraw(lambda mailing: not mailing.has_landed(digests))

    def withdraw(self, is_unwanted: Callable[[Mailing], bool]) -> None:
        with self._on_disk():
            for owed in self._queued():
                if is_unwanted(owed.mailing):
                    self._remove(owed.mailing)

    def deliver(
        self,
        digests: Container[str],
        channels: Channels,
        now: int,
        players: Sequence[Player] = (),
        codes: Codes | None = None,
    ) -> Delivery:
        """Send what is owed, oldest first, and give up what has failed for a week.

        A mailing that waits on a digest that is not among `digests` goes on waiting. Letters go
        to the addresses that `players` have today, with `codes` that hold for those.
        """
        delivery = Delivery()
        try:
            with self._on_disk(), ExitStack() as spell:
                owed = [each.mailing for each in self._queued(delivery.failures)]
                due = [mailing for mailing in owed if mailing.has_landed(digests)]
                sendings = [
                    spell.enter_context(closing(_Sending(channel, delivery, self._folder / "gone")))
                    for channel in (channels.adapters() if due else ())
                ]
                for mailing in due:
                    self._work_off(_readdressed(mailing, players, channels, codes), sendings, now)
                if channels.sender and delivery.for_organiser:
                    section = Section("What happened", delivery.for_organiser[:])
                    letter = Letter.to_organiser(channels.organiser, _UNDELIVERED, [section])
                    word = Mailing(f"undelivered-{now}-{os.urandom(4).hex()}", [letter])
                    self.queue(word)
                    self._work_off(word, sendings, now)
        except TryLater as disk_trouble:
            delivery.failures.append(str(disk_trouble))
        return delivery

    def _work_off(self, mailing: Mailing, sendings: Sequence["_Sending"], now: int) -> None:
        folder, sent = self._path("owed", mailing.id), self._path("sent", mailing.id)
        since = now
        with suppress(FileNotFoundError, ValueError):
            since = int((folder / "since").read_bytes())
        if not sent.exists():  # which it does if a run died before it had cleared up
            is_last_try = now - since >= _WEEK
            done = [each.settle(mailing, folder, is_last_try=is_last_try) for each in sendings]
            if not all(done):
                write_atomically(folder / "since", str(since).encode())
                return
            write_atomically(sent, b"")
        self._remove(mailing)

    def _queued(self, damage: list[str] | None = None) -> list[_Queued]:
        """All that is owed, oldest first. With `damage`, what is damaged is told there, once."""
        queued = []
        for file in list(self._folder.glob("owed/*/mailing")):
            try:
                queued.append(msgspec.msgpack.decode(file.read_bytes(), type=_Queued))
            except (msgspec.DecodeError, UnicodeDecodeError):
                if damage is not None:
                    file.replace(file.with_name("damaged"))
                    damage.append(
                        f"The mail kept in {file.parent} is damaged and cannot be sent. "
                        "To send the latest turn's mail again: `campaign mail BOOK`."
                    )
        return sorted(queued, key=lambda each: each.place_in_queue)

    def _remove(self, mailing: Mailing) -> None:
        # The mailing goes first: without its receipts, it would all be sent again.
        (self._path("owed", mailing.id) / "mailing").unlink(missing_ok=True)
        shutil.rmtree(self._path("owed", mailing.id), ignore_errors=True)

    def _path(self, part: str, id: str) -> Path:
        return self._folder / part / folder_name(id)

    @contextmanager
    def _on_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TryLater(
                f"The outbox, {self._folder}, could not be used: {error.strerror}. "
                "Check that the disk has room and that you may write to that folder."
            ) from error


def send_now(mailing: Mailing, channels: Channels) -> Delivery:
    """Send a mailing past the outbox, for a resend or a trial. What fails is not tried again."""
    # Gmail hides a message whose Message-ID it has seen, and a resend is meant to be seen.
    mailing, delivery = replace(mailing, nonce=os.urandom(16).hex()), Delivery()
    for channel in channels.adapters():
        with closing(_Sending(channel, delivery)) as sending:
            sending.settle(mailing)
    return delivery


_Failed = list[tuple[Letter | Post, Deferred]]


class _Sending:
    """One channel's part in a spell of sending, so that one that fails holds up no other."""

    def __init__(self, channel: Channel, delivery: Delivery, gone: Path | None = None) -> None:
        """`gone` is the folder in which a channel that is gone is remembered."""
        self._channel, self._delivery = channel, delivery
        self._gone = gone / channel.key if gone else None
        self._sent = 0
        self._owed: _Failed = []
        self._stopped: Halted | Gone | None = None
        if self._gone and self._gone.exists():
            self._stopped = Gone(self._gone.read_text("utf-8", "replace"))

    def settle(
        self, mailing: Mailing, receipts: Path | None = None, *, is_last_try: bool = False
    ) -> bool:
        """Try each message that has no receipt yet. Returns whether none is owed any more."""
        failed: _Failed = []
        for index, message in enumerate(self._channel.messages_in(mailing)):
            receipt = receipts and receipts / f"{index}.{self._channel.receipt}"
            if receipt and receipt.exists():
                continue
            if deferral := self._try(mailing, index, message):
                failed.append((message, deferral))
            elif receipt:
                write_atomically(receipt, b"")
        if mailing.remark:
            self._delivery.notes.append(mailing.remark)
        if not is_last_try:
            self._owed += failed
        elif failed:
            (first, reason), names = failed[0], _readers(failed)
            what = f'mail "{first.headline}" to {names}' if names else f'post "{first.headline}"'
            self._drop(f"The {what} is given up after a week. {reason}", names)
        return is_last_try or not failed

    def close(self) -> None:
        """Close the channel, and sum up."""
        delivery, summary = self._delivery, self._channel.finish(self._sent)
        delivery.sent += self._sent
        delivery.owed += len(self._owed)
        if self._sent:
            delivery.notes.insert(0, summary)
        if self._owed:
            (_, reason), names = self._owed[0], _readers(self._owed)
            left = f"{len(self._owed)} still to send" + (f" (to {names})" if names else "")
            delivery.failures.append(f"{self._channel.name} failed, with {left}. {reason}")
        if self._gone and isinstance(self._stopped, Gone):
            write_atomically(self._gone, str(self._stopped).encode())

    def _try(self, mailing: Mailing, index: int, message: Letter | Post) -> Deferred | None:
        """Send one message. Returns the reason if it is still owed."""
        # Saving a made-up player's letter does no harm.
        if self._channel.key == "smtp" and is_made_up(mailing.letters[index].address):
            self._delivery.notes.append("Made-up players get no mail.")
            return None
        if isinstance(self._stopped, Gone):
            self._delivery.dropped.append(str(self._stopped))
            return None
        if self._stopped:
            return self._stopped
        try:
            self._channel.send(mailing, index)
            self._sent += 1
        except Deferred as deferral:
            self._stopped = deferral if isinstance(deferral, Halted) else None
            return deferral
        except Gone as gone:
            self._stopped = gone
            self._drop(str(gone))
        except Refused as refusal:
            self._refuse(message, refusal)
        return None

    def _refuse(self, message: Letter | Post, reason: Refused) -> None:
        if isinstance(message, Post):
            self._drop(f'The post "{message.headline}" was dropped. {reason}')
            return
        address, remedy = " ".join(message.address.split()), "Check CAMPAIGN_MAIL_FROM."
        if message.name != ORGANISER:
            remedy = "Mend it on Players, or with campaign contact."
        fate = f'did not go to {message.name} at "{address}": {reason}.'
        self._drop(f'The mail "{message.headline}" {fate} {remedy}', message.name)

    def _drop(self, sentence: str, readers: str = "") -> None:
        """Say that something is given up. It goes by its headline, as a subject has a code."""
        self._delivery.dropped.append(sentence)
        if readers != ORGANISER:  # one more letter to them would fail in the same way
            self._delivery.for_organiser.append(sentence)


def _readers(failed: _Failed) -> str:
    names = (message.name for message, _ in failed if isinstance(message, Letter))
    return listed(dict.fromkeys(names), most=30)


def _readdressed(
    mailing: Mailing, players: Sequence[Player], channels: Channels, codes: Codes | None
) -> Mailing:
    """The mailing with each reader's present address, where it is known."""
    by_id = {player.id: player.email for player in players}
    by_name = {player.name: player.email for player in players}  # format 1 kept only the name
    by_name.pop(ORGANISER, None)
    if channels.sender:
        by_name[ORGANISER] = channels.sender.address

    def sent_on(letter: Letter) -> Letter:
        if not letter.player:
            return replace(letter, address=by_name.get(letter.name, letter.address))
        address = by_id.get(letter.player, letter.address)
        if codes and address != letter.address:
            text = codes.renewed(msgspec.json.encode(letter).decode(), letter.player)
            letter = msgspec.json.decode(text, type=Letter)
        return replace(letter, address=address)

    return replace(mailing, letters=list(map(sent_on, mailing.letters)))
