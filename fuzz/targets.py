"""For each parser: a function that feeds it bytes, and good inputs to start from.

A target may raise `HumlensError`. Anything else is a finding, as is a failed assertion about what was accepted.
"""

import io
import json
from contextlib import suppress

import numpy as np
from PIL import Image

from humlens import Library
from humlens.audit.tables import read_table
from humlens.errors import UsageError
from humlens.model.upkeep import EXPORT_FORMATS
from humlens.music.humming import typed
from humlens.music.tonality.names import KEYS, parse_key
from humlens.ontology.positions import Position
from humlens.search.fields import all_fields
from humlens.search.query import Filter, parse, term
from humlens.text import readable
from humlens.vision.scenes.masks import read_classes
from humlens.vision.scenes.rules import OUTDOOR_RULES, parse_rules, rules_text
from humlens.vision.scenes.scene import interpret

RULE = "hl:isParent(?p, ?a) ^ hl:isParent(?p, ?b) ^ (?a != ?b) -> hl:isSibling(?a, ?b)"


class _Undone(Exception):
    """Rolls a change back, so that each input meets the same library."""


def _text(data):
    """As the command line gets it."""
    return data.decode(errors="surrogateescape")


def _encoded(*texts):
    return [text.encode() for text in texts]


def _library(folder):
    """Two photos, of which much is said."""
    (media := folder / "media").mkdir()
    a, b = media / "a.png", media / "b é.png"
    for path, colour in ((a, "red"), (b, "blue")):
        Image.new("RGB", (320, 240), colour).save(path)
    library = Library(folder / "library")
    library.add(media, quick=True, jobs=1)
    library.tag(a, "dog", "Places/Belgium/Ghent", region=(10, 20, 60, 40))
    library.annotate(a, "event", "Wedding/Ann and Bob")
    library.annotate(a, "person", "Ann", role="bride", event="Ann and Bob", position=Position(point=(16, 12)))
    library.annotate(b, "thing", "Dog/Rex", position=Position(splines=[[0, 0, 32, 0, 32, 24, 64, 48, 8, 48, 0, 24]]))
    library.annotate(b, "rating", 7, scale=(1, 10))
    library.annotate(b, "claimer", "Studio", type="organisation")
    library.annotate(b, "thumbnail", a)
    for kind, value in {"title": "Garden", "gps": "51.05,3.72", "captured": "2020-05-01T10:00:00+02:00"}.items():
        library.annotate(b, kind, value)
    library.relate("Ann", "isMother", "Bob")
    library.state("Ann", "birthDate", "1970-05-01")
    library.add_concept("labradoodle", "dog", synonyms=["doodle"])
    library.add_rule(RULE)
    library.collect("favourites", b, a)
    library.save_search("Dogs", "tag:dog sort:-taken")
    return library


def queries(folder):
    library = _library(folder)

    def target(data):
        text = _text(data)
        if text.strip() and len(text) < 1000:
            assert parse(term("tag", text), {"tag"}) == Filter("tag", readable(text)), "a quoted value changed"
        library.complete(text)
        assert len(library.find(text)) <= 2

    examples = [field.example for field in all_fields().values()]
    mixed = 'red "a boat" (tag:animal or ^who:ann) rating:3.5..', "in:dogs sort:name,-year", "taken:2019-05..2021-06-30"
    return target, _encoded(*examples, *mixed)


def keys(folder):
    def target(data):
        key = parse_key(_text(data))
        assert key in KEYS
        assert {parse_key(name) for name in (str(key), key.short, key.camelot, key.open_key)} == {key}

    return target, _encoded("Am", "F♯ minor", "B flat major", "8A - Am", "12d", "Ebm (2A)", "c#:maj.")


def notes(folder):
    def target(data):
        assert typed.parse(_text(data)).allowed.any(axis=1).all(), "a step that no interval fits"

    return target, _encoded("C4 E4 G4 Bb4", "do ré mi fa sol si ti", "60,62;64|65", "*UURD", "up down same ↑", "CEGC#")


def tables(folder):
    def target(data):
        file = folder / ("table.npy" if data.startswith(b"\x93") else "table.csv")
        file.write_bytes(data)
        values = read_table(file, ["a.png", "b.png", "sub/c.png"])
        assert len(values) == 3
        assert values.size
        assert np.isfinite(values).all()

    np.save(array := io.BytesIO(), np.eye(3, dtype=np.float32))
    return target, [
        array.getvalue(),
        *_encoded(
            "file,x,y\r\na.png,1.5,2e3\r\nb.png,-1,0\r\nsub/c.png,.5,7\r\n",
            '\ufeffTitle\n\n;class;x\n0;"a b";1.234,5\n1;a b;2,5\n2;c;−3,5\n',
            "# note\n1 2 3\n4 5 6\n7 8 9\n",
            "0\t1\nc\t1.0\na\t2.0\nb\t3.0\n",
        ),
    ]


def imports(folder):
    library = _library(folder)
    seeds = _encoded(*(library.export(format=format).text for format in EXPORT_FORMATS))
    while library.history() and library.annotations(library.find("name:a")[0].id):
        library.undo()

    def target(data):
        with suppress(_Undone), library.session.db.write():
            if library.import_(io.BytesIO(data)).added:
                try:
                    library.export(format=list(EXPORT_FORMATS)[len(data) % len(EXPORT_FORMATS)])
                    json.dumps([library.annotations(hit.id) for hit in library.find()], allow_nan=False, default=str)
                except UsageError as error:
                    raise AssertionError("what was imported cannot be read back") from error
            raise _Undone

    return target, seeds + _encoded(
        "my:pike a skos:Concept ;\n skos:broader hl:Fish ;\n skos:altLabel 'luce'@en .\n"
        "my:owns a owl:TransitiveProperty ;\n owl:inverseOf my:of ;\n owl:propertyChainAxiom (hl:isParent my:of) .\n"
        "my:Pet owl:equivalentClass [ owl:onProperty my:of ;\n owl:maxCardinality 1 ] .\n",
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:o="http://www.w3.org/2002/07/owl#">\n'
        '<o:Class rdf:about="urn:x:Pet">\n<o:unionOf rdf:parseType="Collection">\n'
        '<o:Class rdf:about="urn:humlens:ontology#Dog"/>\n</o:unionOf>\n</o:Class>\n</rdf:RDF>',
    )


def scenes(folder):
    """Rules, which are then applied to a small scene, and lists of classes."""
    regions = np.random.default_rng(0).integers(0, 3, (4, 4))
    votes = np.eye(3)[regions] * 0.7 + 0.1

    def target(data):
        (file := folder / "scene.txt").write_bytes(data)
        with suppress(UsageError):
            assert all(name.strip() for name in read_classes(file).values())
        interpret(regions, votes, ["sky", "water", "grass"], parse_rules(rules_text(file)), (64, 64), "default")

    return target, [OUTDOOR_RULES.read_bytes(), *_encoded("0 sky\n1: water\n255,void\n", "# classes\nsky\r\ngrass")]


TARGETS = {target.__name__: target for target in (queries, keys, notes, tables, imports, scenes)}
