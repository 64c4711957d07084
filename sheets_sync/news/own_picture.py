"""The club's own picture: taking it in, keeping it in the home folder, and making it a backdrop."""

import shutil
import warnings
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import msgspec
from PIL import Image, ImageOps, UnidentifiedImageError

from rules.rows import BoardTile, Tile
from rules.words import listed
from sheets_sync import __version__
from sheets_sync.base import home, limits
from sheets_sync.base.errors import Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.map.regions import Pin, Stroke, Survey, survey
from sheets_sync.drawing.scene import Backdrop

KeptT = TypeVar("KeptT")

_LONGEST_SIDE = 2400
_SHORTEST_SIDE = 20
_BEHIND_TRANSPARENT = "#E4EFF4"
_MOST_MARKS_BYTES = 2_000_000
_SAVE_IT_AGAIN = "Open it in a photo or painting program, and save it as a PNG or JPEG."


class Marks(msgspec.Struct, frozen=True):
    """The file of strokes that the page saves."""

    strokes: list[Stroke]


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    """How the organiser wants the picture used."""

    only_pins: bool = False
    writes_names: bool | None = None
    """None leaves it to whether the picture has lettering."""


class OwnPicture:
    """A campaign's picture, with its marks and choices. There may be none yet."""

    def __init__(self, campaign: Campaign, *, as_typed: bool = False) -> None:
        """With the board in play, or else with Board as it is typed, faults and all."""
        self._folder, inputs = campaign.own_folder / "picture", campaign.inputs
        self.file, self.is_under_hexes = self._folder / "picture.jpeg", inputs.settings.is_on_hexes
        in_play = list(inputs.tiles.values())
        self.board = campaign.parsed.today.setup.of(BoardTile) if as_typed else in_play

    def keep(self, jpeg: bytes) -> None:
        """Take this picture in place of any other, and forget the choices made for that."""
        home.write(self.file, jpeg)
        self.choose(Choices())

    def choose(self, choices: Choices) -> None:
        home.write(self._folder / "choices.json", msgspec.json.encode(choices))

    def mark(self, marks: Marks) -> None:
        home.write(self._folder / "marks.json", msgspec.json.encode(marks))

    def remove(self) -> None:
        with home.on_disk(), suppress(FileNotFoundError):
            shutil.rmtree(self._folder)

    @property
    def choices(self) -> Choices:
        return self._read("choices.json", Choices) or Choices()

    @property
    def strokes(self) -> list[Stroke]:
        return (self._read("marks.json", Marks) or Marks([])).strokes

    @cached_property
    def image(self) -> Image.Image | None:
        """None if the file is gone or damaged, which must not stop a turn."""
        with suppress(OSError), Image.open(self.file) as image:
            return image.convert("RGB")
        return None

    @cached_property
    def pins(self) -> dict[Tile, Pin]:
        """Those that are on the picture."""
        return {
            row.tile: (row.x, row.y)
            for row in self.board
            if row.x is not None and row.y is not None and 0 <= row.x <= 100 and 0 <= row.y <= 100
        }

    @cached_property
    def survey(self) -> Survey | None:
        """The regions, if any are wanted. They are worked out anew only when they would differ."""
        is_wanted = not (self.is_under_hexes or self.choices.only_pins)
        if not (is_wanted and self.image and 0 < len(self.pins) <= limits.PINS):
            return None
        strokes = self.strokes
        given = msgspec.json.encode([__version__, self.pins, strokes]) + self.file.read_bytes()
        key = sha256(given).hexdigest()
        kept = self._read("regions.json", tuple[str, Survey])
        if kept and kept[0] == key:
            return kept[1]
        found = survey(self.image, self.pins, strokes)
        with suppress(OSError):  # it only saves time
            write_atomically(self._folder / "regions.json", msgspec.json.encode((key, found)))
        return found

    @property
    def writes_names(self) -> bool:
        chosen = self.choices.writes_names
        return not (self.survey and self.survey.is_lettered) if chosen is None else chosen

    def backdrop(self) -> Backdrop | None:
        """None if the map is to be drawn without the picture. `warning` says why."""
        if self.image and self.is_under_hexes:
            return Backdrop(self.image)
        if self.image and self._can_show_the_board:
            return Backdrop(self.image, self.pins, self.survey, self.writes_names)
        return None

    def warning(self) -> str | None:
        """What keeps the picture, or some territories, from being shown."""
        if not self._folder.exists() or (self.image and self.is_under_hexes):
            return None
        if not self.image:
            return (
                "The club's picture is damaged, so the map is drawn without it. Give it again: "
                "`campaign picture BOOK FILE`."
            )
        if len(self.pins) > limits.PINS:
            return (
                f"The club's picture can show up to {limits.PINS} territories, so the map is drawn "
                "without it. To hear no more of this: `campaign picture BOOK --remove`."
            )
        faults = []
        if missing := [row.tile for row in self.board if row.x is None or row.y is None]:
            faults.append(f"Board has no pin for {listed(missing, most=5)}.")
        accounted_for = {*self.pins, *missing}
        if astray := [row.tile for row in self.board if row.tile not in accounted_for]:
            faults.append(
                f"Board puts {listed(astray, most=5)} off the picture: X and Y are percentages "
                "of its width and height, from 0 to 100."
            )
        effect = "The picture is not used until most territories are on it."
        if self._can_show_the_board:
            effect = "The map names such territories only in its legend."
        remedy = "Place the pins on the page that `campaign picture BOOK` writes."
        return " ".join([*faults, effect, remedy]) if faults else None

    @property
    def _can_show_the_board(self) -> bool:
        return len(self.board) / 2 < len(self.pins) <= limits.PINS

    def _read(self, name: str, shape: type[KeptT]) -> KeptT | None:
        try:
            return msgspec.json.decode((self._folder / name).read_bytes(), type=shape)
        except (OSError, ValueError):
            return None


