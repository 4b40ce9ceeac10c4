"""The stored results of analysers."""

from dataclasses import dataclass

from humlens.catalogue.database import Database


@dataclass(frozen=True)
class Feature:
    """One analyser's result for one document. With neither `data` nor `error`, there was nothing to find."""

    analyser: str
    version: int
    data: bytes | None = None
    error: str | None = None


def store(db: Database, document: int, feature: Feature) -> None:
    db.insert("features", conflict="REPLACE", document=document, **vars(feature))


def load(db: Database, document: int, analyser: str, version: int) -> bytes | None:
    data: bytes | None = db.value(
        "SELECT data FROM features WHERE document = ? AND analyser = ? AND version = ?", document, analyser, version
    )
    return data


def lacking(analyser: str, version: int) -> str:
    """A condition on the row `d` of `documents`: this version of the analyser has not seen it yet."""
    return (
        "NOT EXISTS (SELECT 1 FROM features f INDEXED BY features_by_version "
        f"WHERE f.analyser = '{analyser}' AND f.version = {version} AND f.document = d.n)"
    )
