"""Saved concepts: queries trained by relevance feedback. `concept:NAME` finds what one accepts."""

from collections.abc import Sequence

from humlens.catalogue import saved_concepts
from humlens.catalogue.documents import Reference
from humlens.catalogue.saved_concepts import SavedConcept
from humlens.errors import UsageError
from humlens.library.searching import Searching
from humlens.search.engine import default_space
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
        from humlens.search.feedback import basis, best_coded, trained

        name, feedback, scope = clean_name(name, "concept's name"), self._feedback(yes, no, learner), self._scope()
        if not feedback.yes:
            raise UsageError("A concept needs at least one example that is judged yes.")
        with self.db.read():
            by = fold(by or default_space(scope, feedback.yes[0]))
            if not (space := find_space(by)).codings:
                raise UsageError(f"A concept cannot be saved in the space '{by}', which has no vectors.")
            vectors = best_coded(scope, space)
            model = trained(scope, vectors, feedback.yes, feedback).to_bytes()
        analyser = vectors.coding.analyser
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
                analyser=analyser.name,
                version=analyser.version,
                model=model,
                basis=str(basis(vectors, feedback)),
            )
            for example in (*feedback.yes, *feedback.no):
                if example.document is not None:
                    judged = {"document": example.document, "relevant": example in feedback.yes}
                    self.db.insert("judgements", conflict="IGNORE", concept=concept, **judged)

    def teach_concept(self, name: str, *, yes: Sequence[Reference] = (), no: Sequence[Reference] = ()) -> None:
        """Train a concept again, on the documents that it was taught by and on these, which overrule them."""
        name = saved_concepts.lookup(self.db, self.user, name)["name"]
        old = next(concept for concept in self.saved_concepts() if concept.name == name)
        new = self._feedback(yes, no, None)
        overruled = {example.document for example in (*new.yes, *new.no)}
        kept_yes, kept_no = ([id for id in ids if self._lead(id) not in overruled] for ids in (old.yes, old.no))
        self.save_concept(name, yes=[*kept_yes, *yes], no=[*kept_no, *no], by=old.by, learner=old.learner, replace=True)

    def delete_concept(self, name: str) -> None:
        with self.db.write():
            saved_concepts.delete(self.db, self.user, saved_concepts.lookup(self.db, self.user, name)["name"])
