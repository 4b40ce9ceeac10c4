import pytest
from harness import bag, photo, serving, xmp

from humlens import Library
from humlens.errors import ContradictionError, NotAllowedError, NotFoundError, UsageError
from humlens.ontology.positions import Position


def test_a_concept_is_found_by_its_kinds_synonyms_and_plurals(library, photos, found, ask):
    a, b, c, d = photos
    library.tag(a, "Puppies")
    library.tag(b, "automobile", "Pets/Cat/Tom")
    library.tag(c, "Rose", context="who")
    library.tag(d, "Duck", context="where")
    queries = ["tag:animal", "tag:dog", "tag:vehicles", "tag:plant", "tag:person", "tag:rose", "who:animal"]
    assert [found(query) for query in queries] == ["ab", "a", "b", "", "c", "c", ""]
    assert ask('?d hl:fileName "a.jpg"; hl:depicts [a hl:Mammal]')
    assert library.why(a, "tag:animal")[0].steps[-1] == "Mammal is a kind of animal."
    library.untag(a, "puppies")
    assert found("tag:animal") == "b"
    assert not ask("[] hl:depicts [a hl:Dog]")


def test_a_user_extends_the_taxonomy(library, photos, found, ask):
    library.tag(photos[0], "Doodle")
    library.tag(photos[1], "hond")
    library.add_concept("Labradoodle", "dog", synonyms=["doodle"])
    library.add_concept("dog", synonyms=["hond"])
    assert (found("tag:animal"), found("tag:labradoodle")) == ("ab", "a")
    assert ask("[] hl:depicts [a my:Labradoodle, hl:Animal]")
    library.remove_concept("labradoodle")
    assert (found("tag:animal"), found("tag:doodle")) == ("b", "a")


def test_relations_and_what_follows(library, photos, found, ask):
    library.tag(photos[0], "ann", context="who")
    library.tag(photos[1], "Annie", context="who")
    library.relate("Ann", "isMother", "Bob")
    library.relate("Bob", "is father", "Zoë")
    library.relate("Annie", "sameAs", "Ann")
    assert found("who:ann") == found("tag:mother") == "ab"
    assert ask('[hl:name "Zoë"] hl:isGrandchild [hl:name "Annie"]')
    follows = {(s.property, s.value): s.because for s in library.statements("Bob", inferred=True) if s.subject == "Bob"}
    assert follows["isChild", "Ann"][0] == "Ann isMother Bob, as stated."
    library.unrelate("ann", "isMother", "bob")
    assert not ask("?x hl:isGrandchild ?y")
    assert [(person.name, person.documents) for person in library.people()][-2:] == [("Bob", 0), ("Zoë", 0)]


@pytest.mark.parametrize(
    ("statements", "reason"),
    [
        (["Ann a dog"], "disjoint"),
        (["Ann isMother Bob", "Ann isFather Carl"], "disjoint"),
        (["Ann isMother Bob", "Bob isParent Carl", "Carl isParent Ann"], "isAncestor"),
        (["Ann differentFrom Bob", "Ann sameAs Carl", "Carl sameAs Bob"], "different"),
        (["Ann birthDate 1970-01-01", "Ann birthDate 1971-01-01"], "at most one"),
        (["Party time 2020", "Party duration long"], "data range"),
        (["Ann isMother Bob", "isMother a owl:InverseFunctionalProperty", "Carol isMother Bob"], "at most one"),
        (["person subClassOf animal"], "disjoint"),
    ],
)
def test_a_contradiction_is_refused_with_its_reason(library, photos, statements, reason):
    library.tag(photos[0], "Ann", context="who")
    *fine, last = (statement.replace("isMother a", "hl:isMother a").split() for statement in statements)
    for statement in fine:
        library.state(*statement)
    before = library.statements(), library.history()
    with pytest.raises(ContradictionError, match=reason):
        library.state(*last)
    assert (library.statements(), library.history()) == before


