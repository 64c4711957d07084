"""Replies as time goes on: closed turns, amendments, new codes and other computers."""

import shutil
import time
from types import SimpleNamespace

from sheets_sync.base import secrets
from tests.clubs import MONDAY, FileClub, standing

WON = "Opponent: Eve | Winner: me"


def routes(club):
    closed = club.campaign.history.closings[-1]
    return [(order["player"], order["route"]) for order in closed.entry.rows["Orders"]]


def test_a_reply_for_a_closed_turn_is_a_late_game_or_too_late(playing, audaan):
    phones = playing(audaan)
    audaan.run("--through", 1)
    phones.write("Ann", f"{WON} | Route: sprint")
    phones.run()
    assert "too late" in phones.told("Ann")
    assert "counts in turn 2" in phones.told("Ann") and "counts in turn 2" in phones.told("Eve")
    assert len(phones.to("Ann")) == 1 and phones.to("organiser")
    phones.report("Eve", "Ann", "Ann")
    audaan.run("--through", 3)
    assert audaan.text("Log").count("Ann beat Eve") == 1
    assert not audaan.status()["problems"]


def test_a_closed_game_stays_whatever_is_sent_and_the_organiser_hears_of_a_dispute(phones):
    phones.write("Ann", WON)
    published = standing(phones.club.run("--through", 1))
    phones.report("Eve", "Ann", "Ann")
    phones.run()
    assert "all that it counted stays" in phones.told("Eve") and not phones.to("organiser")
    assert not phones.club.status()["problems"]
    phones.report("Eve", "Ann", "Eve")
    phones.run()
    assert "The organiser is told" in phones.told("Eve")
    assert "types the game on Results" in phones.told("organiser")
    assert standing(phones.club.status()) == published
    phones.club.play(1, "Ann | Eve | Ann")
    assert not phones.club.run("--now", MONDAY)["problems"]


def test_reopen_and_correct_keep_what_came_by_mail(playing, audaan):
    phones = playing(audaan)
    phones.write("Ann", f"{WON} | Route: stay")
    phones.run("--through", 1)
    published = standing(audaan.status())
    phones.imap.empty()
    assert "nothing to correct" in phones.run("--from", 1, "--yes", command="correct")
    phones.run("--yes", command="reopen")
    phones.run("--through", 1)
    assert standing(audaan.status()) == published

    audaan.play(1, "Ann | Eve | Eve")
    said = phones.run("--from", 1, "--yes", command="correct")
    assert "Winner Eve" in said and "This version" not in said
    assert routes(audaan) == [("Ann", "stay")]
    assert (audaan.status()["problems"], audaan.call("verify").exit_code) == ([], 0)


def test_another_computer_with_the_secret_carries_on(playing, audaan, tmp_path, monkeypatch):
    phones = playing(audaan)
    phones.write("Ann", f"{WON} | Route: stay")
    phones.run()
    secret = secrets.find(audaan.campaign.record.knows_secret)
    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "other"))
    phones.club = FileClub(shutil.copy(audaan.path, tmp_path / "handed.xlsx"))
    assert phones.club.status()["turn"] == 1
    secrets.add(secret)
    phones.run()
    assert not phones.letters
    phones.write("Bob", "Route: stay")
    phones.run("--through", 1)
    assert routes(phones.club) == [("Ann", "stay"), ("Bob", "stay")]


def test_replies_wait_while_players_is_faulty(phones):
    phones.write("Ann", WON)
    phones.club.type("Players", "E2", "soon")
    assert "replies wait" in phones.run(status=1)
    phones.club.type("Players", "E2", None)
    phones.run()
    assert phones.games() == [("Ann", "Eve", "Ann")]


def test_check_shows_what_it_would_take_and_no_mail_still_takes_it(phones):
    phones.write("Ann", WON)
    before = phones.club.snapshot()
    assert "Ann v Eve. Ann won." in phones.run(command="check")
    assert (phones.club.snapshot(), phones.letters) == (before, [])
    phones.run("--no-mail")
    assert (phones.games(), phones.letters) == ([("Ann", "Eve", "Ann")], [])


def test_word_of_new_buttons_outlasts_a_write_that_fails(phones):
    phones.run()
    phones.report("Fay", "Bob", "Fay")
    phones.club.call("contact", "Ann", "ann@new.example")
    lock = phones.club.path.with_name(f"~${phones.club.path.name}")
    lock.touch()
    phones.run(status=3)
    lock.unlink()
    phones.run()
    assert "no longer work" in phones.told("Ann")


def test_a_new_secret_brings_everyone_new_buttons(phones, home):
    phones.run()
    shutil.rmtree(home / "secrets")
    phones.run("--new-secret")
    phones.tap("Ann", "I won")
    assert "The mailbox has 1 new reply" in phones.run()
    assert "no longer work" not in phones.told("Ann")


def test_watch_takes_replies_as_they_come(phones, monkeypatch):
    texts = [WON]

    def sleep(_):
        if not texts:
            raise KeyboardInterrupt
        phones.write("Ann", texts.pop())

    monkeypatch.setattr(
        "sheets_sync.cli.running.time", SimpleNamespace(time=time.time, sleep=sleep)
    )
    assert "Ann v Eve. Ann won." in phones.run(command="watch")
    assert len(phones.letters) == 2
