"""Refusing what contradicts the ontology. Only what a user may see is weighed, so a refusal tells no secret."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import ContradictionError
from humlens.knowledge.describer import Describer
from humlens.knowledge.user_knowledge import Knowledge, knowledge
from humlens.ontology import meaning
from humlens.ontology.annotations import KINDS, Annotation
from humlens.ontology.explanations import in_words
from humlens.ontology.owl import AT_MOST_ONE, is_contradiction
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.terms import NAMED, SAME, Triple, local_name, topic_of

_FEW = 2000  # beyond this, a new reasoner is quicker than taking the triples out of the kept one again


def typing_of(view: View, known: Knowledge, terms: Iterable[str]) -> list[Triple]:
    """What the annotations of any document say the named individuals among some terms are."""
    names = {term for term in terms if term in NAMED}
    naming = [("tag", "who"), *((name, kind.context) for name, kind in KINDS.items() if kind.individual)]
    used = view.select(
        "1",
        tables="annotations a CROSS JOIN documents d ON d.n = a.document",
        where="a.term = t.id AND a.removed = 0 AND a.context = k.context AND a.kind = k.kind",
        right=Right.METADATA,
    )
    rows = view.db.all(
        f"WITH naming (kind, context) AS (VALUES {', '.join(map(repr, naming))}) "
        "SELECT k.kind, t.path, k.context FROM json_each(?) j CROSS JOIN term_levels l ON l.level = j.value "
        f"CROSS JOIN terms t ON t.id = l.term CROSS JOIN naming k WHERE EXISTS ({used.text})",
        json.dumps([*map(local_name, names)]),
    )
    taxonomy = known.vocabulary.taxonomy
    return [t for row in rows for t in meaning.depicted("<>", Annotation(*row), taxonomy) if t[0] in names]


@contextmanager
def consistently(view: View, documents: Collection[int] = (), names: Iterable[str] = ()) -> Iterator[None]:
    """Raise if the block adds a contradiction to the user's statements or to some documents. Use it in a `write`.

    `names` are the individuals that the block may give a class. A contradiction that was there before, as
    from a file or from another user, stops nothing.
    """
    earlier = knowledge(view.db, view.user.id)
    before = _described(view, earlier, documents)
    before += typing_of(view, earlier, {*names, *_terms(before), *_terms(f for f in earlier.facts if f[1] == SAME)})
    yield
    view.db.derive()
    known = knowledge(view.db, view.user.id)
    after = _described(view, known, documents)
    if known is earlier and len(after) < _FEW:
        _try_out(known, before, after)
        return
    others = _described(view, known, _reached(view, earlier, known) - set(documents))
    typed = typing_of(view, known, _terms([*known.facts, *after, *others]))
    reasoner = known.reasoning([*after, *others, *typed])
    if broken := [fact for fact in reasoner.facts if _is_broken(reasoner, fact)]:
        old = earlier.reasoning([*before, *others, *set(typed).difference(after)]).facts
        _refuse(reasoner, (fact for fact in broken if fact not in old), {*earlier.facts, *before})


def _terms(triples: Iterable[Triple]) -> set[str]:
    return {term for subject, _, value in triples for term in (subject, value)}


def _described(view: View, known: Knowledge, documents: Collection[int]) -> list[Triple]:
    """Without axioms of the user's, only what is depicted and stated can clash."""
    if not documents:
        return []
    wanted = None if known.vocabulary.own_rules else known.vocabulary.clashing
    return Describer(view, known.vocabulary, documents, wanted, automatic=False).triples()


def _reached(view: View, earlier: Knowledge, known: Knowledge) -> set[int]:
    """The documents in which a new rule could find something."""
    old = {(rule.body, rule.head) for rule in earlier.vocabulary.own_rules}
    keys = {topic_of(rule.body[0]) for rule in known.vocabulary.own_rules if (rule.body, rule.head) not in old}
    if not keys:
        return set()
    needed = known.vocabulary.needed(set(), keys)
    return set(Describer(view, known.vocabulary, None, needed, automatic=False).describe())


def _try_out(known: Knowledge, before: list[Triple], after: list[Triple]) -> None:
    """On the reasoner that is kept for the user, which is left as it was."""
    with known.lock:
        reasoner = known.reasoner
        del known.reasoner  # should the reasoner give up halfway, the next check makes a new one
        reasoner.add(before)
        new = reasoner.add(after)
        try:
            _refuse(reasoner, (fact for fact in new if _is_broken(reasoner, fact)), {*known.facts, *before})
        finally:
            reasoner.remove([*after, *before])
            known.reasoner = reasoner


def _is_broken(reasoner: Reasoner, fact: Triple) -> bool:
    """OWL would satisfy "at most one" by merging two people. Two names stay two unless someone says otherwise."""
    if fact[1] == SAME and fact[0] in NAMED and fact[2] in NAMED and (derivation := reasoner.facts[fact]):
        return AT_MOST_ONE in derivation[0].reason
    return is_contradiction(fact)


def _refuse(reasoner: Reasoner, broken: Iterable[Triple], old: set[Triple]) -> None:
    for fact in broken:
        *steps, (_, rule) = reasoner.proof(fact)
        assert rule
        stated = [step for step, why in steps if not why]
        causes = "; ".join(in_words(reasoner, step) for step in stated[:8])
        raise ContradictionError(
            f"Refused, since {rule.reason[:300]}. These cannot all hold: {causes}.", [s for s in stated if s not in old]
        )
