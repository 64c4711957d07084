"""Buttons that report a game or give an order with one tap: by mail, or on a form."""

import re
from collections.abc import Container, Sequence
from urllib.parse import quote

from rules.inputs import Roster
from rules.rows import DRAW, GameRow, Order, PlayerId, Tile, TurnRow
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.codes import Codes
from sheets_sync.news.messages.mailing import Button, Menu, Section
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.replies import tab_of
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.views import Choice, Option

_MARKER = re.compile(r"(?<![A-Za-z])(TURN|PLAYER|OPPONENT|WINNER|STAKE|GAME)(?![A-Za-z])")
_MOST_OPPONENTS = 12
_MOST_OPTIONS = 20
_MOST_ORDER_BUTTONS = 90  # Gmail clips a letter at 102 kB
_ONLY_WITH_A_WINNER = ("massacre", "conceded", "dice")


class MailButtons:
    """One player's mailto buttons for the open turn. Sending one unchanged is enough."""

    def __init__(self, campaign: Campaign, codes: Codes, player: PlayerId) -> None:
        self._campaign, self._codes, self._player = campaign, codes, player
        self._roster = campaign.inputs.roster

    def results(self, fixture: Fixture, game: int | None = None) -> tuple[Button, ...]:
        """I won, I lost and Draw. Without `game`, the player can fill in a rematch's number."""
        player, names = self._player, self._roster.listed
        cells = game_cells(self._roster, player, fixture.players, fixture.stake)
        fields = self._campaign.views.beyond_the_result(player, fixture)
        settings = self._campaign.inputs.at(self._campaign.state.turn).settings
        if settings.table_dice and tab_of(self._campaign.parsed, GameRow).has_column("dice"):
            fields.append("dice")
        if game is None:
            fields.append("game")
        else:
            cells["game"] = [str(game)]
        enemies, buttons = names(cells["opponent"]), []
        wordings = {"I won": f"I beat {enemies}", "Draw": f"I drew with {enemies}"}
        for label, winners in possible_results(self._roster, player, fixture.players).items():
            needed = [f for f in fields if winners != [DRAW] or f not in _ONLY_WITH_A_WINNER]
            words = wordings.get(label) or f"I lost to {names(winners)}"
            subject = f"{self._campaign.name}: {words}"
            body = self._lines(GameRow, [*needed, "notes"])
            link = self._codes.game_link(player, subject, cells | {"winner": winners[:1]}, body)
            buttons.append(Button(label, link))
        return tuple(buttons)

    def free_games(self, apart_from: Container[PlayerId]) -> Section:
        """The results of a game against each enemy, where players arrange their own."""
        player = self._player
        enemies = self._campaign.views.free_opponents(player)
        if not enemies:
            return Section("")
        shown = [enemy for enemy in enemies if enemy not in apart_from][:_MOST_OPPONENTS]
        menus = [
            Menu(f"Against {self._roster.name(enemy)}", self.results(Fixture((player, enemy))))
            for enemy in shown
        ]
        fields = self._campaign.views.beyond_the_result(player, Fixture((player, enemies[0])))
        body = self._lines(GameRow, ["opponent", "winner", *fields, "game", "notes"], must=True)
        link = self._codes.game_link(player, f"{self._campaign.name}: my game", {}, body)
        menus.append(Menu("Against anyone else", (Button("Report a game", link),)))
        return Section("Report a game", menus=tuple(menus), is_boxed=True)

    def challenges(self, enemies: Sequence[PlayerId]) -> Menu:
        """J14: a live challenge to each of these."""
        buttons = []
        for enemy in enemies[:_MOST_OPTIONS]:
            name, fixture = self._roster.name(enemy), Fixture((self._player, enemy))
            needs_a_stake = "stake" in self._campaign.views.beyond_the_result(self._player, fixture)
            body = self._lines(GameRow, ["stake"]) if needs_a_stake else ""
            subject = f"{self._campaign.name}: I challenge {name}"
            link = self._codes.game_link(self._player, subject, {"opponent": enemy}, body)
            buttons.append(Button(name, link))
        return Menu("Whom to challenge", tuple(buttons))

    def orders(self) -> Section:
        """All that the player could order, or as much as a letter has room for."""
        choices = self._campaign.views.choices(self._player)
        if not choices:
            return Section("")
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
        return Section("Your orders", (" ".join([lead, *notes]),), menus=tuple(menus))

    def menu(self, choice: Choice, most: int) -> Menu:
        """The buttons of one choice. If it has over `most` options, the rest can be typed."""
        options = list(choice.options[:most])
        if len(choice.options) > most:
            *settled, field = options[0].cells
            options.append(Option("Another", {f: options[0].cells[f] for f in settled}, (field,)))
        buttons = []
        for label, cells, to_fill_in in (*options, *choice.last):
            body = self._lines(Order, to_fill_in, must=True) if to_fill_in else ""
            buttons.append(Button(label, self._codes.order_link(self._player, cells, body)))
        return Menu(choice.label, tuple(buttons))

    def _lines(self, kind: type[TurnRow], fields: Sequence[str], *, must: bool = False) -> str:
        """The body of a button's mail: these fields' titles, ready to be filled in."""
        columns = tab_of(self._campaign.parsed, kind).columns
        lead = (
            "Fill this in, and send it." if must else "Send this as it is, or fill in what applies."
        )
        if "game" in fields:
            lead += " For a rematch this turn, Game is 2."
        titles = [f"{column.title}: " for column in columns if column.field in fields]
        return "\n".join([lead, "", *titles, ""])


