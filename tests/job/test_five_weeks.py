"""A whole campaign, run every hour by nobody: a holiday, a typo, an outage and summer time."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from sheets_sync.books import open_book
from sheets_sync.delivery.channels import open_channels
from sheets_sync.job.run import Options, run_or_repeat
from tests.clubs import EVERYONE, PLAYERS, recipients
from tests.servers.smtp_fixtures import text_of

# Deadlines are on Sundays at 20:00 in London, where the clocks go forward on 28 March.
SET_UP, LAST_HOUR = datetime(2027, 3, 8, 9, 1, tzinfo=UTC), "04-12 09"
ORGANISER = EVERYONE[-1:]


@pytest.mark.long
def test_five_weeks_hour_by_hour(joura, start_smtp, tmp_path):
    club, smtp = joura, start_smtp("starttls")
    club.add("Settings", "Turns | 4", "First deadline | 2027-03-14 20:00")
    club.set("Time zone", "Europe/London")

    def everyone_plays(turn, ann="Ann"):
        pairs = [f"{ann} | Eve | Eve", "Bob | Fay | Bob", "Ann | Fay | draw", "Bob | Eve | Bob"]
        club.play(turn, *pairs)

    diary = {
        "03-10 22": lambda: everyone_plays(1),
        # Nobody plays in the second week.
        "03-24 22": lambda: everyone_plays(2),
        "03-31 22": lambda: everyone_plays(3, ann="Anm"),
        "04-05 08": lambda: club.type("Results", "B10", "Ann"),
        "04-07 22": lambda: everyone_plays(4),
        "04-11 18": lambda: setattr(smtp, "outage_after", len(smtp.messages) + 2),
        "04-11 22": lambda: setattr(smtp, "outage", False),
    }
    mail, closed, writes, statuses = defaultdict(list), {}, 0, Counter()
    now, hour = SET_UP, ""
    while hour != LAST_HOUR:
        hour = f"{now:%m-%d %H}"
        diary.get(hour, lambda: None)()
        sent = len(smtp.messages)
        options = Options(now=int(now.timestamp()), channels=open_channels(tmp_path / "unused"))
        before = club.snapshot()
        summary, _ = run_or_repeat(open_book(str(club.path)), options)
        closed.setdefault(summary.report["turn"] - (summary.report["phase"] == "open"), hour)
        writes += club.snapshot() != before
        statuses[summary.exit_status] += 1
        for message in smtp.messages[sent:]:
            mail[hour].append(message)
        now += timedelta(hours=1)

    assert closed == {0: "03-08 09", 1: "03-14 20", 2: "03-28 19", 3: "04-05 08", 4: "04-11 19"}
    reminded = recipients(mail.pop("04-03 19"))
    assert "eve@club.example" in reminded
    assert "bob@club.example" not in reminded
    assert "Anm" in text_of(mail["04-04 19"][0])
    assert {hour: recipients(messages) for hour, messages in mail.items()} == {
        "03-08 09": EVERYONE,
        "03-14 20": EVERYONE,
        "03-20 20": PLAYERS,
        "03-21 20": EVERYONE,
        "03-28 19": EVERYONE,
        "03-31 22": ["eve@club.example", *ORGANISER],
        "04-04 19": ["eve@club.example", *ORGANISER],
        "04-05 08": EVERYONE,
        "04-11 19": EVERYONE[:2],
        "04-11 22": EVERYONE[2:],
    }
    assert (statuses[1], statuses[3]) == (4 * 24 + 10, 3)
    assert writes <= 10
    assert club.status()["phase"] == "finished"
    assert club.call("verify").exit_code == 0
