"""Saved concepts: queries trained by relevance feedback. `concept:NAME` finds what one accepts."""

import io
from collections.abc import Sequence

from humlens.catalogue import saved_concepts
from humlens.errors import UsageError
from humlens.library.searching import Searching
from humlens.model.collections import SavedConcept
from humlens.model.documents import Reference
from humlens.search.engine import default_space
from humlens.search.examples import Example
from humlens.search.fields.concepts import remembered
from humlens.search.request import Feedback
from humlens.search.spaces import find_space
from humlens.text import clean_name, fold


class Teaching(Searching):
    def saved_concepts(self) -> list[SavedConcept]:
        """The user's saved concepts."""
        return saved_concepts.concepts_of(self.db, self.user)

    def save_concept(
        self,
        name: str,
        *,
        yes: Sequence[Reference],
        no: Sequence[Reference] = (),
        by: str | None = None,
        learner: str | None = None,
        replace: bool = False,
    ) -> None:
        """Train a query as `find` would, and keep it. One of the same name gives way only with `replace`."""
        self._train(clean_name(name, "concept's name"), self._feedback(yes, no, learner), by, replace)

    def teach_concept(self, name: str, *, yes: Sequence[Reference] = (), no: Sequence[Reference] = ()) -> None:
        """Train a concept again, on what it was taught by and on these, which overrule that."""
        concept = saved_concepts.lookup(self.db, self.user, name)
        old, new = remembered(self._scope(), concept), self._feedback(yes, no, None)
        kept_yes, kept_no = ([each for each in side if each not in new.yes + new.no] for side in (old.yes, old.no))
        feedback = Feedback((*kept_yes, *new.yes), (*kept_no, *new.no), old.learner)
        self._train(concept["name"], feedback, concept["space"], replace=True)

    def _train(self, name: str, feedback: Feedback, by: str | None, replace: bool) -> None:
        from humlens.search.feedback import basis, best_coded, trained

        if not feedback.yes:
            raise UsageError("A concept needs at least one example that is judged yes.")
        with self.db.read():
            scope = self._scope()
            by = fold(by or default_space(scope, feedback.yes[0]))
            if not (space := find_space(by)).codings:
                raise UsageError(f"A concept cannot be saved in the space '{by}', which has no vectors.")
            vectors = best_coded(scope, space)
            model = trained(scope, vectors, feedback.yes, feedback).to_bytes()
            judged = [
                (example.document, self._outside(example), relevant)
                for relevant, examples in ((True, feedback.yes), (False, feedback.no))
                for example in examples
            ]
        with self.db.write():
            if saved_concepts.delete(self.db, self.user, name) and not replace:
                raise UsageError(f"There is already a concept '{name}'. Teach it more, replace it, or pick a new name.")
            concept = self.db.insert(
                "saved_concepts",
                author=self.user.id,
                name=name,
                key=fold(name),
                space=by,
                learner=feedback.learner,
                analyser=vectors.coding.analyser.name,
                version=vectors.coding.analyser.version,
                model=model,
                basis=str(basis(vectors, feedback)),
            )
            for document, png, relevant in judged:
                self.db.insert("judgements", concept=concept, document=document, png=png, relevant=relevant)

    def _outside(self, example: Example) -> bytes | None:
        """The picture of an example that is not in the library, which may be gone by the next training."""
        if example.document is not None:
            return None
        with example.subject(self._scope()) as subject:
            subject.image.save(buffer := io.BytesIO(), "PNG")
        return buffer.getvalue()

    def delete_concept(self, name: str) -> None:
        """Delete a saved concept, with the judgements that it was taught by."""
        with self.db.write():
            saved_concepts.delete(self.db, self.user, saved_concepts.lookup(self.db, self.user, name)["name"])
