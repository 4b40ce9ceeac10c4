"""One user's graph in a SPARQL store, following the catalogue.

It holds the classes and properties that the queries so far could match, with their inferences, and grows when a
query needs more. Rights are compared before every query, and inference comes after them.
"""

from collections.abc import Collection, Iterable

import pyoxigraph as ox

from humlens import limits
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.knowledge.describer import Describer
from humlens.knowledge.user_knowledge import Knowledge, knowledge
from humlens.ontology import owl
from humlens.ontology.reasoner import Reasoner, Rule, is_variable
from humlens.ontology.syntax import quads
from humlens.ontology.terms import DOCUMENTS, TYPE, Triple, topic_of
from humlens.ontology.vocabulary import shipped

_CHUNK = 50_000

# The documents whose description depends on the rights on another. Every such statement was once a step.
_NAMING_OTHERS = (
    "SELECT document FROM annotations WHERE kind = 'thumbnail' UNION SELECT document FROM history "
    f"""WHERE document NOT NULL AND (instr(item, '{DOCUMENTS[""][:-1]}') OR instr(item, '"thumbnail"'))"""
)


class LiveGraph:
    def __init__(self, view: View) -> None:
        self._view, self._db, self._user = view, view.db, view.user
        self._start(knowledge(view.db, view.user.id))

    def _start(self, known: Knowledge) -> None:
        self.store = ox.Store()
        self._known, vocabulary = known, known.vocabulary
        self._reasoner = Reasoner(limit=limits.GRAPH_STATEMENTS, aliases=known.aliases)
        self._rules = [*vocabulary.inferring(known.foreign), *owl.SCHEMA]
        self._idle = self._rules
        self._asked: set[str] | None = set()
        self._needed: set[str] | None = set()
        self._parts: dict[int, list[Triple]] = {}
        self._rights, self._serial = self._state()
        self._reasoner.add([*shipped(), *vocabulary.axioms, *owl.stated_by(vocabulary.graph), *known.facts])

    def update(self, keys: set[str] | None) -> None:
        """Catch up with the catalogue, and make sure that all about some classes and properties is there."""
        with self._db.read():
            known = knowledge(self._db, self._user.id)
            has_same_terms = (known.foreign, known.aliases) == (self._known.foreign, self._known.aliases)
            if known.vocabulary is not self._known.vocabulary or not has_same_terms:
                self._start(known)
            else:
                self._follow(known)
            if self._asked is not None and (keys is None or not keys <= self._asked):
                self._widen(None if keys is None else keys | self._asked)

    def _state(self) -> tuple[str, int]:
        """Each document's number times four, plus its rights, in one string; and the latest revision."""
        content, metadata = self._view.may(Right.CONTENT), self._view.may(Right.METADATA)
        rights = self._view.select(f"group_concat(d.n * 4 + {content} * 2 + {metadata})").value()
        return rights or "", self._db.value("SELECT coalesce(max(serial), 0) FROM revisions")

    def _follow(self, known: Knowledge) -> None:
        rights, serial = self._state()
        changed = set(self._db.column("SELECT document FROM revisions WHERE serial > ?", self._serial))
        if rights != self._rights:
            changed |= {int(item) // 4 for item in set(rights.split(",")) ^ set(self._rights.split(",")) if item}
            changed.update(self._db.column(_NAMING_OTHERS))
        old = [triple for number in changed for triple in self._parts.pop(number, ())]
        new = self._describe(changed, self._needed) if changed else []
        if known is not self._known:
            old, new = old + self._known.facts, new + known.facts
        self._show(_asked_for(self._reasoner.add(new), self._asked))
        for quad in quads(_asked_for(self._reasoner.remove(old), self._asked)):
            self.store.remove(quad)
        self._known, self._rights, self._serial = known, rights, serial

    def _widen(self, asked: set[str] | None) -> None:
        vocabulary, before = self._known.vocabulary, self._needed or set()
        shown = self._asked or set()
        waking: list[Rule] = self._idle
        self._asked = self._needed = None
        if asked is not None:
            classes = {*(rule.head[2] for rule in self._rules if rule.head[1] == TYPE), *vocabulary.classes}
            keys = asked | classes if TYPE in asked else asked
            relevant = vocabulary.relevant(keys, self._rules)
            self._asked, self._needed = asked, vocabulary.needed(relevant, keys)
            waking = [rule for rule in waking if topic_of(rule.head) in relevant or is_variable(topic_of(rule.head))]
        self._idle = list(set(self._idle) - set(waking))
        self._reasoner.learn(waking)
        self._reasoner.add(self._describe(None, None if self._needed is None else self._needed - before))
        facts = _asked_for(self._reasoner.facts, asked)
        self._show([fact for fact in facts if not (fact[1] in shown or topic_of(fact) in shown)] if shown else facts)

    def _describe(self, numbers: Collection[int] | None, wanted: set[str] | None) -> list[Triple]:
        new: list[Triple] = []
        for number, triples in Describer(self._view, self._known.vocabulary, numbers, wanted).describe().items():
            self._parts.setdefault(number, []).extend(triples)
            new += triples
        return new

    def _show(self, facts: list[Triple]) -> None:
        for start in range(0, len(facts), _CHUNK):
            self.store.extend(quads(facts[start : start + _CHUNK]))


def _asked_for(facts: Iterable[Triple], keys: set[str] | None) -> list[Triple]:
    """Steps on the way stay out of the store. So do conclusions about literals, which RDF cannot say."""
    if keys is not None:
        facts = [fact for fact in facts if fact[1] in keys or (fact[2] in keys and fact[1] == TYPE)]
    return [fact for fact in facts if fact[0][0] != '"' and fact[1][0] == "<"]
