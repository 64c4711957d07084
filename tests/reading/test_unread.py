"""R1, R2: cells, columns and tabs that are not read. A club's own stay quiet; the rest do not."""

import pytest

from tests.club import AUDAAN, JOURA, Club, cells
from tests.reading.typist import CONQUEST, games, names, problems, read, said, sound_rows

HEADER = "Turn | Player | Opponent | Winner"
GAME = "1 | Ann | Eve | Ann"
STAMP = "@2027-01-05T19:30"
STAKES = CONQUEST | {"Claims": "Take | Where | Cost \n loser's | anywhere | stake"}
MARGINS = CONQUEST | {"Earnings": f"{CONQUEST['Earnings']} \n win by 10 | gold | 5"}
BANNERS = STAKES | {"Settings": f"{CONQUEST['Settings']} \n Pairings | banners"}
EVERY_RULE_SET = pytest.mark.parametrize(
    "base", [JOURA, AUDAAN, CONQUEST], ids=["joura", "audaan", "conquest"]
)


@pytest.mark.parametrize(
    ("base", "title", "rows", "cell", "lacking"),
    [
        (CONQUEST, "Claims", "Take | Where | Roll \n open | adjacent | 9", "C1", "Needs"),
        (CONQUEST, "Claims", "Beat | Take | Where \n 0 | open | adjacent", "A1", "Needs"),
        (CONQUEST, "Earnings", "For | Gives | Amount | Army \n win | gold | 5 | Orks", "D1", "If"),
        (CONQUEST, "Roll tables", "Table | Name | Prize \n Loot | Gem | gold", "C1", "Gives"),
        (CONQUEST, "Awards", "Title | Most | Prize \n Butcher | wins | A mug", "C1", "(own)"),
        (JOURA, "Board", "Tile | Held by \n A1 | Ann", "B1", "Owner"),
        (JOURA, "Board", "Tile | Features \n A1 | River | Ruins", "C1", "one cell"),
        (JOURA, "Shields", "Army | Modifier | When \n Orks | -1 | 3", "C1", "(own)"),
        (AUDAAN, "Effects", "Roll | Name | Does \n 1 | Fog | Nothing", "C1", "Text"),
        (
            AUDAAN,
            "Settings",
            "Setting | Value | At \n Rules | Au'daan \n Turns | 3 | 2",
            "C1",
            "From",
        ),
    ],
)
def test_r1_a_tab_of_rules_holds_nothing_that_is_not_read(base, title, rows, cell, lacking):
    typed = read(base, **{title: rows})
    [error] = [problem for problem in typed.problems if "(R1)" in problem.message]
    assert (error.level, error.tab, error.cell.split("!")[1]) == ("error", title, cell)
    assert lacking in error.remedy


@pytest.mark.parametrize(
    "title", ["Notes", "remark", "Comments (if any)", "Description", "Needs (own)", "Club vote"]
)
def test_r1_remarks_and_marked_columns_are_neither_read_nor_spoken_of(title):
    typed = read(CONQUEST, Claims=f"Take | Where | {title} | Empty \n open | adjacent | 9 | -")
    assert (problems(typed), typed.today.setup.rows[-4].needs) == ({}, None)


@pytest.mark.parametrize(
    "heading", [[["Turf of the Sump"]], [["Turf", "Spring"], []], [["Our map", "2027"]]]
)
def test_r1_a_heading_is_no_territory_feature_or_player(heading):
    typed = read(
        CONQUEST,
        Board=[*heading, ["Tile", "Name"], ["Port"], ["Keep"], ["Wall"]],
        Terrain=[*heading, ["Feature", "Group"], ["Mine"]],
        Earnings=[["Our earnings", None, 2027], ["For", "Gives", "Amount"], ["win", "claims", 1]],
        Players=[*heading, ["Player", "Army"], ["Ann"], ["Kim"], ["Eve"]],
    )
    assert (problems(typed), names(typed)) == ({}, ["Ann", "Kim", "Eve"])
    assert list(typed.today.context.tiles.all) == ["Port", "Keep", "Wall"]
    assert sorted(typed.today.context.spellings["feature"].values()) == ["Capital", "Mine"]


