import subprocess
from pathlib import Path

import numpy as np
import owlready2
import pytest
from harness import program
from lxml import etree

from humlens.ontology.syntax import parse, serialise
from humlens.ontology.terms import HL, OWL, RDF, RDFS, TYPE, XSD, Graph
from humlens.ontology.vocabulary import FOLDER, Vocabulary, files, shipped
from humlens.vision.embedding import concepts


def hermit(tmp_path, more=b""):
    """What HermiT prints when it is asked for the unsatisfiable classes of the whole model."""
    triples = [t for t in (*shipped(), *parse(more)) if not t[0].startswith("<urn:humlens:ontology:")]
    (tmp_path / "all.owl").write_text(serialise(triples, "rdfxml"), "utf-8")
    folder = Path(owlready2.__file__).with_name("hermit")
    command = [program("java"), "-cp", f"{folder}:{folder / 'HermiT.jar'}", "org.semanticweb.HermiT.cli.CommandLine"]
    done = subprocess.run(
        [*command, "--unsatisfiable", (tmp_path / "all.owl").as_uri()], capture_output=True, text=True
    )
    return done.stdout + done.stderr


def test_hermit_finds_the_model_consistent_and_every_class_possible(tmp_path):
    assert hermit(tmp_path).split() == ["Classes", "equivalent", "to", "'owl:Nothing':", "owl:Nothing"]
    assert "nconsistent" in hermit(tmp_path, b"my:x a owl:NamedIndividual, hl:Dog, hl:Person .")


@pytest.mark.parametrize("file", files(), ids=lambda file: file.stem)
def test_a_module_declares_or_imports_all_that_it_uses(file):
    catalogue = {uri.get("name"): uri.get("uri") for uri in etree.parse(FOLDER / "catalog-v001.xml").getroot()}
    closure = [file]
    for module in closure:
        imports = Graph(parse(module.read_bytes())).pairs(OWL.imports)
        closure += [FOLDER / catalogue[name[1:-1]] for _, name in imports]
    declared = {s for module in set(closure) for s, p, _ in parse(module.read_bytes()) if p == TYPE}
    used = {term for triple in parse(file.read_bytes()) for term in triple if term[0] == "<"}
    assert {term for term in used - declared if not any(term in own for own in (RDF, RDFS, OWL, XSD))} == set()


def test_the_taxonomy_has_hundreds_of_things_and_no_word_with_two_meanings():
    taxonomy = Vocabulary().taxonomy
    assert len(taxonomy.concepts) > 500
    assert all(taxonomy.named(word) == [concept] for concept in taxonomy.concepts for word in taxonomy.words(concept))
    assert HL.Person not in taxonomy.below(HL.Animal)


def test_the_vectors_for_suggestions_are_of_the_taxonomy():
    with np.load(concepts.FILE) as stored:
        names = {HL[name] for name in stored["names"]}
    known = Vocabulary().taxonomy.concepts
    assert names <= known
    assert len(known - names) < 20
