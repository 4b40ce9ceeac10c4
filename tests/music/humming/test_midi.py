import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from singing import RATE, changed, compose, midi, track

from humlens import limits
from humlens.errors import MediaError
from humlens.media.midi import read_score, without_words
from humlens.media.midi_sound import render
from humlens.media.readers import read
from humlens.media.sound import read_blocks
from humlens.music.humming import pitch
from humlens.music.humming.lead import lead

TUNE = changed(compose(0, 40), 5)
BARS = np.arange(0, TUNE[-1, 1], 2.0)
CHORDS = np.array([[bar, bar + 2, number + bar % 3] for bar in BARS for number in (48, 52, 55)])
BASS = np.array([[beat / 2, beat / 2 + 0.4, (36, 43)[beat % 2]] for beat in range(4 * len(BARS))])
ARPEGGIO = np.array([[tick / 8, (tick + 1) / 8, (79, 84, 88, 91)[tick % 4]] for tick in range(16 * len(BARS))])


def numbers(path):
    return (lead(read_score(path))["cents"] / 100).tolist()


def test_the_tune_is_picked_from_a_band(tmp_path):
    band = (ARPEGGIO, CHORDS, track(changed(compose(1, 40), 10), channel=9), TUNE, BASS)
    assert numbers(midi(tmp_path / "a.mid", *band)) == TUNE[:, 2].tolist()


def test_the_tune_is_picked_from_one_piano_track(tmp_path):
    both_hands = np.vstack([TUNE, CHORDS, BASS])
    assert numbers(midi(tmp_path / "a.mid", both_hands, type=0))[: len(TUNE)] == TUNE[:, 2].tolist()


def test_a_name_or_lyrics_outweigh_a_higher_part(tmp_path):
    descant = changed(TUNE, 4, start=0.11)
    lyrics = [(start, mido.MetaMessage("lyrics", text="la")) for start in TUNE[:, 0]]
    assert numbers(midi(tmp_path / "a.mid", descant, TUNE)) == descant[:, 2].tolist()
    for marked in (track(TUNE, name="Lead Vocal"), track(TUNE, extra=lyrics)):
        assert numbers(midi(tmp_path / "a.mid", descant, marked)) == TUNE[:, 2].tolist()


def test_drums_alone_have_no_tune(tmp_path):
    assert numbers(midi(tmp_path / "a.mid", track(BASS, channel=9))) == []


def test_times_agree_with_midos_under_changes_of_tempo(tmp_path):
    tempos = [(time, mido.MetaMessage("set_tempo", tempo=tempo)) for time, tempo in ((1.1, 900_000), (5, 300_000))]
    path = midi(tmp_path / "a.mid", track([], extra=tempos), TUNE)
    messages = list(mido.MidiFile(path))
    struck = np.cumsum([message.time for message in messages])[[getattr(m, "velocity", 0) > 0 for m in messages]]
    assert read_score(path).parts[0].notes["start"] == pytest.approx(struck)


def test_time_code_and_tracks_in_sequence(tmp_path):
    end = TUNE[-1, 1]
    assert read_score(midi(tmp_path / "a.mid", TUNE, ticks_per_beat=-24 * 256 + 40)).duration == pytest.approx(end)
    assert read_score(midi(tmp_path / "a.mid", TUNE, TUNE, type=2)).duration == pytest.approx(2 * end)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_title_is_no_part_of_the_content(tmp_path, encoding):
    titled = midi(tmp_path / "a.mid", track(TUNE, name="Für Elise"), charset=encoding)
    (bare := tmp_path / "b.mid").write_bytes(without_words(titled))
    assert (read(titled).metadata.title, read(bare).metadata.title) == ("Für Elise", None)
    assert read(titled).content_hash == read(bare).content_hash != read(midi(tmp_path / "c.mid", BASS)).content_hash


@given(st.integers(0, 99), st.integers(0, 255), st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path, position, value, cut):
    data = bytearray(midi(path := tmp_path / "a.mid", TUNE[:12]).read_bytes())
    data[position] = value
    path.write_bytes(data[:position] if cut else data)
    try:
        assert (np.diff(lead(read_score(path))["start"].astype(int)) >= 0).all()
    except MediaError as error:
        assert "MIDI file" in str(error)


def test_limits(tmp_path):
    with pytest.raises(MediaError, match="longer than"):
        read_score(midi(tmp_path / "a.mid", TUNE * [100, 100, 1], ticks_per_beat=1))
    (tmp_path / "b.mid").write_bytes(bytes(limits.MIDI_BYTES + 1))
    with pytest.raises(MediaError, match="larger than"):
        read_score(tmp_path / "b.mid")


def test_the_rendering_plays_the_notes_whatever_the_blocks(tmp_path):
    path = midi(tmp_path / "a.mid", TUNE)
    sound = np.concatenate(list(read_blocks(path, RATE)))
    assert sound == pytest.approx(np.concatenate(list(render(read_score(path), RATE, 7001))), abs=1e-6)
    middles = np.rint(TUNE[:, :2].mean(axis=1) * pitch.FRAME_RATE).astype(int)
    assert pitch.track(sound).semitones[middles] == pytest.approx(TUNE[:, 2], abs=0.1)
