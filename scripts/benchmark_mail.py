"""Measures the CPU that closing turn 5 takes with mail, beside the same closing with --no-mail.

The mail goes over TLS to a server in this process, whose own work is not counted. Run it with the
project's own Python, on Linux or macOS. It exits 1 if a target is missed.
"""

import argparse
import os
import shutil
import socketserver
import ssl
import sys
import threading
from itertools import product
from pathlib import Path
from statistics import median

import trustme
from benchmark_clubs import HARD, SIZES, TIMED_TURN, Size, build, build_hard, workbooks_in
from benchmark_timing import (
    BOOK,
    CAMPAIGN,
    Cost,
    Line,
    machine,
    measure,
    middle,
    print_table,
    workplace,
)

from sheets_sync import rulesets

MOST_RATIO = 4
USUAL_PLAYERS, MOST_HARD_TO_USUAL = 80, 5
MOST_LETTER_BYTES = {80: 550_000}
MOST_BYTES_IN_ALL = 300_000_000
_END_OF_MESSAGE = b"\r\n.\r\n"


class MailSink(socketserver.TCPServer):
    """A mail server that counts what it is sent and throws it away.

    The tests' server reads line by line, and would take minutes over a big club's mail.
    """

    def __init__(self, tls: ssl.SSLContext) -> None:
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.sizes: list[int] = []


class _Conversation(socketserver.StreamRequestHandler):
    """One connection to the mail server."""

    server: MailSink
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.wfile.write(b"220 Ready\r\n")
        for command in self.rfile:
            if command.upper().startswith(b"DATA"):
                self.wfile.write(b"354 Go on\r\n")
                self.server.sizes.append(self._swallow_message())
            self.wfile.write(b"250 OK\r\n")

    def _swallow_message(self) -> int:
        size, tail = 0, b""
        while tail != _END_OF_MESSAGE and (piece := self.connection.recv(1 << 20)):
            size += len(piece)
            tail = (tail + piece)[-len(_END_OF_MESSAGE) :]
        return size


def start_sink(root: Path) -> MailSink:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(root / "authority.pem")
    os.environ["SSL_CERT_FILE"] = str(root / "authority.pem")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    sink = MailSink(tls)
    threading.Thread(target=sink.serve_forever, daemon=True).start()
    return sink


def closing_cost(folder: Path, sink: MailSink, *flags: str, turn: int = TIMED_TURN) -> Cost:
    with workplace(folder) as fresh:
        shutil.copytree(folder, fresh)
        (fresh / "home" / "campaign.env").write_text(
            f"CAMPAIGN_SMTP_URL=smtps://127.0.0.1:{sink.server_address[1]}\n"
            "CAMPAIGN_MAIL_FROM=organiser@club.example\n"
        )
        command = (*CAMPAIGN, "run", BOOK, "--through", str(turn), *flags)
        return measure(command, fresh)


def time_mail(rules: str, size: Size, folder: Path, sink: MailSink, repeats: int) -> Line:
    """The two take turns, so that a busy spell slows both. The first round only warms up."""
    quiet, mailed = [], []
    for _ in range(1 + repeats):
        sink.sizes.clear()
        quiet.append(closing_cost(folder, sink, "--no-mail"))
        mailed.append(closing_cost(folder, sink))
    without, with_mail = (middle(costs[1:]).cpu_seconds for costs in (quiet, mailed))
    ratio = with_mail / without
    letter, sent = median(sink.sizes), sum(sink.sizes)
    cells = (
        *(rulesets.TITLES[rules], size.players, f"{letter / 1e3:.0f} kB", f"{sent / 1e6:.0f} MB"),
        *(f"{without:.2f} s", f"{with_mail:.2f} s", f"{ratio:.1f}×", f"{MOST_RATIO}×"),
    )
    is_small = letter <= MOST_LETTER_BYTES.get(size.players, letter) and sent <= MOST_BYTES_IN_ALL
    return Line(cells, is_small and ratio <= MOST_RATIO and len(sink.sizes) == size.players + 1)


def time_hard(key: str, folder: Path, usual: Path, sink: MailSink, repeats: int) -> Line:
    """A hard campaign's mailed closing, in turns with that of Conquest for 80."""
    hards, usuals = [], []
    for _ in range(1 + repeats):
        hards.append(closing_cost(folder, sink, turn=1))
        usuals.append(closing_cost(usual, sink))
    hard, yardstick = middle(hards[1:]), middle(usuals[1:])
    (title, size), ratio = HARD[key], hard.ratio_to(yardstick)
    cells = (
        *(title, size.players, f"{hard.cpu_seconds:.2f} s", f"{yardstick.cpu_seconds:.2f} s"),
        *(f"{ratio:.1f}×", f"{MOST_HARD_TO_USUAL}×"),
    )
    return Line(cells, ratio <= MOST_HARD_TO_USUAL)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("usual", "hard"), help="one of the two parts")
    parser.add_argument("--rules", nargs="+", choices=rulesets.TITLES, default=rulesets.TITLES)
    parser.add_argument("--players", nargs="+", type=int, choices=SIZES, default=(80, 480))
    parser.add_argument(
        "--turns",
        type=int,
        choices=(5, 6),
        default=6,
        help="with 5, it is the campaign's last mail",
    )
    parser.add_argument("--repeats", type=int, choices=range(1, 10), default=3, metavar="N")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the workbooks here, and reuse any that are"
    )
    return parser.parse_args()


def main() -> int:
    arguments, lines, hard_lines = parse_arguments(), [], []
    sizes = () if arguments.only == "hard" else arguments.players
    hard = {} if arguments.only == "usual" else HARD
    with workbooks_in(arguments.keep) as workbooks, start_sink(workbooks.root) as sink:
        for players, rules in product(sizes, arguments.rules):
            folder = workbooks.folder(build, rules, players, arguments.turns)
            lines.append(time_mail(rules, SIZES[players], folder, sink, arguments.repeats))
        for key, (_, size) in hard.items():
            folder = workbooks.folder(build_hard, key, size.players, arguments.turns)
            usual = workbooks.folder(build, "conquest", USUAL_PLAYERS, arguments.turns)
            hard_lines.append(time_hard(key, folder, usual, sink, arguments.repeats))
    print(f"{machine()}. CPU time of whole processes; medians of {arguments.repeats}.")
    print_table("Campaign | Players | A letter | Sent | No mail | Mail | Ratio", lines)
    print_table("Campaign | Players | Mailed closing | Conquest for 80 | Ratio", hard_lines)
    return 0 if all(line.is_met for line in (*lines, *hard_lines)) else 1


if __name__ == "__main__":
    sys.exit(main())
