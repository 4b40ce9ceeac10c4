"""The musical key that counts, and the one that a person set."""

from humlens.analysers.key import keys_of
from humlens.catalogue.rights import Right
from humlens.knowledge.describer import Described, Describer, Section
from humlens.ontology.terms import HL, literal


def _keys(describer: Describer) -> Described:
    for number, node, _ in describer.rows("d.kind", "documents d", Right.METADATA, "d.kind = 'audio'"):
        found = keys_of(describer.view.db, number)
        yield number, [(node, HL.key, literal(str(found.key)))] if found.key else []
        yield number, [(node, HL.chosenKey, literal(str(found.chosen or "")))] if found.chosen_by else []


SECTIONS = [Section(_keys, "key chosenKey")]
