"""Rows that are crossed out, sent twice or sorted out of their order."""

import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from sheets_sync.books import open_book
from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.campaign.campaign import Campaign
from tests.club import AUDAAN, JOURA, Club, cells
from tests.reading.typist import CONQUEST, games, problems, read, said, sound_rows

HEADER = "Turn | Player | Opponent | Winner"


@pytest.mark.parametrize(
    ("base", "title", "rows", "cell"),
    [
        (JOURA, "Results", f"{HEADER} \n ~1 | ~Ann | ~Eve | ~Ann", "A2"),
        (CONQUEST, "Results", f"{HEADER} \n 1 | Ann | ~Eve, Kim | Ann", "C2"),
        (JOURA, "Results", f"{HEADER} | Score | Opponent score \n 1 | Ann | Eve | | ~3 | 2", "E2"),
        (AUDAAN, "Orders", "Turn | Player | Route \n all | Ann | ~sprint", "C2"),
        (JOURA, "Adjustments", "Turn | Change | Value \n 1 | ~give tile | ~B2", "B2"),
    ],
)
def test_crossing_out_what_is_read_is_an_error(base, title, rows, cell):
    typed = read(base, **{title: rows})
    assert (problems(typed), sound_rows(typed)) == ({f"{title}!{cell}": "error"}, [])
    assert "crossed out" in said(typed)


def test_r6_so_is_a_line_through_a_rule_or_a_player_who_is_not_yet_seated():
    settings = "Setting | Value \n Rules | Au'daan \n Turns | ~3"
    typed = read(
        AUDAAN, Settings=settings, Players="Player \n Ann \n Eve \n ~Bob", Board="Tile \n ~A1"
    )
    assert problems(typed) == dict.fromkeys(("Settings!B3", "Players!A4", "Board!A2"), "error")


def test_r6_after_set_up_a_line_takes_out_no_tile_and_no_seated_player(tmp_path):
    def cross_out(workbook):
        for title, cell in ("Board", "A2"), ("Players", "A2"):
            workbook[title][cell].font = Font(strike=True)

    club = Club(tmp_path / "club.xlsx", JOURA)
    club.run("--through", 0)
    club.edit(cross_out)
    report = club.run("--through", 1)
    assert {"Board!A2", "Players!A2"} <= set(cells(report, "warning"))


@pytest.mark.parametrize(
    ("title", "span", "font", "errors"),
    [
        ("Results", "A2:I999", Font(strike=True), ["Results!A1"]),
        ("Settings", "B2", Font(strike=True), ["Settings!B1"]),
        ("Results", "A2:I999", Font(color="FF0000"), []),
        ("Results", "A3:I999 J2", Font(strike=True), []),
    ],
)
def test_r6_a_conditional_format_that_can_cross_out_what_is_read(
    tmp_path, title, span, font, errors
):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.add("Results", "1 | Ann | Eve | Ann", "2 | Bob | Eve | Bob")
    rule = FormulaRule(formula=['$J2="off"'], font=font)
    club.edit(lambda workbook: workbook[title].conditional_formatting.add(span, rule))
    report = club.run("--through", 1, "--skip-errors", status=len(errors))
    assert cells(report, "error") == errors if errors else report["turn"] == 2


@pytest.mark.parametrize(
    ("title", "row", "level"),
    [
        ("Score", "1 | Ann | | | 45-20", "error"),
        ("Massacre", "1 | Ann | | | yes", "error"),
        ("Dice", "1 | | | | 3 4", "error"),
        ("Notes", "1 | | | | Ann-Eve 3:1", "error"),
        ("Comments", "1 | | | | Ann v.Eve, and Ann won", "error"),
        ("Massacre", "1 | Ann | | | no", "warning"),
        ("Score", "1 | | | | 0-0", None),
        ("Score", "Week 1 | | | | 65", None),
        ("Comments", "1 | | | | Ann brings the terrain", None),
    ],
)
def test_r4_a_row_that_shows_a_game_but_lacks_its_players(title, row, level):
    typed = read(Results=f"{HEADER} | {title} \n {row}")
    assert set(problems(typed).values()) == {level} - {None}


