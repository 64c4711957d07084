"""The map as a picture: the board between its title and its legend, for one moment or many."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import Literal, NamedTuple

from PIL import Image

from sheets_sync.drawing.colours import BLACK, GOLD, PAPER, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.legend import LONG_LEGEND, MOST_PICTURED_KEYS, flow, has_swatch
from sheets_sync.drawing.map.picture.board import draw_board
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Point
from sheets_sync.drawing.map.picture.fitting import SMALLEST_FONT, fit
from sheets_sync.drawing.map.picture.icons import INK, draw_icon
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.map.picture.plots import WIDTH
from sheets_sync.drawing.measure import wrap
from sheets_sync.drawing.scene import Key, Scene

MOST_PIXELS = 12_000_000
"""For the board. Phones cannot open much more."""
_PALETTES = ((256, 6), (128, 9))
"""Colours, and how hard to pack them. With any fewer, players' colours would run together."""
_JPEG_QUALITIES = (82, 68, 55)
_LEAST_SHRINKING = 0.93
_ANIMATION_WIDTH = 800
_FRAME_MILLISECONDS = 1500
_LAST_FRAME_MILLISECONDS = 5000

_MARGIN = 40
_TITLE_BAND = 112
_HEADLINE_BAND = 100
_CROWN = 58

_LINE_HEIGHT = 1.25
_SWATCH_ROOM = 2.0  # these three are multiples of the font size
_GAP_BETWEEN_COLUMNS = 0.8
_GAP_BETWEEN_ROWS = 0.5
_MOST_SQUEEZE = 0.8
_TALLEST_LEGEND = 4000
_CUT_SHORT = Key("The rest of this legend is on the Map tab.")


class PictureFile(NamedTuple):
    """The map, encoded."""

    data: bytes
    kind: Literal["png", "jpeg"]


def draw_picture(scene: Scene) -> bytes:
    """The map as a PNG, in full detail."""
    image = _framed(scene, *draw_board(scene, MOST_PIXELS))
    return _encoded(image if scene.backdrop else _in_few_colours(image, 256), "png").data


def draw_to_send(scene: Scene, most_pixels: int, most_bytes: int) -> PictureFile:
    """The best picture of the map that takes fewer bytes than this.

    It gives up fine colour first, then a long list of players, and only then its size.
    """

    def packed(image: Image.Image) -> PictureFile:
        if scene.backdrop:  # a painting has too many colours for a PNG
            files = (_encoded(image, "jpeg", quality=quality) for quality in _JPEG_QUALITIES)
        else:
            files = (
                _encoded(_in_few_colours(image, colours), "png", compress_level=effort)
                for colours, effort in _PALETTES
            )
        for file in files:
            if len(file.data) < most_bytes:
                break
        return file

    board, keys = draw_board(scene, most_pixels)
    file = packed(image := _framed(scene, board, keys))
    if len(file.data) >= most_bytes and LONG_LEGEND < len(scene.legend) <= MOST_PICTURED_KEYS:
        file = packed(image := _framed(scene, board, keys, most_players=LONG_LEGEND))
    scale = 1.0
    while len(file.data) >= most_bytes:
        scale *= _LEAST_SHRINKING * (most_bytes / len(file.data)) ** 0.7
        size = ceil(image.width * scale), ceil(image.height * scale)
        file = packed(image.resize(size, Image.Resampling.HAMMING))
    return file


def _framed(
    scene: Scene, board: Canvas, keys: list[Key], most_players: int = MOST_PICTURED_KEYS
) -> Image.Image:
    """The title, the board and the legend, one above the other, to suit a phone."""
    width = max(WIDTH, board.image.width)
    bands = [title_band(scene, width), board]
    if scene.headline:
        bands.append(headline_band(scene, width))
    bands.append(legend_band([*_who_is_who(scene, most_players), *keys, *scene.notes], width))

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


def _who_is_who(scene: Scene, most: int) -> Sequence[Key]:
    if len(scene.legend) <= most:
        return scene.legend
    sides = [key._replace(heading=False) for key in scene.legend if key.heading]
    return [
        *sides[:most],
        Key("The Map tab lists every player, with their colour and initials."),
    ]


def _in_few_colours(image: Image.Image, colours: int) -> Image.Image:
    """A palette cuts the file to a third, which counts when it goes to every player."""
    return image.quantize(colours, Image.Quantize.FASTOCTREE)


