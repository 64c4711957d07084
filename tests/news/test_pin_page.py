"""The page for placing pins, in a real browser. Its rows are pasted into a real workbook."""

import csv
import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.club import Club
from tests.drawing.map.paintings import island

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"),
)
BOARD = """
    The isle
    Painter (own) | Tile | X  | Y  | Owner | Borders
    Zoë        | Port | 20 | 30 | Ann   | Mill
    Kenji      | Mill | 50 | 30 | Bob
    Łucja      | Fen
"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("the page for placing pins is not tested, as Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Gives a club its picture, and opens the page. Any error or request there fails the test."""
    island().image.save(tmp_path / "isle.jpg")
    faults, contexts = [], []

    def visit(club, shown_as="--pins", **device):
        assert club.call("picture", tmp_path / "isle.jpg", shown_as).exit_code == 0
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
        page.goto((tmp_path / "club-pins.html").as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def club(tmp_path):
    tabs = {
        "Settings": "Setting | Value \n Rules | Conquest \n Map | territories",
        "Players": "Player \n Ann \n Bob",
        "Board": BOARD,
        "Earnings": "For | Gives | Amount \n win | claims | 1",
        "Claims": "Take | Where \n open | adjacent",
        "Results": "Turn | Player | Opponent | Winner",
    }
    return Club(tmp_path / "club.xlsx", tabs)


def at(page, x, y):
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100


def name_it(page, name):
    page.keyboard.insert_text(name)
    page.keyboard.press("Enter")


def pin(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drag(page, start, end):
    page.mouse.move(*at(page, *start))
    page.mouse.down()
    page.mouse.move(*at(page, *end), steps=4)
    page.mouse.up()


def rows(page):
    return list(csv.reader(page.input_value("#rows").split("\n"), delimiter="\t"))


def paste(club, lines, top=1):
    def overwrite(workbook):
        for row, cells in enumerate(lines, top):
            for column, text in enumerate(cells, 1):
                is_number = text.replace(".", "", 1).isdigit()
                workbook["Board"].cell(row, column).value = (
                    float(text) if is_number else text or None
                )

    club.edit(overwrite)


@pytest.mark.long
def test_a_picture_becomes_a_running_campaign_with_no_figure_or_border_typed(visit, tmp_path):
    club = Club.from_template(tmp_path / "club.xlsx", "conquest", "--style", "realms")
    club.add("Players", "Ann", "Bob")
    page = visit(club, "--regions", permissions=["clipboard-read", "clipboard-write"])
    page.click("#remove-all")
    for name, place in island().pins.items():
        page.mouse.click(*at(page, *place))
        name_it(page, name)
    page.click("#copy")
    page.get_by_text("Copied.").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#rows")
    paste(club, rows(page))

    assert club.call("picture").exit_code == 0
    page.reload()
    assert page.locator("#regions").is_visible()
    titles = rows(page)[0]
    assert {row[titles.index("Borders")] for row in rows(page)[1:]} == {""}  # never unasked
    page.click("#use-suggested")
    paste(club, rows(page))

    report = club.run()
    assert (report["turn"], list(report["owners"])) == (1, list(island().pins))
    pasted = [(row[0], row[titles.index("Borders")]) for row in rows(page)[1:]]
    borders = {frozenset((t, near)) for t, typed in pasted if typed for near in typed.split(", ")}
    assert borders == island().borders


def test_the_mouse_places_drags_links_and_removes_and_every_row_keeps_its_cells(visit, club):
    page = visit(club)
    page.mouse.click(*at(page, 70, 70))
    page.keyboard.press("Enter")  # Fen has no pin, so it is offered
    drag(page, (50, 30), (55, 40))
    pin(page, "Port").click()
    page.click("#remove")
    page.check("[value=borders]")
    for name in ("Fen", "Mill"):
        pin(page, name).click()
    header, mill, fen, wiped = rows(page)
    assert header == ["Painter (own)", "Tile", "X", "Y", "Owner", "Borders"]
    assert (mill[:2], mill[4:], fen[:2]) == (["Kenji", "Mill"], ["Bob", "Fen"], ["Łucja", "Fen"])
    assert list(map(float, mill[2:4] + fen[2:4])) == pytest.approx([55, 40, 70, 70], abs=0.3)
    assert wiped == [""] * 6
    assert "cell A2 on Board" in page.inner_text("#steps")

    for name in ("Mill", "Fen"):
        pin(page, name).click()
    assert rows(page)[1][5] == ""
    page.click("#undo")
    assert rows(page)[1][5] == "Fen"
    unsaved = rows(page)
    page.reload()
    assert rows(page) == unsaved

    club.type("Board", "A4", "Kenji and Zoë")
    assert club.call("picture").exit_code == 0
    page.reload()
    assert rows(page)[1] == ["Kenji and Zoë", *unsaved[1][1:]]


def test_the_keyboard_alone_will_do(visit, club):
    page = visit(club)
    page.focus("#map")
    for key in ("Shift+ArrowDown", "ArrowLeft", "Enter", "Enter"):
        page.keyboard.press(key)
    for key in ("Tab", "Shift+ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    page.focus("[value=pins]")
    page.keyboard.press("ArrowRight")
    pin(page, "Mill").focus()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert [row[1:4] + row[5:] for row in rows(page)[1:]] == [
        ["Port", "25", "29.5", "Mill"],
        ["Mill", "50", "30", "Fen"],
        ["Fen", "49.5", "55", ""],
    ]


def test_a_finger_on_a_german_phone_places_and_drags(visit, club):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = visit(club, locale="de-DE", **phone)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.touchscreen.tap(*at(page, 70.5, 70))
    page.get_by_role("button", name="OK").tap()
    finger = page.context.new_cdp_session(page)
    for kind, *places in (("touchStart", (20, 30)), ("touchMove", (30, 60)), ("touchEnd",)):
        points = [dict(zip("xy", at(page, *place), strict=True)) for place in places]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    _, port, _, fen = rows(page)
    figures = [*port[2:4], *fen[2:4]]
    assert "." not in "".join(figures)
    assert [float(f.replace(",", ".")) for f in figures] == pytest.approx([30, 60, 70.5, 70], abs=1)
    paste(club, rows(page), top=2)
    assert "3 discs" in club.call("picture").output


def test_names_stay_text_on_the_page_and_in_the_workbook(visit, club):
    markup, formula = "</script><img src=x onerror=alert(1)>", "=1+1"
    club.type("Board", "B5", markup)
    page = visit(club)
    for name, place in ((markup, (80, 30)), (formula, (80, 70))):
        page.mouse.click(*at(page, *place))
        name_it(page, name)
    page.mouse.click(*at(page, 30, 70))
    for name, refusal in (("Hill, Dale", "Leave out commas"), ("PORT", "Port has a pin already")):
        page.fill("#name", name)
        page.keyboard.press("Enter")
        assert refusal in page.inner_text("#refusal")
    assert page.locator(".pin").all_inner_texts() == ["Port", "Mill", markup, formula]
    paste(club, rows(page), top=2)
    assert list(club.run()["owners"]) == ["Port", "Mill", markup, formula]


def test_once_the_campaign_has_begun_no_territory_is_added_or_removed(visit, club):
    club.run()
    page = visit(club)
    assert page.locator("#remove-all").count() == 0
    page.mouse.click(*at(page, 70, 70))
    name_it(page, "Atlantis")
    assert "none can be added" in page.inner_text("#refusal")


@pytest.mark.long
def test_strokes_are_saved_as_a_file_for_marks(visit, club, tmp_path):
    page = visit(club, "--regions")
    page.check("[value=brush]")
    drag(page, (35, 15), (35, 85))
    page.select_option("#brush", "Port")
    drag(page, (3, 20), (3, 60))
    page.reload()
    with page.expect_download() as download:
        page.click("#save-marks")
    download.value.save_as(tmp_path / "marks.json")
    strokes = json.loads((tmp_path / "marks.json").read_text())["strokes"]
    assert [owner for owner, _ in strokes] == [None, "Port"]

    def suggested(*flags):
        return json.loads(club.call("picture", "--json", *flags).stdout)["suggested_borders"]

    assert suggested() == [["Port", "Mill"]]
    assert suggested("--marks", tmp_path / "marks.json") == []
