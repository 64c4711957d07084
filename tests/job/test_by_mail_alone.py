"""Whole campaigns in which nobody opens the workbook: players only tap what they are sent."""

from datetime import datetime, timedelta
from random import Random

import pytest

from rules.events import GameResult
from sheets_sync.reading.contacts import Contact, save_contacts
from tests.clubs import FIRST_DEADLINE, FileClub
from tests.phones import Phones, buttons_of
from tests.servers.imap_fixtures import tapped

TURNS = 2


@pytest.mark.long
@pytest.mark.parametrize(
    "rules", ["joura --radius 2", "audaan", "conquest --style banners --radius 2"]
)
def test_each_game_counts_once_and_each_order_is_carried_out(
    rules, tmp_path, imap, smtp, monkeypatch
):
    monkeypatch.setattr("sheets_sync.job.mailings.MOST_PLAYERS_FOR_CHRONICLE", 0)  # it is slow
    name, *flags = rules.split()
    club, chance = (
        FileClub.from_template(tmp_path / "club.xlsx", name, "--example", *flags),
        Random(1),
    )
    players = list(club.campaign.inputs.roster)
    contacts = {
        p.name: Contact(f"p{n}@club.example", instead_of=(p.email,)) for n, p in enumerate(players)
    }
    save_contacts(club.book_folder.path, contacts)
    for setting, value in {
        "First deadline": FIRST_DEADLINE,
        "Turns": TURNS,
        "Days per turn": 7,
        "Quorum percent": 0,
        "Time zone": "UTC",
    }.items():
        club.set(setting, value)
    phones, monday = Phones(club, imap, smtp), datetime(2027, 1, 4, 12)
    phones.run(now=monday)

    for turn in range(1, TURNS + 1):
        games, orders = 0, 0
        for letter in (
            each for each in phones.letters if f"turn {turn} is open [" in each["Subject"]
        ):
            buttons = buttons_of(letter)
            choices = [link for _, link in buttons if "My%20order" in link and "body=" not in link]
            for link in chance.sample(choices, min(1, len(choices))):
                imap.deliver(tapped(link))
                orders += 1
            wins = [link for label, link in buttons if label == "I won"]
            if wins and not games:
                mail = imap.deliver(tapped(wins[0]))
                imap.deliver(mail, "Archive")
                games += 1
        phones.run(now=monday + timedelta(days=1))
        assert not [each for each in phones.letters if "did not count" in each["Subject"]]

        for letter in (each for each in phones.letters if "I won" in dict(buttons_of(each))):
            imap.deliver(tapped(dict(buttons_of(letter))["I won"]))
        phones.run(now=monday + timedelta(days=2), status=games)
        for letter in (each for each in phones.letters if "word of your game" in each["Subject"]):
            imap.deliver(tapped(dict(buttons_of(letter))["I lost"]))

        monday += timedelta(days=7)
        assert f"Turn {turn} is closed" in phones.run(now=monday)
        closed = club.campaign.history.closings[turn]
        results = (
            event.outcome for event in closed.events if isinstance(event.outcome, GameResult)
        )
        assert sum(not result.unplayed for result in results) == games
        assert len(closed.entry.rows.get("Orders", [])) == orders
    assert club.call("verify").exit_code == 0
    assert not club.status()["problems"]
