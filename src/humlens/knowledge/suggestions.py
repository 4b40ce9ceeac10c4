"""The concepts that the model sees in a picture, until someone accepts or rejects them."""

import json

from humlens.catalogue import annotations
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right, has, permits
from humlens.knowledge.user_knowledge import knowledge
from humlens.model.annotations import Suggestion
from humlens.model.users import User
from humlens.ontology.annotations import KINDS
from humlens.ontology.meaning import concepts_in
from humlens.ontology.terms import HL, local_name


def open_for(db: Database, user: User, document: int) -> list[Suggestion]:
    """Those that no tag covers and nobody has rejected, the surest first."""
    taxonomy = knowledge(db, user.id).vocabulary.taxonomy
    annotation = (
        [row.annotation for row in annotations.of(db, document)] if has(db, user, Right.METADATA, document) else []
    )
    settled = taxonomy.above(
        *(concept for one in annotation if KINDS[one.kind].context for concept in concepts_in(one, taxonomy))
    )
    settled |= {HL[one.value] for one in annotation if one.kind == "rejection"}
    rows = db.all(
        "SELECT concept, confidence, analyser, version, created FROM suggestions s JOIN features f "
        "ON f.document = s.document AND analyser = 'concepts' WHERE s.document = ? ORDER BY confidence DESC",
        document,
    )
    return [Suggestion(taxonomy.name(HL[name]), name, *rest) for name, *rest in rows if HL[name] not in settled]


def condition(db: Database, user: User, word: str) -> tuple[str, tuple[object, ...]]:
    """SQL on the row `d` of `documents`: a kind of this concept is suggested, and not rejected."""
    taxonomy = knowledge(db, user.id).vocabulary.taxonomy
    names = [local_name(concept) for concept in taxonomy.below(*taxonomy.named(word)) if concept in HL]
    rejected = (
        "SELECT 1 FROM annotations a JOIN documents d ON d.n = a.document WHERE a.document = s.document "
        f"AND a.kind = 'rejection' AND a.value = s.concept AND {permits(user, Right.METADATA)}"
    )
    among = "concept IN (SELECT value FROM json_each(?))"
    return f"d.n IN (SELECT document FROM suggestions s WHERE {among} AND NOT EXISTS ({rejected}))", (
        json.dumps(sorted(names)),
    )
