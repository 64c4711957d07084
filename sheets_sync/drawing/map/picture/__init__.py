"""The map as a picture: the board between its title and its legend, for one moment or many."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from math import ceil
from textwrap import wrap
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from sheets_sync.drawing.colours import BLACK, GOLD, PAPER, SEA, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.legend import LONG_LEGEND, flow, has_swatch, repeats_name, signs_for
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Point
from sheets_sync.drawing.map.picture.cards import Cards
from sheets_sync.drawing.map.picture.icons import INK, draw_icon
from sheets_sync.drawing.map.picture.land import DrawnLand
from sheets_sync.drawing.map.picture.lettering import MOST_SQUEEZE, Face, fit
from sheets_sync.drawing.map.picture.pieces import MOST_BANNERS_DRAWN, marks_of, rows_of
from sheets_sync.drawing.map.picture.plots import WIDTH, Geometry, geometry_of
from sheets_sync.drawing.map.picture.race import DrawnRace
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

_SHALLOWS = ((0.62, mix(SEA, WHITE, 0.25)), (0.3, mix(SEA, WHITE, 0.55)))
"""Paler water along the coast, and its width as a share of a tile's radius."""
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
    if len(file.data) >= most_bytes and LONG_LEGEND < len(scene.legend) <= _MOST_KEYS:
        file = packed(image := _framed(scene, board, keys, most=LONG_LEGEND))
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


def draw_board(scene: Scene, most_pixels: int) -> tuple[Canvas, list[Key]]:
    """The middle of the picture, of whichever kind of board, and the keys to its marks."""
    signs, backdrop = signs_for(scene), scene.backdrop
    rows = rows_of(scene, signs)
    unexplained = {
        feature
        for tile, look in scene.tiles.items()
        for feature in look.features
        if not repeats_name(feature, tile, look)
    }
    keys = [Key(name, icon=sign.icon) for name, sign in signs.items() if name in unexplained]
    keys += _mark_keys(scene)
    if backdrop and backdrop.pins:
        from sheets_sync.drawing.map.picture.overlay import Overlay

        overlay = Overlay(scene, backdrop, rows)
        canvas = overlay.canvas
        keys += overlay.draw()
    elif scene.form == "list" or not scene.tiles:
        canvas = Cards(scene, rows).draw(most_pixels)
    else:
        geometry = geometry_of(scene, most_pixels)
        if backdrop:
            canvas = Canvas.of(backdrop.image, geometry.width, geometry.height)
        else:
            canvas = _sea_around(geometry)
        painter = DrawnLand if scene.runners is None else DrawnRace
        keys += [*painter(canvas, scene, geometry, rows).draw(), *geometry.notes]
    return canvas, [*keys, *_left_off(scene)]


def _sea_around(geometry: Geometry) -> Canvas:
    canvas = Canvas(Box(0, 0, geometry.width, geometry.height), SEA)
    shore = [edge for plot in geometry.plots.values() for edge in plot.edges if not edge.across]
    for share, colour in _SHALLOWS:
        for edge in shore:
            canvas.line(edge.path, min(geometry.radius, 90) * share, colour)
    return canvas


def _mark_keys(scene: Scene) -> Iterator[Key]:
    is_cards = scene.form == "list" and not scene.backdrop
    if scene.captures:
        yield Key(f"Taken in turn {scene.last_turn}", icon="capture" if is_cards else "taken")
    if any(stake.is_battle for stake in scene.stakes):
        yield Key(f"Battle in turn {scene.last_turn + 1}", icon="battle")
    if "target" in marks_of(scene).values():
        yield Key("Unopposed", icon="target")
    if scene.banners:
        yield Key("Banner", icon="banner")
    if any(banner.fortified for banner in scene.banners):
        yield Key("Fortified", icon="wall")
    if not is_cards and any(banner.came_from for banner in scene.banners):
        yield Key("Its march", icon="march")


