"""Files that are there more than once: exactly, retagged, or as a resized or recompressed picture."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from humlens.analysers import descriptors, fingerprint
from humlens.catalogue import documents, series
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.media.pictures import from_bytes
from humlens.model.hits import Duplicates, Hit
from humlens.search.hits import hits_for
from humlens.search.scope import Scope
from humlens.search.table import table
from humlens.vision.likeness import agree_in_detail

BEST_FIRST = (
    f"NOT {documents.HAS_COMPANIONS}, "
    "(SELECT json_extract(merged, '$.width') * json_extract(merged, '$.height') FROM descriptions "
    "WHERE document = d.n) DESC, d.folded_camera IS NULL, d.size DESC, d.id"
)
"""An order of duplicates: one with a RAW file or clip, then by pixels, then the camera's own file, then by bytes."""

_DIFFERENT_BITS = 6
_DIFFERENT_LAYOUT_STEPS = 3
_MOST_NEIGHBOURS = 1000


def exact_duplicates(scope: Scope) -> list[Duplicates]:
    numbers = scope.select(
        "d.n",
        tables="documents d JOIN locations l ON l.document = d.n AND l.present",
        then="GROUP BY d.n HAVING count(*) > 1 ORDER BY d.size DESC, d.id",
        right=Right.OWN,
    ).column()
    return [
        Duplicates(True, [replace(hit, path=path) for path in _paths(scope, number)])
        for number, hit in zip(numbers, hits_for(scope, numbers), strict=True)
    ]


def _paths(scope: Scope, number: int) -> list[str]:
    """The shortest first: a copy tends to have a longer name, or to lie deeper."""
    return sorted((location.path for location in locations_of(scope.db, number) if location.present), key=len)


def near_duplicates(scope: Scope) -> list[Duplicates]:
    """Only files that are on line count, so that nobody deletes the last copy that they can reach."""
    rows = scope.select("d.n, d.content_hash", where="d.available", right=Right.OWN).all()
    if not rows:
        return []
    first_with: dict[bytes, int] = {}
    pairs = [np.array([(n, first_with.setdefault(content, n)) for n, content in rows]).T]
    numbers = pairs[0][0]
    pairs += [_confirmed(scope, np.hstack([pairs[0][:, :0], *_similar_pictures(scope, numbers)]))]
    left, right = np.hstack(pairs)
    size = numbers.max() + 1
    labels = connected_components(coo_array((np.ones(len(left), bool), (left, right)), (size, size)), directed=False)[1]
    repeated = numbers[np.bincount(labels)[labels[numbers]] > 1]
    by_size = scope.in_order(repeated.tolist(), BEST_FIRST)
    groups: dict[int, list[Hit]] = {}
    for number, hit in zip(by_size, hits_for(scope, by_size), strict=True):
        hit.details["size"] = documents.get(scope.db, number).size
        groups.setdefault(labels[number], []).append(hit)
    return [Duplicates(False, files) for files in groups.values()]


def _confirmed(scope: Scope, pairs: np.ndarray) -> np.ndarray:
    """The pairs that agree in their details too. Two receipts of one shop agree in all but those."""

    @lru_cache(64)
    def thumbnail(number: int) -> Image.Image | None:
        picture = from_bytes(documents.thumbnail_of(scope.db, number) or b"")
        return picture.image if picture else None

    def agree(one: int, other: int) -> bool:
        first, second = thumbnail(one), thumbnail(other)
        return bool(first and second and agree_in_detail(first, second))

    def are_one_series(one: int, other: int) -> bool:
        """An edit and its original, or the frames of a burst, are stacked instead."""
        members = {member for number in joined.subset(one) for member in series.members(scope.db, number)}
        return not members.isdisjoint(joined.subset(other))

    joined = DisjointSet(pairs.ravel().tolist())
    found = []
    for one, other in np.unique(np.sort(pairs, axis=0), axis=1).T.tolist():
        if not joined.connected(one, other) and not are_one_series(one, other) and agree(one, other):
            joined.merge(one, other)
            found.append((one, other))
    return np.array(found, np.int64).reshape(-1, 2).T


def _layouts(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return (descriptors.part(rows, "ColorLayout"),)


def _similar_pictures(scope: Scope, numbers: np.ndarray) -> Iterator[np.ndarray]:
    """Pairs of documents. Fingerprints within six bits agree wholly in one of seven parts, so only those meet."""
    prints, described = table(scope.db, fingerprint.ANALYSER), table(scope.db, descriptors.ANALYSER, _layouts)
    numbers = described.held(prints.held(numbers))
    if not len(numbers):
        return
    bits = prints.arrays[0][numbers].copy().view(np.uint64).ravel()
    layouts = described.arrays[0][numbers].astype(np.int16)
    for part in range(_DIFFERENT_BITS + 1):
        keys = bits >> np.uint64(9 * part) & np.uint64(511)
        order = np.lexsort((bits, keys))
        left = np.arange(len(order))
        for gap in range(1, min(len(order), _MOST_NEIGHBOURS)):
            left = left[left + gap < len(order)]
            left = left[keys[order[left]] == keys[order[left + gap]]]
            if not len(left):
                break
            pair = order[[left, left + gap]]
            pair = pair[:, np.bitwise_count(bits[pair[0]] ^ bits[pair[1]]) <= _DIFFERENT_BITS]
            yield numbers[pair[:, abs(layouts[pair[0]] - layouts[pair[1]]).max(axis=1) <= _DIFFERENT_LAYOUT_STEPS]]
