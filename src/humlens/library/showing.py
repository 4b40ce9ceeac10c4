"""One document: what is known of it, its thumbnail and its file."""

from pathlib import Path
from typing import Any

from humlens.catalogue import annotations, documents, keys, rights, tags
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UnavailableError
from humlens.library.base import Base
from humlens.media.formats import format_of
from humlens.media.metadata import Metadata
from humlens.media.regions import region_pixels
from humlens.model.documents import Content, Reference
from humlens.search.hits import hits_for
from humlens.storage import files
from humlens.storage.cache import cached_file, copy_name
from humlens.text import readable


class Showing(Base):
    def show(self, document: Reference, *, original: bool = False) -> dict[str, Any]:
        """All that the user may know of a document, ready for JSON. `original` adds every tag of its file."""
        with self.db.read():
            number = self._document(document)
            lead = documents.stack_parent_of(self.db, number)
            known = rights.permits(self.user, Right.KNOW)
            stack = self.db.column(
                f"SELECT n FROM documents d WHERE (n = ?1 OR lead = ?1) AND n != ?2 AND {known}", lead, number
            )
            hit, *companions = hits_for(self._scope(), [number, *stack])
            shown = {name: getattr(hit, name) for name in ("id", "path", "name", "kind", "available")}
            shown |= vars(Metadata()) | {"tags": [], "thumbnail": hit.details["thumbnail"]}
            shown["companions"] = [{"id": other.id, "path": other.path} for other in companions]
            shown["owner"] = self.db.value(
                "SELECT u.name FROM documents JOIN users u ON u.id = owner WHERE n = ?", number
            )
            own = rights.has(self.db, self.user, Right.OWN, number)
            shown["access"] = rights.rights_on(self.db, self.user, number) | {"own": own}
            if rights.has(self.db, self.user, Right.METADATA, number):
                shown |= self._metadata(number, lead)
                if hit.kind == "audio":
                    shown |= keys.keys_of(self.db, number).summary()
                if original:
                    shown["original"] = documents.original_of(self.db, number, paths=own)
            if own:
                kept = self.db.value("SELECT 1 FROM kept WHERE document = ?", number)
                shown["state"] = "always on line" if kept else "on line" if hit.available else "off line"
                shown["locations"] = [
                    {"path": location.path, "source": location.source_name, "available": location.present}
                    for location in locations_of(self.db, number)
                ]
            del shown["hierarchies"], shown["marks"], shown["orientation"]  # they went into the tags
            shown["collections"] = self.db.column(
                "SELECT c.name FROM collections c JOIN collection_items i ON i.collection = c.id "
                "WHERE i.document = ? AND c.owner = ? ORDER BY c.key",
                *(lead, self.user.id),
            )
            return shown

    def _metadata(self, number: int, lead: int) -> dict[str, Any]:
        metadata, tagged = documents.metadata_of(self.db, number), tags.tags_of(self.db, lead)
        size, added = self.db.one("SELECT size, added FROM documents WHERE n = ?", number)
        return vars(metadata) | {
            "size": size,
            "added": added,
            "place": self.db.value("SELECT path FROM located JOIN terms ON id = term WHERE document = ?", lead),
            "keywords": list(dict.fromkeys(tag.name for tag in tagged)),
            "tags": [
                {
                    "name": tag.name,
                    "context": tag.context,
                    "region": tag.region and region_pixels(tag.region, metadata.width or 0, metadata.height or 0),
                    "author": tag.author,
                    "origin": tag.origin,
                }
                for tag in tagged
            ],
        }

    def thumbnail(self, document: Reference) -> bytes:
        """A JPEG of about 512x384 pixels. It is there even when the file is off line."""
        number = self._document(document, Right.CONTENT)
        shown = self.db.value(f"SELECT {annotations.pictured(self.user)} FROM documents d WHERE n = ?", number)
        jpeg = documents.thumbnail_of(self.db, shown)
        if jpeg is None:
            raise NotFoundError("This document has no picture or cover art.")
        return jpeg

    def content(self, document: Reference) -> Content:
        """The document's file. Whoever may not see the metadata gets a copy without any, and a picture as a JPEG."""
        number = self._document(document, Right.CONTENT)
        if rights.has(self.db, self.user, Right.METADATA, number):
            return self._file(number)
        from humlens.media.strip import strip

        id, name, kind, digest = self.db.one("SELECT id, name, kind, file_hash FROM documents WHERE n = ?", number)
        known = format_of(name := Path(name).stem + ".jpg" if kind == "photo" else name)
        assert known
        stored = copy_name(id, digest, f"-stripped{Path(name).suffix}")
        return Content(cached_file(self.db, stored, lambda to: strip(self._file(number).path, to)), name, known.mime)

    def _file(self, number: int) -> Content:
        own = rights.has(self.db, self.user, Right.OWN, number)
        name = self.db.value("SELECT name FROM documents WHERE n = ?", number)
        known = format_of(name)
        assert known
        try:
            return Content(files.local_file(self.db, number, even_if_changed=own), name, known.mime)
        except UnavailableError as error:
            if not own:
                raise
            location = locations_of(self.db, number)[0]
            raise UnavailableError(
                f"{name} is off line. It was last on '{location.source_name}', at {readable(location.path)}. "
                "Connect that, or scan again if it has moved."
            ) from error
