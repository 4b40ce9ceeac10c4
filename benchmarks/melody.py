"""Accuracy and speed of melody transcription beside Essentia's MELODIA and, if it is installed, basic-pitch.

    python benchmarks/melody.py accuracy DATA [--models WORK] [--basic-pitch PYTHON]
    python benchmarks/melody.py speed DATA
    python benchmarks/melody.py memory DATA

DATA holds sets of NAME.flac with NAME.f0.csv and perhaps NAME.notes.csv. The shipped weights have heard mirex05,
mir1k-auto and bach10, so there only `--models`, the folder of `python -m training.melody`, gives a fair figure.
"""

import argparse
import io
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import mir_eval
import numpy as np
from measure import seconds

from humlens.media.sound import read_blocks
from humlens.music import Melody, Note, melody
from humlens.music.transcription import RATE, learned

sys.path.append(str(Path(__file__).parents[1]))
from training.melody.folds import labelled

Method = Callable[[Path], Melody]
FITTED = ("mirex05", "mir1k-auto", "bach10")
MEASURES = ("Overall Accuracy", "Raw Pitch Accuracy", "Voicing Recall", "Voicing False Alarm")

# basic-pitch pins packages of its own, so it runs in another environment. It prints start, end, MIDI and loudness.
BASIC_PITCH = """
import contextlib, sys
from basic_pitch.inference import predict
for number, path in enumerate(sys.argv[1:]):
    with contextlib.redirect_stdout(sys.stderr):
        notes = predict(path, minimum_frequency=80, maximum_frequency=2000)[2]
    for note in notes:
        print(number, *note[:4])
"""


def melodia(path: Path, notes: bool = True) -> Melody:
    import essentia.standard as essentia

    sound = essentia.EqloudLoader(filename=str(path))()
    hz = essentia.PredominantPitchMelodia()(sound)[0]
    cut = zip(*essentia.PitchContourSegmentation()(hz, sound), strict=True) if notes else ()
    found = tuple(Note(start, start + length, 440 * 2 ** ((midi - 69) / 12)) for start, length, midi in cut)
    return Melody(np.arange(len(hz)) * 128 / 44100, hz.astype(float), found)


def basic_pitch(python: str, paths: list[Path]) -> dict[str, Method]:
    """It hears all notes, so the melody is taken as the highest or as the loudest at each moment."""
    printed = subprocess.run([python, "-c", BASIC_PITCH, *paths], capture_output=True, text=True, check=True).stdout
    rows = np.loadtxt(io.StringIO(printed))

    def line(column: int, path: Path) -> Melody:
        notes = rows[rows[:, 0] == paths.index(path)]
        times = np.arange(0, notes[:, 2].max(initial=0) + 1, 0.01)
        owner, hz = np.full(len(times), -1), np.append(440 * 2 ** ((notes[:, 3] - 69) / 12), 0)
        for n in notes[:, column].argsort():
            owner[(times >= notes[n, 1]) & (times < notes[n, 2])] = n
        kept = [n for n in range(len(notes)) if (owner == n).sum() * 0.01 > (notes[n, 2] - notes[n, 1]) / 2]
        return Melody(times, hz[owner], tuple(Note(*notes[n, 1:3], hz[n]) for n in kept))

    return {"basic-pitch, highest": partial(line, 3), "basic-pitch, loudest": partial(line, 4)}


def scores(path: Path, found: Melody) -> list[float]:
    truth = np.loadtxt(path.with_suffix(".f0.csv"), delimiter=",", unpack=True)
    frames, note_score = mir_eval.melody.evaluate(*truth, found.times, found.hz), np.nan
    if path.with_suffix(".notes.csv").exists():
        true = np.loadtxt(path.with_suffix(".notes.csv"), delimiter=",")
        notes = np.array([(note.start, note.end, note.hz) for note in found.notes]).reshape(-1, 3)
        note_score = mir_eval.transcription.precision_recall_f1_overlap(
            true[:, :2], true[:, 2], notes[:, :2], notes[:, 2], onset_tolerance=0.1, offset_ratio=None
        )[2]
    return [*(frames[measure] for measure in MEASURES), note_score]


