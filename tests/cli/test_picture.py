"""`campaign picture`, and where the picture then goes."""

import json
import re
import shutil
import struct
import zlib
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image, ImageDraw

from sheets_sync.news import own_picture
from tests.club import Club
from tests.clubs import SheetClub
from tests.drawing.map.paintings import WATER

SEA_GREEN = (20, 160, 150)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = Image.new("RGB", (600, 100), WATER)
    ImageDraw.Draw(image).rectangle((60, 20, 180, 80), "khaki")
    ImageDraw.Draw(image).rectangle((180, 20, 300, 80), "olive")
    ImageDraw.Draw(image).rectangle((380, 20, 440, 80), "khaki")
    image.save("isles.png")
    Image.new("RGB", (400, 300), SEA_GREEN).save("plain.png")


@pytest.fixture
def isles(tmp_path):
    tabs = {
        "Settings": "Setting | Value \n Rules | Conquest \n Map | territories",
        "Players": "Player \n Ann \n Bob",
        "Board": """
            Tile | X  | Y  | Owner | Borders
            Port | 20 | 50 | Ann   | Isle
            Mill | 40 | 50 | Bob   | Isle
            Isle | 68 | 50
        """,
        "Earnings": "For | Gives | Amount \n win | claims | 1",
        "Claims": "Take | Where \n open | adjacent",
        "Results": "Turn | Player | Opponent | Winner",
    }
    return Club(tmp_path / "isles.xlsx", tabs)


def give(club, *arguments, status=0):
    result = club.call("picture", *arguments)
    assert result.exit_code == status, result.output
    return result.output


