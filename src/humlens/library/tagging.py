"""Tagging documents."""

from humlens.catalogue import documents, rights, tags
from humlens.catalogue.documents import Reference
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError
from humlens.library.base import Base
from humlens.media.regions import Region, region_fractions
from humlens.text import readable, suggestion


class Tagging(Base):
    def tag(self, document: Reference, *names: str, context: str = "misc", region: Region | None = None) -> None:
        """Tag a document, or a region of it. `A/B/C` is a hierarchy. Files are never written."""
        with self.db.write():
            number = self._lead(document, Right.ADD)
            if region is not None:
                metadata = documents.metadata_of(self.db, self._document(document))
                region = region_fractions(region, metadata.width, metadata.height)
            for name in names:
                tags.add(self.db, number, self.user.id, name, context, region)
            documents.refresh(self.db, number)

    def untag(self, document: Reference, *names: str) -> None:
        """Take tags off a document and its regions. A keyword of the file stays off, though the file keeps it."""
        with self.db.write():
            number = self._lead(document, Right.ADD)
            found = {name: tags.named(self.db, number, name) for name in names}
            for name, matching in found.items():
                if not matching:
                    known = {tag.name for tag in tags.tags_of(self.db, number)}
                    raise NotFoundError(f"The document has no tag '{readable(name)}'. {suggestion(name, known)}")
                for tag in matching:
                    if tag.author != self.user.name:
                        rights.require(self.db, self.user, Right.CHANGE, number)
                    tags.remove(self.db, tag)
            documents.refresh(self.db, number)
