"""What filters need of each picture's scene, and the classes and rules that each user has chosen."""

from collections.abc import Collection, Mapping

from humlens.catalogue import features
from humlens.catalogue.database import Database

ANALYSER_NAME = "scene"


def clear(db: Database, document: int) -> None:
    for table in ("scene_shares", "scene_relations"):
        db.run(f"DELETE FROM {table} WHERE document = ?", document)


def store(db: Database, document: int, shares: Mapping[str, float], relations: Collection[str]) -> None:
    """Labels are folded, and a relation is written as `sky/above/water`."""
    for label, share in shares.items():
        db.insert("scene_shares", label=label, document=document, share=min(share, 1))
    db.insert("scene_relations", document=document, relations=f"|{'|'.join(sorted(relations))}|")


def settings(db: Database, owner: int) -> tuple[bytes | None, str | None]:
    """A model file and rules in Turtle. None stands for the shipped ones."""
    model, rules = db.one("SELECT model, rules FROM scene_settings WHERE owner = ?", owner) or (None, None)
    return model, rules


def choose(db: Database, owner: int, model: bytes | None, rules: str | None) -> None:
    """The next scan labels the owner's pictures again."""
    if (model, rules) == settings(db, owner):
        return
    db.insert("scene_settings", conflict="REPLACE", owner=owner, model=model, rules=rules)
    for document in db.column("SELECT n FROM documents WHERE owner = ?", owner):
        features.withdraw(db, document, ANALYSER_NAME)
