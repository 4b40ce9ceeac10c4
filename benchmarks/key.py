"""Key finding on real clips, beside Essentia's KeyExtractor.

    python benchmarks/key.py unseen LABELS
    python benchmarks/key.py accuracy LABELS WORK
    python benchmarks/key.py keyless FILE...
    python benchmarks/key.py speed FILE...

LABELS is a CSV of `file,key`. `unseen` scores the shipped method on clips that had no part in fitting it.
WORK is the folder of `python -m training.tonality`, and is filled if it is empty.
`keyless` also counts the given files, which should be speech, drums or noise, that get a key.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import csv
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import essentia.standard
import mir_eval
import numpy as np
from measure import seconds

from humlens import music
from humlens.music.signals import blocks_of
from humlens.music.tonality import KEYS, labelled_clips, parse_key
from humlens.music.tonality.tracking import track

sys.path.append(str(Path(__file__).parents[1]))
from training.tonality import keyless as sounds
from training.tonality import material
from training.tonality.fitting import adapt, fit_profiles

FOLDS = 10
essentia.log.warningActive = False


def report(name: str, truth: list[music.Key], found: list) -> np.ndarray:
    pairs = list(zip(truth, found, strict=True))
    scores = np.array([mir_eval.key.weighted_score(str(want), str(got)) if got else 0 for want, got in pairs])
    minor, error = np.array([key.minor for key in truth]), scores.std() / np.sqrt(len(scores))
    print(
        f"{name:28} weighted {scores.mean():.3f} ± {error:.3f}  major {scores[~minor].mean():.3f}  "
        f"minor {scores[minor].mean():.3f}  exact {np.mean(scores == 1):.3f}  no key {found.count(None)}"
    )
    return scores


def compare_with_essentia(paths: list[Path], truth: list[music.Key], ours: np.ndarray) -> None:
    samples = (np.concatenate(list(blocks_of(path, None, 44100))) for path in paths)
    theirs = report("Essentia", truth, [parse_key(" ".join(essentia.standard.KeyExtractor()(x)[:2])) for x in samples])
    print(f"lead over Essentia {np.mean(ours - theirs):.3f} ± {np.std(ours - theirs) / np.sqrt(len(ours)):.3f}")


def unseen(labels: str) -> None:
    """Clips without a key in the table are left out."""
    with open(labels, newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["key"]]
    paths, truth = [Path(labels).parent / row["file"] for row in rows], [parse_key(row["key"]) for row in rows]
    print(f"{len(paths)} clips")
    compare_with_essentia(paths, truth, report("default", truth, [music.key(path) for path in paths]))


def accuracy(labels: str, work: str) -> None:
    """Whatever is fitted on real clips is fitted anew without each tenth of them."""
    paths, truth = map(list, zip(*labelled_clips(labels), strict=True))
    clips, (songs, without_key) = list(material.recorded(Path(labels))), material.synthesised(Path(work), 0)
    profiles, found = fit_profiles(songs), [None] * len(clips)
    for fold in range(FOLDS):
        adapted = adapt(profiles, [clip for i, clip in enumerate(clips) if i % FOLDS != fold], songs, without_key)
        found[fold::FOLDS] = [track(heard, adapted) for heard, _ in clips[fold::FOLDS]]
    ours = report("default, cross-validated", truth, found)
    compare_with_essentia(paths, truth, ours)
    for method in ("distance", "tree"):
        report(method, truth, [music.key(path, method=method) for path in paths])

    keyed = [(each, KEYS[key]) for each, (_, key) in zip(found, clips, strict=True) if each]
    print(f"key or runner-up right {sum(key in (each.key, each.runner_up) for each, key in keyed) / len(clips):.3f}")
    print(f"clips with a change of key {sum(len({s.key for s in each.timeline if s.key}) > 1 for each, _ in keyed)}")
    for part in np.array_split(np.array(sorted((each.confidence, each.key == key) for each, key in keyed)), 4):
        print(f"{len(part)} clips of mean confidence {part[:, 0].mean():.2f}: right {part[:, 1].mean():.2f}")


def keyless(*files: str) -> None:
    """The synthesised sounds come from a seed that training has not used."""
    kinds = [(kind, music.key(x, sounds.RATE)) for kind, x in sounds.keyless(np.random.default_rng(99), 30, 20)]
    kinds += [("files", music.key(file)) for file in files]
    for kind, count in Counter(kind for kind, _ in kinds).items():
        print(f"{kind}: {sum(name == kind and bool(found) for name, found in kinds)} of {count} get a key")


def speed(*files: str) -> None:
    """CPU time with decoding. The two take turns, so that a busy machine slows both alike."""

    def peer(file: str) -> object:
        return essentia.standard.KeyExtractor()(essentia.standard.MonoLoader(filename=file)())

    for file in files:
        calls = partial(peer, file), partial(music.key, file)
        rounds = [[seconds(call, repeat=1, clock=time.process_time) for call in calls] for _ in range(11)]
        theirs, ours = np.median(rounds, axis=0)
        print(
            f"{Path(file).name:40} Essentia {1000 * theirs:6.1f} ms  ours {1000 * ours:6.1f} ms  {theirs / ours:.2f}x"
        )


if __name__ == "__main__":
    {"unseen": unseen, "accuracy": accuracy, "keyless": keyless, "speed": speed}[sys.argv[1]](*sys.argv[2:])
