"""The map of the world, trips and this day, through `Library`, the command line and HTTP."""

import io
import json
import shutil
from datetime import date

import numpy as np
import pytest
from click.testing import CliRunner
from harness import names, picture, serving
from PIL import Image, ImageDraw
from travels import ROME, taken_at, tile_server, write_travels

from humlens import Library, NotAllowedError, NotFoundError, UnavailableError, UsageError
from humlens.cli import cli

ITALY = {*(f"rome{number}.jpg" for number in range(4)), "florence0.jpg", "florence1.jpg", "camera.jpg"}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("travels")
    with Library(folder / "library") as library:
        library.add(write_travels(folder / "media"), quick=True, jobs=1)
        library.add_user("bob")
    return folder / "library"


@pytest.fixture
def travelled(indexed, tmp_path):
    with Library(shutil.copytree(indexed, tmp_path / "travelled")) as library:
        yield library


def browse(library, *words):
    done = CliRunner().invoke(cli, ["--library", str(library.folder), "browse", *words], catch_exceptions=False)
    return json.loads(done.output) if "--json" in words else done.output


def png():
    picture(1, (256, 256)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "query", ["", "year:2019", "where:portugal or where:rome", "photos not in Italy", "Rome, Lagos"]
)
def test_at_every_zoom_the_clusters_divide_the_hits_among_them(travelled, query):
    travelled.stack(*travelled.matches("name:florence"))
    located = sorted(names(travelled.find(f"({query or 'kind:photo'}) ^is:unplaced")))
    for zoom in range(0, 21, 2):
        clusters = travelled.world_map(query, zoom=zoom).clusters
        listed = [travelled.find(cluster.query) for cluster in clusters]
        assert sorted(name for hits in listed for name in names(hits)) == located
        assert [cluster.count for cluster in clusters] == [len(hits) for hits in listed]
        assert all(cluster.cover in [hit.id for hit in hits] for cluster, hits in zip(clusters, listed, strict=True))


def test_clusters_spread_out_and_are_named(travelled):
    (best,) = travelled.matches("name:rome3")
    travelled.annotate(best, "rating", "5")
    far = [(cluster.count, cluster.place) for cluster in travelled.world_map(zoom=1).clusters]
    assert far == [(18, "Europe"), (1, "Africa/Kenya/Nairobi County/Nairobi")]
    rome, florence = travelled.world_map(area="40,8,46,16").clusters
    assert (rome.count, rome.place, rome.cover, florence.count) == (4, "Europe/Italy/Lazio/Rome", best, 2)
    assert len(travelled.world_map(area="41.89,12.47,41.91,12.49", zoom=16).clusters) == 4


def test_the_extent_may_span_the_date_line(library, media):
    assert (library.world_map().extent, library.world_map().clusters, library.trips()) == (None, [], [])
    for name, position in {"east": (-17, 179), "west": (-14, -172)}.items():
        taken_at(media / f"{name}.jpg", position)
    library.add(media, quick=True, jobs=1)
    found = library.world_map()
    assert [round(float(edge)) for edge in found.extent.split(",")] == [-17, 179, -14, -172]
    assert len(found.clusters) == len(library.find(f"area:{found.extent}")) == 2


def test_neighbours_across_the_date_line_are_one_cluster(library, media):
    for name, position in {"east": (-16.8, 179.99), "west": (-16.8, -179.98), "on": (-16.8, 180)}.items():
        taken_at(media / f"{name}.jpg", position)
    library.add(media, quick=True, jobs=1)
    for zoom in (0, 7):
        (cluster,) = library.world_map(zoom=zoom).clusters
        assert [round(float(edge), 2) for edge in cluster.area.split(",")] == [-16.8, 179.99, -16.8, -179.98]
        assert cluster.count == len(library.find(cluster.query)) == 3


def test_a_range_of_days_may_lack_an_end(travelled):
    early, late = travelled.matches("day:..06"), travelled.matches("day:07-01..")
    assert early and late and sorted(early + late) == sorted(travelled.matches("day:01..12"))


def test_a_trip_has_the_cameras_photos_and_not_those_from_home(travelled):
    lagos, italy = travelled.trips()
    assert (lagos.name, lagos.query, lagos.count) == ("Lagos", "taken:2021-07-10..2021-07-14", 5)
    assert (italy.name, italy.first, italy.last, italy.count) == ("Rome and Florence", "2019-07-12", "2019-07-17", 7)
    assert set(names(travelled.find(italy.query))) == ITALY


def test_trips_follow_edits_and_their_undoing(travelled):
    before = travelled.trips()
    travelled.annotate(travelled.matches("name:lagos"), "gps", "Chamonix")
    assert travelled.trips()[0].name == "Chamonix-Mont-Blanc"
    travelled.undo()
    assert travelled.trips() == before


