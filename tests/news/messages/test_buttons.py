"""The mailto buttons in letters, reminders and calls: each is tapped, and sent unchanged."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from sheets_sync import rulesets
from sheets_sync.reading.contacts import Contact, save_contacts
from tests.club import JOURA
from tests.clubs import FIRST_DEADLINE, MONDAY, FileClub
from tests.news.messages.links import FORM
from tests.phones import Phones, buttons_of
from tests.servers.imap_fixtures import tapped
from tests.servers.smtp_fixtures import html_of

RESULTS = ["I won", "I lost", "Draw"]
NOT_ENOUGH_ALONE = (
    "Report a game",
    "Another",
    "Another way",
    "Spend XP",
    "Push back",
    "Buy something",
)


@pytest.fixture
def start(imap, smtp):
    """Sets a club up, and gives its phones with the first letters on them."""

    def started(club, **settings):
        for title, value in {"First deadline": FIRST_DEADLINE, **settings}.items():
            club.set(title.replace("_", " "), value)
        phones = Phones(club, imap, smtp)
        phones.run()
        phones.refresh()
        return phones

    return started


def example(tmp_path, rules, *style):
    """The example club, with addresses that can be mailed."""
    club = FileClub.from_template(tmp_path / "club.xlsx", rules, "--example", *style)
    contacts = {
        p.name: Contact(f"player{number}@club.example", instead_of=(p.email,))
        for number, p in enumerate(club.campaign.inputs.roster)
    }
    save_contacts(club.book_folder.path, contacts)
    return club


def labels(letter):
    return [label for label, _ in buttons_of(letter)]


def body_of(letter, label):
    link = dict(buttons_of(letter))[label]
    return parse_qs(urlsplit(link).query)["body"][0].splitlines()[2:]


def tap_everything(phones):
    """Every game is a draw. The first player gives every order, and the others one each."""
    letters = [each for each in phones.letters if " is open" in each["Subject"]]
    for letter in letters:
        buttons = [pair for pair in buttons_of(letter) if pair[0] not in NOT_ENOUGH_ALONE]
        orders = [link for _, link in buttons if "My%20order" in link]
        draws = [link for label, link in buttons if label == "Draw"]
        for link in [*draws, *(orders if letter is letters[0] else orders[:1])]:
            phones.imap.deliver(tapped(link))


@pytest.mark.long
@pytest.mark.parametrize("style", ["joura", "audaan", "banners", "empires", "attacks"])
def test_every_button_is_understood_as_it_is(start, tmp_path, style):
    rules = [style] if style in rulesets.TITLES else ["conquest", "--style", style]
    club = example(tmp_path, *rules)
    phones = start(club)
    tap_everything(phones)
    phones.run("--through", 0)
    subjects = {each["Subject"].partition(" [")[0].partition(": ")[2] for each in phones.letters}
    assert "your reply is in" in subjects
    assert "a reply of yours did not count" not in subjects
    assert club.run("--through", 1, "--now", MONDAY)["turn"] == 2
    closed = club.campaign.history.closings[1].entry.rows
    assert closed["Orders"]
    assert style == "banners" or closed["Results"]


def test_games_come_first_and_an_order_is_not_spelt_out(start, joura):
    phones = start(joura)
    (letter,) = phones.to("Ann")
    assert labels(letter)[:6] == RESULTS * 2
    assert {"A3", "Take no tile", "Eve"} <= set(labels(letter)[6:])
    assert body_of(letter, "I won") == [
        "Massacre: ",
        "Conceded: ",
        "Mission: ",
        "Dice: ",
        "Notes: ",
    ]
    assert "A3" not in unquote(dict(buttons_of(letter))["A3"]).partition("[")[0]
    assert "+" not in "".join(link for _, link in buttons_of(letter))
    (organisers,) = phones.to("organiser")
    assert phones.codes.tag not in str(organisers)
    assert buttons_of(organisers) == []


def test_a_tap_is_enough_even_if_the_app_loses_the_body(start, joura):
    phones = start(joura)
    label, link = buttons_of(phones.to("Ann")[0])[1]
    phones.imap.deliver(tapped(link, ""))
    phones.run()
    ((reporter, opponent, winner),) = phones.games()
    assert (label, reporter, winner) == ("I lost", "Ann", opponent)


def test_a_second_target_is_tried_first_and_the_first_still_stands(start, joura):
    phones = start(joura)
    links = dict(buttons_of(phones.to("Ann")[0]))
    phones.imap.deliver(tapped(links["B2"]))
    phones.run()
    phones.imap.deliver(tapped(links["A4"]))
    phones.run()
    assert "Targets “A4, B2”." in phones.told("Ann")


def test_a_game_that_needs_more_has_its_lines_ready(start, make_club):
    club = make_club(
        Settings="Setting | Value \n Rules | Conquest \n Pairings | free \n Table dice | no",
        Board=JOURA["Board"].replace("Spaceport", ""),
        Results="Turn | Player | Opponent | Winner | Relics",
        Orders="Turn | Player | Painted",
        Earnings="""
            For       | Gives | Amount
            win by 10 | gold  | 1
            Relics    | gold  | 2
            Painted   | gold  | 10
        """,
        Claims="Take | Where | Cost \n loser's | anywhere | stake",
    )
    phones = start(club)
    (letter,) = phones.to("Ann")
    assert labels(letter)[:7] == [*RESULTS * 2, "Report a game"]
    lines = ["Score: ", "Opponent score: ", "Stake: ", "Relics: ", "Opponent Relics: ", "Game: "]
    assert set(lines) <= set(body_of(letter, "I won"))
    filled = "Score: 30\nOpponent score: 5\nStake: A3\nRelics: 2\nGame: \nNotes: "
    phones.imap.deliver(tapped(buttons_of(letter)[0][1], filled))
    assert body_of(letter, "Painted") == ["Painted: "]
    phones.imap.deliver(tapped(dict(buttons_of(letter))["Painted"], "Painted: 3"))
    phones.run("--through", 1)
    report = club.status()
    assert (report["owners"]["A3"], report["stocks"]["Ann"]) == ("Ann", {"gold": 35})


def test_a_player_who_owes_tiles_can_tap_those_to_give_up(start, make_club):
    club = make_club(
        Settings="Setting | Value \n Rules | Conquest \n Pairings | free",
        Board="Tile | Owner \n A1 | Ann \n A2 | Ann \n A3 | Eve \n A4 | Ann",
        Earnings="For | Gives | Amount \n turn | tiles | -2",
        Claims="Take | Where | Cost \n loser's | anywhere | stake",
    )
    phones = start(club)
    assert "You owe 2 tiles" in phones.told("Ann")
    links = dict(buttons_of(phones.to("Ann")[0]))
    phones.imap.deliver(tapped(links["A1"]))
    phones.imap.deliver(tapped(links["A2"]))
    phones.run("--through", 1)
    owners = club.status()["owners"]
    assert (owners["A1"], owners["A2"], owners["A4"]) == (None, None, "Ann")


def test_a_large_club_gets_twelve_opponents(start, make_club):
    players = [["Player", "Email"], ["Ann", "ann@club.example"], *([f"P{n}"] for n in range(15))]
    (letter,) = start(make_club("audaan", Players=players)).to("Ann")
    assert (labels(letter).count("I won"), "Report a game" in labels(letter)) == (12, True)


def test_with_a_report_link_games_keep_its_buttons(start, joura):
    (letter,) = start(joura, Report_link=FORM).to("Ann")
    assert ("I won" in labels(letter), "A3" in labels(letter)) == (False, True)
    assert re.search(r'href="https://docs.google.com/forms/[^>]*>I won<', html_of(letter))


def test_a_reminder_can_be_answered_and_has_the_buttons(start, joura):
    phones = start(joura)
    phones.run(now="2027-01-10T08:00Z")
    (letter,) = phones.to("Ann")
    assert ("closes soon" in letter["Subject"], labels(letter)[:3]) == (True, RESULTS)
    assert phones.codes.read(letter["Subject"]).player == "Ann"


@pytest.mark.long
def test_a_live_draft_and_its_challenges_are_made_by_tapping(start, make_club):
    club = make_club(Board=re.sub(r"\| (Ann|Bob|Eve|Fay)", "|", JOURA["Board"]))
    phones = start(club, Drafting="live", Challenges="live")
    picks, challenges = {}, []
    while calls := [each for each in phones.letters if "it is your" in each["Subject"]]:
        player, (label, link) = calls[0].recipient[:3].title(), buttons_of(calls[0])[-1]
        if "pick" in calls[0]["Subject"]:
            picks[label] = player
        else:
            challenges.append([player, label])
        phones.imap.deliver(tapped(link))
        phones.run()
    report = club.status()
    assert len(picks) >= 6
    assert picks.items() <= report["owners"].items()
    assert (
        [[each["challenger"], each["defender"]] for each in report["pairings"]] == challenges != []
    )


@pytest.mark.long
def test_a_letter_sent_again_has_live_buttons_and_a_trial_has_dead_ones(start, joura):
    phones = start(joura)
    joura.call("mail", "--to", "me@club.example")
    (trial,) = phones.smtp.take()
    phones.imap.deliver(tapped(buttons_of(trial)[0][1]))
    phones.run(now=MONDAY)
    assert phones.games() == []
    joura.call("mail")
    phones.imap.deliver(tapped(buttons_of(phones.smtp.to("ann@club.example")[0])[0][1]))
    phones.run()
    assert len(phones.games()) == 1