@pytest.mark.parametrize(
    "heading", ["Turn 1 | Due on | Friday", "Round 1 | Organiser | Ann", "Season | 1 | By | Ann"]
)
def test_r1_a_heading_is_no_game_or_order(heading):
    orders = f"{heading} \n Turn | Player | Targets"
    typed = read(Results=f"{heading} \n {HEADER} \n {GAME}", Orders=orders)
    assert (len(typed.rows), problems(typed)) == (1, {})


def test_r1_a_misspelt_settings_tab_is_not_taken_for_a_workbook_of_the_clubs_own():
    [problem] = read(Settings=None, Setings=JOURA["Settings"])
    assert (problem.cell, problem.remedy[:17]) == ("Setings!A1", "Call it Settings.")


def test_r1_territories_that_are_sorted_above_their_header_are_read_or_asked_about():
    typed = read(CONQUEST, Board="Keep | Eve \n Moor \n Tile | Owner \n Wall | Ann")
    assert list(typed.today.context.tiles.all) == ["Keep", "Wall"]
    assert problems(typed) == {"Board!A2": "error"}


def test_r1_two_rows_for_one_tile_are_an_error_though_they_are_alike():
    assert problems(read(Board="Tile \n A1 \n A2 \n a1")) == {"Board!A4": "error"}


@pytest.mark.parametrize(
    ("title", "is_an_error"),
    [("Earnigs", True), ("earnngs", True), ("Earnigs (own)", False), ("Yearnings", False)],
)
def test_r1_a_tab_whose_name_is_a_near_miss_of_an_absent_one(title, is_an_error):
    typed = read(CONQUEST, Earnings=None, Terrain="Feature \n Mine", **{title: "For \n win"})
    assert problems(typed) == ({f"{title}!A1": "error"} if is_an_error else {})


@EVERY_RULE_SET
@pytest.mark.parametrize(
    ("results", "cell"),
    [
        (f"{HEADER} \n | | | | {GAME}", "F2"),
        (f"{HEADER} \n 1 | | | | | Ann | Eve | draw", "F2"),
        (f"| | | | {HEADER} \n {GAME}", "B2"),
        (f"{HEADER} | Notes | Referee | Table | Beers \n | | | | {GAME}", "F2"),
        (f"{HEADER} \n {GAME} | | 1 | Bob | Eve | won", "G2"),
        (f"{HEADER} | | Week | Home | Away | Top dog \n {GAME} | | 1 | Bob | Eve | Bob", "G2"),
        (f"{HEADER} | Opponent 2 | Winner 2 \n {GAME} | Eve | Eve", "F1"),
        (f"{HEADER} | Second result \n {GAME} | lost", "E1"),
        (f"{HEADER} | Second game \n {GAME} | Ann v Bob, Ann won", "E1"),
        (f"{HEADER} | Player 3 \n {GAME} | Tom Smith", "E1"),
        (f"Who fought alongside you? | {HEADER} \n Bob | {GAME}", "A1"),
        (f"{HEADER} | Name of your team-mate \n {GAME} | Bob", "E1"),
        (f"{HEADER} | Partner \n {GAME} | Bobb", "E1"),
        (f"{HEADER} | Ally \n {GAME} | Bob", "E1"),
        (f"{HEADER} \n {GAME} | Bob", "E1"),
        (f"{HEADER} | Notes \n {GAME} | close | Bob", "F1"),
        ("Turn | Player | Opponent | | Winner \n 1 | Ann | Eve | Bob | Ann", "D1"),
        *(
            (f"{HEADER} | {title} \n {GAME} | Bob", "E1")
            for title in ("Partner (if any)", "Other opponent", "Opp B", "Opponent two's name")
        ),
    ],
)
def test_r2_a_game_or_player_outside_the_known_columns_is_an_error(base, results, cell):
    assert problems(read(base, Results=results)) == {f"Results!{cell}": "error"}


@EVERY_RULE_SET
def test_r2_a_referee_may_stand_between_the_players(base):
    results = "Turn | Player | Referee | Opponent | Winner \n 1 | Ann | Bob | Eve | Ann"
    assert problems(read(base, Results=results)) == {}