def test_r4_such_a_row_holds_no_later_turn(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA | {"Results": f"{HEADER} | Score"})
    club.run("--through", 1)
    club.add("Results", "1 | Ann | | | 45")
    assert "Results!C2" in cells(club.run("--through", 2), "warning")


def test_r6_a_game_is_called_off_in_a_column_that_is_only_for_people():
    typed = read(Results=f"{HEADER} | Points \n 1 | Ann | Eve | Ann | cancelled")
    assert problems(typed) == {"Results!E2": "error"}


def test_r3_a_copy_may_differ_in_case():
    typed = read(Results=f"{HEADER} \n 1 | Ann | Eve | Ann \n 1 | ann | EVE | Ann")
    assert [row.is_a_copy for row in sound_rows(typed)] == [False, True]


@pytest.mark.parametrize(
    ("typed", "winners"),
    [("Victory", None), ('"Victory"', ("Eve",)), ("(victory)", ("Ann",)), ("Eve > Ann", None)],
)
def test_r5_a_side_that_is_also_a_result_and_r4_an_order_of_finishing(typed, winners):
    players = "Player | Side \n Ann \n Eve | Victory \n Kim"
    [game] = read(CONQUEST, Players=players, Results=f"{HEADER} \n 1 | Ann | Eve | {typed}").rows
    assert (game.row and game.row.winners) == winners


def test_crossing_out_anything_else_is_not():
    results = f"~{HEADER} | Notes | Score | Beers | Dice \n 1 | Ann | Eve | Ann | ~a | 4 | ~2 | ~-"
    typed = read(
        AUDAAN, Results=f"{results} \n ~2", Players="Player | Last turn \n Ann \n Eve \n ~Bob | 1"
    )
    assert (len(games(typed)), problems(typed)) == (1, {})


def test_a_row_that_is_crossed_out_once_its_turn_has_closed_still_counts(tmp_path):
    def cross_out(workbook):
        for row in workbook["Results"]["A2:D3"]:
            for cell in row:
                cell.font = Font(strike=True)

    club = Club(tmp_path / "club.xlsx", JOURA)
    club.add("Results", "1 | Ann | Eve | Ann | B2 | 6 6")
    club.run("--through", 1)
    club.add("Results", "1 | Bob | Fay | Bob")
    club.edit(cross_out)
    report = club.status()
    assert (report["owners"]["B2"], cells(report, "error")) == ("Ann", [])
    assert "these rows still count: 2." in report["problems"][0]["message"]
    assert "Results!A3" in club.call("correct", "--from", 1, "--yes").output


@pytest.mark.parametrize(
    ("titles", "cells", "cell"),
    [
        ("Notes", "Cancelled.", "E2"),
        ("Status", "VOID", "E2"),
        ("Table | Done?", "3 | not played", "F2"),
        ("Notes | Status (own)", "The train was cancelled | void", None),
    ],
)
def test_r6_a_game_with_a_winner_that_is_called_off(titles, cells, cell):
    typed = read(Results=f"{HEADER} | {titles} \n 1 | Ann | Eve | Ann | {cells}")
    assert problems(typed) == ({f"Results!{cell}": "error"} if cell else {})


def test_r6_cancelled_under_winner_leaves_nothing_of_the_game():
    row = "1 | Ann | Eve | cancelled | 45 | 20 | yes | void"
    typed = read(CONQUEST, Results=f"{HEADER} | Score | Their score | Massacre | Status \n {row}")
    [game] = sound_rows(typed)
    assert (game.tells_a_result, game.massacre, problems(typed)) == (False, None, {})


@pytest.mark.parametrize(
    ("row", "level"),
    [
        ("1 | | | | ann beat Eve's orks.", "error"),
        ("| | | | Ann beat Eve", "warning"),
        ("1 | | | | Ann has the key", None),
    ],
)
def test_r4_a_game_written_as_a_sentence(row, level):
    typed = read(Results=f"{HEADER} | Notes \n {row}")
    assert problems(typed) == ({"Results!E2": level} if level else {})


