"""M8: a second workbook of orders, of which nothing shows before its turn closes."""

import io
import zipfile
from unittest.mock import ANY

import msgspec
import pytest

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.sources import Sources
from tests.club import cells
from tests.clubs import (
    FIRST_DEADLINE,
    JUST_AFTER,
    MONDAY,
    FileClub,
    SheetClub,
    secret_file,
    standing,
)
from tests.servers.smtp_fixtures import text_of

ORDERS = "Turn | Player | Route | Push back | Spend XP | Spend on | Targets | Challenge next"


@pytest.fixture
def make_orders(request, tmp_path):
    def make(*rows, kind="xlsx"):
        orders = FileClub(tmp_path / "orders.xlsx", {"Orders form": "\n".join([ORDERS, *rows])})
        if kind == "xlsx":
            return orders
        google = request.getfixturevalue("google")
        return SheetClub(google, google.upload(orders.path))

    return make


def record_text(club):
    return msgspec.json.encode(club.campaign.record.entries).decode()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="replace")


def all_that_is_shared(club):
    backups = [unzipped(file.read_bytes()) for file in club.book_folder.backups.iterdir()]
    return "\n".join([*backups, unzipped(club.path.read_bytes()), record_text(club)])


@pytest.mark.parametrize("kind", ["xlsx", "google"])
def test_a_secret_order_beats_a_shared_one_and_its_book_is_never_written(audaan, make_orders, kind):
    orders = make_orders("1 | Ann | 15", kind=kind)
    untouched = orders.snapshot()
    audaan.add("Orders", "1 | Ann | stay")
    audaan.play(1, "Ann | Eve | Ann")
    report = audaan.run("--through", 1, "--orders", orders.path)
    assert report["positions"]["Ann"] == 15
    assert report["problems"] == []
    assert orders.snapshot() == untouched
    assert audaan.call("verify").exit_code == 0


def test_the_tabs_and_the_json_are_the_same_with_and_without_the_open_turns_orders(
    make_club, make_orders
):
    club = make_club("audaan")
    club.set("First deadline", FIRST_DEADLINE)
    club.run("--now", MONDAY)
    club.play(1, "Ann | Eve | Ann")
    without, drawn = club.run("--now", MONDAY), club.snapshot()
    orders = make_orders("1 | Ann | 15 | Bob | 1 | Relic", "all | Eve | sprint", "2 | Fay | stay")
    assert club.run("--now", MONDAY, "--orders", orders.path) == without
    assert club.snapshot() == drawn


def test_faults_and_later_rows_stay_secret_through_a_postponement_and_a_closing(
    audaan, make_orders, tmp_path
):
    orders = make_orders("1 | Ann | | Zebedee", "2 | Bob | | | 1 | Kraken", "soon | Eve | Quagmire")
    audaan.set("First deadline", FIRST_DEADLINE)
    flags = ["--orders", orders.path, "--out", tmp_path / "mail"]
    audaan.run("--now", MONDAY, "--skip-errors", *flags, mail=True)
    report = audaan.run("--now", JUST_AFTER, *flags, mail=True, status=1)
    assert [(p["level"], p["cell"]) for p in report["problems"]] == [
        ("error", "'Secret orders'!A1")
    ]
    assert "a fault in the secret orders" in audaan.text("Problems")
    assert "Zebedee" in audaan.call("check", "--orders", orders.path).output
    for word in ("Zebedee", "Kraken", "Quagmire", "soon", "Orders form"):
        assert word not in all_that_is_shared(audaan)

    audaan.run("--through", 1, *flags, status=1)
    audaan.run("--through", 1, "--skip-errors", *flags)
    assert "Zebedee" in audaan.text("Log")  # its turn has closed
    assert "1 faulty row of the secret orders" in audaan.text("Log")
    for word in ("Kraken", "Quagmire", '"soon"'):
        assert word not in all_that_is_shared(audaan)


