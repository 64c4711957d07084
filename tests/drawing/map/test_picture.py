from dataclasses import replace
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageColor

from rules.hexagons import hexagon, tile_at
from sheets_sync.drawing.colours import BLACK, INK, PAPER, RED, WHITE
from sheets_sync.drawing.map.picture import (
    MOST_PIXELS,
    animate,
    draw_board,
    draw_picture,
    draw_to_send,
    legend_band,
)
from sheets_sync.drawing.map.picture.land import DrawnLand
from sheets_sync.drawing.map.picture.plots import geometry_of
from sheets_sync.drawing.scene import Capture, Flag, Key, Runner, Scene, Stake, TileLook
from tests.drawing.map.scenes import as_list, hex_scene, holders, owned_scene, raced_scene

ANN, EVE, BOB = holders(3, names=("Ann", "Eve", "Bob"))  # Ann and Bob are allies


def row_of(*held, **more):
    return hex_scene({f"A{n}": TileLook(holder=h) for n, h in enumerate(held, 1)}, **more)


def board(scene):
    return draw_board(scene, MOST_PIXELS)[0]


def keys(scene):
    return [key.text for key in draw_board(scene, MOST_PIXELS)[1]]


def area(image, colour):
    counts = {rgb: count for count, rgb in image.getcolors(1 << 20)}
    return counts.get(ImageColor.getrgb(f"#{colour}"), 0)


def around_the_border(scene, reach=40):
    """The part of the picture where A1 meets A2."""
    plots = geometry_of(scene, MOST_PIXELS).plots
    middle = (plots["A1"].middle + plots["A2"].middle) / 2
    x, y = middle.real, middle.imag
    return board(scene).crop((x - reach, y - 55, x + reach, y + 55))


@pytest.mark.parametrize(
    "scene", [owned_scene(banners=True), raced_scene(), as_list(owned_scene())]
)
def test_a_clubs_map_suits_mail(scene):
    data = draw_picture(scene)
    image = Image.open(BytesIO(data))
    assert (image.format, image.width) == ("PNG", 1200)
    assert len(data) < 200_000


def test_a_map_to_send_gives_up_its_list_of_players_before_its_size():
    scene = owned_scene(hexagon(5), players=60)
    whole = draw_to_send(scene, MOST_PIXELS, 10**6).data
    lean, tiny = (draw_to_send(scene, MOST_PIXELS, n).data for n in (len(whole) * 0.75, 60_000))
    whole_size, lean_size, tiny_size = (Image.open(BytesIO(d)).size for d in (whole, lean, tiny))
    assert (whole_size[0], lean_size[0]) == (1200, 1200) and lean_size[1] < whole_size[1] - 500
    assert len(lean) < len(whole) * 0.75 and len(tiny) < 60_000 and tiny_size[0] < 1200


def test_each_stretch_of_land_has_one_label_and_each_tile_its_code(written):
    board(row_of(ANN, ANN, EVE, ANN, None))
    assert sorted(written) == ["A1", "A2", "A3", "A4", "A5", "Ann", "Ann", "Eve"]


def test_the_line_is_heavy_between_sides_light_between_allies_and_absent_in_a_realm():
    front, allied, inner = (area(around_the_border(row_of(ANN, h)), INK) for h in (EVE, BOB, ANN))
    assert front > 3 * allied > inner == 0


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Alexandra Pendragon", ["Alexandra", "Pendragon"]),
        ("Bartholomew Wolfeschlegelsteinhausen", ["Bartholomew"]),
        ("The Wolfeschlegelsteinhausens", ["TW"]),
        ("Wolfeschlegelsteinhausenbergerdorff", ["WO"]),
    ],
)
def test_a_long_name_gives_way_to_a_shorter_form_and_no_word_is_broken(written, name, shown):
    looks = dict.fromkeys(hexagon(3), TileLook())
    board(hex_scene(looks | {"D4": TileLook(holder=holders(1, names=[name])[0])}))
    assert [word for word in written if word not in looks] == shown


def test_a_first_name_that_two_share_is_not_used_alone(written):
    one, other = holders(2, names=("Chris Wolfeschlegelsteinhausen", "Chris Wren"))
    looks = dict.fromkeys(hexagon(3), TileLook())
    board(hex_scene(looks | {"D4": TileLook(holder=one), "A3": TileLook(holder=other)}))
    assert "CW" in written


