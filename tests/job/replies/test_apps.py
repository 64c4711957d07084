"""Replies in the shapes that mail apps give them, each with the real letter as its quote."""

import textwrap
from email.message import EmailMessage

import pytest

from tests.servers.imap_fixtures import message
from tests.servers.smtp_fixtures import html_of

NOTES = "R&D's bridge held for five turns, although Eve's <best> men thought that it would not"
IN_HTML = NOTES.replace("&", "&amp;").replace("'", "&#39;").replace("<", "&lt;")
TYPED = f"Opponent: Eve\nWinner: me\nNotes: {NOTES}"
WRAPPED = "\n".join(textwrap.fill(line, 76) for line in TYPED.splitlines())
DIVS = f"<div>Opponent:&nbsp;Eve</div><div>Winner: me&nbsp;</div><div>Notes: {IN_HTML}</div>"
SIGNATURE = "Ann Smith<br>07700 900123<br>Note: private"
HEADER = "<b>From:</b> Club<br><b>Sent:</b> Monday<br><b>To:</b> Ann<br><b>Subject:</b> {subject}"
WORD = "<p class=MsoNormal><span lang=EN-GB>{}<o:p></o:p></span></p>"
PHOTO = f'<img src="data:image/png;base64,{"AAAA" * 60_000}">'

PAGES = {
    "Gmail": (
        WRAPPED,
        f'<div dir="ltr">{DIVS}<div data-smartmail="gmail_signature">{SIGNATURE}</div></div><br>'
        '<div class="gmail_quote"><div class="gmail_attr">On Mon, Club wrote:<br></div>'
        '<blockquote class="gmail_quote">{letter}</blockquote></div>',
    ),
    "Gmail, below the quote": (
        "",
        "<div>On Mon, Club wrote:<br></div><blockquote>{letter}<blockquote>Winner: Eve</blockquote>"
        f'Opponent: Fay</blockquote>{DIVS}<span>-- </span><br><div dir="ltr">{SIGNATURE}</div>',
    ),
    "Apple Mail": (
        TYPED,
        f'<html><head><meta charset="utf-8"></head><body dir="auto">{DIVS}<br id="lineBreakAt'
        f'BeginningOfSignature"><div>{SIGNATURE}</div><div><br><blockquote type="cite">On 4 Jan, '
        'Club wrote:<br><br></blockquote></div><blockquote type="cite">\ufeff{letter}</blockquote>',
    ),
    "Outlook": (
        TYPED,
        "<head><!--[if !mso]><style>v {behavior:url(#VML);}</style><![endif]--><title>{subject}"
        "</title><style><!-- p {margin:0} --></style></head><body><div class=WordSection1>"
        + "".join(map(WORD.format, ("Opponent: Eve", "Winner: me", f"Notes: {IN_HTML}", "&nbsp;")))
        + "".join(map(WORD.format, (SIGNATURE, HEADER)))
        + "{letter}",
    ),
    "Outlook on a phone": (
        "",
        f'{DIVS}<div id="ms-outlook-mobile-signature">Get <a href="x">Outlook</a></div><hr>'
        f'<div id="divRplyFwdMsg"><font>{HEADER}</font><div>&nbsp;</div></div>{{letter}}',
    ),
    "Thunderbird, below the quote": (
        "",
        '<body>\n  <div class="moz-cite-prefix">On 04/01/2027, Club wrote:<br>\n  </div>\n'
        '  <blockquote type="cite"><pre class="moz-quote-pre">Winner: Eve</pre>{letter}'
        "</blockquote>\n  <p>Opponent: Eve<br>\n    Winner: me<br>\n    Notes: "
        + IN_HTML.replace(" although", "\n    although")
        + '</p>\n  <pre class="moz-signature" cols="72">-- \nMission: private</pre>\n</body>',
    ),
    "with words struck out and made small": (
        TYPED,
        DIVS.replace("five", "<strike>five</strike>").replace("turns", "<small>turns</small>"),
    ),
    "with a photo pasted in first": (TYPED, PHOTO + DIVS),
    "below a quote that has grown huge": (
        "> The letter.\n" * 2000 + TYPED,
        f"<blockquote>{WORD.format('The letter.') * 4000}</blockquote>{DIVS}",
    ),
    "with a text part that only points to the other": ("This message is in HTML.", DIVS),
    "with an HTML part that is empty": (TYPED, "<html><body></body></html>"),
}


def cells_of(phones):
    phones.run("--no-mail")
    return [game.cells for game in phones.club.campaign.history.mailed_games]


def as_typed(notes=NOTES):
    return {"player": "Ann", "opponent": "Eve", "winner": "Ann", "notes": notes}


def test_a_page_is_read_without_its_quote_and_signature(phones, imap):
    phones.club.call("mail")
    letter = phones.smtp.to("ann@club.example")[-1]
    subject = str(letter["subject"])
    for app, (text, page) in PAGES.items():
        text, page = (body.replace("would not", app) for body in (text, page))
        page = page.replace("{subject}", subject).replace("{letter}", html_of(letter))
        imap.deliver(message(f"RE: {subject}", text, html=page))
    assert cells_of(phones) == [as_typed(NOTES.replace("would not", app)) for app in PAGES]


def test_no_signature_or_quote_that_is_set_apart_is_taken_for_more_notes(phones, imap):
    subject = phones.subject("Ann")
    header = HEADER.format(subject=subject)
    for page in (f"{DIVS}<hr><div>{header}</div>", f"{DIVS}<br><div>Sent from my phone</div>"):
        imap.deliver(message(subject, html=page))
    imap.deliver(message(subject, f"{TYPED}\n{'_' * 32}\nFrom: Club\nSubject: {subject}\nPlay."))
    phones.run()
    assert "You won" in phones.told("Ann") and "left out" not in phones.told("Ann")


def test_outlooks_blank_line_sets_a_signature_apart(phones, imap):
    lines = ("Opponent: Eve", "Winner: me", "&nbsp;", "Note: private")
    imap.deliver(message(phones.subject("Ann"), html="".join(map(WORD.format, lines))))
    assert cells_of(phones) == [{"player": "Ann", "opponent": "Eve", "winner": "Ann"}]


@pytest.mark.parametrize("subtype", ["html", "plain"])
def test_text_is_read_on_both_sides_of_a_file_that_apple_mail_has_put_inline(phones, imap, subtype):
    first, rest = TYPED.split("\n", 1) if subtype == "plain" else DIVS.split("</div>", 1)
    pieces, after = EmailMessage(), EmailMessage()
    pieces.set_content(first, subtype)
    pieces.add_attachment(b"%PDF", "application", "pdf", filename="list.pdf", disposition="inline")
    after.set_content(rest, subtype)
    pieces.attach(after)
    mail = message(f"Re: {phones.subject('Ann')}", TYPED)
    if subtype == "html":
        mail.make_alternative()
        mail.attach(pieces)
    else:
        mail.make_mixed()
        mail.set_payload(pieces.get_payload())
    imap.deliver(mail)
    assert cells_of(phones) == [as_typed()]
