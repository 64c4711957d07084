import pytest
from PIL import Image

from sheets_sync.drawing.map.picture import lettering
from tests.club import JOURA, Club


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path / "club.xlsx", JOURA)


def exported(club, name, *flags):
    file = club.path.with_name(name)
    result = club.call("export", file, *flags)
    assert result.exit_code == 0, result.output
    return file


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.GIF", b"GIF"), ("a.html", b"<!DOCTYPE")]
)
def test_every_form_can_be_exported_before_set_up(club, name, start):
    before = club.path.read_bytes()
    assert exported(club, name).read_bytes().startswith(start)
    assert club.path.read_bytes() == before


def test_an_earlier_map_stays_as_it_was_and_each_is_a_frame_and_a_page(club):
    club.run()
    at_the_time = exported(club, "a.png", "--turn", 0).read_bytes()
    club.add("Results", "1 | Ann | Eve | Ann | A3 | 6 6")
    club.run("--through", 1)
    assert exported(club, "a.png", "--turn", 0).read_bytes() == at_the_time
    assert exported(club, "a.png", "--turn", 1).read_bytes() != at_the_time
    with Image.open(exported(club, "a.gif")) as animation:
        assert animation.n_frames == 2
    assert "took A3" in exported(club, "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "turn", "advice"),
    [
        ("a.png", 1, "from 0 (set-up) to 0"),
        ("a.png", -1, "--turn"),
        ("a.html", 0, "Save it as a .png"),
        ("a.xlsx", 0, "Save it as a .png"),
    ],
)
def test_a_turn_that_cannot_be_drawn_is_refused_with_advice(club, tmp_path, name, turn, advice):
    club.run()
    result = club.call("export", tmp_path / name, "--turn", turn)
    assert (result.exit_code, (tmp_path / name).exists()) == (2, False)
    assert advice in result.output


def test_a_name_with_no_font_is_drawn_with_a_warning(club, tmp_path, monkeypatch):
    monkeypatch.setattr(lettering, "_can_draw", str.isascii)
    club.set("Campaign name", "戰爭")
    result = club.call("export", tmp_path / "a.png")
    assert result.exit_code == 0
    assert 'no font for "戰爭"' in result.output
