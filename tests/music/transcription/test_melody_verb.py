import wave

import mido
import mir_eval
import numpy as np
import pytest
from harness import recording, tone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from humlens.music import Note, melody, midi_to_hz
from humlens.music.midi_export import midi_bytes


@pytest.fixture
def song(media):
    return recording(media / "$ong_$ 歌.flac", np.concatenate([tone(hz, 0.5) for hz in (262, 330, 392)]))


def played(file):
    """(seconds, kind, note) of a MIDI file."""
    messages = list(file)
    times = np.cumsum([message.time for message in messages])
    return [
        (time, message.type, message.note) for time, message in zip(times, messages, strict=True) if not message.is_meta
    ]


def test_every_file_opens_where_it_should(cli, song, tmp_path):
    (report,) = cli.json("melody", song, "--sonify", "--stages", 0, "-o", tmp_path / "out")
    assert [note["midi"] for note in report["notes"]] == [60, 64, 67]
    assert [note for _, kind, note in played(mido.MidiFile(report["midi"])) if kind == "note_on"] == [60, 64, 67]
    times, hz = mir_eval.io.load_time_series(report["pitch_csv"], delimiter=",")
    assert times[75] == 0.75 and hz[75] == pytest.approx(330, rel=0.01)
    intervals, _ = mir_eval.io.load_valued_intervals(report["notes_csv"], delimiter=",")
    np.testing.assert_allclose(intervals, [[0, 0.5], [0.5, 1], [1, 1.5]], atol=0.04)
    for key in ("piano_roll", "stages"):
        assert np.asarray(Image.open(report[key]).convert("L")).std() > 10
    with wave.open(report["sonification"]) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(1.5, abs=0.02)
    assert [note.number() for note in melody(report["sonification"]).notes] == [60, 64, 67]


def test_a_bad_file_is_named_the_rest_go_on_and_nothing_is_replaced(cli, media, tmp_path):
    silent = recording(media / "silent.wav", np.zeros(4800))
    (media / "bad.mp3").write_text("no sound")
    done = cli("melody", media / "bad.mp3", silent, media / "gone.ogg", "--sonify", cwd=tmp_path)
    assert done.returncode == 4 and "no melody was heard" in done.stdout
    assert "bad.mp3" in done.stderr and "gone.ogg" in done.stderr and "Warning" not in done.stderr
    (tmp_path / "silent.melody.mid").write_text("edited")
    done = cli("melody", silent, cwd=tmp_path)
    assert done.returncode == 3 and "--overwrite" in done.stderr
    assert (tmp_path / "silent.melody.mid").read_text() == "edited"


@given(st.lists(st.tuples(st.floats(0, 2), st.floats(0.01, 2), st.integers(30, 100)), max_size=20))
def test_midi_keeps_times_and_rounds_by_the_tuning(tmp_path_factory, steps):
    notes, expected, now = [], [], 0.0
    for rest, length, number in steps:
        notes.append(Note(now + rest, now + rest + length, midi_to_hz(number - 0.6)))
        now = notes[-1].end
        expected += [(pytest.approx(notes[-1].start, abs=1e-3), "note_on", number)]
        expected += [(pytest.approx(now, abs=1e-3), "note_off", number)]
    path = tmp_path_factory.getbasetemp() / "notes.mid"
    path.write_bytes(midi_bytes(notes, tuning=430))
    assert played(mido.MidiFile(path)) == expected
