import os
import smtplib

import pytest

from sheets_sync.base.addresses import is_loopback
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.delivery.channels import Server, open_channels, try_mail
from sheets_sync.delivery.mail import smtp as smtp_module
from sheets_sync.delivery.outbox import Delivery, send_now
from sheets_sync.news.messages.mailing import Section
from tests.delivery.mailings import WORKBOOK, letter_to, mailing_of, names_reached
from tests.servers.smtp_fixtures import files_of, text_of


@pytest.fixture
def send(tmp_path):
    return lambda *letters: send_now(
        mailing_of(*letters or ("Ann", "Bob")), open_channels(tmp_path)
    )


def failure_of(delivery):
    """The reason that everything is still owed, with no recipient blamed."""
    assert (delivery.sent, delivery.owed, delivery.dropped) == (0, 2, [])
    return delivery.failure


@pytest.mark.parametrize("mode", ["starttls", "implicit", "clear"])
def test_letters_arrive_whole_over_one_connection(start_smtp, send, mode):
    server = start_smtp(mode)
    assert send() == Delivery(sent=2)
    assert (names_reached(server), server.connections) == (["Ann", "Bob"], 1)
    assert server.greeted_as == "club.example"
    assert files_of(server.to("bob@club.example")[0])[WORKBOOK.filename] == WORKBOOK.data


def test_a_line_that_is_only_a_full_stop_does_not_end_the_letter(smtp, send):
    send(letter_to("Ann", sections=(Section("", (".", "..more", "The end")),)))
    assert ". ..more The end" in text_of(smtp.messages[0])


def test_nothing_goes_in_the_clear_to_another_computer(start_smtp, send, monkeypatch):
    start_smtp("clear")
    monkeypatch.setattr(smtp_module, "is_loopback", lambda host: False)
    assert "offers no encryption" in failure_of(send())


@pytest.mark.parametrize(
    ("host", "expected"),
    [("localhost", True), ("::1", True), ("192.0.2.1", False), ("localhost.example", False)],
)
def test_what_counts_as_this_computer(host, expected):
    assert is_loopback(host) is expected


@pytest.mark.parametrize("mode", ["starttls", "implicit"])
def test_an_unknown_or_misnamed_certificate_is_not_trusted(start_smtp, send, monkeypatch, mode):
    start_smtp(mode, certified_as="other.example")
    assert "cannot be trusted" in failure_of(send())
    start_smtp(mode)
    monkeypatch.delenv("SSL_CERT_FILE")
    failure = failure_of(send())
    assert "cannot be trusted" in failure
    assert "antivirus" in failure


@pytest.mark.parametrize(("mode", "scheme"), [("starttls", "smtps"), ("implicit", "smtp")])
def test_the_wrong_port_fails_instead_of_hanging(start_smtp, send, monkeypatch, mode, scheme):
    server = start_smtp(mode)
    monkeypatch.setenv("CAMPAIGN_SMTP_URL", f"{scheme}://127.0.0.1:{server.port}")
    monkeypatch.setattr(smtp_module, "TIMEOUT_SECONDS", 0.3)
    assert "smtps:// with port 465" in failure_of(send())


def test_a_connection_that_would_not_be_encrypted_serves_no_later_letter(smtp, send, monkeypatch):
    def refuse(*_, **__):
        raise smtplib.SMTPResponseException(454, b"4.7.0 Too much load for TLS")

    monkeypatch.setattr(smtplib.SMTP, "starttls", refuse)
    smtp.greeted_as = None  # which naming a sender would set
    assert "not taking mail just now" in failure_of(send())
    assert smtp.greeted_as is None


def test_a_server_that_is_down(smtp, send):
    smtp.stop()
    assert "may be down" in failure_of(send())


def test_a_server_that_hangs_up_between_letters_is_called_again(smtp, send):
    smtp.messages_per_connection = 2
    assert send("Ann", "Bob", "Cy") == Delivery(sent=3)
    assert smtp.connections == 2