def possible_results(
    roster: Roster, player: PlayerId, players: Sequence[PlayerId]
) -> dict[str, list[PlayerId]]:
    """The winners in each way that a player's game can end, by the label of its button."""
    own, *others = roster.teams_for(player, players)
    defeats = {f"{roster.listed(team)} won" if others[1:] else "I lost": team for team in others}
    return {"I won": own, **defeats, "Draw": [DRAW]}


def game_cells(
    roster: Roster, player: PlayerId, players: Sequence[PlayerId], stake: Tile | None
) -> dict[str, list[str]]:
    """What a player's button must say to name a game."""
    own, *others = roster.teams_for(player, players)
    cells = {"opponent": [enemy for team in others for enemy in team]}
    cells |= {"player": own} if len(own) > 1 else {}
    return cells | {"stake": [stake]} if stake else cells


def mail_buttons(campaign: Campaign, player: PlayerId) -> MailButtons | None:
    """None unless players can reply by mail."""
    return MailButtons(campaign, campaign.codes, player) if campaign.codes else None


def free_to_challenge(campaign: Campaign, player: PlayerId) -> list[PlayerId]:
    """J14: whom the player can still challenge, while live challenges are being made."""
    if not campaign.next_challenger:
        return []
    return campaign.ruleset.live.free_enemies(campaign.state, campaign.inputs, player)


def result_buttons(
    campaign: Campaign, player: PlayerId, fixture: Fixture, game_number: int
) -> tuple[Button, ...]:
    """I won, I lost and Draw for one game: on the form if there is one, or else by mail."""
    if not campaign.job_settings.report_link:
        by_mail = mail_buttons(campaign, player)
        return by_mail.results(fixture, game_number) if by_mail else ()
    roster = campaign.inputs.roster
    others = [each for each in fixture.players if each != player]
    enemies = roster.teams_for(player, fixture.players)[1:]
    # With several sides against them, only the player can say which of those won.
    victor = enemies[0][0] if len(enemies) == 1 else ""
    winners = {"I won": player, "I lost": victor, "Draw": DRAW}
    known = {
        "PLAYER": roster.name(player),
        "OPPONENT": ", ".join(map(roster.name, others)),
        "STAKE": fixture.stake or "",
        "GAME": str(game_number),
    }
    return tuple(
        Button(label, _filled_in(campaign, WINNER=roster.name(winner), **known))
        for label, winner in winners.items()
    )


def report_button(campaign: Campaign, player: PlayerId | None = None) -> Button | None:
    """One link for any game: the form with what is known filled in, or else the Results tab."""
    if campaign.job_settings.report_link:
        name = campaign.inputs.roster.name(player) if player else ""
        return Button("Report a game", _filled_in(campaign, PLAYER=name))
    link = None if player and campaign.codes else link_to_tab(campaign, "Results")
    return Button("Report a game", link) if link else None


def link_to_tab(campaign: Campaign, title: str) -> str | None:
    """The link to a tab that players fill in, however the club has spelt its title."""
    book = campaign.book
    if not book.link:
        return None
    (tab,) = (tab for tab in campaign.ruleset.turn_tabs if tab.title == title)
    return book.link_to(InputTabs(book, campaign.own_tabs.others).title_of(tab)) or book.link


def _filled_in(campaign: Campaign, **answers: str) -> str:
    """The Report link with these answers, and every other marker blank."""
    answers["TURN"] = str(campaign.state.turn)
    form, mark, query = campaign.job_settings.report_link.partition("?")
    # In one pass, so that a player called WINNER is not taken for a marker.
    return form + mark + _MARKER.sub(lambda found: quote(answers.get(found[0], ""), safe=""), query)
