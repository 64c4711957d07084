"""Clubs with random rule tables and settings, and the rows that they might type."""

from dataclasses import replace
from random import Random

from rules.conquest.inputs import EVERYONE, FORTIFY, HOLD
from rules.conquest.tables import FITTING, Amount, Condition
from rules.conquest.tallies import Award
from rules.hexagons import hexagon
from rules.rows import EVERY_TURN, PASS, BoardTile, Quantity
from tests.rules.conquest.positions import (
    before_setup,
    claim,
    earning,
    faces_for,
    feature,
    from_turn,
    game,
    order,
    quantity,
    recruit,
    result,
    rolls_on,
)
from tests.rules.play import adjustment, table_roll

FEATURES = ["Bog", "Capital", "City", "Fort", "Keep", "Mine"]
WHERES = ["adjacent", "beside an ally", "within 2", "nearest", "anywhere"]
GIFTS = ["gold", "score", "claims", "army points", "banners", "tiles"]
TALLIES = {"Kills": "Results", "Score": "Results", "Painted": "Orders"}
ROLLS = [[None], [None] * 3, [(2, 6), (7, 12), (5, 9)], [(11, 36), (41, 66), (11, 66)]]
SETTINGS = {
    "pairings": ["free", "challenges", "attacks", "banners"],
    "challenges": ["ahead", "ahead", "live"],
    "games_per_turn": [1, 2],
    "challenge_order": ["fewest tiles", "most tiles", "most wins", "fewest gold"],
    "unplayed_game": ["lapses", "draw", "challenger wins", "defender wins", "roll off"],
    "idle_turns": [None, None, 1],
    "sides_share_land": [False, True],
    "reach": ["live", "turn start"],
    "most_games": [None, None, 2],
    "bonus_percent_per_tile": [0, 2.5],
    "output_bonus": [0, 50],
    "capture_dice": ["2D6", "D6"],
    "doubles_decide": [False, True],
    "drawn_stake": ["stays", "opens"],
    "without_a_stake": ["nothing", "choose"],
    "claims_are_spent": ["game by game", "pooled"],
    "most_claims": [None, None, 3],
    "open_tiles_first": [False, True],
    "further_attempt_modifier": [0, -1, 1],
    "own_neighbour_modifier": [0, 1, -1],
    "holder_neighbour_modifier": [0, -1],
    "massacre_modifier": [0, 2],
    "concession_modifier": [0, 1],
    "build_roll": [None, 5],
    "captured_buildings": ["stay", "razed"],
    "tile_worth": [1, 2],
    "win_at": [None, None, None, 25],
    "must_have_played_everyone": [False, True],
    "banners": [1, 2],
    "tiles_per_banner": [None, 2],
    "without_an_order": ["hold", "advance"],
    "move": [1, 3, "D3", "2D6"],
    "tiles_defend_themselves": [False, True],
    "support_points": [0, 100],
    "fortify_points": [0, 100],
    "beaten_banners": ["fall back", "scatter"],
}


