"""Playing by mail: what a reply does, and who is told."""

import io
import shutil
import time
import zipfile
from types import SimpleNamespace

import msgspec
import pytest

from rules.rows import GameRow
from sheets_sync.base import secrets
from tests.club import JOURA
from tests.clubs import FIRST_DEADLINE, JUST_AFTER, MONDAY, FileClub, assert_settled, standing
from tests.phones import Phones, buttons_of

WON = "Opponent: Eve | Winner: me"


@pytest.fixture
def playing(imap, smtp):
    def start(club, *flags):
        club.set("First deadline", FIRST_DEADLINE)
        club.run("--now", MONDAY, *flags)
        return Phones(club, imap, smtp)

    return start


@pytest.fixture
def phones(playing, joura):
    return playing(joura)


def routes(club):
    closed = club.campaign.history.closings[-1]
    return [(order["player"], order["route"]) for order in closed.entry.rows["Orders"]]


def test_a_game_is_answered_kept_and_counted_once_the_mail_is_gone(playing, club):
    phones = playing(club)
    phones.write("Ann", f"{WON} | Score: 45-20 | Notes: The bridge held.", at="2027-01-04T09:30Z")
    phones.report("Fay", "Bob", "Fay")
    assert "The mailbox has 2 new replies" in phones.run()
    assert "You won. Ann scored 45, and Eve 20. “The bridge held.”" in phones.told("Ann")
    assert "Ann reports: Ann won. Ann scored 45, and Eve 20." in phones.told("Eve")
    assert len(phones.letters) == 4
    assert "1 | Ann | Eve | Ann | 4 January 2027, 09:30" in club.text("Replies")
    assert "Ann v Eve" not in phones.run(command="check")

    phones.imap.empty()
    assert_settled(club, "--now", MONDAY)
    assert "Turn 1 is closed" in phones.run(now=JUST_AFTER)
    assert "The bridge held." in phones.told("Bob")
    assert club.call("verify").exit_code == 0
    assert not club.status()["problems"]


def test_mailed_games_close_as_typed_ones_do(playing, make_club, same_dice, tmp_path):
    typed = FileClub(tmp_path / "typed.xlsx", JOURA)
    typed.set("First deadline", FIRST_DEADLINE)
    typed.play(1, "Ann | Eve | Ann | B2 | | yes", "Fay | Bob | draw")
    phones = playing(make_club())
    phones.report("Ann", "Eve", "Ann", "Send this, or fill it in. Targets: b2 Massacre: yes Score:")
    phones.write("Fay", "opponent: bob, winner: tie")
    phones.run("--through", 1)
    assert standing(phones.club.status()) == standing(typed.run("--through", 1, "--now", MONDAY))


def test_a_dispute_holds_the_turn_until_one_sends_again(phones):
    phones.write("Ann", WON)
    phones.report("Bob", "Fay", "Bob")
    phones.run()
    assert [label for label, _ in buttons_of(*phones.to("Eve"))] == ["I won", "Draw", "Not played"]
    phones.tap("Eve", "I won")
    said = phones.run(now=JUST_AFTER, status=1)
    assert "Replies!D5" in said and "on Results" in said
    assert phones.club.rows("Replies")[4][:4] == [1, "Ann", "Eve", "Ann"]
    assert "disagree" in phones.told("Ann") and "disagree" in phones.told("Eve")
    phones.tap("Ann", "I lost")
    assert "Turn 1 is closed" in phones.run(now=JUST_AFTER)
    assert "replaces your earlier report" in phones.told("Ann")


def test_a_game_that_was_never_played_can_be_disputed(phones):
    phones.write("Ann", WON)
    phones.run()
    phones.tap("Eve", "Not played")
    assert "Eve says that it was not played" in phones.run(status=1)
    phones.write("Ann", f"{WON} | Notes: Yes it was.")
    phones.run(status=1)
    phones.write("Ann", "Opponent: Eve | Winner: not played")
    phones.run()
    assert phones.games() == []
    phones.write("Ann", WON)
    phones.run()
    assert phones.games() == [("Ann", "Eve", "Ann")]


