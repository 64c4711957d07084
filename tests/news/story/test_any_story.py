"""What holds for the news of any closing: under random rules, and in older formats."""

import shutil
from pathlib import Path

import pytest

from sheets_sync import rulesets
from sheets_sync.news.story import stories_of
from sheets_sync.rulesets.wording import Reader, doers_in, named_in
from tests.clubs import FileClub
from tests.rules.conquest.random_clubs import RandomClub

FROZEN = Path(__file__).parents[2] / "record"


@pytest.mark.parametrize("seed", range(12))
def test_a_player_is_told_of_every_event_that_names_them_unless_it_opts_out(seed):
    club = RandomClub(seed)
    while club.campaign.state.phase != "finished":
        before, rows = club.campaign.state, club.rows()
        inputs = club.campaign.inputs(*rows)
        after = club.campaign.close(*rows)
        narrator = rulesets.load("conquest").narrator(before, after.state, after.events, inputs)
        happenings = [*narrator.headlines(), *narrator.happenings(), *narrator.openings()]
        for event in after.events:
            if event.audience not in (None, "log"):
                for player in {*event.players, *named_in(event.wording)} & set(club.names):
                    letter = " ".join(each.to_player.get(player, "") for each in happenings)
                    words = Reader(inputs.roster, player).say(event.wording).split()
                    # A deed may go on from another, and be told as one with its like.
                    for word in words[1:3] if doers_in(event.wording) else words:
                        assert word.strip(".,") in letter, (event, letter)
        for happening in happenings:
            for text in (happening.text, happening.brief, *happening.to_player.values()):
                assert text.replace("\n", " ").isprintable() and not text[0].islower(), text
                assert not any(slip in text for slip in ("  ", " ,", "..", ". you")), text


@pytest.mark.parametrize(
    ("book", "deeds"),
    [
        ("format-1/joura.xlsx", (" beats ", " attacks ")),
        ("format-1/audaan.xlsx", (" beats ", " moves ")),
        ("format-2/styles/realms.xlsx", (" beats ", " takes ")),
    ],
)
def test_turns_of_older_formats_are_told_from_their_stored_sentences(book, deeds, tmp_path):
    club = FileClub(shutil.copy(FROZEN / book, tmp_path))
    campaign, chronicle = club.campaign, tmp_path / "chronicle.html"
    stored = [event.wording for event in campaign.history.closings[1].entry.events]
    told = [each.text for each in next(stories_of(campaign, 1)).public_happenings]
    assert set(told) <= set(stored)
    assert not any("in the order" in text or text.startswith("Score") for text in told)

    assert club.call("export", chronicle).exit_code == 0
    news = club.call("news", "--turn", 1).output
    for deed in deeds:
        sentence = next(text for text in told if deed in text and "'" not in text)
        assert sentence in chronicle.read_text(encoding="utf-8")
        assert sentence in news
        assert sentence in club.text("Log")