def corner(data):
    """The colour at the top left of the board, below the title."""
    image = Image.open(BytesIO(data)).convert("RGB")
    return pytest.approx(image.getpixel((4, 120 * image.width // 1200)), abs=8)


def exported(club, tmp_path, name="map.png", *flags):
    assert club.call("export", name, *flags).exit_code == 0
    return (tmp_path / name).read_bytes()


def kept(home):
    (file,) = home.rglob("picture.jpeg")
    return file


@pytest.mark.long
def test_mail_discord_export_and_the_chronicle_draw_on_it(club, smtp, discord, tmp_path):
    drawn = corner(exported(club, tmp_path))
    assert "hexes are laid over" in give(club, "plain.png")
    club.run(mail=True)
    (part,) = (p for p in smtp.messages[0].walk() if p.get_content_maintype() == "image")
    assert (part.get_content_type(), corner(part.get_content())) == ("image/jpeg", SEA_GREEN)
    assert corner(discord.posts[0].files["map.jpeg"]) == SEA_GREEN
    page = exported(club, tmp_path, "story.html").decode()
    assert corner(b64decode(re.search(r'"data:image/jpeg;base64,(.*?)"', page)[1])) == SEA_GREEN
    assert corner(exported(club, tmp_path, "war.gif")) == SEA_GREEN
    assert corner(exported(club, tmp_path, "map.png", "--turn", 0)) == SEA_GREEN

    give(club, "--remove")
    assert corner(exported(club, tmp_path)).expected == drawn
    assert "has no picture" in give(club, status=2)


def test_borders_are_suggested_and_never_applied(isles, tmp_path):
    before = isles.path.read_bytes()
    result = isles.call("picture", "isles.png", "--json")
    assert json.loads(result.stdout) == {"suggested_borders": [["Port", "Mill"]]}
    assert "suggest 1 more border" in result.stderr and "No sea" not in result.stderr
    assert isles.path.read_bytes() == before
    assert corner(exported(isles, tmp_path)) == WATER


def test_regions_are_worked_out_only_when_the_picture_or_the_pins_change(
    isles, tmp_path, monkeypatch
):
    surveys, survey = [], own_picture.survey
    monkeypatch.setattr(own_picture, "survey", lambda *a: surveys.append(a) or survey(*a))
    give(isles, "isles.png")
    isles.run()
    first = exported(isles, tmp_path)
    assert len(surveys) == 1
    isles.type("Board", "B4", 90)
    assert exported(isles, tmp_path) != first
    assert len(surveys) == 2
    isles.run("--through", 1)
    assert "X is now" not in isles.text("Log")


def test_choices_last_until_another_picture_is_given(isles, tmp_path):
    assert "3 discs" in give(isles, "isles.png", "--pins")
    assert "3 discs" in give(isles)
    output = give(isles, "plain.png")
    assert "3 regions" in output and "No sea or margin was found" in output
    named = exported(isles, tmp_path)
    give(isles, "--no-names")
    assert exported(isles, tmp_path) != named


def test_a_pin_that_is_missing_or_off_the_picture_is_named(isles, tmp_path):
    isles.type("Board", "B4", 140)
    assert "Board puts Isle off the picture" in give(isles, "isles.png", "--pins")
    assert corner(exported(isles, tmp_path)) == WATER
    isles.type("Board", "C3", None)
    output = isles.call("run", "--out", "mail").output
    assert "no pin for Mill" in output and "The picture is not used until" in output
    assert corner(exported(isles, tmp_path)) != WATER


def test_too_many_territories_get_the_drawn_map(isles, tmp_path, monkeypatch):
    monkeypatch.setattr("sheets_sync.base.limits.PINS", 2)
    assert "can show up to 2 territories" in give(isles, "isles.png")
    assert corner(exported(isles, tmp_path)) != WATER


def test_the_picture_follows_a_workbook_that_is_moved(joura, tmp_path):
    give(joura, "plain.png")
    joura.run()
    moved = Club(joura.path.rename(tmp_path / "moved.xlsx"))
    assert corner(exported(moved, tmp_path)) == SEA_GREEN
    moved.run()
    assert corner(exported(moved, tmp_path)) == SEA_GREEN


def test_a_copy_shows_the_picture_and_cannot_change_it(joura, tmp_path):
    give(joura, "plain.png")
    joura.run()
    copy = Club(shutil.copy(joura.path, tmp_path / "what-if.xlsx"))
    assert "is a copy" in give(copy, "--remove", status=2)
    assert corner(exported(copy, tmp_path)) == SEA_GREEN


def test_a_google_sheets_page_goes_in_the_current_folder(isles, google, tmp_path):
    sheet = SheetClub(google, google.upload(isles.path, locale="de_DE"))
    assert "3 discs" in give(sheet, "isles.png", "--pins")
    assert '"name": "Mill"' in (tmp_path / "Conquest-pins.html").read_text(encoding="utf-8")


def test_an_empty_board_gets_its_page_and_a_faulty_one_its_errors(isles, tmp_path):
    isles.type("Board", "E2", "Atlantis")
    assert "Board!E2" in give(isles, "isles.png", status=1)
    isles.edit(lambda workbook: workbook["Board"].delete_rows(2, 3))
    assert "as soon as the territories have pins" in give(isles)
    assert (tmp_path / "isles-pins.html").exists()


def test_damage_in_the_home_folder_stops_no_turn(isles, home):
    give(isles, "isles.png", "--pins")
    for file in kept(home).parent.iterdir():
        file.write_bytes(file.read_bytes()[:12])
    result = isles.call("run", "--out", "mail")
    assert result.exit_code == 0 and "picture is damaged" in result.output


def test_a_photograph_is_turned_as_the_camera_meant_and_loses_its_metadata(joura, home):
    photograph = Image.new("RGB", (300, 200), "white")
    photograph.paste("red", (0, 0, 50, 200))
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ann of 12 Mill Lane"})
    photograph.save("photo.jpg", exif=exif, comment="12 Mill Lane", xmp=b"12 Mill Lane")
    give(joura, "photo.jpg")
    image = Image.open(kept(home))
    assert (image.size, image.getpixel((100, 10))) == (
        (200, 300),
        pytest.approx((255, 0, 0), abs=5),
    )
    assert b"Mill Lane" not in kept(home).read_bytes() and not image.getexif()


@pytest.mark.parametrize(
    ("name", "mode", "fill", "shown"),
    [
        ("print.jpg", "CMYK", (255, 0, 0, 0), (0, 255, 255)),
        ("clear.png", "RGBA", (0, 0, 0, 0), (228, 239, 244)),
        ("clear.webp", "RGBA", (0, 0, 0, 0), (228, 239, 244)),
        ("scan.png", "I;16", 32768, (128, 128, 128)),
        ("fax.png", "1", 1, (255, 255, 255)),
    ],
)
def test_a_picture_of_any_make_keeps_its_colours(joura, home, name, mode, fill, shown):
    Image.new(mode, (60, 40), fill).save(name)
    give(joura, name)
    assert Image.open(kept(home)).getpixel((5, 5)) == pytest.approx(shown, abs=5)


def claiming(png, side):
    """The PNG with another size in its header."""
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def test_a_bad_file_is_refused_and_the_picture_stays(joura, home, tmp_path):
    give(joura, "plain.png")
    good, png = kept(home).read_bytes(), (tmp_path / "isles.png").read_bytes()
    Image.new("RGB", (3000, 4)).save("strip.png")
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(50_000_001)
    for name, data, message in (
        ("map.pdf", b"%PDF-1.4", "not a PNG, JPEG or WebP"),
        ("empty.png", b"", "not a PNG, JPEG or WebP"),
        ("half.png", png[: len(png) // 2], "damaged"),
        ("vast.png", claiming(png, 10_001), "100 megapixels"),
        ("vaster.png", claiming(png, 60_000), "100 megapixels"),
        ("huge.png", None, "50 MB"),
        ("strip.png", None, "too narrow"),
        ("nowhere.png", None, "cannot be read"),
        (".", None, "cannot be read"),
    ):
        if data is not None:
            (tmp_path / name).write_bytes(data)
        assert message in give(joura, name, status=2)
    (tmp_path / "far.json").write_text('{"strokes": [[null, [[1e300, -5]]]]}')
    for marks in ("isles.png", "far.json"):
        assert "not a file of marks" in give(joura, "isles.png", "--marks", marks, status=2)
    assert kept(home).read_bytes() == good
