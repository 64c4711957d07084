"""R10: nothing that is typed is wiped, or passed over, unseen."""

import openpyxl
import pytest

from sheets_sync.books.own_tabs import RECORD, VIEWS
from tests.clubs import EVERYONE, FileClub, problem_at, recipients
from tests.servers.smtp_fixtures import ORGANISER, text_of

ANN, BOB, EVE, FAY, _ = EVERYONE
SENT = "2027-01-05 19:30:07"


def test_r10_only_the_jobs_tabs_are_protected_and_with_no_password(tmp_path):
    club = FileClub.from_template(tmp_path / "new.xlsx", "joura", "--example")
    for tabs in (VIEWS, (*VIEWS, RECORD)):
        locks = {sheet.title: sheet.protection for sheet in openpyxl.load_workbook(club.path)}
        assert {title for title, lock in locks.items() if lock.sheet} == set(tabs)
        assert not any(lock.password for lock in locks.values())
        club.run()


@pytest.mark.long
def test_r10_a_late_dispatch_goes_out_with_the_next_news_once(club, smtp, discord):
    def news(turn):
        club.run("--through", turn, mail=True)
        letter, (post,) = text_of(smtp.take()[0]), discord.take()
        words = ("Rain", "Snow", "Hail", "Fog")
        assert [word in letter for word in words] == [word in post.text for word in words]
        return [word for word in words if word in letter]

    club.add("Dispatches", "Turn | Text", "1 | Rain falls.", "3 | Fog comes.")
    assert news(0) == ["Rain"]
    club.type("Dispatches", "B2", "Rain fell.")
    club.add("Dispatches", "1 | Snow follows.")
    assert news(1) == ["Snow"]
    club.add("Dispatches", "2 | Hail too.")
    assert news(3) == ["Hail", "Fog"]
    assert news(4) == []


def test_a_dispatch_that_is_cut_short_gets_a_warning(joura):
    joura.add("Dispatches", "Turn | Text", [1, "War! " * 801])
    assert "4,000 characters" in problem_at(joura.run(), "Dispatches!B2")


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("Timestamp | Email Address", f"{SENT} | Eve@Club.example"),
        ("Horodateur | Adresse e-mail", f"{SENT} | {EVE}"),
        ("Device | Email", f"phone | {EVE}"),
    ],
)
def test_r10_a_row_from_another_players_address_is_an_error_for_both(club, smtp, titles, cells):
    club.run()
    club.add(
        "Orders form",
        f"{titles} | Turn | Player | Targets | Route",
        f"{cells} | 1 | Ann | B2 | stay",
    )
    assert "from Eve's address" in problem_at(club.run(mail=True, status=1), "'Orders form'!B2")
    assert recipients(smtp.messages) == [ANN, EVE, ORGANISER]
    assert EVE not in text_of(smtp.to(ANN)[0]).lower()
    club.type("Orders form", "B2", "")
    assert club.run("--through", 1)["turn"] == 2


def test_r10_an_opponent_the_organiser_or_a_stranger_may_send_a_game(audaan, smtp):
    audaan.type("Players", "C5", ORGANISER)
    audaan.add(
        "Results form", "Timestamp | Email | Turn | Player | Opponent | Winner | Game | Referee"
    )
    for game, sender in enumerate((EVE, ORGANISER, "ann@work.example"), 1):
        audaan.add("Results form", f"{SENT} | {sender} | 1 | Ann | Eve | Ann | {game} | {BOB}")
    audaan.run("--through", 1)
    audaan.type("Results form", "B2", BOB)
    assert audaan.run()["problems"] == []
    assert len(audaan.campaign.state.games) == 3


def test_r10_a_row_for_one_who_is_off_players_names_them(club):
    club.through(1)
    club.delete_row("Players", 5)
    club.add("Results form", "Timestamp | Email | Turn | Player | Opponent | Winner")
    club.add("Results form", f"{SENT} | {EVE} | 1 | Bob | Fay | Bob")
    assert "is for Bob and Fay" in problem_at(club.status(), "'Results form'!B2")
