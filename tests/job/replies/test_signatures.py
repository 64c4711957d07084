"""A signature has no `--` before it as often as not. It never goes out, and spoils nothing."""

import textwrap

from tests.servers.imap_fixtures import message

WON = "Opponent: Eve\nWinner: me"
NOTES = "The bridge held for five turns, although nobody thought that it would"
SIGNATURES = [
    "07700 900123",
    "ann",
    "cheers, ann",
    "Sent from my phone.",
    "ann smith, 12 private road.",
    "or call me on 07700 900123.",
    "mobile 06 90 01 23.",
    "see www.private.example.",
    "write to ann@private.example.",
    "Note: this mail is private",
    "ann smith, 12 Private Road",
    "Tel: 07700 900123\nSent from my phone",
    "Sent from my phone. Note: private and confidential",
    "Ann Smith\nGames: private lessons\nStore: 12 Private Road\nState: Ohio",
    "Ann Smith\nMission: private banking\nNotes: 07700 900123\nPlayer: since 1998",
    "\nNote: this mail is private",
]


def kept(phones):
    """What each report says beyond its result."""
    games = phones.club.campaign.history.mailed_games
    return [
        {f: text for f, text in g.cells.items() if f not in ("player", "opponent", "winner")}
        for g in games
    ]


def test_it_is_not_read_under_a_typed_reply_or_a_button(phones):
    for signature in SIGNATURES:
        phones.write("Ann", f"{WON}\nNotes: {NOTES}\n{signature}")
        phones.report("Bob", "Fay", "Bob", f"Send this as it is.\n\nScore: \nNotes: \n{signature}")
    phones.run()
    assert kept(phones) == [{"notes": NOTES}, {}]
    letters = " ".join(map(phones.told, ("Ann", "Bob", "Eve", "Fay"))).lower()
    assert [word for word in ("900123", "private", "not understood") if word in letters] == []


def test_notes_that_plain_text_has_wrapped_are_whole(phones):
    story = (
        "the bridge held until turn 5, although nobody at the table thought that it would, and "
        "I took the ford with all that was left of the army, which by then was not very much."
    )
    notes = {width: f"At {width}, {story}" for width in range(72, 79)}
    for width, text in notes.items():
        phones.write("Ann", f"{WON}\n{textwrap.fill(f'Notes: {text}', width)}\n\nAnn Smith")
    phones.write("Bob", f"Opponent: Fay\nWinner: me\nNotes: {NOTES}\nhold. Challenge next: Eve")
    phones.run()
    assert sorted(cells["notes"] for cells in kept(phones)) == [*notes.values(), f"{NOTES} hold."]
    assert "Challenge next “Eve”" in phones.told("Bob")
    assert "left out" not in phones.told("Ann") + phones.told("Bob")


def test_only_its_writer_is_told_that_a_line_under_notes_was_left_out(phones):
    phones.write("Ann", f"{WON}\nNotes: {NOTES}\nhold so long.\nThen it fell")
    phones.write("Bob", "Opponent: Fay | Winner: me | Notes: It held. |  | Then it fell.")
    phones.run()
    assert kept(phones) == [{"notes": f"{NOTES} hold so long."}, {"notes": "It held."}]
    assert all("under your Notes was left out" in phones.told(each) for each in ("Ann", "Bob"))
    assert "left out" not in phones.told("Eve")


def test_it_is_not_read_where_a_buttons_body_was_lost(phones):
    phones.report("Ann", "Eve", "Ann", "\nAnn Smith\nNote: this mail is private")
    phones.run("--no-mail")
    assert kept(phones) == [{}]


def test_it_does_not_run_on_from_a_long_line(phones):
    line = "Opponent: Eve, Winner: me, Score: 45-20, Massacre: yes, Targets: B2"
    phones.write("Ann", f"{line}\nSent from my phone")
    phones.write("Bob", f"{line.replace('Eve', 'Fay')},\nB3")
    phones.run("--no-mail")
    assert [cells["targets"] for cells in kept(phones)] == ["B2", "B2, B3"]


def test_it_does_not_run_on_in_html(phones, imap):
    for number, html in enumerate(
        (
            "Notes: {}<pre>07700 900123</pre>",
            "Notes: {}<table><td>07700 900123</td></table>",
            '<div style="white-space: pre-wrap">Notes: {}\n07700 900123</div>',
        )
    ):
        html = f"Opponent: Eve<br>Winner: me<br>{html.format(number)}"
        imap.deliver(message(f"Re: {phones.subject('Ann')}", html=html))
    phones.run("--no-mail")
    assert [cells["notes"] for cells in kept(phones)] == ["0", "1", "2"]


def test_flowed_text_says_which_lines_were_broken(phones, imap):
    mail = message(f"Re: {phones.subject('Ann')}")
    text = f"{WON}\nNotes: {NOTES} \nhold so long.\n07700 900123"
    mail.set_content(text, cte="base64", params={"format": "flowed"})
    imap.deliver(mail)
    phones.run("--no-mail")
    assert kept(phones) == [{"notes": f"{NOTES} hold so long."}]


def test_what_is_plainly_meant_counts_after_any_chat(phones):
    phones.write(
        "Ann",
        f"Hello!\n{WON}\nWhat a game.\nScore: 45-20\nAnd the other one\nOpponent: Fay\n"
        "Winner: draw\nNote: Close.\n\nOh, and\nChallenge next: Fay",
    )
    phones.write("Bob", "Opponent: Fay\nWinner: me\nWhat a game.\nScroe: 45-20")
    phones.run()
    assert kept(phones) == [{"score": "45", "opponent_score": "20"}, {"notes": "Close."}]
    assert "Challenge next “Fay”" in phones.told("Ann")
    assert "Did you mean Score?" in phones.told("Bob")
