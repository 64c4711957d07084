"""What the cells of a row may refer to, which depends on the row's turn."""

from dataclasses import replace

from rules.inputs import ASKS_FROM_REVISION
from rules.rows import EVERY_TURN, BoardTile, Player
from sheets_sync.reading.setup import ParsedSetup, names_introduced
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.declarations import Context
from sheets_sync.schema.names import Players, Tiles


class TurnContexts:
    """The context of each turn. In a closed one, a name means first what it meant at the time."""

    def __init__(self, ruleset: AnyRuleSet, today: ParsedSetup, history: History) -> None:
        self._ruleset, self._today, self._closings = ruleset, today, history.closings
        self._contexts: dict[int, Context] = {}

    def of(self, turn: int | None) -> Context:
        if turn is None or turn == EVERY_TURN:
            return self._today.context
        if turn not in self._contexts:
            is_closed = turn < len(self._closings)
            self._contexts[turn] = self._as_it_was(turn) if is_closed else self._as_it_stands(turn)
        return self._contexts[turn]

    def _as_it_stands(self, turn: int) -> Context:
        return replace(self._today.context, settings=self._today.setup.settings_in(turn))

    def _as_it_was(self, turn: int) -> Context:
        then, today = self._closings[turn].setup, self._today
        players = Players(then.of(Player), today.setup.of(Player), today.known_players)
        tiles = Tiles(
            today.context.tiles.all,
            lambda: then.of(BoardTile),
            lambda: today.setup.of(BoardTile),
            are_hexes=today.context.tiles.are_hexes,
        )
        spellings = dict(today.context.spellings)
        for group, names in names_introduced(self._ruleset, then).items():
            spellings[group] = spellings.get(group, {}) | names
        asks = self._closings[turn].entry.revision >= ASKS_FROM_REVISION
        settings = then.settings_in(turn)
        return Context(players, tiles, spellings, settings, setup_rows=then.rows, asks=asks)