def test_r2_so_is_a_price_beside_an_empty_spend():
    orders = "Turn | Player | Spend | Cost \n 1 | Ann | | 50 gold"
    assert problems(read(CONQUEST, Orders=orders)) == {"Orders!D1": "error"}


@pytest.mark.parametrize(("title", "is_an_error"), [("Team no", True), ("Paid", False)])
def test_r2_teams_may_go_by_number(title, is_an_error):
    players = f"Player | {title} \n Ann | 1 \n Bob | 1 \n Eve | 2 \n Kim | 2"
    assert bool(problems(read(CONQUEST, Players=players))) == is_an_error


def test_r2_so_is_an_order():
    orders = "Turn | Player | Targets \n | | | 1 | Ann | B2"
    assert problems(read(Orders=orders)) == {"Orders!E2": "error"}


@EVERY_RULE_SET
@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("Referee | Reported by", "Bob | Ann"),
        ("Beers | Umpire | Sent in by | Best painted", "1 | Bob | Ann | Ann"),
        ("Loser | First player | Second player | Who went first?", "Eve | Eve | Ann | Eve"),
        ("Next opponent | Player of the match | Favourite opponent", "Bob | Bob | Bob"),
        ("Player notified | Enemy warlord | Winner plays | Team", "Bob | Bob | Bob | Bob"),
        ("Partner | Player 3 army | Tile fought over", "no | Orks | Z9"),
        ("| Top players | Wins", "| Bob | 3"),
        ("Allies | Opponent's army | Other games", "Eldar | Orks | Chess"),
        ("Table | Points | Painted? | Paid | Kills", "3 | 1500 | yes | yes | 3-1"),
        ("Club partner | Tile (own)", "Bob | B2"),
        ("Date | Rounds | Dice bag | Game night", "@2027-01-05 | 5 | red | 2"),
        ("", "good game | 1500"),
        ("", "Ann"),
        ("Schiedsrichter | Árbitro | Alliés", "Bob | Bob | Eldar"),
    ],
)
def test_r2_a_clubs_own_columns_stay_quiet(base, titles, cells):
    typed = read(base, Results=f"{HEADER} | {titles} \n {GAME} | {cells}")
    assert (len(games(typed)), problems(typed)) == (1, {})


@pytest.mark.parametrize(
    "results",
    [
        f"{HEADER} \n {GAME} | | Bob \n | | | | | Fay \n | | | | | Eve",
        f"{HEADER} \n {GAME} | | Rank | Name | Wins \n | | | | | 1 | Ann | 3",
        f"{HEADER} \n {GAME} \n | | | | | Week | Home | Away \n | | | | | 2 | Bob | Fay",
        f"| | | | Referee \n {HEADER} \n {GAME} | Bob",
    ],
)
def test_r2_so_does_a_table_beside_the_games(results):
    assert problems(read(Results=results)) == {}


@pytest.mark.parametrize(
    ("title", "cell", "field", "value"),
    [
        ("Dice rolled", "2 3", "dice", (2, 3)),
        ("Which tile do you want?", "b2", "targets", ("B2",)),
        ("Did you concede?", "no", "conceded", False),
        ("Massacre, if any", "yes", "massacre", True),
    ],
)
def test_a_plain_rewording_is_read(title, cell, field, value):
    typed = read(Results=f"{HEADER} | {title} \n {GAME} | {cell}")
    assert (getattr(sound_rows(typed)[0], field), problems(typed)) == (value, {})


def test_a_fault_in_a_reworded_column_says_how_to_mark_it():
    typed = read(Results=f"{HEADER} | Dice rolled \n {GAME} | 870")
    assert problems(typed) == {"Results!E2": "error"}
    assert "(own)" in said(typed)


def test_a_forms_plain_questions_are_read():
    header = "Timestamp | What week is it? | What is your name? | Who was your opponent? | Who won?"
    typed = read(**{"Results form": f"{header} \n {STAMP} | {GAME}"})
    assert (len(games(typed)), problems(typed)) == (1, {})


