"""Changing what has closed: `reopen` and `correct`. Both add to the Record, and tell everyone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from msgspec import structs

from rules.events import Event, State
from rules.inputs import Roster
from rules.problems import Problem
from rules.rows import TurnRow
from rules.words import turn_name, without
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign import examining
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.examining import changed_rows, examine
from sheets_sync.job.closing import Closer
from sheets_sync.job.run import Options, Run
from sheets_sync.record.entries import ClosingEntry, Correction, Reopening
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.facts import worded
from sheets_sync.rulesets.wording import Reader, has_old_sentences


@contextmanager
def amending(book: Book, options: Options) -> Iterator[Run]:
    """A run to add a reopening or a correction to. The workbook is locked meanwhile."""
    with BookFolder(book).locked():
        run = Run(Campaign.read(book, options.sources), options)
        run.check_the_record()
        if not run.campaign.history.ruleset:
            raise Unusable("Nothing has closed yet. To set the campaign up: `campaign run BOOK`.")
        yield run


def reopening(campaign: Campaign, now: int) -> Reopening:
    """The entry that takes back the latest closing, or else a live draft."""
    turn, changes = 0, []
    if closings := campaign.history.closings:
        turn = closings[-1].entry.turn
        today = (each.row for each in campaign.review.late.rows_to_close_again(turn, turn))
        changes = [c.sentence(campaign.inputs.roster) for c in changed_rows(closings[-1], today)]
    return Reopening(turn=turn, at=now, changed_rows=changes)


class Corrector(Closer):
    """Closes turns again. Each keeps its key, settings, roster and standing orders."""

    def correction(self, first: int, now: int, *, skip_errors: bool) -> Correction | None:
        """The entry that closes the turns from `first` on again, or None if no row has changed."""
        history, review = self.history, self.campaign.full_review
        published, roster = history.closings[first:], self.campaign.inputs.roster
        if not history.closings:
            raise Unusable(
                "The draft is still going on, so there is nothing to correct. To begin it again: "
                "`campaign reopen BOOK`."
            )
        if not published:
            latest = len(history.closings) - 1
            raise Unusable(f"Turn {first} has not closed. --from takes a turn from 0 to {latest}.")
        if review.parsed.unreadable_tabs or review.parsed.today.has_faulty_rows:
            _refuse(review.setup_errors, "Mend these first.")
        problems = [p for row in review.parsed.rows if row.closing is None for p in row.problems]

        state = history.state_before(first)
        closings, events, changes = list[ClosingEntry](), list[Event](), list[str]()
        for closed in published:
            self._require_standing_orders(closed)
            closing, found = self._close_again(closed, state, first)
            again = ClosedTurn(closing)
            closings.append(closing)
            events += again.events
            problems += found
            rows = list(changed_rows(closed, again.rows_of(TurnRow)))
            changes += (row.sentence(roster) for row in rows)
            if any(any(row.are_for_next_turn) for row in rows):
                changes.append(
                    f"Turn {closing.turn + 1}'s pairings and marches stay as they were announced, "
                    "so what these rows say about them changes nothing. Only a reopening makes "
                    "them anew."
                )
            if not state.apply(again.events).is_running:
                break
            state.apply(history.interim_events(state.turn))
        if not skip_errors and (errors := [problem for problem in problems if problem.is_error]):
            _refuse(errors, "Mend these, or leave the rows out with --skip-errors.")
        if not changes:
            return None
        before = [event for closed in published for event in closed.events]
        undone, instead = _differences(before, events, roster)
        return Correction(
            turn=first,
            at=now,
            closings=closings,
            changed_rows=changes,
            undone=undone,
            instead=instead,
            drift=[text for closed in published for text in self.drift(closed)],
        )

    def drift(self, closed: ClosedTurn) -> list[str]:
        """Sentences on what would move in a turn though its rows had not changed, if anything."""
        replayed = self.replay(closed)
        rolls = [roll for event in replayed.events for roll in event.rolls]
        has_its_rolls = rolls == [roll for event in closed.events for roll in event.rolls]
        if has_its_rolls and replayed.state == closed.state_before().apply(closed.events):
            return []
        was, now = _differences(closed.events, worded(replayed.events), closed.roster)
        return [
            f"This version of campaign does not give {turn_name(closed.entry.turn)} the result "
            "that was published, even from the same rows. That would move too:",
            *(f"Published: {text}" for text in was),
            *(f"Would be: {text}" for text in now),
        ]

    def _require_standing_orders(self, closed: ClosedTurn) -> None:
        """Refuse if its own are lost, unless today's give what was published."""
        if closed.unlock(self.secret) is not None:
            return
        turn = turn_name(closed.entry.turn)
        lost = (
            f"The standing secret orders of {turn} were locked with an earlier secret, so the "
            "Record cannot give them."
        )
        if self.campaign.sources.lack(self.history):
            _refuse([], f"{lost} Add --orders and the workbook that holds them.")
        if self.drift(closed):
            remedy = (
                f"Those that stand today do not give {turn} the result that was published. Put "
                "the rows with Turn all back as they were then, or use Adjustments instead."
            )
            _refuse([], f"{lost} {remedy}")

    def _close_again(
        self, closed: ClosedTurn, state: State, first: int
    ) -> tuple[ClosingEntry, list[Problem]]:
        """A turn's new closing, and the problems of its rows."""
        old, review = closed.entry, self.campaign.full_review
        parsed = review.late.rows_to_close_again(old.turn, first)
        problems = [problem for row in parsed for problem in row.problems]
        turn, remedy = turn_name(old.turn), "Give it a later Turn, or delete it."
        message = f"This row names someone who was not on Players when {turn} closed (G4)."
        strangers = (row for row in parsed if not closed.knows(row.mentioned))
        problems += (row.source.error("player", message, remedy) for row in strangers)
        setup = examining.setup_to_correct(closed, parsed, review.parsed.today.setup)
        rows = examining.rows_to_correct(closed, parsed) + self.standing_orders(closed)
        examined = examine(closed.ruleset, state, setup, rows, closed)
        # Each is worded as `check` has it, since its own remedy may name a cell that is right now.
        tried = {problem.place: problem for problem in reversed(review.problems)}
        problems += (tried.get(e.place, e)._replace(level="error") for e in examined.row_errors)
        new = self.close(state, setup, examined.inputs, problems)
        closing = structs.replace(
            new,
            at=old.at,
            deadline=old.deadline,
            changes=old.changes,
            left_out=sorted({*old.left_out, *new.left_out}),
            dispatches=old.dispatches,
        )
        return closing, problems


def _refuse(errors: Sequence[Problem], advice: str) -> NoReturn:
    raise NeedsMending("\n".join([*(p.line for p in errors), f"Nothing was corrected. {advice}"]))


def _differences(
    before: Sequence[Event], after: Sequence[Event], roster: Roster
) -> tuple[list[str], ...]:
    """The sentences of the events that only one of the two has. Rewording is no difference."""
    likenesses = (_wording, _effect, _gist) if has_old_sentences(before) else (_wording, _effect)
    for likeness in likenesses:
        before, after = without(before, after, likeness), without(after, before, likeness)
    say = Reader(roster, is_log=True).say
    return tuple([say(_wording(e)) for e in events if e.wording] for events in (before, after))


def _wording(event: Event) -> str:
    return f"{turn_name(event.turn).capitalize()}: {event.wording}"


def _effect(event: Event) -> object:
    return (event.turn, repr(event.outcome), event.rolls) if event.outcome else _wording(event)


def _gist(event: Event) -> object:
    """All that an event with no outcome shares with its sentence of formats 1 and 2."""
    return _effect(event) if event.outcome else (event.turn, event.rule, event.players, event.rolls)