def test_a_later_report_replaces_and_not_played_takes_back(phones):
    phones.write("Ann", WON)
    phones.write("Ann", "Opponent: Eve | Winner: draw")
    phones.write("Ann", "Opponent: Eve | Winner: Zed")
    phones.run()
    assert phones.games() == [("Ann", "Eve", " draw")]
    assert (len(phones.to("Ann")), phones.told("Eve").count("Ann reports")) == (1, 1)
    phones.report("Ann", "Eve", "draw")
    phones.run()
    assert "counts once" in phones.told("Ann") and not phones.to("Eve")
    phones.write("Ann", "Opponent: Eve | Winner: not played")
    phones.run()
    assert phones.games() == []
    assert "taken back" in phones.told("Ann") and phones.to("Eve")


@pytest.mark.parametrize(("winner", "games"), [("draw", [" draw"]), ("not played", [None])])
def test_a_row_on_results_has_the_last_word(phones, winner, games):
    phones.write("Ann", WON)
    phones.report("Eve", "Ann", "Eve")
    phones.run(status=1)
    phones.club.play(1, f"Eve | Ann | {winner}")
    phones.write("Ann", f"{WON} | Massacre: yes")
    phones.run()
    assert [winner for _, _, winner in phones.games()] == games
    assert "last word" in phones.told("Ann")


def test_a_bare_fixture_on_results_overrules_nothing(phones):
    phones.club.play(1, "Eve | Ann")
    phones.write("Ann", WON)
    phones.run()
    assert phones.club.campaign.review.have_played() == {"Ann", "Eve"}


def test_a_faulty_reply_counts_for_nothing_and_holds_nothing(phones):
    faults = {
        "Opponent: Evv | Winner: me": "Did you mean Eve?",
        "Opponent: Eve | Wniner: me": "Did you mean Winner?",
        "Opponent: Eve": "does not say who won",
        "Opponent: Eve | Winner: Fay": "did not play",
        "Opponent: Bob | Winner: me": "allies",
        "Player: Bob | Opponent: Eve | Winner: Bob": "only your own",
        "Player: Bob | Targets: B2": "only your own",
        f"Turn: 2 | {WON}": "is for turn 1",
        f"{WON} | {WON}": "which of your games",
        f"{WON} | Challenge next: Nobody Here": "Nobody Here",
    }
    for text in faults:
        phones.write("Ann", text)
    assert "error" not in phones.run()
    assert [fault for fault in faults.values() if fault not in phones.told("Ann")] == []
    assert (phones.games(), len(phones.letters)) == ([], 1)
    assert not any(taken.orders for taken in phones.club.campaign.replies_taken)


def test_a_title_of_both_tabs_goes_with_the_lines_beside_it(phones):
    phones.write("Ann", f"Targets: B2 | {WON}")
    phones.write("Bob", "Targets: B2 | Note: I am away next week.")
    phones.run("--no-mail")
    campaign = phones.club.campaign
    assert [game.cells["targets"] for game in campaign.history.mailed_games] == ["B2"]
    assert [order.player for order in campaign.replies_taken[0].orders] == ["Bob"]


def test_the_only_pairing_needs_no_opponent(playing, joura):
    joura.set("Games per turn", 1)
    phones = playing(joura)
    (game,) = (each for each in joura.campaign.views.fixtures() if "Ann" in each.players)
    phones.write("Ann", "Winner: me")
    phones.run()
    assert [{player, opponent} for player, opponent, _ in phones.games()] == [set(game.players)]


def test_thanks_get_a_hint_once_a_turn(phones):
    for expected in (1, 0):
        phones.write("Ann", "Thanks for running this! | Phone: 0123")
        phones.run()
        assert phones.told("Ann").count("no game or order") == expected
    phones.run("--through", 1)
    phones.write("Ann", "Thanks again!")
    phones.run()
    assert phones.to("Ann")


def test_a_player_gets_only_so_many_answers_a_day(phones, monkeypatch):
    monkeypatch.setattr("sheets_sync.base.limits.ANSWERS_A_DAY", 2)
    counts = []
    for score, now in enumerate((MONDAY, MONDAY, MONDAY, "2027-01-05T12:00Z")):
        phones.write("Ann", f"{WON} | Score: {score + 1}-0")
        phones.run(now=now)
        counts.append((len(phones.to("Ann")), len(phones.to("Eve"))))
    assert counts == [(1, 1), (1, 1), (0, 1), (1, 1)]


