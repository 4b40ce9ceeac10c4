"""SPARQL, and why a hit matched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from humlens import limits
from humlens.catalogue.documents import Reference
from humlens.library.base import Base

if TYPE_CHECKING:
    from humlens.search.graph.sparql import Answer
    from humlens.search.reasons import Reason


class Reasoning(Base):
    def sparql(self, query: str, *, formats: Sequence[str] = (), seconds: float = limits.SPARQL_SECONDS) -> "Answer":
        """Run a query over all that the user may see, and what follows from it.

        The answer is in the first of `formats` that fits the kind of query: `json` (the default), `xml`, `csv` or
        `tsv` for a table, and `turtle` (the default), `ntriples`, `rdfxml` or `jsonld` for a graph.
        """
        from humlens.search.graph.sparql import Graphs

        graphs = self.db.kept("graphs", lambda: Graphs(self.folder))
        return graphs.ask(self.user, query, formats, seconds)

    def why(self, document: Reference, query: str) -> "list[Reason]":
        """For each term of a query that a document meets, the steps that show it."""
        from humlens.search.reasons import reasons

        with self.db.read():
            return reasons(self._scope(), self._lead(document), query)
