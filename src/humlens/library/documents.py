"""What is known of one document: its metadata, thumbnail, key, melody and scene."""

from types import EllipsisType
from typing import TYPE_CHECKING

from humlens import services
from humlens.catalogue.rights import Right
from humlens.library.topic import Topic
from humlens.model.documents import Document, File, Reference, StoredScene
from humlens.model.inside import Moment, WrittenLine
from humlens.model.music import Keys, Tune

if TYPE_CHECKING:
    from humlens.vision.scenes import Scene, SceneModel


class Documents(Topic):
    def show(self, document: Reference, *, original: bool = False) -> Document:
        """Describe a document.

        Args:
            document: A document's id, or the path of one of its files.
            original: Add every tag of its file and sidecars.

        Returns:
            All that the user may know of it.
        """
        with self.session.db.read():
            return services.show.describe(self.session, self.session.document(document), original=original)

    def thumbnail(self, document: Reference, *, at: float | None = None) -> bytes:
        """Get a document's small picture. It is there even when the file is off line.

        Args:
            document: A document's id, or the path of one of its files.
            at: Seconds into a video, such as a hit's `start`, for the frame of that moment.

        Returns:
            A JPEG of about 512x384 pixels.
        """
        with self.session.db.read():
            number = self.session.document(document, Right.CONTENT)
            frame = None if at is None else services.moments.frame(self.session, number, at)
            return frame or services.show.thumbnail(self.session, number)

    def moments(self, document: Reference) -> list[Moment]:
        """List the moments into which the deep pass has split a video.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            Their spans, in order. Other documents, and a video that is not analysed yet, have none.
        """
        with self.session.db.read():
            return services.moments.moments(self.session, self.session.document(document, Right.CONTENT))

    def text(self, document: Reference, query: str = "") -> list[WrittenLine]:
        """Get the text that the deep pass has read in a photo. It is there even when the file is off line.

        Args:
            document: A document's id, or the path of one of its files.
            query: A search, whose words are then marked in the lines.

        Returns:
            The lines in reading order. Other documents, and a photo that is not analysed yet, have none.
        """
        with self.session.db.read():
            return services.writing.lines(self.session, self.session.stack_parent(document, Right.CONTENT), query)

    def keys(self, document: Reference) -> Keys:
        """Tell a recording's musical key, and where that comes from.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            The set, the tagged and the detected key. The timeline is empty for whoever may not hear the recording.
        """
        with self.session.db.read():
            return services.show.keys(self.session, self.session.document(document, Right.METADATA))

    def tune(self, document: Reference) -> Tune:
        """Get the melody that the deep pass stored. It is there even when the file is off line.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            Its notes and tuning.
        """
        with self.session.db.read():
            return services.show.tune(self.session, self.session.document(document, Right.CONTENT))

    def scene(self, document: Reference) -> StoredScene:
        """Get the labelled regions that the deep pass stored.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            The regions, with outlines in fractions of the picture, and their relations.
        """
        return services.show.stored_scene(self.session, self.session.stack_parent(document, Right.CONTENT))

    def scene_pixels(self, document: Reference) -> "Scene":
        """Label a picture afresh, at up to 4 megapixels.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            The scene, with borders to the pixel.
        """
        return services.scene_classes.label(self.session, document)

    def learn_scenes(self, *tags: str) -> "SceneModel":
        """Learn classes from tagged regions. Only the user's own pictures count, since a model outlives a share.

        Args:
            *tags: The tags whose regions are to be learnt.

        Returns:
            A model for `use_scenes`. It leaves all else to the shipped classes.
        """
        return services.scene_classes.learn(self.session, *tags)

    def use_scenes(
        self, model: "SceneModel | File | EllipsisType | None" = ..., rules: File | EllipsisType | None = ...
    ) -> None:
        """Label the user's own pictures with other classes or rules from the next scan on.

        None stands for the shipped ones, and what is not given stays as it is.

        Args:
            model: A scene model, or the path of its file.
            rules: The path of rules in Turtle.
        """
        services.scene_classes.use(self.session, model, rules)
