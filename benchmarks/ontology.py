"""Reasoning beside owlrl, and tags, taxonomy filters and SPARQL in a large library.

python benchmarks/ontology.py reasoning [TRIPLES]
python benchmarks/ontology.py library FOLDER [DOCUMENTS]
"""

import random
import sys
import time
from pathlib import Path

import synthetic
from measure import cpu_clock, seconds

from humlens import Library
from humlens.catalogue import tags
from humlens.demo import write_demo
from humlens.ontology import owl
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.syntax import parse, serialise
from humlens.ontology.terms import HL, MY, SAME, TYPE, Graph, Triple
from humlens.ontology.vocabulary import FOLDER, Vocabulary

QUERIES = {
    "taxonomy and date": "SELECT (count(DISTINCT ?d) AS ?n) { ?d hl:depicts [a hl:Animal]; hl:creationTime ?t "
    "FILTER(year(?t) > 2015) }",
    "Dublin Core": 'SELECT ?name { ?d a ma:Image; dc:subject "dog"; hl:fileName ?name } LIMIT 10',
}


def family_album(count: int) -> list[Triple]:
    """Photos that depict things and people, among whom there are parents."""
    rng, things = random.Random(0), sorted(Vocabulary().taxonomy.below(HL.LivingThing, HL.Vehicle, HL.Object))
    people = count // 25
    triples = [(MY[f"person{i // 2}"], HL.isMother, MY[f"person{i}"]) for i in range(1, people)]
    for i in range((count - len(triples)) // 4):
        photo, thing = MY[f"photo{i}"], MY[f"thing{i}"]
        triples += [(photo, TYPE, HL.Photo), (photo, HL.depictedItem, thing), (thing, TYPE, rng.choice(things))]
        triples.append((photo, HL.depictedItem, MY[f"person{rng.randrange(people)}"]))
    return triples


def reasoning(count: str = "25000") -> None:
    import owlrl
    import rdflib

    axioms = list(
        parse(
            b"\n".join((FOLDER / f"{name}.ttl").read_bytes() for name in ("document", "content", "family", "taxonomy"))
        )
    )
    triples = axioms + family_album(int(count) - len(axioms))
    start = cpu_clock()
    reasoner = Reasoner([*owl.EQUALITY, *owl.SCHEMA, *owl.compile_axioms(Graph(triples))])
    reasoner.add(triples)
    ours = cpu_clock() - start
    graph = rdflib.Graph().parse(data=serialise(triples, "turtle"))
    theirs = seconds(lambda: owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph), repeat=1, clock=cpu_clock)

    def telling(facts: object) -> set[Triple]:
        return {f for f in facts if f[0] in MY and f[1] != SAME and (f[2] in MY or f[2] in HL)}

    found = telling(reasoner.facts)
    agree = found == telling(tuple(term.n3() for term in triple) for triple in graph)
    print(f"{len(triples):,} triples: {ours:.2f} s of CPU, owlrl {theirs:.1f} s, {theirs / ours:.0f}x")
    print(f"{len(found):,} facts about individuals, {'the same' if agree else 'NOT THE SAME'} in both")


def build(folder: Path, count: int) -> None:
    """Each document has two concepts, one of 300 people and one of 3,000 free tags."""
    with Library(folder) as library:
        library.add(write_demo(folder.with_name(folder.name + " demo")), quick=True)
        db, rng, taxonomy = library.session.db, random.Random(0), Vocabulary().taxonomy
        first = synthetic.multiply(db, "photo", count)
        concepts = [(taxonomy.name(concept), "misc") for concept in sorted(taxonomy.concepts)]
        people, free = [(f"Person {i}", "who") for i in range(300)], [(f"Trips/Day {i}", "misc") for i in range(3000)]
        with db.write():
            terms = {name: tags.term(db, name) for name, _ in (*concepts, *people, *free)}
            db.connection.executemany(
                "INSERT INTO annotations (document, kind, value, term, context, author, origin) VALUES (?, "
                "'tag', ?, ?, ?, 1, 'user')",
                (
                    (number, name, terms[name], context)
                    for number in range(first, first + count)
                    for name, context in (*rng.sample(concepts, 2), rng.choice(people), rng.choice(free))
                ),
            )


def library(folder: str, count: str = "100000") -> None:
    if not Path(folder).exists():
        build(Path(folder), int(count))
    with Library(folder) as opened:
        ids = iter([hit.id for hit in opened.find("name:img_ ^tag:zebra", limit=200)])
        opened.tag(next(ids), "zebra")

        def ms(call: object, before: object = lambda: None) -> str:
            times = []
            for _ in range(7):
                before()
                times.append(seconds(call, repeat=1, clock=time.process_time))
            return f"{1000 * sorted(times)[3]:.1f} ms"

        print("a tag with its inferences:", ms(lambda: opened.tag(next(ids), "zebra")))
        many = [hit.id for hit in opened.find("name:img_", limit=5000, offset=1000)]
        print("a tag on 5,000:", ms(lambda: opened.tag(many, f"batch {time.time()}")))
        for query in ("tag:dog", "tag:animal", "tag:animal taken:2015..", "tag:person"):
            took = ms(lambda query=query: opened.find(query), lambda: opened.tag(next(ids), "zebra"))
            print(f"{query} ({opened.find(query).total:,} hits), right after a change:", took)
        for name, query in QUERIES.items():
            print(
                f"SPARQL, {name}: first {seconds(lambda query=query: opened.sparql(query), repeat=1):.1f} s,", end=" "
            )
            print(f"again {1000 * seconds(lambda query=query: opened.sparql(query)):.0f} ms")

        def tag_and_ask() -> None:
            opened.tag(id := next(ids), "zebra")
            assert opened.sparql(f"ASK {{ <urn:humlens:document:{id}> hl:depicts [a hl:Animal] }}").json()["boolean"]

        print(f"a tag, and a query that sees it: {1000 * seconds(tag_and_ask):.0f} ms")


if __name__ == "__main__":
    {"reasoning": reasoning, "library": library}[sys.argv[1]](*sys.argv[2:])
