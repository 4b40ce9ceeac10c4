"""Tables 3.1, 3.2, 3.4 and 3.5 of the dissertation as reproduced, with Bach10 for the private set of table 3.5.

python benchmarks/melody_tables.py DATA
"""

import sys
from pathlib import Path

import numpy as np

from humlens.media.sound import read_blocks
from humlens.music.notes import hz_to_cents
from humlens.music.transcription import RATE, published
from humlens.music.transcription.peaks import HIGHEST_HZ, LOWEST_HZ, adjust_for_subharmonics, salient_peaks


def truth(path: Path, frames: int) -> np.ndarray:
    times, hz = np.loadtxt(path.with_suffix(".f0.csv"), delimiter=",", unpack=True)
    return hz[np.interp(np.arange(frames) * published.FRAME_SECONDS, times, np.arange(len(times))).round().astype(int)]


def strongest_partials(path: Path) -> np.ndarray:
    """The FFT detector of table 3.1, of which the text says no more: each frame's highest bin."""
    samples = np.pad(np.concatenate(list(read_blocks(path, RATE))), (published.WIDTH // 2, published.WIDTH // 2 - 1))
    frames = np.lib.stride_tricks.sliding_window_view(samples, published.WIDTH)[:: published.HOP]
    hz = np.fft.rfftfreq(4096, 1 / RATE)
    allowed = (hz >= LOWEST_HZ) & (hz <= HIGHEST_HZ)
    return hz[(abs(np.fft.rfft(frames * np.hanning(published.WIDTH), 4096)) * allowed).argmax(axis=1)]


def detection(path: Path) -> list[float]:
    """The share of sounding frames whose F0 is within 5% of the FFT's pitch, or of one of the 1 to 5 most salient."""
    summary = np.concatenate(list(published.summaries(read_blocks(path, RATE))))
    pitches, true = adjust_for_subharmonics(salient_peaks(summary, RATE, 5)), truth(path, len(summary))
    ranked = np.take_along_axis(pitches.hz, np.argsort(-pitches.evidence, axis=1), axis=1)
    right = abs(np.column_stack([strongest_partials(path), ranked]) - true[:, None]) <= 0.05 * true[:, None]
    return [right[true > 0, 0].mean(), *np.maximum.accumulate(right[true > 0, 1:], axis=1).mean(axis=0)]


def transcription(path: Path) -> tuple[list[float], int]:
    """Precision and recall of the pitch and of the chroma within 50 cents, and the number of frames."""
    found = published.transcribe(read_blocks(path, RATE)).hz
    true = truth(path, len(found))
    both = (found > 0) & (true > 0)
    error = hz_to_cents(found[both]) - hz_to_cents(true[both])
    right = [(abs(distance) < 50).sum() for distance in (error, (error + 600) % 1200 - 600)]
    return [count / (hz > 0).sum() for count in right for hz in (found, true)], len(found)


def show(title: str, paths: list[Path], rows: list[list[float]], weights: list[int] | None = None) -> None:
    print(title)
    names = [*(path.stem[:8] for path in paths), "average"]
    for name, row in zip(names, [*rows, np.average(rows, 0, weights)], strict=True):
        print(f"{name:9}", *(f"{value:.2f}" for value in row))


if __name__ == "__main__":
    mirex, bach = (sorted(Path(sys.argv[1], name).glob("*.flac")) for name in ("mirex05", "bach10"))
    show("Tables 3.1 and 3.2: FFT, then 1 to 5 pitches", mirex, [detection(path) for path in mirex])
    for table, paths in (("3.4", mirex), ("3.5", bach)):
        rows, frames = zip(*map(transcription, paths), strict=True)
        show(f"Table {table}: precision and recall of pitch, then of chroma", paths, list(rows), list(frames))
