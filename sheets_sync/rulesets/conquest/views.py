"""Conquest's mechanisms, put together as its Rules tab, its JSON, its map and its `Views`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from rules.conquest.games import Game, ReportedGames
from rules.conquest.inputs import ConquestInputs, Settings
from rules.conquest.roll_tables import missions_in
from rules.conquest.state import ConquestState
from rules.conquest.tables import Terrain
from rules.conquest.turn import LiveConquest
from rules.reports import with_allies
from rules.rows import GameRow, PlayerId, Tile
from rules.territory.state import Pairing
from rules.words import counted, grouped, listed
from sheets_sync.drawing.blocks import Block, Labelled, labelled
from sheets_sync.drawing.scene import Flag, Scene, Stake
from sheets_sync.rulesets.conquest.adjustments import Adjustments
from sheets_sync.rulesets.conquest.banners import Banners
from sheets_sync.rulesets.conquest.building import Building
from sheets_sync.rulesets.conquest.claims import Claims
from sheets_sync.rulesets.conquest.earnings import Earned
from sheets_sync.rulesets.conquest.games import ArmySizes, Games
from sheets_sync.rulesets.conquest.land import Land
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Turn
from sheets_sync.rulesets.conquest.roll_tables import CHAPTER, RollTables
from sheets_sync.rulesets.conquest.stakes import WHICH_STAKE, Staking
from sheets_sync.rulesets.conquest.tallies import Tallying, titles
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.rulebook import THE_START
from sheets_sync.rulesets.territory.views import Match, TerritoryViews
from sheets_sync.rulesets.views import Choice, Feat

MECHANISMS = (
    Land,
    Games,
    Earned,
    RollTables,
    Staking,
    Claims,
    Adjustments,
    Building,
    Banners,
    Tallying,
)
"""In the order in which their settings, columns and briefings are shown."""

_FIRST_CHAPTERS = ("Winning", "Sides and land", THE_START, "Games", "Banners", "Battles")
_MOST_ENEMIES = 24
"""A player with more is told of their neighbours alone."""
_MOST_NEIGHBOURS = 6


def chapters(inputs: ConquestInputs, number: int) -> Chapters:
    turn = Turn(ConquestState(turn=number, method=inputs.settings.method), inputs)
    mechanisms = [mechanism(turn) for mechanism in MECHANISMS]
    sentences: dict[str, list[str]] = {heading: [] for heading in _FIRST_CHAPTERS}
    for mechanism in mechanisms:
        for heading, its_own in mechanism.chapters().items():
            sentences.setdefault(heading, []).extend(its_own)
    sentences["Features"][:0] = _features(turn, mechanisms)
    tables_last = sorted(sentences, key=lambda heading: heading.startswith(CHAPTER))
    return {heading: sentences[heading] for heading in tables_last}


def _features(turn: Turn, mechanisms: Sequence[Mechanism]) -> Iterator[str]:
    """What each row of Terrain does, as far as this turn's rules use it."""
    for row in turn.terrain:
        if effects := [effect for each in mechanisms for effect in each.effects(row)]:
            holder = f", if the tile's holder plays {row.army}" if row.army else ""
            yield f"{row.feature}{holder}: {'; '.join(effects)}."


