"""If, Roll tables, tallies and Awards, as people type them."""

from datetime import datetime

import pytest

from rules.conquest.tables import Earning, RollTableRow
from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.rulesets.conquest.conditions import if_in_words
from tests.club import Club, table

CLUB = {
    "Settings": "Setting | Value \n Rules | Conquest \n Table dice | yes",
    "Players": """
        Player | Side  | Army
        Ann    | North | Knights
        Bob    | North | Dwarves
        Eve    | South | Orcs
    """,
    "Board": "Tile | Owner | Features \n A1 | Ann | Mine \n A2 | Eve \n A3 | Bob \n A4 | Eve",
    "Terrain": "Feature \n Mine",
    "Claims": "Take | Where | Cost \n loser's | anywhere | stake",
    "Earnings": "For | Gives | Amount \n win | gold | 1",
    "Results": "Turn | Player | Opponent | Winner | Kills (models) | Opponent Kills",
    "Orders": "Turn | Player | Painted",
}


def club_with(path, **tabs):
    return Club(path / "club.xlsx", CLUB | {t.replace("_", " "): rows for t, rows in tabs.items()})


def read(path, **tabs):
    return Campaign.read(open_book(str(club_with(path, **tabs).path)))


def errors(campaign):
    return {problem.cell: problem.text for problem in campaign.problems if problem.is_error}


def earnings(*rows):
    return [["For", "Gives", "Amount", "If"], *rows]


def test_c17_conditions_are_read_however_they_are_typed(tmp_path):
    typed = {
        "Not KNIGHTS; north": "you do not play Knights and your side is North",
        "holds a mine\na Mine": "your land has Mine and the tile has Mine",
        "1,000 gold or less, 1 tile or more": "you have 1000 gold or less and your land is 1 tile "
        "or more",
        "vs orcs": "an enemy plays Orcs",
        "not against 3 tiles or fewer": "your largest enemy has 4 tiles or more",
        "first game, the attacker,": "it is your first game of the turn and you are the attacker",
    }
    campaign = read(tmp_path, Earnings=earnings(*(["win", "gold", 1, text] for text in typed)))
    rows = campaign.inputs.of(Earning)
    said = [if_in_words(row.conditions, campaign.inputs.roster) for row in rows]
    assert said == [f", if {words}" for words in typed.values()]


def test_each_faulty_cell_of_earnings_has_its_own_remedy(tmp_path):
    remedies = {
        ("turn", "gold", 1, "underdog"): ("D", "would fit a row for a game. Here you can use: an"),
        ("win", "gold", 1, "atacker"): ("D", "Did you mean attacker?"),
        ("win", "gold", 1, "holds Mien"): ("D", "Did you mean holds Mine?"),
        ("win", "gold", 1, "3 glod or more"): ("D", "Did you mean gold?"),
        ("win", "gold", 1, "played, " * 11): ("D", "the limit is 10"),
        ("Kils", "gold", 1, None): ("A", "Did you mean Kills?"),
        ("Opponent Kills", "gold", 1, None): ("A", "the Opponent's figure for Kills"),
        ("win", "gold", None, None): ("C", "has no Amount"),
        ("loss", "tiles", 1, None): ("C", "Type -1"),
        ("everyone", "Wether", None, None): ("B", "Did you mean Weather?"),
        ("turn", "Weather", "D3", None): ("C", "from 0 to 10"),
    }
    tabs = {
        "Earnings": earnings(*remedies, ["Kills", "gold", 1]),
        "Roll_tables": "Table | Name \n Weather | Fog",
    }
    found = errors(read(tmp_path, **tabs))
    assert len(found) == len(remedies)
    for row, (column, words) in enumerate(remedies.values(), 2):
        assert words in found[f"Earnings!{column}{row}"]


def test_c19_no_row_of_a_table_is_lost_to_what_it_is_called_or_to_a_date(tmp_path):
    rows = table("""
        Table | Roll | Name
        Luck  |      | Nothing
              |      | Average
              |      | None
        Omen  |      | Quiet
              |      | Loud
    """)
    rows[4][1], rows[5][1] = datetime(1936, 11, 1), "41 – 66"
    campaign = read(tmp_path, Roll_tables=rows)
    assert errors(campaign) == {}
    assert [(row.table, row.roll, row.name) for row in campaign.inputs.of(RollTableRow)] == [
        *(("Luck", None, name) for name in ("Nothing", "Average", "None")),
        *(("Omen", (11, 36), "Quiet"), ("Omen", (41, 66), "Loud")),
    ]


