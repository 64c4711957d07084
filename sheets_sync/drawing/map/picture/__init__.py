"""The map as a picture: of one moment, or a GIF of many."""

from collections.abc import Sequence
from io import BytesIO
from typing import Literal, NamedTuple

from PIL import Image

from sheets_sync.drawing.map.legend import MOST_PICTURED_KEYS
from sheets_sync.drawing.map.picture.board import draw_board
from sheets_sync.drawing.map.picture.captions import headline_band, legend_band, title_band
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.plots import WIDTH
from sheets_sync.drawing.scene import Key, Scene

MOST_PIXELS = 12_000_000
"""For the board. Phones cannot open much more."""
MOST_BYTES_TO_SEND = 200_000
_MOST_TILES_IN_FULL_COLOUR = 600
_FEWER_COLOURS = (64, 24)
_JPEG_QUALITIES = (82, 68, 55)
_SHRINKING = 0.85
_ANIMATION_WIDTH = 800
_FRAME_MILLISECONDS = 1500
_LAST_FRAME_MILLISECONDS = 5000


class PictureFile(NamedTuple):
    """The map, encoded."""

    data: bytes
    kind: Literal["png", "jpeg"]


def draw_picture(scene: Scene) -> bytes:
    """The map as a PNG, in full detail."""
    image = _whole(scene, MOST_PIXELS)
    return _encoded(image if scene.backdrop else _in_few_colours(image, 256), "png").data


def draw_to_send(scene: Scene, most_pixels: int) -> PictureFile:
    """The best picture of the map that is small enough to go to every player."""
    image = _whole(scene, most_pixels)
    while True:
        if scene.backdrop:  # a painting has too many colours for a PNG
            files = (_encoded(image, "jpeg", quality=quality) for quality in _JPEG_QUALITIES)
        else:
            is_large = len(scene.tiles) > _MOST_TILES_IN_FULL_COLOUR
            palettes = _FEWER_COLOURS if is_large else (256, *_FEWER_COLOURS)
            files = (_encoded(_in_few_colours(image, colours), "png") for colours in palettes)
        if small := next((file for file in files if len(file.data) < MOST_BYTES_TO_SEND), None):
            return small
        size = round(image.width * _SHRINKING), round(image.height * _SHRINKING)
        image = image.resize(size, Image.Resampling.HAMMING)


def _whole(scene: Scene, most_pixels: int) -> Image.Image:
    """The title, the board and the legend, one above the other, to suit a phone."""
    board, keys = draw_board(scene, most_pixels)
    width = max(WIDTH, board.image.width)
    bands = [title_band(scene, width), board]
    if scene.headline:
        bands.append(headline_band(scene, width))
    bands.append(legend_band([*_who_is_who(scene), *keys, *scene.notes], width))

    image, top = Image.new("RGB", (width, sum(band.image.height for band in bands)), f"#{INK}"), 0
    for band in bands:
        image.paste(band.image, ((width - band.image.width) // 2, top))
        top += band.image.height
    return image


def _encoded(image: Image.Image, kind: Literal["png", "jpeg"], **options: int) -> PictureFile:
    file = BytesIO()
    image.save(file, kind, progressive=True, **options)
    return PictureFile(file.getvalue(), kind)


def animate(pictures: Sequence[bytes]) -> bytes:
    """A GIF that shows the pictures in turn, and dwells on the last."""
    images = [Image.open(BytesIO(picture)) for picture in pictures]
    height = max(round(image.height * _ANIMATION_WIDTH / image.width) for image in images)
    frames = []
    for image in images:
        size = _ANIMATION_WIDTH, round(image.height * _ANIMATION_WIDTH / image.width)
        frame = Image.new("RGB", (_ANIMATION_WIDTH, height), "white")
        frame.paste(image.convert("RGB").resize(size, Image.Resampling.HAMMING))
        frames.append(_in_few_colours(frame, 128))
        image.close()
    durations = [*[_FRAME_MILLISECONDS] * (len(frames) - 1), _LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _who_is_who(scene: Scene) -> Sequence[Key]:
    if len(scene.legend) <= MOST_PICTURED_KEYS:
        return scene.legend
    sides = [key._replace(heading=False) for key in scene.legend if key.heading]
    return [
        *sides[:MOST_PICTURED_KEYS],
        Key("The Map tab lists every player, with their colour and initials."),
    ]


def _in_few_colours(image: Image.Image, colours: int) -> Image.Image:
    """A palette cuts the file to a third, which counts when it goes to every player."""
    return image.quantize(colours, Image.Quantize.FASTOCTREE)
