"""C9, C11, C12: taking tiles with claims, and the rolls for them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from rules.conquest.bounds import Bounds
from rules.conquest.claims import ClaimsLapsed, Purse, Tried, fill_purses
from rules.conquest.games import Game
from rules.conquest.inputs import CLAIMS, ConquestOrder
from rules.conquest.reach import Offer, Taker
from rules.conquest.tables import Claim, Earning, Terrain
from rules.events import Event
from rules.rows import PlayerId
from rules.territory.reach import ONES, SIXES
from rules.words import counted, signed
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.gifts import MOST_CLAIMS
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Schema, Turn
from sheets_sync.rulesets.conquest.reach import proviso, tiles_allowed
from sheets_sync.rulesets.facts import Wording, log_only, news, personal, wording_of
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory import tabs
from sheets_sync.rulesets.territory.news import capture_roll_told
from sheets_sync.rulesets.territory.tabs import MODIFIER
from sheets_sync.rulesets.territory.views import Match, target_choice, terms
from sheets_sync.rulesets.views import Choice
from sheets_sync.rulesets.wording import doer, if_several, in_log, place, who
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Column, Context, Kind, Setting

_SETTINGS = (
    Setting(
        "Capture dice",
        kinds.choice("2D6", "D6", **{"1D6": "D6"}),
        "What is rolled to take a tile or to build.",
        "C9",
    ),
    Setting(
        "Claims are spent",
        kinds.choice("game by game", "pooled", per_game="game by game", pool="pooled"),
        "Whether each game's claims are spent on their own, or a turn's all together.",
        "C11",
    ),
    Setting(
        "Most claims",
        kinds.whole_or_blank(0, 10 * MOST_CLAIMS, {"claim": 1}),
        "The most claims that can be spent together. Blank: no limit.",
        "C11",
    ),
    Setting(
        "Open tiles first",
        kinds.YES_NO,
        "Whether a player must take an open tile, if they can, before a held one.",
        "C11",
    ),
    Setting(
        "Further attempt modifier",
        MODIFIER,
        "To a capture roll, for each that the player has already made this turn.",
        "C12",
    ),
    Setting(
        "Own neighbour modifier",
        MODIFIER,
        "To a capture roll, for each bordering tile of the taker's land.",
        "C12",
        synonyms=("Own neighbor modifier",),
    ),
    Setting(
        "Holder neighbour modifier",
        MODIFIER,
        "To a capture roll, for each bordering tile of the holder's land.",
        "C12",
        synonyms=("Holder neighbor modifier",),
    ),
    Setting(
        "Doubles decide",
        kinds.YES_NO,
        "Whether, on 2D6, two sixes always capture and two ones always fail.",
        "C12",
    ),
)


def _has_claims(context: Context) -> bool:
    return not all(row.is_for_stakes for row in context.rows(Claim))


def _capture_faces(value: Value, context: Context) -> tuple[int, ...]:
    return numbers.faces(value, in_pairs=context.settings.get("capture_dice") != "D6")


def _or_in_a_condition(column: Column) -> Column:
    """Massacre or Conceded, which a row of Earnings may ask about too."""

    def is_used(context: Context) -> bool:
        tests = {each.test for row in context.rows(Earning) for each in row.conditions}
        return column.is_used(context) or column.field in tests

    return column._replace(is_used=is_used)


CAPTURE_FACES = Kind("faces", _capture_faces, as_text=True, is_telltale=numbers.are_spaced)
_RESULTS = (
    tabs.GAME_TARGETS._replace(synonyms=("Target tile",), is_used=_has_claims),
    tabs.GAME_DICE._replace(kind=CAPTURE_FACES),
    _or_in_a_condition(tabs.MASSACRE),
    _or_in_a_condition(tabs.CONCEDED),
)
_ORDERS = (tabs.ORDER_TARGETS._replace(is_used=_has_claims),)
_EXTRA_COST = kinds.whole(-MOST_CLAIMS, MOST_CLAIMS, {"claim": 1})
_TERRAIN = (
    Column("Modifier", MODIFIER, "Added to a roll for a tile that has it.", width=80),
    Column(
        "Group",
        kinds.spelt_alike("group"),
        "Within a group, only the lowest Modifier on a tile counts, and a new building "
        "replaces the old.",
    ),
    Column(
        "Nearby",
        MODIFIER,
        "Added to a roll for a tile that lacks it, if its holder has it next door.",
        width=75,
    ),
    Column(
        "Army",
        kinds.spelt_alike("army"),
        "Makes this a further row, whose Modifier and Nearby hold when the tile's holder "
        "plays this army.",
    ),
    Column("Cost", _EXTRA_COST, "Extra claims to take the tile.", width=65),
)
_COLUMNS = {"Results": _RESULTS, "Orders": _ORDERS, "Terrain": _TERRAIN}


class Claims(Mechanism):
    schema = Schema(_SETTINGS, _COLUMNS, rolls={"capture": CAPTURE_FACES})

    def chapters(self) -> dict[str, Iterable[str]]:
        turn = self.turn
        modifying = (row for row in turn.terrain if row.modifier and not row.army)
        groups = shared.groups((row.feature, row.group) for row in modifying)
        return {
            "Taking tiles with claims": _claims(turn) if turn.claim_rows else (),
            "Rolling for a tile": _rolls(turn) if turn.has_rolls else (),
            "Features": groups if turn.has_rolls else (),
        }

    def effects(self, row: Terrain) -> Iterator[str]:
        if row.cost and self.turn.claim_rows:
            more = "more" if row.cost > 0 else "less, but at least 1"
            yield f"its tile costs {counted(abs(row.cost), 'claim')} {more}"
        rolls = {"its tile": row.modifier, "its holder's tiles next to it": row.nearby}
        for tiles, amount in rolls.items():
            if self.turn.has_rolls and amount is not None and (amount or row.army):
                yield f"{signed(amount)} to a roll for {tiles}"

    def report(self) -> dict[str, Any]:
        conquests = [
            {
                "turn": attempt.turn,
                "player": self.roster.name(attempt.player),
                "tile": attempt.tile,
                "from": attempt.holder and self.roster.name(attempt.holder),
                "cost": attempt.cost,
                "dice": attempt.dice,
                "modifier": attempt.modifier,
                "needs": attempt.needs,
                "captured": attempt.captured,
            }
            for attempt in self.state.conquests
        ]
        return {"conquests": conquests}

    def of_player(self, player: PlayerId) -> list[Labelled]:
        return labelled("With claims", self.turn.lines(self._from_anyone(player)))

    def of_game(self, player: PlayerId, match: Match[Game], win: Game | None) -> Iterator[Labelled]:
        if win:
            winner = Taker(player).after(win, self.turn.absent_holder(win.pairing))
            yield from labelled("Targets", self._from_the_beaten(winner))

    def on_offer(self, player: PlayerId, enemy: PlayerId | None) -> list[str]:
        return self._from_the_beaten(Taker(player, frozenset([enemy]))) if enemy else []

    def plans(self, player: PlayerId) -> Iterator[str]:
        for purse in self._purses.get(player, ()):
            choice = purse.choice(self.turn, self._orders.get(player))
            lead = f"You have {counted(purse.claims, 'claim')}"
            if isinstance(choice, ClaimsLapsed):
                yield f"{lead}, and {'pass' if choice.passed else 'no tile in range'}."
            else:
                tile = place_name(self.inputs, choice.tile)
                yield f"{lead}, and try first for {tile}: {terms(choice)}."

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        tiles = self.turn.tiles(self._from_anyone(player))
        yield from target_choice(self.inputs, "The tiles to claim", tiles)
        shown = set(tiles)
        for enemy in enemies:
            theirs = self.turn.tiles(self._offers_from(Taker(player, frozenset([enemy]))))
            label = f"The tile to take from {self.roster.name(enemy)}"
            yield from target_choice(self.inputs, label, (t for t in theirs if t not in shown))

    def orders(self) -> Iterator[str]:
        if self.turn.claim_rows:
            yield "Targets: the tiles that you want, best first. Otherwise the easiest is tried."

    @cached_property
    def _purses(self) -> dict[PlayerId, list[Purse]]:
        return fill_purses(self.turn, self.turn.reported.games)

    @cached_property
    def _orders(self) -> dict[PlayerId, ConquestOrder]:
        return self.inputs.orders(ConquestOrder, "targets")

    def _from_the_beaten(self, winner: Taker) -> list[str]:
        """What a winner's claims can take from the beaten, if beating them makes a difference."""
        lines = list(self.turn.lines(self._offers_from(winner)))
        has_to_wait = self.settings.open_tiles_first and self.turn.now.held[None]
        return ["If no open tile is in range:", *lines] if lines and has_to_wait else lines

    def _offers_from(self, winner: Taker) -> Sequence[Offer]:
        if not any(row.take == "loser's" for row in self.turn.claim_rows):
            return []
        their_land, claims = self.turn.now.lands(winner.beaten), self._most_claims(winner.player)
        return self.turn.reach.offers(winner, claims, their_land, without="open")

    def _from_anyone(self, player: PlayerId) -> Sequence[Offer]:
        return self.turn.reach.offers(Taker(player), self._most_claims(player), without="loser's")

    @cached_property
    def _most_from_a_game(self) -> int:
        return Bounds(self.turn).from_a_game(self.turn, CLAIMS)

    def _most_claims(self, player: PlayerId) -> int:
        """An upper bound on the claims that one purse of the player's could hold."""
        settings, from_games = self.settings, self._most_from_a_game
        if settings.claims_are_spent == "pooled":
            from_games *= len(self.roster.side_of)
        most = from_games + max(0, self.turn.earnings.total(player, CLAIMS))
        return most if settings.most_claims is None else min(most, settings.most_claims)


