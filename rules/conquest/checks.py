"""Whether a club's own tables make sense: errors for those that cannot be played, else warnings."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property

from rules.conquest.bounds import Bounds, Turn
from rules.conquest.earnings import stocks_given
from rules.conquest.inputs import (
    BANNERS,
    CAPITAL,
    CLAIMS,
    PAIRING_METHODS,
    TILES,
    Claim,
    ConquestInputs,
    Earning,
    RollTableRow,
    RuleRow,
    Terrain,
)
from rules.conquest.roll_tables import roll_tables
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.problems import Problem, Source
from rules.rows import Adjustment, DatedSetting, Tile
from rules.territory.draft import is_typed
from rules.words import counted, listed

# Each bounds the work of a closing.
MOST_CLAIM_ROWS = 30
MOST_EARNINGS_DICE = 100_000
MOST_CAPTURE_ROLLS = 10_000
MOST_TABLE_ROLLS = 10_000

_CHANGE_THE_ROW = "Change the row, or delete it."
_NOT_FOR_AN_ARMY = (
    *("group", "worth", "cost", "safe", "price", "output", "entry"),
    *("defender_points", "text"),
)


def check_tables(state: ConquestState, inputs: ConquestInputs) -> list[Problem]:
    """What is wrong with Settings, Earnings, Claims and Terrain, taken together."""
    if not inputs.of(Claim):
        message = "Claims has no row, so no tile could ever be taken (C9)."
        remedy = "Add a tab Claims with a row such as Take: loser's, Where: adjacent."
        return [Source("Claims", 2).error("", message, remedy)]
    if state.phase != "setup":
        return _Tables(inputs, state).problems
    tables = inputs.derived(_Tables)
    return [*tables.problems, *tables.at_setup(inputs)]


class _Tables:
    """The tables, held against the board and against every turn's settings."""

    def __init__(self, inputs: ConquestInputs, state: ConquestState | None = None) -> None:
        """Without a state, the campaign is not yet set up."""
        self._state = state = state or ConquestState()
        self._inputs, self._ground = inputs, Ground(state, inputs)
        self._bounds = Bounds(state, inputs, self._ground)
        self._turns = self._bounds.turns
        self._givers: list[Earning | RollTableRow] = [*inputs.of(Earning), *inputs.of(RollTableRow)]
        self._features = [row for row in inputs.of(Terrain) if not row.army]
        lasting = {row.feature for row in self._features if row.safe and not row.price}
        sites = self._ground.sites.items()
        self._takeable = [tile for tile, site in sites if lasting.isdisjoint(site.features)]
        """All but those that are Safe for good. A Safe building may yet be replaced."""
        self._has_stakes = any(row.is_for_stakes for row in inputs.of(Claim))
        self._spending = [row for row in inputs.of(Claim) if not row.is_for_stakes]
        draws_open = any(turn.settings.drawn_stake == "opens" for turn in self._turns)
        self._opens_tiles = draws_open or any(row.gives == TILES for row in self._givers)
        self._gives_claims = any(self._bounds.purse(turn) for turn in self._turns)
        self.problems = [
            *self._limits(),
            *self._rows_never_in_force(),
            *self._rows_never_the_easiest(),
            *self._earnings(),
            *self._roll_tables(),
            *self._stake_rows(),
            *self._claims_and_their_uses(),
            *self._claim_rows(),
            *self._terrain(),
            *self._settings(),
            *self._order(),
            *self._win_at(),
        ]

    @cached_property
    def _of_the_board(self) -> list[Problem]:
        return [*self._tiles_too_dear(), *self._islands()]

    @cached_property
    def _feature_costs(self) -> dict[Tile, int]:
        return {tile: self._bounds.cost_of_features(tile) for tile in self._takeable}

    def at_setup(self, inputs: ConquestInputs) -> Iterator[Problem]:
        """What can be told only of a board that no turn has changed."""
        yield from self._of_the_board
        given_to = [row.player for row in inputs.of(Adjustment) if row.change == "give tile"]
        starts_full = tiles_drafted(inputs) >= len(inputs.tiles)
        if is_typed(inputs):
            starts_full = all(inputs.tiles[tile].owner for tile in self._takeable)
        if starts_full and all(given_to) and not self._opens_tiles:
            for row in (row for row in inputs.of(Claim) if row.take == "open"):
                message = "This row has nothing to take, as no tile will be open (C9)."
                yield row.source.warning("take", message, _CHANGE_THE_ROW)

    def _limits(self) -> Iterator[Problem]:
        fullest = max(self._turns, key=lambda turn: len(turn.claims))
        if len(fullest.claims) > MOST_CLAIM_ROWS:
            yield fullest.claims[MOST_CLAIM_ROWS].source.error(
                "take",
                f"{len(fullest.claims)} rows of Claims are in force in turn {fullest.number}, "
                f"and the limit is {MOST_CLAIM_ROWS}.",
                "Delete some. Of the rows that allow a tile, only the cheapest is used.",
            )
        yield from self._too_many(
            "times on tables", self._bounds.table_rolls, MOST_TABLE_ROLLS, "Give this row a Most."
        )
        remedy = "Give this row a Most, or roll fewer dice and multiply them, as in 2D6x10."
        yield from self._too_many("dice", self._bounds.dice_for_amounts, MOST_EARNINGS_DICE, remedy)
        richest = max(self._turns, key=self._bounds.capture_rolls)
        if (rolls := self._bounds.capture_rolls(richest)) > MOST_CAPTURE_ROLLS:
            giving = (row for row in richest.gains if row.gives == CLAIMS)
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
        rows = max((turn.earnings for turn in self._turns), key=lambda rows: sum(map(count, rows)))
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

    def _rows_never_the_easiest(self) -> Iterator[Problem]:
        """R5: a row with a From turn was meant to take over, but an easier one goes on."""
        for row in self._inputs.of(Claim) if self._inputs.asks else ():
            turns = [turn for turn in self._turns if row.from_turn and row in turn.claims]
            easier = [[other for other in turn.claims if _is_easier(other, row)] for turn in turns]
            if easier and all(easier):
                rival, first = easier[0][0].source, turns[0].number
                yield row.source.error(
                    "from_turn",
                    f"This row could never apply, as row {rival.row} is easier in its turns (R5).",
                    f"For it to take over, give row {rival.row} the Until turn {first - 1}. "
                    "Otherwise delete it.",
                )

    def _earnings(self) -> Iterator[Problem]:
        has_banners = any(turn.settings.method.has_banners for turn in self._turns)
        for row in self._inputs.of(Earning):
            if row.gives == BANNERS and not has_banners:
                message = "There are no banners to give, since Pairings is not banners (M1)."
                yield row.source.warning("gives", message, "Change Pairings, or delete this row.")
            if row.is_for_a_feature and not self._bounds.tiles_with(row.paid_for):
                message = f"This row is never paid, as {_nowhere(row.paid_for)} (C8)."
                yield row.source.warning("paid_for", message, "Add it under Features on Board.")
            if row.most == 0:
                message = "This row is never paid, as its Most is 0 (C16)."
                yield row.source.warning("most", message, "For no limit, clear the cell.")
            if row.per > 1 and row.occasion == "turn":
                message = "This row is never paid, as Per counts afresh each turn (C16)."
                yield row.source.warning("per", message, "Use From turn and Until turn instead.")

    def _roll_tables(self) -> Iterator[Problem]:
        rolling = [row for row in self._inputs.of(Earning) if row.is_a_table]
        for name, table in roll_tables(self._inputs).items():
            if all(row.gives != name for row in rolling):
                message = f"Nobody ever rolls on {name}, as no row of Earnings gives it (C19)."
                remedy = f"Add a row there such as For: win, Gives: {name}."
                yield table.rows[0].source.warning("table", message, remedy)
        for row in (row for row in rolling if row.occasion == "pairing"):
            settings = [turn.settings for turn in self._turns if row.is_in_force(turn.number)]
            if any(each.has_live_challenges for each in settings):
                message = "With live challenges, no pairing is issued as a turn opens (C16, J14)."
                remedy = "Set Challenges to ahead, or type turn or everyone here."
                yield row.source.error("paid_for", message, remedy)
            elif settings and not any(each.method.is_paired for each in settings):
                message = "This row is never paid, since with free Pairings none is issued (C16)."
                remedy = "For one roll that serves all the turn's games, type everyone."
                yield row.source.warning("paid_for", message, remedy)

    def _stake_rows(self) -> Iterator[Problem]:
        """Attacks and banners fight for stakes, so each of their turns needs a stake row."""
        source, has_any = self._inputs.of(Claim)[0].source, self._has_stakes
        for method in (method for method in PAIRING_METHODS if method.is_for_tiles):
            turns = [turn for turn in self._turns if turn.settings.method == method]
            bare = [t.number for t in turns if not any(row.is_for_stakes for row in t.claims)]
            if not bare:
                continue
            when = f" for {'turns' if bare[1:] else 'turn'} {listed(bare, most=4)}" * has_any
            report = source.error if method.has_banners and not has_any else source.warning
            yield report(
                "cost",
                f"Pairings is {method.name}, but Claims has no stake row{when}, so no tile can "
                f"be won that way ({'M6' if method.has_banners else 'C6'}).",
                "Add a row with stake under Cost.",
            )

    def _claims_and_their_uses(self) -> Iterator[Problem]:
        """Claims that nothing gives, and claims that buy nothing."""
        spending = self._spending
        priced = [row for row in self._bounds.buildings if row.price and row.price.of == CLAIMS]
        needing = [*spending, *(row for row in priced if row.price and row.price.amount)]
        earning = [r for r in self._givers if r.gives == CLAIMS and r.amount.number > 0]
        if needing and not self._gives_claims:
            why = "no player can ever have any" if earning else "nothing on Earnings gives any"
            yield needing[0].source.warning(
                "cost" if spending else "price",
                f"This costs claims, but {why} (C8).",
                "Check the rows of Earnings that give claims, and Most claims on Settings."
                if earning
                else "Add a row there such as For: win, Gives: claims, Amount: 1.",
            )
        if earning and not (spending or priced):
            yield earning[0].source.warning(
                "gives",
                "These claims can buy nothing, as every row of Claims is for stakes (C9).",
                "Add a row to Claims that has a number under Cost, or delete this one.",
            )

    def _claim_rows(self) -> Iterator[Problem]:
        for row in self._inputs.of(Claim):
            turns = [turn for turn in self._turns if row.is_in_force(turn.number)]
            if turns and (fault := self._why_useless(row, turns)):
                field, why = fault
                message = f"This row has nothing to take, as {why} (C9)."
                yield row.source.warning(field, message, _CHANGE_THE_ROW)

    def _why_useless(self, row: Claim, turns: list[Turn]) -> tuple[str, str] | None:
        """The field at fault and the reason, if the row can never allow a tile."""
        roster, bounds = self._inputs.roster, self._bounds
        if not self._takeable:
            return "take", "every tile is Safe"
        if row.holding and not bounds.tiles_with(row.holding):
            return "holding", _nowhere(row.holding)
        if row.where == "beside an ally" and len(roster.sides) == len(roster.side_of):
            return "where", "nobody has an ally"
        if row.needs and all(row.needs > bounds.roll(turn.settings) for turn in turns):
            return "needs", f"no roll of {turns[0].settings.capture_dice} can reach {row.needs}"
        if row.cost == "stake" or not self._gives_claims:
            return None
        richest = self._richest_purse_for(row)
        if not richest:
            who = "a winner has no claims" if row.take == "loser's" else "nobody has claims"
            return "cost", f"{who} to spend on it"
        if row.cost + min(self._feature_costs.values()) > richest:
            return "cost", f"nobody can have more than {counted(int(richest), 'claim')} for it"
        return None

    def _terrain(self) -> Iterator[Problem]:
        richest = max(map(self._bounds.purse, self._turns))
        for row in self._inputs.of(Terrain):
            blank = Terrain(feature=row.feature)
            for field in _NOT_FOR_AN_ARMY if row.army else ():
                if getattr(row, field) != getattr(blank, field):
                    message = "A row with an Army changes only Modifier and Nearby (C12)."
                    remedy = f"Move this to the row for {row.feature} that has no Army."
                    yield row.source.warning(field, message, remedy)
            if row.price and row.price.of == CLAIMS and 0 < richest < row.price.amount:
                yield row.source.warning(
                    "price",
                    f"{row.feature} can never be built, as nobody can have more than "
                    f"{counted(int(richest), 'claim')} to spend at once (C13).",
                    "Lower the Price, or give more claims on Earnings.",
                )

    def _settings(self) -> Iterator[Problem]:
        each_turns = (fault for turn in self._turns for fault in self._idle_settings(turn))
        for field, message, remedy in dict.fromkeys(each_turns):
            yield self._inputs.setting_source(field).warning("value", message, remedy)

    def _idle_settings(self, turn: Turn) -> Iterator[tuple[str, str, str]]:
        """Each setting that cannot do its work in this turn, with why not and a remedy."""
        settings, bounds = turn.settings, self._bounds
        if bounds.buildings and (settings.build_roll or 0) > 6 * settings.dice_count:
            why = f"No roll of {settings.capture_dice} can reach Build roll, {settings.build_roll}"
            yield "build_roll", f"{why} (C13).", "Lower it, or leave it blank."
        with_output = (row.feature for row in self._features if row.output)
        if settings.output_bonus and not any(map(bounds.tiles_with, with_output)):
            why = "Nobody can get the Output bonus, as no tile has any Output (C7)."
            yield "output_bonus", why, "Give a feature an Output on Terrain, or set this to 0."
        if self._state.phase == "setup" and settings.capitals and not bounds.tiles_with(CAPITAL):
            why = "There will be no capitals: with Owners typed, Board must name its own (C3)."
            yield "capitals", why, "Type Capital under Features for each, or set this to no."
        if settings.without_a_stake == "choose" and not self._has_stakes:
            why = "No winner can choose a stake, as Claims has no stake row (C10)."
            yield "without_a_stake", why, "Add a row there with stake under Cost."
        gives_banners = any(row.gives == BANNERS for row in self._givers)
        has_banners = settings.banners or settings.tiles_per_banner or gives_banners
        if settings.method.has_banners and not has_banners:
            yield "banners", "Pairings is banners, but nobody has any (M1).", "Type 1 or more."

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
        reach = [(goal, self._bounds.score(turn)) for goal, turn in last_turn_of.items() if goal]
        tile_worths = {turn.settings.tile_worth for turn in self._turns}
        if reach and len(tile_worths) == 1 and all(goal > most for goal, most in reach):
            goal, most = reach[-1]
            yield self._inputs.setting_source("win_at").warning(
                "value",
                f"Nobody can reach Win at, {goal}: even with the whole map, a side would score "
                f"no more than {int(most)} (C15).",
                "Lower it, or give more score on Earnings.",
            )

    def _tiles_too_dear(self) -> Iterator[Problem]:
        """Tiles that are beyond every purse, under every row that could allow them."""
        purses = [(row, self._richest_purse_for(row)) for row in self._spending]
        to_spare = [(row, purse - int(row.cost)) for row, purse in purses if purse]
        if not (to_spare and self._takeable):
            return
        # Otherwise a tile stays open, or held, until somebody has claimed it.
        may_change = self._has_stakes or self._opens_tiles or not is_typed(self._inputs)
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
        is_founded = self._bounds.founds_capitals and not (capital.safe or capital.price)
        least = capital.cost + min(self._feature_costs.values())
        has_one = any(CAPITAL in site.features for site in self._ground.sites.values())
        if is_founded and not has_one and capital.cost > 0 and least > max(c for _, c in to_spare):
            message = "No purse could ever afford a Capital (C9)."
            yield capital.source.warning("cost", message, remedy)

    def _islands(self) -> Iterator[Problem]:
        """Territories that were left out of Borders, where all others are reached across them."""
        board, inputs = self._inputs.board, self._inputs
        alone = [tile for tile in self._takeable if not board.neighbours[tile]]
        is_a_plain_list = not any(board.neighbours.values())
        needs_no_way = any(row.where == "anywhere" for row in inputs.of(Claim))
        if alone and not (inputs.settings.is_on_hexes or is_a_plain_list or needs_no_way):
            yield inputs.tiles[alone[0]].source.warning(
                "borders",
                f"Nothing borders {listed(alone, 'or', most=12)}, so there is no way there (C1).",
                "Name a neighbour under Borders.",
            )

    def _richest_purse_for(self, row: Claim) -> float:
        turns = (turn for turn in self._turns if row.is_in_force(turn.number))
        purses = (self._bounds.purse(turn, after_a_win=row.take == "loser's") for turn in turns)
        return max(purses, default=0)


def tiles_drafted(inputs: ConquestInputs) -> int:
    """C3: how many tiles the draft shares out."""
    players = sum(player.plays_in(1) for player in inputs.roster) or 1
    each = inputs.settings.starting_tiles
    return players * (len(inputs.tiles) // players if each is None else each)


def _is_easier(one: Claim, other: Claim) -> bool:
    """C9: whether the first applies in place of the second, to every tile and player."""
    ways = {(row.take, row.where, row.holding, row.is_for_stakes) for row in (one, other)}
    if one.conditions or len(ways) > 1:
        return False
    return (one.cost, one.needs or 0) < (other.cost, other.needs or 0)


def _nowhere(feature: str) -> str:
    return f"no tile has {feature}, and it cannot be built"
