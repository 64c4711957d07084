"""Random campaigns with late games and mishaps, in a club that does as each message says.

Every way out must end its error, and every game must count exactly once or be named in a problem.
Each report has its game's own word under Notes, by which the Record's games are known again.
"""

import json
import re
import shlex
from collections import Counter
from functools import partial
from itertools import count
from random import Random

import openpyxl
import pytest
from openpyxl.styles import Font

from tests.club import call
from tests.clubs import MONDAY, TABS, FileClub

RESULTS = ["Turn", "Player", "Opponent", "Winner", "Game", "Notes", "Status", "Email"]
CONQUEST = {
    "Settings": "Setting | Value \n Rules | Conquest \n Most games | 2",
    "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve \n A3 | Bob \n B1 | Fay \n B2 | Eve \n B3 | Ann",
    "Claims": "Take | Where | Cost \n loser's | anywhere | stake",
    "Earnings": "For | Gives | Amount | Was \n game | credits | 10 \n win | credits | 10",
}
STYLES = {
    "joura": TABS["joura"],
    "audaan": TABS["audaan"],
    "conquest": TABS["joura"] | CONQUEST,
    "attacks": TABS["joura"] | CONQUEST | {"Settings": f"{CONQUEST['Settings']}\nPairings|attacks"},
}
COMMAND = re.compile(r"`campaign ((?:reopen|correct|run) [^`]*)`( twice| \d+ times)?")
TURNS = 4


