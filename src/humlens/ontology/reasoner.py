"""Forward chaining over triples, kept up to date as statements come and go.

Every inferred fact remembers one derivation from facts that were there before it. That explains it, and on a
removal only the facts whose derivation is gone are withdrawn and tried again (delete and rederive).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from humlens.errors import UsageError
from humlens.ontology.terms import SAME, TYPE, Triple, topic_of

Row = tuple[str, ...]
"""A rule's constants, followed by the three terms of each fact that has matched so far."""

Test = tuple[Callable[..., bool], tuple[str, ...]]


def is_variable(term: str) -> bool:
    return term[0] == "?"


@dataclass(frozen=True, eq=False)
class Rule:
    """Where all of `body` holds and all `tests` pass, `head` holds. `reason` says why, in words."""

    reason: str
    body: tuple[Triple, ...]
    head: Triple
    tests: tuple[Test, ...] = ()

    @cached_property
    def forwards(self) -> "list[_Plan]":
        return [_Plan(self, atom, [*self.body[:i], *self.body[i + 1 :]]) for i, atom in enumerate(self.body)]

    @cached_property
    def backwards(self) -> "_Plan":
        return _Plan(self, self.head, list(self.body))


class _Plan:
    """How to match a rule once one of its atoms is given: the atom with the most known terms goes next."""

    def __init__(self, rule: Rule, first: Triple, rest: list[Triple]) -> None:
        self.rule = rule
        terms = [term for atom in (rule.head, *rule.body, *(test[1] for test in rule.tests)) for term in atom]
        self.constants = tuple(dict.fromkeys(term for term in terms if not is_variable(term)))
        self._slots = {term: i for i, term in enumerate(self.constants)}
        self._width = len(self.constants)
        implied = (1, 2) if first[1] == TYPE else (1,)  # the fact was chosen by these
        self.equal = self._bind(first, [i for i in implied if not is_variable(first[i])])
        self.steps = []
        while rest:
            atom = max(
                rest, key=lambda a: [term in self._slots for term in (a[0], a[2] if a[1] != TYPE else "")].count(True)
            )
            rest.remove(atom)
            known = [self._slots.get(term) for term in atom]
            self.steps.append((known, self._bind(atom, [i for i in range(3) if known[i] is not None])))
        self.tests = [(test, [self._slots[term] for term in terms]) for test, terms in rule.tests]
        self.head: Callable[[Row], Triple] = itemgetter(*(self._slots[term] for term in rule.head))
        self.direct = not (self.equal or self.steps or self.tests)

    def _bind(self, atom: Triple, matched: list[int]) -> list[tuple[int, int]]:
        """Give the atom's terms their slots. Returns the pairs of slots that must hold equal terms."""
        pairs = [(self._slots.setdefault(term, self._width + i), self._width + i) for i, term in enumerate(atom)]
        self._width += 3
        return [pair for i, pair in enumerate(pairs) if pair[0] != pair[1] and i not in matched]


