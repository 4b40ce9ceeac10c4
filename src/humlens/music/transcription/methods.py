"""The way in: a recording or a stream of blocks becomes a melody, by either method."""

import os
from collections.abc import Iterable

import numpy as np

from humlens.errors import MediaError, UsageError
from humlens.media.midi import is_midi, read_score
from humlens.music.notes import Melody
from humlens.music.signals import Sound, blocks_of
from humlens.music.transcription.spectra import RATE

METHODS = ("default", "published")


def melody(sound: Sound, rate: float | None = None, *, method: str = "default", salience: bool = False) -> Melody:
    """Transcribe the leading voice or instrument.

    A MIDI file gives the notes of its likeliest track, while the published method listens to its sound.

    Args:
        sound: The path of a file, or mono samples.
        rate: Samples a second, if `sound` is an array.
        method: `default`, or `published` for the dissertation's.
        salience: Keep what the pitch was chosen from.

    Returns:
        The pitch every 10 ms, and the notes.
    """
    if method == "default" and rate is None and isinstance(sound, str | os.PathLike) and is_midi(sound):
        return _of_midi(sound)
    return melody_of_blocks(blocks_of(sound, rate, RATE), method=method, salience=salience)


def melody_of_blocks(blocks: Iterable[np.ndarray], *, method: str = "default", salience: bool = False) -> Melody:
    """Like `melody`, for mono float32 blocks of any length at `RATE`. Only a few are held at a time."""
    if method not in METHODS:
        raise UsageError(f"There is no melody method {method!r}. Choose {' or '.join(METHODS)}.")
    if method == "published":
        from humlens.music.transcription import published

        return published.transcribe(blocks, salience=salience)
    from humlens.music.transcription import learned

    return learned.transcribe(blocks, salience=salience)


def _of_midi(path: str | os.PathLike[str]) -> Melody:
    from humlens.music.humming.lead import lead
    from humlens.music.humming.tunes import to_notes

    try:
        score = read_score(path)
    except MediaError as error:
        raise MediaError(f"{path}: {error}") from error
    notes, times = to_notes(lead(score)), np.arange(round(score.duration * 100) + 1) / 100
    hz = np.zeros(len(times))
    for note in notes:
        hz[round(note.start * 100) : round(note.end * 100)] = note.hz
    return Melody(times, hz, notes)
