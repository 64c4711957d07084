"""M4, M5: the battles that a march brings about, and the armies in them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rules.conquest.armies import Armies, Parts
from rules.conquest.closing import Closing
from rules.conquest.games import Game
from rules.conquest.inputs import ConquestInputs
from rules.conquest.state import Banner, ConquestState
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.words import counted, grouped


class Gathering(NamedTuple):
    """The banners on one tile, and the players who would fight for it."""

    banners: list[Banner]
    players: list[PlayerId]
    """In the order. A holder who defends without a banner is among them."""
    is_a_battle: bool


def players_by_tile(
    banners: Iterable[Banner], state: ConquestState, inputs: ConquestInputs
) -> dict[Tile, Gathering]:
    """Each tile that has banners, in board order."""
    side_of = inputs.roster.side_of
    places = {player: place for place, player in enumerate(state.order)}
    defends = inputs.settings.tiles_defend_themselves
    defenders = set(inputs.roster.expected(state)) if defends else set()
    on_tile = grouped(banners, lambda banner: banner.tile)
    gatherings = {}
    for tile in inputs.board.in_order(on_tile):
        players, holder = {banner.player for banner in on_tile[tile]}, state.owners[tile]
        sides = {side_of[player] for player in players}
        if holder and holder in defenders and sides != {side_of[holder]}:
            players.add(holder)
            sides.add(side_of[holder])
        in_order = sorted(players, key=places.__getitem__)
        gatherings[tile] = Gathering(on_tile[tile], in_order, len(sides) > 1)
    return gatherings


def pair_battles(closing: Closing, armies: Armies) -> None:
    """Issue each battle and each lone attack, in board order."""
    state, side_of = closing.state, closing.inputs.roster.side_of
    gatherings = players_by_tile(state.banners.values(), state, closing.inputs)
    quiet = {tile for tile, gathering in gatherings.items() if not gathering.is_a_battle}
    for tile, (banners, players, is_a_battle) in gatherings.items():
        holder = state.owners[tile]
        invaders = [p for p in players if not holder or side_of[p] != side_of[holder]]
        if not invaders:
            continue
        if is_a_battle:
            beside = map(gatherings.__getitem__, closing.inputs.board.neighbours_among(tile, quiet))
            parts = _banner_parts(players, banners, beside, closing.inputs)
            defender = holder if holder in players else None
            others = [player for player in players if player not in (invaders[0], defender)]
            paired = armies.pair([invaders[0], *others], defender, tile, parts)
        else:
            paired = armies.pair(invaders[:1], None, tile)
        closing.tell(paired, "M4, M5", paired.pairing.players, paired.pairing)


def sides_left_out(
    state: ConquestState, inputs: ConquestInputs, games: Sequence[Game]
) -> Iterator[Problem]:
    """A warning for each game that reports a battle without one of its sides."""
    roster = inputs.roster
    for game in games if state.method.has_banners else ():
        paired = game.pairing.players if game.pairing else ()
        present = {roster.side_of[player] for player in game.players}
        if missing := [player for player in paired if roster.side_of[player] not in present]:
            yield game.rows[0].source.warning(
                "opponent",
                f"This settles the battle for {game.stake}, but leaves out "
                f"{roster.listed(missing)} (M4).",
                "If they took part, add them under Opponent.",
            )


def _banner_parts(
    players: Sequence[PlayerId],
    on_tile: Sequence[Banner],
    beside: Iterable[Gathering],
    inputs: ConquestInputs,
) -> dict[PlayerId, Parts]:
    """What each army gets for support and for being fortified. `beside` have no battle."""
    settings, side_of = inputs.settings, inputs.roster.side_of
    own = Counter(banner.player for banner in on_tile)
    fortified = {banner.player for banner in on_tile if banner.fortified}
    reserves: Counter[str] = Counter()
    for gathering in beside:
        reserves[side_of[gathering.players[0]]] += len(gathering.banners)

    def parts(player: PlayerId) -> Parts:
        supporters = max(0, own[player] - 1) + reserves[side_of[player]]
        each: Parts = {
            f"{counted(supporters, 'banner')} in support": settings.support_points * supporters,
            "being fortified": settings.fortify_points if player in fortified else 0,
        }
        return {reason: points for reason, points in each.items() if points}

    return {player: parts(player) for player in players}
