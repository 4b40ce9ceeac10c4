"""A video that is given as an example or an answer counts by the moment that matched, unless it names one itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from humlens.search import moment_words
from humlens.search.examples import Example
from humlens.search.moments import Moments
from humlens.search.query import And, Node
from humlens.search.request import Feedback
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space
from humlens.search.words import SURE, strengths


def where_described(scope: Scope, example: Example, worded: Sequence[Node]) -> Example:
    """A search's own example, at the moment that shows its words, if one surely does."""
    if not worded or example.region:
        return example
    videos = _whole_videos(scope, [example])
    if not len(videos) or strengths(scope, And(tuple(worded)), videos)[0] < SURE:
        return example
    return _at(example, moment_words.details(scope, worded, int(videos[0])))


def at_their_matches(
    scope: Scope, feedback: Feedback, space: Space, example: Example | None, worded: Sequence[Node] = ()
) -> Feedback:
    """Each judged video at the moment that its hit had before any answer: by the example, or else by the words."""
    videos = _whole_videos(scope, [each for each in (*feedback.yes, *feedback.no) if each is not example])
    if not len(videos):
        return feedback
    alike = space.rank(scope, example, videos) if example else Ranking.empty()

    def placed(judged: Example) -> Example:
        if judged.document is None or judged.document not in videos:
            return judged
        found = alike.details(judged.document) if judged.document in alike.numbers else {}
        return _at(judged, found if "start" in found else moment_words.details(scope, worded, judged.document))

    return replace(feedback, yes=tuple(map(placed, feedback.yes)), no=tuple(map(placed, feedback.no)))


def _whole_videos(scope: Scope, examples: Sequence[Example]) -> np.ndarray:
    """The numbers of those that have moments, and name none."""
    wholes = [each for each in examples if each.at is None and each.document is not None]
    videos = np.unique(np.array([each.document for each in wholes if each.kind(scope) == "video"], np.int64))
    return Moments(scope, videos).numbers if len(videos) else videos


def _at(example: Example, details: dict[str, object]) -> Example:
    start = details.get("start")
    return replace(example, at=start) if isinstance(start, int | float) else example