def test_a_tag_is_checked_against_other_documents_and_statements(library, photos, found):
    library.annotate(photos[0], "thing", "Dog/Rex")
    library.state("Tom", "a", "cat")
    for name in ("Rex", "Tom"):
        with pytest.raises(ContradictionError, match="disjoint"):
            library.tag(photos[1], "fine", name, context="who")
    library.annotate(photos[1], "thing", "Tom")
    assert (found("tag:fine"), found("tag:animal")) == ("", "ab")


def test_equal_rectangles_are_one_region_by_a_users_rule(library, photos, ask):
    for path, name in [(photos[0], "dog"), (photos[0], "ball"), (photos[1], "car")]:
        library.tag(path, name, region=(10, 20, 60, 40))
    sides = " ^ ".join(
        f"hl:{n}(?a, ?{n}1) ∧ hl:{n}(?b, ?{n}2) ∧ (?{n}1=?{n}2)" for n in ("positionIn", "x", "y", "width", "height")
    )
    library.add_rule(f"hl:BoundingBox(?a) ∧ hl:BoundingBox(?b) ∧ {sides} ⇒ owl:sameAs(?a, ?b)")
    shared = '[hl:value "dog"] hl:position ?p . [hl:value "{}"] hl:position ?p'
    assert (ask(shared.format("ball")), ask(shared.format("car"))) == (True, False)
    library.remove_rule(library.rules()[0])
    assert not ask(shared.format("ball"))


@pytest.mark.parametrize(
    ("position", "pattern"),
    [
        (Position(box=[32, 24, 160, 120]), "a hl:BoundingBox; hl:x 0.1; hl:height 0.5"),
        (Position(point=[160, 60]), "a hl:Point; hl:y 0.25"),
        (Position(splines=[[0, 0, 32, 0, 32, 24]]), 'a hl:Region; hl:spline [hl:points "0.0 0.0 0.1 0.0 0.1 0.1"]'),
        (Position(comment="at the back"), 'hl:description "at the back"'),
    ],
)
def test_ratings_and_comments_on_each_kind_of_position(library, photos, ask, position, pattern):
    library.annotate(photos[0], "rating", 7, scale=(1, 10), position=position)
    library.annotate(photos[0], "comment", "sharp\nhere", position=position)
    assert [one["position"] for one in library.annotations(photos[0])] == [position.to_json()] * 2
    assert ask(f"?d hl:annotation [a hl:Rating; hl:ratingValue 7.0; hl:maximum 10.0; hl:position [{pattern}]]")
    assert library.show(photos[0])["rating"] is None


def test_events_roles_and_rights(library, photos, found, ask):
    a = photos[0]
    library.annotate(a, "event", "Wedding/Ann and Bob")
    library.annotate(a, "person", "Ann", role="bride", event="Ann and Bob")
    library.annotate(a, "group", "Choir/The Larks")
    library.annotate(a, "claimer", "Studio Noord", type="organisation")
    library.annotate(a, "terms", "Name the maker", type="obligation")
    library.relate("Honeymoon", "relatedEvent", "Ann and Bob")
    assert found("event:celebration") == found('who:"the larks"') == found("tag:group") == "a"
    assert ask(
        '?e a hl:Wedding; hl:relatedEvent [hl:name "Honeymoon"]; hl:participation [hl:role "bride"; '
        "hl:participant ?p]. ?p hl:takesPartIn ?e"
    )
    assert ask(
        '?d hl:iprClaimer [a hl:Organisation]; xmpRights:UsageTerms "Name the maker"; iptcExt:PersonInImage "Ann"'
    )


