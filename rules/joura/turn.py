"""A Joura turn from start to finish: the games that count, `validate` and `close`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count

from rules.dice import Dice
from rules.events import Fact
from rules.games import Duel, Duels
from rules.hexagons import steps_between
from rules.inputs import Roster
from rules.joura.conquest import Attempt, Battlefield, JouraClosing, JouraGame, JouraState
from rules.joura.inputs import JouraInputs, JouraReport, Landscape, Settings, check_shields
from rules.occasions import Occasions, game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import errors_on
from rules.rows import PASS, Adjustment, PlayerId
from rules.territory import pairings, turn
from rules.territory.draft import DraftPlan, check_draft, share_out
from rules.territory.games import PairedGames
from rules.territory.state import Pairing
from rules.words import counted, listed

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result."""


class Challenged(Fact):
    """A pairing, and by how many tiles one of the two is behind."""

    pairing: Pairing
    tiles_behind: int


class MercenariesAllowed(Fact):
    """J5: somebody has bonus points this turn."""


def validate(state: JouraState, inputs: JouraInputs) -> list[Problem]:
    inputs = inputs.at(state.turn)
    games = JouraGames(LiveJoura(state, inputs).arranged(), inputs)
    problems = list(_check_rows(state, inputs, games))
    if inputs.settings.challenges != "live":
        problems += games.without_a_winner()
    field = Battlefield(state, inputs)  # Targets out of reach, while there is time to mend them
    for game in games.counted:
        if game.winners:
            problems += field.unused_targets(Attempt.after(game))
    return [*problems, *turn.tiles_left_behind(state, inputs)]


def close(state: JouraState, inputs: JouraInputs, dice: Dice) -> JouraClosing:
    """Close the open turn, from inputs in which `validate` found no error."""
    inputs = inputs.at(state.turn)
    live = LiveJoura(state, inputs)
    closing = live.begin(dice)
    games = JouraGames(closing.state, inputs)
    closing.problems += [*_check_rows(state, inputs, games), *games.without_a_winner()]
    if state.phase == "setup":
        share_out(closing, live.draft_plan())

    won = []
    for game, rule in games.to_tell(closing, "J6"):
        closing.tell(game, rule, game.players, game.outcome)
        if game.winners:
            won.append(game)
    # J7: winners go in challenge order, each making all their rolls in row order.
    places = {player: place for place, player in enumerate(state.order)}
    field = Battlefield(closing.state, inputs)
    for game in sorted(won, key=lambda game: places.get(game.winner, len(places))):
        with closing.because_of(game):
            field.roll_for(closing, game)
    for row in inputs.of(Adjustment):
        turn.give_tile(closing, row)

    closing.tell(turn.count_up(closing, inputs.derived(Landscape).worth), "J13")
    if state.turn >= inputs.settings.turns:
        turn.declare_winners(closing, inputs.roster.sides, "J13")
    elif turn.open_turn(closing):
        pairings.open_challenges(closing, LiveJoura(closing.state, closing.inputs).challenge)
        if any(pairing.bonus_to for pairing in closing.state.pairings):
            closing.tell(MercenariesAllowed(), "J5")
    closing.problems += closing.table.left_over()
    return closing


