"""What Joura tells and shows: its conquest rolls, and each player's games and odds."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from rules.events import Event
from rules.joura.conquest import Attempt, Battlefield, JouraGame, JouraState, NoRoll, RolledFor
from rules.joura.inputs import Settings
from rules.joura.turn import Challenged, JouraGames, LiveJoura, MercenariesAllowed
from rules.rows import SPACEPORT, PlayerId, Tile
from rules.territory.reach import ONES, SIXES, Target
from rules.territory.state import Pairing
from rules.words import counted, grouped, listed, signed
from sheets_sync.drawing.blocks import Block, Labelled, labelled
from sheets_sync.rulesets.facts import Wording, log_only, news, wording_of
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory import views as shared
from sheets_sync.rulesets.territory.news import TerritoryNarrator, capture_roll_told
from sheets_sync.rulesets.territory.views import Match, TerritoryViews
from sheets_sync.rulesets.views import Choice
from sheets_sync.rulesets.wording import doer, in_log, place, who, whose

MERCENARIES = (
    "Bonus points may buy mercenaries from other army lists. They fill normal slots and do not "
    "get the army's special rules."
)
_CONQUEST_KEYS = ("turn", "player", "tile", "dice", "modifier", "needs", "captured", "counter")


class JouraNarrator(TerritoryNarrator[JouraState]):
    """Tells a closing of Joura."""

    PRIZE = SPACEPORT

    def note_on_sizes(self) -> str:
        if not any(pairing.bonus_to for pairing in self.after.pairings):
            return ""
        return "Bonus points may buy mercenaries, in normal slots and without your army's rules."


@wording_of.register
def _wording(fact: Challenged | MercenariesAllowed | NoRoll | RolledFor, event: Event) -> Wording:
    match fact:
        case MercenariesAllowed():
            return log_only(MERCENARIES)
        case Challenged(pairing):
            sizes = f"{pairing.points[0]} points each"
            if pairing.bonus_to:
                behind = f"{who(pairing.bonus_to)} is {counted(fact.tiles_behind, 'tile')} behind"
                sizes = f"{pairing.points[0]} points against {pairing.points[1]}"
                sizes += f"; {behind} and gets {pairing.bonus}"
            challenger, defender = map(who, pairing.players)
            return log_only(f"{challenger} challenges {defender}: {sizes}.")
        case NoRoll():
            other = event.players[1]
            deed = {
                "landless": f"found no tile{in_log(f' of {whose(other)}')} left to take",
                "out of reach": f"had no tile{in_log(f' of {whose(other)}')} in reach",
                "pass": f"passed up the roll{in_log(f' against {who(other)}')}",
            }[fact.why]
            return news(f"{_roller(fact, event, 'but')} {deed}.")
        case RolledFor(target):
            (roll,), other = event.rolls, who(event.players[1])
            has_fallen = target.falls_to(roll.faces)
            link, verb = ("and", "took") if has_fallen else ("but", "failed to take")
            doubles = " Two sixes always capture." if roll.faces == SIXES else ""
            if roll.faces == ONES:
                doubles = f" Two ones always fail, and give {other} a counter-roll."
            tile = place(target.tile) + in_log(f" from {other} ({target.how})")
            told = capture_roll_told(roll, target) + in_log(doubles)
            return news(f"{_roller(fact, event, link)} {verb} {tile}.{told}")


def _roller(fact: NoRoll | RolledFor, event: Event, link: str) -> str:
    if fact.is_counter:
        return f"On that double one, {who(event.players[0])} struck back {link}"
    return doer(event.players[0], link=link)


class JouraViews(TerritoryViews[JouraState, Settings, JouraGame]):
    """Joura's `Views`."""

    LIVE = LiveJoura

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
        plans = []
        for opponent, game in self._hopes(player):
            target = self._field.choice(Attempt.after(game) if game else Attempt(player, opponent))
            if isinstance(target, str):
                deed = "pass" if target == "pass" else "have no tile in reach"
            else:
                deed = f"roll for {place_name(self._inputs, target.tile)}: {shared.odds(target)}"
            lead = "For beating" if game else "If you beat"
            plans.append(f"{lead} {self._roster.name(opponent)}, you {deed}.")
        return list(dict.fromkeys(plans))

    def choices(self, player: PlayerId) -> list[Choice]:
        choices = super().choices(player)
        for opponent in dict(self._hopes(player)):
            overland, by_strike = self._in_reach(player, opponent)
            label = f"The tile to take from {self._roster.name(opponent)}"
            choices += shared.target_choice(self._inputs, label, overland | by_strike)
        return choices + shared.challenge_choice(self._state, self._inputs, player)

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        fields = super().beyond_the_result(player, fixture)
        opponents = self._roster.enemies(player, fixture.players)
        can_strike = any(self._in_reach(player, opponent)[1] for opponent in opponents)
        return [*fields, "mission"] if can_strike else fields

    def _reported(self) -> JouraGames:
        return JouraGames(self._state, self._inputs)

    def _pairing_for(self, players: Sequence[PlayerId], stake: Tile | None) -> Pairing:
        return self._live.challenge(*players).pairing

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
    def _field(self) -> Battlefield:
        return Battlefield(self._state, self._inputs)

    def _hopes(self, player: PlayerId) -> Iterator[tuple[PlayerId, JouraGame | None]]:
        """Each opponent whom the player has beaten, with that game, or still could beat."""
        for match in self._matches_of[player]:
            if match.is_on and match.may_be_won_by(player):
                yield _opponent(player, match), match.game

    def _in_reach(self, player: PlayerId, opponent: PlayerId) -> list[dict[Tile, Target]]:
        """What the player could roll for overland, and what a Planet Strike adds or eases."""
        overland = self._field.targets(Attempt(player, opponent))
        anywhere = self._field.targets(Attempt(player, opponent, is_planet_strike=True)).items()
        return [overland, {tile: each for tile, each in anywhere if each != overland.get(tile)}]

    def _lines(self, targets: Mapping[Tile, Target]) -> Iterator[str]:
        alike = grouped(targets, lambda tile: shared.terms(targets[tile]))
        return shared.lines_by_terms(self._inputs, alike)

    def _targets(self, player: PlayerId, opponent: PlayerId) -> Iterator[str]:
        (overland, by_strike), name = self._in_reach(player, opponent), self._roster.name(opponent)
        if by_strike and not overland:
            yield "Only a Planet Strike gets you in reach."
        yield from self._lines(overland)
        yield from (f"{line}, by Planet Strike" for line in self._lines(by_strike))
        if not self._field.now.held[opponent]:
            yield f"None: {name} holds no tiles."
        elif not (overland or by_strike):
            yield f"None: no tile of {name}'s borders your side, and you hold no spaceport."


def _opponent(player: PlayerId, match: Match[JouraGame]) -> PlayerId:
    return next(other for other in match.players if other != player)
