"""Scores played by FluidSynth with a General MIDI sound font."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import mido
import numpy as np

RATE = 16_000
DRUMS = 9
"""The channel of the drum kit."""
FONTS = (Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"), Path("/usr/share/sounds/sf2/TimGM6mb.sf2"))
"""Where Debian's fluid-soundfont-gm and timgm6mb-soundfont put them."""

_TICKS = 1000  # a second
_GAP_SECONDS = 0.5


@dataclass
class Score:
    """MIDI messages, each with its time in seconds."""

    seconds: float
    events: list[tuple[float, mido.Message]] = field(default_factory=list)

    def instrument(self, channel: int, program: int, volume: int = 100, cents: float = 0, at: float = 0) -> None:
        self.events.append((at, mido.Message("program_change", channel=channel, program=int(program))))
        self.events.append((at, mido.Message("control_change", channel=channel, control=7, value=int(volume))))
        self.bend(channel, at, cents)

    def bend(self, channel: int, at: float, cents: float) -> None:
        pitch = round(max(-200, min(199, cents)) * 40.96)
        self.events.append((at, mido.Message("pitchwheel", skip_checks=True, channel=channel, pitch=pitch)))

    def note(self, channel: int, at: float, seconds: float, pitch: int, velocity: int = 90) -> None:
        for moment, strength in ((at, int(velocity)), (at + seconds - 0.004, 0)):
            message = mido.Message("note_on", skip_checks=True, channel=channel, note=int(pitch), velocity=strength)
            self.events.append((moment, message))


def render(scores: Sequence[Score], font: Path) -> Iterator[np.ndarray]:
    """Mono samples at `RATE` for each score. They are played in one run, since loading a font is slow."""
    starts = np.cumsum([0, *(score.seconds + _GAP_SECONDS for score in scores)])
    track, clock = mido.MidiTrack(), 0
    for score, start in zip(scores, starts, strict=False):
        events = sorted((event for event in score.events if event[0] < score.seconds), key=lambda event: event[0])
        hush = [(score.seconds, mido.Message("control_change", channel=c, control=120)) for c in range(16)]
        for moment, message in events + hush:
            tick = round((start + moment) * _TICKS)
            track.append(message.copy(skip_checks=True, time=tick - clock))
            clock = tick
    with tempfile.TemporaryDirectory() as folder:
        midi, raw = Path(folder, "all.mid"), Path(folder, "all.raw")
        mido.MidiFile(ticks_per_beat=_TICKS // 2, tracks=[track]).save(midi)
        options = f"-niq -R0 -C0 -g0.4 -r{RATE} -Traw -Ofloat -osynth.polyphony=64".split()
        subprocess.run(["fluidsynth", *options, "-F", raw, font, midi], check=True, capture_output=True)
        stereo = np.fromfile(raw, np.float32).reshape(-1, 2)
    for score, start in zip(scores, starts, strict=False):
        piece = stereo[round(start * RATE) :][: round(score.seconds * RATE)]
        yield piece[:, 0] + piece[:, 1]
