"""The story of a closing: one account, which mail, a chat and the chronicle each set out."""

from collections.abc import Iterator

from rules.events import State
from rules.rows import TurnRow
from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.dispatches import added_late
from sheets_sync.record.history import ClosedTurn


class Story:
    """What happened as one turn closed, and how the next one opened.

    `after` has the pairings that have been made in the next turn since it opened.
    """

    def __init__(self, campaign: Campaign, closed: ClosedTurn, before: State, after: State) -> None:
        self.turn, self.after = closed.entry.turn, after
        self.title = turn_name(self.turn).capitalize()
        self.inputs = closed.ruleset.inputs(closed.setup, closed.rows_of(TurnRow))
        dispatches = campaign.parsed.dispatches
        earlier = campaign.history.closings[max(0, self.turn - 1)]
        self.dispatch = dispatches.get(self.turn + 1, "")
        """The organiser's own words, for the turn that opens."""
        self.late_dispatches = list(added_late(dispatches, earlier.entry, closed.entry))
        """R10: those for earlier turns that missed their own news."""

        narrator = closed.ruleset.narrator(before, after, closed.events, self.inputs)
        self.headlines = narrator.headlines()
        self.happenings = narrator.happenings()
        self.standings = list(narrator.standings())
        self.openings = narrator.openings()
        self.public_happenings = [each for each in self.happenings if not each.is_personal]
        self.public_openings = [each for each in self.openings if not each.is_personal]
        self.outlook = list(narrator.outlook()) if after.is_running else []
        self.fixtures = list(narrator.fixtures())
        self.note_on_sizes = narrator.note_on_sizes()


def story_of(campaign: Campaign, turn: int) -> Story:
    """The story of a turn that has closed. Set-up is turn 0."""
    return next(stories_of(campaign, turn))


def stories_of(campaign: Campaign, first_turn: int = 0) -> Iterator[Story]:
    """The story of each closed turn from this one on."""
    history = campaign.history
    before = history.state_before(first_turn)
    for closed in history.closings[first_turn:]:
        since = history.interim_events(closed.entry.turn + 1)
        is_latest = closed is history.closings[-1]
        after = campaign.state if is_latest else before.copy().apply(closed.events).apply(since)
        yield Story(campaign, closed, before, after)
        before = after