class RandomClub:
    """Everything about it follows from its seed."""

    def __init__(self, seed):
        self.chance = chance = Random(seed)
        self.names = [
            "Ann",
            "Eve",
            *chance.sample(["Bob", "Cat", "Fay", "Kim"], chance.randint(0, 4)),
        ]
        settings = {name: chance.choice(values) for name, values in SETTINGS.items()}
        kind = chance.choice(["hexes", "territories", "plain list"])
        board = self._board(kind)
        self.tiles = [row.tile for row in board]
        changing = ["pairings", *chance.sample(list(SETTINGS), 3)]
        dated = [
            from_turn(chance.randint(2, 4), **{name: chance.choice(SETTINGS[name])})
            for name in changing
        ]
        has_live_challenges = "live" in (settings["challenges"], *(row.value for row in dated))
        self.campaign = before_setup(
            board,
            *(*dated, *self._terrain(), *self._earnings(), *self._claims()),
            *(self._own_rules(has_live_challenges) if seed % 3 else ()),
            players=" ".join(self.names),
            key=str(seed),
            turns=4,
            map="hexes" if kind == "hexes" else "territories",
            starting_tiles=chance.choice([None, 0, 1, 2]),
            capitals=self._now_and_then(2),
            **settings,
        )
        for name in self.names:
            self.campaign.edit(name, army=chance.choice(["", "Orks"]))
        self._delete_rows_that_never_apply()

    def _delete_rows_that_never_apply(self):
        """As R5's remedy says to."""
        dead = {p.row for p in self.campaign.errors() if "could never apply" in p.message}
        setup = enumerate(self.campaign.setup, 1)
        self.campaign.setup = [row for number, row in setup if number not in dead]

    def comings_and_goings(self):
        """Now and then someone joins, or leaves, perhaps before the open turn's games."""
        turn = self.campaign.state.turn
        if "Lee" not in self.names and self._now_and_then(5):
            self.names.append("Lee")
            self.campaign.add(recruit("Lee"))
        if turn and self._now_and_then(6):
            self.campaign.edit(
                self.chance.choice(self.names), last_turn=turn - self.chance.randint(0, 1)
            )

    def rows(self):
        """For the open turn, less those that have an error."""
        rows = [*self._games(), *self._orders(), *self._adjustments()]
        while faulty := {
            problem.row for problem in self.campaign.errors(*rows) if problem.tab == "Turns"
        }:
            rows = [row for number, row in enumerate(rows, 1) if number not in faulty]
        return rows

    def _now_and_then(self, one_in):
        return self.chance.randrange(one_in) == 0

    def _some(self, choices, most):
        return self.chance.sample(choices, self.chance.randint(0, min(most, len(choices))))

    def _board(self, kind):
        chance, is_typed = self.chance, self._now_and_then(2)
        names = chance.sample(list(hexagon(2)), 15) if kind == "hexes" else list("ZYXWVUTSRQPONM")
        return [
            BoardTile(
                tile=name,
                features=tuple(self._some(FEATURES, 2)),
                owner=chance.choice([None, *self.names]) if is_typed else None,
                borders=tuple(self._some(names, 3)) if kind == "territories" else (),
            )
            for name in names
        ]

    def _terrain(self):
        pick = self.chance.choice
        for name in FEATURES:
            yield feature(
                name,
                pick(["", "", "1 claims", "3 gold"]),
                modifier=pick([None, -2, -1, 1]),
                group=pick(["", "works"]),
                nearby=pick([None, None, None, -1]),
                worth=pick([None, None, 0, 3]),
                cost=pick([0, 0, 0, 1, -1]),
                safe=name == "Keep" and pick([False, True]),
                output=pick([0, 1]),
                defender_points=pick([None, Amount(50), Amount(2.5, is_percent=True)]),
                entry=pick([None, None, None, 4, 4, 7]),
            )
        yield feature("Fort", army="Orks", modifier=pick([None, -3]), nearby=pick([None, 0, -2]))

    def _in_force(self):
        return self.chance.choice([{}, {}, {}, {"from_turn": 2}, {"until_turn": 2}])

    def _earnings(self):
        pick = self.chance.choice
        yield earning("win", "claims", pick([1, 3]))
        yield earning("turn", "gold", 2)
        for _ in range(5):
            paid_for = pick(["win", "win by 5", "draw", "loss", "capture", "turn", "tile", "Mine"])
            gifts = ["gold", "score"] + ["claims"] * (paid_for != "capture")
            gives = pick(gifts + ["army points", "banners"] * (paid_for in ("turn", "Mine")))
            dice = pick([0, 0, 1, 2]) if gives in ("gold", "score") else 0
            yield earning(paid_for, gives, Amount(pick([-1, 1, 2]), dice=dice), **self._in_force())

    def _own_rules(self, has_live_challenges):
        """Rows for every occasion, with any conditions that fit; their tables; and awards."""
        pick = self.chance.choice
        occasions = ["game", "win", "loss", "capture", "turn", "tile", "Mine", *TALLIES]
        tables = {"everyone": "Luck", "pairing": "Mission", "capture": "Finds", "Mine": "Finds"}
        for paid_for in [*self._some(occasions, 6), *self._some(list(tables), 4)]:
            if paid_for == "pairing" and has_live_challenges:
                continue
            row = earning(paid_for, *self._gift(GIFTS), tally_on=TALLIES.get(paid_for, ""))
            if paid_for in ("everyone", "pairing") or self._now_and_then(2):
                name = tables.get(paid_for, "Luck")
                row = rolls_on(paid_for, name, pick([1, 1, 2]), tally_on=row.tally_on)
            if paid_for != "everyone":
                counting = {"per": pick([1, 1, 1, 2]), "most": pick([None, None, 1, 2])}
                row = replace(row, conditions=self._conditions(row.occasion), **counting)
            yield replace(row, **self._in_force())
        for cost in (1, "stake"):
            take = pick(["open", "enemy's", "loser's"])
            yield claim(take, pick(WHERES), cost=cost, conditions=self._conditions("claim"))
        yield from self._table("Luck", GIFTS)
        yield from self._table("Mission", ["gold", "score", "army points", "tiles"])
        yield from self._table("Finds", [*GIFTS, *FEATURES])
        for most in self._some(["tiles", "games", "wins", "captures", "gold"], 3):
            yield Award(title=f"Most {most}", most=most)

    def _gift(self, choices):
        pick = self.chance.choice
        gives = pick(choices)
        if gives in ("gold", "score"):
            return gives, Amount(pick([-1, 1, 2]), dice=pick([0, 0, 1]))
        if gives == "army points":
            return gives, pick([Amount(-900), Amount(100), Amount(0.3, is_percent=True)])
        return gives, Amount(-1 if gives == "tiles" else pick([-1, 1, 2]))

    def _table(self, name, gifts):
        spans = self.chance.choice(ROLLS)
        for number, span in enumerate(spans):
            gives, amount = self._gift(gifts)
            cells = {"roll": span, "is_a_feature": gives in FEATURES, "text": "So it goes."}
            yield result(name, self.chance.choice(["", f"Result {number}"]), gives, amount, **cells)

    def _conditions(self, row_is_for):
        pick = self.chance.choice
        words = {"army": "Orks", "side": "Red", "stock": "gold", "holds": "City", "feature": "Fort"}
        return tuple(
            Condition(
                test,
                words.get(test.removeprefix("against "), ""),
                **{"most" if test == "first games" else pick(["least", "most"]): pick([1, 3])},
                is_negated=self._now_and_then(3),
            )
            for test in self._some(FITTING[row_is_for], 2)
        )

    def _claims(self):
        pick = self.chance.choice
        for cost in ("stake", "stake", pick([0, 1, 2]), 1, pick([1, "stake"])):
            yield claim(
                pick(["open", "enemy's", "loser's"]),
                pick(WHERES),
                holding=pick(["", "", "", "City"]),
                needs=pick([None, None, 4, 6, 8]),
                cost=cost,
                **self._in_force(),
            )

    def _games(self):
        state, chance = self.campaign.state, self.chance
        meetings = [
            (p.players, p.stake)
            for p in state.pairings
            if p.is_a_game and not self._now_and_then(4)
        ]
        for _ in range(3 if state.is_running else 0):
            players = chance.sample(self.names, min(len(self.names), chance.choice([2, 2, 3])))
            meetings.append(
                (players, chance.choice([None, None, PASS, *chance.sample(self.tiles, 3)]))
            )
        for (one, *others), tile in meetings:
            scores = {"score": chance.randrange(9), "opponent_score": chance.randrange(9)}
            yield game(
                one,
                " ".join(others),
                chance.choice(["", "draw", one, one, others[-1]]),
                " ".join(self._some([*self.tiles, PASS], 3)),
                stake=tile,
                game=chance.choice([1, 1, 2]),
                dice=tuple(self._some([1, 2, 5, 6, 6], 3)) if self._now_and_then(4) else (),
                massacre=self._now_and_then(4) or None,
                conceded=self._now_and_then(4) or None,
                tallies=(("Kills", chance.randrange(4)),),
                **(scores if self._now_and_then(2) else {}),
            )

    def _orders(self):
        chance, state = self.chance, self.campaign.state
        for name in self.names:
            own = [tile for tile, owner in state.owners.items() if owner == name]
            lists = ("targets", "attack_next", "retreat_to", "give_up")
            row = order(
                name,
                **{field: " ".join(self._some(self.tiles, 4)) for field in lists},
                challenge_next=" ".join(self._some(self.names, 1)),
                banner=chance.choice([1, 2]),
                move_to=chance.choice([None, HOLD, FORTIFY, *chance.sample(self.tiles, 3)]),
            )
            yield from self._some([row, replace(row, turn=EVERY_TURN)], 1)
            for tile in self._some([*own, *own, chance.choice(self.tiles)], 2):
                yield order(name, build=chance.choice(FEATURES), build_on=tile)
            if self._now_and_then(5):
                yield order(name, spend=quantity("3 gold"), spend_on="spies")
            if self._now_and_then(3):
                yield order(name, tallies=(("Painted", chance.randrange(4)),))
            if self._now_and_then(8):
                yield faces_for("Luck", name, 1, 1, 1, 1, 1, 1, opens=True, also_closes=True)
            if self._now_and_then(8):
                yield table_roll(chance.choice(["capture", "build", "entry"]), name, 6, 1, 3)

    def _adjustments(self):
        pick = self.chance.choice
        if self._now_and_then(4):
            yield adjustment("give tile", pick([None, *self.names]), pick(self.tiles))
        if self._now_and_then(4):
            yield adjustment("add", pick(self.names), quantity("-4 gold"))
        if self._now_and_then(4):
            gift = Quantity(pick([-1, 2]), pick(["gold", "claims", "army points", "banners"]))
            group = pick([(EVERYONE,), ("Red",), ("Ann", "Eve")])
            yield replace(adjustment("add", None, gift), group=group)
        if self._now_and_then(4):
            change = pick(["add feature", "remove feature"])
            yield adjustment(change, None, (pick(FEATURES), pick(self.tiles)))
        if self._now_and_then(4):
            yield adjustment("move banner", pick(self.names), (pick([1, 2]), pick(self.tiles)))
