"""What Conquest shows: each player's games, and what they can take, build and order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rules.conquest.claims import tiles_in
from rules.conquest.earnings import stocks_given
from rules.conquest.games import Game, ReportedGames
from rules.conquest.inputs import ConquestInputs, ConquestOrder, Settings
from rules.conquest.modifiers import Taker
from rules.conquest.purses import Purse, fill_purses
from rules.conquest.results import with_allies
from rules.conquest.stakes import StakeFate, StakeKept, StakeRefused, Stakes
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import GameRow, PlayerId, Quantity, Tile
from rules.territory.inputs import PASS
from rules.territory.reach import Target, first_wish
from rules.territory.state import Pairing
from rules.words import counted, listed
from sheets_sync.drawing.blocks import Block, Fact, Line, fact
from sheets_sync.rulesets.conquest.briefing_armies import ArmySizes
from sheets_sync.rulesets.conquest.briefing_banners import BannerBriefing
from sheets_sync.rulesets.conquest.briefing_land import LandBriefing
from sheets_sync.rulesets.conquest.rulebook import WHICH_STAKE, earning_sentences
from sheets_sync.rulesets.standings import name_in_standings
from sheets_sync.rulesets.territory.briefing import odds, places, terms
from sheets_sync.rulesets.territory.views import Match, TerritoryViews

_MOST_ENEMIES = 24
"""A player with more is told of their neighbours alone."""
_MOST_NEIGHBOURS = 6


class ConquestViews(TerritoryViews[ConquestState, Settings, Game]):
    """Conquest's `Views`."""

    def standings(self) -> list[Block]:
        state, stocks = self._state, stocks_given(self._inputs)
        if not stocks:
            return super().standings()
        in_hand = {
            player: [state.stock(player, stock) for stock in stocks]
            for player in self._roster.in_order(state.seated)
        }
        players = sorted(in_hand, key=in_hand.__getitem__, reverse=True)
        rows: list[Line] = [
            (name_in_standings(self._roster[player], state), *in_hand[player]) for player in players
        ]
        header = ("Player", *(stock.capitalize() for stock in stocks))
        table = Block("In hand", (), header, rows, [self.colours[player] for player in players])
        return [*super().standings(), table]

    def overview(self) -> list[Block]:
        blocks, reach = super().overview(), self._land.reach
        if notes := list(self._what_to_order()):
            blocks.append(Block("What you can type on Orders", notes))
        if any(row.needs is not None for row in (*reach.claim_rows, *reach.stake_rows)):
            blocks.append(Block(notes=["The odds below are for a first roll, as the map stands."]))
        return blocks

    def turn_briefing(self, player: PlayerId) -> list[Fact]:
        land, held = self._land, self._land.held(player)
        facts = super().turn_briefing(player)
        facts += [("You hold", places(self._inputs, held) or "No tiles.")]
        facts += fact("In hand", [listed(self._in_hand(player))])
        facts += self._banners.facts(player)
        facts += fact("Games earn", self._what_games_earn)
        facts += fact("With claims", land.claimable(player))
        if self._state.method == "free" or self._may_still_challenge(player):
            facts += self._games_to_arrange(player)
        facts += fact("You can build", land.buildings(player))
        if self._next_attacks:
            attacks = list(self._next_attacks.attacks(player))
            facts += fact("Attack next", attacks or ["Nothing is in reach."])
        return facts

    def unless_told(self, player: PlayerId) -> list[str]:
        plans = [self._plan_for(purse) for purse in self._purses.get(player, ())]
        plans += self._banners.plans(player)
        if self._next_attacks and player not in self._state.benched:
            plans.append(self._next_attack(self._next_attacks, player))
        return list(dict.fromkeys(plans))

    def _issued_and_reported(self) -> Iterator[Match[Game]]:
        reports = {id(game.pairing): game for game in self._games}
        for pairing in self._state.pairings:
            game = reports.get(id(pairing))
            if game and game.stake != pairing.stake:  # a challenge's players name their own stake
                pairing = replace(pairing, stake=game.stake)
            yield Match(pairing, True, game, game.winners if game else ())
        for game in self._games:
            if not game.pairing:
                yield Match(
                    self._sizes.pairing(game.players, game.stake), False, game, game.winners
                )

    def _pairing_for(self, row: GameRow) -> Pairing:
        return self._sizes.pairing(row.players, getattr(row, "stake", None))

    def _notes_on_games(self) -> list[str]:
        if self._state.method != "free":
            are_for_stakes = self._state.method != "challenges" and self.missing_games()
            return [WHICH_STAKE] if are_for_stakes else []
        most = self._settings.most_games
        limit = f"up to {counted(most, 'game')}" if most is not None else "as often as you like"
        return [
            f"Play any enemy, {limit}. Put a game on Results with no Winner, and it appears "
            "here with its army sizes."
        ]

    def _prospects(self, player: PlayerId, match: Match[Game]) -> list[Fact]:
        stake = match.pairing.stake
        if not match.pairing.is_a_game:
            verdict = self._stakes.of_lone_attack(player, stake or "")
            return [("Stake", f"With no game to play, {self._in_words(verdict, player)}")]
        if match.game and player not in match.winners:
            return []

        winners = with_allies([player], match.players, self._roster)
        pairing = match.pairing if match.is_issued else None
        game = match.game or Game(match.players, winners, stake, pairing=pairing)
        facts = []
        settles_no_tile = self._state.method == "banners" and not pairing
        if stake and game.winners[0] == player and not settles_no_tile:
            verdict = self._stakes.of_game(game, stake)
            lead = "As you won" if match.game else "If you win"
            facts.append(("Stake", f"{lead}, {self._in_words(verdict, player)}"))
        elif not (match.game or stake) and self._state.method != "banners":
            facts += fact("Play for", self._stakes_to_name(player, game.losers))
        winner = Taker(player).after(game, self._stakes.absent_holder(pairing))
        return facts + fact("Targets", self._land.claimable_after(winner))

    @cached_property
    def _games(self) -> list[Game]:
        return ReportedGames(self._state, self._inputs).games

    @cached_property
    def _what_games_earn(self) -> list[str]:
        rows = self._land.earnings.rows
        return list(earning_sentences([row for row in rows if row.is_for_a_game]))

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self._state, self._inputs)

    @cached_property
    def _land(self) -> LandBriefing:
        return LandBriefing(self._state, self._inputs, self._ground)

    @cached_property
    def _sizes(self) -> ArmySizes:
        return ArmySizes(self._state, self._inputs, self._ground)

    @cached_property
    def _stakes(self) -> Stakes:
        return Stakes(self._state, self._inputs, self._land.reach)

    @cached_property
    def _purses(self) -> dict[PlayerId, list[Purse]]:
        return fill_purses(self._state, self._inputs, self._land.reach, self._games)

    @cached_property
    def _banners(self) -> BannerBriefing:
        return BannerBriefing(self._state, self._inputs, self._next_turn("banners"), self._ground)

    @cached_property
    def _next_attacks(self) -> LandBriefing | None:
        """The map as it stands, under the next turn's rules, if that is a turn of attacks."""
        if not (inputs := self._next_turn("attacks")):
            return None
        return LandBriefing(replace(self._state, turn=self._state.turn + 1), inputs, self._ground)

    def _next_turn(self, method: str) -> ConquestInputs | None:
        """The next turn's inputs, if there is a next turn and it is paired in this way."""
        inputs = self._inputs.at(self._state.turn + 1)
        is_to_come = self._state.turn < inputs.settings.turns
        return inputs if is_to_come and inputs.settings.pairings == method else None

    def _what_to_order(self) -> Iterator[str]:
        if self._land.reach.claim_rows:
            yield "Targets: the tiles that you want, best first. Otherwise the easiest is tried."
        if self._land.buildable:
            yield "Build and Build on: what to build and where, with a row for each."
        if self._next_turn("challenges"):
            yield "Challenge next: whom you want to play next turn."
        if self._next_turn("attacks"):
            yield "Attack next: the tile to attack next turn, with others in case the map changes."
        if self._next_turn("banners"):
            yield "Banner and Move to: a tile to head for, hold or fortify, with a row for each."

    def _in_hand(self, player: PlayerId) -> Iterator[Quantity | str]:
        for stock in stocks_given(self._inputs):
            yield Quantity(self._state.stock(player, stock), stock)
        if (claims := self._land.claims_from_land(player)) > 0:
            yield f"{counted(claims, 'claim')} for this turn"

    def _may_still_challenge(self, player: PlayerId) -> bool:
        has_room = len(self._matches_of[player]) < self._settings.games_per_turn
        return bool(self._state.live_challenges) and has_room

    def _games_to_arrange(self, player: PlayerId) -> Iterator[Fact]:
        """Army sizes against each enemy, and what there is to win from them."""
        enemies, are_all = self._enemies_to_show(player)
        yield from fact("Army sizes", self._sizes.against(player, enemies, are_all=are_all))
        yield from fact("Open stakes", self._land.stakes(player, None))
        offering: defaultdict[str, list[PlayerId]] = defaultdict(list)
        for enemy in enemies:
            lines = [f"Play for {line}" for line in self._land.stakes(player, enemy)]
            lines += self._land.claimable_after(Taker(player, frozenset([enemy])))
            offering["\n".join(lines)].append(enemy)
        for text, those in offering.items():
            yield from fact(f"Beat {listed(self._roster.names(those), 'or')}", [text])

    def _enemies_to_show(self, player: PlayerId) -> tuple[list[PlayerId], bool]:
        """The player's enemies or, in a big club, their neighbours; and whether those are all."""
        side_of, holdings = self._roster.side_of, self._land.reach.now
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

    def _stakes_to_name(self, player: PlayerId, enemies: Iterable[PlayerId]) -> Iterator[str]:
        for enemy in enemies:
            yield from self._land.stakes(player, enemy)
        yield from (f"Open: {line}" for line in self._land.stakes(player, None))

    def _in_words(self, verdict: StakeFate, player: PlayerId) -> str:
        """What becomes of a stake, as the end of a sentence."""
        place = self._place(verdict.tile)
        match verdict:
            case Target(needs=None):
                return f"you take {place}."
            case Target(is_possible=True):
                return f"you roll for {place}: {odds(verdict)}."
            case StakeKept():
                keeper = "you keep" if verdict.holder == player else "your side keeps"
                return f"{keeper} {place}."
            case StakeRefused():
                return f"nothing happens to {place}: {verdict.why}."
        return f"no roll is high enough to take {place}."

    def _plan_for(self, purse: Purse) -> str:
        reach = self._land.reach
        offers = reach.offers(purse.taker, purse.claims)
        wishes = [*purse.named_targets(), *self._ordered(purse.taker.player, "targets")]
        wish = first_wish(wishes, tiles_in(offers))
        lead = f"You have {counted(purse.claims, 'claim')}"
        if not offers:
            return f"{lead}, and no tile in range."
        if wish == PASS:
            return f"{lead}, and pass."
        tile = wish or reach.best(offers)
        offer = next(offer for offer in offers if tile in offer.tiles)
        return f"{lead}, and try first for {self._place(tile)}: {terms(offer.terms)}."

    def _next_attack(self, land: LandBriefing, player: PlayerId) -> str:
        wishes = self._ordered(player, "attack_next")
        wish = first_wish(wishes, land.could_attack(player))
        if wish == PASS:
            return "You make no attack next turn."
        if wish:
            return f"Next turn you attack {self._place(wish)}, if it is still in reach."
        return "Your next attack is chosen for you. To choose, name a tile under Attack next."

    def _ordered(self, player: PlayerId, field: str) -> Sequence[Tile]:
        return getattr(self._orders[field].get(player), field, ())

    @cached_property
    def _orders(self) -> dict[str, dict[PlayerId, ConquestOrder]]:
        fields = "targets", "attack_next"
        return {field: self._inputs.orders(ConquestOrder, field) for field in fields}


VIEWS = ConquestViews