def title_band(scene: Scene, width: int) -> Canvas:
    """The campaign's name on the left, and the turn on the right."""
    canvas, middle = Canvas(Box(0, 0, width, _TITLE_BAND), INK), _TITLE_BAND / 2
    face = Face(38)
    turn = scene.subtitle.capitalize()
    turn_starts = width - _MARGIN - face.width(turn)
    canvas.text((turn_starts, middle), turn, face, GOLD)
    room = turn_starts - 2 * _MARGIN
    if title := fit(scene.title, room, _TITLE_BAND - 24, Face(54, bold=True), SMALLEST_FONT):
        title.draw(canvas, (_MARGIN + title.width / 2, middle), WHITE, flush_left=True)
    return canvas


def headline_band(scene: Scene, width: int) -> Canvas:
    """The winners between two crowns, or whatever else everyone should know."""
    canvas = Canvas(Box(0, 0, width, _HEADLINE_BAND), GOLD if scene.has_winners else PAPER)
    x, y = width / 2, _HEADLINE_BAND / 2
    room = width - 2 * (_MARGIN + _CROWN * 1.5)
    if words := fit(scene.headline, room, _HEADLINE_BAND - 16, Face(48, bold=True), SMALLEST_FONT):
        box = words.draw(canvas, (x, y), INK)
        for across in (box.left - _CROWN, box.right + _CROWN) if scene.has_winners else ():
            draw_icon(canvas, (across, y), "crown", _CROWN)
    return canvas


def legend_band(keys: Sequence[Key], width: int) -> Canvas:
    size = 29 if len(keys) <= LONG_LEGEND else 22
    step, room = round(size * _LINE_HEIGHT), width - 2 * _MARGIN

    def face_of(key: Key) -> Face:
        return Face(round(size * 1.15), bold=True) if key.heading else Face(size)

    def indent_of(key: Key) -> float:
        return size * _SWATCH_ROOM if has_swatch(key) else 0

    def width_of(key: Key) -> float:
        wanted = indent_of(key) + face_of(key).width(key.text) + size * _GAP_BETWEEN_COLUMNS
        return min(wanted, room // 2) if has_swatch(key) else wanted

    placed: list[tuple[Key, Point, list[str], float]] = []
    rule, y = None, _MARGIN * 0.7
    for row in flow(keys, room, width_of):
        if y > _TALLEST_LEGEND:
            placed.append((_CUT_SHORT, (_MARGIN, y + step / 2), [_CUT_SHORT.text], room))
            y += step
            break
        if placed and row.keys[0].icon and placed[-1][0].fill and rule is None:
            rule, y = y + size * 0.2, y + size * 0.9
        elif placed and row.keys[0].heading:
            y += size * 0.3
        share, most_lines = room // row.columns, 1
        for index, key in enumerate(row.keys):
            free = share - indent_of(key) - size * _GAP_BETWEEN_COLUMNS + 1
            lines = wrap(key.text, free / _MOST_SQUEEZE, face_of(key).width)
            placed.append((key, (_MARGIN + index * share, y + step / 2), lines, free))
            most_lines = max(most_lines, len(lines))
        y += most_lines * step + size * _GAP_BETWEEN_ROWS

    canvas = Canvas(Box(0, 0, width, y + _MARGIN * 0.4), WHITE)
    if rule:
        canvas.rectangle(Box(_MARGIN, rule, width - _MARGIN, rule + 2), mix(WHITE, SLATE, 0.2))
    for key, (x, y), lines, free in placed:
        if has_swatch(key):
            _swatch(canvas, (x + size * 0.8, y), key, size)
        for index, line in enumerate(lines):
            at = x + indent_of(key), y + index * step
            canvas.text(at, line, face_of(key).squeezed(line, free), BLACK)
    return canvas


def _swatch(canvas: Canvas, at: Point, key: Key, size: int) -> None:
    if key.fill is None:
        draw_icon(canvas, at, key.icon, size * 1.35)
        return
    box = Box.around((round(at[0]), round(at[1])), round(size * 0.8) * 2, round(size * 0.68) * 2)
    patch = Canvas(box, key.fill)
    patch.texture(key.texture, key.fill, size // 2)
    canvas.lay(patch, [box.corners])
    canvas.line((*box.corners, box.corners[0]), 2, INK)
    face = Face(round(size * 0.75), bold=True).squeezed(key.initials, box.width - 8)
    canvas.centred_text(at, key.initials, face, ink_on(key.fill))
