import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from harness import bag, photo, recording, serving, xmp
from SPARQLWrapper import CSV, JSON, POST, POSTDIRECTLY, TURTLE, XML, SPARQLWrapper

from humlens import Library, limits
from humlens.errors import UsageError
from humlens.knowledge import queries
from humlens.knowledge.describer import Describer
from humlens.knowledge.live import LiveGraph
from humlens.knowledge.user_knowledge import knowledge
from humlens.ontology import owl
from humlens.ontology.positions import Position
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.terms import PREFIXES, RDF, TYPE, topic_of
from humlens.ontology.vocabulary import Vocabulary

NAMES = "SELECT ?name { ?d hl:fileName ?name } ORDER BY ?name"


@pytest.fixture
def rich(library, media):
    history = (
        '<xmpMM:History xmlns:xmpMM="http://ns.adobe.com/xap/1.0/mm/" '
        'xmlns:stEvt="http://ns.adobe.com/xap/1.0/sType/ResourceEvent#">'
        '<rdf:Seq><rdf:li stEvt:action="created"/><rdf:li stEvt:action="cropped"/></rdf:Seq></xmpMM:History>'
    )
    said = (
        'dc:title="Harbour" xmp:Rating="4" exif:FNumber="28/10" exif:GPSLatitude="51,3.2N" exif:GPSLongitude="3,43.5E"'
    )
    a, b = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "boat") + history, said)), photo(media / "b.jpg", 2)
    recording(media / "c.flac", title="Song", artist="Bach", genre="baroque")
    (media / "d.txt").write_text("some words")
    library.add(media, quick=True)
    library.annotate(a, "person", "Ann", position=Position(box=(1, 2, 30, 40)), role="host", event="Party")
    library.annotate(b, "thing", "Dog/Rex", position=Position(splines=[[0, 0, 9, 0, 9, 9]]))
    library.tag(b, "Belgium/Ghent", context="where")
    for kind, value in {"claimer": "Ann", "terms": "Ask", "comment": "Nice", "thumbnail": a, "rating": 3}.items():
        library.annotate(b, kind, value)
    library.collect("best", a)
    library.relate("Ann", "isMother", "Bob")
    return library


@pytest.mark.parametrize(
    "patterns",
    [
        [
            f'?d {term} "Harbour"'
            for term in ("hl:title", "dc:title", "ma:title", "iptc:ObjectName", "mpeg7:Title", "dig35:title")
        ],
        [f'?d {term} "boat"' for term in ("dc:subject", "iptc:Keywords", "mpeg7:Keyword", "ma:hasKeyword")],
        ["?d exif:FNumber 2.8", "?d dig35:fNumber 2.8", "?d xmp:Rating 4.0", '?d iptcExt:PersonInImage "Ann"'],
        ['?d ma:hasRelatedLocation [ma:locationName "Flanders"]', '?d hl:edit [hl:order 2; hl:editAction "cropped"]'],
    ],
)
def test_each_vocabulary_finds_the_same_document(rich, patterns):
    for pattern in patterns:
        answer = rich.sparql(f"SELECT ?name {{ {pattern}; hl:fileName ?name }}", formats=["csv"])
        assert answer.content.split() == [b"name", b"a.jpg"], pattern


def test_a_new_mapping_is_only_data(rich, ask):
    rich.import_(
        io.BytesIO(b'<urn:x:name> owl:equivalentProperty hl:title . <urn:x:f> hl:fileTag "Xmp.exif.FNumber" .')
    )
    assert ask('?d <urn:x:name> "Harbour"; <urn:x:f> "28/10"')
    rich.import_(io.BytesIO(b'<b.jpg> <urn:x:name> "Garden" .'))
    assert [hit.name for hit in rich.find("title:garden")] == ["b.jpg"]


def test_what_is_stated_in_another_standards_terms_holds_in_ours(library, ask):
    assert not ask("?x a hl:Tree")
    library.state("Old Oak", "a", "dig35:TangibleThing")
    library.state("Old Oak", "dig35:name", "tree")
    assert ask("?x a hl:Plant")


def test_features_come_with_their_data_and_algorithm(rich, ask):
    assert ask(
        '[hl:fileName "a.jpg"] hl:hasFeature [hl:algorithmInfo [hl:algorithmName "mpeg7"; hl:algorithmVersion ?v]; '
        'hl:data [hl:dataName "EdgeHistogram"; hl:dimension 80; hl:values ?numbers]]'
    )


