"""The rules of sharing as docs/household.md states them, with no database."""

import os
from dataclasses import dataclass, field

RUNS = int(os.environ.get("HUMLENS_TEST_RUNS", 1))
"""Makes the random tests so many times longer."""

CONTENT, METADATA = ("hide", "view"), ("hide", "see", "add", "change")


@dataclass
class Document:
    """`said` lists what has been done to its metadata, and `tags` holds (name, author)."""

    id: str
    owner: str
    folder: str
    forgotten: bool = False
    tags: set = field(default_factory=set)
    said: list = field(default_factory=list)


@dataclass
class Model:
    """`grants` maps (owner, target, holder, aspect) to a level. A target is an id, ("album",) or ("folder", path)."""

    documents: list = field(default_factory=list)
    grants: dict = field(default_factory=dict)
    family: set = field(default_factory=set)
    albums: dict = field(default_factory=dict)

    def _nearest(self, document, holder, aspect):
        levels = document.folder.split("/")
        targets = [document.id, *([("album",)] if document.id in self.albums.get(document.owner, ()) else [])]
        targets += [("folder", "/".join(levels[:depth])) for depth in range(len(levels), -1, -1)]
        for distance, target in enumerate(targets):
            if level := self.grants.get((document.owner, target, holder, aspect)):
                return level, distance
        return None, len(targets)

    def rights(self, user, document):
        if document.forgotten:
            return {"content": "hide", "metadata": "hide"}
        if document.owner == user:
            return {"content": "view", "metadata": "change"}
        rights = {}
        for aspect, levels in (("content", CONTENT), ("metadata", METADATA)):
            own, own_distance = self._nearest(document, user, aspect)
            group, group_distance = self._nearest(document, "family", aspect) if user in self.family else (None, 0)
            if own == "hide" or (group == "hide" and group_distance < own_distance):
                rights[aspect] = "hide"
            else:
                rights[aspect] = max(own or "hide", group or "hide", key=levels.index)
        return rights

    def knows(self, user, document):
        return set(self.rights(user, document).values()) != {"hide"}

    def known(self, user):
        return {document.id for document in self.documents if self.knows(user, document)}

    def projection(self, user):
        """All that the user is meant to be able to learn of what others have done."""
        documents = [
            (d.id, rights, d.said if rights["metadata"] != "hide" else None)
            for d in self.documents
            if self.knows(user, d)
            for rights in [self.rights(user, d)]
        ]
        offered = sorted(
            item for item in self.grants.items() if item[0][1] == ("album",) and item[0][2] in (user, "family")
        )
        owners = {key[0] for key, _ in offered}
        albums = {owner: [id for id in self.albums[owner] if id in self.known(user)] for owner in sorted(owners)}
        return repr((documents, offered, albums, sorted(self.family)))
