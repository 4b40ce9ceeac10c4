"""The concepts that the model sees in each picture."""

from humlens.catalogue.database import Database


def replace(db: Database, document: int, confidences: dict[str, float]) -> None:
    db.run("DELETE FROM suggestions WHERE document = ?", document)
    for concept, confidence in confidences.items():
        db.insert("suggestions", document=document, concept=concept, confidence=confidence)