def test_an_order_shows_only_in_its_players_answer(playing, audaan, home):
    phones = playing(audaan)
    tap = phones.order("Ann", route="sprint")
    phones.write("Eve", "Spend XP: 99 | Spend on: zeppelin")
    phones.write("Bob", "Route: zigzag")
    said = phones.run(command="check") + phones.run("--json")
    assert "sprint" in phones.told("Ann") and "zeppelin" in phones.told("Eve")
    assert "zigzag" in phones.told("Bob") and len(phones.letters) == 3

    seen = [said, str(tap), *(letter["subject"] for letter in phones.letters)]
    seen.append(msgspec.json.encode(audaan.campaign.record.entries).decode())
    for data in (file.read_bytes() for file in (audaan.path, *home.rglob("*")) if file.is_file()):
        if zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(map(archive.read, archive.namelist()))
        seen.append(data.decode(errors="replace"))
    assert not [text for text in seen if "zeppelin" in text or "zigzag" in text]
    assert "sprint" not in said + str(tap)
    assert not audaan.status()["problems"]

    phones.run("--through", 1)
    assert ("Ann", "sprint") in [
        (o["player"], o.get("route"))
        for o in audaan.campaign.history.closings[1].entry.rows["Orders"]
    ]


@pytest.mark.parametrize(("stamp", "last"), [("17:00", "sprint"), ("19:00", "stay")])
def test_the_later_order_wins_by_mail_or_by_form(playing, make_club, stamp, last):
    form = f"Timestamp | Turn | Player | Route \n 2027-01-04 {stamp}:05 | 1 | Ann | stay"
    club = make_club("audaan", **{"Orders form": form})
    club.set("Time zone", "Asia/Tokyo")
    phones = playing(club)
    phones.write("Ann", "Route: sprint", at="2027-01-04T09:00Z")
    phones.run("--through", 1, "--no-mail")
    assert routes(phones.club)[-1] == ("Ann", last)
    phones.club.play(1, "Bob | Fay | Bob")
    phones.run("--from", 1, "--yes", "--no-mail", command="correct")
    assert routes(phones.club)[-1] == ("Ann", last)


def test_a_purchase_that_is_sent_twice_is_made_once(playing, audaan):
    phones = playing(audaan)
    phones.write("Ann", "Spend XP: 1 | Spend on: boots", at="2027-01-04T09:00Z")
    phones.write("Ann", "Route: stay | Spend XP: 1 | Spend on: Boots", at="2027-01-04T11:00Z")
    phones.run()
    assert "ordered that purchase already" in phones.told("Ann")
    assert sum(len(taken.orders) for taken in audaan.campaign.replies_taken) == 1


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


def test_a_live_draft_goes_by_mail(playing, make_club):
    club = make_club(Board="Tile \n A1 \n A2 \n A3 \n A4")
    club.set("Drafting", "live")
    phones, picks = playing(club), {}
    first = club.campaign.next_pick
    phones.order(first, draft_picks="A3")
    phones.run("--no-mail")
    phones.run("--yes", "--no-mail", command="reopen")
    phones.run("--no-mail")
    assert club.campaign.next_pick == first
    for tile in ("A4", "A2", "A1"):
        picks[tile] = club.campaign.next_pick
        phones.order(picks[tile], draft_picks=tile)
        phones.run()
    phones.run("--through", 0)
    assert club.campaign.state.owners.items() >= picks.items()


def test_a_live_challenge_goes_by_mail_and_outlasts_its_result(playing, joura):
    joura.set("Challenges", "live")
    phones = playing(joura)
    phones.write("Fay", "Opponent: Bob")
    phones.run()
    assert "Fay has challenged you" in phones.told("Bob")
    phones.tap("Bob", "I won")
    phones.tap("Fay", "I lost")
    phones.run()
    assert not joura.status()["problems"]
    assert [(p.challenger, p.defender) for p in joura.campaign.state.pairings] == [("Fay", "Bob")]
    assert joura.campaign.review.have_played() == {"Bob", "Fay"}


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


