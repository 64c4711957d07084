from email import message_from_bytes, policy
from email.message import MIMEPart

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheets_sync.base.addresses import for_the_wire, is_address
from sheets_sync.delivery.channels import Sender
from sheets_sync.delivery.mail.compose import Composer
from sheets_sync.news.messages.mailing import Attachment, Section
from tests.delivery.mailings import PICTURE, WORKBOOK, letter_to, mailing_of
from tests.servers.smtp_fixtures import files_of, html_of, text_of

SENDER = Sender("Olga, the organiser", "olga@a-club-with-rather-a-long-name.wargames.example")


def received(mailing, index=0):
    data = Composer(SENDER).compose(mailing, index)
    assert data.isascii()
    assert b"\n" not in data.replace(b"\r\n", b"")
    return message_from_bytes(data.replace(b"\r\n", b"\n"), policy=policy.default)


def test_both_bodies_say_everything_in_order():
    section = Section("Standings", ("Zoë leads.",), ("Play Bob",), (("Who", "Tiles"), ("Ann", "7")))
    link = "https://sheets.example/d/1"
    letter = letter_to("Ann", sections=(section,), link=link, small_print=("Digest abc",))
    message = received(mailing_of(letter))
    words = ["is over", "Standings", "Zoë leads.", "Play Bob", "Tiles", link, "Digest abc"]
    for body in (text_of(message), html_of(message)):
        assert sorted(words, key=body.index) == words
    assert "Who  Tiles\nAnn  7" in message.get_body(("plain",)).get_content()


def test_the_map_is_inline_and_the_workbook_attached():
    message = received(mailing_of("Ann"))
    (image,) = (part for part in message.walk() if part.get_content_type() == "image/png")
    assert f'src="cid:{image["Content-ID"].strip("<>")}"' in html_of(message)
    assert image.get_content_disposition() == "inline"
    assert [part.get_filename() for part in message.iter_attachments()] == [WORKBOOK.filename]
    assert files_of(message) == {"map.png": PICTURE.data, WORKBOOK.filename: WORKBOOK.data}


def test_only_the_organiser_gets_the_whole_workbook_and_everyone_the_keepsakes():
    whole, chronicle = Attachment("whole.xlsx", b"PK all"), Attachment("tale.html", b"<p>")
    letters = "Ann", letter_to("Organiser", gets_whole_workbook=True)
    mailing = mailing_of(*letters, whole_workbook=whole, keepsakes=(chronicle,))
    assert list(files_of(received(mailing, 0))) == ["map.png", WORKBOOK.filename, "tale.html"]
    assert list(files_of(received(mailing, 1))) == ["map.png", "whole.xlsx", "tale.html"]


def test_a_file_is_encoded_once_however_many_letters_carry_it(monkeypatch):
    encoded = []
    encode = MIMEPart.as_bytes
    monkeypatch.setattr(MIMEPart, "as_bytes", lambda part: encoded.append(part) or encode(part))
    composer, mailing = Composer(SENDER), mailing_of("Ann", "Bob", "Cy")
    for index in range(3):
        composer.compose(mailing, index)
    assert [part.get_filename() for part in encoded] == ["map.png", WORKBOOK.filename]


@settings(max_examples=20)
@given(st.text(max_size=300))
def test_any_text_survives_in_lines_that_mail_can_carry(text):
    letter = letter_to("Ann", sections=(Section("", (f"--=_mixed {text}",)),))
    message = received(mailing_of(letter))
    assert not any(part.defects for part in message.walk())
    assert " ".join(f"--=_mixed {text}".split()) in text_of(message)
    assert WORKBOOK.filename in files_of(message)


def test_a_letter_that_shows_no_map_carries_none():
    message = received(mailing_of(letter_to("Ann", sections=()), workbook=None))
    assert files_of(message) == {}
    assert "<img" not in html_of(message)


def test_a_workbook_with_macros_says_so():
    message = received(mailing_of("Ann", workbook=Attachment("Zoë's.xlsm", b"PK")))
    (part,) = message.iter_attachments()
    assert part.get_content_type() == "application/vnd.ms-excel.sheet.macroenabled.12"
    assert part.get_filename() == "Zoë's.xlsm"


def test_headers_mark_it_as_automatic_mail_from_the_organiser():
    message = received(mailing_of("Ann"))
    assert message["Auto-Submitted"] == "auto-generated"
    assert message["Date"].datetime is not None
    assert [(a.display_name, a.addr_spec) for a in message["From"].addresses] == [SENDER]


def test_the_message_id_is_steady_and_no_two_letters_share_one():
    twins = mailing_of("Ann", "Ann")
    assert received(twins)["Message-ID"] == received(twins)["Message-ID"]
    others = (twins, mailing_of("Ann", id="turn-2"), mailing_of("Ann", after_digest="other club"))
    messages = [received(twins, 1), *map(received, others)]
    assert len({message["Message-ID"] for message in messages}) == 4


def test_markup_and_odd_links_stay_text():
    mark = "<b>&"
    section = Section(mark, (mark,), (mark,), ((mark,), (mark,)))
    letter = letter_to(
        "Ann", subject=mark, headline=mark, sections=(section,), link="C:\\club\\joura.xlsx"
    )
    message = received(mailing_of(letter))
    assert html_of(message).count("&lt;b&gt;&amp;") == 7
    assert "href" not in html_of(message)
    assert mark in text_of(message)


@pytest.mark.parametrize(
    "text",
    [
        "Smith, Ann",
        'Ann "the Red" \\ <ann@else.example>',
        "Ann\r\nBcc: eve@club.example",
        "=?utf-8?q?Bob=0A?=",
        "Zoë, Дмитрий: 山田",
    ],
)
def test_peoples_words_stay_text_in_headers(text):
    message = received(mailing_of(letter_to(text, "ann@club.example", subject=text)))
    (recipient,) = message["To"].addresses
    assert recipient.addr_spec == "ann@club.example"
    assert recipient.display_name == message["Subject"] == " ".join(text.split())
    assert "Bcc" not in message


@given(st.text(max_size=300))
def test_no_name_or_subject_changes_who_gets_the_letter(text):
    message = received(mailing_of(letter_to(text, "ann@club.example", subject=text)))
    assert [each.addr_spec for each in message["To"].addresses] == ["ann@club.example"]


@pytest.mark.parametrize("text", ["a@b.co", " o'neil+x@a.b-c.example ", "zoë@bücher.example"])
def test_addresses(text):
    assert is_address(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "ann", "ann@club", "ann@club,org", "ann@@club.org", "a..b@club.org", "a b@club.org"),
        *("a@b.org, c@d.org", "Ann <a@b.org>", "a@b.org\nc", "a\u200b@b.org", "a@-b.org"),
        "a" * 300 + "@b.org",
    ],
)
def test_not_addresses(text):
    assert not is_address(text)


def test_a_domain_goes_in_ascii_only_if_it_stays_the_same_domain():
    assert for_the_wire("a@Bücher.example") == "a@xn--bcher-kva.example"
    assert for_the_wire("a@straße.example") == "a@straße.example"
