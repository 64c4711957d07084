from html.parser import HTMLParser

import pytest

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.chronicle import Graph, honours_of, write_chronicle
from sheets_sync.rulesets.views import Chart, Series
from tests.club import AUDAAN, JOURA, Club

NOTE = "<script>alert(1)</script> & a last stand"
RESULTS = [
    ["Turn", "Player", "Opponent", "Winner", "Targets", "Dice", "Notes"],
    [1, "Ann", "Eve", "Ann", "A3", "6 6", NOTE],
    [1, "Ann", "Fay", "draw"],
    [2, "Ann", "Eve", "Ann", "B2", "6 6", "Ask eve@club.example for photos"],
]
DISPATCHES = "Turn | Text \n 2 | Winter comes."


class Page(HTMLParser):
    """A web page's tags, the addresses that it refers to, and its words."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.targets, self.text = [], [], ""
        self.feed(source.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.targets += (value for name, value in attributes if name in ("src", "href"))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def finished(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA | {"Results": RESULTS, "Dispatches": DISPATCHES})
    club.set("Turns", 2)
    club.run("--through", 2)
    return Campaign.read(open_book(str(club.path)))


def test_it_tells_every_turn_in_one_file_with_no_script_and_no_address(finished):
    page = Page(write_chronicle(finished, [(data, "png") for data in (b"0", b"1", b"2")]))
    assert "script" not in page.tags
    assert all(target.startswith(("#", "data:")) for target in page.targets)
    assert len({target for target in page.targets if target.startswith("data:")}) == 3
    assert page.tags.count("polyline") == 2
    assert "@club.example" not in page.text
    told = ("Victory for North", "Best general", "took A3", NOTE, "Winter comes.", "took B2")
    assert sorted(told, key=page.text.index) == list(told)


def test_the_honours(finished):
    honours = honours_of(finished)
    assert list(honours) == ["Best general", "Most games", "Luckiest dice"]
    assert honours["Best general"] == ("Ann", "4 tiles")
    assert honours["Most games"] == ("Ann", "3 games")
    assert honours["Luckiest dice"][0] == "Ann"


def test_a_race_with_no_games_has_a_chart_and_no_honours(tmp_path):
    club = Club(tmp_path / "club.xlsx", AUDAAN)
    club.run("--through", 1)
    page = Page(
        write_chronicle(Campaign.read(open_book(str(club.path))), [(b"0", "png"), (b"1", "png")])
    )
    assert "Edges left to the spaceport" in page.text
    assert "Honours" not in page.text


@pytest.mark.parametrize("less_is_better", [False, True])
def test_the_best_is_highest_on_the_chart_and_labels_do_not_overlap(less_is_better):
    finals = sorted([-40, 0, 0, 0, 0, 3, 1000], reverse=not less_is_better)
    series = [Series(f"Side {n}", "123456", [None, 0, last]) for n, last in enumerate(finals)]
    plot = Graph(Chart("Scores", series, less_is_better))
    ends, labels = zip(*((line.points[-1][1], line.label_y) for line in plot.lines), strict=True)
    assert list(ends) == sorted(ends)
    assert all(labels[n] + 14 < labels[n + 1] <= plot.bottom for n in range(6))
    assert {len(line.points) for line in plot.lines} == {2}
