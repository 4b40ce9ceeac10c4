"""SPARQL, and why a hit matched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from humlens import limits
from humlens.library.base import Base
from humlens.model.documents import Reference

if TYPE_CHECKING:
    from humlens.model.hits import Reason
    from humlens.model.statements import Answer


class Reasoning(Base):
    def sparql(self, query: str, *, formats: Sequence[str] = (), seconds: float = limits.SPARQL_SECONDS) -> "Answer":
        """Run a query over all that the user may see, and what follows from it.

        The answer is in the first of `formats` that fits the kind of query: `json` (the default), `xml`, `csv` or
        `tsv` for a table, and `turtle` (the default), `ntriples`, `rdfxml` or `jsonld` for a graph.
        """
        from humlens.knowledge.sparql import Graphs

        graphs = self.db.long_lived("graphs", lambda: Graphs(self.folder))
        return graphs.ask(self.user, query, formats, seconds)

    def why(self, document: Reference, query: str) -> "list[Reason]":
        """For each term of a query that a document meets, the steps that show it."""
        from humlens.search.reasons import reasons

        with self.db.read():
            return reasons(self._scope(), self._lead(document), query)