class ConquestViews(TerritoryViews[ConquestState, Settings, Game]):
    """Conquest's `Views`."""

    LIVE = LiveConquest

    def report(self) -> dict[str, Any]:
        keys = super().report()
        for told, pairing in zip(keys["pairings"], self._state.pairings, strict=True):
            told["stake"] = pairing.stake
        for mechanism in self._mechanisms:
            keys |= mechanism.report()
        return keys

    def scene(self) -> Scene:
        """The land, with what has been built, the banners, and the stakes that Results names."""
        scene, state, holders = super().scene(), self._state, self._holders
        for tile, look in scene.tiles.items():
            scene.tiles[tile] = look._replace(features=self._turn.ground.sites[tile].features)
        scene.icons = {row.feature: row.icon for row in self._inputs.of(Terrain) if row.icon}
        scene.banners = [
            Flag(holders[player], number, tile, came_from if state.is_running else None, fortified)
            for player, number, tile, fortified, came_from in sorted(state.banners.values())
        ]
        if state.is_running and not state.method.has_banners:
            typed = {
                stake: Stake(stake, tuple(holders[p] for p in row.players if p in holders))
                for row in self._inputs.of(GameRow)
                if (stake := row.played_for) and row.turn == state.turn
            }
            paired = {each.tile: each for each in scene.stakes}
            scene.stakes = list((typed | paired).values())
        return scene

    def honours(self) -> dict[str, Feat]:
        return titles(self._turn) | super().honours()

    def standings(self) -> list[Block]:
        further = (table for each in self._mechanisms for table in each.standings(self.colours))
        return [*super().standings(), *further]

    def overview(self) -> list[Block]:
        blocks = [block for each in self._mechanisms for block in each.overview()]
        blocks += super().overview()
        if notes := [note for each in self._mechanisms for note in each.orders()]:
            blocks.append(Block("What you can type on Orders", notes))
        if self._turn.has_rolls:
            blocks.append(Block(notes=["The odds below are for a first roll, as the map stands."]))
        return blocks

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        lines = super().turn_briefing(player)
        for mechanism in self._mechanisms:
            lines += mechanism.of_player(player)
        if not self._state.method.is_paired or self._may_still_challenge(player):
            lines += self._games_to_arrange(player)
        return lines

    def unless_told(self, player: PlayerId) -> list[str]:
        return list(dict.fromkeys(plan for each in self._mechanisms for plan in each.plans(player)))

    def choices(self, player: PlayerId) -> list[Choice]:
        hopes = (m for m in self._matches_of[player] if m.may_be_won_by(player))
        paired = [e for match in hopes for e in self._roster.enemies(player, match.players)]
        enemies = list(dict.fromkeys([*paired, *self.free_opponents(player)]))
        own = (choice for each in self._mechanisms for choice in each.choices(player, enemies))
        return [*super().choices(player), *own]

    def free_opponents(self, player: PlayerId) -> list[PlayerId]:
        return [] if self._state.method.is_paired else self._enemies_to_show(player)[0]

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        own = (field for each in self._mechanisms for field in each.beyond_the_result(fixture))
        return [*super().beyond_the_result(player, fixture), *own]

    def _reported(self) -> ReportedGames:
        return self._turn.reported

    def _missions(self) -> Mapping[int | None, str]:
        return missions_in(self._state)

    def _with_stake(self, pairing: Pairing, stake: Tile | None) -> Pairing:
        return self._sizes.with_stake(pairing, stake)

    def _pairing_for(self, players: Sequence[PlayerId], stake: Tile | None) -> Pairing:
        return self._sizes.pairing(players, stake)

    def _notes_on_games(self) -> list[str]:
        if self._state.method.is_paired:
            are_for_stakes = self._state.method.is_for_tiles and self.missing_games()
            return [WHICH_STAKE] if are_for_stakes else []
        most = self._settings.most_games
        limit = f"up to {counted(most, 'game')}" if most is not None else "as often as you like"
        return [
            f"Play any enemy, {limit}. Put a game on Results with no Winner, and it appears "
            "here with its army sizes."
        ]

    def _prospects(self, player: PlayerId, match: Match[Game]) -> list[Labelled]:
        win = match.game if player in match.winners else None
        if match.pairing.is_a_game and not match.game:
            winners = with_allies([player], match.players, self._roster)
            pairing = match.pairing if match.is_issued else None
            win = Game(match.players, winners, match.pairing.stake, pairing=pairing)
        return [line for each in self._mechanisms for line in each.of_game(player, match, win)]

    @cached_property
    def _turn(self) -> Turn:
        return Turn(self._state, self._inputs)

    @cached_property
    def _mechanisms(self) -> list[Mechanism]:
        return [mechanism(self._turn) for mechanism in MECHANISMS]

    @cached_property
    def _sizes(self) -> ArmySizes:
        return ArmySizes(self._turn)

    def _may_still_challenge(self, player: PlayerId) -> bool:
        has_room = len(self._matches_of[player]) < self._settings.games_per_turn
        return bool(self._state.live_challenges) and has_room

    def _games_to_arrange(self, player: PlayerId) -> Iterator[Labelled]:
        """Army sizes against each enemy, and what there is to win from them."""
        enemies, are_all = self._enemies_to_show(player)
        yield from labelled("Army sizes", self._sizes.against(player, enemies, are_all=are_all))
        yield from labelled("Open stakes", self._on_offer(player, None))
        offering = grouped(enemies, lambda enemy: "\n".join(self._on_offer(player, enemy)))
        for text, those in offering.items():
            yield from labelled(f"Beat {listed(self._roster.names(those), 'or')}", [text])

    def _on_offer(self, player: PlayerId, enemy: PlayerId | None) -> Iterator[str]:
        return (line for each in self._mechanisms for line in each.on_offer(player, enemy))

    def _enemies_to_show(self, player: PlayerId) -> tuple[list[PlayerId], bool]:
        """The player's enemies or, in a big club, their neighbours; and whether those are all."""
        side_of, holdings = self._roster.side_of, self._turn.now
        if len(self._active) - self._side_sizes[side_of[player]] <= _MOST_ENEMIES:
            enemies = (other for other in self._active if side_of[other] != side_of[player])
            return self._roster.in_order(enemies), True
        holders = map(holdings.owners.get, self._inputs.board.bordering(holdings.held[player]))
        active = self._active.intersection(holders)
        neighbours = self._roster.in_order(p for p in active if side_of[p] != side_of[player])
        return neighbours[:_MOST_NEIGHBOURS], False

    @cached_property
    def _side_sizes(self) -> Counter[str]:
        return Counter(self._roster.side_of[player] for player in self._active)
