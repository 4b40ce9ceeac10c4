"""What lies at a position, and what a name can mean."""

import random
import sqlite3
from contextlib import closing

import pytest
from released.archives import unpack

from humlens import Library
from humlens.catalogue.geography import building
from humlens.catalogue.geography.names import places_named, town_named
from humlens.catalogue.geography.positions import place_at


def test_central_rome_is_in_italy():
    rng = random.Random(1)
    paths = {place_at(rng.uniform(41.885, 41.915), rng.uniform(12.46, 12.5)) for _ in range(200)}
    assert {"/".join(path.split("/")[:4]) for path in paths} == {"Europe/Italy/Lazio/Rome"}


@pytest.mark.parametrize(
    ("position", "start"),
    [
        ((41.9022, 12.4539), "Europe/Vatican/"),  # St Peter's
        ((43.7394, 7.4272), "Europe/Monaco/"),  # the casino
        ((48.572, 7.79), "Europe/France/"),  # Strasbourg's harbour, nearer to Kehl's centre
        ((43.079, -79.079), "North America/Canada/"),  # both sides of the Niagara Falls
        ((43.086, -79.067), "North America/United States/"),
        ((21.03, 105.85), "Asia/Vietnam/Hanoi/"),  # in Thailand's time zone
        ((42.66, 21.16), "Europe/Kosovo/"),
        ((47.5622, 13.6493), "Europe/Austria/Upper Austria/Hallstatt"),
        ((-16.8, -179.99), "Oceania/Fiji/"),  # its towns lie across the date line
        ((25, 5), "Africa/Algeria"),  # far from any town
    ],
)
def test_borders_decide_the_country(position, start):
    assert place_at(*position).startswith(start)


def test_the_high_seas_and_the_pole_are_no_place():
    assert place_at(0, -30) is place_at(90, 180) is None


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("the U.K.", "United Kingdom"),
        ("usa", "United States"),
        ("Italië", "Italy"),
        ("Япония", "Japan"),
        ("Südamerika", "South America"),
        ("東京", "Tokyo"),
        ("Ghent", "Gent"),
        ("chamonix", "Chamonix-Mont-Blanc"),
        ("garmisch", "Garmisch-Partenkirchen"),
        ("St. Tropez", "Saint-Tropez"),
        ("Toskana", "Tuscany"),
        ("Majorca", "Mallorca"),
        ("cornwall", "Cornwall"),
    ],
)
def test_a_place_is_known_by_its_names(name, place):
    assert places_named(name)[0].name == place


def test_namesakes_are_told_apart():
    def paths(name, **options):
        return [place.path for place in places_named(name, **options)]

    assert paths("london")[0] == "Europe/United Kingdom/England/London"
    assert paths("London, Canada") == paths("kanada/london") == ["North America/Canada/Ontario/London"]
    assert paths("North America/United States/New York") == ["North America/United States/New York"]
    assert not any("Munich" in path for path in paths("monaco"))
    assert (paths("deu"), paths("deu", codes=True)) == ([], ["Europe/Germany"])
    assert paths("garden") == paths(" , ") == paths("") == paths("a/" * 4000) == []


def test_every_alias_finds_a_place():
    names = [name for _, names in building.aliases() for name in names]
    assert [name for name in names if not any(place.is_well_known for place in places_named(name))] == []


@pytest.mark.parametrize(
    ("name", "path"),
    [
        *((name, None) for name in ("Italy", "Holland", "Jamaica", "California", "Florida", "Scotland")),
        ("Italy, Texas", "North America/United States/Texas/Italy"),
        ("Luxembourg", "Europe/Luxembourg/Luxembourg/Luxembourg"),
        ("New York", "North America/United States/New York/New York City"),
        ("Washington", "North America/United States/District of Columbia/Washington"),
    ],
)
def test_a_country_or_a_region_is_not_taken_for_a_small_town_elsewhere(name, path):
    assert (town := town_named(name)) is path or town.path == path


def test_an_upgrade_corrects_places_and_keeps_what_was_said(tmp_path):
    folder = unpack(1, tmp_path / "old")
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as old, old:
        old.execute("UPDATE located SET latitude = 41.9026, longitude = 12.4782")  # its place still says Ghent
    with Library(folder) as library:
        (hit,) = library.find("where:italy tag:kept ^tag:old rating:4")
        assert library.show(hit.id).place.startswith("Europe/Italy/Lazio/Rome")
        assert not library.find("where:ghent")
