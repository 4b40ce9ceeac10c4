"""`music.melody` on made-up music whose notes are known, on odd input, and on real recordings."""

import tracemalloc

import mir_eval
import numpy as np
import pytest
from harness import recording, tone
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d

from humlens.errors import MediaError, UsageError
from humlens.music import Note, hz_to_midi, melody, midi_to_hz
from humlens.music.midi_export import midi_bytes
from humlens.music.transcription import RATE, melody_of_blocks
from humlens.music.transcription.contour import follow
from humlens.music.transcription.overview import MOST_FRAMES, Overview
from humlens.music.transcription.salience import WEIGHTS, Beliefs
from humlens.music.transcription.spectra import PITCH_MIDI

both_methods = pytest.mark.parametrize("method", ["default", "published"])
TUNE = [67, 69, 71, 72, 74, 71, 67, 64]


def voice(numbers, seconds=0.5, *, vibrato=0.0, glide=0.002, gap=0.0, rate=RATE):
    """One note after the other, with eight harmonics. 0 is a rest, and `vibrato` is in semitones either way."""
    steps = np.repeat(np.array(numbers, float), round(seconds * rate))
    time, sounding = np.arange(len(steps)) / rate, steps > 0
    midi = np.interp(time, time[sounding], steps[sounding])
    midi = gaussian_filter1d(midi, glide * rate) + vibrato * np.sin(2 * np.pi * 5.5 * time)
    phase = 2 * np.pi * np.cumsum(midi_to_hz(midi)) / rate
    level = gaussian_filter1d(1.0 * (sounding & (time % seconds < seconds - gap)), 0.003 * rate, mode="constant")
    return 0.2 * level * sum(np.sin(h * phase) / h * (h * midi_to_hz(midi) < rate / 2) for h in range(1, 9))


def backing(seconds):
    """Struck chords over a bass, and a drum."""
    time = np.arange(round(seconds * RATE)) / RATE
    chord = sum(np.sin(2 * np.pi * h * midi_to_hz(n) * time) / h**2 for n in (36, 48, 52, 55) for h in (1, 2, 3, 4))
    drum = np.random.default_rng(0).normal(size=len(time)) * np.exp(-40 * (time % 0.25))
    return 0.06 * chord * np.exp(-2 * (time % 0.5)) + 0.08 * drum


def numbers(found):
    return [note.number(found.tuning) for note in found.notes]


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 2_000_000


def test_the_lead_is_followed_over_a_backing_and_silent_in_its_rests():
    found = melody(voice([*TUNE[:4], 0, 0, 0, *TUNE[4:]], vibrato=0.2) + backing(5.5), RATE)
    assert numbers(found) == TUNE
    np.testing.assert_allclose([note.start for note in found.notes], [0, 0.5, 1, 1.5, 3.5, 4, 4.5, 5], atol=0.05)
    assert not found.hz[(found.times > 2.1) & (found.times < 3.4)].any()


@pytest.mark.parametrize("hz", [65, 98, 220, 523, 1200, 2000])
@pytest.mark.parametrize("pure", [True, False])
def test_the_range(hz, pure):
    found = melody(tone(hz, 1.5, RATE) if pure else voice([hz_to_midi(hz)], 1.5), RATE)
    assert [hz_to_midi(note.hz) for note in found.notes] == [pytest.approx(hz_to_midi(hz), abs=0.3)]


@pytest.mark.parametrize("vibrato", [0.3, 0.7, 1.1])
def test_vibrato_stays_inside_its_note(vibrato):
    found = melody(voice([64, 69], 1.5, vibrato=vibrato), RATE)
    assert numbers(found) == [64, 69]
    assert np.ptp(hz_to_midi(found.hz[40:120])) > 1.3 * vibrato


def test_portamento_makes_no_notes_of_its_own():
    assert numbers(melody(voice([60, 67, 62], 0.8, glide=0.05), RATE)) == [60, 67, 62]


def test_repeated_notes_are_split():
    assert numbers(melody(voice([62, 62, 62, 62, 64, 64], 0.3, gap=0.03), RATE)) == [62, 62, 62, 62, 64, 64]


@pytest.mark.parametrize("tuning", [430, 440, 450])
def test_the_tuning_is_estimated(tuning):
    found = melody(voice(np.array(TUNE) + hz_to_midi(tuning) - 69), RATE)
    assert found.tuning == pytest.approx(tuning, abs=1.5) and numbers(found) == TUNE


def test_a_brief_doubt_makes_no_octave_jump_but_a_real_leap_is_taken():
    pitch = np.zeros((40, len(PITCH_MIDI)), np.float32)
    low, high = PITCH_MIDI == 60, PITCH_MIDI == 72
    pitch[:, low], pitch[:, high] = 0.9, 0.1
    for leap in (slice(10, 13), slice(25, 40)):
        pitch[leap, low], pitch[leap, high] = 0.2, 0.8
    assert follow(Beliefs(pitch, np.ones(40), np.zeros(40))).midi.round().tolist() == [60] * 25 + [72] * 15