def test_a_fault_is_for_the_rows_own_player_and_not_for_whoever_it_names(audaan, make_orders):
    audaan.run()
    orders = make_orders("1 | Ann | Quagmire | Bob")
    campaign = Campaign.read(open_book(str(audaan.path)), Sources(open_book(str(orders.path))))
    assert list(campaign.secret_faults.values()) == ["Ann"]


def test_a_standing_order_is_locked_in_the_record_and_a_correction_still_uses_it(
    audaan, make_orders
):
    orders = make_orders("all | Ann | stay")
    audaan.play(1, "Ann | Eve | Ann")
    assert audaan.run("--through", 1, "--orders", orders.path)["positions"]["Ann"] == 5
    assert not any("Orders" in closed.entry.rows for closed in audaan.campaign.history.closings)

    orders.type("Orders form", "C2", "sprint")
    audaan.play(1, "Ann | Bob | Ann")
    result = audaan.call("correct", "--from", 1, "--yes", "--no-mail", "--orders", orders.path)
    assert result.exit_code == 0
    assert "This version" not in result.output
    assert audaan.status()["positions"]["Ann"] == 5
    assert "sprint" not in record_text(audaan)


def test_after_a_new_secret_a_correction_takes_standing_orders_that_replay_or_refuses(
    audaan, make_orders, home
):
    orders = make_orders("all | Ann | stay")
    audaan.play(1, "Ann | Eve | Ann")
    audaan.run("--through", 1, "--orders", orders.path)
    secret_file(home).unlink()
    audaan.run("--through", 1, "--new-secret", "--orders", orders.path)
    audaan.play(1, "Ann | Bob | Ann")

    def correct(*flags):
        result = audaan.call("correct", "--from", 1, "--yes", "--no-mail", *flags)
        return result.exit_code, " ".join(result.output.split())

    untouched = audaan.snapshot()
    orders.type("Orders form", "C2", "sprint")
    assert correct()[0] == 1 and "Add --orders" in correct()[1]
    for book in (orders.path, "none"):
        status, said = correct("--orders", book)
        assert status == 1 and "back as they were" in said
    assert audaan.snapshot() == untouched

    orders.type("Orders form", "C2", "stay")
    status, said = correct("--orders", orders.path)
    assert (status, "This version" in said, audaan.status()["positions"]["Ann"]) == (0, False, 5)
    audaan.play(1, "Ann | Fay | Ann")
    assert (correct()[0], audaan.status()["positions"]["Ann"]) == (0, 5)


def test_a_warning_about_a_standing_order_is_not_logged(joura, make_orders):
    orders = make_orders("all | Ann | | | | | | Bob")
    result = joura.call("run", "--through", 1, "--no-mail", "--orders", orders.path)
    assert "Ann cannot challenge Bob" in result.output
    assert "cannot challenge" not in all_that_is_shared(joura)


@pytest.fixture
def used(audaan, make_orders):
    """Turn 1 has closed with a secret order."""
    orders = make_orders("1 | Ann | 15 | | 1 | Relic")
    audaan.play(1, "Ann | Eve | Ann")
    audaan.run("--through", 1, "--orders", orders.path)
    return audaan, orders


def test_once_it_has_been_used_no_turn_closes_without_it_unless_the_organiser_says_so(used):
    club, _ = used
    assert club.run()["problems"] == []
    assert "--orders none" in club.call("check").output
    club.play(2, "Ann | Eve | Ann")
    before = club.snapshot()
    refused = club.call("run", "--no-mail")
    assert (refused.exit_code, club.snapshot()) == (2, before)
    assert "--orders none" in refused.output
    assert club.run("--orders", "none")["turn"] == 3


