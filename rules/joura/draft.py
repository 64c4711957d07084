"""J2: who holds which tile when the campaign begins."""

from collections.abc import Collection, Iterator

from rules.board import Tile, board_of, place, steps_between
from rules.dice import Dice, roll_off, rolled
from rules.events import Journal
from rules.joura.inputs import JouraInputs, JouraOrder
from rules.joura.state import BoardLaid, JouraState, TileGiven
from rules.joura.terrain import Ground
from rules.problems import Problem
from rules.rows import BoardTile, PlayerId
from rules.table_dice import TableDice
from rules.words import counted, listed, ordinal


def check_draft(inputs: JouraInputs) -> Iterator[Problem]:
    players = [player.id for player in inputs.roster if player.plays_in(1)]
    owned = [row for row in inputs.tiles.values() if row.owner]
    if not owned:
        if len(inputs.tiles) < len(players):
            yield inputs.first_source(BoardTile).error(
                "tile",
                f"{counted(len(inputs.tiles), 'tile')} cannot be shared among {len(players)} "
                "players (J2).",
                "List at least as many tiles on Board as there are players.",
            )
        return
    shares = dict.fromkeys(players, 0)
    for row in owned:
        if row.owner in shares:
            shares[row.owner] += 1
        else:
            yield row.source.error(
                "owner",
                f"{inputs.roster.name(row.owner or '')} owns {row.tile}, but has Last turn 0 (G4).",
                "Give the tile to someone who plays, or clear that Last turn.",
            )
    if len(set(shares.values())) > 1:
        held = (f"{inputs.roster.name(player)} {share}" for player, share in shares.items())
        yield owned[0].source.warning(
            "owner",
            f"The Owners typed on Board give unequal shares: {listed(held, most=12)} (J2).",
            "The board stands as typed. For the job to draft, Owner must be empty at set-up.",
        )
    for order in inputs.orders(JouraOrder, "draft_picks").values():
        yield order.source.warning(
            "draft_picks",
            "These picks are not used, because Owners are typed on Board (J2).",
            "For the job to draft, Owner must be empty at set-up.",
        )


def share_out(
    journal: Journal[JouraState], inputs: JouraInputs, dice: Dice, table: TableDice
) -> None:
    board = BoardLaid({tile: row.owner for tile, row in inputs.tiles.items()})
    if any(board.owners.values()):
        journal.tell("The club drafted at the table: the board stands as typed.", "J2", (), board)
        return
    journal.note(board)
    players = inputs.roster.active(journal.state, 1)
    order = roll_off(
        players,
        lambda player, attempt: dice.roll(
            0, "draft order", player, attempt, count=2, table=table.waiting("draft order", player)
        ),
    )
    for position, (player, rolls) in enumerate(order.items(), 1):
        text = f"{inputs.roster.name(player)} picks {ordinal(position)}: rolled {rolled(rolls)}."
        journal.tell(text, "J2, D3", [player], rolls=rolls)
    _draft(journal, inputs, list(order))


def _draft(journal: Journal[JouraState], inputs: JouraInputs, order: list[PlayerId]) -> None:
    land = _FreeLand(inputs)
    wishes = inputs.orders(JouraOrder, "draft_picks")
    for round_number in range(len(inputs.tiles) // len(order)):
        is_reversed = inputs.settings.draft == "snake" and round_number % 2
        for player in reversed(order) if is_reversed else order:
            picks = wishes[player].draft_picks if player in wishes else ()
            wished = next((tile for tile in picks if tile in land.free), None)
            tile, why = (wished, "from their Draft picks") if wished else land.sensible_pick(player)
            land.take(tile, player)
            text = f"Round {round_number + 1}: {inputs.roster.name(player)} takes {tile}, {why}."
            journal.tell(text, "J2", [player], TileGiven(tile, player), by_job=not wished)
    if land.free:
        journal.tell(f"Left open for good: {listed(land.free)}.", "J2")


class _FreeLand:
    def __init__(self, inputs: JouraInputs) -> None:
        self._board = board_of(tuple(inputs.tiles))
        self._spaceports = Ground(inputs).spaceports
        self._homes: dict[PlayerId, Tile] = {}
        self._outwards: dict[tuple[PlayerId, str], Iterator[Tile]] = {}
        self._borders: dict[PlayerId, dict[Tile, int]] = {}
        self.free = {tile: len(self._board.neighbours[tile]) for tile in inputs.tiles}
        """In reading order, with how many free neighbours each has."""

    def take(self, tile: Tile, player: PlayerId) -> None:
        del self.free[tile]
        self._spaceports.discard(tile)
        self._homes.setdefault(player, tile)
        borders = self._borders.setdefault(player, {})
        for near in self._board.neighbours[tile]:
            if near in self.free:
                self.free[near] -= 1
                borders[near] = borders.get(near, 0) + 1

    def sensible_pick(self, player: PlayerId) -> tuple[Tile, str]:
        """Spaceports, then compact territory."""
        if player not in self._homes:
            if self._spaceports:
                return self._roomiest(sorted(self._spaceports, key=place)), "a spaceport"
            return self._roomiest(list(self.free)), "which has room around it"
        if self._spaceports:
            return self._nearest(player, "spaceport", self._spaceports), "a spaceport"
        borders = {t: shared for t, shared in self._borders[player].items() if t in self.free}
        self._borders[player] = borders
        if borders:
            snuggest = min(borders, key=lambda t: (-borders[t], self._remoteness(player, t)))
            return snuggest, "next to their land"
        return self._nearest(player, "tile", self.free), "the nearest free tile"

    def _nearest(self, player: PlayerId, kind: str, tiles: Collection[Tile]) -> Tile:
        """Tiles only ever leave `tiles`, so each player sorts each kind once."""
        if (player, kind) not in self._outwards:
            outwards = sorted(tiles, key=lambda tile: self._remoteness(player, tile))
            self._outwards[player, kind] = iter(outwards)
        return next(tile for tile in self._outwards[player, kind] if tile in tiles)

    def _remoteness(self, player: PlayerId, tile: Tile) -> tuple[int, tuple[int, int]]:
        return steps_between(self._homes[player], tile), place(tile)

    def _roomiest(self, tiles: list[Tile]) -> Tile:
        return max(tiles, key=self.free.__getitem__)
