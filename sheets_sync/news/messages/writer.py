"""What all letters and posts share: who is reached, and what each is to do in the open turn."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from urllib.parse import quote

from rules.rows import DRAW, GameRow, Player, PlayerId, Tile, TurnRow
from rules.words import grouped, listed, ordinal
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.buttons import MailButtons
from sheets_sync.news.messages.mailing import NOTHING, Button, Letter, Mailing, Post, Section
from sheets_sync.news.pages import deadline_sentence
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.replies import tab_of
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.wording import Reader, who

_MARKER = re.compile(r"(?<![A-Za-z])(TURN|PLAYER|OPPONENT|WINNER|STAKE|GAME)(?![A-Za-z])")


class Writer:
    """Writes one campaign's messages. In a headline, the `news` follows the campaign's name."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.roster, self.turn = campaign.inputs.roster, campaign.state.turn
        self.has_secret_form = campaign.history.has_used_secret_orders or campaign.sources.orders
        self._form = campaign.job_settings.report_link
        # While Players has an error, the roster is the Record's, which has no addresses.
        self._contacts = {player.id: player for player in campaign.players_today}

    def contacts(self, players: Iterable[PlayerId]) -> list[Player]:
        """These players' rows as typed today."""
        return [self._contacts[player] for player in players if player in self._contacts]

    def reached(self, players: Iterable[PlayerId]) -> list[Player]:
        """Those of them who have an Email."""
        return [player for player in self.contacts(players) if player.email]

    def players_since(self, turn: int) -> list[PlayerId]:
        """Someone who leaves hears how their last turn went, and no more."""
        seated = self.campaign.state.seated
        return [each.id for each in self.roster if each.id in seated and each.plays_in(turn)]

    def mailing(
        self,
        news: str,
        players: Iterable[PlayerId],
        sections_for: Callable[[PlayerId], Iterable[Section]],
        *posts: Post,
    ) -> Mailing:
        """A mailing with a letter for each of these players who has an Email. It has no id yet."""
        readers, remark = self.contacts(players), ""
        letters = [self.letter(p, news, sections_for(p.id)) for p in readers if p.email]
        if readers and not letters:
            names = listed((player.name for player in readers), "or", most=4)
            remark = (
                f"No player got this mail, as there is no address for {names}. Give each one: "
                "`campaign contact BOOK PLAYER ADDRESS`. Or paste `campaign news BOOK` into your "
                "chat."
            )
        return Mailing("", letters, posts=posts, remark=remark)

    def letter(self, reader: Player, news: str, sections: Iterable[Section]) -> Letter:
        """Where players can reply, its subject has the code that says who is speaking."""
        headline, codes, link = self.headline(news), self.campaign.codes, self.campaign.book.link
        subject = codes.subject(reader.id, headline) if codes else headline
        filled = list(filter(None, sections))
        return Letter(reader.email, reader.name, subject, headline, filled, link, player=reader.id)

    def organisers_copy(self, address: str, news: str, sections: Iterable[Section]) -> Letter:
        return Letter.to_organiser(address, self.headline(news), sections, self.campaign.book.link)

    def post(self, news: str, sections: Iterable[Section], to: Iterable[PlayerId] = ()) -> Post:
        """It mentions those whom it is `to`. In a turn, it says how to report, and by when."""
        campaign, filled = self.campaign, list(filter(None, sections))
        mentions = [player.discord for player in self.contacts(to) if player.discord]
        if not campaign.state.is_running:
            return Post(self.headline(news), filled, mentions=mentions)
        filled += (Section("", [text]) for text in self._how_to_report("in your mail"))
        when, deadline = deadline_sentence(campaign), campaign.deadline_in_seconds
        return Post(self.headline(news), filled, when, deadline, self.report_button(), mentions)

    def headline(self, news: str) -> str:
        return f"{self.campaign.name}: {news}"

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return self.campaign.views.fixtures()

    @cached_property
    def _fixtures_of(self) -> dict[PlayerId, list[Fixture]]:
        fixtures_of = defaultdict(list)
        for fixture in self.fixtures:
            for player in fixture.players:
                fixtures_of[player].append(fixture)
        return fixtures_of

    def games_left(self, player: PlayerId) -> list[Fixture]:
        return [fixture for fixture in self._fixtures_of[player] if fixture.is_to_be_played]

    def your_turn(
        self, player: PlayerId, points: Sequence[str] = (), when: str = ""
    ) -> Iterator[Section]:
        """What to do and by when, and then a box for each game. `when` replaces the deadline."""
        campaign, games = self.campaign, self.games_left(player)
        others = [each for game in games for each in game.players]
        opponents = dict.fromkeys(self.roster.enemies(player, others))
        paragraphs = [f"Play {listed(map(self.roster.name, opponents))}."] if games else []
        paragraphs.append(when or deadline_sentence(campaign))
        if games or not campaign.codes or campaign.views.free_opponents(player):
            paragraphs += self._how_to_report("below")
        alone = (fixture for fixture in self._fixtures_of[player] if len(fixture.players) == 1)
        points = [*(f"{fixture.line(campaign.inputs, player)}." for fixture in alone), *points]
        button = None if games and self._form else self.report_button(player)
        buttons = [button] if button else []
        yield Section(f"Your {campaign.stage}", paragraphs, points, buttons=buttons)

        for place, game in enumerate(games):
            yield self._box(player, game, self._number_of(game, games[:place]))
        by_mail = self.buttons(player)
        if by_mail and not self._form:
            yield by_mail.free_games(apart_from=opponents)
        if by_mail and (enemies := self.free_to_challenge(player)):
            yield by_mail.challenges(enemies)

    def orders(self, player: PlayerId) -> Section:
        """A button for each order that the player could give by mail."""
        by_mail = self.buttons(player)
        return by_mail.orders() if by_mail else NOTHING

    def buttons(self, player: PlayerId) -> MailButtons | None:
        """None unless players can reply by mail."""
        codes = self.campaign.codes
        return MailButtons(self.campaign, codes, player) if codes else None

    def free_to_challenge(self, player: PlayerId) -> list[PlayerId]:
        """J14: whom the player can still challenge, while live challenges are being made."""
        return self.campaign.live.free_enemies(player) if self.campaign.next_challenger else []

    def game_heading(
        self, player: PlayerId, players: Iterable[PlayerId], stake: Tile | None
    ) -> str:
        """A game as one of its players reads it: "You and Bob v Eve, for Hive Primus (C4)"."""
        teams = (who(*team) for team in self.roster.teams_for(player, players))
        versus = Reader(self.roster, player).say(" v ".join(teams))
        return f"{versus}, for {place_name(self.campaign.inputs, stake)}" if stake else versus

    def report_button(self, player: PlayerId = "", label: str = "Report a game") -> Button | None:
        """One link for any game: the form with what is known filled in, or else the Results tab."""
        if self._form:
            return self._on_the_form(label, PLAYER=self.roster.name(player))
        return None if player and self.campaign.codes else self.to_the_tab(label, GameRow)

    def to_the_tab(self, label: str, kind: type[TurnRow]) -> Button | None:
        """A button to a tab that players fill in, however the club has spelt its title."""
        book, tab = self.campaign.book, tab_of(self.campaign.parsed, kind)
        if not book.link:
            return None
        title = InputTabs(book, self.campaign.own_tabs.others).title_of(tab)
        return Button(label, book.link_to(title) or book.link)

    def _how_to_report(self, buttons_are: str) -> Iterator[str]:
        """Where games go, if there is no Report link; and orders, if there is a secret form."""
        campaign = self.campaign
        tab = "the Results tab" if campaign.book.link else "Results in the organiser's workbook"
        if campaign.codes and not self._form:
            yield f"After a game, tap its result {buttons_are}, and send the mail that opens."
        elif not self._form:
            yield f"Report each game on {tab}, with {self.turn} under Turn."
        if self.has_secret_form and not campaign.codes:
            yield "Orders are secret: give them on the secret form, not on the shared Orders tab."

    @cached_property
    def _results_of(self) -> dict[frozenset[PlayerId], list[GameRow]]:
        results = (row for row in self.campaign.inputs.of(GameRow) if row.is_played)
        return grouped(results, lambda row: frozenset(row.players))

    def _number_of(self, game: Fixture, before: Sequence[Fixture]) -> int:
        """R3: the first Game number that neither a result nor a game `before` this one has."""
        players = frozenset(game.players)
        taken = {r.game for r in self._results_of[players] if game.stake in (None, r.played_for)}
        alike = sum({*each.players} == players and each.stake == game.stake for each in before)
        return next(islice((number for number in count(1) if number not in taken), alike, None))

    def _box(self, player: PlayerId, fixture: Fixture, number: int) -> Section:
        """One game to play, which is this pair's of that `number` in the turn."""
        points, paragraphs = fixture.points, []
        if len(set(points.values())) == 1:
            paragraphs.append(f"{points[player]} points each.")
        elif points:
            enemies = self.roster.enemies(player, fixture.players)
            theirs = listed(f"{self.roster.name(each)}'s {points[each]}" for each in enemies)
            paragraphs.append(f"Your {points[player]} points against {theirs}.")
        by_mail = None if self._form else self.buttons(player)
        if number > 1 and not by_mail:
            paragraphs.append(
                f"This is your {ordinal(number)} game together this turn, so report it as "
                f"Game {number}."
            )
        buttons = by_mail.results(fixture, number) if by_mail else []
        if self._form:
            buttons = self._results_on_the_form(player, fixture, number)
        heading = self.game_heading(player, fixture.players, fixture.stake)
        facts = self.campaign.views.game_briefing(player, fixture)
        return Section(heading, paragraphs, facts=facts, buttons=buttons, is_boxed=True)

    def _results_on_the_form(self, player: PlayerId, fixture: Fixture, number: int) -> list[Button]:
        name, enemies = self.roster.name, self.roster.teams_for(player, fixture.players)[1:]
        # With several sides against them, only the player can say which of those won.
        victor = enemies[0][0] if len(enemies) == 1 else ""
        winners = {"I won": player, "I lost": victor, "Draw": DRAW}
        known = {
            "PLAYER": name(player),
            "OPPONENT": ", ".join(name(each) for each in fixture.players if each != player),
            "STAKE": fixture.stake or "",
            "GAME": str(number),
        }
        return [self._on_the_form(label, WINNER=name(winners[label]), **known) for label in winners]

    def _on_the_form(self, label: str, **answers: str) -> Button:
        """A button to the Report link with these answers, and every other marker blank."""
        answers["TURN"] = str(self.turn)
        form, mark, query = self._form.partition("?")
        # In one pass, so that a player called WINNER is not taken for a marker.
        query = _MARKER.sub(lambda found: quote(answers.get(found[0], ""), safe=""), query)
        return Button(label, form + mark + query)
