"""What the cells of a row may refer to, which depends on the row's turn."""

from dataclasses import replace
from typing import Any

from rules.rows import EVERY_TURN, BoardTile, DatedSetting, Player
from sheets_sync.reading.setup import ParsedSetup, names_introduced
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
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
        return replace(self._today.context, settings=_settings_in(turn, self._today.setup))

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
        return Context(players, tiles, spellings, _settings_in(turn, then), setup_rows=then.rows)


def _settings_in(turn: int, setup: Setup) -> dict[str, Any]:
    dated = sorted(setup.of(DatedSetting), key=lambda row: row.from_turn)
    return setup.settings | {row.setting: row.value for row in dated if row.from_turn <= turn}
