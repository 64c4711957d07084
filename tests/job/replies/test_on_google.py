"""Playing by mail where the campaign is a Google Sheet."""

import pytest

from tests.clubs import JUST_AFTER

WON = "Opponent: Eve | Winner: me"


@pytest.fixture
def phones(playing, make_club):
    return playing(make_club("joura", "google"))


def test_a_dispute_shows_on_the_sheet_and_a_row_on_results_settles_it(phones):
    phones.write("Ann", WON)
    phones.report("Eve", "Ann", "Eve")
    phones.report("Bob", "Fay", "Bob")
    phones.run(now=JUST_AFTER, status=1)
    assert "Replies!" in phones.club.text("Problems") and "disagree" in phones.told("Eve")
    phones.club.play(1, "Ann | Eve | draw")
    assert "Turn 1 is closed" in phones.run(now=JUST_AFTER)
    assert phones.club.text("Replies").count("Results has it") == 2
    assert "Ann and Eve drew" in phones.club.text("Log")


def test_a_write_that_fails_answers_nobody_and_loses_no_reply(phones, google):
    phones.write("Ann", WON)
    google.fail("write", 503, times=20)
    phones.run(status=3)
    assert phones.letters == []
    google.recover()
    google.fail("write", 500, landed=True)
    phones.run()
    assert (len(phones.to("Ann")), len(phones.to("Eve"))) == (1, 1)
    assert "new repl" not in phones.run()
    assert len(phones.club.campaign.history.mailed_games) == 1


def test_no_order_or_code_reaches_the_sheet_before_its_turn_closes(playing, make_club):
    phones = playing(make_club("audaan", "google"))
    phones.write("Ann", f"{WON} | Spend XP: 1 | Spend on: zeppelin")
    phones.run()
    sheet = " ".join(map(phones.club.text, phones.club.sheet.titles))
    assert "zeppelin" in phones.told("Ann")
    assert "zeppelin" not in sheet + phones.told("Eve") and phones.codes.tag not in sheet
    phones.run("--through", 1)
    assert "zeppelin" in phones.club.text("Log")
