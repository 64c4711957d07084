import subprocess
import sys
from pathlib import Path

import pytest

from rules.rows import Player
from sheets_sync.base.errors import TryLater
from sheets_sync.delivery import outbox as outbox_module
from sheets_sync.delivery.channels import open_channels
from sheets_sync.delivery.outbox import Delivery, Outbox, send_now
from sheets_sync.news.messages.mailing import Attachment
from tests.delivery.mailings import PICTURE, WEEK, WORKBOOK, letter_to, mailing_of, names_reached
from tests.servers.smtp_fixtures import text_of


@pytest.fixture
def outbox(tmp_path):
    return Outbox(tmp_path / "outbox")


@pytest.fixture
def deliver(tmp_path):
    """With a new `Outbox` each time, as each run of the job has."""
    return lambda *digests, now=0, players=(): Outbox(tmp_path / "outbox").deliver(
        digests, open_channels(tmp_path / "out"), now, players
    )


def test_an_empty_outbox_connects_to_nothing_and_writes_nothing(smtp, deliver, tmp_path):
    assert deliver() == Delivery()
    assert smtp.connections == 0
    assert list(tmp_path.iterdir()) == []


def test_a_mailing_goes_once_however_often_it_is_queued(smtp, outbox, deliver):
    assert not outbox.knows("turn-1")
    for expected in (2, 0):
        outbox.queue(mailing_of("Ann", "Bob"))
        outbox.queue(mailing_of("Eve"))
        assert outbox.knows("turn-1")
        assert deliver() == Delivery(sent=expected)
    assert names_reached(smtp) == ["Ann", "Bob"]


def test_a_receipt_is_kept_for_each_message_and_then_for_the_whole(smtp, outbox, deliver, tmp_path):
    def kept():
        files = (tmp_path / "outbox").rglob("*")
        return {path.name for path in files if path.is_file()}

    smtp.refuse_for_now("bob@club.example")
    outbox.queue(mailing_of("Ann", "Bob", "Cy"))
    deliver()
    assert kept() == {"mailing", "since", "0.done", "2.done"}
    smtp.accept("bob@club.example")
    deliver()
    assert (kept(), outbox.knows("turn-1")) == ({"turn-1"}, True)
    assert names_reached(smtp) == ["Ann", "Cy", "Bob"]


def test_owed_mail_follows_a_player_to_their_present_address(smtp, outbox, deliver):
    letters = (
        letter_to("Ann", "ann@clbu.example", player="ann"),
        letter_to("Bob", "bob@clbu.example"),
    )
    outbox.queue(mailing_of(*letters, "Cy"))
    smtp.outage = True
    deliver()
    smtp.outage = False
    players = [
        Player(id="ann", name="Anna", email="anna@club.example"),
        Player(id="bob", name="Bob", email="bob@club.example"),
    ]
    assert deliver(players=players) == Delivery(sent=3)
    assert [message.recipient.split("@")[0] for message in smtp.messages] == ["anna", "bob", "cy"]


def test_mail_is_given_up_a_week_after_it_first_failed_with_word(smtp, outbox, deliver):
    smtp.refuse_for_now("ann@club.example")
    outbox.queue(mailing_of("Ann"))
    assert [deliver(now=now).owed for now in (100, 99 + WEEK)] == [1, 1]
    last = deliver(now=100 + WEEK)
    (word,) = smtp.messages
    assert (last.failure, word.recipient) == (None, smtp.organiser)
    for text in (last.dropped[0], text_of(word)):
        assert 'The mail "Turn 1 is over" to Ann is given up' in text
    assert deliver(now=2 * WEEK) == Delivery()


def test_after_a_week_away_mail_gets_one_more_try(smtp, outbox, deliver):
    outbox.queue(mailing_of("Ann"))
    smtp.outage = True
    deliver()
    smtp.outage = False
    assert deliver(now=3 * WEEK) == Delivery(sent=1)


def test_a_server_that_stays_down_does_not_leave_word_owed_for_ever(smtp, outbox, deliver):
    outbox.queue(mailing_of("Ann", "Bob"))
    smtp.outage = True
    assert [deliver(now=weeks * WEEK).owed for weeks in range(4)] == [2, 1, 0, 0]


def test_mailings_go_oldest_first_over_one_connection(smtp, outbox, deliver):
    names = ["Zed", "Ann", "Mo", "Bob"]
    for name in names:
        outbox.queue(mailing_of(name, id=name))
    deliver()
    assert (names_reached(smtp), smtp.connections) == (names, 1)


def test_mail_waits_for_its_write_and_is_forgotten_if_that_never_landed(smtp, outbox, deliver):
    outbox.queue(mailing_of("Ann", id="landed", after_digest="aaa"))
    outbox.queue(mailing_of("Bob", id="lost", after_digest="bbb"))
    deliver("aaa")
    assert names_reached(smtp) == ["Ann"]
    assert outbox.knows("lost")
    outbox.queue(mailing_of("Cy", id="reminder"))
    outbox.drop_unlanded(["aaa"])
    assert (outbox.knows("lost"), outbox.knows("reminder")) == (False, True)


def test_after_an_outage_just_what_is_owed_goes(smtp, outbox, deliver):
    outbox.queue(mailing_of("Ann", "Bob", "Cy"))
    outbox.queue(mailing_of("Di", id="reminder"))
    smtp.outage_after = 1
    first = deliver()
    assert (first.sent, first.owed) == (1, 3)
    assert "did not answer" in first.failure
    smtp.outage = False
    assert deliver() == Delivery(sent=3)
    assert names_reached(smtp) == ["Ann", "Bob", "Cy", "Di"]