def test_a_person_corrects_and_removes_what_the_file_says(library, media, found):
    path = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:creator", "Ann"), 'xmp:Rating="2" dc:title="Old"'))
    library.add(media, quick=True)
    library.annotate(path, "title", "First")
    library.annotate(path, "title", "New")
    library.annotate(path, "rating", 8, scale=(0, 10))
    library.annotate(path, "captured", "1999-12-31T23:00:00+01:00")
    library.annotate(path, "gps", "51.054,3.725")
    library.unannotate(path, "creator")
    assert found("title:new rating:4 taken:1999 where:ghent near:brussels,60km ^near:brussels") == "a"
    assert (library.show(path)["creator"], library.show(path)["place"]) == ([], "Europe/Belgium/Flanders/Gent")
    library.unannotate(path, "title", "new")
    assert library.show(path)["title"] == "Old"


@pytest.mark.parametrize(
    ("kind", "value", "more"),
    [
        ("rating", "6", {}),
        ("rating", "nan", {}),
        ("rating", "1", {"scale": (2, 1)}),
        ("captured", "01/02/2024", {}),
        ("captured", "2024-02-30", {}),
        ("gps", "91,0", {}),
        ("title", "x", {"position": Position(point=(1, 1))}),
        ("tag", "x", {"position": Position(point=(999, 1))}),
        ("tag", "x", {"position": Position(splines=[[1, 2, 3]])}),
        ("comment", " ", {}),
        ("claimer", "x", {"type": "dog"}),
        ("colour", "x", {}),
    ],
)
def test_what_does_not_fit_its_kind_is_refused(library, photos, kind, value, more):
    with pytest.raises(UsageError):
        library.annotate(photos[0], kind, value, **more)


def test_any_document_can_be_anothers_thumbnail(library, photos, ask):
    own = library.thumbnail(photos[0])
    library.annotate(photos[0], "thumbnail", photos[1])
    assert library.thumbnail(photos[0]) == library.thumbnail(photos[1]) != own
    assert ask('[hl:fileName "a.jpg"] hl:thumbnail [hl:fileName "b.jpg"]')


def test_history_undo_and_redo(library, photos, found):
    first = library.tag(photos[:3], "dog")
    assert library.tag(photos[0], "DOG") is None
    library.annotate(photos[0], "rating", 2)
    library.annotate(photos[0], "rating", 5)
    library.relate("Ann", "isMother", "Bob")
    library.untag(photos[1], "dog")
    assert [step.summary for step in library.history(photos[0])] == ["rating 5", "rating 2", "rating 2", "tag dog"]
    for _ in range(3):
        library.undo()
    assert (found("tag:dog"), found("rating:2"), library.statements()) == ("abc", "a", [])
    undoing = library.undo(first)[0].change
    assert found("tag:dog") == ""
    library.undo(undoing)
    assert found("tag:dog") == "abc"
    with pytest.raises(NotFoundError):
        library.undo(undoing)


def test_other_users_add_but_do_not_overrule_or_learn_secrets(library, photos, ask):
    library.add_user("bob", "a long phrase for bob")
    library.annotate(photos[0], "thumbnail", photos[1])
    library.annotate(photos[0], "comment", "unkind")
    library.undo()
    library.annotate(photos[1], "thing", "Dog/Rex")
    library.relate("Ann", "isMother", "Secret")
    library.share(photos[0], to="bob", content="view", metadata="add")
    shared, hidden = (library.show(path)["id"] for path in photos[:2])
    with Library(library.folder, user="bob") as bob:
        bob.annotate(shared, "rating", 1)
        bob.annotate(shared, "person", "Rex")
        for forbidden in (lambda: bob.annotate(shared, "title", "mine"), lambda: bob.unannotate(shared, "thumbnail")):
            with pytest.raises((NotAllowedError, NotFoundError)):
                forbidden()
        with pytest.raises(UsageError):
            bob.state(shared, "dc:title", "mine")
        seen = bob.sparql("CONSTRUCT WHERE { ?s ?p ?o }").content.decode() + str(
            [bob.annotations(shared), bob.history(), bob.people()]
        )
        assert [word for word in ("unkind", "Secret", hidden, "b.jpg", "a.jpg") if word in seen] == ["a.jpg"]
        assert bob.thumbnail(shared) != library.thumbnail(shared)
    assert library.show(shared)["rating"] is None
    assert library.tag(shared, "still possible")
    assert ask('?d hl:securityCentric/hl:permission [hl:grantee "bob"; hl:metadataRight "add"]')


