"""One spell of sending: handing messages to channels, and keeping account of how that went."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from rules.words import listed
from sheets_sync.base.addresses import is_made_up
from sheets_sync.delivery.channels import Channel, Channels, Deferred, Gone, Halted, Refused
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Mailing, Post, Section

_MOST_NAMES = 30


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

    @property
    def failure(self) -> str | None:
        return " ".join(self.failures) or None

    def summary(self) -> list[str]:
        """All that there is to say, apart from `failures`."""
        return list(dict.fromkeys([*self.notes, *self.dropped]))


class Sending:
    """Sends by every channel, so that one that fails holds up no other. Closing it sums up."""

    def __init__(self, channels: Channels, delivery: Delivery, gone: Mapping[str, str]) -> None:
        """Begin a round of sending.

        `gone` has the key of each channel that must not be used, with the reason.
        """
        self.channels = channels.adapters()
        self.newly_gone: dict[str, str] = {}
        self._organiser, self._delivery = channels.sender, delivery
        self._has_a_server = channels.server is not None
        self._stopped: dict[str, Halted | Gone] = {key: Gone(why) for key, why in gone.items()}
        self._sent: Counter[str] = Counter()
        self._owed: defaultdict[str, list[Letter | Post]] = defaultdict(list)
        self._reasons: dict[str, str] = {}
        self._for_organiser: list[str] = []

    def settle(
        self, channel: Channel, mailing: Mailing, indexes: Iterable[int], *, is_last_try: bool
    ) -> Iterator[int]:
        """Try these messages, and yield each that is done with: it has gone, or never will."""
        given_up, reason = [], ""
        for index in indexes:
            message = channel.messages_in(mailing)[index]
            failure = self._try(channel, mailing, index, message)
            if failure and not is_last_try:
                self._owed[channel.key].append(message)
                self._reasons.setdefault(channel.key, failure)
                continue
            if failure:
                given_up.append(message)
                reason = reason or failure
            yield index
        if given_up:
            self._give_up(given_up, reason)
        if mailing.remark:
            self._delivery.notes.append(mailing.remark)

    def word_for_organiser(self, now: int) -> Mailing | None:
        """A letter about what has been given up, since nobody reads a scheduled run's output."""
        if not (self._organiser and self._for_organiser):
            return None
        subject = "Some of your campaign's news was not delivered"
        section = Section("What happened", tuple(self._for_organiser))
        letter = Letter(self._organiser.address, ORGANISER, subject, subject, (section,))
        return Mailing(f"undelivered-{now}-{os.urandom(4).hex()}", (letter,))

    def close(self) -> None:
        delivery = self._delivery
        delivery.sent, delivery.owed = self._sent.total(), sum(map(len, self._owed.values()))
        for channel in self.channels:
            channel.close()
            if sent := self._sent[channel.key]:
                delivery.notes.insert(0, channel.summary(sent))
            if owed := self._owed[channel.key]:
                reason, readers = self._reasons[channel.key], _readers(owed)
                to = f" (to {listed(readers, most=_MOST_NAMES)})" if readers else ""
                delivery.failures.append(
                    f"{channel.name} failed, with {len(owed)} still to send{to}. {reason}"
                )

    def _try(
        self, channel: Channel, mailing: Mailing, index: int, message: Letter | Post
    ) -> str | None:
        """Send one message. Returns the reason if it is still owed."""
        # Saving a made-up player's letter does no harm.
        if self._has_a_server and isinstance(message, Letter) and is_made_up(message.address):
            self._delivery.notes.append("Made-up players get no mail.")
            return None
        stopped = self._stopped.get(channel.key)
        if isinstance(stopped, Halted):
            return str(stopped)
        if stopped:
            self._delivery.dropped.append(str(stopped))
            return None
        try:
            channel.send(mailing, index)
        except Deferred as deferral:
            return str(deferral)
        except Halted as halt:
            self._stopped[channel.key] = halt
            return str(halt)
        except Gone as gone:
            self._stopped[channel.key] = gone
            self.newly_gone[channel.key] = str(gone)
            self._drop(str(gone))
        except Refused as refusal:
            self._refuse(message, str(refusal))
        else:
            self._sent[channel.key] += 1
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

    def _give_up(self, messages: Sequence[Letter | Post], reason: str) -> None:
        headline, names = messages[0].headline, _readers(messages)
        what = f'The post "{headline}"'
        if names:
            what = f'The mail "{headline}" to {listed(names, most=_MOST_NAMES)}'
        self._drop(f"{what} is given up after a week. {reason}", names)

    def _drop(self, sentence: str, readers: Sequence[str] = ()) -> None:
        """Say that something is given up. It goes by its headline, as a subject has a code."""
        self._delivery.dropped.append(sentence)
        if readers != [ORGANISER]:  # one more letter to them would fail in the same way
            self._for_organiser.append(sentence)


def _readers(messages: Iterable[Letter | Post]) -> list[str]:
    return list(dict.fromkeys(each.name for each in messages if isinstance(each, Letter)))


def send_now(mailing: Mailing, channels: Channels) -> Delivery:
    """Send a mailing past the outbox, for a resend or a trial. What fails is not tried again."""
    # Gmail hides a message whose Message-ID it has seen, and a resend is meant to be seen.
    mailing = replace(mailing, nonce=os.urandom(16).hex())
    delivery = Delivery()
    with closing(Sending(channels, delivery, {})) as sending:
        for channel in sending.channels:
            every = range(len(channel.messages_in(mailing)))
            list(sending.settle(channel, mailing, every, is_last_try=False))
    return delivery