def test_a_letter_sent_but_not_marked_goes_again_under_its_id(smtp, outbox, deliver, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    outbox.queue(mailing_of("Ann", "Bob"))
    with monkeypatch.context() as patch:
        patch.setattr(outbox_module, "write_atomically", disk_full)
        assert "No space left" in deliver().failure
    deliver()
    assert names_reached(smtp) == ["Ann", "Ann", "Bob"]
    assert smtp.messages[0]["Message-ID"] == smtp.messages[1]["Message-ID"]


def test_bad_addresses_are_reported_once_and_hold_up_nobody(smtp, outbox, deliver):
    smtp.refuse("bob@club.example")
    outbox.queue(mailing_of(letter_to("Ann", "ann at home"), "Bob", "Cy"))
    delivery = deliver()
    assert (delivery.sent, delivery.owed, delivery.failure) == (2, 0, None)
    ann, bob = delivery.dropped
    assert 'Ann at "ann at home": that is not an email address' in ann
    assert "No such user" in bob
    (word,) = smtp.to(smtp.organiser)
    assert all(sentence in text_of(word) for sentence in (ann, bob))
    assert deliver() == Delivery()


def test_a_refusal_of_the_senders_account_loses_no_letter(smtp, outbox, deliver):
    addresses = ["ann@club.example", "bob@club.example"]
    for address in addresses:
        smtp.refuse(address, "550 Outgoing mail from this account has been suspended")
    outbox.queue(mailing_of("Ann", "Bob"))
    delivery = deliver()
    assert (delivery.owed, delivery.dropped) == (2, [])
    for address in addresses:
        smtp.accept(address)
    assert deliver() == Delivery(sent=2)


def test_an_address_refused_for_now_stays_owed_and_holds_up_nobody(smtp, outbox, deliver):
    smtp.refuse_for_now("ann@club.example")
    outbox.queue(mailing_of("Ann", "Bob"))
    delivery = deliver()
    assert (delivery.sent, delivery.owed, delivery.dropped) == (1, 1, [])
    assert "ann@club.example" in delivery.failure
    assert "1 still to send (to Ann)" in delivery.failure
    smtp.accept("ann@club.example")
    deliver()
    assert names_reached(smtp) == ["Bob", "Ann"]


def test_players_who_share_an_address_get_a_letter_each(smtp, outbox, deliver):
    outbox.queue(mailing_of(*(letter_to(name, "home@club.example") for name in ("Ann", "Bob"))))
    deliver()
    assert len({message["Message-ID"] for message in smtp.to("home@club.example")}) == 2


def test_attachments_are_kept_once_and_only_until_sent(smtp, outbox, deliver, tmp_path):
    def kept():
        return b"".join(p.read_bytes() for p in (tmp_path / "outbox").rglob("*") if p.is_file())

    outbox.queue(mailing_of("Ann", "Bob"))
    assert kept().count(WORKBOOK.data) == 1
    deliver()
    assert kept() == b""


def test_a_damaged_mailing_is_reported_once_and_the_rest_go(smtp, outbox, deliver, tmp_path):
    outbox.queue(mailing_of("Ann"))
    (stored,) = (tmp_path / "outbox").rglob("mailing")
    stored.write_bytes(stored.read_bytes()[:30])
    outbox.queue(mailing_of("Bob", id="turn-2"))
    assert "damaged" in deliver().failure
    assert names_reached(smtp) == ["Bob"]
    assert deliver() == Delivery()


def test_an_outbox_that_cannot_be_written_says_so(outbox, tmp_path):
    (tmp_path / "outbox").write_text("a file in the way")
    with pytest.raises(TryLater, match="outbox"):
        outbox.queue(mailing_of("Ann"))


def test_without_a_server_messages_are_saved_beside_their_files(outbox, deliver, tmp_path):
    outbox.queue(mailing_of("Ann", "Bob"))
    folder = tmp_path / "out" / "turn-1"
    (said,) = deliver().summary()
    assert said.endswith(f"(2 messages) is saved in {folder}")
    names = {path.name for path in folder.iterdir()}
    assert names == {"01-Ann.eml", "02-Bob.eml", "joura-copy.xlsx", "map.png"}
    assert (folder / "map.png").read_bytes() == PICTURE.data
    assert b"bob@club.example" in (folder / "02-Bob.eml").read_bytes()


def test_saved_files_have_safe_names_and_mailings_never_share_a_folder(outbox, deliver, tmp_path):
    letter, workbook = letter_to("../A: b?", "a@club.example"), Attachment("../con.xlsx", b"PK")
    for id in ("../turn 1", "../Turn 1"):
        outbox.queue(mailing_of(letter, id=id, workbook=workbook))
    deliver()
    one, _ = (tmp_path / "out").iterdir()
    assert {path.name for path in one.iterdir()} == {"01-A-b.eml", "con_.xlsx", "map.png"}


def test_mail_that_cannot_be_saved_stays_owed(outbox, deliver, tmp_path):
    (tmp_path / "out").write_text("a file in the way")
    outbox.queue(mailing_of("Ann"))
    delivery = deliver()
    assert delivery.owed == 1
    assert "--out" in delivery.failure


def test_a_resend_is_a_new_message(smtp, tmp_path):
    for _ in range(2):
        assert send_now(mailing_of("Ann"), open_channels(tmp_path)) == Delivery(sent=1)
    assert len({message["Message-ID"] for message in smtp.messages}) == 2


def test_a_run_with_nothing_to_send_loads_no_mail_library(smtp, discord, tmp_path):
    script = """
import sys
from pathlib import Path
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.delivery.channels import open_channels
Outbox(Path(sys.argv[1])).deliver((), open_channels(Path(sys.argv[1])), 0)
print({"requests", "jinja2", "smtplib", "email.message"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, str(tmp_path)]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True) == "set()\n"
