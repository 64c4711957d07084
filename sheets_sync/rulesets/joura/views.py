"""What Joura shows: above all, each player's games and odds in the open turn."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from rules.joura.conquest import Attempt, Battlefield, winners_attempt
from rules.joura.games import JouraGame, JouraGames, targets_row
from rules.joura.inputs import Settings
from rules.joura.state import JouraState
from rules.joura.turn import LIVE
from rules.rows import GameRow, PlayerId, Tile
from rules.territory.pairings import IssueChallenge
from rules.territory.reach import Target
from rules.territory.state import Pairing
from rules.words import grouped, listed, signed
from sheets_sync.drawing.blocks import Block, Labelled, labelled
from sheets_sync.rulesets.joura.news import MERCENARIES
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.territory.views import (
    Match,
    TerritoryViews,
    challenge_choice,
    lines_by_terms,
    odds,
    target_choice,
    terms,
)
from sheets_sync.rulesets.views import Choice

_CONQUEST_KEYS = ("turn", "player", "tile", "dice", "modifier", "needs", "captured", "counter")


class JouraViews(TerritoryViews[JouraState, Settings, JouraGame]):
    """Joura's `Views`."""

    live = LIVE

    def report(self) -> dict[str, Any]:
        conquests = [
            {key: getattr(roll, key) for key in _CONQUEST_KEYS}
            | {"player": self._roster.name(roll.player)}
            for roll in self._state.conquests
        ]
        return super().report() | {"conquests": conquests}

    def overview(self) -> list[Block]:
        settings = self._settings
        modifiers = {
            "a massacre": settings.massacre_modifier,
            "a concession": settings.concession_modifier,
            "a second tile": settings.second_tile_modifier,
        }
        notes = ["Each win earns one roll for a tile of the loser's. Your odds are below."]
        if in_use := [f"{signed(amount)} for {why}" for why, amount in modifiers.items() if amount]:
            notes.append(f"They leave out {listed(in_use)}.")
        return [*super().overview(), Block("Taking tiles", [" ".join(notes)])]

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        facts = super().turn_briefing(player)
        if facts or self._matches_of[player]:
            return facts
        when = "yet" if self._state.live_challenges else "this turn"
        return [("Games", f"You have no pairing {when}.")]

    def unless_told(self, player: PlayerId) -> list[str]:
        return list(dict.fromkeys(self._plan(player, match) for match in self._hopes(player)))

    def choices(self, player: PlayerId) -> list[Choice]:
        choices = super().choices(player)
        for opponent in dict.fromkeys(_opponent(player, match) for match in self._hopes(player)):
            overland, by_strike = self._in_reach(player, opponent)
            label = f"The tile to take from {self._roster.name(opponent)}"
            choices += target_choice(self._inputs, label, {**overland, **by_strike})
        return choices + challenge_choice(self._state, self._inputs, player)

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        fields = super().beyond_the_result(player, fixture)
        for opponent in self._roster.enemies(player, fixture.players):
            overland, by_strike = self._in_reach(player, opponent)
            if by_strike != overland:
                return [*fields, "mission"]
        return fields

    def _issued_and_reported(self) -> Iterator[Match[JouraGame]]:
        reported = JouraGames(self._state, self._inputs)
        games, places = reported.games, reported.places
        reports = dict(zip(places, games, strict=True))
        for place, pairing in enumerate(self._state.pairings):
            game = reports.get(place)
            yield Match(pairing, True, game, game.outcome.victors if game else ())
        for at, game in zip(places, games, strict=True):
            if at is None:
                yield Match(self._pairing_for(game.first), False, game, game.outcome.victors)

    def _pairing_for(self, row: GameRow) -> Pairing:
        return self._issue(*row.players).pairing

    def _notes_on_games(self) -> list[str]:
        points = self._settings.game_points
        notes = [f"Army sizes are for a game of {points} points. You may agree any size."]
        if any(match.pairing.bonus_to for match in self._matches):
            notes.append(MERCENARIES)
        return notes

    def _prospects(self, player: PlayerId, match: Match[JouraGame]) -> list[Labelled]:
        facts, pairing = [], match.pairing
        if pairing.bonus_to == player and not match.game:
            facts.append(("Bonus", f"You get {pairing.bonus}. {MERCENARIES}"))
        elif pairing.bonus_to and not match.game:
            facts.append(("Bonus", f"{self._roster.name(pairing.bonus_to)} gets {pairing.bonus}."))
        if match.may_be_won_by(player):
            facts += labelled("Targets", self._targets(player, _opponent(player, match)))
        return facts

    @cached_property
    def _issue(self) -> IssueChallenge:
        return LIVE.challenge_issuer(self._state, self._inputs)

    @cached_property
    def _field(self) -> Battlefield:
        return Battlefield(self._state, self._inputs)

    def _hopes(self, player: PlayerId) -> list[Match[JouraGame]]:
        return [m for m in self._matches_of[player] if self._is_on(m) and m.may_be_won_by(player)]

    def _in_reach(self, player: PlayerId, opponent: PlayerId) -> list[Mapping[Tile, Target]]:
        """What the player could roll for overland, and then with a Planet Strike."""
        return [self._field.targets(Attempt(player, opponent, strike)) for strike in (False, True)]

    def _lines(self, targets: Iterable[Target]) -> Iterator[str]:
        alike = {text: [t.tile for t in group] for text, group in grouped(targets, terms).items()}
        return lines_by_terms(self._inputs, alike)

    def _targets(self, player: PlayerId, opponent: PlayerId) -> Iterator[str]:
        overland, with_a_strike = self._in_reach(player, opponent)
        by_strike = [
            target
            for tile, target in with_a_strike.items()
            if tile not in overland or target.dice_needed != overland[tile].dice_needed
        ]
        name = self._roster.name(opponent)
        if by_strike and not overland:
            yield "Only a Planet Strike gets you in reach."
        yield from self._lines(overland.values())
        yield from (f"{line}, by Planet Strike" for line in self._lines(by_strike))
        if not self._field.now.held[opponent]:
            yield f"None: {name} holds no tiles."
        elif not (overland or by_strike):
            yield f"None: no tile of {name}'s borders your side, and you hold no spaceport."

    def _plan(self, player: PlayerId, match: Match[JouraGame]) -> str:
        game, opponent = match.game, _opponent(player, match)
        attempt = winners_attempt(game) if game else Attempt(player, opponent)
        row = targets_row(game) if game else None
        target = self._field.choice(attempt, row.targets if row else ())
        lead = f"{'For beating' if game else 'If you beat'} {self._roster.name(opponent)}"
        if isinstance(target, str):
            return f"{lead}, you {'pass' if target == 'pass' else 'have no tile in reach'}."
        return f"{lead}, you roll for {self._place(target.tile)}: {odds(target)}."


def _opponent(player: PlayerId, match: Match[JouraGame]) -> PlayerId:
    return next(other for other in match.players if other != player)
