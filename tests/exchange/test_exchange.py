import io
import re

import pytest
from harness import bag, photo, recording, xmp
from lxml import etree

from humlens import Library
from humlens.errors import HumlensError
from humlens.ontology.positions import Position

SKOS = """
@prefix ex: <http://example.org/fish/> .
ex:fish a skos:Concept ; skos:exactMatch hl:Fish .
ex:pike a skos:Concept ; skos:broader ex:fish ; skos:prefLabel "snoek"@nl, "pike"@en ; skos:altLabel "luce" .
"""
OWL = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY hl "urn:humlens:ontology#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
  <owl:Class rdf:about="http://example.org/FamilyPet"><owl:equivalentClass><owl:Class>
    <owl:unionOf rdf:parseType="Collection">
      <owl:Class rdf:about="&hl;Dog"/><owl:Class rdf:about="&hl;Cat"/>
    </owl:unionOf>
  </owl:Class></owl:equivalentClass></owl:Class>
</rdf:RDF>"""


def take(library, text):
    return library.import_(io.BytesIO(text.encode()))


@pytest.fixture
def files(media):
    a = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "old", "kept"), 'dc:title="Harbour"'))
    return a, photo(media / "b é.jpg", 2), recording(media / "c.flac", title="Song", artist="Bach", genre="baroque")


@pytest.fixture
def second(tmp_path, media, files):
    with Library(tmp_path / "second") as library:
        library.add(media, quick=True)
        yield library


@pytest.fixture
def annotated(library, media, files):
    a, b, c = files
    library.add(media, quick=True)
    library.untag(a, "old")
    library.tag(a, "dog", region=(10, 20, 60, 40))
    library.tag([a, c], '<Zoë & "co">\\', "Places/Belgium/Ghent", context="where")
    library.annotate(a, "event", "Wedding/Ann and Bob")
    library.annotate(a, "person", "Ann", role="bride", event="Ann and Bob", position=Position(box=(100, 30, 50, 50)))
    library.annotate(b, "thing", "Dog/Rex", position=Position(splines=[[0, 0, 32, 0, 32, 24, 64, 48, 8, 48, 0, 24]]))
    library.annotate(b, "group", "The Larks", position=Position(comment="at the back"))
    library.annotate(b, "comment", "two\nlines", position=Position(point=(16, 12)))
    library.annotate(b, "rating", 7, scale=(1, 10))
    library.annotate(b, "claimer", "Studio Noord", type="organisation")
    library.annotate(b, "terms", "Name the maker", type="obligation")
    said = {"title": "Garden", "caption": "In May", "creator": "Ann Lee", "copyright": "© Ann", "gps": "51.05,3.72"}
    for kind, value in (said | {"captured": "2001-05-01T10:00:00+02:00", "make": "Kodak", "thumbnail": a}).items():
        library.annotate(b, kind, value)
    library.relate("Ann", "isMother", "Bob")
    library.state("Rex", "a", "dog")
    library.add_property("likes")
    library.state("Bob", "likes", a)
    library.state(a, "my:likes", "Rex")
    library.add_rule("my:likes(?a, ?b) ^ hl:Person(?a) ^ hl:Person(?b) -> hl:isFriend(?a, ?b)")
    library.set_key(c, "F# minor")
    library.collect("best", b, a)
    library.save_search("pets", "tag:animal")
    take(library, OWL)
    return library


def everything(library, files):
    """With the files' names for ids, which differ between libraries."""
    items = [library.collections(), [hit.name for hit in library.find("in:best")], *library.rules()]
    items += library.statements() + library.statements(files[0])
    for path in files:
        for one in library.annotations(path):
            items.append((path.name, one | {"id": 0, "created": one["origin"] == "user" and one["created"]}))
    names = {library.show(path)["id"]: path.name for path in files}
    return sorted(re.sub("|".join(names), lambda found: names[found[0]], str(item)) for item in items)


@pytest.mark.parametrize("format", ["turtle", "jsonld"])
def test_rdf_loses_nothing_and_a_second_import_adds_nothing(annotated, second, files, format):
    text = annotated.export(format=format).text
    imported = take(second, text)
    assert (imported.documents, imported.missing, imported.left_out) == (3, [], {})
    assert everything(second, files) == everything(annotated, files)
    assert second.show(files[2])["key"] == "F# minor"
    past = [{(step.time, step.action, step.summary) for step in one.history(files[0])} for one in (annotated, second)]
    assert past[0] <= past[1]
    assert [take(one, text).change for one in (second, annotated)] == [None, None]
    second.undo(imported.change)
    assert (second.statements(), second.show(files[0])["keywords"]) == ([], ["old", "kept"])


def test_other_peoples_words_keep_their_author(annotated, second, files):
    annotated.add_user("bob", "a long phrase for bob")
    annotated.share(files[0], to="bob", metadata="add")
    with Library(annotated.folder, user="bob") as bob:
        bob.annotate(annotated.show(files[0])["id"], "rating", 1)
    text = annotated.export("name:a.jpg").text
    assert "rights of other users" in str(take(second, text).left_out)
    assert [one["credit"] for one in second.annotations(files[0]) if one["kind"] == "rating"] == ["bob"]
    assert (second.show(files[0])["rating"], take(annotated, text).added, "Larks" in text) == (None, 0, False)


