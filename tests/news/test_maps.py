import pytest

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.map.picture import lettering
from sheets_sync.news.maps import map_page, map_warning, scene_now, scenes_by_turn
from tests.club import AUDAAN, JOURA, Club

ANN_TAKES_A3 = "1 | Ann | Eve | Ann | A3 | 6 6"


def read(club):
    return Campaign.read(open_book(str(club.path)))


def holders(scene):
    return {tile: look.holder.label for tile, look in scene.tiles.items() if look.holder}


@pytest.mark.parametrize("rules", ["joura", "audaan"])
def test_before_set_up_the_board_is_empty_and_has_its_features(tmp_path, rules):
    campaign = read(Club.from_template(tmp_path / "club.xlsx", rules))
    scene = scene_now(campaign)
    assert (len(scene.tiles), holders(scene), scene.subtitle) == (37, {}, "before set-up")
    assert any("★ Spaceport" in str(cell.value) for cell in map_page(campaign).cells.values())


def test_each_turn_keeps_its_own_map_and_the_last_names_the_winners(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.set("Turns", 2)
    club.add("Results", ANN_TAKES_A3)
    club.run("--through", 2)
    start, first, last = scenes_by_turn(read(club))
    assert [holders(scene)["A3"] for scene in (start, first, last)] == ["Eve", "Ann", "Ann"]
    assert [(c.tile, c.loser.label) for c in first.captures] == [("A3", "Eve")]
    assert (first.subtitle, first.headline, last.captures) == ("after turn 1", "", [])
    assert (last.subtitle, last.headline) == ("the final map", "Victory for North")
    assert [key.text for key in last.legend][:2] == ["North: score 5", "Ann, 3 tiles"]
    assert list(scenes_by_turn(read(club), 1)) == [first, last]


def conquest(settings, board, **tabs):
    return {
        "Settings": f"Setting | Value \n Rules | Conquest \n {settings}",
        "Players": "Player \n Ann \n Eve",
        "Board": f"Tile | Owner | Borders | X | Y \n {board}",
        "Claims": "Take | Where | Cost \n enemy's | anywhere | stake",
        "Results": "Turn | Player | Opponent | Winner",
        **tabs,
    }


def test_icon_on_terrain_chooses_a_features_picture(tmp_path):
    terrain = (
        "Feature | Icon \n Void Port \n Sea Port \n Lair | castle \n Keep | tower \n Mine | badge"
    )
    tabs = conquest("", "", Terrain=terrain)
    tabs["Board"] = "Tile | Features \n A1 | Void Port, Sea Port \n A2 | Lair, Keep, Mine"
    club = Club(tmp_path / "club.xlsx", tabs)
    icons = {name: sign.icon for name, sign in scene_now(read(club)).signs().items()}
    assert icons == {
        "Void Port": "landing pad",
        "Sea Port": "port",
        "Lair": "tower",
        "Keep": "tower",
        "Mine": "MI",
    }
    club.type("Terrain", "B4", "towr")
    assert "Did you mean tower?" in club.call("check").output


def test_a_live_draft_shows_the_picks_so_far_and_whose_pick_it_is(tmp_path):
    tabs = conquest(
        "Drafting | live \n Capitals | yes",
        "A1 \n A2 \n A3 \n A4",
        Dice="""Turn | Roll | For | Dice
            0 | draft order | Ann | 6 6
            0 | draft order | Eve | 1 1""",
        Orders="Turn | Player | Draft picks \n 0 | Ann | A3",
    )
    club = Club(tmp_path / "club.xlsx", tabs)
    club.run()
    scene = scene_now(read(club))
    assert (holders(scene), scene.headline) == ({"A3": "Ann"}, "Eve picks next")
    assert "Eve picks next" in club.text("Map")
    club.run("--through", 0)
    (start,) = scenes_by_turn(read(club))
    assert (len(holders(start)), start.tiles["A3"].features) == (4, ("Capital",))


def test_banners_show_their_march_and_their_battle(tmp_path):
    tabs = conquest(
        "Pairings | banners",
        "A1 | Ann \n A2 | Eve",
        Orders="Turn | Player | Move to \n 0 | Ann | A2",
    )
    club = Club(tmp_path / "club.xlsx", tabs)
    club.run()
    scene = scene_now(read(club))
    banners = [(b.holder.label, b.number, b.tile, b.came_from) for b in scene.banners]
    assert banners == [("Ann", 1, "A2", "A1"), ("Eve", 1, "A2", None)]
    assert [(stake.tile, stake.is_battle) for stake in scene.stakes] == [("A2", True)]
    assert "BATTLE: Ann v Eve" in club.text("Map")


def test_a_stake_that_players_name_themselves_is_marked_until_it_is_settled(tmp_path):
    results = "Turn | Player | Opponent | Winner | Stake \n 1 | Ann | Eve | Ann | A2"
    club = Club(tmp_path / "club.xlsx", conquest("", "A1 | Ann \n A2 | Eve", Results=results))
    club.run("--through", 0)
    assert [stake.tile for stake in scene_now(read(club)).stakes] == ["A2"]
    club.run("--through", 1)
    scene = scene_now(read(club))
    assert (scene.stakes, [capture.tile for capture in scene.captures]) == ([], ["A2"])


def test_a_stake_that_the_winner_passes_on_is_not_drawn(tmp_path):
    results = "Turn | Player | Opponent | Winner | Stake \n 1 | Ann | Eve | Ann | pass"
    tabs = conquest("Without a stake | choose", "A1 | Ann \n A2 | Eve", Results=results)
    club = Club(tmp_path / "club.xlsx", tabs)
    club.run("--through", 0)
    assert club.call("export", tmp_path / "map.png").exit_code == 0
    assert scene_now(read(club)).stakes == []


@pytest.mark.parametrize(
    ("board", "form", "positions"),
    [
        ("Ash | Ann | Bay | 0 | 5 \n Bay | Eve", "territories", {"Ash": (0, 5)}),
        ("Ash | Ann \n Bay | Eve", "list", {}),
    ],
)
def test_named_territories_are_a_map_if_they_have_borders(tmp_path, board, form, positions):
    scene = scene_now(read(Club(tmp_path / "club.xlsx", conquest("Map | territories", board))))
    assert (scene.form, scene.positions) == (form, positions)


@pytest.mark.parametrize("map_kind", ["hexes", "territories"])
@pytest.mark.parametrize("board", ["", "A1 | Nobody | Nowhere | x", "Ash \n Ash \n A1 | | A1"])
def test_what_is_sound_of_a_faulty_board_is_drawn(tmp_path, map_kind, board):
    club = Club(tmp_path / "club.xlsx", conquest(f"Map | {map_kind}", board))
    club.call("run", "--no-mail")
    assert club.call("export", tmp_path / "map.png").exit_code == 0


def test_a_short_name_is_the_label(tmp_path):
    players = "Player | Side | Short name \n Ann | N | Annie \n Bob | N \n Eve | S \n Fay | S"
    scene = scene_now(read(Club(tmp_path / "club.xlsx", JOURA | {"Players": players})))
    assert (holders(scene)["A1"], holders(scene)["B1"]) == ("Annie", "Bob")


def test_a_runners_last_move_begins_where_they_stood(tmp_path):
    club = Club(tmp_path / "club.xlsx", AUDAAN)
    club.add("Results", "1 | Ann | Bob | Ann")
    club.add("Orders", "1 | Ann | 15")
    club.run("--through", 1)
    moves = {runner.initials: runner.last_move for runner in scene_now(read(club)).runners}
    assert (moves["AN"], moves["EV"]) == ((5, 15), ())


def test_a_short_name_in_latin_letters_is_a_remedy_for_a_missing_font(tmp_path, monkeypatch):
    monkeypatch.setattr(lettering, "_can_draw", str.isascii)
    players = "Player | Side | Short name \n Ann | N \n Bob | N \n Eve | S \n Fay | S \n 王 | S"
    club = Club(tmp_path / "club.xlsx", JOURA | {"Players": players})
    assert 'no font for "王"' in map_warning(read(club))
    club.type("Players", "C6", "Wang")
    assert map_warning(read(club)) is None
