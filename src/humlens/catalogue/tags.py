"""Tags: typed by users, or found as keywords in files. `A/B/C` is a hierarchy."""

import json
from dataclasses import dataclass

from humlens import limits
from humlens.catalogue.database import Database
from humlens.errors import UsageError
from humlens.media.metadata import Metadata
from humlens.media.regions import Region
from humlens.text import clean_name, fold, suggestion

CONTEXTS = ("who", "what", "where", "when", "misc")


@dataclass(frozen=True)
class Tag:
    """`region` is in fractions of the upright picture, and `origin` is `user` or `file`."""

    id: int
    name: str
    context: str
    region: Region | None
    author: str
    origin: str


def tag_key(name: str) -> str:
    """The folded levels of a tag between slashes, so that `instr` finds any run of whole levels."""
    levels = [level for part in name.split("/") if (level := fold(part))]
    return f"/{'/'.join(levels)}/"


def tags_of(db: Database, document: int) -> list[Tag]:
    rows = db.all(
        "SELECT t.id, m.path, t.context, t.region, u.name, t.origin FROM tags t "
        "JOIN terms m ON m.id = t.term JOIN users u ON u.id = t.author "
        "WHERE t.document = ? AND NOT t.removed ORDER BY t.id",
        document,
    )
    return [
        Tag(id, name, context, tuple(json.loads(region)) if region else None, author, origin)
        for id, name, context, region, author, origin in rows
    ]


def _term(db: Database, name: str) -> int:
    known: int | None = db.value("SELECT id FROM terms WHERE path = ?", name)
    return known or db.insert("terms", path=name, key=tag_key(name))


def add(db: Database, document: int, author: int, name: str, context: str, region: Region | None) -> None:
    """Tag a document. A tag that the author has already given it, in any spelling, is left as it is."""
    if context not in CONTEXTS:
        raise UsageError(f"There is no context '{context}'. {suggestion(context, CONTEXTS)}")
    name = clean_name(name, "tag")
    if tag_key(name) == "//":
        raise UsageError("A tag needs more than slashes.")
    box = json.dumps([round(part, 6) for part in region]) if region else ""
    if not db.value(
        "SELECT 1 FROM tags t JOIN terms m ON m.id = t.term WHERE t.document = ? AND m.key = ? "
        "AND t.context = ? AND t.region = ? AND t.author = ? AND t.origin = 'user'",
        *(document, tag_key(name), context, box, author),
    ):
        term = _term(db, name)
        db.insert("tags", document=document, term=term, context=context, region=box, author=author, origin="user")


def named(db: Database, document: int, name: str) -> list[Tag]:
    """A document's tags with this name or these last levels: `Ghent` also means `Places/Belgium/Ghent`."""
    return [tag for tag in tags_of(db, document) if tag_key(tag.name).endswith(tag_key(name))]


def remove(db: Database, tag: Tag) -> None:
    """A keyword that is still in the file is marked rather than deleted, so that no scan brings it back."""
    if tag.origin == "file":
        db.update("tags", tag.id, removed=1)
    else:
        db.run("DELETE FROM tags WHERE id = ?", tag.id)


def follow_file(db: Database, document: int, owner: int, metadata: Metadata) -> None:
    """Make the tags that came from the file agree with what it holds now."""
    names = (name[: limits.NAME_CHARACTERS] for name in metadata.keywords + metadata.hierarchies)
    wanted = dict.fromkeys(_term(db, name) for name in names if tag_key(name) != "//")
    stored = dict(db.run("SELECT term, id FROM tags WHERE document = ? AND origin = 'file'", document).fetchall())
    for term in stored.keys() - wanted:
        db.run("DELETE FROM tags WHERE id = ?", stored[term])
    for term in wanted:
        if term not in stored:
            db.insert("tags", document=document, term=term, context="misc", author=owner, origin="file")