def test_a_places_name_is_shown_where_it_fits(written):
    board(hex_scene({"A1": TileLook("Primus"), "A2": TileLook("W" * 60)}))
    assert sorted(written) == ["A1", "A2", "Primus"]


def test_a_capture_has_an_arrow_from_the_takers_land_and_names_the_loser(written):
    taken = row_of(EVE, EVE, ANN, last_turn=3, captures=[Capture("A2", ANN)])
    from_afar = row_of(None, EVE, ANN, captures=taken.captures)
    assert area(around_the_border(taken), WHITE) > area(around_the_border(from_afar), WHITE) + 800
    assert "from Ann" in written
    assert keys(taken) == ["Taken in turn 3"]


def test_an_advance_of_several_tiles_has_an_arrow_for_each_step():
    scene = row_of(ANN, ANN, ANN, EVE, ANN, captures=[Capture(t, None) for t in ("A2", "A3", "A5")])
    arrows = DrawnLand(scene, geometry_of(scene, MOST_PIXELS)).attacks()
    assert [(origins, tile) for tile, origins, _ in arrows] == [(["A1"], "A2"), (["A2"], "A3")]


def test_a_stake_is_marked_and_has_an_arrow_from_the_attackers_land():
    battle = row_of(ANN, EVE, stakes=[Stake("A2", (ANN, EVE))], last_turn=3)
    assert area(around_the_border(battle), RED) > 800
    assert keys(battle) == ["Battle in turn 4"]
    assert keys(row_of(ANN, None, stakes=[Stake("A2", (ANN,), is_battle=False)])) == ["Unopposed"]


def test_a_banner_shows_its_number_its_march_and_its_wall(written):
    def with_banner(**how):
        return row_of(None, None, banners=[Flag(ANN, 2, "A2", **how)])

    still, marched, dug_in = with_banner(), with_banner(came_from="A1"), with_banner(fortified=True)
    assert area(around_the_border(marched), WHITE) > area(around_the_border(still), WHITE)
    assert ImageChops.difference(board(still), board(dug_in)).getbbox()
    assert "AN 2" in written
    assert (keys(marched), keys(dug_in)) == (["Banner", "Its march"], ["Banner", "Fortified"])


def test_a_crowd_of_banners_is_counted_on_its_tile_and_named_in_the_legend(written):
    scene = row_of(None, banners=[Flag(ANN, n, "A1", fortified=n == 6) for n in range(1, 7)])
    assert keys(scene)[-1] == "Banners on A1: AN 1, AN 2, AN 3, AN 4, AN 5, AN 6 (fortified)"
    assert "+3" in written


def test_an_extra_border_between_hexagons_is_a_dashed_route():
    plain = row_of(None, None, None)
    linked = hex_scene(plain.tiles, extra_borders=(("A1", "A3"),))
    assert (keys(plain), keys(linked)) == ([], ["Also a border"])
    assert area(board(linked), BLACK) > area(board(plain), BLACK) + 500


def test_known_features_get_pictures_and_the_rest_badges_and_none_is_like_another():
    names = ("Mountains", "Dark forest", "Fort", "Castle", "Warp gate", "Webway gate")
    signs = Scene({"A1": TileLook(features=names)}).signs()
    assert [signs[name].icon for name in names] == ["peaks", "forest", "tower", "CA", "WG", "WE"]
    pictures = [board(hex_scene({"A1": TileLook(features=(name,))})) for name in names[:3]]
    assert all(ImageChops.difference(*pair).getbbox() for pair in combinations(pictures, 2))


def test_a_feature_that_only_repeats_its_tiles_name_has_no_key():
    looks = {
        "A1": TileLook("The Void Port", ("Void port", "Fort")),
        "A2": TileLook("Mine", ("Mine",)),
    }
    assert keys(hex_scene(looks)) == ["Fort"]
    assert keys(hex_scene(looks | {"A3": TileLook("", ("Mine",))})) == ["Fort", "Mine"]


