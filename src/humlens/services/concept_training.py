"""Training the queries that are saved as concepts."""

import dataclasses
import io
from collections.abc import Sequence

from humlens.catalogue import documents, saved_concepts
from humlens.errors import UsageError
from humlens.media.regions import Region, region_fractions
from humlens.model.documents import Reference
from humlens.search.engine import default_space
from humlens.search.examples import Example
from humlens.search.fields.concepts import remembered
from humlens.search.request import Feedback
from humlens.search.spaces import find_space
from humlens.services import searches
from humlens.session import Session
from humlens.text import fold


def lesson(
    session: Session, yes: Sequence[Reference], no: Sequence[Reference], region: Region | None, learner: str | None
) -> Feedback:
    """`region` is a part of the first yes."""
    if region is None:
        yes = searches.still_there(session, yes)
    feedback = searches.feedback_of(session, yes, searches.still_there(session, no), learner)
    if region is None or not feedback.yes:
        return feedback
    return dataclasses.replace(feedback, yes=(dataclasses.replace(feedback.yes[0], region=region), *feedback.yes[1:]))


def teach(session: Session, name: str, *, yes: Sequence[Reference] = (), no: Sequence[Reference] = ()) -> None:
    concept = saved_concepts.lookup(session, name)
    old, new = remembered(session.scope(), concept), lesson(session, yes, no, None, None)
    feedback = Feedback(_merged(old.yes, new.yes, new.no), _merged(old.no, new.no, new.yes), old.learner)
    train(session, concept["name"], feedback, concept["space"], replace=True)


def _merged(old: Sequence[Example], new: Sequence[Example], overruled: Sequence[Example]) -> tuple[Example, ...]:
    """A photo that gets the same answer again keeps its box."""
    kept = [each for each in old if Example(each.document) not in overruled]
    known = [Example(each.document) for each in kept]
    return (*kept, *(each for each in new if each not in known))


def train(session: Session, name: str, feedback: Feedback, by: str | None, replace: bool) -> None:
    from humlens.search.feedback import basis, best_coded, trained
    from humlens.search.judged_moments import at_their_matches

    if not feedback.yes:
        raise UsageError("A concept needs at least one example that is judged yes.")
    with session.db.read():
        scope = session.scope()
        by = fold(by or default_space(scope, feedback.yes[0]))
        space = find_space(by)
        feedback = at_their_matches(scope, feedback, space, feedback.yes[0])
        if space.codings:
            vectors = best_coded(scope, space)
            analyser, sample = vectors.coding.analyser, basis(vectors, feedback)
            model = trained(scope, vectors, feedback.yes, feedback).to_bytes()
        elif by == "region":
            analyser, sample, model = space.analyser, [], b""
            for example in (*feedback.yes, *feedback.no):
                if example.kind(scope) not in analyser.kinds:
                    raise UsageError("Only a picture has regions.")
        else:
            raise UsageError(f"A concept cannot be saved in the space '{by}', which has no vectors.")
        judged = [
            (example.document, example.at, *_kept(session, example, whole=not space.codings), relevant)
            for relevant, examples in ((True, feedback.yes), (False, feedback.no))
            for example in examples
        ]
    with session.db.write():
        if saved_concepts.delete(session, name) and not replace:
            raise UsageError(f"There is already a concept '{name}'. Teach it more, replace it, or pick a new name.")
        saved_concepts.save(
            session,
            name,
            judged,
            space=by,
            learner=feedback.learner,
            analyser=analyser.name,
            version=analyser.version,
            model=model,
            basis=str(sample),
        )


def _kept(session: Session, example: Example, *, whole: bool) -> tuple[bytes | None, Region | None]:
    """The picture of an example from outside, which may be gone by the next training, and the box in fractions.

    Such a picture is cut down to its box, unless it must stay `whole`.
    """
    if example.document is not None:
        metadata = documents.metadata_of(session.db, example.document)
        return None, example.region and region_fractions(example.region, metadata.width, metadata.height)
    region = example.whole(session.scope())[1] if whole and example.region else None
    buffer = io.BytesIO()
    with (dataclasses.replace(example, region=None) if whole else example).subject(session.scope()) as subject:
        subject.image.save(buffer, "PNG")
    return buffer.getvalue(), region
