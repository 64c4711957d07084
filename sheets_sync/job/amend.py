"""Changing what has closed: `reopen` and `correct`. Both add to the Record, and tell everyone."""

from collections.abc import Callable, Sequence

from msgspec import structs

from rules.events import State
from rules.problems import Problem
from rules.rows import TurnRow
from rules.words import turn_name
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.closed_rows import (
    changed_rows,
    match_rows,
    match_today,
    rows_to_correct,
    setup_to_correct,
)
from sheets_sync.campaign.examining import examine
from sheets_sync.campaign.review import Review
from sheets_sync.job.closing import Closer
from sheets_sync.job.replay import differences
from sheets_sync.job.run import Options, Run, save_and_send
from sheets_sync.job.trust import trusted
from sheets_sync.record.entries import ClosingEntry, Correction, Reopening
from sheets_sync.record.history import ClosedTurn

Amendment = Reopening | Correction


def amend(
    book: Book,
    propose: Callable[[Campaign, bytes], Amendment | None],
    approve: Callable[[Amendment, Campaign, Campaign], bool],
    options: Options,
) -> Run:
    """Make the amendment that `propose` gives, and tell everyone.

    First `approve` is shown the amendment, the campaign before it and the campaign after.
    """
    with BookFolder(book).locked():
        before, secret = trusted(Campaign.read(book, options.sources), options.now)
        if not before.history.ruleset:
            raise Unusable("Nothing has closed yet. To set the campaign up: `campaign run BOOK`.")
        entry = propose(before, secret)
        if entry is None:
            return Run(before)
        after = before.after(entry, secret)
        if not approve(entry, before, after):
            return Run(before)
        return save_and_send(before, after, options)


def reopening(campaign: Campaign, now: int) -> Reopening:
    """The entry that takes back the latest closing."""
    if not campaign.history.closings:  # a live draft
        return Reopening(turn=0, at=now, changed_rows=[])
    latest = campaign.history.closings[-1]
    rows = campaign.review.late.rows_to_close_again(latest.entry.turn, latest.entry.turn)
    matches = match_today(latest, rows)
    changes = changed_rows(latest, matches, campaign.inputs.roster)
    return Reopening(turn=latest.entry.turn, at=now, changed_rows=changes)


def correction(
    campaign: Campaign, secret: bytes, first: int, now: int, *, skip_errors: bool
) -> Correction | None:
    """The entry that closes the turns from `first` on again, or None if no row has changed.

    Each turn keeps its key, settings, roster and standing orders.
    """
    history, review = campaign.history, campaign.full_review
    if not history.closings:
        raise Unusable(
            "The draft is still going on, so there is nothing to correct. To begin it again: "
            "`campaign reopen BOOK`."
        )
    if first >= len(history.closings):
        latest = len(history.closings) - 1
        raise Unusable(f"Turn {first} has not closed. --from takes a turn from 0 to {latest}.")
    if review.parsed.unreadable_tabs or review.parsed.today.has_faulty_rows:
        _refuse(review.setup_errors, "Nothing was corrected. Mend these first.")
    undated = [p for row in review.parsed.rows if row.closing is None for p in row.problems]
    errors = [problem for problem in undated if problem.is_error]

    closer, state = Closer(campaign, secret), history.state_before(first)
    closings: list[ClosingEntry] = []
    changes: list[str] = []
    for closed in history.closings[first:]:
        closer.replays.require_standing_orders(closed)
        closing, faults = _close_again(campaign, closed, state, closer, first)
        again = ClosedTurn(closing)
        closings.append(closing)
        errors += faults
        matches = match_rows(closed.rows_of(TurnRow), again.rows_of(TurnRow))
        changes += changed_rows(closed, matches, campaign.inputs.roster)
        if any(match.differs and match.changes_for_next_turn for match in matches):
            changes.append(
                f"Turn {closing.turn + 1}'s pairings and marches stay as they were announced, so "
                "what these rows say about them changes nothing. Only a reopening makes them anew."
            )
        if not state.apply(again.events).is_running:
            break
        state.apply(history.interim_events(state.turn))
    if errors and not skip_errors:
        _refuse(
            errors, "Nothing was corrected. Mend these, or leave the rows out with --skip-errors."
        )
    if not changes:
        return None
    undone, instead = differences(
        [event for closed in history.closings[first:] for event in closed.events],
        [event for closing in closings for event in ClosedTurn(closing).events],
        campaign.inputs.roster,
    )
    return Correction(
        turn=first,
        at=now,
        closings=closings,
        changed_rows=changes,
        undone=undone,
        instead=instead,
        drift=list(closer.replays.drift(first)),
    )


def _close_again(
    campaign: Campaign, closed: ClosedTurn, state: State, closer: Closer, first: int
) -> tuple[ClosingEntry, list[Problem]]:
    old, review = closed.entry, campaign.full_review
    parsed = review.late.rows_to_close_again(old.turn, first)
    problems = [problem for row in parsed for problem in row.problems]
    problems += [
        row.source.error(
            "player",
            f"This row names someone who was not on Players when {turn_name(old.turn)} closed "
            "(G4).",
            "Give it a later Turn, or delete it.",
        )
        for row in parsed
        if not closed.knows(row.mentioned)
    ]
    setup = setup_to_correct(closed, parsed, review.parsed.today.setup)
    rows = rows_to_correct(closed, parsed)
    rows += closer.replays.standing_orders(closed)
    examined = examine(closed.ruleset, state, setup, rows, closed)
    problems += [_with_tried_remedy(error, review) for error in examined.row_errors]
    new = closer.close(closed.ruleset, state, setup, examined.inputs, problems)
    closing = structs.replace(
        new,
        at=old.at,
        deadline=old.deadline,
        changes=old.changes,
        left_out=sorted({*old.left_out, *new.left_out}),
        dispatches=old.dispatches,
    )
    return closing, [problem for problem in problems if problem.is_error]


def _with_tried_remedy(error: Problem, review: Review) -> Problem:
    """The error as `check` words it, since its own remedy may name a cell that is right by now."""
    warnings = (problem for problem in review.problems if problem.place == error.place)
    return next(warnings, error)._replace(level="error")


def _refuse(errors: Sequence[Problem], advice: str) -> None:
    raise NeedsMending("\n".join([*(p.line for p in errors), advice]))
