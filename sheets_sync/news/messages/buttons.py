"""Buttons that report a game or give an order by mail. Sending one unchanged is enough."""

from collections.abc import Container, Sequence

from rules.inputs import Roster
from rules.rows import DRAW, GameRow, Order, PlayerId
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.codes import Cells, Codes
from sheets_sync.news.messages.mailing import NOTHING, Button, Menu, Section
from sheets_sync.reading.replies import stake_of, tab_of
from sheets_sync.record.entries import MailedGame
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.views import Choice, Option
from sheets_sync.schema.declarations import TabSchema

_MOST_OPPONENTS = 12
_MOST_OPTIONS = 20
_MOST_ORDER_BUTTONS = 90  # Gmail clips a letter at 102 kB


def possible_results(
    roster: Roster, player: PlayerId, players: Sequence[PlayerId]
) -> dict[str, list[PlayerId]]:
    """The winners in each way that a player's game can end, by the label of its button."""
    own, *others = roster.teams_for(player, players)
    defeats = {f"{roster.listed(team)} won" if others[1:] else "I lost": team for team in others}
    return {"I won": own, **defeats, "Draw": [DRAW]}


class MailButtons:
    """One player's mailto buttons, for the turn of `codes`."""

    def __init__(self, campaign: Campaign, codes: Codes, player: PlayerId) -> None:
        self._campaign, self._codes, self._player = campaign, codes, player
        self._roster, self._views = campaign.inputs.roster, campaign.views
        self._results = tab_of(campaign.parsed, GameRow)
        self._stake_fields = [c.field for c in self._results.columns if c.is_the_stake]

    def results(self, fixture: Fixture, game: int | None = None) -> list[Button]:
        """I won, I lost and Draw. Without `game`, the player can fill in a rematch's number."""
        cells, names = self._naming(fixture, game), self._roster.listed
        fields = [*self._views.beyond_the_result(self._player, fixture), "notes"]
        if self._campaign.inputs.settings.table_dice:
            fields.append("dice")
        if game is None:
            fields.append("game")
        for_a_draw = [c.field for c in self._results.columns if not c.needs_a_winner]
        enemies, buttons = names(cells["opponent"]), []
        wordings = {"I won": f"I beat {enemies}", "Draw": f"I drew with {enemies}"}
        for label, winners in possible_results(self._roster, self._player, fixture.players).items():
            body = _body(self._results, [f for f in fields if label != "Draw" or f in for_a_draw])
            words = wordings.get(label) or f"I lost to {names(winners)}"
            buttons.append(self._button(label, f": {words}", cells | {"winner": winners[:1]}, body))
        return buttons

    def correction(self, game: MailedGame, label: str, winner: str) -> Button:
        """A button that gives a reported game this Winner."""
        fixture = Fixture(game.players, stake=stake_of(game, self._campaign.parsed))
        cells = self._naming(fixture, game.game)
        words = f", my game with {self._roster.listed(cells['opponent'])}: {label}"
        return self._button(label, words, cells | {"winner": [winner]})

    def free_games(self, apart_from: Container[PlayerId]) -> Section:
        """The results of a game against each enemy, where players arrange their own."""
        player, enemies = self._player, self._views.free_opponents(self._player)
        if not enemies:
            return NOTHING
        shown = [enemy for enemy in enemies if enemy not in apart_from][:_MOST_OPPONENTS]
        menus = [
            Menu(f"Against {self._roster.name(enemy)}", self.results(Fixture((player, enemy))))
            for enemy in shown
        ]
        fields = self._views.beyond_the_result(player, Fixture((player, enemies[0])))
        body = _body(self._results, ["opponent", "winner", *fields, "game", "notes"], must=True)
        anyone = Menu("Against anyone else", [self._button("Report a game", ": my game", {}, body)])
        return Section("Report a game", menus=[*menus, anyone], is_boxed=True)

    def challenges(self, enemies: Sequence[PlayerId]) -> Section:
        """J14: a live challenge to each of these."""
        buttons = []
        for enemy in enemies[:_MOST_OPTIONS]:
            fields = self._views.beyond_the_result(self._player, Fixture((self._player, enemy)))
            body = _body(self._results, [field for field in fields if field in self._stake_fields])
            name = self._roster.name(enemy)
            buttons.append(self._button(name, f": I challenge {name}", {"opponent": enemy}, body))
        return Section("", menus=[Menu("Whom to challenge", buttons)])

    def orders(self) -> Section:
        """All that the player could order, or as much as a letter has room for."""
        choices = self._views.choices(self._player)
        if not choices:
            return NOTHING
        most = max(2, min(_MOST_OPTIONS, _MOST_ORDER_BUTTONS // len(choices)))
        lead = (
            "These are optional. Tap one, and send the mail that opens. Nobody else is told until "
            "the turn closes."
        )
        notes = dict.fromkeys(choice.note for choice in choices if choice.note)
        menus = []
        for number, choice in enumerate(choices, 1):
            # A pass is for the whole turn, so it is offered once.
            comes_again = any(later.last == choice.last for later in choices[number:])
            menus.append(self.menu(choice._replace(last=()) if comes_again else choice, most))
        return Section("Your orders", [" ".join([lead, *notes])], menus=menus)

    def menu(self, choice: Choice, most: int) -> Menu:
        """The buttons of one choice. If it has over `most` options, the rest can be typed."""
        options, tab = list(choice.options[:most]), tab_of(self._campaign.parsed, Order)
        if len(choice.options) > most:
            *settled, field = options[0].cells
            options.append(Option("Another", {f: options[0].cells[f] for f in settled}, (field,)))
        buttons = [
            Button(label, self._codes.order_link(self._player, cells, _body(tab, typed, must=True)))
            for label, cells, typed in (*options, *choice.last)
        ]
        return Menu(choice.label, buttons)

    def _naming(self, fixture: Fixture, game: int | None) -> dict[str, list[str]]:
        """The cells that tell one game from any other."""
        own, *others = self._roster.teams_for(self._player, fixture.players)
        cells = {"opponent": [enemy for team in others for enemy in team]}
        if len(own) > 1:
            cells["player"] = own
        if fixture.stake:
            cells |= {field: [fixture.stake] for field in self._stake_fields}
        return cells | {"game": [str(game)]} if game else cells

    def _button(self, label: str, words: str, cells: Cells, body: str = "") -> Button:
        """A game's. In its subject, `words` follow the campaign's name."""
        subject = self._campaign.name + words
        return Button(label, self._codes.game_link(self._player, subject, cells, body))


def _body(tab: TabSchema, fields: Sequence[str], *, must: bool = False) -> str:
    """The body of a button's mail: these fields' titles, if any, ready to be filled in."""
    lead = "Fill this in, and send it." if must else "Send this as it is, or fill in what applies."
    if "game" in fields:
        lead += " For a rematch this turn, Game is 2."
    titles = [f"{column.title}: " for column in tab.columns if column.field in fields]
    return "\n".join([lead, "", *titles, ""]) if fields else ""