class CarelessClub:
    def __init__(self, path, style, seed):
        self.chance, self.style = Random(f"{style} {seed}"), style
        self.club = FileClub(path, STYLES[style] | {"Results": [RESULTS]})
        self.words, self.unreported, self.turn = (f"game{n}" for n in count()), [], 0
        self.book = openpyxl.load_workbook(path)
        self.book["Settings"].append(["Turns", TURNS])
        if style != "audaan":
            self.book["Settings"].append(["Unplayed game", self.chance.choice(["lapses", "draw"])])

    def play_the_campaign(self):
        self.close()
        for self.turn in range(1, TURNS + 1):
            self.play_games()
            for mishap in self.chance.choices(self.mishaps(), k=2):
                mishap()
            self.close()
            self.check_each_game(self.call("status")["problems"])

    def call(self, command, *flags):
        self.book.save(self.club.path)
        output = self.club.call(command, "--json", *flags).stdout
        self.book = openpyxl.load_workbook(self.club.path)
        return json.loads(output)

    def close(self):
        flags = ["--through", self.turn, "--no-mail", "--now", MONDAY]
        flags += ["--skip-errors"] * (self.chance.random() < 0.15)
        followed = None
        for _ in range(20):
            problems = self.call("run", *flags)["problems"]
            assert followed not in problems, "The advice did not end it."
            errors = [problem for problem in problems if problem["level"] == "error"]
            if not errors:
                return
            followed = self.chance.choice(errors)
            ways = list(self.ways_out(followed))
            assert ways, followed
            self.chance.choice(ways)()
        pytest.fail(f"The advice goes round in circles: {errors}")

    def check_each_game(self, problems):
        typed = {row[5].value for row in self.reports() if row[3].value != "cancelled"}
        games = [typed & set(game.notes.split()) for game in self.club.campaign.state.games]
        assert all(len(words) < 2 for words in games), "Two games were taken for one."
        times = Counter(word for words in games for word in words)
        assert set(times.values()) <= {1}, times
        assert typed <= times.keys() | {self.word_at(problem["cell"]) for problem in problems}

    # What people do

    def reports(self):
        tabs = (sheet for sheet in self.book if sheet.title.startswith("Results"))
        return [row for tab in tabs for row in tab.iter_rows(min_row=2) if row[3].value]

    def play_games(self):
        """Some are reported now, by one player or both, and some in a later turn."""
        for _ in range(3):
            players = self.chance.choice(["Ann", "Bob"]), self.chance.choice(["Eve", "Fay"])
            winner = self.chance.choice([*players, "draw"])
            self.unreported.append([self.turn, *players, winner, None, next(self.words)])
        self.chance.shuffle(self.unreported)
        for _ in range(self.chance.randint(1, 3)):
            self.book["Results"].append(self.unreported.pop())

    def mishaps(self):
        of_a_report = (
            self.report_again,
            partial(self.retype, "Opponent", lambda name: name + name[-1]),
            partial(self.retype, "Status", lambda _: "cancelled"),
            partial(self.retype, "Email", lambda _: "bob@club.example"),
            partial(self.retype, "Winner", lambda _: "draw"),
            partial(self.retype, "Turn", lambda turn: f"{str(turn)[0]} or so"),
            self.cross_out,
        )
        mishaps = [partial(self.to_a_report, mishap) for mishap in of_a_report]
        mishaps += [self.report_elsewhere, self.abbreviate_the_zone, self.correct, self.reopen]
        if "Earnings" in self.book:
            mishaps += [self.add_a_column_of_rules, self.rename_the_stock, self.misspell_the_stock]
        return mishaps

    def to_a_report(self, mishap):
        if reports := self.reports():
            mishap(self.chance.choice(reports[-4:]))

    def retype(self, title, change, row):
        cell = row[RESULTS.index(title)]
        cell.value = change(cell.value)

    def report_again(self, row):
        """By the other player, unless that could be another of their games."""
        turn, player, opponent, winner, game, word = (cell.value for cell in row[:6])
        rows = [*([cell.value for cell in each] for each in self.reports()), *self.unreported]
        if (
            sum(each[0] == turn and player in each and each[2][0] == opponent[0] for each in rows)
            == 1
        ):
            self.book["Results"].append([turn, opponent, player, winner, game, word])

    def cross_out(self, row):
        row[3].font = Font(strike=True)

    def report_elsewhere(self):
        if "Results form" not in self.book and "Form Responses 1" not in self.book:
            tab = self.book.create_sheet("Form Responses 1")
            tab.append(RESULTS)
            tab.append([self.turn, "Ann", "Eve", "Ann", 2, next(self.words)])

    def abbreviate_the_zone(self):
        if "Time zone" not in (cell.value for cell in self.book["Settings"]["A"]):
            self.book["Settings"].append(["First deadline", "2027-01-10"])
            self.book["Settings"].append(["Time zone", "EST"])

    def add_a_column_of_rules(self):
        self.book["Claims"]["D1"], self.book["Claims"]["D2"] = "Roll", 7

    def rename_the_stock(self):
        self.book["Earnings"]["B2"] = self.book["Earnings"]["B3"] = "crowns"

    def misspell_the_stock(self):
        self.book["Earnings"]["B3"] = self.book["Earnings"]["B2"].value.replace("s", "ss")

    def correct(self):
        self.command(f"correct {self.club.path} --from {self.chance.randrange(self.turn)}")

    def reopen(self):
        if self.turn > 1:
            self.command(f"reopen {self.club.path}")

    def command(self, line):
        self.book.save(self.club.path)
        arguments = [*shlex.split(line), "--no-mail", "--now", MONDAY]
        result = call(*arguments, *["--yes"] * (arguments[0] != "run"))
        self.book = openpyxl.load_workbook(self.club.path)
        return result

    # What the messages advise

    def cell(self, name):
        tab, _, place = name.rpartition("!")
        return self.book[tab.strip("'")][place]

    def word_at(self, name):
        cell = self.cell(name) if name.strip("'").startswith("Results") else None
        return cell and cell.parent.cell(cell.row, 6).value

    def ways_out(self, error):
        """Each way that the message offers and that is true to what happened."""
        cell, message = self.cell(error["cell"]), error["message"]
        tab, row = cell.parent, cell.parent[cell.row]

        def typing(value, into=cell):
            return lambda: setattr(into, "value", value)

        def adding(*setting):
            return partial(self.book["Settings"].append, setting)

        def clearing_the_row():
            for each in row:
                each.value = None

        cited = re.findall(r"(?:Results|'Results form')![A-Z]\d+", message.partition("). ")[0])
        is_a_rematch = len({self.word_at(name) for name in (*cited, error["cell"])}) > 1
        if found := re.search(r"Did you mean (\w+)\?|such as (\w+/\w+)", message):
            yield typing(found[1] or found[2])
        if (found := re.search(r"type (\d+) under Game", message)) and is_a_rematch:
            later = max(map(self.cell, cited), key=lambda each: (each.parent.title, each.row))
            later = later if "in the later row" in message else cell
            yield typing(int(found[1]), later.parent.cell(later.row, 5))
        if "Make them agree" in message and not is_a_rematch:
            yield lambda: [typing("draw", self.cell(name))() for name in cited]
        if re.search(r"(clear|delete) th(is|e) row", message) and tab.title.startswith("Results"):
            yield clearing_the_row
        if found := re.search(r"If it should not count, clear (\S*( form')?!\w+)", message):
            yield typing(None, self.cell(found[1]))
        if re.search("clear this cell|clear the address", message):
            yield typing(None)
        if "type cancelled under Winner" in message:
            yield typing("cancelled", row[3])
        if "take the line off" in message:
            yield lambda: setattr(cell, "font", Font())
        if "Type the turn's number" in message:
            yield typing(int(cell.value[0]))
        if "end its title with (own)" in message:
            yield typing(f"{cell.value} (own)")
        if found := re.search(r'Call it "(.*?)"', message):
            yield partial(setattr, tab, "title", found[1])
        if found := re.search(r"add (\w+) to the setting Different words", message):
            yield typing(tab["B2"].value, tab["B3"])
        if found := re.search(r"type (\w+) beside that .* titled Was", message):
            yield typing(found[1], self.book["Earnings"]["D2"])
        if re.search(r"raise (Games per turn|Most games)", message) and "closed" not in message:
            yield self.raise_the_limit
        if "Under Stake, type" in message:
            yield partial(self.type_a_stake, cell, re.search(r"Stake, type (\w+)", message)[1])
        if "To make the change count" in message and "First see to" not in message:
            ways = message.partition("To make the change count")[2].split("; or,")
            yield from (partial(self.follow, COMMAND.findall(way)) for way in ways)

    def raise_the_limit(self):
        title = "Games per turn" if self.style == "joura" else "Most games"
        for name, value in self.book["Settings"].iter_rows(max_col=2):
            if name.value == title:
                value.value += 2
                return
        self.book["Settings"].append([title, 4])

    def type_a_stake(self, cell, tile):
        cell.parent["I1"], cell.parent[f"I{cell.row}"] = "Stake", tile

    def follow(self, commands):
        """Only a run may stop, at some other error."""
        for command, repeats in commands:
            for _ in range(int(re.sub(r"\D", "", repeats.replace("twice", "2")) or 1)):
                result = self.command(command)
                assert result.exit_code == 0 or command.startswith("run"), result.output


@pytest.mark.long
@pytest.mark.parametrize("style", STYLES)
def test_every_way_out_works_and_each_game_counts_once_or_is_named(tmp_path, style):
    CarelessClub(tmp_path / "club.xlsx", style, seed=0).play_the_campaign()
