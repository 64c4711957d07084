import random
from collections import Counter, defaultdict
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.territory.pairing_search import Search, most_games


def club(reds, blues, games, seed=0, wishes=0):
    """A search with a random order, past and map. A player's side is their first letter."""
    chance = random.Random(seed)
    red, blue = [f"R{n}" for n in range(reds)], [f"B{n}" for n in range(blues)]
    order = chance.sample(red + blue, reds + blues)
    played = Counter()
    for _ in range(3 * len(order)):
        one, other = chance.choice(red), chance.choice(blue)
        played.update([(one, other), (other, one)])
    return Search(
        order=order,
        sides={player: player[0] for player in order},
        games_each=games,
        wishes={player: chance.choices(order, k=chance.randint(0, wishes)) for player in order},
        games_short={player: chance.randrange(3) for player in order},
        played=played,
        in_reach={"R": set(blue[::2]), "B": set(red[::2])},
    )


def legal_challenges(search, made):
    """J4 read plainly, with none of the job's preferences: (challenger, defender, entry)."""
    games = Counter(player for challenge in made for player in challenge[:2])
    place = search.order.index(made[-1][0]) + 1 if made else 0
    free = [p for p in search.order[place:] + search.order[:place] if games[p] < search.games_each]
    opponents = [player for player in free if player[0] != free[0][0]]
    served = {entry for challenger, _, entry in made if [challenger] == free[:1]}
    for entry, wish in enumerate(search.wishes[free[0]] if free else ()):
        if wish in opponents and entry not in served:
            return [(free[0], wish, entry)]
    return [(free[0], opponent, None) for opponent in opponents]


def rematches(made):
    """Games between two players beyond the first, or beyond those that they asked for."""
    met = Counter(frozenset(challenge[:2]) for challenge in made)
    asked = Counter(frozenset(challenge[:2]) for challenge in made if challenge[2] is not None)
    return sum(games - max(1, asked[pair]) for pair, games in met.items())


def fewest_rematches(search):
    @cache
    def after(earlier, latest):
        made = (*earlier, *latest)
        in_any_order = tuple(sorted(made, key=str))
        results = (after(in_any_order, (choice,)) for choice in legal_challenges(search, made))
        return min(results, default=rematches(made))

    return after((), ())


seeds = st.integers(0, 10**6)


@given(st.builds(club, *[st.integers(1, 12)] * 2, st.integers(1, 4), seeds, st.integers(0, 4)))
def test_j4_pairings_are_legal_and_complete_for_any_sides(search):
    made = search.run()
    for number, challenge in enumerate(made):
        assert challenge in legal_challenges(search, made[:number])
    assert legal_challenges(search, made) == []


@pytest.mark.parametrize(
    "size",
    [(1, 3, 3), (2, 2, 2), (2, 2, 4), (2, 3, 3), (2, 4, 3), (3, 3, 2), (3, 3, 3), (3, 4, 2)],
    ids=str,
)
@settings(max_examples=20)
@given(seed=seeds, wishes=st.integers(0, 3))
def test_j4_no_legal_pairings_have_fewer_rematches(size, seed, wishes):
    search = club(*size, seed, wishes)
    assert rematches(search.run()) == fewest_rematches(search)


@pytest.mark.parametrize(
    "size",
    [(4, 4, 2), (4, 4, 4), (8, 8, 7), (12, 12, 10), (3, 5, 4), (5, 7, 6), (8, 9, 8)],
    ids=str,
)
def test_j4_with_enough_opponents_there_is_no_rematch(size):
    assert [rematches(club(*size, seed).run()) for seed in range(12)] == [0] * 12


@pytest.mark.parametrize(
    ("reds", "blues", "games", "unavoidable"),
    [(240, 240, 2, 0), (240, 240, 20, 0), (200, 300, 3, 0), (499, 1, 20, 0), (3, 3, 20, 51)],
)
def test_j4_the_largest_campaigns_are_paired(reds, blues, games, unavoidable):
    made = club(reds, blues, games).run()
    assert (len(made), rematches(made)) == (min(reds, blues) * games, unavoidable)


def test_j4_long_wish_lists_are_paired():
    made = club(100, 100, 20, wishes=1000).run()
    assert set(Counter(player for challenge in made for player in challenge[:2]).values()) == {20}


def test_a_matching_hands_a_game_along_to_make_room():
    limits = {"Ann": {"Eve": 1, "Fay": 1}, "Bob": {"Eve": 2, "Fay": 0}}
    assert most_games({"Ann": 1, "Bob": 2, "Eve": 1, "Fay": 2}, limits) == 2


def many_sides(sizes, games):
    order = [
        f"{side}{n}" for side, size in zip("ABCDEFGH", sizes, strict=False) for n in range(size)
    ]
    random.Random(games).shuffle(order)
    return Search(
        order=order,
        sides={player: player[0] for player in order},
        games_each=games,
        wishes={},
        games_short={},
        played={},
        in_reach=defaultdict(set),
    )


@given(st.lists(st.integers(1, 4), min_size=2, max_size=6), st.integers(1, 3))
def test_c6_many_sides_get_every_game_that_there_is_room_for(sizes, games):
    made = many_sides(sizes, games).run()
    assert all(one[0] != other[0] for one, other, _ in made)
    assert max(Counter(player for each in made for player in each[:2]).values()) <= games
    assert len(made) == min(sum(sizes) * games // 2, (sum(sizes) - max(sizes)) * games)


@pytest.mark.parametrize(("players", "games"), [(3, 2), (5, 2), (6, 3), (8, 2), (8, 7)])
def test_c6_players_who_are_each_a_side_need_no_rematch(players, games):
    assert rematches(many_sides([1] * players, games).run()) == 0