def test_c19_all_the_faults_of_tables_are_told_at_once_and_each_only_once(tmp_path):
    rows = """
        Table   | Roll | Gives | Amount
        Gaps    | 1    | gold  | lots
                | 2    | Mien  |
                | 4    | Mine  |
        Mine    |      | gold  | 1
        capture |      |       | 5
    """
    found = errors(read(tmp_path, Roll_tables=rows, Earnings=earnings(["win", "Gaps"])))
    assert [cell.split("!")[1] for cell in found] == ["D2", "C3", "C4", "A5", "D6"]


@pytest.mark.parametrize(("faces", "name"), [("10", "High"), ("4", "Low"), ("11", None)])
def test_c19_typed_faces_are_those_of_the_tables_own_die(tmp_path, faces, name):
    club = club_with(
        tmp_path,
        Earnings=earnings(["everyone", "Omen"]),
        Roll_tables="Table | Roll | Name \n Omen | 1-9 | Low \n | 10 | High",
        Dice=f"Turn | Roll | For | Dice \n 1 | omen | | {faces}",
    )
    report = club.run(status=0 if name else 1)
    assert [roll["name"] for roll in report["table_rolls"]] == ([name] if name else [])


def test_c19_faces_typed_after_a_turn_opened_serve_its_closing(tmp_path):
    club = club_with(
        tmp_path,
        Earnings=earnings(["turn", "Luck"], ["win", "Luck"]),
        Roll_tables="Table | Roll | Name \n Luck | 1-99 | Dust \n | 100 | Crown",
        Dice="Turn | Roll | For | Dice \n 1 | Luck | Ann | 7",
    )
    club.run()
    club.add("Dice", "1 | Luck | Ann | 100")
    club.add("Results", "1 | Ann | Eve | Ann")
    report = club.run("--through", 1)
    anns = [roll for roll in report["table_rolls"] if roll["players"] == ["Ann"]]
    assert ([roll["dice"] for roll in anns[:2]], report["problems"]) == ([[7], [100]], [])


def test_c20_a_column_that_becomes_a_tally_or_stops_being_one_changes_no_closed_turn(tmp_path):
    club = club_with(tmp_path)
    club.add("Results", *(f"{turn} | Ann | Eve | Ann | {turn}0" for turn in (1, 2, 3)))
    club.run("--through", 1)
    club.add("Earnings", "Kills | gold | 1")
    assert club.run("--through", 2)["stocks"]["Ann"] == {"gold": 22}
    club.edit(lambda workbook: workbook["Earnings"].delete_rows(3))
    report = club.run("--through", 3)
    assert (report["stocks"]["Ann"], report["problems"]) == ({"gold": 23}, [])

    club.type("Results", "E3", 25)
    assert "Kills 25" in club.call("correct", "--from", 2, "--yes", "--no-mail").output
    assert club.status()["stocks"]["Ann"] == {"gold": 28}


def test_c20_next_season_keeps_the_columns_of_its_tallies(tmp_path):
    club = club_with(tmp_path, Earnings=earnings(["Kills", "gold", 1], ["Painted", "gold", 1]))
    like = Club.from_template(tmp_path / "next.xlsx", "conquest", "--like", club.path)
    assert {"Kills", "Opponent Kills"} <= set(like.rows("Results")[0])
    assert "Painted" in like.rows("Orders")[0]
    assert like.run()["problems"] == []


def test_c8_a_percentage_that_names_what_it_gives_stays_a_percentage(tmp_path):
    typed = ["5% army points", "-2.5 % Army Points", "5 army points"]
    campaign = read(tmp_path, Earnings=earnings(*(["win", "army points", text] for text in typed)))
    assert [str(row.amount) for row in campaign.inputs.of(Earning)] == ["5%", "−2.5%", "5"]


def test_c8_c22_a_percentage_is_never_taken_for_a_whole_number(tmp_path):
    campaign = read(
        tmp_path,
        Earnings=earnings(["win", "gold", 1], ["loss", "gold", "5% gold"]),
        Terrain="Feature | Price \n Mine | 50% gold",
        Adjustments="Turn | Player | Change | Value \n 0 | Ann | add | 10% army points",
    )
    assert set(errors(campaign)) == {"Earnings!C3", "Terrain!B2", "Adjustments!D2"}
