"""M8: the orders of a second workbook."""

import pytest

from sheets_sync.base.errors import Unusable
from sheets_sync.reading.sources import is_secret, with_orders_book
from sheets_sync.record.history import History
from tests.club import AUDAAN
from tests.reading.typist import MemoryBook, all_problems, problems, read, sound_rows

HEADER = "Turn | Player | Route | Spend XP"


def with_book(**tabs):
    shared = read(AUDAAN, Orders=f"{HEADER} \n 1 | Ann | stay | 1")
    return with_orders_book(MemoryBook(tabs), shared, History([]))


def test_they_follow_the_campaigns_own_and_no_other_tab_is_read():
    typed = with_book(
        Orders=f"{HEADER} \n 1 | Ann | advance",
        Results="Turn | Player | Opponent | Winner \n 1 | Ann | Eve | Ann",
        **{"Orders form": f"{HEADER} \n 1 | ann | sprint"},
    )
    assert [(row.source.cell("route"), row.route) for row in sound_rows(typed)] == [
        ("Orders!C2", "stay"),
        ("'[secret] Orders'!C2", "advance"),
        ("'[secret] Orders form'!C2", "sprint"),
    ]


def test_every_problem_that_they_cause_is_marked_as_secret():
    typed = with_book(
        Orders=f"{HEADER} \n 1 | Ann | fly \n 1 | Ann | | 1",
        Answers="Timestamp | Week? | You? | Way? \n @2027-01-05T19:30 | 1 | Eve | sprint",
    )
    assert problems(typed) == {
        "'[secret] Orders'!C2": "error",
        "'[secret] Answers'!A2": "error",
    }
    assert [row.player for row in typed.rows] == ["Ann"] * 3
    assert all(map(is_secret, all_problems(typed)))


def test_a_book_with_no_orders_tab_is_refused():
    with pytest.raises(Unusable, match="no tab called Orders or Orders form"):
        with_book(Sheet1=HEADER)
