"""Making one entry of a run's new replies: each is understood, judged, and kept or refused."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from msgspec import structs

from rules.problems import Source
from rules.rows import DRAW, PASS, GameRow, Order, PlayerId, TurnRow
from rules.words import counted, grouped, turn_name
from sheets_sync.base import limits
from sheets_sync.base.addresses import without_addresses
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.codes import Code, Codes
from sheets_sync.campaign.examining import examine
from sheets_sync.news.messages.answers import Answers, Reply, report_line
from sheets_sync.reading.replies import FIRST_ROW, fates, is_one_game, read_rows
from sheets_sync.reading.reply_lines import LineReader, TypedRow, own_lines
from sheets_sync.reading.rows import cell_text
from sheets_sync.reading.turns import TurnReader
from sheets_sync.record.entries import MailedGame, MailedRow, Replies, Taken
from sheets_sync.record.locked_rows import encrypted
from sheets_sync.schema.people import result_in
from sheets_sync.schema.text import Unreadable, fold

if TYPE_CHECKING:
    from sheets_sync.delivery.mail.mailbox import Envelope

_DAY = 24 * 60 * 60
_MOST_LINES = 30
_PASSED_ON = re.compile(r"\W*\w{1,4} ?[:\uff1a]")  # Re:, Fwd: and their like in other languages


def not_yet_taken(codes: dict["Envelope", Code], campaign: Campaign) -> dict["Envelope", Code]:
    """Those of these messages that the Record does not know, each once."""
    known = {id for taken in campaign.replies_taken for id in taken.ids}
    new = {}
    for envelope, code in codes.items():
        if (id := _id_of(envelope, code)) not in known:
            known.add(id)
            new[envelope] = code
    return new


def _id_of(envelope: "Envelope", code: Code) -> str:
    return hashlib.sha256(ascii((envelope.id, code.signature)).encode()).hexdigest()[:16]


class Taking:
    """One run's new replies, on their way into one entry."""

    def __init__(self, campaign: Campaign, codes: Codes, now: int) -> None:
        self._campaign, self._codes, self._now = campaign, codes, now
        self._name = campaign.inputs.roster.name
        self._lines = LineReader(campaign.parsed)
        self._reader = TurnReader(campaign.ruleset, campaign.parsed.today, campaign.history)
        self._taken = Taken()
        self._replies: list[Reply] = []
        self._games = list(campaign.history.mailed_games)
        self._orders = sum(len(taken.orders) for taken in campaign.replies_taken)
        self._tapped = {each for taken in campaign.replies_taken for each in taken.buttons}
        self._rows = list(campaign.full_review.inputs.of(TurnRow))
        """The open turn's that count so far."""
        self._fixtures: defaultdict[PlayerId, list[tuple[PlayerId, ...]]] = defaultdict(list)
        for fixture in campaign.views.fixtures() if campaign.state.is_running else ():
            for player in fixture.players if len(fixture.players) > 1 else ():
                self._fixtures[player].append(fixture.players)

    def take(self, messages: Sequence[tuple["Envelope", Code, str]]) -> None:
        """Understand these, oldest first, and keep the rows of those that have no fault."""
        # Asking the rules is slow, so replies that share no player are put to them together.
        rounds: defaultdict[int, list[Reply]] = defaultdict(list)
        next_round: dict[PlayerId, int] = {}
        for envelope, code, text in messages:
            reply = Reply(code.player, code.turn, envelope.arrived)
            try:
                self._understand(reply, self._typed_rows(envelope, code, text))
            except Unreadable as fault:
                reply.refuse(f"{fault.message} {fault.remedy}")
            self._taken.ids.append(_id_of(envelope, code))
            self._replies.append(reply)
            games = (row for row, _ in reply.rows if isinstance(row, GameRow))
            players = {reply.player, *(player for game in games for player in game.players)}
            if reply.rows:
                number = max(next_round.get(player, 0) for player in players)
                rounds[number].append(reply)
                next_round |= dict.fromkeys(players, number + 1)
        for _, replies in sorted(rounds.items()):
            self._judge(replies)

    def finish(self) -> tuple[Campaign, Answers, list[str]]:
        """The campaign with the entry, the answers, and what the organiser is told."""
        before, taken = self._campaign, self._taken
        assert before.secret
        answered = self._to_answer()
        games = self._games[len(before.history.mailed_games) :]
        locked = encrypted(taken, before.secret)
        entry = Replies(turn=before.state.turn, at=self._now, games=games, locked=locked)
        after = before.after(entry, before.secret)
        lines = [f"  {report_line(game, after.inputs.roster)}" for game in games[:_MOST_LINES]]
        lines += ["  The Replies tab has the rest."] if len(games) > _MOST_LINES else []
        count = counted(len(self._replies), "new reply", "new replies")
        return after, Answers(after, answered, games), [f"The mailbox has {count}.", *lines]

    def _typed_rows(self, envelope: "Envelope", code: Code, text: str) -> list[TypedRow]:
        tag, text = self._codes.tag, without_addresses(text)
        headline = envelope.subject.partition("[" + tag)[0].split(": ")[-2:]
        lines = list(own_lines(text, tag, "" if code.cells else ": ".join(headline)))
        if not code.cells:
            return self._lines.rows(lines, None)
        tab = self._lines.orders if code.is_order else self._lines.results
        rows = self._lines.rows(lines, TypedRow(tab, dict(code.cells)))
        is_unchanged = rows[0].cells == code.cells
        for field in (column.field for column in tab.columns if column.is_a_wish_list):
            if is_unchanged and code.cells.get(field, PASS) != PASS:
                rows[0].cells[field] = ", ".join(self._wishes_after(code, field))
        subject = envelope.subject.removeprefix(f"{self._campaign.name}: ")
        is_passed_on = envelope.is_in_a_thread or _PASSED_ON.match(subject)
        if code.signature not in self._tapped:
            self._tapped.add(code.signature)
            self._taken.buttons.append(code.signature)
        elif is_passed_on and is_unchanged:
            return rows[1:]  # passing a button's mail on, or chatting under it, is no second tap
        return rows

    def _wishes_after(self, code: Code, field: str) -> list[str]:
        """A tapped tile, and then those wished for before, which may be for another game."""
        rows = (*self._rows, *(row for reply in self._replies for row, _ in reply.rows))
        earlier: Sequence[str] = ()
        for row in rows:
            if isinstance(row, Order) and (row.player, row.turn) == (code.player, code.turn):
                earlier = getattr(row, field) or earlier
        return [tile for tile in dict.fromkeys([code.cells[field], *earlier]) if tile != PASS]

    def _understand(self, reply: Reply, rows: Sequence[TypedRow]) -> None:
        state = self._campaign.state
        name = turn_name(reply.turn)
        if rows and reply.turn > state.turn:
            raise Unreadable(
                f"The organiser has reopened {turn_name(state.turn)}, so {name} is not open.",
                "Send it again when it is.",
            )
        if len(rows) > limits.ROWS_A_REPLY:
            most = limits.ROWS_A_REPLY
            raise Unreadable(f"A reply can have at most {most} games and orders.", "Send several.")
        for tab, cells in rows:
            if fold(cells.pop("turn", "")) not in ("", str(reply.turn), name):
                raise Unreadable(
                    f"The letter that you answered is for {name}, and so is any reply to it.",
                    "Leave out Turn, and answer the letter of the turn that you mean.",
                )
            if cells.keys() <= {"notes"}:  # "Note: I am away next week" is for the organiser
                continue
            if tab is self._lines.results:
                reply.rows.append(self._game(reply, TypedRow(tab, cells)))
            elif reply.turn < len(self._campaign.history.closings):
                reply.has_late_order = True
            else:
                reply.rows.append(self._read(reply, TypedRow(tab, cells)))

    def _game(self, reply: Reply, typed: TypedRow) -> tuple[TurnRow, MailedGame]:
        cells, roster = typed.cells, self._campaign.inputs.roster
        is_open = reply.turn == self._campaign.state.turn
        fixtures = self._fixtures[reply.player] if is_open else []
        if "opponent" not in cells:
            if len(fixtures) != 1:
                raise Unreadable("It does not say whom you played.", "Add a line for Opponent.")
            enemies = roster.enemies(reply.player, fixtures[0])
            partners = [p for p in fixtures[0] if p not in (reply.player, *enemies)]
            cells["opponent"] = ", ".join(map(self._name, enemies))
            cells["player"] = ", ".join(map(self._name, [reply.player, *partners]))
        row, mailed = self._read(reply, typed)
        assert isinstance(row, GameRow)
        says: Literal["result", "challenge", "not played"] = (
            "result" if row.is_played else "challenge"
        )
        if result_in(cells.get("winner", "")) == "not played":
            says = "not played"
        elif says == "challenge" and not (is_open and self._campaign.next_challenger):
            is_live = self._campaign.ruleset.live.has_live_challenges(self._campaign.inputs)
            too_late = ", and the time for challenges is over" if is_live else ""
            raise Unreadable(f"It does not say who won{too_late}.", "Add a line for Winner.")
        for field, score in zip(("score", "opponent_score"), row.scores, strict=True):
            if score is not None:
                mailed.cells[field] = f"{score:.10g}"
        return row, MailedGame(
            **structs.asdict(mailed),
            players=row.players,
            game=row.game,
            stake=row.played_for,
            says=says,
            winners=_winners(row),
        )

    def _read(self, reply: Reply, typed: TypedRow) -> tuple[TurnRow, MailedRow]:
        """The row as its tab's readers take it, and as it would be kept."""
        tab, cells = typed.tab, {"player": self._name(reply.player), **typed.cells}
        if unknown := cells.keys() - {column.field for column in tab.columns}:
            raise Unreadable(f"The rules no longer have {min(unknown)}.", "Ask the organiser.")
        mailed = MailedRow(FIRST_ROW, reply.arrived, reply.player, reply.turn, cells)
        parsed = next(iter(read_rows([mailed], tab, self._reader, "Reply")), None)
        if parsed is None:
            raise Unreadable("An order in it is only half given.", "Say what is to be done.")
        if parsed.row is None:
            problem = min(parsed.problems, key=lambda problem: not problem.is_error)
            raise Unreadable(problem.message, problem.remedy)
        row = parsed.row
        speaker = row.players[0] if isinstance(row, GameRow) else parsed.player
        if speaker != reply.player:
            raise Unreadable(
                "You can report only your own games, and give only your own orders.",
                "Leave out Player, or name yourself first.",
            )
        # "me" and a short name are kept as what they meant when they were sent.
        for column in tab.columns:
            if column.required and column.field != "turn" and (value := getattr(row, column.field)):
                cells[column.field] = cell_text(value, column, self._campaign.inputs.roster)
        return row, mailed

    def _judge(self, replies: Sequence[Reply]) -> None:
        """Keep those that the rules would take. No two of them share a player."""
        fate_of = fates(self._games, self._campaign.parsed)
        counting = (game for game in self._games if fate_of[game.number] == "counts")
        standing = grouped(counting, lambda game: game.player)
        for reply in replies:
            self._refuse_doubles(reply, standing[reply.player])
        for turn in {reply.turn for reply in replies}:
            self._put_to_the_rules([reply for reply in replies if reply.turn == turn], turn)
        for reply in replies:
            self._keep(reply, standing[reply.player])

    def _refuse_doubles(self, reply: Reply, standing: Sequence[MailedGame]) -> None:
        """Refuse what could be one thing said twice, or two things."""
        for place, (row, mailed) in enumerate(reply.rows):
            earlier = [each for each, _ in reply.rows[:place]]
            if isinstance(mailed, MailedGame):
                is_repeated = any(
                    isinstance(r, GameRow) and is_one_game(mailed, r) for r in earlier
                )
                same = [g for g in standing if g.says == "result" and is_one_game(mailed, g)]
                paired = [p for p in self._fixtures[reply.player] if {*p} == {*mailed.players}]
                is_named = mailed.stake or "game" in mailed.cells
                if is_repeated or (same and len(paired) > 1 and not is_named) or len(same) > 1:
                    reply.refuse(
                        "It is not clear which of your games with "
                        f"{mailed.cells['opponent']} is meant. Tap that game's button, or add a "
                        "line for Game, with 1 for the first and 2 for the second."
                    )
            elif any(purchase := self._purchase(row)):
                own = (r for r in self._rows if isinstance(r, Order) and r.player == reply.player)
                if purchase in map(self._purchase, (*own, *earlier)):
                    reply.refuse(
                        "You have ordered that purchase already, so leave it out. To buy a second, "
                        "give it other words under Spend on."
                    )

    def _purchase(self, row: TurnRow) -> list[str]:
        """What an order buys, column by column."""
        columns = (column for column in self._lines.orders.columns if column.is_purchase)
        return [fold(str(getattr(row, column.field, None) or "")) for column in columns]

    def _put_to_the_rules(self, replies: Sequence[Reply], turn: int) -> None:
        """Refuse each reply that has a row with an error of its own.

        Other reports of its games are left out, as it is no fault to disagree with one.
        """
        campaign, history = self._campaign, self._campaign.history
        tried = [
            (reply, row)
            for reply in replies
            for row, mailed in reply.rows
            if not isinstance(mailed, MailedGame) or mailed.says != "not played"
        ]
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
        games: defaultdict[PlayerId, list[MailedGame]] = defaultdict(list)
        for reply in replies:
            for game in (mailed for _, mailed in reply.rows if isinstance(mailed, MailedGame)):
                for player in game.players:
                    games[player].append(game)
        return [
            row
            for row in self._rows
            if not isinstance(row, GameRow)
            or not any(is_one_game(game, row) for game in games[row.players[0]])
        ]

    def _keep(self, reply: Reply, standing: Sequence[MailedGame]) -> None:
        for _, mailed in reply.rows:
            if not isinstance(mailed, MailedGame):
                reply.orders.append(structs.replace(mailed, number=FIRST_ROW + self._orders))
                self._orders += 1
                continue
            if mailed.game == 1:  # R3 must not take it for a running number
                mailed.cells.pop("game", None)
            earlier = next((g for g in reversed(standing) if is_one_game(mailed, g)), None)
            if earlier and (earlier.cells == mailed.cells or mailed.says == "challenge"):
                reply.games.append((earlier, False))
            else:
                game = structs.replace(mailed, number=FIRST_ROW + len(self._games))
                self._games.append(game)
                reply.games.append((game, bool(earlier and earlier.says == "result")))
        self._taken.orders += reply.orders

    def _to_answer(self) -> list[Reply]:
        """The replies that get an answer. The limits end any loop with an automatic one."""
        campaign, taken = self._campaign, self._taken
        earlier = list(zip(campaign.history.replies, campaign.replies_taken, strict=True))
        today = Counter(p for e, t in earlier if 0 <= self._now - e.at < _DAY for p in t.answered)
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
