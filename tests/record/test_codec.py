import base64
import random
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheets_sync.base.errors import Unusable
from sheets_sync.record import codec
from sheets_sync.record.codec import Record, decode
from sheets_sync.record.entries import Override, Postponement

SECRET = b"secret"


def record_of(*texts):
    record = Record()
    for text in texts:
        record = record.with_entry(Postponement(turn=1, at=0, text=text))
    return record.signed(SECRET)


SOUND = record_of("one", "two")


@given(st.lists(st.text(), min_size=1, max_size=3))
def test_a_record_comes_back_as_it_was_written(texts):
    record = record_of(*texts)
    assert decode(record.lines()) == record


def test_a_long_entry_is_cut_into_plain_cells():
    record = record_of(random.Random(1).randbytes(100_000).hex())
    lines = record.lines()
    assert len(lines) > 5
    assert all(len(line) < 32_767 and line.isascii() and line[0].isalpha() for line in lines)
    assert decode(lines) == record


def test_an_empty_record_needs_no_signature():
    assert decode(Record().lines()) == Record()


def test_another_secret_is_told_from_an_edit():
    edited = SOUND.with_entry(Override(turn=1, at=0, text=""))
    assert (edited.knows_secret(SECRET), edited.is_signed_by(SECRET)) == (True, False)
    assert (SOUND.knows_secret(b"other"), SOUND.is_signed_by(SECRET)) == (False, True)


def test_the_same_entry_made_twice_gives_two_digests():
    assert record_of("same").digest != record_of("same").digest


def test_the_entries_before_the_damage_are_kept():
    record = decode([*SOUND.lines()[:-1], "entry:rubbish"])
    assert (record.entries, record.damage) == (SOUND.entries[:1], "entry 2 cannot be read")


def test_an_entry_is_unpacked_only_so_far(monkeypatch):
    monkeypatch.setattr(codec, "_LARGEST_RECORD", 1000)
    assert "cannot be read" in decode(record_of(" " * 2000).lines()).damage


def test_a_newer_format_is_refused_whatever_follows():
    with pytest.raises(Unusable, match="upgrade"):
        decode(["format:4", "who knows"])


PACKED = st.binary().map(lambda data: base64.b64encode(zlib.compress(data)).decode())
LABELLED = st.builds("{}:{}".format, st.sampled_from(["seal", "entry", "more"]), st.text() | PACKED)


@given(st.lists(LABELLED | st.text() | st.floats() | st.sampled_from(SOUND.lines())))
def test_no_lines_pass_for_a_signed_record_but_the_signed_ones(lines):
    record = decode(lines)
    assert record.damage or record == SOUND


@given(st.integers(1, 3), st.integers(0, 200), st.characters(exclude_categories=["Z", "C"]))
def test_any_changed_character_is_noticed(line, place, character):
    lines = SOUND.lines()
    place %= len(lines[line])
    lines[line] = lines[line][:place] + character + lines[line][place + 1 :]
    record = decode(lines)
    is_trusted = record.knows_secret(SECRET) and record.is_signed_by(SECRET) and not record.damage
    assert is_trusted == (lines == SOUND.lines())
