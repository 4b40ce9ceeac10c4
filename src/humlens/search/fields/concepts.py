"""The field that applies a saved concept to whatever the library holds now."""

import json
import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.catalogue import saved_concepts
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.media.regions import region_pixels
from humlens.search.examples import Example
from humlens.search.fields import Field
from humlens.search.request import Feedback, Request
from humlens.search.scope import EVERYTHING, Scope, Sql
from humlens.search.spaces import Ranking, Space, find_space

if TYPE_CHECKING:
    from humlens.learn.relevance import Relevance
    from humlens.search.feedback import Coded


def remembered(scope: Scope, concept: sqlite3.Row) -> Feedback:
    """What a concept was taught by, as far as the user may still see it."""
    judged: tuple[list[Example], list[Example]] = [], []
    for document, second, png, region, relevant in saved_concepts.judgements(scope, concept["id"]):
        judged[relevant].append(replace(_example(scope, document, png, region), at=second))
    return Feedback(tuple(judged[True]), tuple(judged[False]), concept["learner"])


def _example(scope: Scope, document: int, png: bytes | None, region: str | None) -> Example:
    from humlens.media.pictures import from_bytes

    picture = from_bytes(png) if png else None
    example = Example(file=Path("example.png"), image=picture.image) if picture else Example(document)
    if not region:
        return example
    if picture:
        left, top, width, height = region_pixels(json.loads(region), *picture.image.size)
    else:
        left, top, width, height = saved_concepts.region_of(scope, document, region)
    return replace(example, region=(left, top, max(width, 1), max(height, 1)))


def _model(scope: Scope, concept: sqlite3.Row, vectors: "Coded") -> "Relevance | None":
    """The stored model, unless it holds a picture that is no longer shared. Then the other judgements teach anew."""
    from humlens.learn.relevance import Relevance
    from humlens.search.feedback import trained

    if not saved_concepts.rests_on_hidden(scope, concept):
        return Relevance.from_bytes(concept["model"])
    feedback = remembered(scope, concept)
    return trained(scope, vectors, feedback.yes, feedback) if feedback.yes else None


def _searched(scope: Scope, space: Space, taught: Feedback) -> str:
    """A space without vectors has no model to store, so the search that was saved runs again."""
    from humlens.search.ranking import by_examples

    if not taught.yes:
        return "[]"
    example, *others = taught.yes
    feedback = replace(taught, yes=tuple(others)) if others or taught.no else None
    ranking, _ = by_examples(scope, Request(example=example, feedback=feedback), EVERYTHING, [], space)
    return json.dumps(ranking.numbers[ranking.confident].tolist())


def _members(scope: Scope, concept: sqlite3.Row) -> tuple[str, int]:
    """The numbers of the documents that the model accepts, as JSON, and how many it cannot judge yet."""
    from humlens.search.feedback import coded, judged_by

    space = find_space(concept["space"])
    if not space.codings:
        taught = tuple(map(tuple, saved_concepts.judgements(scope, concept["id"])))
        key = ("concept", scope.user, concept["space"], concept["learner"], taught)
        members = scope.db.cached(key, lambda: _searched(scope, space, remembered(scope, concept)), annotations=False)
        return members, scope.unanalysed(space.analyser)
    for coding in space.codings:
        if (coding.analyser.name, coding.analyser.version) == (concept["analyser"], concept["version"]):
            vectors = coded(scope, coding)
            model = _model(scope, concept, vectors)
            ranking = judged_by(scope, model, vectors, vectors.visible) if model else Ranking.empty()
            accepted = ranking.numbers[ranking.confident].tolist()
            pictures = scope.count(Sql(coding.analyser.applies), Right.CONTENT)
            return json.dumps(accepted), pictures - len(vectors.visible)
    raise UsageError(
        f"The concept '{concept['name']}' was taught on an older analysis. "
        f"Run 'humlens concept teach \"{concept['name']}\"' to train it again."
    )


def _concept(scope: Scope, name: str) -> Sql:
    try:
        concept = saved_concepts.lookup(scope, name)
    except NotFoundError as error:
        raise UsageError(str(error)) from None
    members, unjudged = scope.db.cached(("concept", scope.user, concept["id"]), lambda: _members(scope, concept))
    name = concept["name"]
    if members == "[]" and not remembered(scope, concept).yes:
        scope.note(f"The concept '{name}' finds nothing, since all its examples are gone. Teach it new ones.")
    if unjudged:
        scope.note(f"The concept '{name}' cannot judge {unjudged:,} of the pictures until a full scan analyses them.")
    return Sql(
        "coalesce((SELECT relevant FROM judgements WHERE concept = ? AND document = d.n), "
        "d.n IN (SELECT value FROM json_each(?)))",
        (concept["id"], members),
    )


FIELDS = [Field("concept", "concept:sunsets", "What a saved concept accepts", _concept, Right.CONTENT)]
