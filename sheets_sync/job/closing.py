"""The rules are handed a turn's dice, and all that comes of it is made an entry.

That is a closing or, within an open turn, a step of a live draft or of live challenges (J14, J15).
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from rules.dice import Dice, closing_key, key_hash
from rules.events import State
from rules.inputs import Inputs
from rules.problems import Problem
from rules.rows import Order, PlayerId, TurnRow
from rules.words import counted, turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.closed_rows import (
    changed_rows,
    match_rows,
    opens_next_turn,
)
from sheets_sync.campaign.due import waited_for_until
from sheets_sync.campaign.review import Review
from sheets_sync.campaign.setup_changes import newcomers, setup_changes
from sheets_sync.job.replay import Replays, stays_secret
from sheets_sync.reading.dispatches import dispatch_marks
from sheets_sync.reading.sources import is_secret
from sheets_sync.record.codec import encrypted
from sheets_sync.record.entries import ClosingEntry, Interim, NotedWarning, store_events, store_rows
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet, Setup


class Keys:
    """D4: the key of each turn. One that has closed before keeps the key that was shown then."""

    def __init__(self, history: History, secret: bytes) -> None:
        self.salt = history.salt or new_salt()
        self.secret = secret
        self._shown = history.keys

    def of(self, turn: int) -> bytes:
        """The key that closes this turn."""
        return self._shown.get(turn) or closing_key(self.secret, self.salt, turn)


def new_salt() -> str:
    """Random text that sets one campaign's keys apart from all others'."""
    return os.urandom(16).hex()


def close_open_turn(campaign: Campaign, secret: bytes, now: int) -> ClosingEntry:
    """The closing of the open turn, without the rows that have errors."""
    review, history = campaign.full_review, campaign.history
    turn, inputs = review.state.turn, review.inputs
    changes = setup_changes(campaign.ruleset, history.setup() if turn else None, review.setup)
    deadline = campaign.deadline_in_seconds
    earlier = history.every_closing_of(turn)
    first_time = earlier[-1] if earlier else None
    if first_time and history.is_reopened:
        deadline = first_time.entry.deadline  # the next turn's must still come after it
    if first_time and first_time.ruleset.key == campaign.ruleset.key:
        since = setup_changes(campaign.ruleset, first_time.setup, review.setup)
        since += newcomers(first_time.setup, review.setup)
        matches = match_rows(first_time.rows_of(TurnRow), [*inputs.late, *inputs.of(TurnRow)])
        since += changed_rows(first_time, matches, inputs.roster)
        lead = f"Since {turn_name(turn)} first closed"
        changes = [text for text in changes if text not in since]
        changes += [f"{lead}: {text}" for text in since] or [f"{lead}, nothing has changed."]
    problems = [*review.row_errors, *(p for row in review.due_rows for p in row.problems)]
    closer = Closer(campaign, secret)
    closing = closer.close(campaign.ruleset, review.state, review.setup, inputs, problems)
    sent = dispatch_marks(review.parsed.dispatches, through=turn + 1)
    return structs.replace(closing, at=now, deadline=deadline, changes=changes, dispatches=sent)


class Closer:
    """Hands a campaign's rules the dice of a turn, whether or not it has closed before."""

    def __init__(self, campaign: Campaign, secret: bytes) -> None:
        self.replays = Replays(campaign, secret)
        self._keys, self._review = Keys(campaign.history, secret), campaign.full_review

    def close(
        self,
        ruleset: AnyRuleSet,
        state: State,
        setup: Setup,
        inputs: Inputs[Any],
        problems: Sequence[Problem],
    ) -> ClosingEntry:
        """A turn closed by the rules. The caller is to date it, and to say what has changed.

        `problems` are those found in reading its rows, which are skipped if they are errors.
        """
        keys, review = self._keys, self._review
        inputs = replace(inputs, published=self.replays.occasions(state.turn))
        key = keys.of(state.turn)
        done = ruleset.close(state, inputs, Dice(key))
        # A correction does not roll these again, which is no reason to call them unused.
        issued = filter(opens_next_turn, inputs.of(TurnRow)) if inputs.issued else ()
        spent = {row.source.place for row in issued}
        found = (*problems, *(p for p in done.problems if p.place not in spent))
        of_this_turn = {row.source.place for row in review.parsed.rows if row.closing == state.turn}

        def is_public(problem: Problem) -> bool:
            return not is_secret(problem) or problem.place in of_this_turn

        warnings = dict.fromkeys(p for p in found if not p.is_error and is_public(p))
        errors = dict.fromkeys(problem for problem in problems if problem.is_error)
        standing = store_rows(filter(stays_secret, inputs.of(Order)))
        return ClosingEntry(
            turn=state.turn,
            at=0,
            deadline=None,
            rules=ruleset.key,
            revision=ruleset.revision if inputs.revision is None else inputs.revision,
            salt=keys.salt,
            key=key.hex(),
            next_key_hash=key_hash(keys.of(state.turn + 1)) if done.state.is_running else None,
            settings=dict(setup.settings),
            rows=store_rows(row for row in (*inputs.late, *inputs.rows) if not stays_secret(row)),
            events=store_events(done.events),
            changes=[],
            left_out=review.late.marks_of(error.place for error in errors),
            skipped=_skipped(list(errors), is_public),
            warnings=[
                NotedWarning(p, tuple(sorted(review.mentioned.get(p.place, ())))) for p in warnings
            ],
            secret_orders=review.parsed.has_orders_book,
            occasions=None if inputs.published is None else done.occasions.met,
            locked_rows=encrypted(standing, keys.secret) if standing else "",
        )


