"""What a run has to say for itself, in a form that can be kept and said again."""

from collections.abc import Iterator
from typing import Any

import msgspec

from rules.problems import Problem
from sheets_sync.campaign.due import still_missing, waiting_notes
from sheets_sync.job.run import Run
from sheets_sync.news.log import announcement
from sheets_sync.news.maps import map_warning
from sheets_sync.news.pages import turn_notes
from sheets_sync.record.entries import ClosingEntry, Interim
from sheets_sync.record.history import ClosedTurn, UnpackedEntry
from sheets_sync.rulesets.wording import log_sentences

_MOST_EVENTS = 50


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """A run in sentences, whose commands still say BOOK, and as the JSON."""

    happened: list[str]
    problems: list[Problem]
    """Those that anyone may see."""
    problems_in_full: list[Problem]
    """With the faults in secret orders."""
    saving: list[str]
    """Sentences on whether the workbook was written."""
    what_next: list[str]
    report: dict[str, Any]
    exit_status: int


def summary_of(run: Run) -> Summary:
    """What there is to say about a run."""
    return Summary(
        happened=list(_what_happened(run)),
        problems=run.problems,
        problems_in_full=run.problems_in_full,
        saving=list(_saving(run)),
        what_next=list(map(run.campaign.with_orders, _what_next(run))),
        report=run.campaign.report(run.problems),
        exit_status=run.exit_status,
    )


def _what_happened(run: Run) -> Iterator[str]:
    yield from run.from_the_mailbox
    for entry in run.added:
        if isinstance(entry, ClosingEntry):
            yield f"Turn {entry.turn} is closed." if entry.turn else "Set-up is done."
            yield from (f"  {text}" for text in _highlights(entry))
        elif isinstance(entry, Interim):
            texts = log_sentences(UnpackedEntry(entry).events, run.campaign.inputs.roster)
            yield from texts[:_MOST_EVENTS]
            if len(texts) > _MOST_EVENTS:
                yield "The Log tab has the rest."
        else:
            yield from announcement(entry, run.campaign.job_settings)
    if run.has_drawn_picture and (warning := map_warning(run.campaign)):
        yield f"warning: {warning}"


def _highlights(closing: ClosingEntry) -> list[str]:
    """What concerns everyone. A draft or a big club's turn is long, and is left to the Log."""
    closed = ClosedTurn(closing)
    events = [event for event in closed.events if event.wording and event.turn == closing.turn]
    if closing.turn == 0 or len(events) > _MOST_EVENTS:
        events = [event for event in events if not event.players]
    changes = closing.changes if closing.turn else []  # set-up's are all the club's own settings
    texts = [*changes, *closing.skipped, *log_sentences(events, closed.roster)]
    return [*texts[: 2 * _MOST_EVENTS], "The Log tab has it all, with the reasons."]


def _saving(run: Run) -> Iterator[str]:
    if run.backup:
        yield "The workbook is up to date."
    elif run.campaign.is_a_campaign:
        yield "There was nothing new, so the workbook is untouched."
    if run.delivery.failure:
        yield "Nothing is undone by that: the next run sends just what is owed."


def _what_next(run: Run) -> Iterator[str]:
    campaign, stopped = run.campaign, run.stopped
    if campaign.state.phase == "finished":
        if not run.closings:
            yield from campaign.views.result()
        yield "The campaign is over. For the final standings: `campaign status BOOK`."
    elif stopped and (stopped.errors or not run.closings):
        yield from waiting_notes(campaign) if stopped.errors else still_missing(campaign)
        yield stopped.reason
    elif campaign.state.is_running:
        already = "" if run.closings else "That turn was closed already. "
        yield f"{already}Turn {campaign.state.turn} is open. {' '.join(turn_notes(campaign))}"
        yield from waiting_notes(campaign)
        how = "report their games by mail" if campaign.codes else "enter their games on Results"
        yield f"Next: players {how}. Then: `campaign run BOOK`."
