"""A document's melody, and the sound of a MIDI file."""

from pathlib import Path
from typing import TYPE_CHECKING

from humlens.analysers.melody import ANALYSER
from humlens.catalogue import features
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UnavailableError
from humlens.library.showing import Showing
from humlens.media.formats import MIDI
from humlens.model.documents import Content, Reference
from humlens.model.music import Tune
from humlens.storage.cache import cached_file, copy_name

if TYPE_CHECKING:
    pass


class Melodies(Showing):
    def tune(self, document: Reference) -> Tune:
        """The melody that the deep pass stored. It is there even when the file is off line."""
        import numpy as np

        from humlens.music.humming.tunes import NOTE, to_notes
        from humlens.music.notes import estimate_tuning

        with self.db.read():
            number = self._document(document, Right.CONTENT)
            name, applies, waiting = self.db.one(
                f"SELECT name, {ANALYSER.applies}, {features.lacking(ANALYSER.name, ANALYSER.version)} "
                "FROM documents d WHERE n = ?",
                number,
            )
            data = features.load(self.db, number, ANALYSER.name, ANALYSER.version)
        if not applies:
            raise NotFoundError(f"{name} is not a recording, so it has no melody.")
        if waiting:
            raise UnavailableError(f"{name} is not analysed yet. A full scan ('humlens scan') finds its melody.")
        notes = to_notes(np.frombuffer(data or b"", NOTE))
        return Tune(name, notes, estimate_tuning(notes))

    def sound(self, document: Reference) -> Content:
        """What a plain player can play: a MIDI file as WAV, from a simple synthesiser, and any other file as it is."""
        file = self.content(document)
        if file.mime != MIDI:
            return file
        from humlens.media.midi_sound import write_wav

        id, digest = self.db.one("SELECT id, file_hash FROM documents WHERE n = ?", self._document(document))
        path = cached_file(self.db, copy_name(id, digest, "-sound.wav"), lambda to: write_wav(file.path, to))
        return Content(path, f"{Path(file.name).stem}.wav", "audio/wav")
