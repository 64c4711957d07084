"""Whether Earnings, Claims and Terrain make sense, with each other, the board and the settings."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache, cached_property

from rules.conquest.bounds import Bounds
from rules.conquest.inputs import CAPITAL, CLAIMS, TILES
from rules.conquest.position import Position
from rules.conquest.tables import Claim, Earning, Giver, RuleRow, Terrain, stocks_given
from rules.problems import Problem
from rules.rows import Adjustment, DatedSetting, Tile
from rules.territory.draft import is_typed
from rules.words import counted, listed

# Each bounds the work of a closing.
MOST_CLAIM_ROWS = 30
MOST_EARNINGS_DICE = 100_000
MOST_CAPTURE_ROLLS = 10_000
MOST_TABLE_ROLLS = 10_000

_FOR_AN_ARMY = ("source", "feature", "army", "modifier", "nearby", "icon", "was")


class Tables(Bounds):
    """The tables, held against the board and against every turn's settings."""

    def __init__(self, today: Position) -> None:
        super().__init__(today)
        self._turns, self._claims = today.every_turn, today.inputs.of(Claim)
        self._spending = [row for row in self._claims if not row.is_for_stakes]
        self._features = [row for row in today.inputs.of(Terrain) if not row.army]
        lasting = {row.feature for row in self._features if row.safe and not row.price}
        sites = self._ground.sites.items()
        self._takeable = [tile for tile, site in sites if lasting.isdisjoint(site.features)]
        """All but those that are Safe for good. A Safe building may yet be replaced."""
        self._richest_purse = max(map(self.purse, self._turns))

    def __iter__(self) -> Iterator[Problem]:
        """Errors for what cannot be played, and warnings for what cannot work."""
        yield from self._limits()
        yield from self._rows_never_in_force()
        yield from self._earnings()
        yield from self._claims_and_their_uses()
        yield from self._claim_rows()
        yield from self._terrain()
        yield from self._order()
        yield from self._win_at()
        if self._today.state.phase == "setup":
            yield from self._first_map()

    @cached_property
    def _feature_costs(self) -> dict[Tile, int]:
        return {tile: self.cost_of_features(tile) for tile in self._takeable}

    def _limits(self) -> Iterator[Problem]:
        fullest = max(self._turns, key=lambda turn: len(turn.claims_in_force))
        if len(rows := fullest.claims_in_force) > MOST_CLAIM_ROWS:
            yield rows[MOST_CLAIM_ROWS].source.error(
                "take",
                f"{len(rows)} rows of Claims are in force in turn {fullest.state.turn}, "
                f"and the limit is {MOST_CLAIM_ROWS}.",
                "Delete some. Of the rows that allow a tile, only the cheapest is used.",
            )
        remedy = "Give this row a Most."
        yield from self._too_many("times on tables", self.table_rolls, MOST_TABLE_ROLLS, remedy)
        remedy = "Give this row a Most, or roll fewer dice and multiply them, as in 2D6x10."
        yield from self._too_many("dice", self.dice_for_amounts, MOST_EARNINGS_DICE, remedy)
        richest = max(self._turns, key=self.capture_rolls)
        if (rolls := self.capture_rolls(richest)) > MOST_CAPTURE_ROLLS:
            giving = self.gains(richest, CLAIMS)
            yield max(giving, key=lambda row: row.amount.number).source.error(
                "amount",
                f"So many claims could call for {rolls:,} capture rolls in one turn, and the limit "
                f"is {MOST_CAPTURE_ROLLS:,}.",
                "Give fewer claims, or set Most claims on Settings.",
            )

    def _too_many(
        self, what: str, count: Callable[[Earning], int], limit: int, remedy: str
    ) -> Iterator[Problem]:
        """An error on the row that calls for most, if some turn's rows call for too many."""
        count = cache(count)
        rows = max((t.earning_rows for t in self._turns), key=lambda rows: sum(map(count, rows)))
        if (total := sum(map(count, rows))) > limit:
            worst = max(rows, key=count)
            figures = f"With the figures for {worst.paid_for} so far, " if worst.tally_on else ""
            yield worst.source.error(
                "amount",
                f"{figures}Earnings could roll {total:,} {what} in one turn, and the limit is "
                f"{limit:,}.",
                f"{remedy} If a figure is a slip, mend it." if worst.tally_on else remedy,
            )

    def _rows_never_in_force(self) -> Iterator[Problem]:
        for row in self._inputs.of(RuleRow):
            first = row.from_turn or 1
            if not row.is_in_force(first):
                field, why = "until_turn", f"it ends before turn {first}"
            elif first > len(self._turns):
                field, why = "from_turn", f"the campaign ends with turn {len(self._turns)}"
            else:
                continue
            message = f"This row is never in force, as {why}."
            yield row.source.warning(field, message, "Mend its turns, or delete it.")

    def _earnings(self) -> Iterator[Problem]:
        for row in self._inputs.of(Earning):
            if row.is_for_a_feature and not self.tiles_with(row.paid_for):
                message = f"This row is never paid, as {_nowhere(row.paid_for)} (C8)."
                yield row.source.warning("paid_for", message, "Add it under Features on Board.")
            if row.most == 0:
                message = "This row is never paid, as its Most is 0 (C16)."
                yield row.source.warning("most", message, "For no limit, clear the cell.")
            if row.per > 1 and row.occasion == "turn":
                message = "This row is never paid, as Per counts afresh each turn (C16)."
                yield row.source.warning("per", message, "Use From turn and Until turn instead.")

    def _claims_and_their_uses(self) -> Iterator[Problem]:
        """Claims that nothing gives, and claims that buy nothing."""
        spending = self._spending
        priced = [row for row in self._today.buildings if row.price and row.price.of == CLAIMS]
        needing = [*spending, *(row for row in priced if row.price and row.price.amount)]
        earning = [r for r in self._inputs.of(Giver) if r.gives == CLAIMS and r.amount.number > 0]
        if needing and not self._richest_purse:
            why = "nothing on Earnings gives any"
            remedy = "Add a row there such as For: win, Gives: claims, Amount: 1."
            if earning:
                why = "no player can ever have any"
                remedy = "Check the rows of Earnings that give claims, and Most claims on Settings."
            message = f"This costs claims, but {why} (C8)."
            yield needing[0].source.warning("cost" if spending else "price", message, remedy)
        if earning and not (spending or priced):
            message = "These claims can buy nothing, as every row of Claims is for stakes (C9)."
            remedy = "Add a row to Claims that has a number under Cost, or delete this one."
            yield earning[0].source.warning("gives", message, remedy)

    def _claim_rows(self) -> Iterator[Problem]:
        for row in self._claims:
            if not (turns := self._turns_of(row)):
                continue
            if fault := self._why_useless(row, turns):
                yield _nothing_to_take(row, *fault)
            # R5: a row with a From turn was meant to take over, but an easier one may go on.
            easier = [[each for each in t.claims_in_force if _is_easier(each, row)] for t in turns]
            if row.from_turn and self._inputs.asks and all(easier):
                rival, until = easier[0][0].source.row, turns[0].state.turn - 1
                yield row.source.error(
                    "from_turn",
                    f"This row could never apply, as row {rival} is easier in its turns (R5).",
                    f"For it to take over, give row {rival} the Until turn {until}. "
                    "Otherwise delete it.",
                )

    def _why_useless(self, row: Claim, turns: list[Position]) -> tuple[str, str] | None:
        """The field at fault and the reason, if the row can never allow a tile."""
        if not self._takeable:
            return "take", "every tile is Safe"
        if row.holding and not self.tiles_with(row.holding):
            return "holding", _nowhere(row.holding)
        if row.where == "beside an ally" and not self._today.roster.has_teams:
            return "where", "nobody has an ally"
        if row.needs and row.needs > max(map(self.roll, turns)):
            return "needs", f"no roll of {turns[0].settings.capture_dice} can reach {row.needs}"
        if row.cost == "stake" or not self._richest_purse:
            return None
        richest = self._richest_purse_for(row)
        if not richest:
            who = "a winner has no claims" if row.take == "loser's" else "nobody has claims"
            return "cost", f"{who} to spend on it"
        if row.cost + min(self._feature_costs.values()) > richest:
            return "cost", f"nobody can have more than {counted(int(richest), 'claim')} for it"
        return None

    def _terrain(self) -> Iterator[Problem]:
        richest = self._richest_purse
        for row in self._inputs.of(Terrain):
            for field in fields(row) if row.army else ():
                if field.name not in _FOR_AN_ARMY and getattr(row, field.name) != field.default:
                    message = "A row with an Army changes only Modifier and Nearby (C12)."
                    remedy = f"Move this to the row for {row.feature} that has no Army."
                    yield row.source.warning(field.name, message, remedy)
            if row.price and row.price.of == CLAIMS and 0 < richest < row.price.amount:
                yield row.source.warning(
                    "price",
                    f"{row.feature} can never be built, as nobody can have more than "
                    f"{counted(int(richest), 'claim')} to spend at once (C13).",
                    "Lower the Price, or give more claims on Earnings.",
                )
        with_output = (row.feature for row in self._features if row.output)
        has_a_bonus = any(turn.settings.output_bonus for turn in self._turns)
        if has_a_bonus and not any(map(self.tiles_with, with_output)):
            message = "Nobody can get the Output bonus, as no tile has any Output (C7)."
            remedy = "Give a feature an Output on Terrain, or set this to 0."
            yield self._today.warning("output_bonus", message, remedy)

    def _order(self) -> Iterator[Problem]:
        """C4: an error for each Challenge order that goes by a stock that nothing gives."""
        inputs, known = self._inputs, ["tiles", "wins", *stocks_given(self._inputs)]
        undated = inputs.undated_settings or inputs.settings
        orders = [(undated.challenge_order, inputs.setting_source("challenge_order"))]
        dated = (row for row in inputs.of(DatedSetting) if row.setting == "challenge_order")
        for order, source in [*orders, *((row.value, row.source) for row in dated)]:
            direction, _, word = order.partition(" ")
            if word not in known:
                from difflib import get_close_matches

                meant = get_close_matches(word, known, n=1)
                choices = listed((f"{direction} {each}" for each in meant or known), "or", most=8)
                remedy = f"Did you mean {choices}?" if meant else f"Type {choices}."
                yield source.error("value", f'Nothing on Earnings gives "{word}" (C4).', remedy)

    def _win_at(self) -> Iterator[Problem]:
        last_turn_of = {turn.settings.win_at: turn for turn in self._turns}
        reach = [(goal, self.score(turn)) for goal, turn in last_turn_of.items() if goal]
        tile_worths = {turn.settings.tile_worth for turn in self._turns}
        if reach and len(tile_worths) == 1 and all(goal > most for goal, most in reach):
            goal, most = reach[-1]
            message = (
                f"Nobody can reach Win at, {goal}: even with the whole map, a side would score "
                f"no more than {int(most)} (C15)."
            )
            remedy = "Lower it, or give more score on Earnings."
            yield self._today.warning("win_at", message, remedy)

    def _first_map(self) -> Iterator[Problem]:
        """What can be told only of a board that no turn has changed."""
        inputs, board, turns = self._inputs, self._today.board, self._turns
        draws_open = any(turn.settings.drawn_stake == "opens" for turn in turns)
        opens_tiles = draws_open or any(row.gives == TILES for row in inputs.of(Giver))
        # Otherwise a tile stays open, or held, until somebody has claimed it.
        may_change = opens_tiles or len(self._spending) < len(self._claims) or not is_typed(inputs)
        yield from self._tiles_too_dear(may_change=may_change)

        if any(turn.settings.capitals for turn in turns) and not self.tiles_with(CAPITAL):
            message = "There will be no capitals: with Owners typed, Board must name its own (C3)."
            remedy = "Type Capital under Features for each, or set this to no."
            yield self._today.warning("capitals", message, remedy)

        alone = [tile for tile in self._takeable if not board.neighbours[tile]]
        has_borders = any(board.neighbours.values()) and not inputs.settings.is_on_hexes
        if alone and has_borders and all(row.where != "anywhere" for row in self._claims):
            tiles = listed(alone, "or", most=12)
            message = f"Nothing borders {tiles}, so there is no way there (C1)."
            source = inputs.tiles[alone[0]].source
            yield source.warning("borders", message, "Name a neighbour under Borders.")

        given_to = [row.player for row in inputs.of(Adjustment) if row.change == "give tile"]
        starts_full = tiles_drafted(self._today) >= len(inputs.tiles)
        if is_typed(inputs):
            starts_full = all(inputs.tiles[tile].owner for tile in self._takeable)
        if starts_full and all(given_to) and not opens_tiles:
            for row in (row for row in self._claims if row.take == "open"):
                yield _nothing_to_take(row, "take", "no tile will be open")

    def _tiles_too_dear(self, *, may_change: bool) -> Iterator[Problem]:
        """Tiles that are beyond every purse, under every row that could allow them."""
        purses = [(row, self._richest_purse_for(row)) for row in self._spending]
        to_spare = [(row, purse - int(row.cost)) for row, purse in purses if purse]
        if not (to_spare and self._takeable):
            return
        too_dear = []
        for tile, cost in self._feature_costs.items():
            is_open = self._inputs.tiles[tile].owner is None
            spare = [n for row, n in to_spare if may_change or (row.take == "open") == is_open]
            if spare and cost > max(spare):
                too_dear.append(tile)
        remedy = "Lower the Cost on Terrain or Claims, or give more claims on Earnings."
        if too_dear:
            message = f"No purse could ever afford {listed(too_dear, 'or', most=12)} (C9)."
            yield self._inputs.tiles[too_dear[0]].source.warning("features", message, remedy)

        capital = self._ground.row(CAPITAL)
        is_founded = self.capitals and not (capital.safe or capital.price)
        least = capital.cost + min(self._feature_costs.values())
        has_one = self._ground.with_feature(CAPITAL, self._ground.sites)
        if is_founded and not has_one and capital.cost > 0 and least > max(c for _, c in to_spare):
            message = "No purse could ever afford a Capital (C9)."
            yield capital.source.warning("cost", message, remedy)

    def _turns_of(self, row: Claim) -> list[Position]:
        return [turn for turn in self._turns if row.is_in_force(turn.state.turn)]

    def _richest_purse_for(self, row: Claim) -> float:
        after_a_win = row.take == "loser's"
        purses = (self.purse(turn, after_a_win=after_a_win) for turn in self._turns_of(row))
        return max(purses, default=0)


def tiles_drafted(turn: Position) -> int:
    """C3: how many tiles the draft shares out."""
    players = sum(player.plays_in(1) for player in turn.roster) or 1
    each = turn.settings.starting_tiles
    return players * (len(turn.board.tiles) // players if each is None else each)


def _is_easier(one: Claim, other: Claim) -> bool:
    """C9: whether the first applies in place of the second, to every tile and player."""
    ways = {(row.take, row.where, row.holding, row.is_for_stakes) for row in (one, other)}
    if one.conditions or len(ways) > 1:
        return False
    return (one.cost, one.needs or 0) < (other.cost, other.needs or 0)


def _nowhere(feature: str) -> str:
    return f"no tile has {feature}, and it cannot be built"


def _nothing_to_take(row: Claim, field: str, why: str) -> Problem:
    message = f"This row has nothing to take, as {why} (C9)."
    return row.source.warning(field, message, "Change the row, or delete it.")
