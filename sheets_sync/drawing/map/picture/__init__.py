"""The map as a picture: the board between its title and its legend, for one moment or many."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from textwrap import wrap
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from sheets_sync.drawing.colours import BLACK, GOLD, INK, PAPER, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture.canvas import Canvas, Figure, column, panel, piled, row
from sheets_sync.drawing.map.picture.cards import Cards
from sheets_sync.drawing.map.picture.land import DrawnLand
from sheets_sync.drawing.map.picture.lettering import MOST_SQUEEZE, Face, fit
from sheets_sync.drawing.map.picture.overlay import Overlay
from sheets_sync.drawing.map.picture.pieces import crowds_of_banners, icon, keys_to_pieces
from sheets_sync.drawing.map.picture.plots import WIDTH, geometry_of
from sheets_sync.drawing.map.picture.race import DrawnRace
from sheets_sync.drawing.scene import LONG_LEGEND, Key, Scene, flow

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
_MOST_KEYS = 120
"""A longer list of players is left to the Map tab."""
_TALLEST_LEGEND = 4000
_CUT_SHORT = Key("The rest of this legend is on the Map tab.")


class PictureFile(NamedTuple):
    """The map, encoded."""

    data: bytes
    kind: Literal["png", "jpeg"]


def draw_picture(scene: Scene) -> bytes:
    """The map as a PNG, in full detail."""
    image = _framed(scene, *draw_board(scene, MOST_PIXELS), _MOST_KEYS)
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
    file = packed(image := _framed(scene, board, keys, _MOST_KEYS))
    if len(file.data) >= most_bytes and LONG_LEGEND < len(scene.legend) <= _MOST_KEYS:
        file = packed(image := _framed(scene, board, keys, LONG_LEGEND))
    scale = 1.0
    while len(file.data) >= most_bytes:
        scale *= _LEAST_SHRINKING * (most_bytes / len(file.data)) ** 0.7
        size = ceil(image.width * scale), ceil(image.height * scale)
        file = packed(image.resize(size, Image.Resampling.HAMMING))
    return file


def animate(pictures: Sequence[bytes]) -> bytes:
    """A GIF that shows the pictures in turn, and dwells on the last."""
    images = [Image.open(BytesIO(picture)) for picture in pictures]
    height = max(ceil(image.height * _ANIMATION_WIDTH / image.width) for image in images)
    size, frames = (_ANIMATION_WIDTH, height), []
    for image in images:
        frame = ImageOps.pad(image.convert("RGB"), size, Image.Resampling.HAMMING, "white", (0, 0))
        frames.append(_in_few_colours(frame, 128))
        image.close()
    durations = [*[_FRAME_MILLISECONDS] * (len(frames) - 1), _LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _encoded(image: Image.Image, kind: Literal["png", "jpeg"], **options: int) -> PictureFile:
    file = BytesIO()
    image.save(file, kind, progressive=True, **options)
    return PictureFile(file.getvalue(), kind)


def _in_few_colours(image: Image.Image, colours: int) -> Image.Image:
    """A palette cuts the file to a third, which counts when it goes to every player."""
    return image.quantize(colours, Image.Quantize.FASTOCTREE)


def draw_board(scene: Scene, most_pixels: int) -> tuple[Image.Image, list[Key]]:
    """The middle of the picture, of whichever kind of board, and the keys to its marks."""
    keys, crowds = keys_to_pieces(scene), crowds_of_banners(scene)
    painter: Overlay | DrawnLand | DrawnRace
    if scene.backdrop and scene.backdrop.pins:
        painter = Overlay(scene, scene.backdrop)
    elif scene.form == "list" or not scene.tiles:
        return Cards(scene).draw(most_pixels), [*keys, *crowds]
    else:
        kind = DrawnLand if scene.runners is None else DrawnRace
        painter = kind(scene, geometry_of(scene, most_pixels))
    painter.draw()
    return painter.canvas.image, [*keys, *painter.keys, *crowds]


def _framed(scene: Scene, board: Image.Image, keys: list[Key], most: int) -> Image.Image:
    """The title, the board and a legend of at most so many players, one above the other."""
    players, width = scene.legend, max(WIDTH, board.width)
    if len(players) > most:
        sides = [key._replace(heading=False) for key in players if key.heading][:most]
        players = [*sides, Key("The Map tab lists every player, with their colour and initials.")]
    legend = legend_band([*players, *keys, *scene.notes], width)
    title, headline = _title_band(scene, width), _headline_band(scene, width)
    whole = column(title, Figure.of(board), headline, legend)
    canvas = Canvas(Image.new("RGB", (width, int(whole.height)), f"#{INK}"))
    canvas.put(whole, complex(width, whole.height) / 2)
    return canvas.image


def _title_band(scene: Scene, width: int) -> Figure:
    """The campaign's name on the left, and the turn on the right."""
    turn = Face(38).write(scene.subtitle.capitalize(), GOLD)
    room = width - 3 * _MARGIN - turn.width
    title = fit(scene.title, room, _TITLE_BAND - 24, Face(54, bold=True))
    return row(title.inked(WHITE, flush_in=room), Figure(_MARGIN, _TITLE_BAND), turn)


