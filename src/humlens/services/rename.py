"""Renaming and merging tags, people, events and collections. Whatever names them follows, in the same change."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from humlens.catalogue import annotations, collections, entities, statements
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.model.documents import Selection
from humlens.ontology.annotations import Annotation, last_level, value_for
from humlens.ontology.terms import HL, SAME, literal, named
from humlens.search.query import Filter, with_values
from humlens.services import edits, relations
from humlens.session import Session
from humlens.text import clean_name, fold, join_levels, split_levels, suggestion

_FIELDS = {"tag": ("tag", "what", "where", "when"), "person": ("who",), "event": ("event",)}
"""For each kind that can be renamed, the query fields that name it."""


def rename(session: Session, kind: str, old: str, new: str, only: Selection | None = None) -> int | None:
    if kind not in _FIELDS:
        raise UsageError(f"A '{kind[:40]}' cannot be renamed. {suggestion(kind, _FIELDS)}")
    old, new = clean_name(old, "name"), clean_name(new, "name")
    if not split_levels(new):
        raise UsageError("A name needs more than slashes.")
    with session.db.write():
        numbers = [] if only is None else session.stack_parents(only, Right.ADD)
        with edits.checked_change(session, numbers) as change:
            if only is not None:
                _rename_in(session, change, numbers, kind, old, new)
            elif kind == "tag":
                _rename_tag(session, change, old, new)
            else:
                _rename_individual(session, change, kind, last_level(kind, old), last_level(kind, new))
        return change.id


def rename_collection(session: Session, name: str, new_name: str) -> int | None:
    with edits.change(session) as change:
        new = clean_name(new_name, "collection's name")
        _follow_in_sentences(session, change, "collection", name, new)
        collections.rename(session, change, name, new_name)
        _follow_in_searches(session, change, ("in",), lambda value: new if fold(value) == fold(name) else None)
    return change.id


def _folded(levels: list[str]) -> list[str]:
    return [fold(level) for level in levels]


def _rename_tag(session: Session, change: Change, old: str, new: str) -> None:
    """A new name of one level stays where the tag is. A path, or a leading slash, moves the tag."""
    db, owner = session.db, session.user.id
    paths = entities.paths_of(db, owner, "tag")
    old_path = _whole_path(session, paths, old)
    levels = split_levels(new)
    is_moved = len(levels) > 1 or new.startswith("/")
    new_path = levels if is_moved else [*old_path[:-1], *levels]
    if len(new_path) > len(old_path) and _folded(new_path[: len(old_path)]) == _folded(old_path):
        raise UsageError(f"'{old}' cannot be moved below itself. Rename it first.")
    renamed = [entity for entity, path in paths.items() if _folded(path) == _folded(old_path)]
    others = [entity for entity, path in paths.items() if _folded(path) == _folded(new_path) and entity not in renamed]
    above = new_path[:-1]
    place = {"parent": entities.find_or_create(db, owner, "tag", above, former=False) if above else None}
    _follow_in_sentences(session, change, "words", old_path[-1], new_path[-1])
    _rename_or_merge(change, renamed, others, new_path[-1], place if is_moved else {})
    _follow_in_searches(session, change, _FIELDS["tag"], lambda value: _moved(value, old_path, new_path))


def _whole_path(session: Session, paths: dict[int, list[str]], typed: str) -> list[str]:
    """The last levels of a tag are enough, if only one that is in use ends so."""
    wanted = _folded(split_levels(typed))
    used = annotations.paths_in_use(session.db, session.user.id)
    ends = {tuple(_folded(path)): path for path in paths.values() if _folded(path[-len(wanted) :]) == wanted}
    found = {key: path for key, path in ends.items() if any(tuple(one[: len(key)]) == key for one in used)}
    if tuple(wanted) in found:
        return found[tuple(wanted)]
    if len(found) > 1:
        choices = ", ".join(sorted(map(join_levels, found.values()))[:8])
        raise UsageError(f"Several tags end in '{typed}'. Name one of them: {choices}.")
    if not found:
        known = {level for path in used for level in path}
        raise NotFoundError(f"You have no tag '{typed}'. {_hint(typed, known)}".strip())
    return next(iter(found.values()))


def _hint(typed: str, known: set[str]) -> str:
    return suggestion(fold(typed), known, "Only those that you or your files gave can be renamed.")


def _moved(value: str, old_path: list[str], new_path: list[str]) -> str | None:
    """A query's value, which is a run of levels, after one level has been renamed. None if it does not hold that."""
    levels = split_levels(value)
    for end in range(1, len(levels) + 1):
        if _folded(levels[:end]) == _folded(old_path[-end:]):
            stays_in_place = _folded(new_path[:-1]) == _folded(old_path[:-1])
            return join_levels([*(new_path[-end:] if stays_in_place else new_path), *levels[end:]])
    return None


