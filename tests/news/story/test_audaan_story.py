from sheets_sync.news.story import story_of


def texts(happenings):
    return [happening.text for happening in happenings]


def test_games_moves_push_backs_and_purchases_are_told(audaan):
    audaan.play(1, "Ann | Outsider Joe | Ann", "Bob | Eve | Bob")
    audaan.add("Orders", "1 | Ann | 15", "1 | Bob | stay | | | 2 | A sword", "2 | Eve | | Ann")
    audaan.run("--through", 2)
    first, second = (story_of(audaan.campaign, turn) for turn in (1, 2))
    assert texts(first.public_happenings) == [
        "Ann beat Outsider Joe.",
        "Bob beat Eve.",
        "Ann moved 1 edge to corner 15.",
        "Bob spent 2 XP on A sword.",
    ]
    own = [each.to_player["Eve"] for each in first.happenings if "Eve" in each.to_player]
    assert own == [
        "Bob beat you.",
        "You earned 1 XP for 1 game and no wins against members.",
        "You had 1 movement point from 1 game, and stayed on corner 35.",
        "You stopped on corner 35 with 1 point left: the step to 36 cost 2.",
    ]
    assert second.happenings[0].to_player == {"Ann": "No game of yours was reported."}
    assert second.public_happenings[0].to_player == {
        "Ann": "You had no game, so Eve pushed you back to corner 5.",
        "Eve": "Ann had no game, so you pushed them back to corner 5.",
    }


def test_an_arrival_a_contest_and_the_winners_make_headlines(make_club):
    moves = "Turn | Player | Change | Value \n 1 | Ann | move to | 41 \n 1 | Bob | move to | 41"
    club = make_club("audaan", Adjustments=moves)
    club.set("Turns", 2)
    club.play(2, "Ann | Bob | Bob")
    club.run("--through", 2)
    first, last = (story_of(club.campaign, turn) for turn in (1, 2))
    assert texts(first.headlines) == [
        "Ann and Bob reached the spaceport!",
        "Ann and Bob contest corner 41 of the spaceport: whoever loses their game is pushed off.",
    ]
    assert first.standings[0].text == "On the spaceport: Ann, Bob"
    assert [headline.to_player["Bob"] for headline in last.headlines] == [
        "You and Ann reached the spaceport and won the campaign!",
        "You won the contest for corner 41, and drove Ann back to corner 40.",
    ]