BANNERS = {
    "Settings": "Setting | Value \n Rules | Conquest \n Pairings | banners \n Banners | 2",
    "Players": JOURA["Players"],
    "Board": "Tile | Owner | Name \n A1 | Ann \n A2 | | Bridge \n A3 | Eve \n B1 | Bob \n B2 | Fay",
    "Claims": "Take | Where | Cost \n open | anywhere | stake",
    "Earnings": "For | Gives | Amount \n Kills | gold | 1 \n Painted | gold | 10",
    "Results": "Turn | Player | Opponent | Winner | Kills",
    "Orders": "Turn | Player | Move to | Painted \n 0 | Ann | A2 \n 0 | Bob | A2 \n 0 | Eve | A2",
}


def test_conquest_takes_partners_tallies_and_a_row_for_each_banner(playing, tmp_path):
    phones = playing(FileClub(tmp_path / "club.xlsx", BANNERS))
    phones.write(
        "Ann",
        "Score: 45 | Opponent score: 20 | Kills: 3 | Notes: Ask ann@home.example | Painted: 2 | "
        "Banner: 2 | Move to: B1 | Banner: 1 | Move to: fortify | Give up: A1",
    )
    phones.run()
    assert "Ann and Bob scored 45, and Eve 20. Kills 3. “Ask [address]”" in phones.told("Eve")
    assert "Painted" not in phones.told("Bob") and "Give up “A1”" in phones.told("Ann")
    report = phones.club.run("--through", 1)
    banners = [(b["tile"], b["fortified"]) for b in report["banners"] if b["player"] == "Ann"]
    assert banners == [("A2", True), ("B1", False)]
    assert "making 23 gold" in phones.club.text("Log")


def test_one_game_that_is_sent_with_two_stakes_is_mended_with_a_tap(playing, tmp_path):
    tabs = {
        "Settings": "Setting | Value \n Rules | Conquest",
        "Players": JOURA["Players"],
        "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve \n A3 | Eve \n B1 | Bob \n B2 | Fay",
        "Claims": "Take | Where \n loser's | anywhere",
        "Results": "Turn | Player | Opponent | Winner",
    }
    phones = playing(FileClub(tmp_path / "club.xlsx", tabs))
    for stake in ("A3", "A2"):
        phones.write("Ann", f"{WON} | Stake: {stake}")
        phones.run()
    assert all("so two games count" in phones.told(each) for each in ("Ann", "Eve"))
    phones.tap("Ann", "Not for A3")
    phones.run()
    assert [row.stake for row in phones.club.campaign.inputs.of(GameRow)] == ["A2"]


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


def test_a_pair_that_meets_twice_must_say_which_game(playing, make_club):
    players = "Player | Side | Email \n Ann | North | ann@club.example \n Eve | South"
    phones = playing(make_club(Players=players, Board="Tile | Owner \n A1 | Ann \n A2 | Eve"))
    for text in (WON, "Opponent: Eve | Winner: Eve", "Opponent: Eve | Winner: draw | Game: 2"):
        phones.write("Ann", text)
    phones.run()
    assert "which of your games" in phones.told("Ann")
    assert phones.games() == [("Ann", "Eve", "Ann"), ("Ann", "Eve", " draw")]


def test_an_order_that_turns_faulty_holds_nothing(phones):
    phones.write("Ann", "Challenge next: Fay")
    phones.run()
    phones.club.type("Players", "E2", 0)
    assert "Turn 1 is closed" in phones.run("--through", 1, "--no-mail")


def test_watch_takes_replies_as_they_come(phones, monkeypatch):
    texts = [WON]

    def sleep(_):
        if not texts:
            raise KeyboardInterrupt
        phones.write("Ann", texts.pop())

    monkeypatch.setattr(
        "sheets_sync.cli.watching.time", SimpleNamespace(time=time.time, sleep=sleep)
    )
    assert "Ann v Eve. Ann won." in phones.run(command="watch")
    assert len(phones.letters) == 2
