"""Finding photos by place and by day."""

import pytest
from harness import names
from travels import LAGOS, ROME, taken_at

from humlens import Library, UsageError
from humlens.search import places

PHOTOS = {
    "rome": (ROME, "2020-12-25T14:00:00"),
    "london": ((51.51, -0.13), "2021-01-01T00:10:00"),
    "ontario": ((42.98, -81.24), "2021-07-01T10:00:00"),
    "manhattan": ((40.78, -73.97), "2022-12-25T10:00:00"),
    "chamonix": ((45.92, 6.87), "2024-02-29T10:00:00"),
    "soller": ((39.77, 2.71), "2023-08-01T10:00:00"),
    "fiji": ((-16.8, -179.99), "2023-09-01T10:00:00"),
    "tagged": (None, "2019-05-05T10:00:00"),
}


@pytest.fixture(scope="module")
def travelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("travelled")
    for name, (position, time) in PHOTOS.items():
        taken_at(folder / "media" / f"{name}.jpg", position, time)
    with Library(folder / "library") as library:
        library.add(folder / "media", quick=True, jobs=1)
        library.tag(folder / "media" / "tagged.jpg", "Italia/Venezia", context="where")
        yield library


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("where:italy", "rome tagged"),
        ("where:Italië", "rome tagged"),
        ("where:venice", "tagged"),
        ("where:vatican", ""),
        ("where:uk", "london"),
        ("where:usa", "manhattan"),
        ("where:FR", "chamonix"),
        ("where:chamonix", "chamonix"),
        ("where:nyc where:マンハッタン", "manhattan"),
        ("where:london", "london ontario"),
        ('where:"London, Canada"', "ontario"),
        ("where:mallorca ^where:ibiza", "soller"),
        ("where:Europa ^where:spanien", "chamonix london rome"),
        ("near:roma", "rome"),
        ("near:-16.8,179.99,5km", "fiji"),
        ("area:40,0,50,20", "chamonix rome"),
        ("area:-20,170,-10,-170", "fiji"),
        ("day:12-25", "manhattan rome"),
        ("day:12-31..01-01", "london"),
        ("day:12..2", "chamonix london manhattan rome"),
        ("day:02-29", "chamonix"),
    ],
)
def test_fields(travelled, query, found):
    assert sorted(names(travelled.find(query))) == [f"{name}.jpg" for name in found.split()]


@pytest.mark.parametrize(
    "query", ["area:1,2,3", "area:50,0,40,9", "area:0,0,91,1", "area:nan,0,1,1", "day:25-12", "day:02-30", "day:.."]
)
def test_nonsense_is_refused(travelled, query):
    with pytest.raises(UsageError, match="Write"):
        travelled.find(query)


def test_a_facet_counts_what_its_term_finds(travelled):
    (facet,) = (facet for facet in travelled.facets(limit=100) if facet.field == "where")
    of_positions = [value for value in facet.values if not value.value.startswith("Italia")]
    assert [len(travelled.find(value.term)) for value in of_positions] == [value.count for value in of_positions]


def test_a_hit_by_another_name_is_explained(travelled):
    (hit,) = travelled.find("name:tagged")
    assert travelled.why(hit.id, "where:venice")[0].steps == ["It has the tag 'Italia/Venezia'."]


def test_a_user_holds_only_the_places_whose_positions_they_see(people, media):
    ann, bob, _ = people
    rome, lagos = taken_at(media / "rome.jpg", ROME), taken_at(media / "lagos.jpg", LAGOS)
    ann.add(media, quick=True, jobs=1)
    ann.share(rome, to="bob", content="view", metadata="see")
    ann.share(lagos, to="bob", content="view", metadata="hide")
    held = [
        [places.holds(user.session.scope(), name) for name in ("Italien", "algarve", "ghent")] for user in (ann, bob)
    ]
    assert held == [[True, True, False], [True, False, False]]
    known = places.names_held(bob.session.scope())
    assert (known["roma"], known["italie"], "portugal" in known) == ("Rome", "Italy", False)
    assert names(bob.find("where:europe")) == names(bob.find("area:-90,-180,90,180")) == ["rome.jpg"]
