"""The musical keys of recordings."""

from dataclasses import replace

from humlens.catalogue import keys, rights
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.library.base import Base
from humlens.model.documents import Reference
from humlens.model.music import KeyCount, Keys
from humlens.music.tonality.names import NO_KEY, WHEEL, Key, parse_key
from humlens.search.browse.facets import values_of
from humlens.search.engine import matching
from humlens.text import fold


class Keying(Base):
    def keys(self, document: Reference) -> Keys:
        """A recording's key, and where it comes from. The timeline is empty for whoever may not hear the recording."""
        with self.db.read():
            number = self._document(document, Right.METADATA)
            found = keys.keys_of(self.db, number)
            if found.detected and not rights.has(self.db, self.user, Right.CONTENT, number):
                return replace(found, detected=replace(found.detected, timeline=()))
            return found

    def set_key(self, document: Reference, key: Key | str) -> None:
        """State a recording's key, or `none`. It wins over the tag and the detected key. Files are never written."""
        chosen = None if fold(str(key)) == NO_KEY else parse_key(str(key))
        with self.db.write():
            keys.choose(self.db, self._recording(document), chosen, self.user.id)

    def unset_key(self, document: Reference) -> None:
        """Go back to the key in the file's tags, or else to the detected one."""
        with self.db.write():
            keys.withdraw(self.db, self._recording(document))

    def _recording(self, document: Reference) -> int:
        number = self._document(document, Right.CHANGE)
        kind, name = self.db.one("SELECT kind, name FROM documents WHERE n = ?", number)
        if kind != "audio":
            raise UsageError(f"{name} is a {kind}. Only a recording has a key.")
        return number

    def key_counts(self, query: str | None = None) -> list[KeyCount]:
        """How many of the recordings that match a query are in each of the 24 keys, in Camelot order."""
        with self.db.read():
            scope = self._scope()
            counts = {found.value: found.count for found in values_of(scope, "key", matching(scope, query or ""))}
        return [KeyCount(key, counts.get(str(key), 0)) for key in WHEEL]
