"""Holding a turn that is closed again against what was published."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rules.closing import Closing
from rules.dice import Roll
from rules.events import Event, State
from rules.inputs import Roster
from rules.occasions import Published
from rules.rows import EVERY_TURN, Order, Row, TurnRow
from rules.words import turn_name
from sheets_sync.base.errors import NeedsMending
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.sources import is_secret
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.facts import worded
from sheets_sync.rulesets.wording import Reader, has_old_sentences


def stays_secret(row: Row) -> bool:
    """M8: whether it is a standing secret order, which holds for the turns to come too."""
    return isinstance(row, Order) and row.turn == EVERY_TURN and is_secret(row.source)


class Replays:
    """A campaign's closings, made once more from what the Record stores."""

    def __init__(self, campaign: Campaign, secret: bytes) -> None:
        self._campaign, self._secret = campaign, secret
        self._made: dict[ClosedTurn, Closing[State, Any]] = {}

    def standing_orders(self, closed: ClosedTurn) -> list[TurnRow]:
        """Its standing secret orders. If a lost secret locked them, today's stand in."""
        rows = closed.unlock(self._secret)
        if rows is not None:
            return rows
        today = self._campaign.full_review.parsed.rows
        parsed = (each for each in today if closed.knows(each.mentioned))
        return [each.row for each in parsed if each.row and stays_secret(each.row)]

    def require_standing_orders(self, closed: ClosedTurn) -> None:
        """Refuse if its own are lost, unless today's give what was published."""
        if closed.unlock(self._secret) is not None:
            return
        turn = turn_name(closed.entry.turn)
        if self._campaign.sources.lack(self._campaign.history):
            remedy = "Add --orders and the workbook that holds them."
        elif not _is_as_published(self._replay(closed), closed):
            remedy = (
                f"Those that stand today do not give {turn} the result that was published. Put "
                "the rows with Turn all back as they were then, or use Adjustments instead."
            )
        else:
            return
        raise NeedsMending(
            f"Nothing was corrected. The standing secret orders of {turn} were locked with an "
            f"earlier secret, so the Record cannot give them. {remedy}"
        )

    def occasions(self, turn: int) -> Published | None:
        """D1: what dice were rolled for each time that the turn has closed, if it ever has.

        Only a turn that closes again stores its occasions, so those of the first time are replayed.
        """
        published = []
        for closed in self._campaign.history.every_closing_of(turn):
            stored = closed.entry.occasions
            published.append(self._replay(closed).occasions.met if stored is None else stored)
        return published or None

    def drift(self, first: int) -> Iterator[str]:
        """Sentences on what would move from this turn on because the rules, not rows, changed."""
        for closed in self._campaign.history.closings[first:]:
            replayed = self._replay(closed)
            if _is_as_published(replayed, closed):
                continue
            was, now = differences(closed.events, worded(replayed.events), closed.roster)
            yield (
                f"This version of campaign does not give {turn_name(closed.entry.turn)} the result "
                "that was published, even from the same rows. That would move too:"
            )
            yield from (f"Published: {text}" for text in was)
            yield from (f"Would be: {text}" for text in now)

    def _replay(self, closed: ClosedTurn) -> Closing[State, Any]:
        if closed not in self._made:
            entry, rows = closed.entry, [*closed.rows_of(TurnRow), *self.standing_orders(closed)]
            published = None if entry.occasions is None else [entry.occasions]
            inputs = closed.ruleset.inputs(closed.setup, rows, closed.issued)
            inputs = replace(inputs, revision=entry.revision, published=published)
            self._made[closed] = closed.ruleset.close(closed.state_before(), inputs, closed.dice)
        return self._made[closed]


def _is_as_published(replayed: Closing[State, Any], closed: ClosedTurn) -> bool:
    has_its_rolls = _rolls(replayed.events) == _rolls(closed.events)
    return has_its_rolls and replayed.state == closed.state_before().apply(closed.events)


def differences(
    before: Sequence[Event], after: Sequence[Event], roster: Roster
) -> tuple[list[str], list[str]]:
    """The sentences of the events that only one of the two has. Rewording is no difference."""
    likenesses = (_wording, _effect, _gist) if has_old_sentences(before) else (_wording, _effect)
    for likeness in likenesses:
        before, after = _without(before, after, likeness), _without(after, before, likeness)
    say = Reader(roster, is_log=True).say
    undone, instead = (
        [say(_wording(e)) for e in events if e.wording] for events in (before, after)
    )
    return undone, instead


def _without(
    events: Sequence[Event], others: Sequence[Event], likeness: Callable[[Event], Hashable]
) -> list[Event]:
    unmatched, left = Counter(map(likeness, others)), []
    for event in events:
        unmatched[likeness(event)] -= 1
        if unmatched[likeness(event)] < 0:
            left.append(event)
    return left


def _wording(event: Event) -> str:
    return f"{turn_name(event.turn).capitalize()}: {event.wording}"


def _effect(event: Event) -> Hashable:
    return (event.turn, repr(event.outcome), event.rolls) if event.outcome else _wording(event)


def _gist(event: Event) -> Hashable:
    """All that an event with no outcome shares with its sentence of formats 1 and 2."""
    return _effect(event) if event.outcome else (event.turn, event.rule, event.players, event.rolls)


def _rolls(events: Sequence[Event]) -> list[Roll]:
    return [roll for event in events for roll in event.rolls]
