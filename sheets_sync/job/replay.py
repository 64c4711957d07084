"""Holding a turn that is closed again against what was published."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from rules.dice import Dice, Roll
from rules.events import Event, Journal, State
from rules.inputs import Roster
from rules.occasions import Published
from rules.rows import TurnRow
from rules.words import turn_name
from sheets_sync.record.history import ClosedTurn, History
from sheets_sync.record.locked_rows import unlock
from sheets_sync.rulesets.wording import Reader, has_old_sentences, worded


def replay(closed: ClosedTurn, state: State, standing: Sequence[TurnRow]) -> Journal[State]:
    """The turn closed once more from what is stored, and from these standing secret orders."""
    entry = closed.entry
    inputs = closed.ruleset.inputs(
        closed.setup, [*closed.rows_of(TurnRow), *standing], closed.issued
    )
    published = None if entry.occasions is None else [entry.occasions]
    inputs = replace(inputs, revision=entry.revision, published=published)
    return closed.ruleset.close(state, inputs, Dice(bytes.fromhex(entry.key)))


def published_occasions(earlier: Sequence[ClosedTurn], secret: bytes) -> Published | None:
    """D1: what dice were rolled for in a turn's earlier closings, if there were any.

    Only a turn that closes again stores its occasions, so those of the first time are replayed.
    """
    if not earlier:
        return None
    published = []
    for closed in earlier:
        occasions = closed.entry.occasions
        if occasions is None:
            occasions = replay(closed, closed.state_before(), unlock(closed, secret)).occasions.met
        published.append(occasions)
    return published


def drift(history: History, first: int, secret: bytes = b"") -> Iterator[str]:
    """Sentences on what would move from this turn on because the rules, not the rows, changed."""
    state = history.state_before(first)
    for closed in history.closings[first:]:
        turn = closed.entry.turn
        replayed = replay(closed, state, unlock(closed, secret))
        state.apply(closed.events)
        if replayed.state != state or _rolls(replayed.events) != _rolls(closed.events):
            was, now = differences(closed.events, worded(replayed.events), closed.roster)
            yield (
                f"This version of campaign does not give {turn_name(turn)} the result that was "
                "published, even from the same rows. That would move too:"
            )
            yield from (f"Published: {text}" for text in was)
            yield from (f"Would be: {text}" for text in now)
        state.apply(history.interim_events(turn + 1))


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