def test_a_doubtful_steady_pitch_is_dropped_only_amid_a_wavering_lead():
    voicing = np.repeat([0.95, 0.7], 60)
    for depth, sounds in ((0.5, False), (0, True)):
        midi = np.append(60 + depth * np.sin(0.7 * np.arange(60)), np.full(60, 67))
        pitch = np.exp(-8 * (PITCH_MIDI - midi[:, None]) ** 2)
        presence = follow(Beliefs(pitch / pitch.sum(axis=1, keepdims=True), voicing, np.zeros(120))).presence
        assert (presence[:60] > 0).all() and ((presence[70:] > 0) == sounds).all()


@both_methods
@pytest.mark.parametrize("length", [0, 1, 1600, 3 * RATE])
def test_silence_has_no_melody(method, length):
    found = melody(np.zeros(length), RATE, method=method, salience=True)
    assert not found.notes and not found.hz.any() and found.tuning == 440


@both_methods
@pytest.mark.parametrize("colour", [0, 0.5, 1])
def test_noise_has_no_melody(method, colour):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=5 * RATE))
    assert not melody(np.fft.irfft(spectrum / np.arange(100, len(spectrum) + 100) ** colour), RATE, method=method).notes


def test_a_tenth_of_a_second():
    assert numbers(melody(tone(440, 0.1, RATE), RATE)) == [69]


@both_methods
@pytest.mark.parametrize(
    ("rate", "gains"), [(8000, [1]), (44100, [1, -1]), (96000, [0, 0, 1, 0, 0, 0]), (11025, [1e-3])]
)
def test_any_rate_channels_and_level(method, rate, gains):
    sound = np.outer(voice([57, 60, 64], rate=rate), gains)
    assert numbers(melody(sound, rate, method=method)) == [57, 60, 64]


def test_a_file_whose_channels_cancel(tmp_path):
    sound = voice(TUNE, rate=48000)
    assert numbers(melody(recording(tmp_path / "wide.mp3", np.stack([sound, -sound])))) == TUNE


def test_a_midi_file_gives_its_own_notes(tmp_path):
    (tmp_path / "tune.mid").write_bytes(midi_bytes(Note(n / 2, n / 2 + 0.5, 220.0) for n in range(5)))
    found = melody(tmp_path / "tune.mid")
    assert [(note.start, note.number()) for note in found.notes] == [(n / 2, 57) for n in range(5)]
    assert found.hz[100] == pytest.approx(220)


def test_mistakes_are_named(tmp_path):
    (tmp_path / "words.mp3").write_text("no sound")
    with pytest.raises(MediaError, match=r"words\.mp3"):
        melody(tmp_path / "words.mp3")
    with pytest.raises(UsageError, match="rate"):
        melody(np.zeros(100))
    with pytest.raises(UsageError, match="published"):
        melody(np.zeros(100), RATE, method="best")


@both_methods
@settings(max_examples=6)
@given(cuts=st.lists(st.integers(0, 2 * RATE), max_size=5))
def test_the_blocks_sizes_do_not_matter(method, cuts):
    sound = voice(TUNE[:4]).astype(np.float32)
    whole, cut = (melody_of_blocks(blocks, method=method) for blocks in ([sound], np.split(sound, sorted(cuts))))
    assert cut.notes == whole.notes and len(cut.times) == 200


def test_a_long_stream_is_not_held_and_has_no_seams():
    bar = voice(TUNE, 0.375).astype(np.float32)
    melody_of_blocks([bar])
    peaks = []
    for bars in (15, 45):
        tracemalloc.start()
        found = melody_of_blocks(bar.copy() for _ in range(bars))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert numbers(found) == TUNE * bars
    assert peaks[1] - peaks[0] < 15 * bar.nbytes


def test_the_salience_of_a_long_recording_is_merged_without_losing_its_peaks():
    values, overview = np.zeros((3 * MOST_FRAMES, 2), np.float32), Overview(np.array([100, 200]), 0.02)
    values[[7, 20_001], 1] = 1
    for block in np.array_split(values, 37):
        overview.add(block)
    salience = overview.salience()
    assert len(salience.times) <= MOST_FRAMES
    np.testing.assert_allclose(salience.times[salience.values[:, 1] > 0], [0.14, 400.02], atol=0.04)


def test_real_singing_that_the_model_has_not_heard(data):
    path = data / "vocadito-1" / "vocadito_1.flac"
    found, truth = melody(path), np.loadtxt(path.with_suffix(".f0.csv"), delimiter=",", unpack=True)
    assert mir_eval.melody.evaluate(*truth, found.times, found.hz)["Overall Accuracy"] > 0.9
