"""The mailbox as it really is: no reply is lost or counted twice, and nothing else is touched."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sheets_sync.campaign.campaign import Campaign
from tests.clubs import JUST_AFTER, MONDAY
from tests.phones import Phones
from tests.servers.imap_fixtures import message, tapped
from tests.servers.smtp_fixtures import ORGANISER

WON = "Opponent: Eve\nWinner: me"
ONE_GAME = [("Ann", "Eve", "Ann")]


@pytest.fixture
def phones(timed, imap, smtp):
    return Phones(timed, imap, smtp)


def bodies_fetched(imap):
    return [command for command in imap.commands if re.search(r"BODYSTRUCTURE|PEEK\[\d", command)]


def assert_taken_once(phones):
    phones.run()
    assert phones.games() == ONE_GAME
    assert len(phones.club.campaign.history.mailed_games) == 1


def test_it_is_only_read_and_only_where_a_code_is_genuine(phones, imap):
    subject = phones.subject("Ann")
    imap.deliver(message("Your bank statement", WON))
    imap.deliver(message(subject[:-5] + "aaaa]", WON))
    imap.deliver(message("Forged [" + phones.codes.tag + " " + "a" * 24 + "]", WON))
    imap.deliver(message("A code in the body", f"{subject}\n{WON}"))
    imap.finds_everything = True
    assert "2 messages whose code is not genuine" in phones.run()
    assert (bodies_fetched(imap), phones.letters) == ([], [])

    phones.write("Ann", WON)
    assert_taken_once(phones)
    assert len({command.split()[2] for command in bodies_fetched(imap)}) == 1
    assert imap.flags() == set()
    allowed = r"CAPA|LOGIN|LIST|EXAMINE|UID SEARCH (?!.*HEADER)|UID FETCH (?!.*(RFC822|BODY\[))"
    assert [command for command in imap.commands if not re.match(allowed, command)] == []


def test_the_code_alone_says_who_speaks_and_a_new_address_ends_it(phones):
    phones.write("Ann", WON, sender="eve@club.example", Reply_To="thief@else.example")
    assert_taken_once(phones)
    assert {letter.recipient for letter in phones.letters} == {
        "ann@club.example",
        "eve@club.example",
    }
    phones.club.type("Players", "C2", "anna@club.example")
    phones.write("Ann", "Opponent: Eve | Winner: Eve")
    assert_taken_once(phones)
    assert "has had no answer, send it again" in phones.told("Anna")
    phones.tap("Anna", "Draw")
    assert "It was a draw. (Ann)" in phones.run()
    assert len(phones.to("Anna")) == 1


def test_a_short_campaign_name_is_not_taken_for_the_mark_of_a_forward(phones, imap):
    phones.club.set("Campaign name", "Saga")
    for winner in ("Ann", "Eve", "Ann"):
        cells = {"opponent": "Eve", "winner": winner}
        imap.deliver(tapped(phones.codes.game_link("Ann", "Saga: my game", cells)))
    phones.run()
    assert phones.games() == ONE_GAME


def test_an_order_that_runs_on_from_a_note_stays_secret(phones):
    phones.write("Ann", f"{WON} | Notes: His targets: all missed. Challenge next: Fay")
    assert_taken_once(phones)
    assert "Challenge next “Fay”" in phones.told("Ann")
    assert "“His targets: all missed.”" in phones.told("Eve")


def test_a_reply_counts_once_however_it_is_delivered_or_forwarded(phones, imap):
    tap = phones.report("Ann", "Eve", "Eve")
    imap.deliver(tap, "Archive")
    phones.write("Ann", WON)
    phones.run()
    imap.deliver(tap)
    imap.deliver(message(f"Fwd: {tap['subject']}", "See below."))
    imap.deliver(message(tap["subject"], "Good game!", In_Reply_To=tap["message-id"]))
    phones.run()
    assert phones.games() == ONE_GAME
    phones.report("Ann", "Eve", "Eve")
    phones.run()
    assert phones.games() == [("Ann", "Eve", "Eve")]


def test_what_programs_and_the_organiser_send_is_never_opened(phones, imap):
    subject = phones.subject("Ann")
    buttons = phones.codes.game_link("Ann", "I won", {"opponent": "Eve", "winner": "Ann"})
    for headers in (
        {"Auto_Submitted": "auto-replied"},
        {"Return_Path": "<>"},
        {"Precedence": "bulk"},
        {"List_Id": "<club.example>"},
        {"sender": "MAILER-DAEMON@club.example"},
        {"sender": ORGANISER, "To": "ann@club.example"},
    ):
        imap.deliver(message(f"Undeliverable: {subject}", f"{WON}\n{buttons}", **headers))
    imap.deliver(tapped(buttons), "Drafts")
    imap.deliver(tapped(buttons), flags=[b"\\Draft"])
    phones.run()
    assert (bodies_fetched(imap), phones.letters) == ([], [])

    phones.write("Ann", WON, sender=ORGANISER, Auto_Submitted="no")
    assert_taken_once(phones)
    for letter in phones.letters:  # as Gmail files what is sent
        imap.deliver(letter)
    assert "new repl" not in phones.run()


def test_an_away_message_that_does_not_say_so_starts_no_loop(phones, imap):
    phones.write("Ann", WON)
    counts = []
    for _ in range(3):
        phones.run()
        counts.append(len(phones.letters))
        for letter in phones.letters:
            imap.deliver(message(f"Away: {letter['subject']}", "I am away.\nBack: Monday"))
    assert counts == [2, 2, 0]


def test_mail_that_was_put_away_is_found_and_goes_by_when_it_came(phones):
    for day, folder in enumerate(("Archive", "Junk", "Trash", "Entwürfe alt"), 5):
        winner = "me" if day == 8 else "Eve"
        text = f"Opponent: Eve | Winner: {winner} | Notes: {folder}"
        phones.write("Ann", text, folder=folder, at=f"2027-01-0{day}T12:00Z")
    assert "4 new replies" in phones.run()
    phones.write("Ann", "Opponent: Eve | Winner: draw", folder="Junk", at="2027-01-04T12:00Z")
    assert "1 new reply" in phones.run()
    assert phones.games() == ONE_GAME


def test_gmails_labels_are_searched_through_all_mail(phones, imap):
    imap.rewrites = {rb'\(.*\)( "/" "?Alle)': rb"(\\All)\1"}
    reply = phones.write("Ann", WON, folder="Alle")
    imap.deliver(reply, "Label")
    assert_taken_once(phones)
    assert not [command for command in imap.commands if "Label" in command]


def test_of_a_huge_message_only_the_start_of_its_text_is_fetched(phones, imap):
    rest = "blah\n" * 100_000 + "Opponent: Fay\nWinner: me"
    mail = message(f"Re: {phones.subject('Ann')}", f"{WON}\n\n{rest}")
    mail.add_attachment(bytes(1_000_000), "image", "jpeg", filename="table.jpg")
    mail.add_attachment("Opponent: Fay\nWinner: me", filename="list.txt")
    imap.deliver(mail)
    assert_taken_once(phones)
    assert imap.bytes_fetched < 250_000


@pytest.mark.long
def test_a_run_with_no_news_looks_at_none_of_50_000_letters_again(phones, imap, monkeypatch):
    imap.other_letters = 50_000
    phones.write("Ann", WON)
    assert_taken_once(phones)
    imap.commands.clear()
    monkeypatch.delattr(Campaign, "from_snapshot")
    assert "nothing new" in phones.run()
    assert [command for command in imap.commands if "FETCH" in command] == []


def test_a_changed_uidvalidity_loses_and_repeats_nothing(phones, imap):
    first = phones.write("Ann", WON, folder="Club")
    phones.run()
    imap.empty()
    phones.write("Bob", "Opponent: Fay | Winner: me", folder="Club")  # under the first one's UID
    imap.deliver(first, "Club")
    imap.rewrites = {rb"UIDVALIDITY \d+": b"UIDVALIDITY 7"}
    assert "has 1 new reply" in phones.run()
    assert phones.games() == [*ONE_GAME, ("Bob", "Fay", "Bob")]


def test_a_restored_workbook_takes_its_replies_again(phones):
    before = phones.club.snapshot()
    phones.write("Ann", WON)
    phones.run()
    phones.club.restore(before)
    phones.run("--accept-record")
    assert phones.games() == ONE_GAME


def test_no_turn_closes_if_the_line_drops_at_any_command(phones, imap):
    phones.write("Ann", WON)
    phones.report("Bob", "Fay", "Bob")
    phones.run(command="check")
    before = phones.club.snapshot()
    for step in range(1, len(imap.commands) + 1):
        imap.commands, imap.drops_at = [], step
        assert "--no-replies" in phones.run(now=JUST_AFTER, status=3)
        assert phones.club.snapshot() == before
    imap.drops_at = None
    assert "Turn 1 is closed" in phones.run(now=JUST_AFTER)


def test_a_wrong_password_stops_the_run_unless_it_goes_without(phones, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_IMAP_PASSWORD", "wrong-secret")
    said = phones.run("--through", 1, status=2)
    assert "refused the password" in said and "wrong" not in said
    assert "Turn 1 is closed" in phones.run("--through", 1, "--no-replies")


def test_the_password_goes_only_to_a_trusted_server_or_this_computer(phones, imap, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_IMAP_URL", imap.url.replace("127.0.0.1", "localhost"))
    assert "not trusted" in phones.run(status=3)
    monkeypatch.setenv("CAMPAIGN_IMAP_URL", "imap://mail.club.example")
    assert "imaps://" in phones.run(status=2)
    assert imap.commands == []
    imap.tls = None
    monkeypatch.setenv("CAMPAIGN_IMAP_URL", imap.url)
    phones.write("Ann", WON)
    assert_taken_once(phones)


def test_a_run_leaves_replies_past_its_limit_to_the_next_and_closes_nothing(phones, monkeypatch):
    monkeypatch.setattr("sheets_sync.base.limits.REPLIES_A_RUN", 2)
    for player, opponent in (("Ann", "Eve"), ("Bob", "Fay"), ("Ann", "Fay")):
        phones.report(player, opponent, player)
    assert "next run" in phones.run(now=JUST_AFTER)
    assert (phones.club.status()["turn"], len(phones.games())) == (1, 2)
    said = phones.run(now=JUST_AFTER)
    assert "has 1 new reply" in said and "Turn 1 is closed" in said


@pytest.mark.parametrize(
    ("when", "pattern"),
    [
        ("after", "*/owed/answers*"),
        ("after", "*/joura-xlsx.xlsx"),
        ("after", "*/0.done"),
        ("after", "*/mailbox.json"),
    ],
)
def test_a_run_that_is_killed_is_finished_by_the_next(phones, smtp, when, pattern):
    phones.write("Ann", WON)
    command = [sys.executable, "-m", "tests.job.dying", when, pattern, "run", phones.club.path]
    killed = subprocess.run([*command, "--now", MONDAY], cwd=Path(__file__).parents[3])
    assert killed.returncode == -signal.SIGKILL
    sent = smtp.take()
    assert_taken_once(phones)
    readers = sorted(letter.recipient for letter in (*sent, *phones.letters))
    assert readers == ["ann@club.example", "eve@club.example"]


HEADER = "From: Club <{club}>\nSent: 04 January 2027 12:00\nTo: Ann\nSubject: {subject}\n\n"
QUOTED = "Opponent: Fay\nWinner: Fay"
NOTES = "The bridge held for five whole turns, although nobody at the table thought that it would."
AS_APPS_WRITE = {
    "Gmail": (
        f"{WON}\nNotes: {NOTES[:66]}\n{NOTES[67:]}\n\nOn Mon, 4 Jan, Club <\n{{club}}> "
        "wrote:\n\n> Opponent: Fay\n> Winner: Fay",
        f'<div dir="auto">Opponent: Eve<div>Winner: me</div><div>Notes: {NOTES}</div></div><br>'
        "<div>On Mon, 4 Jan, Club wrote:<br></div><blockquote>Opponent: Fay</blockquote>",
    ),
    "iOS Mail": (
        "",
        '<body dir="auto">Opponent:&nbsp;Eve<div>Winner: me<br><div>Notes: ' + NOTES + "</div>"
        '<br><div>Sent from my iPhone</div><div><br><blockquote type="cite">On 4 Jan, Club wrote:'
        '</blockquote></div><blockquote type="cite"><p>Opponent: Fay</p></blockquote></div></body>',
    ),
    "Outlook": (
        f"{WON}\nNotes: {NOTES}\n\nGet Outlook for iOS\n{'_' * 32}\n{HEADER}{QUOTED}",
        None,
    ),
    "Outlook, HTML only": (
        "",
        "<style><!-- p {{ Opponent: Fay }} --></style><p>Opponent: Eve<o:p></o:p></p><p><b>Winner:"
        f"</b>\nme</p><p>Notes: {NOTES}</p><p>&nbsp;</p><div><p><b>Von:</b> Club<br>Betreff: "
        "{subject}</p></div><p>Opponent: Fay</p><p>Winner: Fay</p>",
    ),
    "Yahoo": (
        f"{WON}\nNotes: {NOTES}\n\n   Le lundi, Club a écrit :\n\n Joura: turn 1 is open\n{QUOTED}",
        None,
    ),
    "below the quote": (
        f"Club wrote:\n> Joura: turn 1 is open\n> Opponent: Fay\n\n"
        f"{WON}\nNotes: {NOTES}\n-- \n{QUOTED}",
        None,
    ),
    "with its line breaks lost": (f"Opponent: Eve Winner: me Score: Notes: {NOTES}", None),
}


def test_a_reply_is_read_as_its_app_writes_it(phones, imap):
    subject = phones.subject("Ann")
    for app, bodies in AS_APPS_WRITE.items():
        bodies = (body and body.format(club=ORGANISER, subject=subject) for body in bodies)
        text, html = (body and body.replace("would.", f"would: {app}") for body in bodies)
        imap.deliver(message(f"Rép : {subject}", text, html=html))
    phones.run("--no-mail")
    notes = [game.cells["notes"] for game in phones.club.campaign.history.mailed_games]
    assert notes == [NOTES.replace("would.", f"would: {app}") for app in AS_APPS_WRITE]
    assert phones.games() == ONE_GAME


def test_a_forwarded_letter_says_nothing(phones, imap):
    subject = phones.subject("Ann")
    header = HEADER.format(club=ORGANISER, subject=subject)
    imap.deliver(message(f"Fwd: {subject}", f"--- Forwarded message ---\n{header}{WON}"))
    attached = message(f"Fwd: {subject}", "Look.")
    attached.add_attachment(message(subject, WON))
    imap.deliver(attached)
    phones.run()
    assert phones.games() == []


def test_text_is_read_in_its_own_charset(phones, imap):
    charsets = ["iso-8859-1", "utf-16", "utf-8"]
    for charset in (*charsets, "unheard-of"):
        mail = message(f"Re: {phones.subject('Ann')}")
        data = f"{WON}\nNotes: Très {charset}".encode(charset if charset in charsets else "utf-8")
        mail.set_content(data, "text", "plain", params={"charset": charset})
        imap.deliver(mail)
    phones.run("--no-mail")
    notes = [game.cells["notes"] for game in phones.club.campaign.history.mailed_games]
    assert notes == [f"Très {charset}" for charset in charsets]


def test_a_malformed_message_holds_up_no_other(phones, imap):
    subject = b"Subject: Re: \xe9 =?bad?q?=ZZ?= " + phones.subject("Bob").encode()
    malformed = {
        b"multipart/mixed; boundary=x": b"It has no parts.",
        b"image/png": b"",
        b"text/plain\r\nContent-Transfer-Encoding: base64": b"!!!A",
        b"text/html": b"<![what]> <![[ &#99999999999; <a <a <a",
        b"text/html; charset=ascii": b"&#%b;" % (b"9" * 5000),
        b"text/plain; charset=utf-7": b"Opponent: Fay\nWinner: +2AA-",
    }
    for number, (kind, body) in enumerate(malformed.items()):
        headers = b"\r\nMessage-ID: <\xff%d>\r\nContent-Type: %b\r\n\r\n" % (number, kind)
        imap.deliver(subject + headers + body)
    phones.write("Ann", WON)
    assert "7 new replies" in phones.run()
    assert phones.games() == ONE_GAME