def _headline_band(scene: Scene, width: int) -> Figure:
    """The winners between two crowns, or whatever else everyone should know."""
    if not scene.headline:
        return Figure()
    room = width - 2 * (_MARGIN + _CROWN * 1.5)
    words = fit(scene.headline, room, _HEADLINE_BAND - 16, Face(48, bold=True)).inked(INK)
    if scene.has_winners:
        crown, gap = icon("crown", _CROWN), Figure(_CROWN / 2)
        words = row(crown, gap, words, gap, crown)
    return piled(panel(width, _HEADLINE_BAND, GOLD if scene.has_winners else PAPER), words)


def legend_band(keys: Sequence[Key], width: int) -> Figure:
    size, room = 29 if len(keys) <= LONG_LEGEND else 22, width - 2 * _MARGIN

    def width_of(key: Key) -> float:
        wanted = _face_of(key, size).width(key.text) + size * _GAP_BETWEEN_COLUMNS
        return min(wanted + size * _SWATCH_ROOM, room // 2) if key.has_swatch else wanted

    rows: list[Figure] = []
    follows_players = False
    for line, columns in flow(keys, room, width_of):
        if sum(each.height for each in rows) > _TALLEST_LEGEND:
            rows.append(_entry(_CUT_SHORT, size, room))
            break
        if line[0].icon and follows_players:
            rows.append(piled(Figure(0, size * 0.8), panel(room, 2, mix(WHITE, SLATE, 0.2))))
        elif line[0].heading and rows:
            rows.append(Figure(0, size * 0.3))
        rows.append(row(*(_entry(key, size, room // columns) for key in line)).flush_left(room))
        follows_players = bool(line[0].fill)
    legend = column(*rows)
    return piled(panel(width, legend.height + _MARGIN * 1.1, WHITE), legend)


def _face_of(key: Key, size: int) -> Face:
    return Face(round(size * 1.15), bold=True) if key.heading else Face(size)


def _entry(key: Key, size: int, width: int) -> Figure:
    """One key of the legend, with its words wrapped to this width."""
    face, swatch = _face_of(key, size), _swatch(key, size) if key.has_swatch else Figure()
    free = width - swatch.width - size * _GAP_BETWEEN_COLUMNS + 1
    # Counting letters is near enough, since each line is squeezed to fit.
    letters = len(key.text) * free / MOST_SQUEEZE / (face.width(key.text) or 1)
    lines = [face.write(line, BLACK, free) for line in wrap(key.text, max(1, int(letters)))]
    words = column(*(line._replace(height=size * _LINE_HEIGHT).flush_left(free) for line in lines))
    return row(swatch, words, Figure(0, words.height + size * _GAP_BETWEEN_ROWS)).flush_left(width)


def _swatch(key: Key, size: int) -> Figure:
    width, height = round(size * 0.8) * 2, round(size * 0.68) * 2
    layers = [icon(key.icon, round(size * 1.35))]
    if key.fill:
        face = Face(round(size * 0.75), bold=True)
        layers = [
            panel(width + 2, height + 2, INK),
            panel(width - 2, height - 2, key.fill, key.texture, size // 2),
            face.write(key.initials, ink_on(key.fill), within=width - 8),
        ]
    return piled(Figure(width), *layers).flush_left(size * _SWATCH_ROOM)
