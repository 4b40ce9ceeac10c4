"""Standard MIDI Files, as parts whose notes are timed in seconds."""

import io
import os
from collections import defaultdict
from dataclasses import dataclass

import mido
import numpy as np

from humlens import limits
from humlens.errors import MediaError
from humlens.media.midi_repair import repaired, unwrapped

PLAYED = np.dtype([("start", "<f8"), ("end", "<f8"), ("number", "u1"), ("velocity", "u1")])

_DRUM_CHANNEL = 9
_DEFAULT_TEMPO = 500_000  # microseconds for a beat
_REFUSALS = (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError)
_TEXTS = ("track_name", "text", "copyright")


@dataclass(frozen=True, eq=False)
class Part:
    """What one track plays on one channel. `notes` are `PLAYED`, by onset; `program` is General MIDI's, from 0."""

    name: str
    program: int
    drums: bool
    notes: np.ndarray


@dataclass(frozen=True, eq=False)
class Score:
    """`texts` are the first track's, by kind of event. `syllables` are the times at which lyrics are sung."""

    parts: tuple[Part, ...]
    texts: dict[str, list[str]]
    syllables: np.ndarray

    @property
    def duration(self) -> float:
        return max((float(part.notes["end"].max()) for part in self.parts), default=0.0)


def is_midi(path: str | os.PathLike[str]) -> bool:
    """Judged by content, since an upload has no name."""
    with open(path, "rb") as file:
        head = file.read(12)
    return head[:4] == b"MThd" or (head[:4], head[8:]) == (b"RIFF", b"RMID")


def read_score(path: str | os.PathLike[str]) -> Score:
    song = _parsed(path)
    ticks = [np.cumsum([message.time for message in track], dtype=np.float64) for track in song.tracks]
    if song.type == 2:  # its tracks follow one another
        ends = np.cumsum([0, *(times.max(initial=0) for times in ticks)])
        ticks = [times + end for times, end in zip(ticks, ends, strict=False)]
    tracks = [list(zip(times.tolist(), track, strict=True)) for times, track in zip(ticks, song.tracks, strict=True)]
    clock = _clock(song.ticks_per_beat, tracks)
    events = [event for track in tracks for event in track]
    programs = {message.channel: message.program for _, message in events[::-1] if message.type == "program_change"}
    parts = []
    for track, timed in zip(song.tracks, tracks, strict=True):
        for channel, played in _notes(timed).items():
            notes = np.sort(np.array(played, PLAYED))
            notes["start"], notes["end"] = np.interp(notes["start"], *clock), np.interp(notes["end"], *clock)
            parts.append(Part(track.name, programs.get(channel, 0), channel == _DRUM_CHANNEL, notes))
    # Karaoke files keep their syllables in plain text events, and their headings behind an @.
    sung = [
        tick for tick, event in events if event.type == "lyrics" or (event.type == "text" and event.text[:1] != "@")
    ]
    score = Score(tuple(parts), _texts(tracks[0] if tracks else []), np.interp(np.unique(sung), *clock))
    if score.duration > limits.DURATION_SECONDS:
        raise MediaError(f"the MIDI file is longer than {limits.DURATION_SECONDS // 3600} hours")
    return score


def without_words(path: str | os.PathLike[str]) -> bytes:
    """The file with its music alone: no names, texts, lyrics or sequencer's data."""
    song, written = _parsed(path), io.BytesIO()
    for track in song.tracks:
        kept, waited = [], 0
        for message in track:
            waited += message.time
            if hasattr(message, "channel") or message.type in ("set_tempo", "time_signature", "end_of_track"):
                kept.append(message.copy(time=waited))
                waited = 0
        track[:] = kept
    song.type = song.type or int(len(song.tracks) != 1)
    song.save(file=written)
    return written.getvalue()


Timed = list[tuple[float, mido.Message]]


def _parsed(path: str | os.PathLike[str]) -> mido.MidiFile:
    with open(path, "rb") as file:
        data = file.read(limits.MIDI_BYTES + 1)
    if len(data) > limits.MIDI_BYTES:
        raise MediaError(f"the MIDI file is larger than {limits.MIDI_BYTES >> 20} MB")
    data = unwrapped(data)
    try:
        try:
            song = mido.MidiFile(file=io.BytesIO(data), clip=True)
        except _REFUSALS:
            song = mido.MidiFile(file=io.BytesIO(repaired(data)), clip=True)
    except _REFUSALS as error:
        raise MediaError(f"the MIDI file is damaged ({str(error) or 'it ends too soon'})") from error
    if not song.ticks_per_beat & 0xFF and song.ticks_per_beat <= 0:
        raise MediaError("the MIDI file is damaged (its ticks have no length)")
    return song


def _clock(division: int, tracks: list[Timed]) -> tuple[np.ndarray, np.ndarray]:
    """The ticks at which the tempo changes, and their times in seconds."""
    last = max((track[-1][0] for track in tracks if track), default=0) + 1
    if division < 0:  # minus the frames in a second, then the ticks in a frame
        return np.array([0, last]), np.array([0, last / (-(division >> 8) * (division & 0xFF))])
    tempos = {0.0: _DEFAULT_TEMPO, last: 0}
    tempos |= {tick: message.tempo for track in tracks for tick, message in track if message.type == "set_tempo"}
    ticks, microseconds = np.array(sorted(tempos.items())).T
    return ticks, np.cumsum([0, *(np.diff(ticks) * microseconds[:-1])]) / (1e6 * division)


def _notes(track: Timed) -> dict[int, list[tuple[float, float, int, int]]]:
    """Each channel's notes in ticks. A key that is never let go sounds until the track ends."""
    notes = defaultdict(list)
    held: dict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)
    for tick, message in track:
        if message.type == "note_on" and message.velocity:
            held[message.channel, message.note].append((tick, message.velocity))
        elif message.type in ("note_on", "note_off") and (presses := held[message.channel, message.note]):
            start, velocity = presses.pop(0)
            notes[message.channel].append((start, tick, message.note, velocity))
    for (channel, number), presses in held.items():
        for start, velocity in presses:
            notes[channel].append((start, track[-1][0], number, velocity))
    return notes


def _texts(track: Timed) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for tick, message in track:
        if message.type in _TEXTS and not tick:
            text = message.name if message.type == "track_name" else message.text
            # The standard names no encoding. mido gives the bytes as Latin-1, and today's programs write UTF-8.
            texts[message.type].append(text.encode("latin-1").decode("utf-8", "surrogateescape"))
    return dict(texts)
