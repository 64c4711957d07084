"""Measures the CPU that replies by mail cost: 500 of them, and a run that finds none.

The mailbox is pymap, reached over TLS as in the tests, and its own work is not counted. Run it with
the project's own Python, on Linux or macOS. It exits 1 if a target is missed.
"""

import argparse
import os
import shutil
import ssl
import sys
import threading
from collections.abc import Iterator
from datetime import date, timedelta
from email.message import EmailMessage
from itertools import islice
from pathlib import Path

from benchmark_clubs import SIZES, TRIALS, Size, create, workbooks_in
from benchmark_mail import MailSink, start_sink
from benchmark_timing import (
    BOOK,
    CAMPAIGN,
    Cost,
    Line,
    close_through,
    machine,
    measure,
    middle,
    print_table,
    workplace,
)
from imapclient import IMAPClient

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.sources import Sources

sys.path.append(str(Path(__file__).parents[1]))
from tests.servers import imap_fixtures
from tests.servers.smtp_fixtures import ORGANISER, PASSWORD

REPLIES = 500
MOST_RATIO = 2
MOST_IDLE_SECONDS = 0.3


def build_open(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves a campaign whose first turn is open for a week."""
    deadline = f"{date.today() + timedelta(days=7)} 20:00"
    create(TRIALS[key], size, {"Turns": turns, "First deadline": deadline}, folder)
    close_through(0, folder)


def replies(folder: Path) -> Iterator[EmailMessage]:
    """From each player in turn: a tap with a score, or a typed game with a quote, or an order."""
    os.environ["CAMPAIGN_HOME"] = str(folder / "home")
    campaign = Campaign.read(open_book(str(folder / BOOK)), Sources(reply_to=ORGANISER))
    codes, players = campaign.codes, campaign.active_players
    assert codes
    paired = [game.players for game in campaign.views.fixtures() if len(game.players) == 2]
    games = paired or list(zip(players[::2], players[1::2], strict=True))
    order = "Route: sprint" if campaign.ruleset.key == "audaan" else "Targets: pass"
    for one, other in games:
        link = codes.game_link(one, "I won", {"opponent": other, "winner": one})
        yield imap_fixtures.tapped(link, "Score: 45-20")
        text = f"Opponent: {one}\nWinner: lost\n{order}\n\n" + "> The turn's letter.\n" * 200
        yield imap_fixtures.message(codes.subject(other, "Re: turn 1 is open"), text)
    for player in players:
        yield imap_fixtures.message(codes.subject(player, "Re: turn 1 is open"), order)


def time_replies(
    folder: Path, relay: imap_fixtures.Relay, sink: MailSink, repeats: int
) -> list[float]:
    """The CPU of taking them, of an idle run with a mailbox and without, and of the closing."""
    rounds: list[list[Cost]] = []
    sending = (
        f"CAMPAIGN_SMTP_URL=smtps://127.0.0.1:{sink.server_address[1]}\n"
        f"CAMPAIGN_MAIL_FROM={ORGANISER}\n"
    )
    reading = f"CAMPAIGN_IMAP_URL={relay.url}\nCAMPAIGN_IMAP_PASSWORD={PASSWORD}\n"
    run = (*CAMPAIGN, "run", BOOK)
    for _ in range(1 + repeats):  # the first only warms up
        with workplace(folder) as fresh:
            shutil.copytree(folder, fresh)
            for mail in () if rounds else islice(replies(fresh), REPLIES):
                relay.deliver(mail)
            (fresh / "home" / "campaign.env").write_text(sending + reading)
            sink.sizes.clear()
            costs = [measure(run, fresh)]
            assert len(sink.sizes) >= REPLIES // 2, "the replies were not answered"
            costs.append([measure(run, fresh) for _ in range(2)][-1])
            (fresh / "home" / "campaign.env").write_text(sending)
            costs.append([measure(run, fresh) for _ in range(2)][-1])
            rounds.append([*costs, measure((*run, "--through", "1"), fresh)])
    relay.empty()
    return [middle(costs).cpu_seconds for costs in zip(*rounds[1:], strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rules", nargs="+", choices=TRIALS, default=("joura", "audaan", "conquest")
    )
    parser.add_argument("--repeats", type=int, choices=range(1, 10), default=3, metavar="N")
    arguments, busy, idle = parser.parse_args(), [], []
    with (
        workbooks_in(None) as workbooks,
        start_sink(workbooks.root) as sink,
        imap_fixtures.running_pymap() as port,
        IMAPClient("127.0.0.1", port, ssl=False) as owner,
    ):
        assert isinstance(sink.socket, ssl.SSLSocket)
        owner.login(ORGANISER, PASSWORD)
        relay = imap_fixtures.Relay(port, owner, sink.socket.context)
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        for key in arguments.rules:
            folder, title = workbooks.folder(build_open, key, max(SIZES), 5), TRIALS[key].title
            taking, looking, without, closing = time_replies(folder, relay, sink, arguments.repeats)
            cells = (f"{taking:.2f} s", f"{closing:.2f} s", f"{taking / closing:.1f}×")
            busy.append(Line((title, *cells, f"{MOST_RATIO}×"), taking <= MOST_RATIO * closing))
            cells = (f"{looking:.2f} s", f"{without:.2f} s", f"{looking - without:.2f} s")
            is_met = looking - without <= MOST_IDLE_SECONDS
            idle.append(Line((title, *cells, f"{MOST_IDLE_SECONDS} s"), is_met))
    print(f"{machine()}. CPU time of whole processes; medians of {arguments.repeats}.")
    print_table(f"{max(SIZES)} players | {REPLIES} replies | Mailed closing | Ratio", busy)
    print_table("No new reply | With a mailbox | Without | More", idle)
    return 0 if all(line.is_met for line in (*busy, *idle)) else 1


if __name__ == "__main__":
    sys.exit(main())
