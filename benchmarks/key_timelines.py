"""How well the default method follows changes of key: in synthesised mixes, and in rendered classical scores.

    python benchmarks/key_timelines.py [CHANGE_COST...]

It needs FluidSynth, the FluidR3 sound font, and music21 for the scores and the analyses of its corpus.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from music21 import converter, corpus, stream

from humlens.music.tonality import KEYS, Key, KeyEstimate, chromagram, parse_key
from humlens.music.tonality.tracking import CHANGE_COST, track

sys.path.append(str(Path(__file__).parents[1]))
from training.tonality.rendering import FONTS, Score, render
from training.tonality.songs import produced, song

Changes = list[tuple[float, Key]]
"""Each key with the second at which it starts."""

# Movements whose key signature changes, with the key of the whole.
MOVEMENTS = {
    "mozart/k80/movement3": "G",
    "mozart/k156/movement3": "G",
    "mozart/k458/movement2": "Bb",
    "haydn/opus1no1/movement2": "Bb",
    "haydn/opus74no1/movement3": "C",
    "joplin/maple_leaf_rag": "Ab",
    "schumann_clara/polonaise_op1n1": "Eb",
    "schumann_clara/polonaise_op1n2": "C",
    "schumann_clara/polonaise_op1n3": "D",
    "schumann_clara/polonaise_op1n4": "C",
}
TOLERANCE_SECONDS = 4


def mixes() -> list[tuple[Score, Changes]]:
    """Three sections of 20 to 40 s. A change goes by a fifth, a step, a semitone, or to the relative or parallel."""
    rng, made = np.random.default_rng(7), []
    for first in KEYS:
        keys, lengths = [first], rng.uniform(20, 40, 3)
        for _ in range(2):
            last = keys[-1]
            keys.append(rng.choice([*last.compatible[1:], last.parallel, last.transposed(1), last.transposed(2)]))
        score = song(rng, *zip((key.number for key in keys), lengths, strict=True))
        made.append((score, list(zip(np.cumsum([0, *lengths[:-1]]), keys, strict=True))))
    return made


def played(parsed: stream.Score, program: int, quarter_seconds: float) -> Score:
    score = Score(float(parsed.highestTime) * quarter_seconds)
    for channel, part in enumerate(parsed.parts):
        score.instrument(channel, program)
        for note in part.flatten().notes:
            for pitch in note.pitches if note.quarterLength else ():
                score.note(channel, note.offset * quarter_seconds, note.quarterLength * quarter_seconds, pitch.midi)
    return score


def chorales() -> list[tuple[Score, Changes]]:
    """Twenty of Bach's, on the organ, with the keys of the Roman numeral analyses that Dmitri Tymoczko edited."""
    made = []
    analyses = sorted(path for path in corpus.getCorePaths() if path.name.startswith("riemenschneider"))
    for path, parsed in zip(analyses, corpus.chorales.Iterator(1, len(analyses)), strict=True):
        numerals = converter.parse(path).flatten().getElementsByClass("RomanNumeral").stream()
        if abs(numerals.highestTime - parsed.highestTime) <= 3:  # else one of the two spells out a repeat
            changes = [(n.offset * 0.8, Key(n.key.tonic.pitchClass, n.key.mode == "minor")) for n in numerals]
            made.append((played(parsed, 19, 0.8), changes))
    return made


def movements() -> list[tuple[Score, Changes]]:
    """On strings or the piano. A signature stands for its major key."""
    made = []
    for name in MOVEMENTS:
        parsed = corpus.parse(name)
        quarter = 0.75 if len(parsed.parts) == 2 else 0.5
        signatures = parsed.parts[0].flatten().getElementsByClass("KeySignature")
        changes = [(each.offset * quarter, Key(7 * each.sharps % 12, False)) for each in signatures]
        made.append((played(parsed, 0 if len(parsed.parts) == 2 else 48, quarter), changes))
    return made


def signature(key: Key | None) -> Key | None:
    return key.relative if key and key.minor else key


def judge(name: str, found: list[KeyEstimate], truth: list[Changes], homes: list[Key] | None, view=lambda key: key):
    right, steady, hits, wanted, given = [], [], 0, 0, 0
    for estimate, changes in zip(found, truth, strict=True):
        moments = np.arange(0.25, estimate.timeline[-1].end, 0.5)
        spans = [(span.start, view(span.key)) for span in estimate.timeline]
        theirs, ours = ([[key for t, key in each if t <= at][-1] for at in moments] for each in (changes, spans))
        right += [a == b for a, b in zip(theirs, ours, strict=True)]
        steady += [key == view(estimate.key) for key in theirs]
        true, told = (moments[1:][[a != b for a, b in pairwise(keys)]] for keys in (theirs, ours))
        hits += sum((abs(told - at) <= TOLERANCE_SECONDS).any() for at in true)
        wanted, given = wanted + len(true), given + len(told)
    home = f", whole key right {sum(e.key == k for e, k in zip(found, homes, strict=True))}" if homes else ""
    print(
        f"{len(found)} {name}: right {np.mean(right):.2f} of the time (one key for all: {np.mean(steady):.2f}), "
        f"{hits} of {wanted} changes within {TOLERANCE_SECONDS} s, {given} reported{home}"
    )


def main(*costs: str) -> None:
    rng = np.random.default_rng(0)
    for name, pieces in (("mixes", mixes()), ("chorales", chorales()), ("movements", movements())):
        scores, truth = map(list, zip(*pieces, strict=True))
        heard = [chromagram([produced(samples, rng)]) for samples in render(scores, FONTS[0])]
        for cost in map(float, costs or [CHANGE_COST]):
            found, title = [track(each, change_cost=cost) for each in heard], f"{name} at a cost of {cost:g}"
            if name == "movements":
                judge(title, found, truth, list(map(parse_key, MOVEMENTS.values())), signature)
            else:
                judge(title, found, truth, [changes[-1][1] for changes in truth] if name == "chorales" else None)


if __name__ == "__main__":
    main(*sys.argv[1:])
