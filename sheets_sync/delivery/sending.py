"""One spell of sending: handing messages to channels, and keeping account of how that went."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from rules.words import listed
from sheets_sync.base.addresses import is_made_up
from sheets_sync.delivery.channels import Channel, Channels, Deferred, Gone, Halted, Refused
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Mailing, Post

_MOST_NAMES = 30
Failed = list[tuple[Letter | Post, str]]
"""Messages that did not go, each with the reason."""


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
    """Those of `dropped` that are worth a letter."""

    @property
    def failure(self) -> str | None:
        return " ".join(self.failures) or None

    def summary(self) -> list[str]:
        """All that there is to say, apart from `failures`."""
        return list(dict.fromkeys([*self.notes, *self.dropped]))


class Sending:
    """One channel's part in a spell of sending, so that one that fails holds up no other."""

    def __init__(self, channel: Channel, delivery: Delivery) -> None:
        self.channel, self._delivery = channel, delivery
        self.stopped: Halted | Gone | None = None
        """Why the channel is not to be tried again."""
        self._sent = 0
        self._owed: Failed = []

    def settle(
        self, mailing: Mailing, indexes: Iterable[int], *, is_last_try: bool = False
    ) -> Iterator[int]:
        """Try these messages, and yield each that is done with: it has gone, or never will."""
        failed: Failed = []
        for index in indexes:
            message = self.channel.messages_in(mailing)[index]
            if reason := self._try(mailing, index, message):
                (failed if is_last_try else self._owed).append((message, reason))
            if is_last_try or not reason:
                yield index
        if failed:
            (first, reason), names = failed[0], _readers(failed)
            what = f'The mail "{first.headline}" to {listed(names, most=_MOST_NAMES)}'
            what = what if names else f'The post "{first.headline}"'
            self._drop(f"{what} is given up after a week. {reason}", names)
        if mailing.remark:
            self._delivery.notes.append(mailing.remark)

    def close(self) -> None:
        """Close the channel, and sum up."""
        channel, delivery = self.channel, self._delivery
        channel.close()
        delivery.sent += self._sent
        delivery.owed += len(self._owed)
        if self._sent:
            delivery.notes.insert(0, channel.summary(self._sent))
        if self._owed:
            (_, reason), names = self._owed[0], _readers(self._owed)
            to = f" (to {listed(names, most=_MOST_NAMES)})" if names else ""
            delivery.failures.append(
                f"{channel.name} failed, with {len(self._owed)} still to send{to}. {reason}"
            )

    def _try(self, mailing: Mailing, index: int, message: Letter | Post) -> str | None:
        """Send one message. Returns the reason if it is still owed."""
        # Saving a made-up player's letter does no harm.
        if self.channel.key == "smtp" and is_made_up(mailing.letters[index].address):
            self._delivery.notes.append("Made-up players get no mail.")
            return None
        if isinstance(self.stopped, Halted):
            return str(self.stopped)
        if self.stopped:
            self._delivery.dropped.append(str(self.stopped))
            return None
        try:
            self.channel.send(mailing, index)
        except Deferred as deferral:
            return str(deferral)
        except Halted as halt:
            self.stopped = halt
            return str(halt)
        except Gone as gone:
            self.stopped = gone
            self._drop(str(gone))
        except Refused as refusal:
            self._refuse(message, str(refusal))
        else:
            self._sent += 1
        return None

    def _refuse(self, message: Letter | Post, reason: str) -> None:
        if isinstance(message, Post):
            self._drop(f'The post "{message.headline}" was dropped. {reason}')
            return
        address, remedy = " ".join(message.address.split()), "Check CAMPAIGN_MAIL_FROM."
        if message.name != ORGANISER:
            remedy = "Mend it on Players, or with campaign contact."
        fate = f'did not go to {message.name} at "{address}": {reason}.'
        self._drop(f'The mail "{message.headline}" {fate} {remedy}', [message.name])

    def _drop(self, sentence: str, readers: Sequence[str] = ()) -> None:
        """Say that something is given up. It goes by its headline, as a subject has a code."""
        self._delivery.dropped.append(sentence)
        if readers != [ORGANISER]:  # one more letter to them would fail in the same way
            self._delivery.for_organiser.append(sentence)


def _readers(failed: Failed) -> list[str]:
    return list(dict.fromkeys(each.name for each, _ in failed if isinstance(each, Letter)))


def send_now(mailing: Mailing, channels: Channels) -> Delivery:
    """Send a mailing past the outbox, for a resend or a trial. What fails is not tried again."""
    # Gmail hides a message whose Message-ID it has seen, and a resend is meant to be seen.
    mailing = replace(mailing, nonce=os.urandom(16).hex())
    delivery = Delivery()
    for channel in channels.adapters():
        with closing(Sending(channel, delivery)) as sending:
            list(sending.settle(mailing, range(len(channel.messages_in(mailing)))))
    return delivery
