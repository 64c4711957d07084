"""The rules are handed a turn's dice, and all that comes of it is made an entry.

That is a closing or, within an open turn, a step of a live draft or of live challenges (J14, J15).
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from rules.closing import Closing
from rules.dice import Dice, closing_key, key_hash
from rules.events import State
from rules.inputs import Inputs
from rules.occasions import Occasion
from rules.problems import Problem
from rules.rows import EVERY_TURN, Order, Row, TurnRow
from rules.words import counted, turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import waited_for_until
from sheets_sync.campaign.examining import changed_rows, rows_within
from sheets_sync.campaign.setup_changes import SetupChanges
from sheets_sync.reading.dispatches import dispatch_marks
from sheets_sync.reading.sources import is_secret
from sheets_sync.record.codec import encrypted
from sheets_sync.record.entries import ClosingEntry, Interim, NotedWarning, store_events, store_rows
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.contract import Setup


def new_salt() -> str:
    """Random text that sets one campaign's keys apart from all others'."""
    return os.urandom(16).hex()


class Closer:
    """Hands a campaign's rules the dice of a turn, whether or not it has closed before."""

    def __init__(self, campaign: Campaign, secret: bytes) -> None:
        self.campaign, self.history, self.secret = campaign, campaign.history, secret
        self._salt = self.history.salt or new_salt()

    def key_of(self, turn: int) -> bytes:
        """D4: the key that closes a turn. One that has closed keeps the key that was shown then."""
        return self.history.keys.get(turn) or closing_key(self.secret, self._salt, turn)

    def close_open_turn(self, now: int) -> ClosingEntry:
        """The closing of the open turn, without the rows that have errors."""
        history, ruleset, review = self.history, self.campaign.ruleset, self.campaign.full_review
        turn, setup, inputs = review.state.turn, review.setup, review.inputs
        changes = list(SetupChanges(ruleset, history.setup() if turn else None, setup))
        deadline, earlier = self.campaign.deadline_in_seconds, history.every_closing_of(turn)
        if earlier and history.is_reopened:
            deadline = earlier[-1].entry.deadline  # the next turn's must still come after it
        if earlier and earlier[-1].ruleset.key == ruleset.key:
            then, lead = earlier[-1], f"Since {turn_name(turn)} first closed"
            of_setup = SetupChanges(ruleset, then.setup, setup)
            rows = changed_rows(then, [*inputs.late, *inputs.of(TurnRow)])
            since = [*of_setup, *of_setup.newcomers(), *(r.sentence(inputs.roster) for r in rows)]
            changes = [text for text in changes if text not in since]
            changes += [f"{lead}: {text}" for text in since] or [f"{lead}, nothing has changed."]
        problems = [*review.row_errors, *(p for row in review.due_rows for p in row.problems)]
        closing = self.close(review.state, setup, inputs, problems)
        sent = dispatch_marks(review.parsed.dispatches, through=turn + 1)
        return structs.replace(closing, at=now, deadline=deadline, changes=changes, dispatches=sent)

    def close(
        self, state: State, setup: Setup, inputs: Inputs[Any], problems: Sequence[Problem]
    ) -> ClosingEntry:
        """A turn closed by the rules. The caller is to date it, and to say what has changed.

        `problems` are those found in reading its rows, which are skipped if they are errors.
        """
        ruleset, review = self.campaign.ruleset, self.campaign.full_review
        published = list(map(self._occasions, self.history.every_closing_of(state.turn)))
        key = self.key_of(state.turn)
        done = ruleset.close(state, replace(inputs, published=published or None), Dice(key))
        # A correction does not roll these again, which is no reason to call them unused.
        issued = inputs.of(TurnRow) if inputs.issued else ()
        spent = {row.source.place for row in issued if row.closing < row.turn}
        found = (*problems, *(p for p in done.problems if not (p.is_error or p.place in spent)))
        of_this_turn = {row.source.place for row in review.parsed.rows if row.closing == state.turn}
        public = [p for p in dict.fromkeys(found) if not is_secret(p) or p.place in of_this_turn]
        errors = [problem for problem in public if problem.is_error]
        warnings = [problem for problem in public if not problem.is_error]
        skipped = [f"Skipped by the organiser, {e.cell}: {e.message}" for e in errors]
        if hidden := {p.place for p in problems if p.is_error} - {p.place for p in errors}:
            rows = counted(len(hidden), "faulty row")
            skipped.append(f"Skipped by the organiser: {rows} of the secret orders.")
        standing = store_rows(filter(_stays_secret, inputs.of(Order)))
        return ClosingEntry(
            turn=state.turn,
            at=0,
            deadline=None,
            rules=ruleset.key,
            revision=ruleset.revision if inputs.revision is None else inputs.revision,
            salt=self._salt,
            key=key.hex(),
            next_key_hash=key_hash(self.key_of(state.turn + 1)) if done.state.is_running else None,
            settings=dict(setup.settings),
            rows=store_rows(row for row in (*inputs.late, *inputs.rows) if not _stays_secret(row)),
            events=store_events(done.events),
            changes=[],
            left_out=review.late.marks_of(error.place for error in errors),
            skipped=skipped,
            warnings=[NotedWarning(p, review.parsed.named_at(p.place)) for p in warnings],
            secret_orders=review.parsed.has_orders_book,
            occasions=done.occasions.met if published else None,
            locked_rows=encrypted(standing, self.secret) if standing else "",
        )

    def _occasions(self, closed: ClosedTurn) -> Sequence[Occasion]:
        """D1: what its dice were rolled for. Only a turn that closes again stores that."""
        stored = closed.entry.occasions
        return self.replay(closed).occasions.met if stored is None else stored

    def replay(self, closed: ClosedTurn) -> Closing[State, Any]:
        """A closing made once more, from what the Record stores."""
        entry, rows = closed.entry, [*closed.rows_of(TurnRow), *self.standing_orders(closed)]
        published = None if entry.occasions is None else [entry.occasions]
        inputs = closed.ruleset.inputs(closed.setup, rows, closed.issued)
        inputs = replace(inputs, revision=entry.revision, published=published)
        return closed.ruleset.close(closed.state_before(), inputs, closed.dice)

    def standing_orders(self, closed: ClosedTurn) -> list[TurnRow]:
        """Its standing secret orders. If a lost secret locked them, today's stand in."""
        if (rows := closed.unlock(self.secret)) is not None:
            return rows
        today = rows_within(self.campaign.full_review.parsed.rows, closed.setup)
        return list(filter(_stays_secret, today))

    def live_step(self, now: int, *, skip_errors: bool = False) -> Interim | None:
        """The picks or pairings that are due within the open turn, if there are any."""
        campaign, history = self.campaign, self.history
        if not (campaign.knows_its_rules and campaign.ruleset.has_pairings):
            return None
        is_set_up, is_first = bool(history.closings), not history.ruleset
        # M8: a pick is public once it is made, but pairings must not give away this turn's orders.
        review = campaign.review if is_set_up else campaign.full_review
        state, inputs = review.state, review.inputs
        if review.setup_errors or (history.is_reopened and is_set_up):
            return None

        until = waited_for_until(campaign)
        is_overdue = until is not None and now >= until
        if review.row_errors and not (is_set_up or skip_errors):
            # A pick cannot be taken back, so none is made for someone whose row is being mended.
            faulty = {error.place for error in review.row_errors}
            orders = (row for row in review.due_rows if issubclass(row.tab.row, Order))
            mending = {row.player for row in orders if row.source.place in faulty}
            rows = [r for r in inputs.rows if not (isinstance(r, Order) and r.player in mending)]
            inputs = replace(inputs, rows=rows)
            is_overdue &= mending.isdisjoint({None, campaign.next_pick})  # None could be anyone
            if is_first and any(error.tab == "Dice" for error in review.row_errors):
                return None  # the order is rolled once, and that row may be for it

        dice = Dice(self.key_of(state.turn))
        done = campaign.ruleset.live(state, inputs).step(dice, is_overdue=is_overdue)
        if not (done and done.events):
            return None
        return Interim(
            turn=state.turn,
            at=now,
            rules=campaign.ruleset.key,
            salt=self._salt,
            settings=review.setup.settings if is_first else {},
            rows=store_rows(review.setup.rows) if is_first else {},
            events=store_events(done.events),
            secret_orders=review.parsed.has_orders_book,
        )


def _stays_secret(row: Row) -> bool:
    """M8: whether it is a standing secret order, which holds for the turns to come too."""
    return isinstance(row, Order) and row.turn == EVERY_TURN and is_secret(row.source)


def foreseen_step(campaign: Campaign, now: int) -> str:
    """What step a run would take now, in words that give no die away. Empty if none."""
    step = Closer(campaign, b"").live_step(now)
    if step is None:
        return ""
    if not campaign.history.ruleset:
        return "A run now would roll for the draft order and begin the live draft."
    after = campaign.history.after(step).state
    if step.turn == 0:
        left = campaign.ruleset.live(after, campaign.inputs).free_tiles
        picks = len(campaign.live.free_tiles) - len(left)
        return f"A run now would make {counted(picks, 'pick')}."
    pairings = counted(len(after.paired_games), "pairing")
    return f"The time for challenges is up, so a run now would settle the turn's {pairings}."