def _skipped(errors: Sequence[Problem], is_public: Callable[[Problem], bool]) -> list[str]:
    """A sentence for each error that was passed over, but only a count of those still secret."""
    texts = [f"Skipped by the organiser, {e.cell}: {e.message}" for e in errors if is_public(e)]
    if hidden := {error.place for error in errors if not is_public(error)}:
        rows = counted(len(hidden), "faulty row")
        texts.append(f"Skipped by the organiser: {rows} of the secret orders.")
    return texts


def live_step(
    campaign: Campaign, secret: bytes, now: int, *, skip_errors: bool = False
) -> Interim | None:
    """The picks or pairings that are due within the open turn, if there are any."""
    if not (campaign.knows_its_rules and campaign.ruleset.has_pairings):
        return None
    history, ruleset = campaign.history, campaign.ruleset
    is_set_up = bool(history.closings)
    # M8: a pick is public once it is made, but pairings must not give away this turn's orders.
    review = campaign.review if is_set_up else campaign.full_review
    state, inputs = review.state, review.inputs
    if review.setup_errors or (history.is_reopened and is_set_up):
        return None

    until = waited_for_until(campaign)
    is_overdue = until is not None and now >= until
    if review.row_errors and not (is_set_up or skip_errors):
        # A pick cannot be taken back, so none is made for someone whose row is being mended.
        mending = _mending_orders(review)
        rows = [r for r in inputs.rows if not (isinstance(r, Order) and r.player in mending)]
        inputs = replace(inputs, rows=rows)
        is_overdue &= mending.isdisjoint({None, campaign.next_pick})
        if not history.ruleset and any(error.tab == "Dice" for error in review.row_errors):
            return None  # the order is rolled once, and that row may be for it

    keys = Keys(history, secret)
    dice = Dice(keys.of(state.turn))
    done = ruleset.live.step(state, inputs, dice, is_overdue=is_overdue)
    if not (done and done.events):
        return None
    is_first = not history.ruleset
    return Interim(
        turn=state.turn,
        at=now,
        rules=ruleset.key,
        salt=keys.salt,
        settings=review.setup.settings if is_first else {},
        rows=store_rows(review.setup.rows) if is_first else {},
        events=store_events(done.events),
        secret_orders=review.parsed.has_orders_book,
    )


def _mending_orders(review: Review) -> set[PlayerId | None]:
    """The players who have an order with an error. None stands for one that could be anyone's."""
    faulty = {error.place for error in review.row_errors}
    orders = (row for row in review.due_rows if issubclass(row.tab.row, Order))
    return {row.player for row in orders if row.source.place in faulty}


def foreseen_step(campaign: Campaign, now: int) -> str:
    """What step a run would take now, in words that give no die away. Empty if none."""
    step = live_step(campaign, b"", now)
    if step is None:
        return ""
    if not campaign.history.ruleset:
        return "A run now would roll for the draft order and begin the live draft."
    free_tiles, after = campaign.ruleset.live.free_tiles, campaign.history.after(step).state
    if step.turn == 0:
        picks = len(free_tiles(campaign.state)) - len(free_tiles(after))
        return f"A run now would make {counted(picks, 'pick')}."
    pairings = counted(len(after.paired_games), "pairing")
    return f"The time for challenges is up, so a run now would settle the turn's {pairings}."
