"""M1, M7: raising banners at home, and falling back towards it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import count, islice
from typing import Literal

from rules.conquest.games import Game
from rules.conquest.inputs import BANNERS, CAPITAL, ConquestOrder
from rules.conquest.play import OpenTurn, Play
from rules.conquest.state import Banner, ConquestState, Kept
from rules.conquest.tables import Earning, Giver
from rules.events import Fact, Outcome
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.territory.reach import first_wish
from rules.words import grouped

MOST_BANNERS = 100
"""For one player, however much land they hold."""

Why = Literal["beaten", "drawn", "unfought", "massacred", "scattered"]


class Mustered(Outcome, stored_as="Mustered"):
    """All the banners, as they stand before a march."""

    banners: tuple[Banner, ...]

    def apply(self, state: ConquestState) -> None:
        state.banners = {banner.key: banner for banner in self.banners}


class Marched(Outcome, stored_as="Marched"):
    """M3, M5: a banner ends its march, perhaps where it began."""

    banner: Banner

    def apply(self, state: ConquestState) -> None:
        state.banners[self.banner.key] = self.banner


class BannerPlaced(Marched, stored_as="BannerPlaced"):
    """C22: a banner is put on a tile, by the organiser or by a correction."""

    is_announced = False


class FellBack(Outcome, stored_as="FellBack"):
    """A beaten banner goes to a bordering tile, or with none leaves the map."""

    player: PlayerId
    number: int
    start: Tile
    end: Tile | None

    def apply(self, state: ConquestState) -> None:
        state.banners.pop((self.player, self.number), None)
        if self.end:
            state.banners[self.player, self.number] = Banner(self.player, self.number, self.end)


class BattleLapsed(Kept, stored_as="BattleLapsed"):
    """Nobody fought the battle on a tile."""

    tile: Tile


class Raised(Fact):
    """A player's new banners."""

    numbers: tuple[int, ...]
    home: Tile
    allowance: int


class Disbanded(Fact):
    """The banners that a player has too many."""

    numbers: tuple[int, ...]
    allowance: int


class Withdrew(Fact):
    """A banner falls back, or leaves the map."""

    outcome: FellBack
    why: Why


class Relocated(Fact):
    """A correction leaves a banner on another tile than the next march was announced from."""

    banner: Banner
    """As it now stands."""
    was_raised_again: bool = False


def check_banners(turn: OpenTurn) -> Iterator[Problem]:
    """Banners that are given where none march, and marches for which nobody has any."""
    marching = [each.settings for each in turn.every_turn if each.settings.method.has_banners]
    giving = [row for row in turn.inputs.of(Giver) if row.gives == BANNERS]
    for row in giving:
        if isinstance(row, Earning) and not marching:
            message = "There are no banners to give, since Pairings is not banners (M1)."
            yield row.source.warning("gives", message, "Change Pairings, or delete this row.")
    if not all(giving or each.banners or each.tiles_per_banner for each in marching):
        message = "Pairings is banners, but nobody has any (M1)."
        yield turn.warning("banners", message, "Type 1 or more.")


def home_of(turn: OpenTurn, player: PlayerId, barred: Set[Tile], *, allies: bool = True) -> Tile:
    """Their first Capital or first tile, else their side's, else the first open tile.

    Failing all those, it is the last that is not Safe. It is never one of the `barred`.
    """
    now, board = turn.now, turn.board
    if tiles := now.held[player] - barred or (allies and now.of_side(player) - barred):
        return board.first(turn.ground.with_feature(CAPITAL, tiles) or tiles)
    if tiles := now.held[None] - barred:
        return board.first(tiles)
    tiles = now.owners.keys() - barred or now.owners.keys()
    return board.in_order(tiles - turn.ground.safe or tiles)[-1]


