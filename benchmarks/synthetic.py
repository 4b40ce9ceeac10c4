"""A library of any size without files, for measuring search."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from humlens import Library, vision
from humlens.analysers import embedding, windows
from humlens.catalogue.database import Database
from humlens.demo import write_demo
from humlens.vision.embedding.windows import RECORD

_CHUNK = 10_000
_THINGS = "dog boat tree house car flower bird mountain beach cake child street bridge horse snow sunset"


def vectors(count: int, common: np.ndarray) -> Iterator[np.ndarray]:
    """Chunks of unit float16 vectors shaped like the model's: a part that all share, a theme, and a rest."""
    rng = np.random.default_rng(0)
    themes = rng.standard_normal((2000, 768), np.float32) * 0.018
    themes[:16] += 0.1 * vision.embed_text(f"a photo of {thing}." for thing in _THINGS.split())
    for start in range(0, count, _CHUNK):
        size = min(_CHUNK, count - start)
        chunk = common + themes[rng.integers(len(themes), size=size)]
        chunk += rng.standard_normal((size, 768), np.float32) * np.float32(0.015)
        yield (chunk / np.linalg.norm(chunk, axis=1, keepdims=True)).astype("<f2")


def multiply(db: Database, kind: str, count: int) -> int:
    """Add `count` copies of the first document of a kind, without features. Returns the number of the first."""
    model, first = db.one("SELECT min(n), (SELECT max(n) + 1 FROM documents) FROM documents WHERE kind = ?", kind)
    numbers = f"WITH RECURSIVE c(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM c LIMIT {count})"
    taken = "strftime('%Y-%m-%dT%H:%M:%S', 1e9 + i * 7919 % 700000000, 'unixepoch')"
    replaced = {
        "documents": {
            "n": "i",
            "id": "printf('%016x', i)",
            "file_hash": "randomblob(32)",
            "content_hash": "randomblob(32)",
        },
        "locations": {
            "id": "NULL",
            "document": "i",
            "path": "CAST('img_' || i || '.jpg' AS BLOB)",
            "stem": "CAST('img_' || i AS BLOB)",
        },
        "descriptions": {"document": "i", "embedded": f"json_set(t.embedded, '$.captured', {taken})"},
    }
    with db.write():
        for table, changes in replaced.items():
            columns = db.column("SELECT name FROM pragma_table_info(?)", table)
            values = ", ".join(changes.get(column, f"t.{column}") for column in columns)
            key = "n" if table == "documents" else "document"
            db.run(f"{numbers} INSERT INTO {table} SELECT {values} FROM c, {table} t WHERE t.{key} = {model}")
    return first


def build(folder: Path, count: int) -> None:
    """The demo, really indexed, and then `count` rows that copy its first photo but for name, date and vector.

    Their windows are those of the demo's photos, with other signs.
    """
    with Library(folder) as library:
        library.add(write_demo(folder.with_name(folder.name + " demo")))
        db = library.session.db
        real = db.column("SELECT data FROM features WHERE analyser = 'embedding'")
        common = np.frombuffer(b"".join(real), "<f2").reshape(-1, 768).mean(axis=0, dtype=np.float32)
        records = np.frombuffer(b"".join(db.column("SELECT data FROM features WHERE analyser = 'windows'")), RECORD)
        first, rng = multiply(db, "photo", count), np.random.default_rng(0)
        for index, chunk in enumerate(vectors(count, common)):
            parts = rng.choice(records, len(chunk))
            parts["signs"] = rng.integers(256, size=parts["signs"].shape, dtype=np.uint8)
            rows = (
                (number, analyser.name, analyser.version, data.tobytes())
                for number, pair in enumerate(zip(chunk, parts, strict=True), first + index * _CHUNK)
                for analyser, data in zip((embedding.ANALYSER, windows.ANALYSER), pair, strict=True)
            )
            with db.write():
                db.connection.executemany(
                    "INSERT INTO features (document, analyser, version, data) VALUES (?, ?, ?, ?)", rows
                )