@pytest.mark.parametrize(
    ("base", "tab", "title", "cell", "meant"),
    [
        (JOURA, "Results", "Did you massacre them, then?", "yes", "Massacre"),
        (JOURA, "Results", "Masacre", "x", "Massacre"),
        (JOURA, "Results", "Conceeded?", "yes", "Conceded"),
        (JOURA, "Results", "Dice thrown", "34", "Dice"),
        (JOURA, "Results", "Prize", "B2", "Targets"),
        (JOURA, "Results", "Prize", "pass", "Targets"),
        (JOURA, "Results", "", "B2 B3", "Targets"),
        (JOURA, "Results", "", "Planet Strike", "Mission"),
        (STAKES, "Results", "Einsatz", "Old Ford", "Stake"),
        (MARGINS, "Results", "VP", "45", "Score or Opponent score"),
        (MARGINS, "Results", "Final", "45-20", "Score"),
        (AUDAAN, "Orders", "Wohin?", "sprint", "Route"),
        (AUDAAN, "Orders", "Where to?", "15 14", "Route"),
        (AUDAAN, "Orders", "Experience to use", "2", "part of an order"),
        (CONQUEST, "Orders", "Price", "50 gold", "Spend"),
        (BANNERS, "Orders", "Heading", "fortify", "Move to"),
    ],
)
def test_r2_a_column_that_the_rules_use_is_not_lost_under_another_title(
    base, tab, title, cell, meant
):
    header, row, column = (
        (HEADER, GAME, "E") if tab == "Results" else ("Turn | Player", "1 | Ann", "C")
    )
    typed = read(base, **{tab: f"{header} | {title} \n {row} | {cell}"})
    assert problems(typed) == {f"{tab}!{column}1": "error"}
    assert f"could hold {meant} (R2)" in said(typed)


@pytest.mark.parametrize(
    ("base", "title", "cell"),
    [(CONQUEST, "Masacre", "yes"), (CONQUEST, "VP", "45"), (AUDAAN, "Territory", "B2")],
)
def test_r2_one_that_these_rules_do_not_use_is_the_clubs_own(base, title, cell):
    assert problems(read(base, Results=f"{HEADER} | {title} \n {GAME} | {cell}")) == {}


@pytest.mark.parametrize(
    ("words", "is_an_error"),
    [
        ("Red Red Blue Blue", True),
        ("yes yes no no", False),
        ("Red Red Red Blue", False),
        ("Red Red Red Red", False),
        ("1 1 2 2", False),
    ],
)
def test_r2_teams_under_another_title_where_side_is_lacking(words, is_an_error):
    rows = zip(("Ann", "Bob", "Eve", "Kim"), words.split(), strict=True)
    typed = read(CONQUEST, Players="\n".join(["Player | Faction", *map(" | ".join, rows)]))
    assert problems(typed) == ({"Players!B1": "error"} if is_an_error else {})


@pytest.mark.parametrize(
    ("answers", "targets"), [("B2 |", "B2"), ("| B3", "B3"), ("b2 | B2", "B2"), ("B2 | B3", None)]
)
def test_r2_a_column_that_a_form_repeats(answers, targets):
    typed = read(**{"Orders form": f"Turn | Player | Targets | Targets \n 1 | Ann | {answers}"})
    assert [row.targets for row in sound_rows(typed)] == ([(targets,)] if targets else [])
    assert problems(typed) == ({} if targets else {"'Orders form'!D2": "error"})


