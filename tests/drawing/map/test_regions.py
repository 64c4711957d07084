"""Regions grown from pins, and the map drawn on them."""

from dataclasses import replace
from functools import cache
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageStat

from rules.board import Board
from sheets_sync.drawing.map.picture import MOST_PIXELS, draw_board, draw_to_send
from sheets_sync.drawing.map.picture.canvas import mask_of
from sheets_sync.drawing.map.picture.plots import geometry_of
from sheets_sync.drawing.map.regions import Stroke, survey
from sheets_sync.drawing.scene import Backdrop, Capture, Flag, Scene, Stake, TileLook
from tests.drawing.map.paintings import WATER, island
from tests.drawing.map.scenes import holders, owned_scene, raced_scene

ANN, EVE = holders(2, names=("Ann", "Eve"))
PINS = {"West": (20, 50), "Middle": (45, 50), "Isle": (85, 50)}


def masks(found):
    return {
        tile: mask_of(
            (0, 0, *found.size), [[complex(x, y) for x, y, _ in (*loop, loop[0])] for loop in loops]
        )
        for tile, loops in found.regions.items()
    }


def owner_at(found, x, y):
    pixel = found.size[0] * x // 100, found.size[1] * y // 100
    return next((tile for tile, mask in masks(found).items() if mask.getpixel(pixel)), None)


@cache
def coast():
    """Dark green and yellow land side by side, an orange isle, and an islet with no pin."""
    image = Image.new("RGB", (1200, 300), WATER)
    draw = ImageDraw.Draw(image)
    draw.rectangle((100, 50, 400, 250), "darkgreen")
    draw.rectangle((400, 50, 700, 250), "khaki")
    draw.rectangle((940, 70, 1100, 230), "orange")
    draw.rectangle((790, 20, 850, 60), "orange")
    draw.rectangle((420, 60, 450, 90), "darkkhaki")  # a patch of shade
    return Backdrop(image, PINS, survey(image, PINS))


def scene_on(backdrop, *held, **more):
    borders = Board(list(PINS), [("West", "Middle"), ("Middle", "Isle")]).neighbours
    looks = {tile: TileLook(holder=holder) for tile, holder in zip(PINS, held, strict=True)}
    return Scene(looks, "territories", borders, backdrop=backdrop, **more)


def drawn(scene):
    image, keys = draw_board(scene, MOST_PIXELS)
    return image, [key.text for key in keys]


def like(colour):
    return pytest.approx(ImageColor.getrgb(f"#{colour}"), abs=4)


@pytest.mark.long
@pytest.mark.parametrize(
    ("across", "down", "how"),
    [
        (5, 4, {"lettered": True, "photographed": True}),
        (3, 2, {"photographed": True, "washes": ((220, 210, 180),)}),
        (2, 1, {"photographed": True}),
    ],
    ids=["pins on letters", "ink alone, with gaps", "vast territories"],
)
def test_regions_stop_at_lines_and_colours_and_leave_the_sea(across, down, how):
    painting = island(across, down, **how)
    found = survey(painting.image, painting.pins)
    numbers = Image.new("L", found.size)
    for number, mask in enumerate(masks(found).values(), 1):
        numbers.paste(number, mask=mask)
    wrong = ImageChops.difference(numbers, painting.truth.resize(found.size, 0))
    assert wrong.histogram()[0] > 0.96 * wrong.width * wrong.height
    suggested = set(map(frozenset, found.touching))
    assert suggested >= painting.borders and len(suggested) <= len(painting.borders) + 1
    assert (found.has_sea, found.is_lettered) == (True, "lettered" in how)


def test_a_stroke_acts_where_it_is_and_not_on_its_colour():
    strokes = [Stroke("Isle", [(67, 13), (69, 13)]), Stroke(None, [(56, 20), (56, 80)])]
    before, after = (
        coast().survey,
        survey(coast().image, PINS, [*strokes, Stroke("Gone", [(1, 1)])]),
    )
    spots = (70, 10), (57, 50), (38, 50), (85, 70)
    assert [owner_at(before, *spot) for spot in spots] == [None, "Middle", "Middle", "Isle"]
    assert [owner_at(after, *spot) for spot in spots] == ["Isle", None, "Middle", "Isle"]


def test_a_pin_in_the_sea_leaves_it_sea_and_a_vast_territory_is_land():
    at_sea = survey(coast().image, PINS | {"Reef": (70, 80)})
    assert [owner_at(at_sea, *spot) for spot in ((70, 80), (2, 50))] == ["Reef", None]

    image = Image.new("RGB", (800, 400), "tan")
    pins = {"Steppe": (60, 50)}
    for row, colour in enumerate(("red", "green", "blue", "yellow", "pink")):
        image.paste(colour, (0, row * 80, 400, row * 80 + 80))
        pins[colour] = 25, row * 20 + 10
    assert owner_at(survey(image, pins), 99, 5) == "Steppe"


def test_a_region_is_a_disc_at_the_least_and_a_plain_picture_has_no_sea():
    image = Image.new("RGB", (800, 100), "white")
    ImageDraw.Draw(image).ellipse((398, 48, 402, 52), "black")
    found = survey(image, {"Dot": (50, 50), "Near": (51, 50), "Corner": (100, 100)})
    assert (owner_at(found, 50, 55), owner_at(found, 0, 0) is None) == ("Dot", False)
    assert not found.has_sea


