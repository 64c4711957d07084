"""`campaign watch`, with people acting between one look and the next."""

import time
from types import SimpleNamespace

import pytest

from tests.club import call
from tests.clubs import FileClub


@pytest.fixture
def watch(monkeypatch):
    def watch(club, actions, *flags):
        """Each wait is spent on the next action. After the last comes Ctrl-C."""
        actions, waits = iter(actions), []

        def sleep(seconds):
            waits.append(seconds)
            action = next(actions, None)
            if action is None:
                raise KeyboardInterrupt
            action()

        clock = SimpleNamespace(time=time.time, sleep=sleep)
        monkeypatch.setattr("sheets_sync.cli.running.time", clock)
        result = club.call("watch", "--no-mail", *flags)
        assert result.exit_code == 0, result.output
        return SimpleNamespace(looks=result.output.split("--- ")[1:], waits=waits)

    return watch


def nothing():
    pass


@pytest.mark.long
def test_a_draft_is_played_and_leaves_few_backups(watch, make_club, monkeypatch):
    monkeypatch.setattr("sheets_sync.books.folder._ALL_KEPT", 4)
    players = [f"P{n} | {'North' if n % 2 else 'South'}" for n in range(4)]
    tiles = [f"{row}{column}" for row in "AB" for column in range(1, 7)]
    club = make_club(
        "joura",
        Settings="Setting | Value \n Rules | Joura \n Drafting | live",
        Players="\n".join(["Player | Side", *players]),
        Board="\n".join(["Tile", *tiles]),
    )
    order = club.run()["order"]
    rows = [f"0 | {player} | {tile}" for player, tile in zip(order * 3, tiles, strict=True)]
    looks = watch(club, (lambda row=row: club.add("Orders", row) for row in rows)).looks
    assert f"waiting for {order[1]}" in looks[1]
    assert "Set-up is done." in looks[12]
    assert list(club.status()["owners"].values()) == order * 3
    assert len(list(club.book_folder.backups.iterdir())) <= 7


def test_it_prints_only_what_has_changed(watch, timed):
    def slip():
        timed.play(1, "Ann | Zed | Ann")

    def mend():
        timed.type("Results", "C2", "Eve")

    first, slipped, mended = watch(timed, [nothing, slip, nothing, mend, nothing]).looks
    assert "Turn 1 is open until" in first
    assert 'There is no player "Zed"' in slipped
    assert "No problems are left." in mended
    assert "No game yet: Bob and Fay." in mended


def test_it_outlasts_a_file_that_is_open_or_gone(watch, joura):
    lock, away = joura.path.with_name(f"~${joura.path.name}"), joura.path.with_name("away")
    lock.touch()
    actions = [nothing, lock.unlink, lambda: joura.path.rename(away)]
    locked, done, gone, back = watch(joura, [*actions, lambda: away.rename(joura.path)]).looks
    assert "Still watching" in locked
    assert "Set-up is done." in done
    assert "Still watching" in gone
    assert "It works again." in back


def test_it_outlasts_google_being_down_and_keeps_within_its_quota(watch, make_club, google):
    club = make_club("joura", "google")
    club.run()
    before = len(google.reads)
    waits = watch(club, [nothing], "--every", 0.1).waits
    reads_per_look = (len(google.reads) - before) / 2
    assert reads_per_look * 60 / waits[0] <= 45

    looks = watch(club, [lambda: google.fail("read", 503, times=99), google.recover]).looks
    assert ["Still watching" in look for look in looks] == [False, True, False]


def test_it_waits_while_owners_are_only_partly_typed(watch, joura):
    joura.type("Board", "B5", None)
    assert "no tile for Fay" in joura.call("check").output
    waiting, done = watch(joura, [nothing, lambda: joura.type("Board", "B5", "Fay")]).looks
    assert "no tile for Fay" in waiting
    assert "Set-up is done." in done


@pytest.mark.parametrize(("answer", "phase"), [("y", "open"), ("n", "setup")])
def test_run_asks_before_it_leaves_someone_landless(joura, monkeypatch, answer, phase):
    monkeypatch.setattr("sheets_sync.cli.terminal.is_interactive", lambda: True)
    joura.type("Board", "B5", None)
    assert "Open turn 1 all the same?" in joura.call("run", "--no-mail", input=answer).output
    assert joura.status()["phase"] == phase


def test_on_a_terminal_it_leaves_a_half_played_turn_open(watch, joura, monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.terminal.is_interactive", lambda: True)
    looks = watch(joura, [lambda: joura.play(1, "Ann | Eve | Ann")]).looks
    assert "--through 1" in looks[1]
    assert joura.status()["turn"] == 1


def test_a_fault_in_secret_orders_is_not_put_on_the_screen(watch, audaan, tmp_path):
    orders = FileClub(tmp_path / "orders.xlsx", {"Orders": "Turn | Player | Route \n 1 | Ann | Oz"})
    (look,) = watch(audaan, [], "--orders", orders.path).looks
    assert "a fault in the secret orders" in look
    assert "Oz" not in look


def test_a_workbook_that_is_not_there_ends_it_at_once(tmp_path):
    assert call("watch", tmp_path / "none.xlsx").exit_code == 2
