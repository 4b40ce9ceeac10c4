"""Training the queries that are saved as concepts."""

import io
from collections.abc import Sequence

from humlens.catalogue import saved_concepts
from humlens.errors import UsageError
from humlens.model.documents import Reference
from humlens.search.engine import default_space
from humlens.search.examples import Example
from humlens.search.fields.concepts import remembered
from humlens.search.request import Feedback
from humlens.search.spaces import find_space
from humlens.services import searches
from humlens.session import Session
from humlens.text import fold


def teach(session: Session, name: str, *, yes: Sequence[Reference] = (), no: Sequence[Reference] = ()) -> None:
    concept = saved_concepts.lookup(session, name)
    old, new = remembered(session.scope(), concept), searches.feedback_of(session, yes, no, None)
    kept_yes, kept_no = ([each for each in side if each not in new.yes + new.no] for side in (old.yes, old.no))
    feedback = Feedback((*kept_yes, *new.yes), (*kept_no, *new.no), old.learner)
    train(session, concept["name"], feedback, concept["space"], replace=True)


def train(session: Session, name: str, feedback: Feedback, by: str | None, replace: bool) -> None:
    from humlens.search.feedback import basis, best_coded, trained

    if not feedback.yes:
        raise UsageError("A concept needs at least one example that is judged yes.")
    with session.db.read():
        scope = session.scope()
        by = fold(by or default_space(scope, feedback.yes[0]))
        space = find_space(by)
        if not space.codings:
            raise UsageError(f"A concept cannot be saved in the space '{by}', which has no vectors.")
        vectors = best_coded(scope, space)
        model = trained(scope, vectors, feedback.yes, feedback).to_bytes()
        judged = [
            (example.document, _outside(session, example), relevant)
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
            analyser=vectors.coding.analyser.name,
            version=vectors.coding.analyser.version,
            model=model,
            basis=str(basis(vectors, feedback)),
        )


def _outside(session: Session, example: Example) -> bytes | None:
    """The picture of an example that is not in the library, which may be gone by the next training."""
    if example.document is not None:
        return None
    buffer = io.BytesIO()
    with example.subject(session.scope()) as subject:
        subject.image.save(buffer, "PNG")
    return buffer.getvalue()
