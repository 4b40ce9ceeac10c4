"""What one user knows because of their statements."""

import threading
from collections.abc import Collection, Iterable
from functools import cache, cached_property

from humlens import limits
from humlens.catalogue.database import Database
from humlens.catalogue.statements import own
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.terms import DOCUMENTS, HL, OWL, SAME, Triple, topic_of
from humlens.ontology.vocabulary import Vocabulary, is_axiom


def is_free(triple: Triple, vocabulary: Vocabulary) -> bool:
    """Whether a triple may be stored as it is. What the model itself says of documents is set through annotations."""
    if triple[0] and triple[0] not in DOCUMENTS:
        return True
    key = topic_of(triple)
    return not (triple[0] or is_axiom(triple) or key in OWL or key in vocabulary.built_in)


@cache
def _shipped_vocabulary() -> Vocabulary:
    return Vocabulary()


def _aliases(facts: Iterable[Triple]) -> dict[str, str]:
    """For each individual that is stated to be the same as others, the first of them all."""
    groups: dict[str, set[str]] = {}
    for one, predicate, other in facts:
        if predicate == SAME:
            joined = groups.get(one, {one}) | groups.get(other, {other})
            groups |= dict.fromkeys(joined, joined)
    return {name: min(group) for name, group in groups.items()}


class Knowledge:
    """One user's vocabulary and facts, at one moment. Hold `lock` to use the `reasoner`.

    `foreign` are the terms of other standards that the facts use.
    """

    def __init__(self, triples: Collection[Triple], earlier: "Knowledge | None" = None) -> None:
        axioms = [triple for triple in triples if is_axiom(triple)]
        same = earlier and earlier.vocabulary.axioms == axioms
        self.vocabulary: Vocabulary = (
            earlier.vocabulary if earlier and same else Vocabulary(axioms) if axioms else _shipped_vocabulary()
        )
        self.facts = [triple for triple in triples if not is_axiom(triple)] + self.vocabulary.facts
        self.foreign = {topic_of(fact) for fact in self.facts if topic_of(fact) not in HL} & self.vocabulary.built_in
        self.aliases = _aliases(self.facts)
        self.lock = threading.RLock()

    @cached_property
    def reasoner(self) -> Reasoner:
        return self.reasoning()

    def reasoning(self, more: Iterable[Triple] = ()) -> Reasoner:
        """A new reasoner over the user's facts and some others."""
        facts = [*self.facts, *more]
        reasoner = Reasoner(self.vocabulary.rules, limits.INFERRED_STATEMENTS + 20 * len(facts), self.aliases)
        reasoner.add(facts)
        return reasoner


def knowledge(db: Database, user: int) -> Knowledge:
    """It is worked out again only when the user's statements have changed."""
    latest: dict[int, tuple[int | None, Knowledge]] = db.long_lived("knowledge", dict)
    with db.read():
        stamp, known = db.value("SELECT stamp FROM statement_stamps WHERE author = ?", user), latest.get(user)
        if not known or known[0] != stamp:
            known = latest[user] = stamp, Knowledge(own(db, user), known[1] if known else None)
    return known[1]
