"""Real hums among 20,000 four-minute tracks: time, memory, and what the shortlist loses.

python benchmarks/humming_scale.py CORPUS TUNES FOLDER [STEP]

CORPUS and TUNES are as for humming.py. The tracks are spliced from scraps of TUNES, and each song of CORPUS lies
in the middle of one. The library is built in FOLDER, and reused if it is there. Of the singers left out of tuning,
every STEP-th query is asked (default 7).
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from humming import sung
from measure import seconds
from synthetic import multiply

from humlens import Library
from humlens.analysers.melody import ANALYSER
from humlens.catalogue import features
from humlens.media.midi import read_score
from humlens.music.humming.lead import lead
from humlens.music.humming.matching import match
from humlens.music.humming.queries import read_hum
from humlens.music.humming.repertoire import Repertoire
from humlens.music.humming.tunes import tune

TRACKS, SECONDS, SCRAP = 20_000, 240, 5


def spliced(source: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Scraps of five notes, each going on from the pitch of the one before, at a tempo of its own."""
    picks = (rng.integers(1, len(source) - SCRAP - 1, (300, 1)) + np.arange(SCRAP)).ravel()
    steps = source["cents"][picks] / 100 - source["cents"][picks - 1] / 100
    lengths = source["length"][picks].clip(125, 2000) * rng.uniform(0.6, 1.3) / 1000
    starts = np.cumsum([0, *(lengths + rng.exponential(0.6, len(picks)) * (rng.random(len(picks)) < 0.1))[:-1]])
    semitones = 55 + np.cumsum(steps) % 24 + rng.normal(0, 0.1, len(picks))
    return tune(starts, starts + lengths, semitones)[starts < SECONDS]


def around(song: np.ndarray, track: np.ndarray) -> np.ndarray:
    song = song[song["start"] < 100_000]
    song["start"] += 100_000
    return np.concatenate([track[track["start"] < 99_000], song, track[track["start"] > song["start"][-1] + 2000]])


def build(folder: Path, songs: list[Path], tunes: Path) -> None:
    source = np.concatenate([lead(read_score(path)) for path in sorted(tunes.iterdir())])
    rng = np.random.default_rng(0)
    with Library(folder) as library:
        library.add(songs[0].parent, quick=True)
        first = multiply(library.session.db, "audio", TRACKS - len(songs))
        hidden = {library.session.db.value("SELECT n FROM documents WHERE name = ?", path.name): path for path in songs}
        with library.session.db.write():
            for number in range(1, first + TRACKS - len(songs)):
                track = spliced(source, rng)
                notes = around(lead(read_score(hidden[number])), track) if number in hidden else track
                features.store(
                    library.session.db, number, features.Feature(ANALYSER.name, ANALYSER.version, notes.tobytes())
                )


def command_line(folder: Path, *words: object) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "humlens", "--library", folder, "find", *words]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        *_, used = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    print(f"humlens find {words[0]}, from a cold start: {wall:.2f} s, {cpu:.2f} s of CPU, {used.ru_maxrss >> 10} MB")


def main(corpus: Path, tunes: Path, folder: Path, step: int) -> None:
    queries = sung(corpus)
    left_out = sorted({path.name.split("_")[0] for path, _ in queries})[1::2]
    queries = [(path, song) for path, song in queries if path.name.split("_")[0] in left_out][::step]
    if not folder.exists():
        build(folder, sorted((corpus / "songs").iterdir()), tunes)
    command_line(folder, "--hum", queries[0][0])
    with Library(folder) as library:
        library.find(hum=queries[0][0])
        for name, hum in (("hum", queries[1][0]), ("typed notes", "C C G G A A G F F E E D D C")):
            print(f"{name}, library open: {seconds(lambda hum=hum: library.find(hum=hum), repeat=3):.2f} s")
        rows = library.session.db.all(
            "SELECT name, data FROM features JOIN documents ON n = document WHERE analyser = 'melody'"
        )
    names, repertoire = [Path(row[0]).stem for row in rows], Repertoire([row[1] for row in rows])
    print(f"{len(repertoire):,} tracks, {len(repertoire.notes):,} notes", flush=True)

    def first(among: np.ndarray, path: Path, exhaustive: bool) -> int:
        matches = match(repertoire, among, read_hum(path), exhaustive=exhaustive)
        return int(matches.tunes[matches.scores.argmax()])

    # The exhaustive search takes ten times as long. It is run where the shortlist is wrong, unless the song
    # cannot beat the wrong hit even when all of its passages are aligned.
    everything, right, lost = np.arange(len(repertoire)), 0, 0
    for path, song in queries:
        wanted, found = names.index(song), first(everything, path, False)
        right += found == wanted
        if found != wanted and first(np.sort([found, wanted]), path, True) == wanted:
            lost += first(everything, path, True) == wanted
        print(f"{path.name}: {right} right, {lost} lost so far", file=sys.stderr)
    print(f"{len(queries)} queries: {right} right first with the shortlist, and {lost} more without it")
    print(f"kept {right / (right + lost):.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), int(sys.argv[4]) if sys.argv[4:] else 7)
