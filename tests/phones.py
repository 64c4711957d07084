"""A club's players on their phones: they answer their letters, and read what comes back."""

import html
import re

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.sources import Sources
from tests.clubs import MONDAY
from tests.servers.imap_fixtures import message, tapped
from tests.servers.smtp_fixtures import ORGANISER, html_of, text_of


def buttons_of(letter):
    """Each mailto button's label and link, in order."""
    found = re.findall(r'<a href="(mailto:[^"]*)"[^>]*>([^<]*)</a>', html_of(letter))
    return [(html.unescape(label), html.unescape(link)) for link, label in found]


class Phones:
    def __init__(self, club, imap, smtp):
        self.club, self.imap, self.smtp = club, imap, smtp
        self.letters = []
        """Those that the latest run sent."""
        self.output = ""
        self.refresh()

    def refresh(self):
        """Go by the codes of the turn that is open now."""
        book = open_book(str(self.club.path))
        self.codes = Campaign.read(book, Sources(reply_to=ORGANISER)).codes

    def subject(self, player):
        return self.codes.subject(player, "Joura: turn 1 is open")

    def write(self, player, text, *, folder="INBOX", at=None, **headers):
        """Answer the turn's letter. A | stands for a line break."""
        mail = message(f"Re: {self.subject(player)}", text.replace(" | ", "\n"), **headers)
        return self.imap.deliver(mail, folder, at)

    def report(self, player, opponent, winner, text="", **cells):
        cells |= {"opponent": opponent, "winner": winner}
        return self.imap.deliver(tapped(self.codes.game_link(player, "My game", cells), text))

    def order(self, player, **cells):
        return self.imap.deliver(tapped(self.codes.order_link(player, cells)))

    def tap(self, player, label):
        """A button in what the latest run sent."""
        links = (
            link for each in self.to(player) for name, link in buttons_of(each) if name == label
        )
        return self.imap.deliver(tapped(next(links)))

    def run(self, *flags, status=0, now=MONDAY, command="run"):
        self.smtp.take()
        result = self.club.call(command, "--now", now, *flags)
        assert result.exit_code == status, result.output
        self.letters, self.output = self.smtp.take(), " ".join(result.output.split())
        return self.output

    def to(self, player):
        return [each for each in self.letters if each.recipient.startswith(f"{player.lower()}@")]

    def told(self, player):
        """The text of all that the latest run sent to one player."""
        return " ".join(map(text_of, self.to(player)))

    def games(self):
        """The open turn's that count, each as its reporter, opponent and winner."""
        rows = (row for row in self.club.campaign.inputs.rows if hasattr(row, "opponent"))
        return [(row.player, row.opponent, row.winner) for row in rows]
