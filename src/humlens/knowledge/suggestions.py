"""The concepts that the model sees in a picture, until someone accepts or rejects them."""

import json

from humlens.catalogue import annotations
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.knowledge.user_knowledge import knowledge
from humlens.model.annotations import Suggestion
from humlens.ontology.annotations import KINDS
from humlens.ontology.meaning import concepts_in
from humlens.ontology.terms import HL, local_name


def open_for(view: View, document: int) -> list[Suggestion]:
    """Those that no tag covers and nobody has rejected, the surest first."""
    taxonomy = knowledge(view.db, view.user.id).vocabulary.taxonomy
    stored = annotations.of(view.db, document) if view.has(Right.METADATA, document) else []
    stated = [row.annotation for row in stored]
    tagged = [concept for one in stated if KINDS[one.kind].context for concept in concepts_in(one, taxonomy)]
    decided = taxonomy.above(*tagged) | {HL[one.value] for one in stated if one.kind == "rejection"}
    rows = view.db.all(
        "SELECT concept, confidence, analyser, version, created FROM suggestions s JOIN features f "
        "ON f.document = s.document AND analyser = 'concepts' WHERE s.document = ? ORDER BY confidence DESC",
        document,
    )
    return [Suggestion(taxonomy.name(HL[name]), name, *rest) for name, *rest in rows if HL[name] not in decided]


def condition(view: View, word: str) -> tuple[str, tuple[object, ...]]:
    """SQL on the row `d` of `documents`: a kind of this concept is suggested, and not rejected."""
    taxonomy = knowledge(view.db, view.user.id).vocabulary.taxonomy
    names = sorted(local_name(concept) for concept in taxonomy.below(*taxonomy.named(word)) if concept in HL)
    rejected = view.select(
        "1",
        tables="annotations a JOIN documents d ON d.n = a.document",
        where="a.document = s.document AND a.kind = 'rejection' AND a.value = s.concept",
        right=Right.METADATA,
    )
    suggested = f"SELECT document FROM suggestions s WHERE concept IN {JSON_LIST} AND NOT EXISTS ({rejected.text})"
    return f"d.n IN ({suggested})", (json.dumps(names),)
