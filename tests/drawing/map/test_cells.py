from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.hexagons import corners_of, hexagon, tile_at
from sheets_sync.books.grid import Page, Span
from sheets_sync.drawing.colours import BLACK, GREY, WHITE
from sheets_sync.drawing.map.cells import draw_map
from sheets_sync.drawing.scene import Capture, Flag, Key, Runner, Scene, Stake, TileLook
from tests.drawing.map.scenes import (
    as_list,
    as_territories,
    hex_scene,
    holders,
    owned_scene,
    raced_scene,
)

ANN, EVE, BOB = holders(3, names=("Ann", "Eve", "Bob"))  # Ann and Bob are allies
TOP = 4
RED, GREEN, BLUE = "FF0000", "00FF00", "0000FF"
BOARDS = st.sets(
    st.builds(tile_at, st.integers(1, 24), st.integers(1, 24)), min_size=1, max_size=40
)


def drawn(scene):
    page = Page("Map")
    draw_map(scene, page, TOP)
    return page


def spans(page):
    merged = {(span.top, span.left): span for span in page.merges}
    return {at: merged.get(at, Span(*at, *at)) for at in page.cells}


def find(page, first_line):
    """The span and cell of the one thing whose text starts with this line."""
    (at,) = (at for at, c in page.cells.items() if str(c.value).split("\n")[0] == str(first_line))
    return spans(page)[at], page.cells[at]