def test_nothing_on_a_crowded_tile_hides_its_code():
    looks = dict.fromkeys(hexagon(3), TileLook("Hive Primus", holder=ANN))
    bare = hex_scene(looks, captures=[Capture("D4", EVE)])
    crowded = replace(
        bare,
        tiles=looks | {"D4": TileLook("Hive Primus", ("River", "Ruins", "Fort"), ANN)},
        stakes=[Stake("D4", (ANN, EVE))],
        banners=[
            *(Flag(EVE, 1, "D4", "C4"), Flag(ANN, 1, "D4", "C5")),
            *(Flag(BOB, 1, "B4", "D4"), Flag(BOB, 2, "C4", "D4")),
        ],
    )
    plot = geometry_of(bare, MOST_PIXELS).plots["D4"]
    x, y = plot.middle.real, plot.middle.imag - plot.radius * 0.77
    code = (x - 11, y - 7, x + 11, y + 7)
    assert area(board(bare).crop(code), ANN.colour) < 22 * 14 * 0.8
    assert board(crowded).crop(code) == board(bare).crop(code)


def test_a_list_is_a_card_for_each_holder(written):
    looks = {"Docks": ANN, "Slag heap": EVE, "Still": ANN, "Tunnels": None}
    scene = Scene({t: TileLook(holder=h) for t, h in looks.items()}, "list")
    board(replace(scene, captures=[Capture("Still", EVE)], stakes=[Stake("Docks", (EVE, ANN))]))
    assert written == [
        *("Ann", "Docks", "attacked by Eve", "Still", "from Eve"),
        *("Eve", "Slag heap", "Open", "Tunnels"),
    ]


def test_a_long_list_is_drawn_smaller_and_whole(written):
    scene = Scene({f"Place {n}": TileLook(holder=ANN) for n in range(300)}, "list")
    image = draw_board(scene, 3_000_000)[0]
    assert image.width * image.height < 3_100_000
    assert set(scene.tiles) <= set(written)


def test_the_title_the_turn_and_the_winners_are_written(written):
    draw_picture(row_of(ANN, title="Joura", subtitle="the final map", headline="Victory for Ann"))
    assert {"Joura", "The final map", "Victory for Ann"} <= set(written)


def test_trails_that_share_edges_show_equally():
    red, green = "FF0000", "00FF00"
    runners = [Runner("AN", red, 1, ((1, 2, 3, 6),)), Runner("BO", green, 6, ((1, 2, 3, 6),))]
    image = board(Scene({"A1": TileLook()}, runners=runners))
    assert area(image, red) == pytest.approx(area(image, green), rel=0.15)
    assert area(image, red) > 2000


def test_the_legend_holds_every_key_unless_that_is_absurd(written):
    band = legend_band([Key(f"Player {n}", PAPER) for n in range(100)], 1200)
    assert max(abs(stamp.corner.imag) for stamp in band.stamps[1:]) < band.height / 2 - 10
    assert {f"Player {n}" for n in range(100)} <= set(written)
    assert legend_band([Key("far too long " * 8)] * 500, 1200).height < 4500


def test_a_note_breaks_a_word_only_when_no_line_could_hold_it(written):
    legend_band([Key("Featherstonehaugh " * 12)], 1200)
    assert len(written) > 1
    assert " ".join(written).split() == ["Featherstonehaugh"] * 12
    written.clear()
    legend_band([Key("W" * 100)], 1200)
    assert len(written) > 1
    assert "".join(written) == "W" * 100


@pytest.mark.parametrize(
    "tiles",
    [hexagon(40), ["A1", "ZZ999"], [tile_at(n, n) for n in range(1, 703)]],
    ids=["largest", "far apart", "diagonal"],
)
def test_no_board_makes_a_picture_too_large_to_open(tiles):
    geometry = geometry_of(Scene(dict.fromkeys(tiles, TileLook())), MOST_PIXELS)
    assert max(geometry.size) < 6500
    assert geometry.size[0] * geometry.size[1] < 14_000_000


@pytest.mark.parametrize("make", [owned_scene, raced_scene])
def test_tiles_too_small_for_words_are_still_drawn(make):
    scene = make([tile_at(1, column) for column in range(1, 300)])
    assert area(draw_board(scene, 200_000)[0], PAPER) > 0


def test_an_animation_has_a_frame_for_each_picture_whatever_its_size():
    pictures = [draw_picture(row_of(ANN, h, headline=h.label * (h is BOB))) for h in (EVE, BOB)]
    gif = Image.open(BytesIO(animate(pictures)))
    assert (gif.format, gif.n_frames) == ("GIF", 2)