def read_picture(file: Path) -> bytes:
    """A picture as it is kept: a JPEG, upright, opaque, of a handy size, and with no metadata."""
    data = _bytes_of(file, limits.PICTURE_BYTES, "Save it smaller, or as a JPEG.")
    too_large = Unusable(
        f"{file} has more than the limit of {limits.PICTURE_PIXELS // 10**6} megapixels. Save it "
        f"smaller: {_LONGEST_SIDE:,} pixels across is plenty."
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # of its size, or of faulty metadata
            opened = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            if opened.width * opened.height > limits.PICTURE_PIXELS:
                raise too_large
            opened.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
            image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise Unusable(f"{file} is not a PNG, JPEG or WebP picture. {_SAVE_IT_AGAIN}") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise Unusable(f"{file} is damaged, or not all there. {_SAVE_IT_AGAIN}") from error

    if image.mode.startswith("I"):  # 16-bit grey, which converting would turn white
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    if min(image.size) < _SHORTEST_SIDE:
        raise Unusable(f"{file} is too small or too narrow to draw a map on. Use a larger picture.")
    plain, jpeg = Image.new("RGB", image.size, _BEHIND_TRANSPARENT), BytesIO()
    plain.paste(image, mask=image)
    plain.save(jpeg, "JPEG", quality=93, subsampling=0)
    return jpeg.getvalue()


def read_marks(file: Path) -> Marks:
    remedy = "Give the file that the page saves when you press Save the marks."
    try:
        return msgspec.json.decode(_bytes_of(file, _MOST_MARKS_BYTES, remedy), type=Marks)
    except ValueError:
        raise Unusable(f"{file} is not a file of marks. {remedy}") from None


def _bytes_of(file: Path, most: int, remedy: str) -> bytes:
    try:
        if file.stat().st_size > most:
            raise Unusable(f"{file} is larger than the limit of {most // 10**6} MB. {remedy}")
        return file.read_bytes()
    except OSError as error:
        raise Unusable(f"{file} cannot be read: {error.strerror}. Check its name.") from error
