"""The codes in subjects: who is speaking, for which turn, and what a button says."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from rules.rows import DRAW, Player
from sheets_sync.campaign.codes import Codes

ANN = Player(id="Ann", name="Ann", email="ann@club.example")
EVE = Player(id="Evelyn", name="Evelyn", email="eve@club.example")
WORDS = ["opponent", "winner", "move_to", "banner", "Port Royal of the North"]


def codes(*players, secret=b"one"):
    return Codes(secret, "club@club.example", 3, players or (ANN, EVE), WORDS)


def subject_of(link):
    return parse_qs(urlsplit(link).query)["subject"][0]


def test_a_letters_code_says_player_and_turn_however_it_is_folded():
    subject = codes().subject("Ann", "Joura: turn 3 is open")
    for spelling in (subject, f"Re: {subject.upper()}", f"{subject[:-9]}\r\n {subject[-9:]}"):
        code = codes().read(spelling)
        assert (code.player, code.turn, code.cells) == ("Ann", 3, {})


def test_a_button_names_players_as_they_are_called_when_it_is_read():
    link = codes().game_link("Ann", "I drew", {"opponent": ["Evelyn"], "winner": DRAW, "game": 2})
    renamed = codes(ANN, replace(EVE, name="Eva"))
    assert renamed.read(subject_of(link)).cells == {
        "opponent": "Eva",
        "winner": "draw",
        "game": "2",
    }


def test_a_link_keeps_peoples_text_as_text():
    link = codes().game_link("Ann", "I beat A&cc=x@y.example +", {}, "Score: \nNotes: ")
    assert "+" not in link
    assert parse_qs(urlsplit(link).query).keys() == {"subject", "body"}
    assert link.endswith("Score%3A%20%0D%0ANotes%3A%20")


def test_orders_look_alike_whatever_they_say():
    goals = ("C4", "hold", "fortify", "Port Royal of the North")
    links = [codes().order_link("Ann", {"banner": 2, "move_to": goal}) for goal in goals]
    assert len(set(map(len, links))) == 1
    assert [codes().read(subject_of(link)).cells["move_to"] for link in links] == list(goals)


def test_no_altered_code_is_read():
    subject = subject_of(codes().game_link("Ann", "I won", {"opponent": "Evelyn", "winner": "Ann"}))
    for at in range(subject.index("[") + 1, len(subject) - 1):
        assert codes().read(f"{subject[:at]}]") is None
        for letter in set("ab7") - {subject[at]}:
            assert codes().read(subject[:at] + letter + subject[at + 1 :]) is None


@pytest.mark.parametrize(
    "today", [codes(secret=b"two"), codes(replace(ANN, email="new@club.example")), codes(EVE)]
)
def test_a_code_ends_with_its_secret_its_address_or_its_player(today):
    assert today.read(codes().subject("Ann", "Hello")) is None
    assert today.fingerprint != codes().fingerprint