def test_this_day_in_earlier_years(travelled):
    def found(day):
        return [(one.years_ago, one.place, names(travelled.find(one.query))) for one in travelled.on_this_day(day)]

    assert found("2024-07-12") == [(3, "Lagos", ["lagos2.jpg"]), (5, "Rome", ["rome1.jpg", "rome0.jpg"])]
    assert found(date(2021, 7, 15)) == [(2, None, ["camera.jpg"])]
    assert found("2019-07-12") == found("2024-02-28") == found("0001-01-01") == []
    assert found("2024-02-29")[0][1:] == found("2023-02-28")[0][1:] == ("Nairobi", ["leap.jpg"])


def test_a_position_is_a_detail_and_a_cover_is_content(travelled):
    with Library(travelled.folder, user="bob") as bob:
        travelled.share(query="kind:photo", to="bob", content="view", metadata="hide")
        assert (bob.world_map().extent, bob.trips(), bob.on_this_day("2024-07-12")) == (None, [], [])
        travelled.share(query="kind:photo", to="bob", content="hide", metadata="see")
        shown = [*bob.world_map().clusters, *bob.trips(), *bob.on_this_day("2024-07-12")]
        assert len(shown) > 6 and {one.cover for one in shown} == {None}


def test_the_command_line_and_http_give_the_same(travelled):
    asked = {
        ("places", "year:2019", "--area=-10,0,60,20", "--zoom=3"): "/api/places?q=year:2019&area=-10,0,60,20&zoom=3",
        ("trips",): "/api/trips",
        ("on-this-day", "2024-07-12"): "/api/on-this-day?day=2024-07-12",
    }
    with serving(travelled) as client:
        for words, address in asked.items():
            assert browse(travelled, *words, "--json") == client.get(address).json()
            assert "Rome" in browse(travelled, *words) or "Italy" in browse(travelled, *words)
        for address in ("places?area=1,2", "places?zoom=21", "on-this-day?day=12-25", "outlines?area=nan,0,1,1"):
            assert client.get(f"/api/{address}").status_code == 400


def test_outlines_have_coasts_borders_and_towns(library):
    near = library.outlines(f"{ROME[0] - 0.1},{ROME[1] - 0.1},{ROME[0] + 0.1},{ROME[1] + 0.1}")
    corners = np.concatenate(near.borders).reshape(-1, 2)
    assert np.abs(corners - [41.903, 12.452]).max() < 0.01  # the only border there is the Vatican's
    assert near.towns[0].name == "Rome" and near.land
    world = library.outlines("-90,-180,90,180")
    assert 5_000 < sum(map(len, world.borders)) < 40_000 and len(world.land) > 200


def test_tiles_come_only_from_a_server_that_an_administrator_names(travelled):
    with tile_server(png()) as (address, asked), Library(travelled.folder, user="bob") as bob:
        with pytest.raises(NotFoundError, match="No tile server"):
            bob.tile(0, 0, 0)
        with pytest.raises(NotAllowedError):
            bob.use_tile_server(address)
        assert address in browse(travelled, "tiles", address, "--credit", "© Someone")
        assert (bob.tile_server().address, bob.tile_server().credit) == (None, "© Someone")
        assert bob.tile(3, 4, 7) == ("image/png", png())
        with pytest.raises(NotFoundError):
            bob.tile(3, 8, 0)
        assert asked == ["/3/4/7.png?key=secret"]
        assert browse(travelled, "tiles", "--none", "--json") is bob.tile_server() is None


@pytest.mark.parametrize(("body", "status"), [(b"<html>", 200), (b"", 302), (b"", 403)])
def test_a_tile_server_that_fails_does_not_give_its_key_away(library, body, status):
    with tile_server(body, status) as (address, asked):
        library.use_tile_server(address)
        with pytest.raises(UnavailableError) as raised:
            library.tile(0, 0, 0)
    assert len(asked) == 1 and "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "address",
    ["http://127.0.0.1/a.png", "file:///{z}/{x}/{y}", "http://{z}/{x}/{y}", "http://127.0.0.1/{z}/{x}/{y}{r}", "{"],
)
def test_an_address_that_names_no_tiles_is_refused(library, address):
    with pytest.raises(UsageError, match="tile server's address"):
        library.use_tile_server(address)
    assert library.tile_server() is None


def test_no_country_is_a_hole_in_the_land(library):
    world = Image.new("1", (3600, 1800))
    for ring in library.outlines("-90,-180,90,180").land:
        ImageDraw.Draw(world).polygon([(10 * (x + 180), 10 * (90 - y)) for y, x in np.reshape(ring, (-1, 2))], 1)
    for south, west, north, east in [(45.8, 8, 52, 28), (42.5, 19.3, 46, 27), (-12, 14, 28, 28), (23, 93, 50, 112)]:
        inland = np.asarray(world.crop([10 * edge for edge in (west + 180, 90 - north, east + 180, 90 - south)]))
        assert (~inland).sum() < 5  # of 11 km each
    assert library.outlines("35.7,14,36.2,14.7").island_waters  # Malta