def test_a_lake_and_an_enclave_are_holes_in_the_region_round_them():
    image = Image.new("RGB", (1200, 600), WATER)
    for colour, box in (("tan", (300, 150, 900, 450)), ("green", (700, 250, 800, 350))):
        image.paste(colour, box)
    image.paste(WATER, (450, 250, 550, 350))
    pins = {"Isle": (62.5, 50), "West": (30, 50), "Middle": (30, 50)}  # two are on one pixel
    found = survey(image, pins, [Stroke(None, [(42, 50)])])
    assert [owner_at(found, x, 50) for x in (42, 52, 65)] == [None, "Middle", "Isle"]
    taken = [Capture(tile, EVE) for tile in pins]
    picture, _ = drawn(scene_on(Backdrop(image, pins, found, False), EVE, ANN, EVE, captures=taken))
    assert picture.getpixel((500, 300)) == WATER
    assert picture.getpixel((870, 420)) == like(ANN.colour)


def test_a_holder_is_one_colour_on_any_land_open_land_none_and_the_sea_as_painted():
    image, keys = drawn(scene_on(coast(), ANN, ANN, None))
    assert image.getpixel((115, 235)) == like(ANN.colour)
    assert image.getpixel((685, 235)) == like(ANN.colour)
    assert sum(image.getpixel((435, 75))) < sum(image.getpixel((685, 235))) - 40
    assert len(set(image.getpixel((1085, 215)))) == 1
    assert (image.getpixel((30, 30)), keys) == (WATER, ["Also a border"])


def test_the_line_is_heavy_where_sides_meet_and_dashed_over_the_sea():
    def darkness(*held):
        border = drawn(scene_on(coast(), *held))[0].crop((394, 60, 406, 240))
        return 255 - ImageStat.Stat(border.convert("L")).mean[0]

    assert darkness(EVE, ANN, None) > darkness(EVE, None, None) + 80
    strait = drawn(scene_on(coast(), None, None, None))[0].crop((720, 65, 920, 290))
    columns = [
        strait.crop((x, 0, x + 1, 225)).convert("L").getextrema()[0] < 70 for x in range(200)
    ]
    assert 80 < sum(columns) < 170


@pytest.mark.parametrize("has_regions", [True, False])
def test_all_that_the_drawn_map_marks_is_marked(written, has_regions):
    backdrop = coast() if has_regions else coast()._replace(survey=None)
    plain = scene_on(backdrop, ANN, ANN, EVE, last_turn=2)
    changes = (
        {"captures": [Capture("Middle", EVE)]},
        {"stakes": [Stake("Isle", (ANN, EVE))]},
        {"banners": [Flag(EVE, 1, "Middle")]},
        {"banners": [Flag(EVE, 1, "Middle", came_from="Isle")]},
        {"tiles": plain.tiles | {"West": TileLook("Westmark", ("Fort",), ANN)}},
    )
    pictures = {drawn(replace(plain, **change))[0].tobytes() for change in ({}, *changes)}
    assert len(pictures) == len(changes) + 1
    holder = "Ann" if has_regions else "AN"
    assert {holder, "from Eve", "EV 1", "Westmark", "Isle"} <= set(written)


def test_with_only_pins_the_picture_is_as_painted_but_for_discs_and_lines():
    image, _ = drawn(scene_on(coast()._replace(survey=None), ANN, EVE, None))
    assert image.getpixel((115, 235)) == ImageColor.getrgb("darkgreen")
    assert image.getpixel((240, 150 + 24)) == like(ANN.colour)
    assert max(image.getpixel((820, 150))) < 60


def test_labels_keep_off_the_pictures_own_lettering(written):
    painting = island(lettered=True)
    backdrop = Backdrop(painting.image, painting.pins, survey(painting.image, painting.pins), False)
    everyone = holders(6, 6, names=("Ann", "Bob", "Chloé", "Dmitri", "Eve", "Fay"))
    looks = {t: TileLook("", ("Fort",), h) for t, h in zip(painting.pins, everyone, strict=True)}
    image, _ = drawn(Scene(looks, "territories", backdrop=backdrop))
    assert written == [holder.label for holder in everyone]
    lettering = painting.image.convert("L").point(lambda level: 255 * (level < 15))
    assert image.convert("L").histogram(lettering)[40:] == [0] * 216


def test_a_territory_with_no_pin_is_named_in_the_legend():
    pins = {tile: PINS[tile] for tile in ("West", "Middle")}
    scene = scene_on(Backdrop(coast().image, pins), ANN, ANN, EVE, captures=[Capture("Isle", ANN)])
    scene.banners = [Flag(EVE, 1, "Middle", came_from="Isle"), Flag(ANN, 1, "Isle")]
    assert drawn(scene)[1][-1] == "Not on the picture: Isle (Eve)"


@pytest.mark.parametrize("make", [owned_scene, raced_scene])
def test_hexes_are_fitted_to_the_picture_which_shows_through(make):
    painting = island(photographed=True).image
    scene = replace(make(), backdrop=Backdrop(painting))
    image, _ = drawn(scene)
    plots = geometry_of(scene, MOST_PIXELS).plots.values()
    downs = [corner.imag for plot in plots for corner in plot.outlines[0]]
    assert image.size == painting.size and 0 < min(downs) < 40 and 860 < max(downs) < 900
    assert image.getpixel((5, 5)) == painting.getpixel((5, 5))
    blank, _ = drawn(replace(scene, backdrop=Backdrop(Image.new("RGB", painting.size, "grey"))))
    assert ImageChops.difference(image, blank).crop((450, 300, 750, 600)).getbbox()


def test_even_a_picture_of_noise_is_sent_in_under_200_kb():
    noise = Image.merge("RGB", [Image.effect_noise((1200, 900), 90) for _ in "RGB"])
    data, kind = draw_to_send(
        replace(owned_scene(), backdrop=Backdrop(noise)), MOST_PIXELS, 200_000
    )
    assert len(data) < 200_000 and Image.open(BytesIO(data)).format == kind.upper() == "JPEG"