def _left_off(scene: Scene) -> Iterator[Key]:
    """Notes of the territories and the banners that the board cannot show."""
    pins = scene.backdrop.pins if scene.backdrop else {}
    places = [
        f"{look.name or tile} ({look.holder.label if look.holder else 'open'})"
        for tile, look in scene.tiles.items()
        if pins and tile not in pins
    ]
    if places:
        yield Key(f"Not on the picture: {', '.join(places)}")
    for tile, banners in scene.banners_by_tile().items():
        if len(banners) > MOST_BANNERS_DRAWN:
            names = (b.name + (" (fortified)" if b.fortified else "") for b in banners)
            yield Key(f"Banners on {tile}: {', '.join(names)}")


def _framed(scene: Scene, board: Canvas, keys: list[Key], most: int = _MOST_KEYS) -> Image.Image:
    """The title, the board and a legend of at most so many players, one above the other."""
    players = scene.legend
    if len(players) > most:
        sides = [key._replace(heading=False) for key in players if key.heading][:most]
        players = [*sides, Key("The Map tab lists every player, with their colour and initials.")]
    width = max(WIDTH, board.image.width)
    bands = [_title_band(scene, width), board]
    if scene.headline:
        bands.append(_headline_band(scene, width))
    bands.append(legend_band([*players, *keys, *scene.notes], width))

    image, top = Image.new("RGB", (width, sum(band.image.height for band in bands)), f"#{INK}"), 0
    for band in bands:
        image.paste(band.image, ((width - band.image.width) // 2, top))
        top += band.image.height
    return image


def _title_band(scene: Scene, width: int) -> Canvas:
    """The campaign's name on the left, and the turn on the right."""
    canvas, middle = Canvas(Box(0, 0, width, _TITLE_BAND), INK), _TITLE_BAND / 2
    face = Face(38)
    turn = scene.subtitle.capitalize()
    turn_starts = width - _MARGIN - face.width(turn)
    canvas.text((turn_starts, middle), turn, face, GOLD)
    room = turn_starts - 2 * _MARGIN
    if title := fit(scene.title, room, _TITLE_BAND - 24, Face(54, bold=True)):
        canvas.write((_MARGIN + title.width / 2, middle), title, WHITE, flush_left=True)
    return canvas


def _headline_band(scene: Scene, width: int) -> Canvas:
    """The winners between two crowns, or whatever else everyone should know."""
    canvas = Canvas(Box(0, 0, width, _HEADLINE_BAND), GOLD if scene.has_winners else PAPER)
    x, y = width / 2, _HEADLINE_BAND / 2
    room = width - 2 * (_MARGIN + _CROWN * 1.5)
    if words := fit(scene.headline, room, _HEADLINE_BAND - 16, Face(48, bold=True)):
        box = canvas.write((x, y), words, INK)
        if scene.has_winners:
            draw_icon(canvas, (box.left - _CROWN, y), "crown", _CROWN)
            draw_icon(canvas, (box.right + _CROWN, y), "crown", _CROWN)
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
    for row, columns in flow(keys, room, width_of):
        if y > _TALLEST_LEGEND:
            placed.append((_CUT_SHORT, (_MARGIN, y + step / 2), [_CUT_SHORT.text], room))
            y += step
            break
        if placed and row[0].icon and placed[-1][0].fill and rule is None:
            rule, y = y + size * 0.2, y + size * 0.9
        elif placed and row[0].heading:
            y += size * 0.3
        share, most_lines = room // columns, 1
        for index, key in enumerate(row):
            free = share - indent_of(key) - size * _GAP_BETWEEN_COLUMNS + 1
            # Counting letters is near enough, since each line is squeezed to fit.
            share_that_fits = free / MOST_SQUEEZE / (face_of(key).width(key.text) or 1)
            lines = wrap(key.text, max(1, int(len(key.text) * share_that_fits)))
            placed.append((key, (_MARGIN + index * share, y + step / 2), lines, free))
            most_lines = max(most_lines, len(lines))
        y += most_lines * step + size * _GAP_BETWEEN_ROWS

    canvas = Canvas(Box(0, 0, width, y + _MARGIN * 0.4), WHITE)
    if rule:
        canvas.fill(mix(WHITE, SLATE, 0.2), Box(_MARGIN, rule, width - _MARGIN, rule + 2))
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
    canvas.lay(Canvas(box, key.fill, key.texture, size // 2))
    canvas.line((*box.corners, box.corners[0]), 2, INK)
    canvas.initials(at, key.initials, size * 0.75, box.width - 8, ink_on(key.fill))