class Reasoner:
    """Stated facts and all that follows from them. It gives up after inferring `limit` facts in one step.

    `aliases` gives one term for all the names of an individual. They compare as equal in a rule, or someone with a
    nickname would be their own sibling.
    """

    def __init__(
        self, rules: Iterable[Rule] = (), limit: float = float("inf"), aliases: Mapping[str, str] | None = None
    ) -> None:
        self._aliases = aliases or {}
        self.facts: dict[Triple, tuple[Rule, Row] | None] = {}
        self._limit = limit
        self._stated: Counter[Triple] = Counter()
        self._by_predicate: dict[str, set[Triple]] = defaultdict(set)
        self._indexes: dict[str, dict[int, dict[str, list[Triple]]]] = {}
        self._triggered: dict[str, list[Rule]] = defaultdict(list)
        self._plans: dict[str, list[_Plan]] = {}
        self._concluding: dict[str, list[Rule]] = defaultdict(list)
        self._aliased: set[str] = set()
        self.learn(rules)

    def learn(self, rules: Iterable[Rule]) -> list[Triple]:
        """Take more rules, and return the new facts. An atom without a key of its own serves only `sameAs`."""
        rules = list(rules)
        for rule in rules:
            self._concluding[_key(rule.head)].append(rule)
            for key in dict.fromkeys(map(_key, rule.body)):
                self._triggered[key].append(rule)
        self._plans.clear()
        new: list[Triple] = []
        for rule in rules if self.facts else ():
            _, predicate, value = rule.body[0]
            for fact in self.match(None, predicate, value if predicate == TYPE else None):
                for row in self._rows(rule.forwards[0], fact):
                    self._infer(rule.forwards[0].head(row), rule, row, new)
        return self._spread(new)

    def add(self, triples: Iterable[Triple]) -> list[Triple]:
        """State facts, and return all that is new. What is stated twice must be removed twice."""
        new: list[Triple] = []
        triples = list(triples)
        self._stated.update(triples)
        for triple in triples:
            if triple not in self.facts:
                self._index(triple)
                new.append(triple)
            self.facts[triple] = None
        return self._spread(new)

    def remove(self, triples: Iterable[Triple]) -> list[Triple]:
        """Take back stated facts, and return all that no longer holds."""
        doubted = []
        for triple in triples:
            self._stated[triple] -= 1
            if not self._stated[triple]:
                del self._stated[triple]
                doubted.append(triple)
        seen = set(doubted)
        for fact in doubted:
            for plan in self._plans_for(fact):
                for head in map(plan.head, self._rows(plan, fact)):
                    if head not in seen and fact in self.premises(head):
                        seen.add(head)
                        doubted.append(head)
        self._forget(doubted)
        restored: list[Triple] = []
        for fact in doubted:
            for rule in (*self._concluding.get(topic_of(fact), ()), *self._concluding["?"]):
                if rows := self._rows(rule.backwards, fact):
                    self._infer(fact, rule, rows[0], restored)
                    break
        self._spread(restored)
        return [fact for fact in doubted if fact not in self.facts]

    def premises(self, fact: Triple) -> list[Triple]:
        """The facts from which one was inferred. A stated fact has none."""
        if not (derivation := self.facts.get(fact)):
            return []
        terms = iter(derivation[1][-3 * len(derivation[0].body) :])
        return list(zip(terms, terms, terms, strict=True))

    def proof(self, fact: Triple) -> list[tuple[Triple, Rule | None]]:
        """The steps that lead to a fact, each with its rule, or with None if it was stated."""
        steps: dict[Triple, Rule | None] = {}
        waiting = [fact]
        while waiting:
            if unproved := [premise for premise in self.premises(waiting[-1]) if premise not in steps]:
                waiting += reversed(unproved)
            else:
                derivation = self.facts[waiting[-1]]
                steps[waiting.pop()] = derivation[0] if derivation else None
        return list(steps.items())

    def match(self, subject: str | None, predicate: str | None, value: str | None) -> Collection[Triple]:
        """The facts that have the given terms."""
        if predicate is None:
            return [fact for known in list(self._by_predicate) for fact in self.match(subject, known, value)]
        if subject and value:
            return [(subject, predicate, value)] if (subject, predicate, value) in self.facts else []
        if subject:
            return self._indexed(predicate, 0).get(subject, ())
        return self._indexed(predicate, 2).get(value, ()) if value else list(self._by_predicate.get(predicate, ()))

    def _indexed(self, predicate: str, position: int) -> dict[str, list[Triple]]:
        """An index is built when it is first needed, and kept up to date from then on."""
        indexes = self._indexes.setdefault(predicate, {})
        if position not in indexes:
            index = indexes[position] = defaultdict(list)
            for fact in self._by_predicate.get(predicate, ()):
                index[fact[position]].append(fact)
        return indexes[position]

    def _index(self, fact: Triple) -> None:
        self._by_predicate[fact[1]].add(fact)
        if fact[1] in self._indexes:
            for position, index in self._indexes[fact[1]].items():
                index[fact[position]].append(fact)
        if fact[1] == SAME:
            self._aliased.add(fact[0])

    def _forget(self, facts: list[Triple]) -> None:
        touched = set()
        for fact in facts:
            del self.facts[fact]
            self._by_predicate[fact[1]].remove(fact)
            touched |= {(fact[1], position, fact[position]) for position in self._indexes.get(fact[1], ())}
        for predicate, position, term in touched:
            index = self._indexes[predicate][position]
            if kept := [fact for fact in index.pop(term) if fact in self.facts]:
                index[term] = kept

    def _infer(self, fact: Triple, rule: Rule, row: Row, new: list[Triple]) -> None:
        if fact not in self.facts:
            self.facts[fact] = rule, row
            self._index(fact)
            new.append(fact)

    def _spread(self, new: list[Triple]) -> list[Triple]:
        facts, most = self.facts, len(new) + self._limit
        for fact in new:
            for plan in self._plans_for(fact):
                for row in (plan.constants + fact,) if plan.direct else self._rows(plan, fact):
                    if (head := plan.head(row)) not in facts:
                        self._infer(head, plan.rule, row, new)
            if len(new) > most:
                raise UsageError(f"More than {self._limit:,} statements would follow from that, so nothing changed.")
        return new

    def _plans_for(self, fact: Triple) -> list[_Plan]:
        key = fact[2] if fact[1] == TYPE else fact[1]
        plans = self._plans.get(key)
        if plans is None:
            plans = self._plans[key] = list(self._planned(key))
        if fact[0] in self._aliased or fact[2] in self._aliased:
            return [*plans, *self._planned("?")]
        return plans

    def _planned(self, key: str) -> Iterator[_Plan]:
        for rule in self._triggered.get(key, ()):
            yield from (plan for plan, atom in zip(rule.forwards, rule.body, strict=True) if _key(atom) == key)

    def _rows(self, plan: _Plan, fact: Triple) -> list[Row]:
        rows = [plan.constants + fact]
        if plan.equal and any(rows[0][i] != rows[0][j] for i, j in plan.equal):
            return []
        for (s, p, o), equal in plan.steps:
            longer: list[Row] = []
            for row in rows:
                matches = self.match(
                    None if s is None else row[s], None if p is None else row[p], None if o is None else row[o]
                )
                longer += [row + match for match in matches]
                if len(longer) > self._limit:
                    raise UsageError(f"'{plan.rule.reason[:200]}' has more than {self._limit:,} matches to try.")
            rows = [row for row in longer if all(row[i] == row[j] for i, j in equal)] if equal else longer
        for test, slots in plan.tests:
            rows = [row for row in rows if test(*[self._aliases.get(row[i], row[i]) for i in slots])]
        return rows


def _key(atom: Triple) -> str:
    return "?" if is_variable(topic_of(atom)) else topic_of(atom)
