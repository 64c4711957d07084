"""Each fact is worded once, and every reader's sentence comes from that."""

import pkgutil
from importlib import import_module

import pytest

import rules
from rules.dice import Roll
from rules.events import Event, Fact
from rules.inputs import Roster
from sheets_sync import rulesets
from sheets_sync.rulesets.facts import wording_of
from sheets_sync.rulesets.wording import (
    STOP,
    TIMES,
    Reader,
    agreeing,
    doer,
    if_several,
    in_log,
    named_in,
    place,
    roll_told,
    side,
    who,
    whose,
)
from sheets_sync.schema.text import tidy
from tests.rules.play import player

ROSTER = Roster(
    [
        player("Ann", side="North", short_name="A."),
        player("Bob", side="North"),
        player("Eve", side="Eve"),
    ]
)
NAMES = {"C4": "Hive Primus (C4)"}
EVERYONE = Reader(ROSTER, place_name=lambda tile: NAMES.get(tile, tile))
ANN, EVE = EVERYONE._replace(player="Ann"), EVERYONE._replace(player="Eve")
CHAT, LOG = EVERYONE._replace(is_brief=True), Reader(ROSTER, is_log=True)
ROLL = Roll("", (3, 5), typed=2)
WIN = f"{doer('Ann')} beat {who('Eve')}{STOP}"


def kinds_of(kind):
    return {each for subclass in kind.__subclasses__() for each in (subclass, *kinds_of(subclass))}


def test_every_fact_has_a_wording():
    for module in pkgutil.walk_packages(rules.__path__, "rules."):
        import_module(module.name)
    for key in rulesets.TITLES:
        rulesets.load(key)
    facts = {fact for fact in kinds_of(Fact) if fact.__module__.startswith("rules.")}
    assert len(facts) > 50
    assert [fact.__name__ for fact in facts if fact not in wording_of.registry] == []


def test_one_wording_serves_the_log_a_letter_and_a_chat():
    text = f"{who('Ann')} took {place('C4')}{in_log(' (adjacent)')}.{roll_told(ROLL, 7)}"
    roll = "Needed 7+ on 2D6, rolled 8 (3+5)."
    assert LOG.say(text) == f"Ann took C4 (adjacent). {roll} Rolled with table dice."
    assert EVERYONE.say(text) == EVE.say(text) == f"Ann took Hive Primus (C4). {roll}"
    assert ANN.say(text) == f"You took Hive Primus (C4). {roll}"
    assert CHAT.say(text) == "A. took Hive Primus (C4)."


@pytest.mark.parametrize(
    ("text", "to_eve", "to_ann"),
    [
        (f"{who('Bob', 'Eve')} drew.", "You and Bob drew.", "Bob and Eve drew."),
        (f"It fell. {whose('Eve')} go.", "It fell. Your go.", "It fell. Eve's go."),
        (f"So {who('Eve')} {agreeing(['Eve'], 'is', 'are')}.", "So you are.", "So Eve is."),
        (f"{side('Eve')} led {side('North')}.", "You led North.", "Eve led North."),
        (f"Paid{in_log(' 5', 'Eve')}.", "Paid 5.", "Paid."),
    ],
)
def test_a_player_reads_of_themselves_as_you(text, to_eve, to_ann):
    assert (EVE.say(text), ANN.say(text)) == (to_eve, to_ann)


def passage(reader, *texts, rolls=()):
    return reader.passage([Event(1, text, rolls=rolls) for text in texts])


def test_deeds_go_on_from_their_game_and_from_each_other():
    took, missed = f"{doer('Ann')} took {place('C4')}.", f"{doer('Ann', link='but')} missed."
    assert passage(ANN, WIN) == "You beat Eve."
    assert passage(ANN, WIN, took) == "You beat Eve and took Hive Primus (C4)."
    assert passage(EVE, WIN, missed, took) == (
        "Ann beat you but missed. Then Ann took Hive Primus (C4)."
    )
    assert passage(EVE, WIN, f"{doer('Eve', link='but')} hid.") == "Ann beat you, and you hid."
    assert passage(EVE, WIN, missed, f"{doer('Eve')} hid.") == "Ann beat you but missed. You hid."
    assert passage(ANN, WIN, "It rained.") == "You beat Eve. It rained."


def test_deeds_that_read_alike_are_told_as_one_unless_their_dice_are_told():
    took = [
        f"{doer('Bob')} took {place(t)}, {if_several('both', 'it')} open." for t in ("A1", "A2")
    ]
    assert passage(EVERYONE, *took) == "Bob took A1 and A2, both open."
    assert passage(CHAT, *took, rolls=[ROLL]) == "Bob took A1 and A2, both open."
    assert passage(EVERYONE, *took, rolls=[ROLL]) == (
        "Bob took A1, it open. Then Bob took A2, it open."
    )
    assert passage(ANN, *[f"{doer('Ann')} earned 1{TIMES}."] * 3) == "You earned 1 (3 times)."


def test_nothing_that_can_be_typed_is_a_mark():
    assert named_in(tidy(who("Ann"))) == []
    assert ANN.say("{who} {0} %s \\1") == "{who} {0} %s \\1"


@pytest.mark.parametrize(
    "forged", [who("Ann")[:-1], who("Ann")[1:], who(), in_log("x")[:4] + STOP[-1]]
)
def test_a_broken_mark_in_a_record_stops_nothing(forged):
    assert ANN.say(f"It {forged}").startswith("It ")
    assert passage(ANN, WIN, forged).startswith("You beat Eve.")
