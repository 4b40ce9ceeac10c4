import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from humlens.errors import UsageError
from humlens.music.tonality.names import KEYS, WHEEL, parse_key, read_key
from humlens.text import clock

SPELLINGS = {
    "A minor": ["Am", "a minor", "8A", "1m", "08a", " AMIN ", "A:min", "8A - Am", "Am/1m", "A minor (8A)", "Ａｍ"],
    "A# major": ["Bb", "bb", "A#", "B♭ major", "b-flat major", "A sharp Maj", "6B", "11d"],
    "A# minor": ["Bbm", "a♯m", "3A"],
    "B minor": ["bm", "Cbm", "10A"],
    "G# major": ["Ab", "4B"],
    "C major": ["C", "B#", "8B", "1d"],
    "G# minor": ["1A", "6m"],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_mean_the_same(name):
    assert {str(parse_key(text)) for text in SPELLINGS[name]} == {name}


@pytest.mark.parametrize("text", ["", "H", "13A", "0B", "8", "A dorian", "8A - C", "o", "Am?"])
def test_other_text_is_refused(text):
    with pytest.raises(UsageError, match="not a key"):
        parse_key(text)


def test_every_notation_reads_back():
    for key in KEYS:
        assert {parse_key(text) for text in (str(key), key.short, key.camelot, key.open_key)} == {key}


def test_compatible_keys_are_neighbours_on_the_wheel():
    for place, key in enumerate(WHEEL):
        assert set(key.compatible) == {key, WHEEL[place - 2], WHEEL[(place + 2) % 24], WHEEL[place ^ 1]}


@given(st.text())
def test_any_text_is_a_key_or_none(text):
    assert read_key(text) in (*KEYS, None)


def test_clock():
    assert [clock(59.96, 1), clock(187), clock(3787.5, 2)] == ["1:00.0", "3:07", "1:03:07.50"]


def test_the_field_needs_no_numpy():
    script = "import sys, humlens.search.fields.scalars; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