def test_a_correction_without_the_book_keeps_its_rows(used):
    club, _ = used
    assert "nothing to correct" in club.call("correct", "--from", 1).output
    before = club.status()
    club.play(1, "Bob | Fay | Bob")
    assert "Deleted" not in club.call("correct", "--from", 1, "--yes", "--no-mail").output
    after = club.status()
    assert (after["positions"]["Ann"], after["xp"]["Ann"]) == (15, before["xp"]["Ann"])
    assert after["problems"] == []


def test_a_row_that_is_copied_into_the_shared_workbook_counts_once(used):
    club, _ = used
    club.add("Orders", "1 | Ann | 15 | | | 1 | Relic")
    assert club.status()["problems"] == []
    assert "nothing to correct" in club.call("correct", "--from", 1).output


def test_a_changed_secret_row_is_corrected_by_the_command_that_check_names(used):
    club, orders = used
    orders.type("Orders form", "C2", "stay")
    assert cells(club.run("--orders", orders.path), "warning") == ["'Secret orders'!A1"]
    advice = club.call("check", "--orders", orders.path).output
    assert f"correct {club.path} --orders {orders.path} --from 1" in advice
    club.call("correct", "--from", 1, "--yes", "--no-mail", "--orders", orders.path)
    assert club.status()["positions"]["Ann"] == 5


def test_reopening_and_closing_again_gives_the_same_turn(used):
    club, orders = used
    before = standing(club.status())
    assert "Deleted" not in club.call("reopen", "--yes", "--no-mail").output
    assert standing(club.run("--through", 1, "--orders", orders.path)) == before


def test_every_run_that_is_suggested_has_the_option_but_players_never_see_the_books_name(used):
    club, _ = used
    club.add("Orders", "1 | Bob | stay")
    club.run()
    assert "--orders ORDERS --through 1" in club.text("Problems")
    assert "--orders ORDERS --through 2" in club.call("check").output
    assert "--orders none --through 2" in club.call("check", "--orders", "none").output
    assert "--orders ORDERS --through 1" in club.call("reopen", "--yes", "--no-mail").output


def test_the_organisers_mail_about_an_error_names_the_book(audaan, make_orders, smtp):
    audaan.run()
    orders = make_orders("soon | Ann | stay")
    audaan.run("--orders", orders.path, mail=True, status=1)
    letters = ["".join(text_of(message).split()) for message in smtp.messages]
    assert any(f"--orders{orders.path}" in letter for letter in letters)


def test_a_missing_book_is_not_advised_to_be_made_a_campaign(audaan, tmp_path):
    result = audaan.call("run", "--orders", tmp_path / "nope.xlsx")
    assert (result.exit_code, "campaign new" in result.output) == (2, False)


def test_the_shared_workbook_is_refused_as_the_secret_one(audaan):
    result = audaan.call("run", "--orders", audaan.path)
    assert result.exit_code == 2
    assert "every player can read" in result.output


def test_banners_march_by_secret_orders_and_later_ones_are_in_nobodys_mail(tmp_path, smtp):
    club = FileClub.from_template(
        tmp_path / "b.xlsx", "conquest", "--style", "banners", "--example"
    )
    assert club.call("contact", "Bob", "bob@club.example").exit_code == 0
    report = club.run()
    banner = report["banners"][0]
    rows = [["Turn", "Player", "Move to"], [1, banner["player"], "hold"], [2, "Bob", "Quagmire"]]
    orders = FileClub(tmp_path / "orders.xlsx", {"Orders": rows})
    assert club.run("--orders", orders.path) == report | {"problems": ANY}

    after = club.run("--through", 1, "--orders", orders.path, mail=True)
    moved = [
        old["tile"] != new["tile"]
        for old, new in zip(report["banners"], after["banners"], strict=False)
    ]
    assert any(moved)
    assert not moved[0]
    told = [message.recipient for message in smtp.messages if "Quagmire" in text_of(message)]
    assert [address.split("@")[0] for address in sorted(told)] == ["bob", "organiser"]
    assert "Quagmire" not in all_that_is_shared(club)