@pytest.mark.parametrize(
    ("base", "rows", "tab"),
    [
        (JOURA, f"Timestamp | When? | You | Your foe | On top? \n {STAMP} | {GAME}", "Results"),
        (AUDAAN, f"Zeit | Runde | Du | Er | Ende \n {STAMP} | 1 | Ann | Eve | Sieg", "Results"),
        (
            AUDAAN,
            f"時刻 | 週 | 名前 | 相手 | 勝者 \n {STAMP} | 1 | Ann | Outsider | Ann",
            "Results",
        ),
        (JOURA, f"T | Wk | You | Foe | Did you win? \n {STAMP} | 1 | Ann | Eve | Yes", "Results"),
        (JOURA, f"Semaine | Joueur | Adversaire | Vainqueur \n {GAME}", "Results"),
        (JOURA, "Runde | Heim | Gast | Sieger | Schiri \n 1 | Ann | Eve | Ann | Bob", "Results"),
        (JOURA, "Runde | Heim | Gast | Sieger \n 1 | Ann | Eve | South", "Results"),
        (JOURA, f"Zeit | Runde | Du | Er | Ende \n {STAMP} | 1 | Ann | Eve | W", "Results"),
        (JOURA, f"Referee | {HEADER} \n Bob | {GAME}", "Results"),
        (JOURA, "Winner | Week | Home | Away \n Ann | 1 | Ann | Eve", "Results"),
        (JOURA, "Turn | Name | Vs | Score | Their score \n 1 | Ann | Eve | 7 | 9", "Results"),
        (CONQUEST, "Week | Us | Them | End \n Week 1 | Ann, Bob | Eve | draw", "Results"),
        (JOURA, f"Horodateur | Tour | Nom | Souhaits \n {STAMP} | 1 | Ann | B2 B3", "Orders"),
        (JOURA, "Turn | Player | Targets \n 1 | Ann | pass", "Orders"),
        (JOURA, "Round | Winner | Loser \n 1 | Ann | Eve", "Results"),
        (JOURA, "Round | Battle | Winner \n 1 | Ann v Eve | Eve", "Results"),
        (AUDAAN, f"Hora | Turno | Nombre | Camino \n {STAMP} | 1 | Ann | sprint", "Orders"),
        (JOURA, f"Timestamp | Name | Opponent | Who won? \n {STAMP} | Ann | Eve | Ann", "Results"),
        (JOURA, f"Am | Name | Vs | Score | Their score \n {STAMP} | Ann | Eve | 7 | 9", "Results"),
        (AUDAAN, f"Hora | Name | Route \n {STAMP} | Ann | sprint", "Orders"),
    ],
)
def test_r2_a_tab_that_is_not_read_is_known_by_what_it_holds(base, rows, tab):
    typed = read(base, **{"Antworten 1": rows})
    assert problems(typed) == {"'Antworten 1'!A2": "error"}
    assert f"that {tab} lacks" in said(typed)


@EVERY_RULE_SET
@pytest.mark.parametrize(
    "rows",
    [
        f"Timestamp | Name | Unit | Models \n {STAMP} | Ann | Guardsmen | 5",
        f"Timestamp | Week | Your name | Best sport? \n {STAMP} | 1 | Ann | Eve",
        f"Timestamp | Week | Player | Unit? | Points spent \n {STAMP} | 1 | Ann | Tank | 4",
        f"Timestamp | Name | Size | How many | Collected by \n {STAMP} | Ann | L | 1 | Bob",
        f"Timestamp | Name | Which weeks can you come? \n {STAMP} | Ann | 1, 2, 3",
        f"Turn | Player | Opponent | Table | Date \n 1 | Ann | Eve | 3 | {STAMP}",
        f"{HEADER} | Booked by \n 1 | Ann | Eve | | Ann \n 1 | Bob | Eve | postponed",
        "Week | Home | Away | Referee | Table \n 1 | Ann | Eve | Bob | D",
        "Week | Early | | Late | \n 1 | Ann | Eve | Ann | Bob",
        "Rank | Name | Played | Won | Lost | Form \n 1 | Ann | 3 | 2 | 1 | W",
        "Week | Home | Side | Away | Side \n 1 | Ann | North | Eve | South",
        "Week | Home 1 | Away 1 | Home 2 | Away 2 \n 1 | Ann | Eve | Ann | Bob",
        "Week | Player | Holds \n 1 | Ann | B2",
        "Week | Painter | Judge | Winner \n 1 | Ann | Bob | Orks",
        "Week | Winner | Judge \n 1 | Ann | Bob",
        f"Timestamp | Your name | Best sport? \n {STAMP} | Ann | Eve",
        f"Timestamp | Your name | Best sport? | Best painted? \n {STAMP} | Ann | Eve | Eve",
        f"Timestamp | Your name | Favourite tile | Motto \n {STAMP} | Ann | B2 | sprint",
        f"When | Player | Opponent | Table \n {STAMP} | Ann | Eve | 3",
        "Date | Player | Opponent | Winner \n @2027-01-05 | Ann | Eve | Ann",
        "Lender | Borrower | What \n Ann | Eve | dice",
    ],
)
def test_r2_a_clubs_own_tabs_stay_quiet(base, rows):
    assert problems(read(base, Stuff=rows)) == {}