def test_descriptions_use_declared_terms_and_break_nothing(rich):
    vocabulary = Vocabulary()
    triples = Describer(rich.session, vocabulary).triples()
    assert {topic_of(triple) for triple in triples} <= vocabulary.built_in | vocabulary.classes
    assert not any(map(owl.is_contradiction, Reasoner(vocabulary.rules).add(triples)))


def test_a_graph_loaded_for_one_term_has_all_about_it(rich):
    def facts(graph):
        return {tuple(map(str, quad.triple)) for quad in graph.store if "_:" not in str(quad)}

    whole = LiveGraph(rich.session)
    whole.update(None)
    everything, vocabulary = facts(whole), Vocabulary()
    rules = vocabulary.inferring(set())
    for key in {
        topic_of(fact)
        for fact in everything
        if fact[0].startswith(("<urn:humlens:document", "<urn:humlens:named", "<urn:humlens:place"))
    } & {
        *vocabulary.built_in,
        *vocabulary.classes,
    }:
        relevant = vocabulary.relevant({key}, rules)
        stated = Describer(rich.session, vocabulary, wanted=vocabulary.needed(relevant, {key})).triples()
        reasoner = Reasoner(rule for rule in rules if topic_of(rule.head) in relevant)
        partial = reasoner.add([*stated, *knowledge(rich.session.db, rich.user.id).facts])
        assert {f[0] for f in partial if topic_of(f) == key} == {
            f[0] for f in everything if topic_of(f) == key and "ontology#" not in f[0]
        }, key


def test_a_graph_that_follows_changes_equals_a_new_one(rich, media):
    live = LiveGraph(rich.session)
    for change, keys in [
        (lambda: rich.tag(media / "a.jpg", "cat"), {f"<{PREFIXES['hl']}Animal>"}),
        (lambda: rich.relate("Ann", "sameAs", "Annie"), {TYPE}),
        (lambda: rich.unannotate(media / "a.jpg", "person"), None),
        (lambda: rich.rename_collection("best", "better"), None),
        (lambda: rich.forget(media / "a.jpg"), None),
        (lambda: rich.unrelate("Ann", "sameAs", "Annie"), None),
    ]:
        change()
        live.update(keys)
    fresh = LiveGraph(rich.session)
    fresh.update(None)
    assert set(live.store) == set(fresh.store)


@pytest.mark.parametrize(
    "pattern",
    [
        "?s ?p ?o", "?s hl:a ?o; ?p ?q", "[ ?p 1 ]", "[] ?p []", "?s hl:a [] . hl:x ?p (1)", "?s ?p -1", "?s ?p "
        "'a'", "?s?p?o",
        "?s !hl:a ?o", "?s !(a|hl:b) ?o", "?s hl:a* ?o", "?s (hl:a/hl:b)? ?o", "{ SELECT ?s { ?s ?p ?o } }", "?s ?p .5",
        "VALUES ?s { 1 } ?s ?p true", "FILTER EXISTS { ?s ?p ?o }", "?s hl:\\u0061 ?o",
    ],
)  # fmt: skip
def test_a_query_that_may_match_any_property_gets_the_whole_graph(pattern):
    assert queries.mentioned(f"SELECT * {{ {pattern} }}") is None


def test_any_other_query_gets_what_it_names():
    query = (
        "PREFIX t: <urn:x:ti> SELECT ?a ?b (count(*) AS ?n) { ?a t:tle ?b; a <urn:x:C>. FILTER(!bound(?b) || ?a "
        "< ?b) } GROUP BY ?a ?b ORDER BY ?a DESC(?n) LIMIT 3"
    )
    assert queries.mentioned(query) - {"<urn:x:ti>", RDF.first, RDF.rest} == {"<urn:x:title>", "<urn:x:C>"}
    assert all(
        TYPE in queries.mentioned(f"ASK {{ ?s {rest} }}") for rest in ("a ?c", "a hl:Dog, ?c", "a/hl:x ?c", "^a hl:x")
    )


