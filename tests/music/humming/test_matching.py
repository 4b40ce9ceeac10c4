import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from singing import RATE, changed, compose, sing, stored

from humlens.errors import UsageError
from humlens.music.humming.intervals import match_pattern
from humlens.music.humming.matching import match
from humlens.music.humming.pitch import FRAME_RATE, from_tune, track
from humlens.music.humming.repertoire import Repertoire
from humlens.music.humming.typed import parse
from humlens.music.notes import note_name

TUNES = [compose(seed) for seed in range(150)]
EVERY = np.arange(len(TUNES))


@pytest.fixture(scope="module")
def repertoire():
    return Repertoire([stored(notes).tobytes() for notes in TUNES])


def first(matches):
    best = matches.scores.argmax()
    return matches.tunes[best], matches.confident[best], matches.passages(matches.tunes[best])[0]


@pytest.mark.parametrize(("number", "harmonics"), [(38, 8), (50.3, 5), (69, 5), (88.6, 1), (100, 1), (105.5, 1)])
def test_pitch_from_a_bass_to_a_whistle(number, harmonics):
    heard = track(sing(np.array([[0.5, 1.5, number]]), harmonics=harmonics, noise=0.02)).semitones
    assert np.isnan(heard[: FRAME_RATE // 2 - 2]).all()
    assert abs(heard[FRAME_RATE // 2 + 2 : FRAME_RATE + 12] - number).max() < 0.35


@settings(max_examples=25)
@given(st.integers(0, 149), st.integers(0, 60), st.floats(-14, 14), st.floats(-1.2, 1.2), st.floats(-1, 1))
def test_any_part_in_any_key_and_tempo(repertoire, number, offset, semitones, doublings, drift):
    part = TUNES[number][offset : offset + 18]
    hum = sing(changed(part, semitones, 2**doublings, start=0.4), drift=drift)
    found, confident, passage = first(match(repertoire, EVERY, track(hum)))
    assert (found, confident) == (number, True)
    assert abs(passage.start - part[0, 0] - (passage.query_start - 0.4) / 2**doublings) < 0.8
    assert abs((passage.semitones - semitones - drift + 6) % 12 - 6) < 1


def test_a_whistle_with_a_wrong_note_and_octave_slips(repertoire):
    part = changed(TUNES[7][20:40], 24)
    part[5, 2] += 3
    part[11:14, 2] -= 12
    assert first(match(repertoire, EVERY, track(sing(part, harmonics=1))))[:2] == (7, True)


@pytest.mark.parametrize("among", [EVERY, EVERY[:1], EVERY[:0]], ids=len)
def test_unknown_tunes_and_drones_are_seldom_claimed(repertoire, among):
    unknown = [compose(seed)[:18] for seed in range(500, 515)] + [np.array([[0, 8, 60.0]])]
    claimed = [match(repertoire, among, from_tune(stored(notes))).confident.any() for notes in unknown]
    assert np.mean(claimed) <= 0.15
    assert not claimed[-1]


def test_many_versions_of_one_tune_are_all_claimed():
    versions = Repertoire([stored(changed(TUNES[0], key % 12)).tobytes() for key in range(60)])
    assert match(versions, np.arange(60), track(sing(TUNES[0][:18]))).confident.sum() == 60


def test_the_shortlist_keeps_the_exhaustive_answer(repertoire):
    hum = track(sing(changed(TUNES[3][30:48], -5, 1.2), drift=1))
    (short, _, one), (full, _, other) = (first(match(repertoire, EVERY, hum, exhaustive=way)) for way in (False, True))
    assert short == full == 3
    assert one.start == other.start


def test_times_survive_long_interludes():
    late = np.vstack([TUNES[1], changed(TUNES[2], start=9000)])
    matches = match(Repertoire([stored(late).tobytes()]), EVERY[:1], from_tune(stored(changed(TUNES[2][10:28]))))
    assert first(matches)[2].start == pytest.approx(9000 + TUNES[2][10, 0], abs=0.3)


@pytest.mark.parametrize(
    "samples",
    [np.zeros(0), np.zeros(5 * RATE), np.random.default_rng(0).normal(0, 0.2, 5 * RATE), sing(TUNES[0])[: RATE // 10]],
    ids=["nothing", "silence", "noise", "a tenth of a second"],
)
def test_no_tune_is_said_so(repertoire, samples):
    with pytest.raises(UsageError, match="No tune can be heard"):
        match(repertoire, EVERY, track(samples))


@pytest.mark.parametrize(
    "text",
    [
        "c e g bb c",
        "C4, E4, G4, Bb4, C5",
        "CEGBbC",
        "do mi sol sib do",
        "D F♯ A C D",
        "60 64 67 70 72",
        "\ufeffC-E-G-A#-C\r\n",
    ],
)
def test_spellings_of_notes(text):
    assert np.array_equal(parse(text).allowed, parse("C E G Bb C").allowed)


@pytest.mark.parametrize("text", ["uudr", "* U U D S", "up, up, down, same", "↑↑↓→"])
def test_spellings_of_a_contour(text):
    assert np.array_equal(parse(text).allowed, parse("*UUDR").allowed)


@pytest.mark.parametrize(
    ("text", "message"),
    [("C D X E", "'X' is not a note"), ("C D", "from 4"), ("", "from 4"), ("C " * 9999, "200 notes")],
)
def test_mistyped_notes(text, message):
    with pytest.raises(UsageError, match=message):
        parse(text)


@given(st.text("abcdehrsuABGHU#*♭ ,0169²\0", max_size=12))
def test_any_text_is_notes_or_a_usage_error(text):
    try:
        assert parse(text).allowed.any(axis=1).all()
    except UsageError as error:
        assert "Type notes" in str(error)


@pytest.mark.parametrize("slip", ["none", "wrong", "missing", "extra"])
def test_typed_notes_with_a_slip(repertoire, slip):
    numbers = [int(number) + 3 for number in TUNES[9][25:43, 2]]
    numbers[8:9] = {"none": numbers[8:9], "wrong": [numbers[8] + 1], "missing": [], "extra": [numbers[8], 61]}[slip]
    found, confident, passage = first(match_pattern(repertoire, EVERY, parse(" ".join(map(note_name, numbers)))))
    assert (found, confident, passage.start) == (9, True, TUNES[9][25, 0])


def test_a_contour_is_claimed_only_when_long_enough(repertoire):
    contour = "".join("RUD"[int(sign)] for sign in np.sign(np.diff(TUNES[4][10:36, 2])))
    assert first(match_pattern(repertoire, EVERY, parse(contour)))[:2] == (4, True)
    assert not match_pattern(repertoire, EVERY, parse(contour[:6])).confident.any()
