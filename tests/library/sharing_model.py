"""The rules of sharing as docs/household.md states them, with no database."""

import math
import os
from dataclasses import dataclass, field

RUNS = int(os.environ.get("HUMLENS_TEST_RUNS", 1))
"""Makes the random tests so many times longer."""

CONTENT, METADATA = ("hide", "view"), ("hide", "see", "add", "change")
LEVELS = {"content": CONTENT, "metadata": METADATA}


def lies_in(folder, outer):
    return not outer or f"{folder}/".startswith(f"{outer}/")


@dataclass
class Document:
    """`said` lists what has been done to its metadata, and `tags` holds (name, author).

    `folders` are those with a copy in the owner's source. A private upload in the library's folder has none.
    """

    id: str
    owner: str
    name: str
    folders: set
    forgotten: bool = False
    trashed: bool = False
    tags: set = field(default_factory=set)
    said: list = field(default_factory=list)


@dataclass
class Model:
    """`grants` maps (owner, target, holder, aspect) to a level. A target is an id, ("album",) or ("folder", path).

    A folder keeps its path here when it is renamed, which is all that following it means. `renamed` holds the
    (owner, path) of those that have their other name on disk, and `removed` the users whose source is removed.
    """

    documents: list = field(default_factory=list)
    grants: dict = field(default_factory=dict)
    family: set = field(default_factory=set)
    albums: dict = field(default_factory=dict)
    renamed: set = field(default_factory=set)
    removed: set = field(default_factory=set)

    def on_disk(self, owner, folder):
        levels = folder.split("/")
        paths = ["/".join(levels[: depth + 1]) for depth in range(len(levels))]
        return "/".join(name + " 2" * ((owner, path) in self.renamed) for name, path in zip(levels, paths, strict=True))

    def is_listed(self, document):
        return not (document.forgotten or document.trashed or (document.folders and document.owner in self.removed))

    def _nearest(self, document, folder, holder, aspect):
        targets = [document.id, *([("album",)] if document.id in self.albums.get(document.owner, ()) else [])]
        if folder is not None:
            levels = folder.split("/")
            targets += [("folder", "/".join(levels[:depth])) for depth in range(len(levels), -1, -1)]
        for distance, target in enumerate(targets):
            if level := self.grants.get((document.owner, target, holder, aspect)):
                return level, distance
        return None, len(targets)

    def _least(self, document, folder, holder, aspect):
        level, distance = self._nearest(document, folder, holder, aspect)
        if level in (None, "hide"):
            return level, distance
        everywhere = {self._nearest(document, each, holder, aspect)[0] for each in document.folders or [None]}
        least = min(everywhere - {None}, key=LEVELS[aspect].index)
        return (None, math.inf) if least == "hide" else (least, distance)

    def _level(self, user, document, folder, aspect):
        """At one copy. None if no share reaches the user there."""
        own, own_distance = self._least(document, folder, user, aspect)
        group, group_distance = self._least(document, folder, "family", aspect) if user in self.family else (None, 0)
        if own == "hide" or (group == "hide" and group_distance < own_distance):
            return "hide"
        return max(filter(None, (own, group)), key=LEVELS[aspect].index, default=None)

    def rights(self, user, document):
        if not self.is_listed(document):
            return {"content": "hide", "metadata": "hide"}
        if document.owner == user:
            return {"content": "view", "metadata": "change"}
        rights = {}
        for aspect, levels in LEVELS.items():
            found = {self._level(user, document, folder, aspect) for folder in document.folders or [None]} - {None}
            rights[aspect] = "hide" if "hide" in found else max(found, key=levels.index, default="hide")
        return rights

    def hidden_from(self, document, aspect):
        holders = {holder for _, _, holder, _ in self.grants}
        places = [(folder, holder) for folder in document.folders or [None] for holder in holders]
        return {holder for folder, holder in places if self._nearest(document, folder, holder, aspect)[0] == "hide"}

    def move(self, document, old, new):
        """A hide goes along."""
        before = {aspect: self.hidden_from(document, aspect) for aspect in LEVELS}
        document.folders = document.folders - {old} | {new}
        for aspect in LEVELS:
            for holder in before[aspect] - self.hidden_from(document, aspect):
                self.grants[document.owner, document.id, holder, aspect] = "hide"

    def for_guests(self, owner, kind, targets):
        """The ids that a link gives."""

        def is_covered(document):
            if kind == "folder":
                return any(lies_in(folder, targets[0][1]) for folder in document.folders)
            return document.id in (self.albums[owner] if kind == "collection" else targets)

        own = [d for d in self.documents if d.owner == owner and self.is_listed(d) and is_covered(d)]
        return {d.id for d in own if kind == "document" or not self.hidden_from(d, "content")}

    def _folders_shown(self, user):
        """The name of each folder that is shared with a user, and the inner folder that each document shows in."""
        holders = {user, *(["family"] if user in self.family else [])}
        reaching = [(key, level) for key, level in self.grants.items() if key[1][0] == "folder" and key[2] in holders]
        hidden = {(key[0], key[1][1]) for key, level in reaching if (key[3], level) == ("content", "hide")}
        shown = set()
        for owner, root in {(key[0], key[1][1]) for key, level in reaching if level != "hide" and key[0] != user}:
            top = self.on_disk(owner, root)
            inner_hides = [path for by, path in hidden if by == owner and len(path) > len(root)]
            for document in (d for d in self.documents if d.owner == owner and self.knows(user, d)):
                for folder in (folder for folder in document.folders if lies_in(folder, root)):
                    is_told = self.rights(user, document)["metadata"] != "hide"
                    is_told = is_told and not any(lies_in(folder, path) for path in inner_hides)
                    inner = self.on_disk(owner, folder).removeprefix(top) if is_told else ""
                    shown.add((owner, top.rpartition("/")[2], document.id, inner))
        return sorted(shown)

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
        return repr((documents, offered, albums, sorted(self.family), self._folders_shown(user)))