def between(page, one, other):
    a, b = find(page, one)[0], find(page, other)[0]
    row, column = (a.top + a.bottom + b.top + b.bottom), (a.left + a.right + b.left + b.right)
    return page.cells[row // 4, column // 4].style


def texts(page):
    return [cell.value for cell in page.cells.values() if isinstance(cell.value, str)]


def race(*runners, radius=3):
    return drawn(Scene(dict.fromkeys(hexagon(radius), TileLook()), runners=list(runners)))


def row_of(*held, **more):
    return hex_scene({f"A{n}": TileLook(holder=h) for n, h in enumerate(held, 1)}, **more)


def territories(tiles):
    return as_territories(owned_scene(tiles, banners=True))


def cards(tiles):
    return as_list(owned_scene(tiles))


@pytest.mark.parametrize("make", [owned_scene, raced_scene, territories, cards])
@settings(max_examples=20)
@given(tiles=BOARDS)
def test_on_any_board_everything_is_drawn_and_nothing_overlaps(make, tiles):
    scene = make(sorted(tiles))
    page = drawn(scene)
    covered = [
        (row, column)
        for span in spans(page).values()
        for row in range(span.top, span.bottom + 1)
        for column in range(span.left, span.right + 1)
    ]
    assert len(covered) == len(set(covered))
    assert all(row in page.heights and column in page.widths for row, column in covered)
    assert min(page.heights) == TOP
    assert page.one_page
    assert tiles <= {text.split("\n")[0] for text in texts(page)}
    assert all(any(key.text in text for text in texts(page)) for key in scene.legend)


def test_b1_even_rows_sit_half_a_tile_to_the_right():
    page = drawn(owned_scene())
    c3, c4, d3 = (find(page, tile)[0].left for tile in ("C3", "C4", "D3"))
    assert d3 - c3 == c4 - d3 > 0


def test_a_tile_shows_all_that_is_on_it_in_ink_that_can_be_read():
    scene = hex_scene({"M40": TileLook("Primus", ("River", "Warp gate"), ANN)}, last_turn=2)
    scene.captures, scene.stakes = [Capture("M40", EVE)], [Stake("M40", (EVE, ANN))]
    scene.banners = [Flag(EVE, 2, "M40", "M41"), Flag(ANN, 1, "M40", fortified=True)]
    page = drawn(scene)
    _, cell = find(page, "M40")
    assert cell.value.splitlines() == [
        *("M40", "● Ann", "Primus", "≈ River", "○ Warp gate", "► from Eve", "BATTLE: Eve v Ann"),
        *("⚑ Eve 2 from M41", "⚑ Ann 1, fortified"),
    ]
    assert (cell.style.fill, cell.style.ink, cell.style.thick) == (ANN.colour, WHITE, True)
    assert "► Taken in turn 2" in texts(page)


def test_a_realm_has_one_label_in_its_middle():
    page = drawn(row_of(ANN, ANN, ANN, EVE, ANN))
    assert texts(page)[:5] == ["A1", "A2\n● Ann", "A3", "A4\n● Eve", "A5\n● Ann"]


def test_the_joint_is_black_between_sides_and_white_between_allies():
    page = drawn(row_of(ANN, ANN, BOB, EVE))
    inner, allied, front = (between(page, f"A{n}", f"A{n + 1}").fill for n in (1, 2, 3))
    assert (allied, front) == (WHITE, BLACK)
    assert inner not in (WHITE, BLACK)


def test_borders_that_the_bricks_get_wrong_are_put_right():
    borders = {"Ash": ["Cove"], "Bay": [], "Cove": ["Ash"]}
    positions = {"Ash": (0, 0), "Bay": (1, 0), "Cove": (2, 0)}
    scene = Scene(dict.fromkeys(borders, TileLook()), "territories", borders, positions)
    page = drawn(replace(scene, positions=positions | {"Cove": (0, 1), "Bay": (0, 0.5)}))
    assert find(page, "Ash")[1].value == "Ash\n↔ Cove"
    assert "↔ Also borders these" in texts(page)


def test_a_list_is_a_card_for_each_holder_under_the_headline():
    looks = {"Docks": ANN, "Slag heap": EVE, "Still": ANN, "Tunnels": None}
    page = drawn(Scene({t: TileLook(holder=h) for t, h in looks.items()}, "list", headline="Won!"))
    assert texts(page) == ["Won!", "Ann", "Docks", "Still", "Eve", "Slag heap", "Open", "Tunnels"]
    assert find(page, "Ann")[0].left == find(page, "Still")[0].left < find(page, "Eve")[0].left


@pytest.mark.parametrize("runners", [None, []])
def test_tiles_grow_for_long_names_and_many_lines(runners):
    def size(look):
        page = drawn(Scene({"A1": look}, runners=runners))
        span, _ = find(page, "A1")
        return sum(page.widths[c] for c in range(span.left, span.right + 1)), page.heights[span.top]

    width, height = size(TileLook("Ash"))
    assert size(TileLook("Featherstonehaugh-Smith"))[0] > width
    assert size(TileLook("Ash", ("Ruins",) * 8))[1] >= 10 * 15 > height


def test_long_empty_stretches_are_shortened_and_holes_are_kept():
    far = drawn(owned_scene(["A1", "ZZ999"]))
    assert len(far.widths) < 40
    assert any("drawn shorter" in text for text in texts(far))
    holed = drawn(owned_scene(["M40", "M41", "M43"]))
    first, second, third = (find(holed, tile)[0].left for tile in ("M40", "M41", "M43"))
    assert third - second == 2 * (second - first)
    assert not any("drawn shorter" in text for text in texts(holed))


def test_b3_a_tile_lies_among_its_own_corners():
    page = race()
    tile = find(page, "D4")[0]
    above, below = ([find(page, c)[0] for c in line] for line in ((40, 41, 42), (55, 56, 57)))
    assert {span.bottom for span in above} == {tile.top - 1}
    assert {span.top for span in below} == {tile.bottom + 1}
    assert (above[0].right, below[2].left) == (tile.left, tile.right)


@pytest.mark.parametrize("radius", [3, 10])
def test_a_trail_colours_its_corners_and_edges_even_when_it_doubles_back(radius):
    below = max(corners_of(tuple(hexagon(radius))).neighbours[1])
    page = race(Runner("AN", RED, 2, ((1, below, 1, 2),)), radius=radius)
    assert between(page, 1, below).fill == between(page, 1, "AN").fill == RED
    assert (find(page, 1)[1].style.fill, find(page, 1)[1].style.border) == (RED, None)
    assert find(page, "AN")[1].style.border == RED
    assert not any("lines" in text for text in texts(page))


def test_shared_lines_and_corners_are_shown_and_explained():
    page = race(
        Runner("AN", RED, 5, ((1, 2, 3, 4, 5),)),
        Runner("BO", GREEN, 5, ((5, 4, 3, 2, 1),)),
        Runner("CY", BLUE, 5, ((3, 4, 5),)),
    )
    assert (between(page, 1, 2).fill, between(page, 1, 2).border) == (RED, GREEN)
    assert between(page, 3, 4).fill == find(page, "On three or more lines")[1].style.fill == GREY
    assert {"AN+2", "Corner 5: AN, BO, CY"} <= set(texts(page))
    assert any("two lines meet" in text for text in texts(page))


def test_a_long_legend_flows_in_columns_and_a_long_note_wraps():
    keys = [Key(f"Player {n}", RED) for n in range(500)]
    page = drawn(Scene({"A1": TileLook()}, legend=[*keys, Key("word " * 100 + "end")]))
    assert len({find(page, f"Player {n}")[0].top for n in range(4)}) == 1
    assert page.heights[find(page, "word " * 100 + "end")[0].top] > 4 * 15


@pytest.mark.parametrize("make", [owned_scene, raced_scene])
def test_a_large_campaign_takes_few_cells(make):
    scene = make(hexagon(20), players=240)
    page = drawn(scene)
    assert len(page.cells) < 4 * len(scene.tiles)
    assert len(page.merges) < 1.3 * len(scene.tiles)
