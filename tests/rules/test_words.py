import pytest

from rules.words import counted, is_near_miss, listed, ordinal, signed, some


def test_nouns_agree_with_their_numbers():
    assert [counted(n, "tile") for n in range(3)] == ["0 tiles", "1 tile", "2 tiles"]
    assert [some(n, "tile") for n in range(3)] == ["no tiles", "1 tile", "2 tiles"]


def test_a_long_list_is_cut_short_but_never_by_just_one():
    assert [listed("ABCDE"[:n], most=2) for n in range(5)] == [
        "",
        "A",
        "A and B",
        "A, B and C",
        "A, B and 2 more",
    ]


def test_ordinals_and_signs():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 22, 113))) == "1st 2nd 3rd 4th 11th 22nd 113th"
    assert (signed(-2), signed(0)) == ("−2", "+0")


@pytest.mark.parametrize(
    "pair",
    ["credits credtis", "Imperium imperum", "gold gld", "gold golds", "score store", "Orks Orcs"],
)
def test_a_near_miss_is_one_slip_away(pair):
    one, other = pair.split()
    assert is_near_miss(one, other)
    assert is_near_miss(other, one)


@pytest.mark.parametrize(
    "pair",
    [
        "wood/food",
        "ore/orb",
        "gold/Gold",
        "gold/glory",
        "credits/cerdtis",
        "Team A/Team B",
        "TeamA/TeamB",
        "Team 1/Team 12",
        "Legion IV/Legion VI",
    ],
)
def test_other_words_and_numbered_names_are_no_near_misses(pair):
    assert not is_near_miss(*pair.split("/"))
