import hashlib
from collections import Counter, deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Dice, Roll, closing_key, key_hash, roll_off, rolled
from rules.joura.conquest import ConquestAttempt
from tests.rules.joura.positions import before_setup, draw, position, win
from tests.rules.play import saying, table_roll

FRONT = "Eve Ann Eve Fay Bob Fay"
keys = st.text("abcdef", min_size=1, max_size=6)


def chi_squared(counts, outcomes):
    expected = counts.total() / outcomes
    return sum((count - expected) ** 2 / expected for count in counts.values())


def first_rolls(campaign):
    return {c.player: c.dice for c in campaign.outcomes(ConquestAttempt) if not c.counter}


def test_d1_two_dice_are_uniform_and_independent_across_purposes():
    counts = Counter(Dice(b"key").roll("test", n, count=2).faces for n in range(7200))
    assert set(counts) == {(one, other) for one in range(1, 7) for other in range(1, 7)}
    assert chi_squared(counts, 36) < 66.6  # fair dice exceed this once in a thousand tries


def test_d1_a_die_of_any_size_is_uniform_across_keys():
    dice = (Dice(closing_key(b"secret", "salt", turn)) for turn in range(7200))
    counts = Counter(each.roll("apocalypse", sides=36).total for each in dice)
    assert set(counts) == set(range(1, 37))
    assert chi_squared(counts, 36) < 66.6


def test_d1_a_key_always_gives_the_same_dice():
    """Published campaigns stay verifiable only while this holds."""
    assert Dice(b"key").roll(1, "conquest", "Ann", count=6).faces == (5, 4, 1, 1, 6, 3)


@given(keys, st.sampled_from(["A1", "A3"]))
def test_d1_a_roll_ignores_row_order_present_name_target_and_other_games(key, target):
    plain = position(FRONT, key=key).close(win("Ann", "Eve"), win("Bob", "Fay"))
    changed = position(FRONT, key=key).edit("Ann", name="Annette")
    changed.close(draw("Bob", "Eve"), win("Bob", "Fay"), win("Ann", "Eve", targets=(target,)))
    assert first_rolls(changed) == first_rolls(plain)


def test_d1_a_rematch_has_dice_of_its_own():
    campaign = position("Eve Ann Eve").close(win("Ann", "Eve"), win("Ann", "Eve", game=2))
    first, second = (e.rolls[0] for e in campaign.events if isinstance(e.outcome, ConquestAttempt))
    assert first.purpose != second.purpose


def test_d2_table_dice_come_first_and_the_job_rolls_the_rest():
    dice, table = Dice(b"key"), deque([6, 5, 4])
    assert str(dice.roll("one", count=2, table=table)) == "6+5 (table dice)"
    mixed = dice.roll("two", count=2, table=table)
    assert (mixed.faces, mixed.typed) == ((4, dice.roll("two", count=2).faces[1]), 1)


def test_d2_with_table_dice_off_typed_faces_are_errors():
    rows = win("Ann", "Eve", 6, 6), table_roll("counter", "Eve", 6, 6)
    errors = position(FRONT, table_dice=False).errors(*rows)
    assert saying("Table dice", errors) == [("error", 1, "dice"), ("error", 2, "dice")]


def test_d2_a_turn_that_closed_when_they_were_ignored_closes_again_as_it_did():
    typed = position(FRONT, table_dice=False).close(win("Ann", "Eve", 6, 6), revision=1)
    assert typed.log == position(FRONT).close(win("Ann", "Eve")).log


def test_d2_dice_that_no_roll_calls_for_get_a_warning():
    campaign = position(FRONT).close(win("Ann", "Fay", 3, 3), table_roll("counter", "Eve", 2, 5))
    assert saying("these dice: 2 5", campaign.problems) == [("warning", 2, "dice")]
    campaign = position("Ann . Eve").close(win("Ann", "Eve", 3, 3))
    assert saying("there was no roll", campaign.problems) == [("warning", 1, "dice")]


def test_d2_a_correction_does_not_call_the_issued_orders_dice_unused():
    dice = table_roll("challenge order", "Ann", 6, 6), table_roll("challenge order", "Eve", 1, 2)
    first = before_setup("Ann Eve", "Ann Eve").close(*dice)
    again = before_setup("Ann Eve", "Ann Eve").close(
        *dice, issued=[e for e in first.events if e.turn]
    )
    assert (again.state, again.problems) == (first.state, [])


def loaded(**faces):
    return lambda player, attempt: Roll("test", (faces[player][attempt - 1],))


def test_d3_the_tied_roll_again_among_themselves_only():
    roll = loaded(Ann=[3, 2], Bob=[5], Cat=[3, 6], Dan=[1, 4, 1], Eve=[1, 4, 6])
    order = roll_off(["Ann", "Bob", "Cat", "Dan", "Eve"], roll)
    assert list(order) == ["Bob", "Cat", "Ann", "Eve", "Dan"]
    assert rolled(order["Cat"]) == "3, a tie, then 6"


def test_d3_nobody_rolls_off_alone():
    assert roll_off(["Ann"], loaded()) == {"Ann": ()}


def test_d3_any_number_of_typed_ties_is_settled():
    roll = loaded(Ann=[3] * 3000 + [1], Bob=[3] * 3000 + [2])
    assert list(roll_off(["Ann", "Bob"], roll)) == ["Bob", "Ann"]


def test_d4_the_hash_is_of_the_keys_hex_text():
    assert key_hash(b"\x0a\xff") == hashlib.sha256(b"0aff").hexdigest()


@pytest.mark.parametrize("other", [(b"t", "salt", 1), (b"s", "pepper", 1), (b"s", "salt", 2)])
def test_d4_a_key_depends_on_the_secret_the_salt_and_the_turn(other):
    assert closing_key(b"s", "salt", 1) != closing_key(*other)


def test_d4_a_changed_face_does_not_follow_from_the_key():
    roll = Dice(b"key").roll("test", count=2, table=deque([6]))
    assert Dice(b"key").made(roll)
    assert not Dice(b"key").made(roll._replace(faces=(6, roll.faces[1] % 6 + 1)))