class JouraGames(PairedGames[JouraReport, JouraGame], Duels[JouraReport]):
    """G1, G6, J6: the open turn's games so far, held against its pairings."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        super().__init__(state, inputs)
        self.room = Counter(dict.fromkeys(self._active, inputs.settings.games_per_turn))
        """How many more games each player may have."""
        self.late, self.games = list(self._counting(self.late)), list(self._counting(self.games))
        self._match_challenges()
        for game in (game for game in self.games if game not in self.pairings):
            message = f"{inputs.roster.listed(game.players)} were not paired for this game (J6)."
            remedy = "It counts all the same. If the names or the Turn are a slip, mend them."
            self.problems.append(game.first.source.warning("opponent", message, remedy))

    def label_for_dice(self, occasions: Occasions) -> list[str]:
        games = self.counted
        played = {g: game_occasion(_series(g), g.players, g.rows, [g.winner]) for g in games}
        unplayed = [
            pairing_occasion(_series(pairing), pairing.players, place)
            for place, pairing in self.unreported.items()
        ]
        occasions.meet([*played.values(), *unplayed])

        # A late game is named last, so that it moves no die of the turn's own games.
        for game in self.games + self.late:
            first_choice = 1 if occasions.key_is_public else game.first.dice_number
            game.dice_label = occasions.name(played[game], count(first_choice))
        return [occasions.name(occasion, count(1)) for occasion in unplayed]

    def _lapses(self, pairing: Pairing) -> bool:
        return bool(self._at_the_limit(pairing.players)) or super()._lapses(pairing)

    def _unplayed_game(
        self, pairing: Pairing, winners: tuple[PlayerId, ...], label: str
    ) -> JouraGame:
        one, other = pairing.players
        self.room.subtract(pairing.players)
        row = JouraReport(turn=self._state.turn, player=one, opponent=other)
        return Duel(row.players, winners, rows=[row], dice_label=label, unplayed=True)

    def _at_the_limit(self, players: Sequence[PlayerId]) -> list[PlayerId]:
        return [player for player in players if self.room[player] <= 0]

    def _to_agree_on(self, row: JouraReport) -> dict[str, object]:
        return super()._to_agree_on(row) | {
            "massacre": row.massacre,
            "conceded": row.conceded,
            "mission": row.is_planet_strike,
            "dice": (self._inputs.settings.table_dice and tuple(sorted(row.dice))) or None,
        }

    def _counting(self, reported: Sequence[JouraGame]) -> Iterator[JouraGame]:
        """J6: all but those between allies, or over the limit."""
        roster, limit = self._roster, self._inputs.settings.games_per_turn
        for game in reported:
            one, other = map(roster.__getitem__, game.players)
            if one.side == other.side:
                message = f"{one.name} and {other.name} are allies, so this game cannot count (J6)."
                remedy = "Mend the names, or delete the row."
                self.problems += errors_on(game.rows, "opponent", message, remedy)
            elif game.first.late:
                yield game
            elif over := self._at_the_limit(game.players):
                self._refuse(game, over, f"{counted(limit, 'game')} a turn (J6)", "Games per turn")
            else:
                self.room.subtract(game.players)
                yield game


def _series(game: JouraGame | Pairing) -> str:
    """Each two players' games are numbered by themselves."""
    return " v ".join(sorted(game.players))


def _check_rows(state: JouraState, inputs: JouraInputs, games: JouraGames) -> Iterator[Problem]:
    if len(inputs.roster.sides) != 2:
        yield from _not_two_sides(inputs.roster)
    yield from check_shields(inputs)
    if state.phase == "setup":
        yield from check_draft(inputs)
    yield from games.problems
    for row in (row for game in games.counted if not game.winners for row in game.rows):
        if row.dice or set(row.targets) - {PASS}:
            message = "A draw earns no conquest roll, so Targets and Dice are not used (J7)."
            field = "targets" if row.targets else "dice"
            yield row.source.warning(field, message, "If somebody won, mend the Winner.")
    yield from pairings.check_wishes(state, inputs)
    yield from turn.check_turn(state, inputs)


def _not_two_sides(roster: Roster) -> Iterator[Problem]:
    two_largest = [side for side, _ in Counter(roster.side_of.values()).most_common(2)]
    names = [roster.side_name(side) for side in two_largest]
    if len(names) == 1:
        message = f"Everyone is on the side {names[0]}, but Joura needs two sides (J1)."
        remedy = "Give the other team's players a Side of their own."
        yield next(iter(roster)).source.error("side", message, remedy)
    for player in roster:
        if player.side not in two_largest:
            side = roster.side_name(player.side)
            message = f'"{side}" would be a third side, but Joura has exactly two (J1).'
            yield player.source.error("side", message, f"Type {listed(names, 'or')}.")


class LiveJoura(turn.LivePlay[JouraState, Settings]):
    """Joura's draft and army sizes."""

    def draft_plan(self) -> DraftPlan:
        spaceports = self.inputs.derived(Landscape).spaceports
        return DraftPlan(None, spaceports, "a spaceport", steps_between)

    def challenge(self, challenger: PlayerId, defender: PlayerId) -> pairings.Issue:
        """J5: whoever has fewer tiles gets the bonus."""
        tiles, settings = self._tiles, self.settings
        behind, ahead = sorted((challenger, defender), key=tiles.__getitem__)
        gap = tiles[ahead] - tiles[behind]
        extra = pairings.bonus(gap, settings, None if tiles[behind] else settings.nomad_bonus_cap)
        sizes = {ahead: settings.game_points, behind: settings.game_points + int(extra.points)}
        points, bonus_to = (sizes[challenger], sizes[defender]), behind if extra.terms else None
        pairing = Pairing(challenger, defender, points, bonus_to, extra.terms)
        return pairings.Issue(pairing, Challenged(pairing, gap), "J4, J5")

    @cached_property
    def _tiles(self) -> Counter[PlayerId]:
        return self.state.tile_counts()
