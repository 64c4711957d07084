"""Making one entry of a run's new replies: each is understood, judged, and kept or refused."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from rules.problems import Source
from rules.rows import DRAW, PASS, GameRow, Order, PlayerId, TurnRow
from rules.words import grouped, turn_name
from sheets_sync.base import limits
from sheets_sync.base.addresses import without_addresses
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.codes import Code
from sheets_sync.campaign.examining import examine
from sheets_sync.delivery.mail.mailbox import Envelope
from sheets_sync.news.messages.answers import Answers, Reply
from sheets_sync.news.story import story_of
from sheets_sync.reading.replies import FIRST_ROW, fates, is_one_game, read_rows
from sheets_sync.reading.reply_lines import LineReader, Typed, TypedRow, own_lines
from sheets_sync.reading.rows import cell_text
from sheets_sync.reading.turns import TurnReader
from sheets_sync.record.codec import encrypted
from sheets_sync.record.entries import MailedGame, MailedRow, Replies, Taken
from sheets_sync.rulesets.news import Fixture
from sheets_sync.schema.people import result_in
from sheets_sync.schema.text import Unreadable, fold

_DAY = 24 * 60 * 60
_PASSED_ON = re.compile(r"\W*\w{1,4} ?[:\uff1a]")  # Re:, Fwd: and their like in other languages


class Taking:
    """One run's new replies, on their way into one entry."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._roster = campaign, campaign.inputs.roster
        self._lines = LineReader(campaign.parsed)
        self._reader = TurnReader(campaign.parsed.today, campaign.history)
        self._taken = Taken()
        self._replies: list[Reply] = []
        self._ending: set[int] = set()
        self._games = list(campaign.history.mailed_games)
        self._first_order = FIRST_ROW + sum(len(taken.orders) for taken in campaign.replies_taken)
        self._tapped = {each for taken in campaign.replies_taken for each in taken.buttons}
        self._rows = list(campaign.full_review.inputs.of(TurnRow))
        """The open turn's that count so far."""
        fixtures = campaign.views.fixtures() if campaign.state.is_running else ()
        self._pairings = [fixture.players for fixture in fixtures if len(fixture.players) > 1]
        self._arranged: dict[int, list[Fixture]] = {}

    def add(self, id: str, envelope: Envelope, code: Code, text: str) -> None:
        """Understand one more message. They come oldest first."""
        reply = Reply(code.player, code.turn, envelope.arrived)
        try:
            rows, reply.has_cut_notes = self._typed(envelope, code, without_addresses(text))
            self._understand(reply, rows)
        except Unreadable as fault:
            reply.refuse(f"{fault.message} {fault.remedy}")
        self._taken.ids.append(id)
        self._replies.append(reply)

    def finish(self, now: int) -> Answers:
        """Keep the rows of those that have no fault. The answers' campaign has the entry."""
        # Asking the rules is slow, so replies that share no player are put to them together.
        rounds: defaultdict[int, list[Reply]] = defaultdict(list)
        next_round: dict[PlayerId, int] = {}
        for reply in (reply for reply in self._replies if reply.games or reply.orders):
            players = {reply.player, *(p for _, game in reply.games for p in game.players)}
            number = max(next_round.get(player, 0) for player in players)
            rounds[number].append(reply)
            next_round |= dict.fromkeys(players, number + 1)
        for replies in rounds.values():
            self._judge(replies)

        before, answered = self._campaign, self._to_answer(now)
        assert before.secret
        games = self._games[len(before.history.mailed_games) :]
        locked = encrypted(self._taken, before.secret)
        entry = Replies(turn=before.state.turn, at=now, games=games, locked=locked)
        return Answers(before.after(entry, before.secret), answered, self._ending)

    def _typed(self, envelope: Envelope, code: Code, text: str) -> Typed:
        if not code.cells:
            headline = envelope.subject.partition("[" + code.tag)[0].split(": ")[-2:]
            return self._lines.read(own_lines(text, code.tag, ": ".join(headline)), None)
        tab = self._lines.orders if code.is_order else self._lines.results
        button = TypedRow(tab, dict(code.cells))
        typed = self._lines.read(own_lines(text, code.tag, ""), button)
        is_unchanged = button.cells == code.cells
        for field in (column.field for column in tab.columns if column.is_a_wish_list):
            if is_unchanged and code.cells.get(field, PASS) != PASS:
                button.cells[field] = ", ".join(self._wishes_after(code, field))
        subject = envelope.subject.removeprefix(f"{self._campaign.name}: ")
        if code.signature not in self._tapped:
            self._tapped.add(code.signature)
            self._taken.buttons.append(code.signature)
        elif is_unchanged and (envelope.is_in_a_thread or _PASSED_ON.match(subject)):
            del typed.rows[0]  # passing a button's mail on, or chatting under it, is no second tap
        return typed

    def _wishes_after(self, code: Code, field: str) -> list[str]:
        """A tapped tile, and then those wished for before, which may be for another game."""
        earlier: Sequence[str] = ()
        for row in (*self._rows, *(row for reply in self._replies for row, _ in reply.orders)):
            if isinstance(row, Order) and (row.player, row.turn) == (code.player, code.turn):
                earlier = getattr(row, field) or earlier
        return [tile for tile in dict.fromkeys([code.cells[field], *earlier]) if tile != PASS]

    def _understand(self, reply: Reply, rows: Sequence[TypedRow]) -> None:
        name, open_turn = turn_name(reply.turn), self._campaign.state.turn
        if rows and reply.turn > open_turn:
            fault = f"The organiser has reopened {turn_name(open_turn)}, so {name} is not open."
            raise Unreadable(fault, "Send it again when it is.")
        if len(rows) > limits.ROWS_A_REPLY:
            fault = f"A reply can have at most {limits.ROWS_A_REPLY} games and orders."
            raise Unreadable(fault, "Send several.")
        for typed in rows:
            if fold(typed.cells.pop("turn", "")) not in ("", str(reply.turn), name):
                raise Unreadable(
                    f"The letter that you answered is for {name}, and so is any reply to it.",
                    "Leave out Turn, and answer the letter of the turn that you mean.",
                )
            if typed.cells.keys() <= {"notes"}:  # "Note: I am away next week" is for the organiser
                continue
            if typed.tab is self._lines.results:
                reply.games.append(self._game(reply, typed))
            elif reply.turn < len(self._campaign.history.closings):
                reply.has_late_order = True
            else:
                reply.orders.append(self._read(reply, typed))

    def _game(self, reply: Reply, typed: TypedRow) -> tuple[GameRow, MailedGame]:
        campaign, cells = self._campaign, typed.cells
        is_open = reply.turn == campaign.state.turn
        if "opponent" not in cells:
            pairings = [players for players in self._pairings if reply.player in players]
            if not is_open or len(pairings) != 1:
                raise Unreadable("It does not say whom you played.", "Add a line for Opponent.")
            own = self._roster.teams_for(reply.player, pairings[0])[0]
            cells["opponent"] = ", ".join(self._roster.name(p) for p in pairings[0] if p not in own)
            cells["player"] = ", ".join(map(self._roster.name, own))
        row, mailed = self._read(reply, typed)
        assert isinstance(row, GameRow)
        says: Literal["result", "challenge", "not played"] = "challenge"
        if result_in(cells.get("winner", "")) == "not played":
            says = "not played"
        elif row.is_played:
            says = "result"
        elif not (is_open and campaign.next_challenger):
            is_live = campaign.live.has_live_challenges
            too_late = ", and the time for challenges is over" if is_live else ""
            raise Unreadable(f"It does not say who won{too_late}.", "Add a line for Winner.")
        for field, score in zip(("score", "opponent_score"), row.scores, strict=True):
            if score is not None:
                mailed.cells[field] = f"{score:.10g}"
        return row, MailedGame(
            **structs.asdict(mailed),
            players=row.players,
            game=row.game,
            stake=row.played_for if self._was_arranged(row) else None,
            says=says,
            winners=_winners(row),
        )

    def _was_arranged(self, row: GameRow) -> bool:
        """C6: whether a pairing, or a row with no result yet, has this game's stake."""
        if row.played_for and row.turn not in self._arranged:
            rows = (each.row for each in self._campaign.review.parsed.rows)
            games = (each for each in rows if isinstance(each, GameRow) and each.turn == row.turn)
            fixtures = [Fixture(g.players, stake=g.played_for) for g in games if not g.is_played]
            self._arranged[row.turn] = fixtures + story_of(self._campaign, row.turn - 1).fixtures
        theirs = (each for each in self._arranged.get(row.turn, ()) if each.stake == row.played_for)
        return any(len({*each.players} & {*row.players}) > 1 for each in theirs)

    def _read(self, reply: Reply, typed: TypedRow) -> tuple[TurnRow, MailedRow]:
        """The row as its tab's readers take it, and as it would be kept."""
        tab, cells = typed.tab, {"player": self._roster.name(reply.player), **typed.cells}
        if unknown := cells.keys() - {column.field for column in tab.columns}:
            raise Unreadable(f"The rules no longer have {min(unknown)}.", "Ask the organiser.")
        mailed = MailedRow(FIRST_ROW, reply.arrived, reply.player, reply.turn, cells)
        parsed = next(iter(read_rows([mailed], tab, self._reader, "Reply")), None)
        if parsed is None:
            raise Unreadable("An order in it is only half given.", "Say what is to be done.")
        row = parsed.row
        if row is None:
            problem = min(parsed.problems, key=lambda problem: not problem.is_error)
            raise Unreadable(problem.message, problem.remedy)
        if reply.player != (row.players[0] if isinstance(row, GameRow) else parsed.player):
            fault = "You can report only your own games, and give only your own orders."
            raise Unreadable(fault, "Leave out Player, or name yourself first.")
        # "me" and a short name are kept as what they meant when they were sent.
        for column in tab.columns:
            is_named = (column.required and column.field != "turn") or column.is_the_stake
            if is_named and (value := getattr(row, column.field)):
                cells[column.field] = cell_text(value, column, self._roster)
        return row, mailed

    def _judge(self, replies: Sequence[Reply]) -> None:
        """Keep those that the rules would take. No two of them share a player."""
        fate_of = fates(self._games, self._campaign.parsed)
        counting = (game for game in self._games if fate_of[game.number] == "counts")
        standing = grouped(counting, lambda game: game.player)
        for reply in replies:
            for fault in list(self._doubles(reply, standing[reply.player])):
                reply.refuse(fault)
        for turn, theirs in grouped(replies, lambda reply: reply.turn).items():
            self._put_to_the_rules(theirs, turn)
        for reply in replies:
            reply.games = [(row, self._kept(g, standing[reply.player])) for row, g in reply.games]
            for place, (row, order) in enumerate(reply.orders):
                order = structs.replace(order, number=self._first_order + len(self._taken.orders))
                reply.orders[place] = row, order
                self._taken.orders.append(order)

    def _doubles(self, reply: Reply, standing: Sequence[MailedGame]) -> Iterable[str]:
        """A fault for whatever could be one thing said twice, or two things."""
        for place, (_, game) in enumerate(reply.games):
            is_repeated = any(is_one_game(game, earlier) for earlier, _ in reply.games[:place])
            same = [each for each in standing if each.says == "result" and is_one_game(game, each)]
            meetings = [p for p in self._pairings if {*p} == {*game.players}] if same else []
            is_named = game.stake or "game" in game.cells
            if is_repeated or len(same) > 1 or (len(meetings) > 1 and not is_named):
                yield (
                    f"It is not clear which of your games with {game.cells['opponent']} is meant. "
                    "Tap that game's button, or add a line for Game, with 1 for the first and 2 "
                    "for the second."
                )
        own = (row for row in self._rows if isinstance(row, Order) and row.player == reply.player)
        bought = [self._purchase(row) for row in own] if reply.orders else []
        for purchase in (self._purchase(row) for row, _ in reply.orders):
            if any(purchase) and purchase in bought:
                yield (
                    "You have ordered that purchase already, so leave it out. To buy a second, "
                    "give it other words under Spend on."
                )
            bought.append(purchase)

    def _purchase(self, row: TurnRow) -> list[str]:
        """What an order buys, column by column."""
        columns = (column for column in self._lines.orders.columns if column.is_purchase)
        return [fold(str(getattr(row, column.field, None) or "")) for column in columns]

    def _put_to_the_rules(self, replies: Sequence[Reply], turn: int) -> None:
        """Refuse each reply that has a row with an error of its own.

        Other reports of its games are left out, as it is no fault to disagree with one.
        """
        campaign, history = self._campaign, self._campaign.history
        tried: list[tuple[Reply, TurnRow]] = []
        for reply in replies:
            tried += ((reply, row) for row, game in reply.games if game.says != "not played")
            tried += ((reply, row) for row, _ in reply.orders)
        rows = [replace(row, source=Source("Reply", n)) for n, (_, row) in enumerate(tried)]
        if turn < len(history.closings):
            state, setup = history.state_before(turn), history.closings[turn].setup
        else:
            state, setup = campaign.review.state, campaign.review.setup
            rows = [*self._without_games_of(replies), *rows]
        for error in examine(campaign.ruleset, state, setup, rows).row_errors if tried else ():
            if error.tab == "Reply":
                tried[error.row][0].refuse(error.text)
        if turn >= len(history.closings):
            self._rows = self._without_games_of(replies)
            self._rows += [row for reply, row in tried if not reply.faults]

    def _without_games_of(self, replies: Sequence[Reply]) -> list[TurnRow]:
        games = {p: reply.games for reply in replies for _, g in reply.games for p in g.players}
        return [
            row
            for row in self._rows
            if not isinstance(row, GameRow)
            or not any(is_one_game(game, row) for _, game in games.get(row.players[0], ()))
        ]

    def _kept(self, game: MailedGame, standing: Sequence[MailedGame]) -> MailedGame:
        """The report as the Record has it, which is an earlier one if it says nothing new."""
        if game.game == 1:  # R3 must not take it for a running number
            game.cells.pop("game", None)
        earlier = next((each for each in reversed(standing) if is_one_game(game, each)), None)
        if earlier and (earlier.cells == game.cells or game.says == "challenge"):
            return earlier
        game = structs.replace(game, number=FIRST_ROW + len(self._games))
        self._games.append(game)
        if earlier and earlier.says == "result":
            self._ending.add(game.number)
        return game

    def _to_answer(self, now: int) -> list[Reply]:
        """The replies that get an answer. The limits end any loop with an automatic one."""
        campaign, taken = self._campaign, self._taken
        earlier = list(zip(campaign.history.replies, campaign.replies_taken, strict=True))
        today = Counter(p for e, t in earlier if 0 <= now - e.at < _DAY for p in t.answered)
        hinted = {p for e, t in earlier if e.turn == campaign.state.turn for p in t.hinted}
        replies = [r for r in self._replies if today[r.player] < limits.ANSWERS_A_DAY]
        hinted.update(reply.player for reply in replies if not reply.is_empty)
        replies = [reply for reply in replies if not (reply.is_empty and reply.player in hinted)]
        taken.answered = list(dict.fromkeys(reply.player for reply in replies))
        taken.hinted = list(dict.fromkeys(reply.player for reply in replies if reply.is_empty))
        return replies


def _winners(row: GameRow) -> tuple[PlayerId, ...]:
    """Those whom a report names as winners, or else puts ahead. DRAW stands for a draw."""
    own, other = row.scores
    if row.winners or own is None or other is None:
        return row.winners
    return (DRAW,) if own == other else row.lists[own < other][:1]
