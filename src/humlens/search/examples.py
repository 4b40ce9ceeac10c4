"""What is searched by: a document of the library, or a file from outside it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.analysers import Analyser, embedding, moments
from humlens.catalogue import documents, features
from humlens.errors import MediaError, UnavailableError, UsageError
from humlens.media.formats import format_of
from humlens.media.icons import Icon
from humlens.media.regions import Region, region_fractions
from humlens.model.analysis import Segment
from humlens.search.scope import Scope
from humlens.storage.files import held_open, local_file

if TYPE_CHECKING:
    from PIL import Image

    from humlens.media.pictures import Picture
    from humlens.media.subject import Subject
    from humlens.music.humming.queries import Hum

_PIXELS_FOR_A_REGION = 4_000_000


@dataclass(frozen=True)
class Example:
    """Either a `document`, whose content the user may see, or a `file`. `region` narrows it to a part.

    A `hum` may stand beside either, or alone. A `drawn` file is a sketch, and `icons` are colours to find at given
    places, with a sketch or alone. `image` stands in for the file's picture.

    The moment `at` a second of a video stands for that document, which is still the same example: a video counts once.
    """

    document: int | None = None
    file: Path | None = None
    region: Region | None = None
    drawn: bool = False
    icons: tuple[Icon, ...] = ()
    image: "Image.Image | None" = None
    hum: "Hum | None" = None
    at: float | None = field(default=None, compare=False)

    def kind(self, scope: Scope) -> str:
        if self.file:
            known = format_of(self.file)
            return known.kind if known else "photo"
        return "" if self.document is None else documents.get(scope.db, self.document).kind

    def moment(self, scope: Scope) -> Segment | None:
        """None for a whole video, and for one that is not split into moments yet."""
        if self.document is None or self.at is None:
            return None
        return features.segment_at(scope.db, self.document, moments.ANALYSER.name, self.at)

    def stored(self, scope: Scope, analyser: Analyser) -> bytes | None:
        if self.document is None or self.region:
            return None
        if moment := self.moment(scope):
            return moments.as_embedding(moment) if analyser is embedding.ANALYSER else None
        return features.load(scope.db, self.document, analyser.name, analyser.version)

    def feature(self, scope: Scope, analyser: Analyser) -> bytes:
        """What an analyser makes of the example: the stored result if there is one, else a fresh one."""
        if (kind := self.kind(scope)) not in analyser.kinds:
            raise UsageError(f"The example is {kind}, and this search takes {' or '.join(sorted(analyser.kinds))}.")
        example = self if "photo" in analyser.kinds else replace(self, at=None)  # a moment has no sound
        if not (data := example.stored(scope, analyser)):
            with example.subject(scope) as subject:
                data = analyser.run(subject).data
        if not data:
            raise UsageError("The example holds nothing to search by.")
        return data

    @contextmanager
    def subject(self, scope: Scope) -> "Iterator[Subject]":
        """The example's media, cut down to its region."""
        from humlens.media.pictures import WORKING_PIXELS, cropped, reduced

        with self._opened(scope) as (subject, stand_in):
            if self.region and not self.image:
                whole = stand_in or subject.decode(_PIXELS_FOR_A_REGION)
                subject.image = reduced(cropped(whole, self.region), WORKING_PIXELS)
            yield subject

    def whole(self, scope: Scope) -> "tuple[Image.Image, Region]":
        """The whole picture at up to four megapixels, and the region in fractions of it."""
        with self._opened(scope) as (subject, stand_in):
            picture = stand_in or subject.decode(_PIXELS_FOR_A_REGION)
        region = self.region or (0, 0, picture.width, picture.height)
        return picture.image, region_fractions(region, picture.width, picture.height)

    @contextmanager
    def _opened(self, scope: Scope) -> "Iterator[tuple[Subject, Picture | None]]":
        """What goes wrong in decoding is the example's fault."""
        from humlens.media.pictures import Picture
        from humlens.media.subject import Subject

        path, picture = self.file, Picture(self.image, *self.image.size) if self.image else None
        if self.document is not None:
            path, picture = _file_or_stand_in(scope, self.document, self.moment(scope))
        assert path
        try:
            is_stored = self.document is not None and not picture
            with (
                held_open(path, path.name) if is_stored else nullcontext(path) as held,
                Subject(held, picture.image if picture else self.image) as subject,
            ):
                yield subject, picture
        except MediaError as error:
            raise MediaError(f"The example {path.name} cannot be read: {error}.") from error
        except OSError as error:
            raise UnavailableError(f"The example {path.name} cannot be read: {error.strerror}.") from error


def _file_or_stand_in(scope: Scope, document: int, moment: Segment | None) -> "tuple[Path, Picture | None]":
    """A moment's frame stands in for its video, and the thumbnail for a file that is away. The path is then a name."""
    from humlens.media.pictures import Picture, from_bytes

    if moment:
        jpeg = features.segment_picture(scope.db, document, moments.ANALYSER.name, moment.number)
    else:
        try:
            return local_file(scope.db, document), None
        except UnavailableError:
            jpeg = documents.thumbnail_of(scope.db, document)
    small, metadata = from_bytes(jpeg or b""), documents.metadata_of(scope.db, document)
    if not (small and metadata.width and metadata.height):
        raise UnavailableError("The example is off line, and has not been analysed for this search.")
    return Path(documents.get(scope.db, document).name), Picture(small.image, metadata.width, metadata.height)