def _rename_or_merge(
    change: Change, renamed: list[int], others: list[int], name: str, place: dict[str, int | None]
) -> None:
    for entity in renamed:
        if others:
            entities.merge(change, entity, others[0])
        else:
            entities.rename(change, entity, name, **place)
    if others and entities.state_of(change.db, others[0])["name"] != name:
        entities.rename(change, others[0], name)


def _rename_individual(session: Session, change: Change, kind: str, old: str, new: str) -> None:
    paths = entities.paths_of(session.db, session.user.id, kind)
    renamed = [entity for entity, (name,) in paths.items() if fold(name) == fold(old)]
    others = [entity for entity, (name,) in paths.items() if fold(name) == fold(new) and entity not in renamed]
    is_related = any(named(old) in triple for triple in statements.own(session.db, session.user.id))
    if not (renamed or is_related):
        known = {fold(name) for (name,) in paths.values()}
        raise NotFoundError(f"You have no {kind} '{old}'. {_hint(old, known)}")
    _follow_in_sentences(session, change, kind, old, new)
    _rename_or_merge(change, renamed, others, new, {})
    _follow_in_statements(change, old, new)
    _follow_in_searches(session, change, _FIELDS[kind], lambda value: new if fold(value) == fold(old) else None)
    if kind == "event":
        _follow_in_participations(session, change, old, new)


def _follow_in_participations(session: Session, change: Change, old: str, new: str) -> None:
    """All go before any comes back, since two may become the same."""
    rows = annotations.taking_part(change.db, change.author)
    rows = [(document, row) for document, row in rows if fold(last_level("event", row.annotation.event)) == fold(old)]
    for document, row in rows:
        annotations.remove(change, document, row)
    for document, row in rows:
        edits.put(session, change, document, replace(row, annotation=replace(row.annotation, event=new)))


def _follow_in_statements(change: Change, old: str, new: str) -> None:
    before, after = named(old), named(new)
    mentions = statements.mentioning(change.db, change.author, before)
    if not mentions or (None, (before, HL.name, literal(new))) in mentions:
        return
    for document, triple in sorted(mentions, key=lambda mention: mention[1][1] == HL.name):
        statements.remove(change, document, triple)
    if not any(triple[1] == HL.name for _, triple in statements.mentioning(change.db, change.author, after)):
        statements.add(change, None, (after, HL.name, literal(new)))
    for document, triple in mentions:
        subject, predicate, value = (after if term == before else term for term in triple)
        if predicate != HL.name and (subject, predicate) != (value, SAME):
            statements.add(change, document, (subject, predicate, value))
    statements.tidy_names(change, {after: literal(new)})


def _follow_in_searches(
    session: Session, change: Change, fields: tuple[str, ...], new_value: Callable[[str], str | None]
) -> None:
    def of_filter(one: Filter) -> str | None:
        return new_value(one.value) if one.field in fields else None

    _rewrite_searches(session, change, lambda query: with_values(query, of_filter))


def _follow_in_sentences(session: Session, change: Change, topic: str, old: str, new: str) -> None:
    """This comes before the name changes, since only then does the reader know the old one."""
    from humlens.search.reading.renaming import with_name

    _rewrite_searches(session, change, lambda query: with_name(session.scope(), query, topic, old, new))


def _rewrite_searches(session: Session, change: Change, rewritten: Callable[[str], str]) -> None:
    for search in collections.collections_of(session):
        if search.query is not None and search.owner is None and (query := rewritten(search.query)) != search.query:
            collections.save_search(session, change, search.name, query)


def _rename_in(session: Session, change: Change, numbers: list[int], kind: str, old: str, new: str) -> None:
    """Only some documents show the other one, as when two people have the same name. Their boxes stay."""
    if kind == "person" and old == new:
        new = _namesake(session, new)
    found = False
    for number in numbers:
        for row in edits.removable(session, number):
            annotation = row.annotation
            is_meant = annotation.context and fold(annotation.levels[-1]) == fold(last_level(kind, old))
            if is_meant and entities.kind_of(annotation) == kind:
                found = True
                edits.take(session, change, number, row)
                edits.put(session, change, number, StoredAnnotation(_called(annotation, kind, new), session.user.id))
    if not found:
        raise NotFoundError(f"None of those documents has the {kind} '{old}'.")


def _namesake(session: Session, name: str) -> str:
    """Queries and sidecars know a person only by name, so a second one with that name gets a number."""
    taken = {fold(person.name) for person in relations.people(session)}
    return next(each for number in count(2) if fold(each := f"{name} ({number})") not in taken)


def _called(annotation: Annotation, kind: str, name: str) -> Annotation:
    levels = [*annotation.levels[:-1], last_level(kind, name)]
    return replace(annotation, value=value_for(annotation.kind, join_levels(levels)))