def test_r3_rows_keep_what_tells_one_game_from_two():
    rows = f"Date | {HEADER} | Game \n" + "".join(
        f"{day} | 1 | Ann | Eve | Ann | {number} \n" for day, number in ((5, ""), (6, 1), (5, ""))
    )
    form = f"Timestamp | {HEADER} \n" + "2027-01-05 19:30 +01:00 | 1 | Ann | Eve | Ann \n" * 2
    typed = read(Results=rows, **{"Results form": form})
    assert [(row.is_numbered, row.is_a_copy, row.sent) for row in sound_rows(typed)] == [
        (False, False, None),
        (True, False, None),
        (False, True, None),
        *[(False, False, 1799173800)] * 2,
    ]


def test_r8_time_stamps_go_by_the_zone_that_set_up_took_for_a_blank(tmp_path, monkeypatch):
    monkeypatch.setattr(XlsxBook, "time_zone", lambda _: "Asia/Tokyo")
    form = "Timestamp | Turn | Player | Targets \n @2027-01-06T03:30 | 1 | Ann | B2"
    club = Club(tmp_path / "club.xlsx", JOURA | {"Orders form": form})
    club.run("--through", 0)
    parsed = Campaign.read(open_book(str(club.path))).parsed
    assert [row.sent for row in sound_rows(parsed) if row.turn == 1] == [1799173800]


def routes(tab, title, *stamps):
    rows = "\n".join(f"{stamp} | 1 | Ann | {corner}" for corner, stamp in enumerate(stamps, 1))
    typed = read(AUDAAN, **{tab: f"{title} | Turn | Player | Route \n {rows}"})
    return [row.route[0] for row in sound_rows(typed)], list(problems(typed).values())


@pytest.mark.parametrize(
    ("tab", "title", "later", "earlier"),
    [
        ("Orders form", "Timestamp", "@2027-01-06T08:00", "@2027-01-05T19:30"),
        ("Orders form", "タイムスタンプ", "@2027-01-06T08:00", "@2027-01-05T19:30"),
        ("Orders", "Sent", "@2027-01-05T19:30:09", "@2027-01-05T19:30:02"),
        ("Orders", "Zeitstempel", "01.02.2027 08:00:00", "31.01.2027 19:30:00"),
        ("Orders form", "Timestamp", "1/5/2027 1:05:00 PM", "1/5/2027 11:30:00 AM"),
        ("Orders form", "Timestamp", "Feb 1, 2027 8:00 AM EST", "Jan 31, 2027 7:30 PM EST"),
        ("Orders form", "Timestamp", 46393, 46392),
        ("Orders form", "Timestamp", "2027-01-06 08:00", "2027-01-05T19:30:02"),
    ],
)
def test_answers_go_by_their_time_stamps_and_rows_without_one_stay(tab, title, later, earlier):
    assert routes(tab, title, later, "", earlier) == ([3, 2, 1], [])


def test_time_stamps_that_could_go_either_way_keep_their_order():
    stamps = "02/01/2027 08:00", "01/02/2027 08:00", "01/01/2027 08:00"
    assert routes("Orders form", "Timestamp", *stamps) == ([1, 2, 3], ["warning"])


def test_a_clubs_own_dates_do_not_reorder_rows():
    assert routes("Orders", "Game night", "@2027-01-06T19:30", "@2027-01-05T19:30") == ([1, 2], [])


def test_a_forms_time_stamps_may_be_in_any_column():
    rows = "1 | Ann | 15 | @2027-01-06T08:00 \n 1 | Ann | 14 | @2027-01-05T08:00"
    typed = read(AUDAAN, **{"Orders form": f"Turn | Player | Route | Sent \n {rows}"})
    assert [row.route for row in sound_rows(typed)] == [(14,), (15,)]


@pytest.mark.parametrize(("idle_turns", "orders"), [("2", [(2, "Bob")]), ("", [])])
def test_g8_a_bare_order_counts_where_players_can_be_benched(idle_turns, orders):
    settings = f"{JOURA['Settings']} \n Idle turns | {idle_turns}"
    typed = read(Settings=settings, Orders="Turn | Player | Targets \n 2 | Bob \n 2 \n all | Ann")
    assert ([(row.turn, row.player) for row in sound_rows(typed)], problems(typed)) == (orders, {})
