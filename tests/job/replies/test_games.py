"""Games by mail: what a report does, and who is told."""

import pytest

from tests.club import JOURA
from tests.clubs import FIRST_DEADLINE, JUST_AFTER, MONDAY, FileClub, assert_settled, standing
from tests.phones import buttons_of

WON = "Opponent: Eve | Winner: me"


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


def test_a_pair_that_meets_twice_must_say_which_game(playing, make_club):
    players = "Player | Side | Email \n Ann | North | ann@club.example \n Eve | South"
    phones = playing(make_club(Players=players, Board="Tile | Owner \n A1 | Ann \n A2 | Eve"))
    for text in (WON, "Opponent: Eve | Winner: Eve", "Opponent: Eve | Winner: draw | Game: 2"):
        phones.write("Ann", text)
    phones.run()
    assert "which of your games" in phones.told("Ann")
    assert phones.games() == [("Ann", "Eve", "Ann"), ("Ann", "Eve", " draw")]
