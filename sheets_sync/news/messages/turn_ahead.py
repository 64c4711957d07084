"""What a player is to do in the open turn: whom to play, at what size, by when, how to report."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from rules.rows import PlayerId
from rules.words import listed, ordinal
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.mailing import Post, Section
from sheets_sync.news.messages.pieces import (
    deadline_sentence,
    discord_ids,
    game_heading,
    has_secret_orders,
)
from sheets_sync.news.messages.reporting import (
    free_to_challenge,
    mail_buttons,
    report_button,
    result_buttons,
)
from sheets_sync.rulesets.news import Fixture

_SECRET_ORDERS = "Orders are secret: give them on the secret form, not on the shared Orders tab."


class TurnAhead:
    """The open turn, as each of its players needs it."""

    def __init__(self, campaign: Campaign, when: str = "") -> None:
        """Gather the open turn's games. `when` is said in place of the deadline."""
        self._when = when or deadline_sentence(campaign)
        self._campaign, self._roster = campaign, campaign.inputs.roster
        self.fixtures = campaign.views.fixtures()
        self.unreported = [fixture for fixture in self.fixtures if fixture.is_to_be_played]
        self._fixtures_of: defaultdict[PlayerId, list[Fixture]] = defaultdict(list)
        for fixture in self.fixtures:
            for player in fixture.players:
                self._fixtures_of[player].append(fixture)

    def games_left(self, player: PlayerId) -> list[Fixture]:
        return [fixture for fixture in self._fixtures_of[player] if fixture.is_to_be_played]

    def sections(self, player: PlayerId, points: Sequence[str] = ()) -> list[Section]:
        """What to do and by when, with these points, and then a box for each game."""
        campaign, games = self._campaign, self.games_left(player)
        others = [each for game in games for each in game.players]
        opponents = dict.fromkeys(self._roster.enemies(player, others))
        paragraphs = [f"Play {listed(map(self._roster.name, opponents))}."] if games else []
        paragraphs.append(self._when)
        has_result_buttons = games and campaign.job_settings.report_link
        has_nothing_to_tap = campaign.codes and not (games or campaign.views.free_opponents(player))
        if not (campaign.job_settings.report_link or has_nothing_to_tap):
            paragraphs.append(_how_to_report(campaign, "below"))
        if has_secret_orders(campaign) and not campaign.codes:
            paragraphs.append(_SECRET_ORDERS)
        button = None if has_result_buttons else report_button(campaign, player)
        unopposed = [
            f"{fixture.line(campaign.inputs, player)}."
            for fixture in self._fixtures_of[player]
            if len(fixture.players) == 1
        ]
        return [
            Section(
                f"Your {campaign.stage}",
                tuple(paragraphs),
                (*unopposed, *points),
                buttons=(button,) if button else (),
            ),
            *self._boxes(player),
            *self._games_by_mail(player, opponents),
        ]

    def with_orders(self, player: PlayerId, points: Sequence[str] = ()) -> tuple[Section, ...]:
        """The `sections`, and then the `orders`."""
        return *self.sections(player, points), self.orders(player)

    def orders(self, player: PlayerId) -> Section:
        """A button for each order that the player could give by mail."""
        by_mail = mail_buttons(self._campaign, player)
        return by_mail.orders() if by_mail else Section("")

    def briefing(self, player: PlayerId, points: Sequence[str]) -> Section:
        """The rest of what the rule set has to tell a player."""
        facts = self._campaign.views.turn_briefing(player)
        return Section("Where you stand", points=tuple(points), facts=tuple(facts))

    def _games_by_mail(self, player: PlayerId, opponents: Container[PlayerId]) -> Iterator[Section]:
        """Buttons for the games that have no box: those still to be arranged."""
        by_mail = mail_buttons(self._campaign, player)
        if by_mail and not self._campaign.job_settings.report_link:
            yield by_mail.free_games(apart_from=opponents)
        if by_mail and (enemies := free_to_challenge(self._campaign, player)):
            yield Section("", menus=(by_mail.challenges(enemies),))

    def _boxes(self, player: PlayerId) -> Iterator[Section]:
        meetings: Counter[object] = Counter()
        for fixture in self._fixtures_of[player]:
            meeting = frozenset(fixture.players), fixture.stake
            meetings[meeting] += 1
            if fixture.is_to_be_played:
                yield self._box(player, fixture, meetings[meeting])

    def _box(self, player: PlayerId, fixture: Fixture, game_number: int) -> Section:
        campaign, name = self._campaign, self._roster.name
        others = self._roster.enemies(player, fixture.players)
        heading = game_heading(campaign, player, fixture.players, fixture.stake)
        paragraphs = []
        if len(set(fixture.points.values())) == 1:
            paragraphs.append(f"{fixture.points[player]} points each.")
        elif fixture.points:
            theirs = listed(f"{name(each)}'s {fixture.points[each]}" for each in others)
            paragraphs.append(f"Your {fixture.points[player]} points against {theirs}.")
        if game_number > 1 and (campaign.job_settings.report_link or not campaign.codes):
            paragraphs.append(
                f"This is your {ordinal(game_number)} game together this turn, so report it as "
                f"Game {game_number}."
            )
        buttons = result_buttons(campaign, player, fixture, game_number)
        facts = tuple(campaign.views.game_briefing(player, fixture))
        return Section(heading, tuple(paragraphs), facts=facts, buttons=buttons, is_boxed=True)


def _how_to_report(campaign: Campaign, buttons_are: str = "in your mail") -> str:
    """A sentence on where to report a game, for a campaign with no Report link."""
    turn = campaign.state.turn
    if campaign.codes:
        return f"After a game, tap its result {buttons_are}, and send the mail that opens."
    if campaign.book.link:
        return f"Report each game on the Results tab, with {turn} under Turn."
    return f"Report each game on Results in the organiser's workbook, with {turn} under Turn."


def games_section(campaign: Campaign, heading: str, fixtures: Iterable[Fixture]) -> Section:
    return Section(heading, points=tuple(each.line(campaign.inputs) for each in fixtures))


def post_in_turn(
    campaign: Campaign,
    headline: str,
    sections: Iterable[Section] = (),
    mentioning: Iterable[PlayerId] = (),
) -> Post:
    """A post that has the open turn's deadline, and says how to report a game."""
    if not campaign.job_settings.report_link:
        sections = [*sections, Section("", (_how_to_report(campaign),))]
    if has_secret_orders(campaign) and not campaign.codes:
        sections = [*sections, Section("", (_SECRET_ORDERS,))]
    return Post(
        headline,
        tuple(sections),
        deadline_sentence(campaign),
        campaign.deadline_in_seconds,
        report_button(campaign),
        discord_ids(campaign, mentioning),
    )
