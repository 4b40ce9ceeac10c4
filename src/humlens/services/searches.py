"""From the arguments of a search to its examples and judgements."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from humlens import limits
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.media.icons import parse_icon
from humlens.media.regions import Region
from humlens.model.documents import Reference
from humlens.model.hits import Hits
from humlens.model.overviews import Facet
from humlens.search.browse import facets
from humlens.search.engine import matching_request, search
from humlens.search.examples import Example
from humlens.search.request import LEARNERS, Feedback, Request
from humlens.search.scope import Scope
from humlens.session import Session

if TYPE_CHECKING:
    from humlens.music.humming.queries import Hum

_FORGOTTEN = (
    "SELECT d.id FROM json_each(?) j CROSS JOIN documents d ON d.id = j.value "
    "WHERE d.owner = ? AND d.forgotten NOT NULL"
)
_AT_A_SECOND = re.compile(r"(?<=.)@(\d{1,9}(?:\.\d+)?)\Z")


def find(session: Session, query: str | None = None, **parts: Any) -> Hits:
    """`parts` are those of `_request`."""
    scope = session.scope()
    return search(scope, _request(session, scope, query, **parts))


def facets_of(session: Session, query: str | None, limit: int | None, **parts: Any) -> list[Facet]:
    """Among the confident hits of the same search."""
    scope = session.scope()
    request = _request(session, scope, query, **parts)
    with session.db.read():
        return facets.facets(scope, matching_request(scope, request), None if limit is None else max(limit, 0))


def _request(
    session: Session,
    scope: Scope,
    query: str | None = None,
    *,
    like: Reference | Sequence[Reference] | None = None,
    region: Region | None = None,
    by: str | None = None,
    hum: "str | os.PathLike[str] | Hum | None" = None,
    sketch: Reference | None = None,
    icons: Sequence[str] = (),
    yes: Sequence[Reference] = (),
    no: Sequence[Reference] = (),
    learner: str | None = None,
    propose: bool = False,
    limit: int | None = 50,
    offset: int = 0,
) -> Request:
    judged = len(_several(yes)) + len(_several(no))
    yes, no = still_there(session, yes), still_there(session, no)
    if gone := judged - len(yes) - len(no):
        scope.note(f"{gone:,} of your answers {'is' if gone == 1 else 'are'} left out: forgotten, or in the trash.")
        by = by if like or yes or no or propose or icons or sketch is not None or hum is not None else None
    group = [*_several(like), *_several(yes)]
    if region is not None and (not _several(like) or sketch is not None or icons):
        raise UsageError("A region needs an example to be a part of.")
    example: Example | None
    if sketch is not None or icons:
        example, by = _drawing(session, sketch, icons), by or "sketch"
    else:
        example = _example(session, group.pop(0), region) if group and (like or hum is None) else None
    if hum is not None:
        example = replace(example or Example(), hum=_hum(session, hum))
    feedback = feedback_of(session, group, no, learner, propose, example)
    learns = feedback.yes or feedback.no or propose or (learner and example)
    return Request(query or "", example, by, limit, offset, feedback if learns else None)


def still_there(session: Session, judged: Sequence[Reference]) -> list[Reference]:
    """Without the ids of documents that the user has since forgotten or put in the trash."""
    references = _several(judged)
    wholes = [_whole_and_second(each)[0] for each in references]
    ids = json.dumps([each for each in wholes if isinstance(each, str) and each.isalnum()])
    gone = set(session.db.column(_FORGOTTEN, ids, session.user.id)) if references else set()
    return [each for each, whole in zip(references, wholes, strict=True) if whole not in gone]


def _whole_and_second(reference: Reference) -> tuple[Reference, float | None]:
    """`holiday.mp4@12` is the moment of a video at a second."""
    found = _AT_A_SECOND.search(reference) if isinstance(reference, str) else None
    return (found.string[: found.start()], float(found[1])) if found else (reference, None)


def _several(references: Reference | Sequence[Reference] | None) -> list[Reference]:
    return [references] if isinstance(references, str | os.PathLike) else list(references or ())


def _drawing(session: Session, sketch: Reference | None, icons: Sequence[str]) -> Example:
    icons = [icons] if isinstance(icons, str) else icons
    if len(icons) > limits.ICONS:
        raise UsageError(f"A search may have at most {limits.ICONS} icons.")
    example = Example() if sketch is None else replace(_example(session, sketch), drawn=True)
    return replace(example, icons=tuple(map(parse_icon, icons)))


def feedback_of(
    session: Session,
    yes: Sequence[Reference],
    no: Sequence[Reference],
    learner: str | None,
    propose: bool = False,
    first: Example | None = None,
) -> Feedback:
    """`first` is the search's own example, which counts as a yes already."""
    sides = _several(yes), _several(no)
    if sum(map(len, sides)) + bool(first) > limits.JUDGEMENTS:
        raise UsageError(f"A search may have at most {limits.JUDGEMENTS:,} judged examples.")
    wanted, unwanted = (tuple(dict.fromkeys(_example(session, each) for each in side)) for side in sides)
    if first in unwanted or set(unwanted) & set(wanted):
        raise UsageError("The same example is judged both yes and no.")
    return Feedback(tuple(each for each in wanted if each != first), unwanted, learner or LEARNERS[0], propose)


def _hum(session: Session, hum: "str | os.PathLike[str] | Hum") -> "Hum":
    """Text is a file's name if there is such a file or it looks like one, but a visitor's never is."""
    from humlens.music.humming.queries import read_hum
    from humlens.music.humming.typed import parse

    if not isinstance(hum, str | os.PathLike):
        return hum
    path = hum if session.remote else os.path.expanduser(hum)
    if isinstance(hum, str) and (session.remote or not (os.path.isfile(path) or re.search(r"\.\w+$", hum))):
        return parse(hum)
    return read_hum(path)


def _example(session: Session, reference: Reference, region: Region | None = None) -> Example:
    """A visitor's text is only ever an id, but the server may hand over a visitor's upload as a `Path`."""
    file = Path(reference if session.remote else os.path.expanduser(reference))
    is_file = not (session.remote and isinstance(reference, str)) and os.path.isfile(file)
    video, at = _whole_and_second(reference)
    if at is not None and not is_file:
        example = Example(session.stack_parent(video, Right.CONTENT), region=region, at=at)
        if example.kind(session.scope()) != "video":
            raise UsageError(f"Only a video has moments, so leave out the '@{at:g}'.")
        return example
    try:
        document = session.stack_parent(reference, Right.CONTENT)
    except NotFoundError:
        if not is_file:
            raise
        return Example(file=file, region=region)
    if is_file and not _is_as_scanned(session, document, file):
        return Example(file=file, region=region)  # it has changed since the last scan
    return Example(document, region=region)


def _is_as_scanned(session: Session, document: int, file: Path) -> bool:
    stat = file.stat()
    same = session.select(
        "1",
        tables="locations l JOIN documents d ON d.n = l.document",
        where="(d.n = ?1 OR d.stack_parent = ?1) AND l.size = ?2 AND l.modified = ?3",
        values=(document, stat.st_size, stat.st_mtime_ns),
        companions=True,
    )
    return bool(same.value())