def _claims(turn: Turn) -> Iterator[str]:
    settings = turn.settings
    for row in turn.claim_rows:
        tile = tiles_allowed(row).capitalize()
        roll = "" if row.needs is None else f" and needs {turn.needs(row.needs)}"
        cost = counted(max(1, int(row.cost)), "claim")
        yield f"{tile} costs {cost}{roll}{proviso(row, turn.roster)}."
    if settings.open_tiles_first:
        yield "While you can take an open tile, you cannot take one that is held."
    is_pooled = settings.claims_are_spent == "pooled"
    together = "A turn's claims are added up" if is_pooled else "Each game's claims are kept apart"
    limit = "" if settings.most_claims is None else f", to at most {settings.most_claims}"
    yield f"{together}{limit}. They are spent as the turn closes, and any left are lost."
    yield (
        "To choose tiles, list them under Targets on Orders, or type pass. If Results has "
        "Targets too, a winner's come first. Otherwise the cheapest and easiest is tried."
    )
    if settings.reach == "live":
        yield "A tile that you have just taken counts as your land for the next claim."
    else:
        yield "Only the land that you held as the turn opened brings tiles into reach."
    yield "A tile can be taken only once in a turn."


def _rolls(turn: Turn) -> Iterator[str]:
    settings = turn.settings
    yield f"Roll {settings.capture_dice}, and add any modifiers."
    amounts = [
        (settings.further_attempt_modifier, "for each roll that you have already made this turn"),
        (settings.own_neighbour_modifier, "for each tile of your land next to it"),
        (settings.holder_neighbour_modifier, "for each tile of its holder's land next to it"),
    ]
    yield from shared.modifiers(amounts)
    yield from shared.victory_modifiers(settings)
    if settings.doubles_decide and settings.dice_count == 2:
        yield shared.DOUBLES
    if any(row.needs is not None for row in turn.claim_rows):
        yield "A failed roll spends the claims too."
    yield from shared.table_dice(settings)


