"""The automatic matches of the user's own faces. A confirmed one is an annotation, and no vector is ever shown."""

from humlens.analysers.faces import ANALYSER
from humlens.catalogue import faces
from humlens.catalogue.rights import Right
from humlens.knowledge.describer import Described, Describer, Section
from humlens.ontology import meaning
from humlens.ontology.annotations import last_level
from humlens.ontology.features import TERMS, Extracted
from humlens.ontology.terms import HL, below, named


def _matches(describer: Describer) -> Described:
    """An export does not say that the person is depicted, since importing it would then confirm the match."""
    tables = (
        "faces f CROSS JOIN documents d ON d.n = f.document JOIN terms t ON t.id = f.term "
        f"JOIN features a ON a.document = d.n AND a.analyser = '{ANALYSER.name}'"
    )
    columns = "f.number, f.box, f.stop, f.confidence, t.path, a.version, a.created"
    for row in describer.rows(columns, tables, Right.OWN, f"f.owner = {describer.view.user.id} AND f.term NOT NULL"):
        document, name = row[1], last_level("tag", row["path"])
        found = Extracted(document, ANALYSER.name, row["version"], row["created"], b"")
        node = found.part(str(row["number"]))
        triples = [*found.annotation(node, HL.FaceMatch, row["confidence"]), (node, HL.item, named(name))]
        if position := faces.position_of(row):
            triples += [(node, HL.position, below(node, "position")), *position.triples(below(node, "position"))]
        if not describer.withdrawn:
            triples += [(document, HL.depictedItem, named(name)), *meaning.individual(name, HL.Person)]
        yield row[0], triples


SECTIONS = [
    Section(
        _matches,
        "FaceMatch item depictedItem name Person position BoundingBox x y width height",
        lambda _: TERMS,
        automatic=True,
    )
]