@pytest.mark.parametrize(
    ("format", "lost"),
    [("mpeg7", {"group", "comment", "claimer", "terms", "thumbnail", "thing"}), ("dig35", {"comment", "thumbnail"})],
)
def test_xml_carries_what_it_can_and_says_what_not(annotated, second, files, format, lost):
    def said(library):
        rows = (one for path in files[:2] for one in library.annotations(path) if one["origin"] == "user")
        return {(one["kind"], one["value"], one["context"], str(one["position"])) for one in rows}

    exported = annotated.export(format=format)
    assert take(second, exported.text).left_out == {}
    assert said(second) <= said(annotated)
    assert {one[0] for one in said(annotated) - said(second)} == lost
    assert {"thumbnail", "statements"} <= exported.left_out.keys()
    assert [take(one, exported.text).added for one in (second, annotated)] == [0, 0]


def test_mpeg7_is_valid_and_other_programs_are_read(annotated, media, data, tmp_path, found):
    (media / "d.txt").write_text("words")
    photo(media / "P1000425.JPG", 3)
    annotated.scan(quick=True)
    (tmp_path / "xml.xsd").write_text(
        '<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">'
        '<attribute name="lang" type="language"/></schema>'
    )
    schema = etree.parse(data / "standards" / "mpeg7-v2.xsd")
    schema.find("{*}import").set("schemaLocation", str(tmp_path / "xml.xsd"))
    etree.XMLSchema(schema).assertValid(etree.fromstring(annotated.export(format="mpeg7").text.encode()))
    imported = annotated.import_(data / "standards" / "P1000425.mp7.xml")
    assert found('who:"turtle berta" where:graz taken:2003-01-12 camera:panasonic bath') == "P"
    assert "Creation/CreationTool/Setting" in imported.left_out


def test_vocabularies_in_skos_and_owl(library, photos, found, ask):
    library.tag(photos[0], "Luce")
    library.tag(photos[1], "kitten")
    assert all(take(library, text).added for text in (SKOS, OWL))
    assert not any(take(library, text).added for text in (SKOS, OWL))
    assert [found(query) for query in ("tag:snoek", "tag:animal", 'tag:"family pet"')] == ["a", "ab", "b"]
    assert ask("[] hl:depicts [a hl:Fish], [a <http://example.org/fish/pike>]")


def test_the_w3c_ontology_itself_can_be_imported(annotated, data, ask):
    for name in ("ma-ont.ttl", "ma-ont.rdf"):
        annotated.import_(data / "standards" / name)
    assert ask('?p ma:playsIn [a ma:Image]; hl:name "Ann"')


def test_other_vocabularies_become_annotations(library, photos, found):
    text = f"""<{photos[0].as_uri()}> dc:title "Quay"@en, "Kaai"@nl ; dc:subject "boat" ; xmp:Rating 4 ;
        hl:depicts [ a hl:Dog ], [ a ma:Person ; hl:name "Ann" ] . <nowhere.jpg> dc:title "Lost" ."""
    assert take(library, text).missing == ["nowhere.jpg"]
    assert found("title:quay tag:vehicle rating:4 tag:dog who:ann") == "a"
    assert (take(library, text).added, library.statements()) == (0, [])


@pytest.mark.parametrize(
    "text",
    [
        '<a.jpg> dc:subject "fine" .\n\n<b.jpg> dc:title "open .\n',
        '<a.jpg> dc:subject "fine" .\n\n<b.jpg> xmp:Rating 9 .\n',
        '<a.jpg> dc:subject "fine" .\nmy:x a hl:Dog .\nmy:x a hl:Car .\n',
        '<a.jpg> dc:subject "fine" .\n\nmy:r hl:ruleText "nonsense" .\n',
        '{"@id": "a.jpg",\n"http://purl.org/dc/elements/1.1/subject": "fine",\n]',
        "<Mpeg7>\n<Description>\n</Mpeg7>",
        "<METADATA><BASIC_IMAGE_PARAM><BASIC_IMAGE_INFO><FILE_FORMAT><FILE_NAME>a.jpg</FILE_NAME></FILE_FORMAT>\n"
        "</BASIC_IMAGE_INFO></BASIC_IMAGE_PARAM><CONTENT_DESCRIPTION><CAPTION>fine</CAPTION>\n"
        "<THING><POSITION><RECT><X>left</X></RECT></POSITION></THING></CONTENT_DESCRIPTION></METADATA>",
    ],
)
def test_a_bad_import_changes_nothing_and_names_the_line(library, photos, text):
    with pytest.raises(HumlensError, match="line 3:"):
        take(library, text)
    assert (library.history(), library.statements()) == ([], [])


def test_an_empty_file_is_no_success(library):
    with pytest.raises(HumlensError, match="empty"):
        take(library, "\n")
