"""What is said of replies: the answer to each, and word to the opponent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rules.rows import DRAW, GameRow, Order, Player, PlayerId, TurnRow
from rules.words import grouped, listed, turn_name
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import date_and_time
from sheets_sync.news.log import without_rule_numbers
from sheets_sync.news.messages.buttons import MailButtons, possible_results
from sheets_sync.news.messages.mailing import Letter, Mailing, Section, shortened
from sheets_sync.news.messages.writer import Writer
from sheets_sync.news.pages import deadline_sentence
from sheets_sync.reading.replies import MAILED_ORDERS, fates, is_one_game, stake_of, tab_of
from sheets_sync.record.entries import MailedGame, MailedRow

_MOST_GAMES = 12
_MOST_LINES = 30
_CUT_NOTES = (
    "What stood under your Notes was left out, in case it was a signature. If it was more of them, "
    "send the game again with Notes that fit on one line."
)


@dataclass
class Reply:
    """One message from a player, and what came of it."""

    player: PlayerId
    turn: int
    arrived: int
    games: list[tuple[GameRow, MailedGame]] = field(default_factory=list)
    """Each as it was understood, and as it is kept."""
    orders: list[tuple[TurnRow, MailedRow]] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    has_late_order: bool = False
    has_cut_notes: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.games or self.orders or self.faults or self.has_late_order)

    def refuse(self, fault: str) -> None:
        """A faulty reply counts for nothing."""
        fault = re.sub(r"Repl(y|ies)![A-Z]+\d+", "another reply", fault)
        self.faults.append(without_rule_numbers(fault.strip()))
        self.games, self.orders = [], []


class Answers(Writer):
    """The letters about one run's replies, which the campaign has just taken."""

    def __init__(self, campaign: Campaign, replies: Sequence[Reply], ending: set[int]) -> None:
        """`ending` has the numbers of the reports that end an earlier result of their sender's."""
        super().__init__(campaign)
        assert campaign.codes
        self._codes, self._replies, self._ending = campaign.codes, replies, ending
        self._new = {game.number: game for game in campaign.history.replies[-1].games}
        self._results = tab_of(campaign.parsed, GameRow)
        self._orders = tab_of(campaign.parsed, Order)
        self._fate_of = fates(campaign.history.mailed_games, campaign.parsed)
        late = campaign.review.late.games
        self._late_fates = {row.source.place: game.fate for game in late for row in game.rows}
        # The public review for games, since what is said of one is said to the opponent too.
        secret = (p for p in campaign.full_review.problems if p.tab == MAILED_ORDERS)
        self._problems = grouped([*campaign.review.problems, *secret], lambda each: each.place)

    def for_organiser(self) -> Iterator[str]:
        """A line for each report."""
        for game in list(self._new.values())[:_MOST_LINES]:
            players, sender = self.roster.versus(game.players), self.roster.name(game.player)
            yield f"  Turn {game.turn}, {players}. {self._result(game, None)} ({sender})"
        if len(self._new) > _MOST_LINES:
            yield "  The Replies tab has the rest."

    def for_players(self, latest: Campaign) -> Mailing:
        """One letter for each. `latest` is the campaign once the run has closed any turn."""
        own, told = grouped(self._replies, lambda reply: reply.player), defaultdict(list)
        for game in filter(self._is_news, self._new.values()):
            for player in set(game.players) - {game.player}:
                told[player].append(game)
        readers, digest = self.reached(sorted({*own, *told})), self.campaign.record.digest
        letters = [self._answer(p, own[p.id], told[p.id], latest) for p in readers]
        return Mailing(f"answers-{digest[:10]}", letters, after_digest=digest)

    def _answer(
        self, reader: Player, replies: Sequence[Reply], told: Sequence[MailedGame], latest: Campaign
    ) -> Letter:
        player, refusals = reader.id, self._refusals(replies)
        reported = {game.number: game for reply in replies for _, game in reply.games}
        own = [game for game in reported.values() if self._fate_of[game.number] != "replaced"]
        others = [game for game in told if not any(is_one_game(game, mine) for mine in own)]
        is_late = any(reply.has_late_order for reply in replies)
        sections = [
            *refusals,
            *(self._own_game(player, game, told) for game in own[-_MOST_GAMES:]),
            *(self._their_game(player, game) for game in others[-_MOST_GAMES:]),
            *self._own_orders(replies),
        ]
        if any(reply.has_cut_notes and reply.games for reply in replies):
            sections.append(Section("", [_CUT_NOTES]))
        if refusals:
            news = "a reply of yours did not count"
        elif own or any(reply.orders for reply in replies):
            news = "your reply is in"
        elif told:
            news = f"word of your game with {self.roster.name(told[-1].player)}"
        else:
            news = "your order came too late" if is_late else "how to reply"
        if refusals or any(reply.is_empty for reply in replies):
            sections.append(self._how_to(player, is_hint=not refusals))
        # An answer to this letter is for the turn of its games, so that it can put one right.
        turns = [reply.turn for reply in replies if reply.faults or reply.games]
        turns += [game.turn for game in told]
        turn = min(max(turns), latest.state.turn) if turns and not is_late else latest.state.turn
        if latest.state.is_running:
            when = deadline_sentence(latest) if turn == latest.state.turn else "It has closed."
            sections.append(Section("", [f"A reply to this letter is for turn {turn}. {when}"]))
        headline = self.headline(news)
        subject = self._codes.for_turn(turn).subject(player, headline)
        return Letter(reader.email, reader.name, subject, headline, sections, player=player)

    def _refusals(self, replies: Sequence[Reply]) -> list[Section]:
        points = dict.fromkeys(
            f"{date_and_time(reply.arrived, self.campaign.job_settings)}: {fault}"
            for reply in replies
            for fault in reply.faults
        )
        lead = "A reply with a fault counts for nothing. Put that one right, and send it again."
        return [Section("Not understood", [lead], shortened(list(points)))] if points else []

    def _own_game(self, player: PlayerId, game: MailedGame, told: Sequence[MailedGame]) -> Section:
        fate, ends = self._fate_of[game.number], game.number in self._ending
        reached = [each.name for each in self.reached(game.players) if each.id != player]
        paragraphs = [self._account(game, player)]
        if fate == "overruled":
            paragraphs.append("But this game is on the Results tab, which has the last word.")
        elif fate == "taken back":
            paragraphs = ["Your report is taken back." if ends else "It is noted as not played."]
        elif game.number not in self._new:
            paragraphs.append("You had sent that already, so it counts once.")
            reached = []
        elif ends and not self._is_late(game):
            paragraphs.append(
                "This replaces your earlier report. If it was a rematch, send the first game "
                "again, and this one with the line “Game: 2”."
            )
        if theirs := [each for each in told if is_one_game(game, each)]:
            paragraphs += (self._word_of(each, player) for each in theirs)
        elif reached and self._is_news(game):
            paragraphs.append(f"Word has gone to {listed(reached)}.")
        return self._game(player, game, paragraphs)

    def _their_game(self, player: PlayerId, game: MailedGame) -> Section:
        paragraphs = [self._word_of(game, player)]
        if game.says == "result" and not self._is_held(game):
            paragraphs.append("If that is right, do nothing. If not, say how it went.")
        return self._game(player, game, paragraphs)

    def _game(self, player: PlayerId, game: MailedGame, paragraphs: list[str]) -> Section:
        """A report's box: a button for each other result and, in a dispute, for that one too."""
        heading = self.game_heading(player, game.players, stake_of(game, self.campaign.parsed))
        heading += f", game {game.game}" if game.game > 1 else ""
        heading += f", in turn {game.turn}" if self._is_late(game) else ""
        points, buttons = list(map(without_rule_numbers, self._remarks(game))), []
        button = MailButtons(self.campaign, self._codes.for_turn(game.turn), player).correction
        is_theirs, is_held = game.player != player, self._is_held(game)
        if is_theirs or is_held or game.says == "challenge":
            results = possible_results(self.roster, player, game.players)
            can_agree = is_theirs and is_held
            if game.says == "result" and not can_agree:
                results["Not played"] = ["not played"]
            for label, winners in results.items():
                if can_agree or set(winners).isdisjoint(game.winners):
                    buttons.append(button(game, label, winners[0]))
        return Section(heading, paragraphs, points, buttons=buttons, is_boxed=True)

    def _remarks(self, game: MailedGame) -> Iterator[str]:
        """What is wrong with a report or, if its turn has closed, what has become of it."""
        problems, turn = self._problems[REPLIES, game.number], self.turn
        if not self._is_late(game):
            yield from (problem.text for problem in problems)
            return
        if self._late_fates.get((REPLIES, game.number)) == "counts":
            yield f"Turn {game.turn} had closed, so this counts in turn {turn}, as a late game."
            yield f"If it was no game of turn {game.turn}, take it back with “Winner: not played”."
        elif problems:
            yield f"{problems[0].message} The organiser is told."
        else:
            yield f"Turn {game.turn} has closed, and all that it counted stays."
        if self.campaign.state.is_running:
            yield f"For a game of turn {turn}, answer that turn's letter."

    def _is_news(self, game: MailedGame) -> bool:
        """Whether its other players are told of a report."""
        return game.says == "not played" or self._fate_of[game.number] == "counts"

    def _is_late(self, game: MailedGame) -> bool:
        return game.turn < len(self.campaign.history.closings)

    def _is_held(self, game: MailedGame) -> bool:
        has_error = any(problem.is_error for problem in self._problems[REPLIES, game.number])
        return has_error or self._fate_of[game.number] == "disputes"

    def _word_of(self, game: MailedGame, reader: PlayerId) -> str:
        name = self.roster.name(game.player)
        if game.says == "challenge":
            return f"{name} has challenged you. Once you have played, say how it went."
        if self._fate_of[game.number] == "taken back":
            return f"{name} has no report of this game any more."
        return f"{name} reports: {self._account(game, reader)}"

    def _account(self, game: MailedGame, reader: PlayerId) -> str:
        """All that a report says, but for what its heading does."""
        cells, sentences = dict(game.cells), [self._result(game, reader)]
        if {"score", "opponent_score"} <= cells.keys():
            own, other = (listed(cells[f].split(", ")) for f in ("player", "opponent"))
            scores = cells.pop("score"), cells.pop("opponent_score")
            sentences.append(f"{own} scored {scores[0]}, and {other} {scores[1]}.")
        for column in map(self._results.column, cells):
            if not (column.required or column.is_the_stake or column.field in ("game", "notes")):
                sentences.append(f"{column.title} {cells[column.field]}.")
        return " ".join([*sentences, f"“{cells['notes']}”"] if "notes" in cells else sentences)

    def _result(self, game: MailedGame, reader: PlayerId | None) -> str:
        if game.says != "result":
            return "It is still to be played." if game.says == "challenge" else "It was not played."
        if game.winners == (DRAW,):
            return "It was a draw."
        names = ["You" if player == reader else self.roster.name(player) for player in game.winners]
        return f"{listed(sorted(names, key=lambda name: name != 'You'))} won."

    def _own_orders(self, replies: Sequence[Reply]) -> Iterator[Section]:
        points, is_running = [], self.campaign.state.is_running
        for order in (order for reply in replies for _, order in reply.orders):
            columns = (self._orders.column(field) for field in order.cells if field != "player")
            said = ", ".join(f"{column.title} “{order.cells[column.field]}”" for column in columns)
            problems = self._problems[MAILED_ORDERS, order.number]
            notes = (without_rule_numbers(problem.text) for problem in problems)
            points.append(" ".join([f"{said or 'You are back in play'}.", *notes]))
        if points:
            heading = "Your orders, secret until the turn closes" if is_running else "Your picks"
            rule = "For any one choice, the latest counts. Purchases and tallies add up."
            yield Section(heading, [rule], shortened(points))
        again = " To give it for the turn that is open, answer this letter." if is_running else ""
        for turn in sorted({turn_name(reply.turn) for reply in replies if reply.has_late_order}):
            yield Section("Too late", [f"Your order came too late, as {turn} has closed.{again}"])

    def _how_to(self, player: PlayerId, *, is_hint: bool) -> Section:
        enemies = self.roster.enemies(player, self.campaign.active_players)
        name = self.roster.name(enemies[0]) if enemies else "Eve"
        titles = listed(column.title for column in self._orders.columns if column.telling)
        paragraphs = [
            "Your reply has no game or order in it. If it was not meant to, all is well.",
            "Tap a button in the turn's letter. Or answer with a title, a colon and a value on "
            f"each line, such as “Opponent: {name}” and below it “Winner: me”.",
            f"For orders, the titles are {titles}.",
        ]
        return Section("How to say it", paragraphs if is_hint else paragraphs[1:])
