"""C6, C10: the tiles that games are played for, and attacks on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from rules.conquest.attacks import AttackChosen, NoAttack
from rules.conquest.claims import tiles_in
from rules.conquest.games import Game
from rules.conquest.inputs import ATTACKS, ConquestOrder
from rules.conquest.modifiers import Taker
from rules.conquest.stakes import NoStakeChosen, StakeFate, StakeKept, StakeRefused
from rules.conquest.state import StakeOpened
from rules.events import Event
from rules.rows import PASS, PlayerId
from rules.territory.reach import Target, first_wish
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.mechanism import (
    Briefing,
    Mechanism,
    OpenTurn,
    Prospect,
    TurnRules,
    pairs_by,
    proviso,
    tiles_allowed,
)
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory.tabs import TARGETS
from sheets_sync.rulesets.territory.views import odds, target_choice
from sheets_sync.rulesets.views import Choice, Option, tile_options
from sheets_sync.rulesets.wording import doer, in_full, in_log, place, who
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Column, Setting

SETTINGS = (
    Setting(
        "Drawn stake",
        kinds.choice("stays", "opens"),
        "Whether a tile that was fought over stays with its holder after a draw, or becomes open.",
        "C10",
    ),
    Setting(
        "Without a stake",
        kinds.choice("nothing", "choose", winner_chooses="choose", pick="choose"),
        "With choose, the winner of a game that names no Stake picks one afterwards.",
        "C10",
    ),
)
COLUMNS = (
    Column(
        "Attack next",
        TARGETS,
        "The tile that you want to attack in the turn after this one, first choice first; or pass.",
        ("Attack", "Next attack"),
        is_used=pairs_by("attacks"),
        width=150,
    ),
)
WHICH_STAKE = "If you play someone for more than one tile, say which under Stake on Results."
_MOST_HOLDERS = 12


def _chapters(rules: TurnRules) -> Chapters:
    return {"Playing for a tile": _stakes(rules)}


def _stakes(rules: TurnRules) -> Iterator[str]:
    if not rules.stakes:
        return
    for row in rules.stakes:
        as_played = replace(row, take="enemy's") if row.take == "loser's" else row
        tile = tiles_allowed(as_played, says_where=not rules.has_banners)
        if (row.take, row.where) == ("loser's", "nearest") and not rules.has_banners:
            tile = "any enemy's tile that is the nearest of theirs to your land"
        roll = "" if row.needs is None else f" Taking it needs {rules.needs(row.needs)}."
        yield f"You can play for {tile}{proviso(row, rules.inputs.roster)}.{roll}"
    if not rules.settings.method.is_for_tiles:
        is_optional = rules.settings.without_a_stake == "choose"
        lead = "You may agree" if is_optional else "Agree"
        yield f"{lead} the tile before the game, and name it under Stake on Results."
    else:
        yield WHICH_STAKE
    deed = "rolls for" if all(row.needs is not None for row in rules.stakes) else "takes"
    yield f"The winner {deed} the tile if it is open or the loser's. Their own, they keep."
    if rules.settings.without_a_stake == "choose" and not rules.has_banners:
        yield (
            "If no Stake is named, the winner tries for the first of their Targets that they "
            "could have played for, or else for the easiest. To take nothing, type pass as Stake."
        )
    opens = rules.settings.drawn_stake == "opens"
    yield f"After a draw, the tile {'becomes open' if opens else 'stays as it was'}."


class _Briefing(Briefing):
    def __init__(self, turn: OpenTurn) -> None:
        super().__init__(turn)
        self._offers = cache(lambda player: turn.reach.attacks(Taker(player)))
        self._next_turn = next_turn = turn.next_turn(ATTACKS)
        self._next_offers = cache(lambda player: (next_turn or turn).reach.attacks(Taker(player)))

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        if self._next_turn:
            attacks = list(self._attacks(self._next_turn, player))
            yield from labelled("Attack next", attacks or ["Nothing is in reach."])

    def of_game(self, player: PlayerId, prospect: Prospect) -> Iterator[Labelled]:
        (match, win), stake = prospect, prospect.match.pairing.stake
        has_banners = self.state.method.has_banners
        is_first = win and win.winners[0] == player
        if not match.pairing.is_a_game:
            fate = self.turn.stakes.of_lone_attack(player, stake or "")
            yield "Stake", f"With no game to play, {self._in_words(fate, player)}"
        elif win and stake and is_first and (win.pairing or not has_banners):
            fate = self.turn.stakes.of_game(win, stake)
            lead = "As you won" if match.game else "If you win"
            yield "Stake", f"{lead}, {self._in_words(fate, player)}"
        elif win and match.game and is_first and self.turn.stakes.is_left_to_choose(win):
            yield "Stake", f"As you won, {self._chosen_in_words(win)}"
        elif win and not (match.game or stake or has_banners):
            held = self.turn.reach.now.held
            among = set().union(*(held[holder] for holder in (None, *win.losers)))
            offers = self.turn.reach.narrowed(among).attacks(Taker(player))
            lines = [line for enemy in win.losers for line in self.turn.lines(offers, held[enemy])]
            lines += (f"Open: {line}" for line in self.turn.lines(offers, held[None]))
            yield from labelled("Play for", lines)

    def on_offer(self, player: PlayerId, enemy: PlayerId | None) -> Iterator[str]:
        lines = self.turn.lines(self._offers(player), self.turn.reach.now.held[enemy])
        return (f"Play for {line}" if enemy else line for line in lines)

    def plans(self, player: PlayerId) -> Iterator[str]:
        if not self._next_turn or player in self.state.benched:
            return
        order = self._orders.get(player)
        wish = first_wish(order.attack_next if order else (), tiles_in(self._next_offers(player)))
        if wish == PASS:
            yield "You make no attack next turn."
        elif wish:
            yield f"Next turn you attack {place_name(self.inputs, wish)}, if it is still in reach."
        else:
            yield "Your next attack is chosen for you. To choose, name a tile under Attack next."

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if self.settings.without_a_stake == "choose" and not self.state.method.is_for_tiles:
            held = self.turn.reach.now.held
            among = set().union(*(held[holder] for holder in (None, *enemies)))
            tiles = self.turn.tiles(self._offers(player), among)
            yield from target_choice(self.inputs, "The tile to take, if you name no stake", tiles)
        if self._next_turn and (tiles := self._next_turn.tiles(self._next_offers(player))):
            options = tile_options(self.inputs, "attack_next", tiles)
            no_attack = Option("No attack", {"attack_next": PASS})
            yield Choice("The tile to attack next turn", options, [no_attack])

    def beyond_the_result(self, fixture: Fixture) -> Iterator[str]:
        if self.turn.reach.stake_rows and not (fixture.stake or self.state.method.has_banners):
            yield "stake"

    def orders(self) -> Iterator[str]:
        if self._next_turn:
            yield "Attack next: the tile to attack next turn, with others in case the map changes."

    @cached_property
    def _orders(self) -> dict[PlayerId, ConquestOrder]:
        return self.inputs.orders(ConquestOrder, "attack_next")

    def _attacks(self, turn: OpenTurn, player: PlayerId) -> Iterator[str]:
        """What the player could attack: by holder, unless there are too many."""
        offers, now = self._next_offers(player), turn.reach.now
        holders = set(map(now.owners.__getitem__, tiles_in(offers)))
        if len(holders) > _MOST_HOLDERS:
            yield from turn.lines(offers)
            return
        for holder in (None, *self.roster.in_order(filter(None, holders))):
            lead = f"{self.roster.name(holder)}'s" if holder else "Open:"
            yield from (f"{lead} {line}" for line in turn.lines(offers, now.held[holder]))

    def _chosen_in_words(self, game: Game) -> str:
        choice = self.turn.stakes.chosen(game)
        if isinstance(choice, NoStakeChosen):
            why = "pass" if choice.passed else "none is in range"
            return f"you could choose a stake, but {why}."
        return f"{self._in_words(choice, game.winners[0])} To choose another, name it as a Target."

    def _in_words(self, fate: StakeFate, player: PlayerId) -> str:
        """What becomes of a stake, as the end of a sentence."""
        stake = place_name(self.inputs, fate.tile)
        match fate:
            case Target(needs=None):
                return f"you take {stake}."
            case Target(is_possible=True):
                return f"you roll for {stake}: {odds(fate)}."
            case StakeKept():
                keeper = "you keep" if fate.holder == player else "your side keeps"
                return f"{keeper} {stake}."
            case StakeRefused():
                return f"nothing happens to {stake}: {fate.why}."
        return f"no roll is high enough to take {stake}."


@wording_of.register
def _stake_kept(fact: StakeKept, event: Event) -> Wording:
    if not fact.holder:
        return news(f"After the draw, {place(fact.tile)} stayed open.")
    after = in_log(" after the draw") if fact.was_drawn else ""
    return news(f"{doer(fact.holder)} held {place(fact.tile)}{after}.")


@wording_of.register
def _stake_opened(fact: StakeOpened, event: Event) -> Wording:
    after = in_log(" after the draw")
    return news(f"{doer(fact.holder)} lost {place(fact.tile)}{after}, and it was left open.")


@wording_of.register
def _stake_refused(fact: StakeRefused, event: Event) -> Wording:
    is_warned_of = event.cause and not event.cause.unplayed
    why = in_log(f": {fact.why}") if is_warned_of else in_full(f": {fact.why}")
    return news(f"Nothing happened to the stake, {place(fact.tile)}{why}.")


@wording_of.register
def _no_stake_chosen(fact: NoStakeChosen, event: Event) -> Wording:
    why = "passed on the stake" if fact.passed else "had no tile in range to take as the stake"
    return personal(f"{doer(*event.players, link='but')} {why}.")


@wording_of.register
def _no_attack(fact: NoAttack, event: Event) -> Wording:
    why = "passed, and made no attack" if fact.passed else "had no tile in reach to attack"
    return personal(f"{who(*event.players)} {why}.")


@wording_of.register
def _attack_chosen(fact: AttackChosen, event: Event) -> Wording:
    by_lot = f", by lot from {event.rolls[0].sides} that were as good" if event.rolls else ""
    player = who(*event.players)
    return personal(f"{place(fact.tile)} was chosen for {player} to attack{in_log(by_lot)}.")


MECHANISM = Mechanism(SETTINGS, _chapters, briefing=_Briefing, columns=COLUMNS)
