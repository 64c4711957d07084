"""A campaign's own rules in plain sentences, made from its settings and tabs.

A rule set writes the rules of one turn. Here those of every turn are laid over each other, and a
sentence that does not always hold says when it does.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from msgspec import structs

from rules.inputs import Inputs
from rules.rows import DatedSetting
from rules.words import counted, listed
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_settings import JobSettings

THE_START = "The start"
"""The chapter that is left out once set-up is done."""


def rule_blocks(
    ruleset: AnyRuleSet, inputs: Inputs[Any], job_settings: JobSettings, *, is_set_up: bool
) -> list[Block]:
    last_turn = inputs.settings.turns
    chapters: dict[str, _Chapter] = {}
    calendar = _Chapter()
    dated = [row for row in inputs.of(DatedSetting) if row.setting == "quorum_percent"]
    dated.sort(key=lambda row: row.from_turn)
    for turns in _stretches(inputs):
        for heading, sentences in ruleset.rulebook(inputs.at(turns[0]), turns[0]).items():
            chapters.setdefault(heading, _Chapter()).add(sentences, turns)
        in_force = (row for row in dated if row.from_turn <= turns[0])  # G5
        job = structs.replace(job_settings, **{row.setting: row.value for row in in_force})
        calendar.add(_turns(job, has_pairings=ruleset.has_pairings), turns)
    if is_set_up:
        chapters.pop(THE_START, None)

    blocks = [Block(heading, chapter.dated(last_turn)) for heading, chapter in chapters.items()]
    blocks.append(Block("Turns", calendar.dated(last_turn)))
    blocks.append(Block("Results and Orders", _TYPING))
    return [block for block in blocks if block.notes]


class _Chapter:
    """The sentences under one heading, each with the turns in which it holds."""

    def __init__(self) -> None:
        self._order: list[str] = []
        self._turns: dict[str, list[int]] = {}

    def add(self, sentences: Iterable[str], turns: range) -> None:
        """Take in a later stretch. A new sentence goes before the next one that is known."""
        fresh: list[str] = []
        for sentence in dict.fromkeys(sentences):
            if sentence not in self._turns:
                fresh.append(sentence)
            elif fresh:
                place = self._order.index(sentence)
                self._order[place:place], fresh = fresh, []
            self._turns.setdefault(sentence, []).extend(turns)
        self._order += fresh

    def dated(self, last_turn: int) -> list[str]:
        return [_when(self._turns[sentence], last_turn) + sentence for sentence in self._order]


def _stretches(inputs: Inputs[Any]) -> list[range]:
    """The campaign's turns, cut wherever a From turn or an Until turn changes the rules."""
    end = inputs.settings.turns + 1
    cuts = {1, end}
    for row in inputs.rows:
        cuts.add(getattr(row, "from_turn", None) or 1)
        cuts.add((getattr(row, "until_turn", None) or 0) + 1)
    return [range(*bounds) for bounds in pairwise(sorted(cut for cut in cuts if cut <= end))]


def _when(turns: Sequence[int], last_turn: int) -> str:
    """The turns in which a sentence holds, such as "From turn 3 – ". Empty for all."""
    if len(turns) == last_turn:
        return ""
    if len(turns) == 1:
        return f"In turn {turns[0]} only – "
    if turns[0] + len(turns) - 1 == last_turn:
        return f"From turn {turns[0]} – "
    spans = []
    for _, run in groupby(enumerate(turns), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (turn for _, turn in run)
        spans.append(f"{first} to {rest[-1]}" if rest else str(first))
    return f"In turns {listed(spans)} – "


def _turns(settings: JobSettings, *, has_pairings: bool) -> Iterator[str]:
    share = f"{settings.quorum_percent:g}% of the players"
    if not settings.first_deadline:
        usually = f", usually once {share} have played" if settings.quorum_percent else ""
        yield f"A turn closes when the organiser says{usually}."
    else:
        days = counted(settings.days_per_turn, "day")
        yield f"A turn lasts {days}. Its deadline is on This turn."
        if settings.skip_deadlines:
            yield f"No turn ends on {listed(settings.skip_deadlines, 'or', most=30)}."
        if settings.quorum_percent:
            yield f"If fewer than {share} have played by then, it runs on to the next deadline."
        if settings.grace_hours and has_pairings:
            hours = counted(settings.grace_hours, "hour")
            yield f"A paired game that has not been reported keeps it open up to {hours} longer."
    if settings.late_games == "count next":
        yield "A game that is reported after its turn has closed counts in the turn that is open."
    else:
        yield "A game that is reported after its turn has closed counts for nothing."
    yield "Someone who joins late starts as the next turn opens."


_TYPING = (
    "After a game, add a row on Results: the Turn, who played, and the Winner or draw. It is fine "
    "if you both report it.",
    "For a second game between the same players in one turn, type 2 under Game.",
    "A row on Orders is carried out when its Turn closes. With Turn all, it stands for every turn.",
    "The dice are rolled for you as a turn closes, and the Log shows every roll.",
)
