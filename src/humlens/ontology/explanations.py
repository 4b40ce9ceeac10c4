"""Facts and proofs in words."""

from collections.abc import Callable, Iterable

from humlens.ontology.reasoner import Reasoner
from humlens.ontology.terms import HL, NAMED, TYPE, Triple, named, short, text_of


def sentence(fact: Triple, names_of: Callable[[str], Iterable[str]]) -> str:
    """`names_of` gives an individual's `hl:name` literals, among which may be those of another that is the same."""

    def word(term: str) -> str:
        names = map(text_of, names_of(term)) if term in NAMED else ()
        return next((name for name in names if named(name) == term), short(term).removeprefix("hl:"))[:200]

    return " ".join("is a" if term == TYPE else word(term) for term in fact if term)


def in_words(reasoner: Reasoner, fact: Triple) -> str:
    return sentence(fact, lambda term: (name for _, _, name in reasoner.match(term, HL.name, None)))


def proof_in_words(reasoner: Reasoner, fact: Triple) -> list[str]:
    """A sentence for each step."""
    steps = reasoner.proof(fact)
    return [f"{in_words(reasoner, step)}, {f'since {rule.reason}' if rule else 'as stated'}." for step, rule in steps]