@pytest.mark.parametrize(
    ("title", "row", "is_an_error"),
    [
        ("Copy of Results", "1 | Eve | Ann | Ann", False),
        ("Copy of Results", "1 | Eve | Ann | Eve", True),
        ("Copy of Results", "1 | Bob | Eve | Bob", True),
        ("Copy of Results", "1 | Eve | Ann | lost", False),
        ("Copy of Results", "1 | Ann | Eve | lost", True),
        ("Copy of Results", "1 | Ann | Eve | draw", True),
        ("Last year (own)", "1 | Bob | Eve | Bob", False),
        ("Club ladder", "1 | Bob | Eve | Bob", False),
    ],
)
def test_r2_a_copy_matters_only_for_what_results_lacks(title, row, is_an_error):
    typed = read(Results=f"{HEADER} \n {GAME}", **{title: f"{HEADER} \n {row}"})
    assert bool(problems(typed)) == is_an_error


@pytest.mark.parametrize(("stamp", "is_an_error"), [(STAMP, True), ("", False)])
def test_r2_a_form_that_is_not_read_may_have_a_rematch(stamp, is_an_error):
    answers = f"Timestamp | {HEADER} | Game \n {stamp} | {GAME} | 2"
    assert bool(problems(read(Results=f"{HEADER} \n {GAME}", Answers=answers))) == is_an_error


def test_r2_a_forms_id_is_no_order_and_dates_are_no_teams():
    players = "Player | Joined \n Ann | 5 Jan 2027 \n Bob | 5 Jan 2027 \n Eve | 6 Jan 2027"
    orders = "Id | Turn | Player | Targets \n 1 | 1 | Ann | Keep"
    assert problems(read(CONQUEST, Players=f"{players} \n Kim | 6 Jan 2027", Orders=orders)) == {}


def test_r2_a_doubt_holds_its_own_turn_and_deadline_until_it_is_skipped(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA | {"Answers": f"{HEADER} \n 2 | Bob | Eve | Bob"})
    club.set("First deadline", "2027-01-10 20:00")
    club.run("--through", 1, "--now", "2027-01-05T10:00Z")
    held = club.run("--now", "2027-01-18T10:00Z", status=1)
    assert (cells(held, "error"), held["deadline"][:10]) == (["Answers!A2"], "2027-01-17")
    skipped = club.run("--through", 2, "--skip-errors", "--now", "2027-01-18T10:00Z")
    assert (skipped["turn"], cells(club.status(), "error")) == (3, [])
    assert "Skipped by the organiser, Answers!A2" in club.text("Log")


@pytest.mark.parametrize(("titles", "cells_"), [("", ""), ("| Points", "| 750")])
def test_r2_an_answer_with_no_turn_holds_the_turn_in_which_it_was_sent(tmp_path, titles, cells_):
    form = f"Timestamp | Player | Opponent | Winner {titles} \n {STAMP} | Bob | Eve | Bob {cells_}"
    club = Club(tmp_path / "club.xlsx", JOURA | {"Answers": form, "Results": HEADER})
    assert cells(club.run("--through", 1, status=1), "error") == ["Answers!A2"]

    club.add("Results", "1 | Bob | Eve | Bob")
    assert club.run("--through", 1, "--now", "2027-01-10T10:00Z")["turn"] == 2
    assert cells(club.status(), "error") == []

    club.add("Answers", f"@2027-01-12T19:30 | Bob | Eve | Bob {cells_}")
    assert cells(club.run("--through", 2, status=1), "error") == ["Answers!A3"]
    club.add("Results", "2 | Bob | Eve | Bob")
    assert club.run("--through", 2, "--now", "2027-01-17T10:00Z")["turn"] == 3


def test_a_long_column_of_a_clubs_own_does_not_use_up_the_suggestions():
    rows = "".join(f"\n 1 | Ann | Eve | Ann | | pizza {number}" for number in range(50))
    typed = read(Results=f"{HEADER} | Notes | Supper {rows} \n 1 | Anne | Eve | Eve")
    assert said(typed) == 'There is no player "Anne". Did you mean Ann?'
