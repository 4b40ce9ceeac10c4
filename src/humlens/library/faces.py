"""Faces, their groups, and saying who they are."""

from humlens import services
from humlens.library.topic import Topic
from humlens.model.documents import Reference
from humlens.model.faces import Face, FaceGroup, FaceQuestion, FaceStatus


class Faces(Topic):
    def faces(
        self, *, singles: bool = False, hidden: bool = False, limit: int | None = None, sample: int | None = None
    ) -> list[FaceGroup]:
        """List the groups of faces in the user's own photos and videos.

        Args:
            singles: Also list the unnamed faces that are in no group with another.
            hidden: List the hidden strangers instead.
            limit: The most groups without a name.
            sample: The most faces to give of each group.

        Returns:
            The people with a name and then the other groups, each from the most documents to the fewest.
        """
        return services.faces.groups(self.session, singles=singles, hidden=hidden, limit=limit, sample=sample)

    def face_group(
        self, group: str | int, *, limit: int | None = None, offset: int = 0, doubtful: bool = False
    ) -> FaceGroup:
        """Look at one group of faces.

        Args:
            group: A group's id, or that of one of its faces.
            limit: The most faces to give.
            offset: How many faces to skip.
            doubtful: Begin with the automatic matches, the least sure first.

        Returns:
            The group with its faces.
        """
        return services.faces.group(self.session, group, limit=limit, offset=offset, doubtful=doubtful)

    def faces_in(self, document: Reference) -> list[Face]:
        """List the faces of a photo or video, apart from hidden strangers. Only its owner gets any.

        Args:
            document: Its id or path.

        Returns:
            The faces, by time and then from left to right.
        """
        return services.faces.in_document(self.session, document)

    def face_picture(self, face: str) -> bytes:
        """Get a small picture of a face, even while its file is off line.

        Args:
            face: A face's id, or a group's for its best face.

        Returns:
            A square JPEG.
        """
        return services.faces.portrait(self.session, face)

    def face_questions(self, *, limit: int = 20) -> list[FaceQuestion]:
        """Find the groups that may be one person. Answer with `merge_faces` or `separate_faces`.

        Args:
            limit: The most pairs.

        Returns:
            The pairs, the most alike first.
        """
        return services.face_questions.questions(self.session, limit)

    def name_faces(self, *faces: str | int, name: str) -> int | None:
        """Say who some faces are. Each gets the person as an annotation, and like faces get them automatically.

        Args:
            faces: The ids of faces or of groups. A group that has a name is renamed.
            name: The person's name. If it is someone's already, the faces join theirs.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.name(self.session, faces, name)

    def confirm_faces(self, *faces: str | int) -> int | None:
        """Make automatic matches the user's own word, which others see and sidecars get.

        Args:
            faces: The ids of faces, or a person's name for all of theirs.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.confirm(self.session, faces)

    def reject_faces(self, *faces: str | int) -> int | None:
        """Say that some faces are not the person whose name they have. They never get that name by themselves again.

        Automatic matches that are clearly more like them than like the person lose the name too.

        Args:
            faces: The ids of faces or of groups.

        Returns:
            The number of the change.
        """
        return services.face_edits.reject(self.session, faces)

    def take_out_faces(self, *faces: str) -> int | None:
        """Take faces out of their groups. Each stands alone until it is named or merged.

        Args:
            faces: Their ids.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.take_out(self.session, faces)

    def merge_faces(self, *groups: str | int) -> int | None:
        """Say that some groups are one person. They take the first name that is among them.

        Args:
            groups: The ids of groups or of single faces.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.merge(self.session, groups)

    def separate_faces(self, one: str | int, other: str | int) -> int | None:
        """Say that two groups are different people, so that they are neither joined nor asked about.

        Args:
            one: A group's id.
            other: Another group's id.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.separate(self.session, one, other)

    def hide_faces(self, *groups: str | int, hidden: bool = True) -> int | None:
        """Leave strangers out of the list and the viewer, with the faces that join them later.

        Args:
            groups: The ids of groups without a name, or of one face of each.
            hidden: False shows them again.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.face_edits.hide(self.session, groups, hidden=hidden)

    def regroup_faces(self) -> None:
        """Group all of the user's faces anew. What they have said of any stays."""
        services.faces.regroup(self.session)

    def face_status(self) -> FaceStatus:
        """Tell whether faces are being found for the user.

        Returns:
            How far that has come, and what is missing.
        """
        return services.faces.status(self.session)

    def use_faces(self, enabled: bool) -> None:
        """Switch faces on or off for the user's own documents.

        Args:
            enabled: False deletes every face, vector and automatic match, and cannot be undone. Confirmed names stay.
                True has the next full scan find the faces again.
        """
        services.faces.switch(self.session, on=enabled)
