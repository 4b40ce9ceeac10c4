"""Albums, playlists, saved searches and saved concepts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Collection:
    """A saved search has a `query` and no `size`. One that its `owner` has shared is named as in `ann/Holiday`.

    If that is `open`, the user may add documents of their own.
    """

    name: str
    query: str | None
    size: int | None
    owner: str | None = None
    open: bool = False


@dataclass(frozen=True)
class SavedConcept:
    """`yes` and `no` are the ids of the documents that it was taught by, from which it can be taught further.

    `region` is the box on the first of `yes`, in pixels, if it was saved from one. A moment of a video is `ID@SECONDS`.
    """

    name: str
    by: str
    learner: str
    yes: list[str]
    no: list[str]
    region: list[int] | None = None

    def to_json(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}
