"""The journal as a household reads it: one sentence for each edit, without the ontology's syntax."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from humlens.catalogue import annotations, entities, journal, statements, trash
from humlens.model.annotations import ChangeSummary
from humlens.ontology.annotations import KINDS
from humlens.ontology.terms import HL, NAMED, OWL, RDFS, SKOS, TYPE, local_name, text_of
from humlens.session import Session

_MOST_PHRASES = 3
_VERBS = {"add": "added", "remove": "removed", "change": "changed"}
_NOUNS = {
    "captured": "date",
    "gps": "position",
    "claimer": "rights holder",
    "terms": "terms of use",
    "copyright": "copyright notice",
    "make": "camera's make",
    "model": "camera's model",
    "rejection": "rejected suggestion",
}
_WITHOUT_VALUE = ("thumbnail", "rejection")


def changes(session: Session, limit: int, before: int, document: int | None) -> list[ChangeSummary]:
    with session.db.read():
        numbers = journal.latest_changes(session, limit, before, document)
        return [_summary(session, change, document) for change in numbers]


def _summary(session: Session, change: int, document: int | None) -> ChangeSummary:
    steps = journal.readable_steps(session, change)
    first, ids = steps[0], {step["id"] for step in steps if step["id"]}
    prefix, told = _what_it_reverses(session, steps)
    sentence = prefix + _in_words([step for step in told if document in (None, step["document"])] or told)
    return ChangeSummary(
        change=change,
        author=first["author_name"],
        time=first["created"],
        summary=sentence[:1].upper() + sentence[1:],
        documents=len(ids),
        document=next(iter(ids)) if len(ids) == 1 else None,
        edit=told[0]["change"],
        undone=bool(first["undone"]),
        undoable=first["author"] == session.user.id and not first["undone"] and any(step["item"] for step in steps),
    )


def _what_it_reverses(session: Session, steps: list[sqlite3.Row]) -> tuple[str, list[sqlite3.Row]]:
    """An undo or a redo is told by the edit that it goes back to."""
    turns = 0
    while steps[0]["undoes"] and (earlier := journal.readable_steps(session, steps[0]["undoes"])):
        steps, turns = earlier, turns + 1
    return ("undone: " if turns % 2 else "redone: " if turns else ""), steps


def _in_words(steps: list[sqlite3.Row]) -> str:
    """What merely follows a renaming, or is saved from a file that goes to the trash, is left unsaid."""
    renamings = [f"renamed {step['summary']}" for step in steps if step["kind"] == entities.STEP]
    trashings = [phrase for step in steps if step["kind"] == trash.STEP and (phrase := _phrase(step))]
    phrases = renamings[:1] or trashings or [*_annotation_phrases(steps), *filter(None, map(_phrase, steps))]
    phrases = list(dict.fromkeys(phrases)) or ["changed the vocabulary"]
    rest = len(phrases) - _MOST_PHRASES
    return ", ".join(phrases[:_MOST_PHRASES]) + (f", and {rest:,} more" if rest > 0 else "")


def _annotation_phrases(steps: list[sqlite3.Row]) -> Iterator[str]:
    values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for step in steps:
        if step["kind"] == annotations.STEP:
            kind, _, value = step["summary"].partition(" ")
            values[step["action"], kind][value] = None
    for (action, kind), said in values.items():
        noun, is_single = _NOUNS.get(kind, kind), kind in KINDS and KINDS[kind].single
        if action == "remove" and is_single and ("add", kind) in values:
            continue
        verb = "removed" if list(said) == [""] else "set" if is_single and action == "add" else _VERBS[action]
        if len(said) > (1 if is_single else _MOST_PHRASES) or kind in _WITHOUT_VALUE or "" in said:
            several = f"the {noun}s" if is_single else f"{len(said):,} {noun}s"
            yield f"{verb} {several if len(said) > 1 else f'the {noun}'}"
        else:
            yield f"{verb} the {noun} {'to ' * (verb == 'set')}{', '.join(_short(value) for value in said)}"


def _short(value: str) -> str:
    value = re.sub(r"^(\d{4}-\d\d-\d\d)T", r"\1 ", value)
    return value if len(value) <= 60 else f"{value[:59]}…"


def _phrase(step: sqlite3.Row) -> str | None:
    if step["kind"] == annotations.STEP:
        return None
    what = _statement(step) if step["kind"] == statements.STEP and step["item"] else step["summary"]
    verb = "moved" if step["kind"] == trash.STEP else _VERBS[step["action"]]
    return what and f"{verb} {what}"


def _statement(step: sqlite3.Row) -> str | None:
    """Of the several triples that declare a thing, a property or a rule, one speaks for all."""
    item = json.loads(step["item"])
    subject, predicate, value = item["triple"]
    if predicate == HL.ruleText:
        return "a rule"
    if predicate == RDFS.subClassOf:
        return f"{_spaced(subject)} as a kind of {_spaced(value)}"
    if predicate == SKOS.altLabel:
        return f"the synonym {text_of(value)}"
    if predicate == TYPE and value in (OWL.ObjectProperty, OWL.DatatypeProperty):
        return f"the relation “{_spaced(subject)}”"
    if predicate == HL.name or (subject and subject not in NAMED):
        return None
    names = {node: text_of(name) for node, name in item.get("names", {}).items()}
    relation = "is a" if predicate == TYPE else _spaced(predicate)
    if re.match(r"is (?!a$|.* (of|to|in|with)$)", relation):
        relation += " of"
    who, whom = (names.get(term) or _plain(term) for term in (subject, value))
    return f"that {who or 'it'} {relation} {whom}"


def _plain(term: str) -> str:
    if term in NAMED:
        return local_name(term).title()
    return _short(text_of(term)) if term.startswith('"') else term and _spaced(term)


def _spaced(term: str) -> str:
    """`hl:isMother` reads "is mother"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local_name(term)).lower()
