"""Domain knowledge, read from statements in Turtle. `ontology/model/scenes.ttl` defines their terms."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pyoxigraph as ox

from humlens.errors import UsageError
from humlens.text import fold, suggestion

from .relations import RELATIONS

OUTDOOR_RULES = Path(__file__).parents[2] / "ontology" / "model" / "scene-rules.ttl"

_HL = "urn:humlens:ontology#"
_KINDS = ("MergeRule", "SizeRule", "RelationRule")
_PROPERTIES = ("leastPixels", "forbids", "subjectLabel", "objectLabel", "sparesLabel", "yieldsAt")
_LARGEST_BYTES = 1 << 20


@dataclass(frozen=True)
class Rule:
    """A least size, or a relation that is forbidden. Empty `subjects` or `objects` stand for every label."""

    name: str
    least_pixels: float = 0
    relation: str | None = None
    subjects: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()
    spares: frozenset[str] = frozenset()
    yields_at: float = float("inf")


@dataclass(frozen=True)
class Rules:
    merge: bool = False
    constraints: tuple[Rule, ...] = ()


def rules_text(path: str | os.PathLike[str] | None = None) -> str:
    """The statements in a file, which are checked. Without a file, those about outdoor scenes."""
    file = Path(path or OUTDOOR_RULES)
    if file.stat().st_size > _LARGEST_BYTES:
        raise UsageError(f"{file} is larger than 1 MB, which no list of rules is.")
    try:
        parse_rules(text := file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8, as Turtle must be. Save it as that.") from None
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None
    if not text.strip():
        raise UsageError(f"{file} is empty. To apply no rules, put a comment in it, such as '# none'.")
    return text


@lru_cache(8)
def parse_rules(text: str) -> Rules:
    said: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    try:
        for quad in ox.parse(text, ox.RdfFormat.TURTLE, base_iri=_HL):
            subject, value = (getattr(term, "value", "") for term in (quad.subject, quad.object))
            said[subject][quad.predicate.value].append(value)
    except SyntaxError as error:
        raise UsageError(f"The rules are not Turtle: {error}") from None
    merge, constraints = False, []
    for subject, statements in said.items():
        ours = {name.removeprefix(_HL): values for name, values in statements.items() if name.startswith(_HL)}
        other = {name.rpartition("#")[2]: values for name, values in statements.items()}
        kinds = [kind.removeprefix(_HL) for kind in other.get("type", []) if kind.startswith(_HL)]
        name = other.get("label", [subject.rpartition("#")[2]])[0]
        for used, known in ((kinds, (*_KINDS, "SceneRule")), (list(ours), _PROPERTIES)):
            if unknown := [term for term in used if term not in known]:
                raise UsageError(f"The rule '{name}' uses hl:{unknown[0]}. {suggestion(unknown[0], known)}")
        merge = merge or "MergeRule" in kinds
        if {"SizeRule", "RelationRule"} & {*kinds} or ours:
            constraints.append(_constraint(name, ours))
    return Rules(merge, tuple(constraints))


def _constraint(name: str, said: dict[str, list[str]]) -> Rule:
    if len(said.get("forbids", []) + said.get("leastPixels", [])) != 1:
        raise UsageError(f"The rule '{name}' needs either one hl:forbids or one hl:leastPixels.")
    relation = said["forbids"][0].removeprefix(_HL).lower().removesuffix("of") if "forbids" in said else None
    if relation is not None and relation not in RELATIONS:
        raise UsageError(f"The rule '{name}' forbids '{relation}'. {suggestion(relation, RELATIONS)}")
    try:
        least, yields_at = float(said.get("leastPixels", ["0"])[0]), float(said.get("yieldsAt", ["inf"])[0])
    except ValueError:
        raise UsageError(f"In the rule '{name}', hl:leastPixels and hl:yieldsAt are numbers.") from None
    subjects, objects, spares = (
        frozenset(fold(label.removeprefix(_HL)) for label in said.get(f"{role}Label", []))
        for role in ("subject", "object", "spares")
    )
    return Rule(name, least, relation, subjects, objects, spares, yields_at)