@pytest.fixture
def listener():
    """A server on the loopback, and the requests that reach it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/x", requests
        server.shutdown()


def test_no_address_is_ever_fetched(library, listener, ask, tmp_path):
    url, requests = listener
    for query in [
        f"SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}",
        f"ASK {{ ?s ?p 1service silent<{url}>{{}} }}",
        f"ASK {{ \\u0053ERVICE <{url}> {{}} }}",
        f"PREFIX : <{url}> ASK {{ SERVICE:a {{}} }}",
        f"SELECT * FROM <{url}> {{ ?s ?p ?o }}",
        f"SELECT * FROM NAMED <{url}> {{}}",
        f"LOAD <{url}>",
    ]:
        with pytest.raises(UsageError):
            library.sparql(query)
    assert not ask('?service owl:differentFrom ?from; hl:name "SERVICE <x>"')
    (tmp_path / "own.txt").write_text("private")
    for text in [
        f'{{"@context": "{url}", "@id": "urn:x"}}',
        f'{{"@context": {{"@import": "{url}"}}, "@id": "urn:x"}}',
        f'<!DOCTYPE Mpeg7 [<!ENTITY e SYSTEM "{url}">]><Mpeg7>&e;</Mpeg7>',
        f'<!DOCTYPE RDF [<!ENTITY e SYSTEM "{(tmp_path / "own.txt").as_uri()}">]><RDF>&e;</RDF>',
    ]:
        with pytest.raises(UsageError, match="line 1"):
            library.import_(io.BytesIO(text.encode()))
    library.import_(io.BytesIO(f'<!DOCTYPE Mpeg7 SYSTEM "{url}"><Mpeg7/>'.encode()))
    assert "owl:imports" in str(library.import_(io.BytesIO(f"<urn:x> owl:imports <{url}> .".encode())).left_out)
    assert not requests


def test_limits_stop_a_query_and_the_next_one_runs(library, ask, monkeypatch):
    endless = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    with pytest.raises(UsageError, match="time limit"):
        library.sparql(f"SELECT (count(*) AS ?n) {endless}", seconds=0.3)
    with pytest.raises(UsageError, match="characters"):
        library.sparql("ASK {}" + " " * limits.SPARQL_CHARACTERS)
    with pytest.raises(UsageError, match="nested"):
        library.sparql("ASK { FILTER" + "(" * 20000 + "1" + ")" * 20000 + " }")
    with pytest.raises(UsageError, match="read-only"):
        library.sparql("DELETE WHERE { ?s ?p ?o }")
    monkeypatch.setattr(limits, "SPARQL_BYTES", 100 << 20)
    with pytest.raises(UsageError, match="memory"):
        library.sparql(f"SELECT * {endless} ORDER BY ?c")
    assert ask("hl:Dog rdfs:subClassOf hl:Animal")


def test_at_most_two_graphs_are_kept(tmp_path):
    def workers():
        return sum("knowledge.worker" in " ".join(child.cmdline()) for child in psutil.Process().children())

    before = workers()
    with Library(tmp_path / "other") as library:
        for name in ("ann", "bob", "carl"):
            library.add_user(name, f"a long phrase for {name}")
        for user in library.users()[:3]:
            library.for_visitor(user).sparql("ASK {}")
        assert workers() == before + 2
    assert workers() == before


def test_a_stock_client(library, photos, cli):
    with serving(library) as client:
        endpoint = SPARQLWrapper(f"{client.base_url}/sparql")
        endpoint.addCustomHttpHeader("Authorization", client.headers["Authorization"])

        def run(query, format):
            endpoint.setQuery(query)
            endpoint.setReturnFormat(format)
            return endpoint.queryAndConvert()

        assert [row["name"]["value"] for row in run(NAMES, JSON)["results"]["bindings"]] == [p.name for p in photos]
        endpoint.setMethod(POST)
        assert len(run(NAMES, XML).getElementsByTagName("result")) == 4
        endpoint.setRequestMethod(POSTDIRECTLY)
        assert [*csv.reader(run(NAMES, CSV).decode().splitlines())][:2] == [["name"], ["a.jpg"]]
        assert b"a.jpg" in run("CONSTRUCT WHERE { ?d hl:fileName ?name }", TURTLE)
        assert not run("ASK { ?x a hl:Animal }", JSON)["boolean"]
        assert cli("tag", photos[0], "dog").returncode == 0
        assert run("ASK { ?x a hl:Animal }", JSON)["boolean"]
        assert client.post("/sparql", data={"update": "CLEAR ALL"}).status_code == 400
        assert client.get("/sparql", params={"query": NAMES}, headers={"Authorization": ""}).status_code == 401
