"""Notes as a Standard MIDI File."""

import io
from collections.abc import Iterable

import mido

from humlens.music.notes import Note

_TICKS_PER_BEAT = 480
_MICROSECONDS_PER_BEAT = 500_000
_VELOCITY = 90


def midi_bytes(notes: Iterable[Note], *, tuning: float = 440.0) -> bytes:
    """One track at 120 beats a minute that keeps the notes' own timing. Pitches are rounded with A4 at `tuning` Hz."""
    events = []
    for note in notes:
        start, end = (
            mido.second2tick(time, _TICKS_PER_BEAT, _MICROSECONDS_PER_BEAT) for time in (note.start, note.end)
        )
        # At one tick "note_off" sorts first, so that the end of a note does not silence its repetition.
        events += [(start, "note_on", note.number(tuning)), (max(end, start + 1), "note_off", note.number(tuning))]
    track = mido.MidiTrack(
        [mido.MetaMessage("track_name", name="Melody"), mido.MetaMessage("set_tempo", tempo=_MICROSECONDS_PER_BEAT)]
    )
    now = 0
    for tick, kind, number in sorted(events):
        track.append(mido.Message(kind, note=number, velocity=_VELOCITY, time=tick - now))
        now = tick
    written = io.BytesIO()
    mido.MidiFile(type=0, ticks_per_beat=_TICKS_PER_BEAT, tracks=[track]).save(file=written)
    return written.getvalue()
