"""Made-up tunes, as (start, end, MIDI number) in seconds, and ways to write and sing them."""

import mido
import numpy as np

from humlens.music.humming.tunes import tune

RATE = 16_000


def compose(seed, count=80):
    rng = np.random.default_rng(1000 + seed)
    scale = np.array([55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74])
    degrees = abs(np.cumsum(rng.choice([-3, -2, -1, -1, 0, 1, 1, 2, 4], count)) % 22 - 11)
    ends = np.cumsum(lengths := rng.choice([0.25, 0.25, 0.5, 0.5, 0.75], count))
    return np.column_stack([ends - lengths, ends, scale[degrees]])


def changed(notes, semitones=0, slower=1, start=0):
    return (notes - [notes[0, 0], notes[0, 0], 0]) * [slower, slower, 1] + [start, start, semitones]


def stored(notes):
    return tune(*notes.T)


def sing(notes, *, harmonics=5, drift=0.0, noise=0.003, rate=RATE):
    """With vibrato, a breath before each note, and a key that has moved by `drift` semitones at the end."""
    times = np.arange(round((notes[-1, 1] + 0.2) * rate)) / rate
    start, end, number = notes[np.maximum(np.searchsorted(notes[:, 0], times, "right") - 1, 0)].T
    number = number + 0.25 * np.sin(2 * np.pi * 5.5 * times) + drift * times / times[-1]
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((number - 69) / 12)) / rate
    level = np.clip(np.minimum(times - start, end - 0.04 - times) / 0.02, 0, 1)
    voice = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, harmonics + 1))
    return (0.25 * level * voice + np.random.default_rng(0).normal(0, noise, len(times))).astype(np.float32)


def track(notes, *, channel=0, name=None, extra=()):
    """At 120 beats a minute and 480 ticks a beat. `extra` are more (seconds, message)."""
    events = [*extra, *([(0, mido.MetaMessage("track_name", name=name))] if name else [])]
    for column, velocity in ((1, 0), (0, 90)):
        events += [
            (note[column], mido.Message("note_on", channel=channel, note=int(note[2]), velocity=velocity))
            for note in notes
        ]
    events.sort(key=lambda event: event[0])
    waits = np.diff([0, *(round(960 * time) for time, _ in events)])
    return mido.MidiTrack(message.copy(time=int(wait)) for (_, message), wait in zip(events, waits, strict=True))


def midi(path, *parts, **options):
    """Write tunes or tracks."""
    tracks = [part if isinstance(part, mido.MidiTrack) else track(part) for part in parts]
    mido.MidiFile(tracks=tracks, **options).save(path)
    return path
