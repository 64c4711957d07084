"""A campaign held in memory, played through `validate` and `close` alone."""

from dataclasses import fields, replace

from rules.dice import Dice
from rules.inputs import Inputs
from rules.problems import Source
from rules.rows import Adjustment, Player, TableRoll, TurnRow
from sheets_sync import rulesets
from sheets_sync.rulesets.facts import worded
from sheets_sync.rulesets.wording import log_sentences

OPEN_TURN = None
"""As a row's turn: whichever is open when the row is played."""


class Campaign:
    def __init__(self, rules, state, settings, setup, key="key"):
        self.rules, self.state, self.settings, self.key = rules, state, settings, key
        self.setup = list(setup)
        self.events, self.problems = [], []

    def inputs(self, *rows, issued=()):
        return Inputs(self.settings, [*_numbered(self.setup), *self._dated(rows)], issued)

    def check(self, *rows):
        return self.rules.validate(self.state, self.inputs(*rows))

    def errors(self, *rows):
        return [problem for problem in self.check(*rows) if problem.is_error]

    def close(self, *rows, issued=(), revision=None):
        assert revision or self.errors(*rows) == []
        dice = Dice(f"{self.key} {self.state.turn}".encode())
        inputs = replace(self.inputs(*rows, issued=issued), revision=revision)
        journal = self.rules.close(self.state, inputs, dice)
        assert self.state.copy().apply(journal.events) == journal.state
        self.state, self.problems = journal.state, journal.problems
        rulesets.load(self.rules.__name__.split(".")[1])  # which has the wordings
        self.events = worded(journal.events)
        return self

    def edit(self, player, **changes):
        self.setup = [
            replace(row, **changes) if isinstance(row, Player) and row.id == player else row
            for row in self.setup
        ]
        return self

    def add(self, *rows):
        self.setup += rows
        return self

    @property
    def log(self):
        """Of the latest closing."""
        return log_sentences(self.events, self.inputs().roster)

    def state_fits(self):
        inputs = self.inputs()
        return self.state.fits(inputs.roster, inputs.tiles)

    def outcomes(self, kind):
        return [event.outcome for event in self.events if isinstance(event.outcome, kind)]

    def _dated(self, rows):
        for row in _numbered(rows):
            yield replace(row, turn=self.state.turn) if row.turn is OPEN_TURN else row


def player(name, **cells):
    return Player(id=name, name=name, **cells)


def table_roll(roll, subject, *dice):
    return TableRoll(turn=OPEN_TURN, roll=roll, subject=subject, dice=dice)


def adjustment(change, who, value, reason=""):
    return Adjustment(turn=OPEN_TURN, change=change, player=who, value=value, reason=reason)


def saying(words, problems):
    """The level, row and field of each problem that says this."""
    return [(p.level, p.row, p.column) for p in problems if words in p.text]


def _numbered(rows):
    """From 1, with each field's name standing for its column."""
    for number, row in enumerate(rows, 1):
        columns = {field.name: field.name for field in fields(row)}
        tab = "Turns" if isinstance(row, TurnRow) else "Setup"
        yield replace(row, source=Source(tab, number, columns))
