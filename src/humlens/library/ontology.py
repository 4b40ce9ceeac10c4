"""People, relations and other statements, a user's own vocabulary, and SPARQL.

A statement about a document is part of its metadata. All others are seen by their author alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from humlens import limits, services
from humlens.library.topic import Topic
from humlens.model.statements import Answer, Person, Property, Statement
from humlens.ontology.terms import HL, text_of

if TYPE_CHECKING:
    from humlens.ontology.taxonomy import Concept


class Ontology(Topic):
    def relate(self, name: str, property: str, other: str) -> int | None:
        """State a relation between people or other named things: `relate("Ann", "isMother", "Bob")`.

        Args:
            name: The name of a person or thing.
            property: A property, such as `isMother`.
            other: The name that the relation points to.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.relations.state(
            self.session, *services.relations.parse(self.session, name, property, other, of_documents=False)
        )

    def unrelate(self, name: str, property: str, other: str) -> int | None:
        """Remove a relation, and with it all that followed.

        Args:
            name: The name of a person or thing.
            property: A property, such as `isMother`.
            other: The name that the relation points to.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.relations.retract(
            self.session, *services.relations.parse(self.session, name, property, other, of_documents=False)[:2]
        )

    def state(self, subject: str, property: str, value: str) -> int | None:
        """State anything. Each part is a word, such as `Rex`, `a` and `dog`, or a term as Turtle writes it.

        The subject may be a document. What contradicts the ontology is refused with the reason.

        Args:
            subject: A name, a concept or a document.
            property: A property, such as `isMother`.
            value: A name, a value or a document.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.relations.state(
            self.session, *services.relations.parse(self.session, str(subject), property, str(value))
        )

    def retract(self, subject: str, property: str, value: str) -> int | None:
        """Remove a statement, and with it all that followed.

        Args:
            subject: A name, a concept or a document.
            property: A property, such as `isMother`.
            value: A name, a value or a document.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.relations.retract(
            self.session, *services.relations.parse(self.session, str(subject), property, str(value))[:2]
        )

    def statements(self, about: str | None = None, *, inferred: bool = False) -> list[Statement]:
        """List the user's statements.

        Args:
            about: Only those about this name or document.
            inferred: Add what follows from them, with the reasons.

        Returns:
            The statements, in words that `retract` takes.
        """
        return services.relations.listing(self.session, about, inferred=inferred)

    def people(self) -> list[Person]:
        """List the people, groups and organisations in the documents and relations.

        Returns:
            The most depicted first.
        """
        return services.relations.people(self.session)

    def taxonomy(self) -> "list[Concept]":
        """List the concepts that tags can name, with the user's own.

        Returns:
            The roots of their tree.
        """
        return services.relations.known_to(self.session).vocabulary.taxonomy.tree()

    def add_concept(self, name: str, *parents: str, synonyms: Sequence[str] = ()) -> int | None:
        """Add a concept below others, or give one that is known more parents or synonyms.

        Args:
            name: The concept's name.
            *parents: The concepts that it is a kind of.
            synonyms: Other words for it, in any language.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.add_concept(self.session, name, *parents, synonyms=synonyms)

    def remove_concept(self, name: str) -> int | None:
        """Remove the user's statements about a concept. Tags that name it stay as free tags.

        Args:
            name: The concept's name.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.remove_term(self.session, services.relations.parser_for(self.session).concept(name))

    def properties(self) -> list[Property]:
        """List the properties that can be stated of people and things.

        Returns:
            Each with what its values are.
        """
        return services.vocabulary.properties(self.session)

    def add_property(
        self,
        name: str,
        *parents: str,
        inverse: str | None = None,
        traits: Sequence[str] = (),
        values: str | None = None,
    ) -> int | None:
        """Add a property.

        Args:
            name: The property's name.
            *parents: The properties that it implies.
            inverse: The property that reads the other way.
            traits: Any of symmetric, asymmetric, transitive, irreflexive and functional.
            values: A type such as `xsd:integer`, if it takes values instead of names.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.add_property(
            self.session, name, *parents, inverse=inverse, traits=traits, values=values
        )

    def remove_property(self, name: str) -> int | None:
        """Remove the user's statements about a property, and those of them that use it.

        Args:
            name: The property's name.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.remove_term(self.session, services.relations.parser_for(self.session).property(name))

    def rules(self) -> list[str]:
        """List the user's rules.

        Returns:
            Their texts.
        """
        return [
            text_of(text)
            for _, predicate, text in services.relations.known_to(self.session).vocabulary.axioms
            if predicate == HL.ruleText
        ]

    def add_rule(self, rule: str) -> int | None:
        """Add a rule of inference.

        Args:
            rule: Such as `hl:isParent(?p, ?a) ^ hl:isParent(?p, ?b) ^ (?a != ?b) -> hl:isSibling(?a, ?b)`.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.add_rule(self.session, rule)

    def remove_rule(self, rule: str) -> int | None:
        """Remove a rule, and all that followed from it.

        Args:
            rule: Its text, as `rules` lists it.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.vocabulary.remove_rule(self.session, rule)

    def sparql(self, query: str, *, formats: Sequence[str] = (), seconds: float = limits.SPARQL_SECONDS) -> Answer:
        """Run a query over all that the user may see, and what follows from it.

        Args:
            query: A SELECT, ASK, CONSTRUCT or DESCRIBE.
            formats: The first that fits the query is used: `json` (the default), `xml`, `csv` or `tsv` for a table, and
                `turtle` (the default), `ntriples`, `rdfxml` or `jsonld` for a graph.
            seconds: The time limit.

        Returns:
            The result, with its media type.
        """
        from humlens.knowledge.queries import unknown_terms
        from humlens.knowledge.sparql import Graphs

        graphs = self.session.db.long_lived("graphs", lambda: Graphs(self.session.db.folder))
        answer = graphs.ask(self.session.user, query, formats, seconds)
        return replace(answer, notes=tuple(unknown_terms(query)))
