"""Music with the same tune, or a phrase of it: as a hum has it, as typed notes do, or as an example does."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from humlens.analysers.melody import ANALYSER
from humlens.catalogue.database import Database
from humlens.errors import UsageError
from humlens.media.formats import KINDS
from humlens.music.humming.intervals import match_pattern
from humlens.music.humming.matches import Matches
from humlens.music.humming.matching import match
from humlens.music.humming.pitch import from_tune
from humlens.music.humming.queries import Hum
from humlens.music.humming.repertoire import Repertoire
from humlens.music.humming.tunes import NOTE
from humlens.music.humming.typed import Pattern
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space

_MOST_PASSAGES = 10


def _stored(db: Database) -> tuple[np.ndarray, Repertoire]:
    """Every user's melodies, and their documents' ascending numbers. They are read again only if one has changed."""
    latest: dict[Any, tuple[np.ndarray, Repertoire]] = db.long_lived(ANALYSER.name, dict)
    serial = db.value("SELECT max(serial) FROM features WHERE analyser = ?", ANALYSER.name)
    if not (stored := latest.get(serial)):
        latest.clear()
        rows = db.all(
            "SELECT document, data FROM features WHERE analyser = ? AND version = ? AND length(data) ORDER BY document",
            *(ANALYSER.name, ANALYSER.version),
        )
        stored = latest[serial] = np.array([row[0] for row in rows], np.int64), Repertoire([row[1] for row in rows])
    return stored


def _matches(scope: Scope, repertoire: Repertoire, tunes: np.ndarray, query: Hum) -> Matches:
    if not isinstance(query, Pattern):
        return match(repertoire, tunes, query)
    matches = match_pattern(repertoire, tunes, query)
    if query.contour and not matches.confident.any() and np.any(matches.scores > 0.9):
        scope.notes.append("Tunes have so short a contour by chance. Type more of it, or type the notes.")
    return matches


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    """With both a hum and an example, a hit must be like both, and says where it is like the hum."""
    if example.region:
        raise UsageError("A region is a part of a picture, and a search by melody takes none.")
    numbers, repertoire = _stored(scope.db)
    tunes = np.flatnonzero(np.isin(numbers, candidates, assume_unique=True))
    found = [_matches(scope, repertoire, tunes, example.hum)] if example.hum else []
    if example.file or example.document is not None:
        # A file from outside may be a film, or an upload without a name.
        notes = example.feature(scope, replace(ANALYSER, kinds=KINDS) if example.file else ANALYSER)
        found.append(_matches(scope, repertoire, tunes, from_tune(np.frombuffer(notes, NOTE))))
    scores, confident = np.ones(len(numbers)), np.ones(len(numbers), bool)
    for matches in found:
        scores[matches.tunes] *= matches.scores
        confident[matches.tunes] &= matches.confident
    hits = reduce(np.intersect1d, (matches.tunes for matches in found))
    if not example.hum:
        itself = tunes[numbers[tunes] == example.document]
        hits, scores[itself], confident[itself] = np.union1d(hits, itself), 1, True

    def details(document: int) -> dict[str, object]:
        if document == example.document and not example.hum:
            return {}
        passages = found[0].passages(int(np.searchsorted(numbers, document)))[:_MOST_PASSAGES]
        shown = [{name: value for name, value in vars(passage).items() if value is not None} for passage in passages]
        return {"start": passages[0].start, "end": passages[0].end, "passages": shown}

    return Ranking(numbers[hits], scores[hits], confident[hits], details)


SPACE = Space(ANALYSER, rank)