def accuracy(options: argparse.Namespace) -> None:
    sets = {folder.name: labelled(folder) for folder in sorted({p.parent for p in options.data.glob("*/*.f0.csv")})}
    folds = {recording.path: recording.fold for found in sets.values() for recording in found}

    def with_weights(name: str, path: Path) -> Melody:
        return learned.transcribe(read_blocks(path, RATE), weights=options.models / f"{name.format(folds[path])}.onnx")

    methods: dict[str, Method] = {"default, as shipped": melody}
    if options.models:
        methods["default, cross-validated"] = partial(with_weights, "fold{}")
        methods["default, synthesised only"] = partial(with_weights, "synthesised")
    methods |= {"published": partial(melody, method="published"), "MELODIA": melodia}
    if options.basic_pitch:
        methods |= basic_pitch(options.basic_pitch, list(folds))
    print(f"{'':42}overall  pitch  recall  false  note F1")
    for name, found in sets.items():
        for label, method in methods.items():
            means = np.mean([scores(recording.path, method(recording.path)) for recording in found], axis=0)
            seen = "  (heard in training)" if method is melody and name in FITTED else ""
            print(f"{name:13}{label:29}" + "  ".join(f"{mean:6.3f}" for mean in means).replace("nan", "  -") + seen)


def speed(options: argparse.Namespace) -> None:
    """CPU seconds from the file to the result. Run it with OMP_NUM_THREADS=1."""
    methods = {"MELODIA": partial(melodia, notes=False), "default": melody}
    methods["published"] = partial(melody, method="published")
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            "3 FLAC excerpts, 44.1 kHz": sorted(options.data.glob("mirex05/*.flac"))[::6],
            "6 short FLAC clips, 16 kHz": sorted(options.data.glob("mir1k-auto/*.flac"))[::8],
            "a 4-minute stereo MP3": [mix(options.data, Path(folder, "song.mp3"), "libmp3lame", 44100, 240)],
        }
        for method in methods.values():
            method(inputs["6 short FLAC clips, 16 kHz"][0])
        for name, paths in inputs.items():
            minutes = sum(len(block) for path in paths for block in read_blocks(path, RATE)) / RATE / 60
            spent = {
                label: sum(seconds(partial(method, path), repeat=1, clock=time.process_time) for path in paths)
                for label, method in methods.items()
            }
            told = (f"{label} {s / minutes:.2f} s a minute ({spent['MELODIA'] / s:.1f}x)" for label, s in spent.items())
            print(f"{name}: {', '.join(told)}")


def memory(options: argparse.Namespace) -> None:
    """The peak memory of the whole command on a three-hour mix."""
    with tempfile.TemporaryDirectory() as folder:
        path = mix(options.data, Path(folder, "mix.wav"), "pcm_s16le", RATE, 3 * 3600)
        command = [
            sys.executable,
            "-m",
            "humlens",
            "melody",
            path,
            "--method",
            options.method,
            "--sonify",
            "-o",
            folder,
        ]
        subprocess.run(command, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{used.ru_maxrss / 1024:.0f} MB, {used.ru_utime + used.ru_stime:.0f} CPU seconds")


def mix(data: Path, path: Path, codec: str, rate: int, length: int) -> Path:
    """The mirex05 excerpts over and over, in stereo, for `length` seconds."""
    import av

    sound = np.concatenate([block for file in sorted(data.glob("mirex05/*.flac")) for block in read_blocks(file, rate)])
    pieces = sound[: len(sound) // rate * rate].reshape(-1, rate)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate)
        for second, piece in zip(range(length), cycle(pieces)):
            frame = av.AudioFrame.from_ndarray(np.stack([piece, 0.8 * piece]), "fltp", "stereo")
            frame.sample_rate, frame.pts = rate, second * rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["accuracy", "speed", "memory"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--basic-pitch", metavar="PYTHON", help="an interpreter that can import basic_pitch")
    parser.add_argument("--method", default="default", help="for memory")
    arguments = parser.parse_args()
    {"accuracy": accuracy, "speed": speed, "memory": memory}[arguments.what](arguments)