def raise_banners(play: Play) -> None:
    """Bring everyone's banners to their allowance."""
    state, per_banner, barred = play.state, play.settings.tiles_per_banner, play.ground.barred()
    marching = set(play.roster.expected(state)) if play.has_banners else set()
    standing = grouped(sorted(state.banners.values()), lambda banner: banner.player)
    mustered: list[Banner] = []
    for player in play.roster.in_order(state.seated):
        allowance, theirs = 0, [banner.number for banner in standing[player]]
        if player in marching:
            from_land = len(play.now.held[player]) // per_banner if per_banner else 0
            allowance = play.settings.banners + from_land + play.earnings.total(player, BANNERS)
            allowance = max(0, min(MOST_BANNERS, allowance))
        mustered += (banner._replace(came_from=None) for banner in standing[player][:allowance])
        if len(theirs) > allowance:
            play.tell(Disbanded(tuple(theirs[allowance:]), allowance), "M1", [player])
        elif len(theirs) < allowance:
            free = (number for number in count(1) if number not in theirs)
            numbers = tuple(islice(free, allowance - len(theirs)))
            home = home_of(play, player, barred)
            mustered += (Banner(player, number, home) for number in numbers)
            play.tell(Raised(numbers, home, allowance), "M1", [player])
    play.closing.note(Mustered(tuple(mustered)))


def fall_back(play: Play, games: Sequence[Game]) -> None:
    """Clear each battle's tile of all but one side, in board order."""
    state, board, side_of = play.state, play.board, play.roster.side_of
    is_revision_1 = play.inputs.revision == 1
    barred = set() if is_revision_1 else play.ground.barred()
    orders = play.inputs.orders(ConquestOrder, "retreat_to")
    on_tile = grouped(state.banners.values(), lambda banner: banner.tile)

    def refuge(player: PlayerId, start: Tile) -> Tile | None:
        """A bordering tile of their side's that they can enter, and that has no enemy banner."""
        friendly = board.neighbours_among(start, play.now.of_side(player)) - barred
        side = side_of[player]
        free = {t for t in friendly if all(side_of[each.player] == side for each in on_tile[t])}
        if len(free) < 2:
            return next(iter(free), None)
        if wished := first_wish(orders[player].retreat_to if player in orders else (), free):
            return wished
        home = home_of(play, player, barred, allies=not is_revision_1)
        return board.first(board.nearest([home], free) or free)

    def clear(tile: Tile, stayer: PlayerId | None, why: Why) -> None:
        """Send back every banner on the tile that is not of the stayer's side."""
        staying = stayer and side_of[stayer]
        leaving = [banner for banner in on_tile[tile] if side_of[banner.player] != staying]
        on_tile[tile] = [banner for banner in on_tile[tile] if side_of[banner.player] == staying]
        for banner in sorted(leaving, key=lambda each: (play.places[each.player], each.number)):
            end = None if why in ("massacred", "scattered") else refuge(banner.player, tile)
            if end:
                on_tile[end].append(banner)
            outcome = FellBack(*banner.key, tile, end)
            play.tell(Withdrew(outcome, why), "M7", [banner.player], outcome)

    deciding = {game.stake: game for game in games if game.pairing}
    lapsed_before = {each.tile for each in state.of(BattleLapsed, state.turn - 1)}
    beaten: Why = "scattered" if play.settings.beaten_banners == "scatter" else "beaten"
    for tile in [each.stake for each in state.pairings if each.is_a_game and each.stake]:
        game = deciding.get(tile)
        with play.closing.because_of(game):
            if game and game.winners:
                clear(tile, game.winners[0], "massacred" if game.is_a_massacre else beaten)
            elif game:
                clear(tile, state.owners[tile], "drawn")
            else:
                play.closing.note(BattleLapsed(tile))
                if tile in lapsed_before:
                    clear(tile, state.owners[tile], "unfought")


def follow_correction(play: Play, corrected: Mapping[tuple[PlayerId, int], Banner]) -> None:
    """Put each banner where a corrected closing left it, unless it was announced to march on.

    The next turn's opening has just been repeated, with the banners as they were at the time.
    """
    before = play.opened.banners
    for key, announced in list(play.state.banners.items()):
        start = announced.came_from or announced.tile
        is_driven_off = key not in corrected and key in before and before[key].tile == start
        tile = corrected[key].tile if key in corrected else start
        if is_driven_off:
            tile = home_of(play, announced.player, play.ground.barred())
        if tile != start:
            banner = announced if announced.came_from else Banner(*key, tile)
            fact = Relocated(banner, is_driven_off)
            play.tell(fact, "M7", [banner.player], BannerPlaced(banner))