@wording_of.register
def _told(fact: Purse | ClaimsLapsed, event: Event) -> Wording:
    claims = counted(fact.claims, "claim")
    if isinstance(fact, ClaimsLapsed):
        why = "passed" if fact.passed else "had nothing in range"
        return personal(f"{doer(*event.players, link='but')} {why}, so {claims} lapsed.")
    words = f"{who(*event.players)} had {claims} to spend"
    if fact.opponents:
        words += f", from the game against {who(*fact.opponents)}"
    if fact.earned > fact.claims:
        return personal(f"{words} ({fact.earned} were earned, but Most claims is {fact.claims}).")
    return log_only(f"{words}.")


@wording_of.register
def _tried(fact: Tried, event: Event) -> Wording:
    target, tried = fact.target, fact.outcome
    link, verb = ("and", "took") if tried.captured else ("but", "failed to take")
    terms = "unopposed" if fact.is_unopposed else "the stake"
    if target.cost:
        where = "" if target.how == "anywhere" else f"{target.how}, "
        terms = where + counted(target.cost, "claim")
    words = (
        f"{doer(tried.player, link=link)} {verb} {place(target.tile)}{_from_whom(fact, event)}"
        f"{in_log(f' ({terms})')}."
    )
    if event.rolls:
        words += capture_roll_told(event.rolls[0], target)
    if target.doubles_decide and tried.dice in (ONES, SIXES):
        words += in_log(
            " Two sixes always capture." if tried.captured else " Two ones always fail."
        )
    return news(words)


def _from_whom(fact: Tried, event: Event) -> str:
    """Whose the tile was. After "Ann beat Eve", that it was Eve's goes without saying."""
    holder, game = fact.outcome.holder, event.cause
    if not holder:
        was_open = f", which {if_several('were', 'was')} open"
        return was_open if game and fact.outcome.player in game.victors else in_log(was_open)
    losers = set(game.players).difference(game.victors) if game else set()
    return in_log(f" from {who(holder)}") if losers == {holder} else f" from {who(holder)}"