@pytest.mark.parametrize(
    ("command", "reply", "advice"),
    [
        ("AUTH", "535 5.7.8 Username and Password not accepted", "app password"),
        ("AUTH", "535 5.7.139 Authentication unsuccessful", "a new password will not help"),
        ("AUTH", "550 5.7.30 Not supported for Client Submission", "a new password will not help"),
        ("MAIL", "550 5.7.30 Not supported for Client Submission", "a new password will not help"),
        ("AUTH", "535 5.7.139 The user credentials were incorrect", "Check the user name"),
        ("MAIL", "450 4.7.1 Error: too much mail from 192.0.2.1", "no more mail for now"),
        ("AUTH", "454 4.7.0 Temporary failure", "try later"),
        ("MAIL", "553 5.7.1 Not your address", "CAMPAIGN_MAIL_FROM"),
        ("MAIL", "451 4.3.0 Busy", "Try later"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", "500 messages a day"),
        ("DATA", "552 5.3.4 Message too big", "too large"),
        ("DATA", "554 5.7.1 Looks like spam", "Looks like spam"),
    ],
)
def test_a_refusal_of_the_organiser_keeps_mail_owed(smtp, send, command, reply, advice):
    smtp.replies[command] = reply
    assert advice in failure_of(send())


@pytest.mark.parametrize(
    ("reply", "for_good"),
    [
        ("550 5.1.1 User unknown in relay recipient table", True),
        ("550 <sender@club.example> No such user here", True),
        ("553 5.1.3 Bad recipient address syntax", True),
        ("450 4.1.1 User unknown", False),
        ("552 5.2.2 Mailbox over quota", False),
        ("550 Requested action not taken: mailbox unavailable. Try again later", False),
        ('550 Outgoing mail from "club.example" has been suspended', False),
        ("550 5.1.0 Sender address rejected: User unknown in virtual mailbox table", False),
        ("550 5.1.8 Access denied, bad outbound account", False),
        ("550 Administrative prohibition", False),
        ("554 5.7.1 Relay access denied", False),
        ("553 Sender address rejected: not owned by user", False),
        ("550 5.4.5 Daily sending quota exceeded", False),
    ],
)
def test_only_a_refusal_of_the_recipient_is_for_good(smtp, send, reply, for_good):
    smtp.refuse("sender@club.example", reply)
    delivery = send("Sender")
    assert (len(delivery.dropped), delivery.owed) == ((1, 0) if for_good else (0, 1))


@pytest.mark.parametrize("methods", [["PLAIN", "LOGIN"], ["LOGIN"]])
def test_a_hang_up_after_a_wrong_password_is_still_a_wrong_password(smtp, send, methods):
    smtp.login_methods, smtp.hangs_up_on_wrong_password = methods, True
    assert send() == Delivery(sent=2)
    smtp.password = "another"
    assert "refused the login" in failure_of(send())


def test_the_login_can_be_tried_without_sending(smtp):
    assert (try_mail({}), smtp.user in try_mail(), smtp.messages) == (None, True, [])
    with pytest.raises(TryLater, match="app password"):
        try_mail(os.environ | {"CAMPAIGN_SMTP_PASSWORD": "wrong"})
    smtp.replies["MAIL"] = "553 5.7.1 Not your address"
    with pytest.raises(TryLater, match="CAMPAIGN_MAIL_FROM"):
        try_mail()


def test_a_missing_login_is_asked_for(smtp, send, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SMTP_URL", f"smtp://127.0.0.1:{smtp.port}")
    monkeypatch.delenv("CAMPAIGN_SMTP_PASSWORD")
    assert "wants a login" in failure_of(send())


def test_a_login_that_the_server_has_no_use_for(start_smtp, send, monkeypatch):
    start_smtp("clear")
    monkeypatch.setenv("CAMPAIGN_SMTP_PASSWORD", "needless")
    assert "takes no login" in failure_of(send())


def test_the_password_shows_nowhere_even_if_the_server_repeats_it(smtp, send, tmp_path):
    smtp.replies["AUTH"] = f"535 5.7.8 {smtp.password} is wrong"
    assert smtp.password not in failure_of(send()) + repr(open_channels(tmp_path))


@pytest.mark.parametrize(
    ("typed", "real"),
    [
        ("abcd\u00a0efgh\u00a0ijkl mnop\n", "abcdefghijklmnop"),
        ("two words", "two words"),
        ("£5 each", "£5 each"),
    ],
)
def test_passwords_as_people_paste_them(smtp, send, monkeypatch, typed, real):
    smtp.password = real
    monkeypatch.setenv("CAMPAIGN_SMTP_PASSWORD", typed)
    assert send() == Delivery(sent=2)


def test_without_smtputf8_only_an_accented_mailbox_is_refused(smtp, send):
    delivery = send("Zoë", letter_to("Ann", "ann@bücher.example"))
    assert "accents" in delivery.dropped[0]
    assert [message.recipient for message in smtp.messages] == ["ann@xn--bcher-kva.example"]


def test_with_smtputf8_an_accented_mailbox_gets_its_letter(start_smtp, send):
    server = start_smtp(smtputf8=True)
    assert send("Zoë", "Ann") == Delivery(sent=2)
    assert len(server.to("zoë@club.example")) == 1


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://me@club.example@mail.example", ("mail.example", 587, False, "me@club.example")),
        ("SMTPS://me%40club.example@Mail.example/", ("mail.example", 465, True, "me@club.example")),
        ("smtp://[::1]:2525", ("::1", 2525, False, "olga@club.example")),
    ],
)
def test_ways_to_write_the_server(monkeypatch, tmp_path, url, expected):
    monkeypatch.setenv("CAMPAIGN_SMTP_URL", url)
    monkeypatch.setenv("CAMPAIGN_SMTP_PASSWORD", "hunter2")
    monkeypatch.setenv("CAMPAIGN_MAIL_FROM", '"Smith, Olga" <olga@club.example>')
    channels = open_channels(tmp_path)
    assert channels.server == Server(*expected, "hunter2")
    assert channels.sender == ("Smith, Olga", "olga@club.example")


@pytest.mark.parametrize(
    ("url", "sender", "remedy"),
    [
        ("mail.example:587", "a@club.example", "smtp://USER@HOST:587"),
        ("https://mail.example", "a@club.example", "smtp://USER@HOST:587"),
        ("smtp://me:hunter2", "a@club.example", "smtp://USER@HOST:587"),
        ("smtp://mail..example", "a@club.example", "smtp://USER@HOST:587"),
        ("smtp://me:hunter2/#@mail.example", "a@club.example", "has a password in it"),
        ("smtp://me@mail.example", "a@club.example", "Set CAMPAIGN_SMTP_PASSWORD"),
        ("smtp://mail.example", "", "Set CAMPAIGN_MAIL_FROM"),
        ("", "Olga", "Your Name <you@example.org>"),
    ],
)
def test_a_wrong_set_up_gets_its_remedy(monkeypatch, tmp_path, url, sender, remedy):
    monkeypatch.setenv("CAMPAIGN_SMTP_URL", url)
    monkeypatch.setenv("CAMPAIGN_MAIL_FROM", sender)
    with pytest.raises(Unusable, match=remedy) as raised:
        open_channels(tmp_path)
    assert "hunter2" not in str(raised.value)
