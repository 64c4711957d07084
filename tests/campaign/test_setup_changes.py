"""How changes to Players are put to everyone."""


def changes_in(club):
    return club.campaign.history.closings[-1].entry.changes


def test_a_rename_a_leaver_and_a_new_side_name_are_told_in_words_and_a_joiner_not_twice(joura):
    joura.run()
    for cell, value in {"A2": "Annabel", "D2": "Ann", "E3": 1, "B4": "Sud", "B5": "Sud"}.items():
        joura.type("Players", cell, value)
    joura.add("Players", "Zed | North")
    joura.run("--through", 1)
    assert changes_in(joura) == [
        "Ann is now called Annabel.",
        "Bob's last turn is turn 1.",
        "The side South is now called Sud.",
    ]


def test_a_player_who_is_their_own_side_is_renamed_once(make_club):
    club = make_club(
        Settings="Setting | Value \n Rules | Conquest",
        Claims="Take | Where | Cost \n loser's | adjacent | stake",
        Players="Player | Aliases \n Ann \n Bob",
        Board="Tile \n A1 \n A2",
    )
    club.run()
    club.type("Players", "A2", "Annabel")
    club.type("Players", "B2", "Ann")
    club.run("--through", 1)
    assert changes_in(club) == ["Ann is now called Annabel."]


def test_a_changed_row_of_earnings_is_told_as_the_rules_tab_has_it(make_club):
    club = make_club(
        Settings="Setting | Value \n Rules | Conquest",
        Claims="Take | Where \n open | adjacent",
        Earnings="For | Gives | Amount \n win | claims | 1 \n loss | credits | 5",
        Players="Player \n Ann \n Bob",
        Board="Tile \n A1 \n A2 \n A3",
    )
    club.run()
    club.add("Earnings", "win | credits | 20")
    club.run("--through", 1)
    assert changes_in(club) == [
        "No longer a rule – Win a game: 1 claim.",
        "New rule – Win a game: 1 claim and 20 credits.",
    ]
    assert "New rule – Win a game" in club.call("news").output
    club.add("Earnings", "draw | credits | 0")
    club.run("--through", 2)
    assert changes_in(club) == ["Earnings changed, but the Rules tab reads as it did."]
