"""Messages in the course of a turn: to those who are waited for, and of what has changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from msgspec import structs

from rules.rows import Order, Player, PlayerId
from rules.words import listed, turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import in_words
from sheets_sync.campaign.due import end_of_wait, idle_players
from sheets_sync.news.log import announcement, without_rule_numbers
from sheets_sync.news.messages.mailing import NOTHING, THE_MAP, Mailing, Post, Section, shortened
from sheets_sync.news.messages.turn_news import TurnNews
from sheets_sync.news.messages.writer import Writer
from sheets_sync.news.story import Story, stories_of, story_of
from sheets_sync.record.entries import Correction, Reopening
from sheets_sync.rulesets.views import Choice, tile_options
from sheets_sync.rulesets.wording import has_old_sentences

_MOST_NAMED = 40


class Calls(Writer):
    """Each public method writes one mailing. Like `check`, none sees a die of the open turn."""

    def to_pick(self, player: PlayerId) -> Mailing:
        """J15: word to the player whom a live draft is waiting for."""
        campaign, name, live = self.campaign, self.roster.name(player), self.campaign.live
        free = tile_options(campaign.inputs, live.picks_field, live.free_tiles)
        tiles = Section("Free tiles", [listed((tile.label for tile in free), most=_MOST_NAMED)])
        until, button = end_of_wait(campaign), self.to_the_tab("Make the pick", Order)
        when = [f"If there is no pick by {until}, one is made automatically."] if until else []
        how = (
            f"Add a row on Orders with Turn 0, {name} under Player, and a free tile under Draft "
            "picks. List several, best first, and they serve for later picks too."
        )
        task = Section("What to do", [how, *when], buttons=[button] if button else ())
        sections = task, tiles, THE_MAP
        if by_mail := self.buttons(player):
            how = "Tap a free tile in your mail, and send the mail that opens."
            tap = "Tap a free tile below the map, and send the mail that opens."
            menu = by_mail.menu(Choice("Free tiles", free), _MOST_NAMED)
            sections = Section("What to do", [tap, *when]), THE_MAP, Section("", menus=[menu])
        post = self.post(f"it is {name}'s pick", [Section("", [how]), tiles], [player])
        post = structs.replace(post, when="".join(when), button=button)
        return self.mailing("it is your pick", [player], lambda _: sections, post)

    def to_challenge(self, player: PlayerId) -> Mailing:
        """J14: word to the player whose challenge comes next."""
        name, free = self.roster.name(player), self.free_to_challenge(player)
        if by_mail := self.buttons(player):
            how, button = "tap their name in the letter, and send the mail that opens", None
        else:
            how = f"add a row on Results with Turn {self.turn}, {name} under Player, the Opponent, "
            how += "and no Winner yet"
            button = self.report_button(player, "Make the challenge")
        texts = [f"Challenge {listed(map(self.roster.name, free), 'or', most=_MOST_NAMED)}: {how}."]
        if until := end_of_wait(self.campaign):
            texts.append(f"Whoever is not paired by {until} is paired automatically.")
        post = self.post(f"it is {name}'s turn to challenge", [Section("", texts)], [player])
        task = Section("What to do", [*texts, post.when], buttons=[button] if button else ())
        sections = task, by_mail.challenges(free) if by_mail else NOTHING, THE_MAP
        return self.mailing("it is your turn to challenge", [player], lambda _: sections, post)

    def games_are_set(self) -> Mailing:
        """J14: word of the pairings, once the time for challenging is up."""
        news = f"turn {self.turn}'s games are set"
        games = Section("Games", points=[each.line(self.campaign.inputs) for each in self.fixtures])
        players = filter(self.games_left, self.campaign.active_players)
        return self.mailing(news, players, self._with_orders, self.post(news, [games]))

    def last_call(self, until: datetime) -> Mailing:
        """G7: word to those whose unreported games are keeping the turn open."""
        news = f"turn {self.turn} is waiting for the last results"
        when = f"The deadline has passed, but results are taken until {in_words(until)}."
        players = list(filter(self.games_left, self.campaign.active_players))
        post = self.post(news, [self._unreported()], players)
        post = structs.replace(post, when=when, deadline=int(until.timestamp()))
        return self.mailing(news, players, partial(self.your_turn, when=when), post)

    def someone_left(self, leaver: PlayerId) -> Mailing:
        """G4: word to those who were still to play someone who has left."""
        campaign, name = self.campaign, self.roster.name(leaver)
        rows = [
            replace(row, last_turn=None) if isinstance(row, Player) and row.id == leaver else row
            for row in campaign.inputs.rows
        ]
        had_they_stayed = replace(campaign.inputs, rows=rows)
        fixtures = campaign.ruleset.views(campaign.state, had_they_stayed).fixtures()
        games = (game.players for game in fixtures if game.is_to_be_played)
        named = {player for players in games if leaver in players for player in players}
        opponents = [player for player in campaign.active_players if player in named]
        upshot = Section("", [f"That leaves {self.roster.listed(opponents)} a game short."])
        news = f"{name} has left"
        posts = [Post(self.headline(news), [upshot])] if opponents else []
        why = Section("", [f"{news} the campaign, so do not wait for your game with them."])
        return self.mailing(news, opponents, lambda player: (why, *self.your_turn(player)), *posts)

    def new_buttons(self, players: Iterable[PlayerId]) -> Mailing:
        """Word to those whose buttons were ended by a new address, mail account or secret."""
        why = (
            "After a change by the organiser, such as to your address, your earlier letters no "
            "longer work: use this one. If a reply of yours has had no answer, send it again."
        )
        lead = Section("", [why])
        return self.mailing("your new buttons", players, lambda p: (lead, *self._with_orders(p)))

    def moved_deadline(self, reason: str) -> Mailing:
        """Word of the open turn's new deadline, for all its players."""
        change = "'s deadline has moved" if self.campaign.deadline else " no longer has a deadline"
        news, why = f"turn {self.turn}{change}", Section("", [reason])
        players, post = self.campaign.active_players, self.post(news, [why])
        return self.mailing(news, players, lambda player: (why, *self.your_turn(player)), post)

    def reminder(self) -> Mailing:
        """A letter to each player who still has something to do, and one post for them all."""
        campaign, roster, faults = self.campaign, self.roster, self._faults()
        unpaired = {player for player in idle_players(campaign) if not self.games_left(player)}
        players = [
            p for p in campaign.active_players if p in unpaired or p in faults or self.games_left(p)
        ]
        is_secret = campaign.codes or self.has_secret_form
        unless = f"Unless {'your secret orders' if is_secret else 'you'} say otherwise"

        def sections_for(player: PlayerId) -> Iterator[Section]:
            points = ["No game of yours has been reported this turn."] if player in unpaired else []
            for game in self.games_left(player):
                enemies = roster.listed(roster.enemies(player, game.players))
                points.append(f"Your game against {enemies} has not been reported.")
            yield from self.your_turn(player, shortened([*points, *faults[player]]))
            yield Section(unless, points=campaign.views.unless_told(player))
            yield self.orders(player)

        named = {"No game yet": unpaired, "A row on the Problems tab": faults.keys() & players}
        lists = (Section(heading, [roster.listed(who)]) for heading, who in named.items() if who)
        news = f"turn {self.turn} closes soon"
        posts = [self.post(news, [self._unreported(), *lists], players)] if players else []
        return self.mailing(news, players, sections_for, *posts)

    def amendment(self, before: Campaign, entry: Correction | Reopening, organiser: str) -> Mailing:
        """Word of every changed row, for all who played in that turn or since."""
        campaign, news = self.campaign, f"{turn_name(entry.turn)} has been {amended(entry)}"
        active = set(campaign.active_players) if campaign.state.is_running else set()
        points = list(map(without_rule_numbers, entry.changed_rows))
        if isinstance(entry, Correction):
            points += map(without_rule_numbers, entry.drift)
            points += _before_and_after(before, campaign, entry)
        lead = announcement(entry, campaign.job_settings)[0]
        changes = Section("What has changed", [lead], points)
        upshot = standings = games = the_map = NOTHING
        if campaign.history.closings:
            story, the_map = story_of(campaign, campaign.state.last_closed), THE_MAP
            upshot = Section("", list(self._upshot(before, story)))
            standings = Section("Standings now", points=[line.text for line in story.standings])
            if campaign.state.is_running:
                games = TurnNews(campaign).next_turn()

        def sections_for(player: PlayerId) -> Iterable[Section]:
            own_turn = self._with_orders(player) if player in active else ()
            return upshot, *own_turn, changes, standings, the_map

        for_all = [upshot, changes, standings, games]
        readers = Writer(before).players_since(entry.turn)
        mailing = self.mailing(news, readers, sections_for, self.post(news, for_all))
        return mailing.with_letters(self.organisers_copy(organiser, news, [*for_all, the_map]))

    def _with_orders(self, player: PlayerId) -> Iterable[Section]:
        return *self.your_turn(player), self.orders(player)

    def _unreported(self) -> Section:
        games = [each.line(self.campaign.inputs) for each in self.fixtures if each.is_to_be_played]
        return Section("Not reported yet", points=games)

    def _faults(self) -> dict[PlayerId, list[str]]:
        """For each player, the problems in rows that name them."""
        review, faults = self.campaign.review, defaultdict(list)
        settled = {change.problem for change in review.late_changes if change.is_settled}
        for problem in (problem for problem in self.campaign.problems if problem not in settled):
            for player in review.parsed.named_at(problem.place):
                faults[player].append(without_rule_numbers(problem.line))
        return faults

    def _upshot(self, before: Campaign, story: Story) -> Iterator[str]:
        """What an amendment does to the whole campaign, if it ends it or takes the end back."""
        was_over, now = before.state.phase == "finished", self.campaign.state
        if was_over and now.is_running:
            yield f"The campaign is not over after all: turn {now.turn} is open."
        if now.phase == "finished":
            if not was_over or before.state.turn > now.turn:
                yield f"The campaign now ends with turn {now.turn}. No later game counts."
            yield from (headline.text for headline in story.headlines)


def amended(entry: Correction | Reopening) -> str:
    return "corrected" if isinstance(entry, Correction) else "reopened"


def _before_and_after(before: Campaign, campaign: Campaign, entry: Correction) -> Iterator[str]:
    """The news that a correction takes back, and that which it brings."""
    if any(has_old_sentences(closed.events) for closed in before.history.closings[entry.turn :]):
        # All of that news now reads otherwise, so only the Log's lines can be compared.
        yield from (f"Before: {text}" for text in entry.undone)
        yield from (f"After: {text}" for text in entry.instead)
        return
    was, now = (Counter(_told(each, entry.turn)) for each in (before, campaign))
    yield from (f"Before, in {text}" for text in (was - now).elements())
    yield from (f"After, in {text}" for text in (now - was).elements())


def _told(campaign: Campaign, first_turn: int) -> Iterator[str]:
    for story in stories_of(campaign, first_turn):
        yield from (f"{turn_name(story.turn)}: {each.text}" for each in story.public_happenings)
