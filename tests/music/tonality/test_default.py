import subprocess
import tracemalloc

import numpy as np
import pytest
from harness import program
from hypothesis import given, settings
from hypothesis import strategies as st
from pieces import RATE, beat, piece

from humlens import music
from humlens.errors import UsageError
from humlens.music.tonality import KEYS, chromagram, labelled_clips
from humlens.music.tonality.methods import key_of_blocks


def keys_in(found):
    return [span.key and span.key.short for span in found.timeline]


def test_all_keys_are_found_with_like_confidence():
    found = [music.key(piece(key), RATE) for key in KEYS]
    assert [each.key for each in found] == list(KEYS)
    assert all(each.confidence > 0.6 and each.runner_up not in (each.key, None) for each in found)
    assert np.ptp([each.confidence for each in found[12:]]) < 0.15


@settings(max_examples=15)
@given(st.sampled_from(KEYS), st.floats(-45, 45), st.floats(-60, 10))
def test_tuning_is_measured_and_neither_it_nor_the_level_matters(key, cents, decibels):
    found = music.key(piece(key, a4=440 * 2 ** (cents / 1200)) * 10 ** (decibels / 20), RATE)
    assert found.key == key
    assert found.tuning_cents == pytest.approx(cents, abs=3)


def test_a_tuning_that_wavers_round_a_quarter_tone_is_no_modulation():
    samples = np.concatenate([piece("C", 60, 440 * 2 ** (cents / 1200)) for cents in (43, 54, 43)])
    assert keys_in(music.key(samples, RATE)) == ["C"]


def test_little_sound_gives_little_confidence():
    assert music.key(piece("Dm", 2), RATE).confidence < music.key(piece("Dm", 30), RATE).confidence


@pytest.mark.parametrize("keys", [("C", "G"), ("C", "C#"), ("Am", "A"), ("Em", "Gm", "Em"), ("F", "Dm", "B")])
def test_modulations_are_placed(keys):
    found = music.key(np.concatenate([piece(key, 32) for key in keys]), RATE)
    assert keys_in(found) == list(keys)
    assert [span.end for span in found.timeline] == pytest.approx(32 * np.arange(1, len(keys) + 1), abs=3)


def test_tracks_of_a_mix_keep_their_own_tunings_and_pauses_have_no_key():
    tracks = [piece("Am", 60, 431), np.zeros(8 * RATE), piece("D", 40, 448), beat(40), piece("Am", 40)]
    found = music.key(np.concatenate(tracks), RATE)
    assert keys_in(found) == ["Am", None, "D", None, "Am"]
    assert str(found) == "A minor"
    assert found.confidence < 0.75  # it is wrong for part of the mix
    assert [span.start for span in found.timeline[1:]] == [span.end for span in found.timeline[:-1]]


def test_a_long_mix_is_streamed():
    minutes = [piece(key, 60) for key in ("Gm", "E")]
    key_of_blocks(minutes)
    tracemalloc.start()
    found = key_of_blocks(minutes[i // 10 % 2] for i in range(60))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert keys_in(found) == ["Gm", "E"] * 3
    assert found.timeline[-1].end == 3600
    assert peak < 60 * minutes[0].nbytes / 8


@settings(max_examples=10)
@given(st.integers(1000, 400_000))
def test_the_size_of_the_blocks_does_not_matter(size):
    samples = piece("F#", 23.3)
    parts = chromagram(samples[i : i + size] for i in range(0, len(samples), size))
    assert np.array_equal(parts.chroma, chromagram([samples]).chroma)
    assert parts.seconds == pytest.approx(23.3)


NOISE = np.random.default_rng(1).normal(0, 0.1, 12 * RATE)
KEYLESS = {
    "nothing": np.zeros(0),
    "one sample": np.ones(1),
    "silence": np.zeros(10 * RATE),
    "offset": np.full(10 * RATE, 0.5),
    "not numbers": np.full(RATE, np.nan),
    "white noise": NOISE,
    "a burst": NOISE[:RATE],
    "rumble": np.cumsum(NOISE) / 100,
    "drums": beat(),
}


@pytest.mark.parametrize("name", KEYLESS)
def test_no_key(name):
    assert music.key(KEYLESS[name], RATE) is None


def test_speech_has_no_key(tmp_path):
    text = "Turn left at the second bridge, and ask the baker whether the ferry still runs on Sundays. " * 3
    subprocess.run([program("espeak-ng"), "-ven-gb-scotland", "-w", tmp_path / "talk.wav", text], check=True)
    assert music.key(tmp_path / "talk.wav") is None


def test_wrong_options_are_refused():
    for options in ({"method": "best"}, {"components": 4}, {"method": "distance", "components": 70}):
        with pytest.raises(UsageError):
            music.key(piece("C", 1), RATE, **options)


def test_popular_clips(data):
    clips = labelled_clips(data / "gtzan-key" / "keys.csv")[::3]
    found = [music.key(path) for path, _ in clips]
    assert np.mean([bool(each) and each.key == key for each, (_, key) in zip(found, clips, strict=True)]) > 0.55
