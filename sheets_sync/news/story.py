"""The story of a closing: one account, which mail, a chat and the chronicle each set out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rules.events import State
from rules.inputs import Inputs
from rules.rows import TurnRow
from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.dispatches import added_late
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.news import Fixture, Happening


@dataclass(frozen=True)
class Story:
    """What happened as one turn closed, and how the next one opened."""

    turn: int
    before: State
    after: State
    """With the pairings that have been made in the next turn since it opened."""
    inputs: Inputs[Any]
    dispatch: str
    """The organiser's own words, for the turn that opens."""
    late_dispatches: list[str]
    """R10: those for earlier turns that missed their own news."""
    headlines: list[Happening]
    """What matters most, in that order."""
    happenings: list[Happening]
    standings: list[Happening]
    openings: list[Happening]
    """What happened as the next turn opened."""
    outlook: list[Happening]
    """What everyone should know of the turn that opens."""
    fixtures: list[Fixture]
    """Its games, as they were issued."""
    note_on_sizes: str

    @property
    def title(self) -> str:
        return turn_name(self.turn).capitalize()

    @property
    def public_happenings(self) -> list[Happening]:
        return [happening for happening in self.happenings if not happening.is_personal]

    @property
    def public_openings(self) -> list[Happening]:
        return [happening for happening in self.openings if not happening.is_personal]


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
        yield _story(campaign, closed, before, after)
        before = after


def as_one_run(stories: Sequence[Story]) -> list[Story]:
    """The stories of turns that closed together. How all but the last opened is now history."""
    past = (replace(story, happenings=story.happenings + story.openings) for story in stories[:-1])
    return [*past, stories[-1]]


def _story(campaign: Campaign, closed: ClosedTurn, before: State, after: State) -> Story:
    turn, ruleset = closed.entry.turn, closed.ruleset
    inputs = ruleset.inputs(closed.setup, closed.rows_of(TurnRow))
    narrator = ruleset.narrator(before, after, closed.events, inputs)
    earlier = campaign.history.closings[max(0, turn - 1)]
    return Story(
        turn,
        before,
        after,
        inputs,
        campaign.parsed.dispatches.get(turn + 1, ""),
        list(added_late(campaign.parsed.dispatches, earlier.entry, closed.entry)),
        narrator.headlines(),
        narrator.happenings(),
        list(narrator.standings()),
        narrator.openings(),
        list(narrator.outlook()) if after.is_running else [],
        list(narrator.fixtures()),
        narrator.note_on_sizes(),
    )