def test_texts_are_found_by_their_words_and_keep_their_tags_when_edited(library, media, found, ask):
    note, other = media / "note.md", media / "other.txt"
    note.write_text("\ufeff# Shopping\r\nApples, flour and Crème fraîche for the tart", "utf-8")
    other.write_text("Dear Ann, the harbour was lovely", "utf-8")
    (media / "latin.txt").write_bytes("Crème".encode("latin-1"))
    assert "UTF-8" in library.add(media, quick=True).failures[0].reason
    library.tag([note, other], "keepsake")
    assert found('"creme fraiche" kind:text') == "n"
    assert ask("?d a hl:Text; hl:wordCount 6")
    note.write_text("# Shopping\nApples, flour, butter and sugar for the tart", "utf-8")
    other.write_text("Minutes of the annual meeting", "utf-8")
    library.scan(quick=True)
    assert (found("tag:keepsake butter"), found("creme"), found("tag:keepsake minutes")) == ("n", "", "")


def test_the_deep_pass_suggests_concepts_for_people_to_judge(library, media, data, model, found, ask):
    for name, kind in (("a.jpg", "hors*"), ("b.jpg", "bus*")):
        (media / name).write_bytes(min(next((data / "corel1k").glob(kind)).glob("*.jpg")).read_bytes())
    library.add(media)
    assert (found("suggested:animal"), found("suggested:vehicle"), found("tag:animal")) == ("a", "b", "")
    assert ask(
        "?d hl:annotation [hl:suggestedConcept hl:Horse; hl:confidence ?c; hl:timeStamp ?t; hl:algorithmInfo ?a]"
    )
    assert not ask("?d hl:depicts ?x")
    library.review([media / "a.jpg", media / "b.jpg"], accept=["horse"], reject=["bus"])
    assert (found("tag:animal"), found("suggested:bus")) == ("a", "")
    assert not {"horse", "bus"} & {each.name for name in "ab" for each in library.suggestions(media / f"{name}.jpg")}
    assert not ask("?s hl:suggestedConcept hl:Bus")


def test_the_routes(library, photos):
    ids = [library.show(path)["id"] for path in photos[:2]]
    with serving(library) as client:
        said = {"documents": ids, "kind": "person", "values": ["Ann"], "position": {"box": [1, 2, 30, 40]}}
        change = client.post("/api/annotations", json=said).json()
        assert client.get(f"/api/documents/{ids[1]}/annotations").json()[0]["position"] == said["position"]
        assert client.get("/api/people").json() == [{"name": "Ann", "kind": "person", "documents": 2}]
        assert client.get(f"/api/documents/{ids[0]}/why", params={"q": "tag:person"}).json()[0]["steps"]
        refused = client.post("/api/statements", json={"subject": "Ann", "property": "a", "value": "dog"})
        assert (refused.status_code, "disjoint" in refused.text) == (409, True)
        exported = client.get("/api/export", params={"format": "jsonld"}).content
        assert len(client.post("/api/undo", json=change).json()) == 2
        assert client.post("/api/import", content=exported).json()["added"] == 2
        assert len(client.post("/api/xmp", json={"dry_run": True}).json()["written"]) == 2
        assert client.get("/api/taxonomy").json()[0]["name"] == "tangible thing"


def test_a_large_change_is_checked_too(library, photos):
    names = [f"Guest {i}" for i in range(200)]
    library.annotate(photos[0], "thing", "Dog/Rex")
    with pytest.raises(ContradictionError, match="Rex"):
        library.annotate(photos, "person", *names, "Rex")
