"""C6, C10: the tiles that games are played for, and attacks on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from rules.conquest.games import Game
from rules.conquest.inputs import ATTACKS, ConquestOrder
from rules.conquest.pairings import AttackChosen, NoAttack
from rules.conquest.reach import Taker, tiles_in
from rules.conquest.stakes import (
    NoStakeChosen,
    StakeFate,
    StakeKept,
    StakeOpened,
    StakeRefused,
    Stakes,
)
from rules.conquest.tables import Claim
from rules.events import Event
from rules.rows import PASS, PlayerId, Tile
from rules.territory.reach import Target, first_wish
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Schema, Turn, pairs_by
from sheets_sync.rulesets.conquest.reach import proviso, tiles_allowed
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory.tabs import TARGETS
from sheets_sync.rulesets.territory.views import Match, odds, target_choice
from sheets_sync.rulesets.views import Choice, Option, tile_options
from sheets_sync.rulesets.wording import doer, in_full, in_log, place, who
from sheets_sync.schema import kinds, places
from sheets_sync.schema.declarations import Column, Context, Setting
from sheets_sync.schema.text import as_text

WHICH_STAKE = "If you play someone for more than one tile, say which under Stake on Results."
_MOST_HOLDERS = 12


def _stake(value: Value, context: Context) -> Tile:
    can_be_declined = "choose" in context.ever("without_a_stake")
    if not can_be_declined and (tile := context.tiles.find(as_text(value))):
        return tile
    found = places.tile_or_word(as_text(value), {PASS: PASS}, context)
    return found or str(places.TILE.read(value, context))


_SETTINGS = (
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
_STAKE = Column(
    "Stake",
    places.TILE._replace(takes="a tile, or pass", read=_stake),
    "The tile that the game was played for. Blank: that of your pairing, if it has one.",
    ("At stake", "Played for"),
    is_the_stake=True,
    is_used=lambda context: any(row.is_for_stakes for row in context.rows(Claim)),
    telling=True,
)
_ATTACK_NEXT = Column(
    "Attack next",
    TARGETS,
    "The tile that you want to attack in the turn after this one, first choice first; or pass.",
    ("Attack", "Next attack"),
    is_used=pairs_by("attacks"),
    width=150,
)


class Staking(Mechanism):
    schema = Schema(_SETTINGS, {"Results": [_STAKE], "Orders": [_ATTACK_NEXT]})

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        self._stakes, self._next_turn = Stakes(turn), turn.next_if(ATTACKS)
        self._offers = cache(lambda turn, player: turn.reach.attacks(Taker(player)))

    def chapters(self) -> dict[str, Iterable[str]]:
        return {"Playing for a tile": _stakes(self.turn) if self.turn.stake_rows else ()}

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        if self._next_turn:
            attacks = list(self._attacks(self._next_turn, player))
            yield from labelled("Attack next", attacks or ["Nothing is in reach."])

    def of_game(self, player: PlayerId, match: Match[Game], win: Game | None) -> Iterator[Labelled]:
        turn, stake = self.turn, match.pairing.stake
        is_first = win and win.winners[0] == player
        if not match.pairing.is_a_game:
            fate = self._stakes.of_lone_attack(match.pairing)
            yield "Stake", f"With no game to play, {self._in_words(fate, player)}"
        elif win and stake and is_first and (win.pairing or not turn.has_banners):
            lead = "As you won" if match.game else "If you win"
            yield "Stake", f"{lead}, {self._in_words(self._stakes.of_game(win, stake), player)}"
        elif win and match.game and is_first and self._stakes.is_left_to_choose(win):
            yield "Stake", f"As you won, {self._chosen_in_words(win)}"
        elif win and not (match.game or stake or turn.has_banners):
            held = turn.now.held
            offers = turn.reach.attacks(Taker(player), self._open_or_of(win.losers))
            lines = [line for enemy in win.losers for line in turn.lines(offers, held[enemy])]
            lines += (f"Open: {line}" for line in turn.lines(offers, held[None]))
            yield from labelled("Play for", lines)

    def on_offer(self, player: PlayerId, enemy: PlayerId | None) -> Iterator[str]:
        lines = self.turn.lines(self._offers(self.turn, player), self.turn.now.held[enemy])
        return (f"Play for {line}" if enemy else line for line in lines)

    def plans(self, player: PlayerId) -> Iterator[str]:
        if not self._next_turn or player in self.state.benched:
            return
        order, in_reach = self._orders.get(player), tiles_in(self._offers(self._next_turn, player))
        wish = first_wish(order.attack_next if order else (), in_reach)
        if wish == PASS:
            yield "You make no attack next turn."
        elif wish:
            yield f"Next turn you attack {place_name(self.inputs, wish)}, if it is still in reach."
        else:
            yield "Your next attack is chosen for you. To choose, name a tile under Attack next."

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if self.settings.without_a_stake == "choose" and not self.state.method.is_for_tiles:
            tiles = self.turn.tiles(self._offers(self.turn, player), self._open_or_of(enemies))
            yield from target_choice(self.inputs, "The tile to take, if you name no stake", tiles)
        next_turn = self._next_turn
        if next_turn and (tiles := next_turn.tiles(self._offers(next_turn, player))):
            options = tile_options(self.inputs, "attack_next", tiles)
            no_attack = Option("No attack", {"attack_next": PASS})
            yield Choice("The tile to attack next turn", options, [no_attack])

    def beyond_the_result(self, fixture: Fixture) -> Iterator[str]:
        if self.turn.stake_rows and not (fixture.stake or self.turn.has_banners):
            yield "stake"

    def orders(self) -> Iterator[str]:
        if self._next_turn:
            yield "Attack next: the tile to attack next turn, with others in case the map changes."

    @cached_property
    def _orders(self) -> dict[PlayerId, ConquestOrder]:
        return self.inputs.orders(ConquestOrder, "attack_next")

    def _open_or_of(self, holders: Iterable[PlayerId]) -> set[Tile]:
        return set().union(*(self.turn.now.held[holder] for holder in (None, *holders)))

    def _attacks(self, turn: Turn, player: PlayerId) -> Iterator[str]:
        """What the player could attack: by holder, unless there are too many."""
        offers, now = self._offers(turn, player), turn.now
        holders = set(map(now.owners.__getitem__, tiles_in(offers)))
        if len(holders) > _MOST_HOLDERS:
            yield from turn.lines(offers)
            return
        for holder in (None, *self.roster.in_order(filter(None, holders))):
            lead = f"{self.roster.name(holder)}'s" if holder else "Open:"
            yield from (f"{lead} {line}" for line in turn.lines(offers, now.held[holder]))

    def _chosen_in_words(self, game: Game) -> str:
        choice = self._stakes.chosen(game)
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


def _stakes(turn: Turn) -> Iterator[str]:
    for row in turn.stake_rows:
        as_played = replace(row, take="enemy's") if row.take == "loser's" else row
        tile = tiles_allowed(as_played, says_where=not turn.has_banners)
        if (row.take, row.where) == ("loser's", "nearest") and not turn.has_banners:
            tile = "any enemy's tile that is the nearest of theirs to your land"
        roll = "" if row.needs is None else f" Taking it needs {turn.needs(row.needs)}."
        yield f"You can play for {tile}{proviso(row, turn.roster)}.{roll}"
    if not turn.settings.method.is_for_tiles:
        is_optional = turn.settings.without_a_stake == "choose"
        lead = "You may agree" if is_optional else "Agree"
        yield f"{lead} the tile before the game, and name it under Stake on Results."
    else:
        yield WHICH_STAKE
    deed = "rolls for" if all(row.needs is not None for row in turn.stake_rows) else "takes"
    yield f"The winner {deed} the tile if it is open or the loser's. Their own, they keep."
    if turn.settings.without_a_stake == "choose" and not turn.has_banners:
        yield (
            "If no Stake is named, the winner tries for the first of their Targets that they "
            "could have played for, or else for the easiest. To take nothing, type pass as Stake."
        )
    opens = turn.settings.drawn_stake == "opens"
    yield f"After a draw, the tile {'becomes open' if opens else 'stays as it was'}."


@wording_of.register
def _stake_told(fact: StakeKept | StakeOpened | StakeRefused, event: Event) -> Wording:
    tile, after = place(fact.tile), in_log(" after the draw")
    match fact:
        case StakeKept(holder=str(holder)):
            return news(f"{doer(holder)} held {tile}{after if fact.was_drawn else ''}.")
        case StakeKept():
            return news(f"After the draw, {tile} stayed open.")
        case StakeOpened():
            return news(f"{doer(fact.holder)} lost {tile}{after}, and it was left open.")
        case StakeRefused():
            is_warned_of = event.cause and not event.cause.unplayed
            why = in_log(f": {fact.why}") if is_warned_of else in_full(f": {fact.why}")
            return news(f"Nothing happened to the stake, {tile}{why}.")


@wording_of.register
def _choice_told(fact: NoStakeChosen | NoAttack | AttackChosen, event: Event) -> Wording:
    player = who(*event.players)
    match fact:
        case NoStakeChosen(passed=passed):
            why = "passed on the stake" if passed else "had no tile in range to take as the stake"
            return personal(f"{doer(*event.players, link='but')} {why}.")
        case NoAttack(passed=passed):
            why = "passed, and made no attack" if passed else "had no tile in reach to attack"
            return personal(f"{player} {why}.")
        case AttackChosen():
            lot = f", by lot from {event.rolls[0].sides} that were as good" if event.rolls else ""
            return personal(f"{place(fact.tile)} was chosen for {player} to attack{in_log(lot)}.")
