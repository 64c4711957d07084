"""Text in any script. A fresh machine may have no font but Roboto, so order is tested by runs."""

import shutil

import pytest

from sheets_sync.drawing.map.picture import lettering
from sheets_sync.drawing.map.picture.lettering import Face, fit


def glyphs_of(text, bold):
    return [number for _, number, _ in lettering._shape(text, bold)[0]]


def stamps(text, face):
    return face.write(text, "000000").stamps


def forget_fonts():
    for cached in (lettering._font_for, lettering._installed, lettering._shape, lettering._line):
        cached.cache_clear()


@pytest.fixture
def font_folder(monkeypatch, tmp_path):
    """The only folder of fonts on this computer, and empty."""
    monkeypatch.setattr(lettering, "_FOLDERS", [str(tmp_path)])
    forget_fonts()
    yield tmp_path
    forget_fonts()


def needs_a_font_for(text):
    if lettering.font_warning([text]):
        pytest.skip(f"this computer has no font for {text!a}")


def test_european_letters_need_no_system_font(font_folder):
    assert lettering.font_warning(["Zoë Łucja Σοφία Дмитрий Nguyễn −1 ×2 …"]) is None
    assert len({stamps(letter, Face(23))[0].mask.tobytes() for letter in "eëŁΣж"}) == 5


def test_a_name_with_no_font_is_named_with_the_remedy_and_still_drawn(font_folder):
    (font_folder / "broken.ttf").write_bytes(b"not a font")
    shutil.copy(lettering._roboto(bold=False), font_folder / "Other.ttf")
    warning = lettering.font_warning(["Ann", "王小明", "Zoë", "Rex 🐉"])
    assert 'no font for "王小明" and "Rex 🐉"' in warning
    assert "Short name" in warning
    assert glyphs_of("王小明", bold=False) == [0, 0, 0]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("דוד לוי", [("דוד לוי", True)]),
        ("from דוד לוי", [("from ", False), ("דוד לוי", True)]),
        ("דוד, 5 tiles", [("דוד", True), (", ", False), ("5", False), (" tiles", False)]),
        ("علي 12", [("12", False), ("علي ", True)]),
    ],
)
def test_hebrew_and_arabic_run_from_right_to_left_and_their_numbers_do_not(font_folder, text, runs):
    assert [(run, backwards) for run, _, backwards in lettering._runs(text, False)] == runs


def test_arabic_letters_join():
    needs_a_font_for("ب")
    (alone,) = set(glyphs_of("ب", bold=True)) - set(glyphs_of("ببب", bold=True))
    assert alone


def test_a_hindi_vowel_sign_goes_before_its_consonant():
    needs_a_font_for("कि")
    assert glyphs_of("कि", bold=True)[1] == glyphs_of("क", bold=True)[0]


def test_an_emoji_keeps_its_colours():
    needs_a_font_for("🐉")
    if not lettering._is_in_colour(lettering._font_for("🐉", False)):
        pytest.skip("this computer's emoji are black and white")
    (piece,) = stamps("🐉", Face(30))
    assert piece.ink.mode == "RGBA"
    assert 25 < piece.ink.height < 45


@pytest.mark.parametrize("text", ["\u200b", "\u0301", "a\x00\n\tb", "\ufe0f"])
def test_invisible_characters_do_no_harm(text):
    assert Face(20).width(text) < 40
    assert len(stamps(text, Face(20))) <= 1


def test_words_are_fitted_whole_or_not_at_all():
    assert fit("Mary-Anne O'Neill", 75, 200, Face(30), 28).lines == ("Mary-", "Anne", "O'Neill")
    assert fit("Featherstonehaugh", 75, 200, Face(30), 28).lines == ()
