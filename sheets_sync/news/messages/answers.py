"""What is said of replies: the answer to each, and word to the opponent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from rules.inputs import Roster
from rules.rows import DRAW, GameRow, Order, Player, PlayerId, TurnRow
from rules.words import grouped, listed, turn_name
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import date_and_time
from sheets_sync.news.messages.mailing import Button, Letter, Mailing, Section
from sheets_sync.news.messages.pieces import (
    contacts,
    deadline_sentence,
    game_heading,
    shortened,
    without_rule_numbers,
)
from sheets_sync.news.messages.reporting import game_cells, possible_results
from sheets_sync.reading.replies import MAILED_ORDERS, fates, is_one_game, tab_of
from sheets_sync.record.entries import MailedGame, MailedRow
from sheets_sync.rulesets.news import place_name

_MOST_GAMES = 12
_CELL_OF_A_REPLY = re.compile(r"Repl(y|ies)![A-Z]+\d+")
_IN_THE_HEADING = {"player", "opponent", "winner", "stake", "game", "notes"}


@dataclass
class Reply:
    """One message from a player, and what came of it."""

    player: PlayerId
    turn: int
    arrived: int
    rows: list[tuple[TurnRow, MailedRow]] = field(default_factory=list)
    """Each as it was understood, and as it would be kept."""
    faults: list[str] = field(default_factory=list)
    has_late_order: bool = False
    games: list[tuple[MailedGame, bool]] = field(default_factory=list)
    """Each report as it is kept, and whether it ends an earlier one."""
    orders: list[MailedRow] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.faults or self.has_late_order)

    def refuse(self, fault: str) -> None:
        """A faulty reply counts for nothing."""
        fault = _CELL_OF_A_REPLY.sub("another reply", fault)
        self.faults.append(without_rule_numbers(fault.strip()))
        self.rows = []


def report_line(game: MailedGame, roster: Roster) -> str:
    """A report in a line, for the organiser."""
    result = _result(game, roster, None)
    return f"Turn {game.turn}, {roster.versus(game.players)}. {result} ({roster.name(game.player)})"


def _result(game: MailedGame, roster: Roster, reader: PlayerId | None) -> str:
    if game.says != "result":
        return "It was not played." if game.says == "not played" else "It is still to be played."
    if game.winners == (DRAW,):
        return "It was a draw."
    names = ["You" if p == reader else roster.name(p) for p in game.winners]
    return f"{listed(sorted(names, key=lambda name: name != 'You'))} won."


class Answers:
    """The letters about one run's replies."""

    def __init__(
        self, campaign: Campaign, replies: Sequence[Reply], games: Sequence[MailedGame]
    ) -> None:
        """Answer these replies, and tell of these reports, which the campaign has just taken."""
        assert campaign.codes
        self._codes, self._campaign, self._roster = campaign.codes, campaign, campaign.inputs.roster
        self._replies, self._new = replies, {game.number: game for game in games}
        self._results = tab_of(campaign.parsed, GameRow)
        self._order_tab = tab_of(campaign.parsed, Order)
        self._fate_of = fates(campaign.history.mailed_games, campaign.parsed)
        late = campaign.review.late.games
        self._late_fates = {row.source.place: game.fate for game in late for row in game.rows}
        # The public review for games, since what is said of one is said to the opponent too.
        secret = (p for p in campaign.full_review.problems if p.tab == MAILED_ORDERS)
        self._problems = grouped([*campaign.review.problems, *secret], lambda each: each.place)

    def mailing(self, latest: Campaign) -> Mailing:
        """One letter for each player. `latest` is the campaign once the run has closed any turn."""
        own = grouped(self._replies, lambda reply: reply.player)
        told: defaultdict[PlayerId, list[MailedGame]] = defaultdict(list)
        for game in filter(self._is_news, self._new.values()):
            for player in set(game.players) - {game.player}:
                told[player].append(game)
        readers = (reader for reader in contacts(latest, sorted({*own, *told})) if reader.email)
        letters = tuple(self._letter(p, own[p.id], told[p.id], latest) for p in readers)
        digest = self._campaign.record.digest
        return Mailing(f"answers-{digest[:10]}", letters, after_digest=digest)

    def _is_news(self, game: MailedGame) -> bool:
        """Whether its other players are told of a report."""
        return game.says == "not played" or self._fate_of[game.number] == "counts"

    def _letter(
        self, reader: Player, replies: Sequence[Reply], told: Sequence[MailedGame], latest: Campaign
    ) -> Letter:
        player = reader.id
        reported = {game.number: (game, ended) for r in replies for game, ended in r.games}
        own = [each for number, each in reported.items() if self._fate_of[number] != "replaced"]
        others = [game for game in told if not any(is_one_game(game, mine) for mine, _ in own)]
        refused = [reply for reply in replies if reply.faults]
        sections = [
            *self._refusals(refused),
            *(self._own_game(player, *each, told) for each in own[-_MOST_GAMES:]),
            *(self._their_game(player, game) for game in others[-_MOST_GAMES:]),
            *self._orders(replies),
        ]
        if refused:
            headline = "a reply of yours did not count"
        elif own or any(reply.orders for reply in replies):
            headline = "your reply is in"
        elif told:
            headline = f"word of your game with {self._roster.name(told[-1].player)}"
        else:
            headline = "your order came too late" if sections else "how to reply"
        if refused or any(reply.is_empty for reply in replies):
            sections.append(self._how_to(player, is_hint=not refused))
        # An answer to this letter is for the turn of its games, so that it can put one right.
        turns = [reply.turn for reply in replies if reply.faults or reply.games]
        turns += [game.turn for game in told]
        turn = latest.state.turn
        if turns and not any(reply.has_late_order for reply in replies):
            turn = min(max(turns), turn)
        if latest.state.is_running:
            when = deadline_sentence(latest) if turn == latest.state.turn else "It has closed."
            sections.append(Section("", (f"A reply to this letter is for turn {turn}. {when}",)))
        headline = f"{latest.name}: {headline}"
        subject = self._codes.for_turn(turn).subject(player, headline)
        return Letter(reader.email, reader.name, subject, headline, tuple(sections), player=player)

    def _refusals(self, refused: Sequence[Reply]) -> Iterator[Section]:
        points = [
            f"{date_and_time(reply.arrived, self._campaign.job_settings)}: {fault}"
            for reply in refused
            for fault in reply.faults
        ]
        if points:
            lead = "A reply with a fault counts for nothing. Put that one right, and send it again."
            yield Section("Not understood", (lead,), shortened(list(dict.fromkeys(points))))

    def _own_game(
        self, player: PlayerId, game: MailedGame, ended: bool, told: Sequence[MailedGame]
    ) -> Section:
        fate, is_open = self._fate_of[game.number], not self._is_late(game)
        others = [p for p in game.players if p != player and p in self._roster]
        reached = [each.name for each in contacts(self._campaign, others) if each.email]
        paragraphs = [self._account(game, player)]
        if fate == "overruled":
            paragraphs.append("But this game is on the Results tab, which has the last word.")
        elif fate == "taken back":
            paragraphs = ["Your report is taken back." if ended else "It is noted as not played."]
        elif game.number not in self._new:
            paragraphs.append("You had sent that already, so it counts once.")
            reached = []
        elif ended and is_open:
            paragraphs.append(
                "This replaces your earlier report. If it was a rematch, send the first game "
                "again, and this one with the line “Game: 2”."
            )
        if theirs := [each for each in told if is_one_game(game, each)]:
            paragraphs += (self._word_of(each, player) for each in theirs)
        elif reached and self._is_news(game):
            paragraphs.append(f"Word has gone to {listed(reached)}.")
        return self._box(player, game, paragraphs, has_buttons=game.says == "challenge")

    def _their_game(self, player: PlayerId, game: MailedGame) -> Section:
        paragraphs = [self._word_of(game, player)]
        if game.says == "result" and not self._is_held(game):
            paragraphs.append("If that is right, do nothing. If not, say how it went.")
        return self._box(player, game, paragraphs, has_buttons=True)

    def _word_of(self, game: MailedGame, reader: PlayerId) -> str:
        name = self._roster.name(game.player)
        if game.says == "challenge":
            return f"{name} has challenged you. Once you have played, say how it went."
        if self._fate_of[game.number] == "taken back":
            return f"{name} has no report of this game any more."
        return f"{name} reports: {self._account(game, reader)}"

    def _box(
        self, player: PlayerId, game: MailedGame, paragraphs: list[str], *, has_buttons: bool
    ) -> Section:
        heading = game_heading(self._campaign, player, game.players, game.stake)
        heading += f", game {game.game}" if game.game > 1 else ""
        heading += f", in turn {game.turn}" if self._is_late(game) else ""
        points = list(map(without_rule_numbers, self._remarks(game)))
        is_open = has_buttons or self._is_held(game)
        buttons = tuple(self._other_results(player, game)) if is_open else ()
        if twin := self._twin(game):
            first, second = (place_name(self._campaign.inputs, g.stake or "") for g in (twin, game))
            points.append(
                f"A game for {first} is reported too, so two games count. If there was only one, "
                "tap the stake that it was not for."
            )
            buttons += (
                self._button(player, twin, f"Not for {first}", "not played"),
                self._button(player, game, f"Not for {second}", "not played"),
            )
        return Section(heading, tuple(paragraphs), tuple(points), buttons=buttons, is_boxed=True)

    def _twin(self, game: MailedGame) -> MailedGame | None:
        """R3: a result that only its Stake tells from this one, unless both were paired."""
        paired = [p for p in self._campaign.state.paired_games if {*p} == {*game.players}]
        if len(paired) > 1 or self._is_late(game) or not self._is_a_staked_result(game):
            return None
        unstaked = structs.replace(game, stake=None)
        rivals = filter(self._is_a_staked_result, self._campaign.history.mailed_games)
        return next((g for g in rivals if g.stake != game.stake and is_one_game(unstaked, g)), None)

    def _is_a_staked_result(self, game: MailedGame) -> bool:
        return bool(game.stake) and game.says == "result" and self._fate_of[game.number] == "counts"

    def _remarks(self, game: MailedGame) -> Iterator[str]:
        """What is wrong with a report or, if its turn has closed, what has become of it."""
        problems, turn = self._problems[REPLIES, game.number], self._campaign.state.turn
        if not self._is_late(game):
            yield from (problem.text for problem in problems)
        elif self._late_fates.get((REPLIES, game.number)) == "counts":
            yield f"Turn {game.turn} had closed, so this counts in turn {turn}, as a late game."
            yield f"If it was no game of turn {game.turn}, take it back with “Winner: not played”."
        elif problems:
            yield f"{problems[0].message} The organiser is told."
        else:
            yield f"Turn {game.turn} has closed, and all that it counted stays."
        if self._is_late(game) and self._campaign.state.is_running:
            yield f"For a game of turn {turn}, answer that turn's letter."

    def _is_late(self, game: MailedGame) -> bool:
        return game.turn < len(self._campaign.history.closings)

    def _is_held(self, game: MailedGame) -> bool:
        has_error = any(problem.is_error for problem in self._problems[REPLIES, game.number])
        return has_error or self._fate_of[game.number] == "disputes"

    def _other_results(self, player: PlayerId, game: MailedGame) -> Iterator[Button]:
        """A button for each result but the one reported; in a dispute, for that as well."""
        results = possible_results(self._roster, player, game.players)
        can_agree = game.player != player and self._is_held(game)
        if game.says == "result" and not can_agree:
            results["Not played"] = ["not played"]
        for label, winners in results.items():
            if can_agree or set(winners).isdisjoint(game.winners):
                yield self._button(player, game, label, winners[0])

    def _button(self, player: PlayerId, game: MailedGame, label: str, winner: str) -> Button:
        cells = game_cells(self._roster, player, game.players, game.stake)
        cells |= {"game": [str(game.game)], "winner": [winner]}
        enemies = self._roster.listed(cells["opponent"])
        text = f"{self._campaign.name}, my game with {enemies}: {label}"
        return Button(label, self._codes.for_turn(game.turn).game_link(player, text, cells))

    def _account(self, game: MailedGame, reader: PlayerId) -> str:
        """All that a report says, but for who played."""
        cells = {f: text for f, text in game.cells.items() if f not in _IN_THE_HEADING}
        sentences = [_result(game, self._roster, reader)]
        if {"score", "opponent_score"} <= cells.keys():
            own, other = (listed(game.cells[f].split(", ")) for f in ("player", "opponent"))
            scores = cells.pop("score"), cells.pop("opponent_score")
            sentences.append(f"{own} scored {scores[0]}, and {other} {scores[1]}.")
        sentences += [f"{self._results.column(f).title} {text}." for f, text in cells.items()]
        sentences += [f"“{game.cells['notes']}”"] if "notes" in game.cells else []
        return " ".join(sentences)

    def _orders(self, replies: Sequence[Reply]) -> Iterator[Section]:
        points, columns = [], {column.field: column for column in self._order_tab.columns}
        for order in (order for reply in replies for order in reply.orders):
            cells = {field: text for field, text in order.cells.items() if field != "player"}
            said = ", ".join(f"{columns[field].title} “{text}”" for field, text in cells.items())
            problems = self._problems[MAILED_ORDERS, order.number]
            notes = (without_rule_numbers(problem.text) for problem in problems)
            points.append(" ".join([f"{said or 'You are back in play'}.", *notes]))
        if points:
            is_running = self._campaign.state.is_running
            heading = "Your orders, secret until the turn closes" if is_running else "Your picks"
            rule = "For any one choice, the latest counts. Purchases and tallies add up."
            yield Section(heading, (rule,), shortened(points))
        for turn in sorted({turn_name(reply.turn) for reply in replies if reply.has_late_order}):
            text = f"Your order came too late, as {turn} has closed."
            if self._campaign.state.is_running:
                text += " To give it for the turn that is open, answer this letter."
            yield Section("Too late", (text,))

    def _how_to(self, player: PlayerId, *, is_hint: bool) -> Section:
        enemies = self._roster.enemies(player, self._campaign.active_players)
        name = self._roster.name(enemies[0]) if enemies else "Eve"
        titles = [column.title for column in self._order_tab.columns if column.telling]
        paragraphs = [
            "Tap a button in the turn's letter. Or answer with a title, a colon and a value on "
            f"each line, such as “Opponent: {name}” and below it “Winner: me”.",
            f"For orders, the titles are {listed(titles)}.",
        ]
        if is_hint:
            lead = "Your reply has no game or order in it. If it was not meant to, all is well."
            paragraphs.insert(0, lead)
        return Section("How to say it", tuple(paragraphs))
