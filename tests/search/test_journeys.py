"""Trips are told from life at home."""

from datetime import date, timedelta

import pytest
from travels import FLORENCE, GHENT, LAGOS, ROME

from humlens.search.browse.journeys import Stay, journeys, name_of


def days(position, first, length=1, every=1, count=5):
    start = date.fromisoformat(first)
    return [Stay(start + timedelta(step * every), *position, "", count) for step in range(length)]


def found(*parts):
    stays = sorted((stay for part in parts for stay in part), key=lambda stay: stay.day)
    return [(str(journey.stays[0].day), str(journey.stays[-1].day)) for journey in journeys(stays)]


HOME = days(GHENT, "2018-01-03", 30, every=30)


def test_a_trip_goes_on_through_days_without_pictures():
    assert found(HOME, days(ROME, "2019-07-01", 2), days(FLORENCE, "2019-07-06"), days(FLORENCE, "2019-07-16")) == [
        ("2019-07-01", "2019-07-16")
    ]


def test_coming_home_ends_a_trip():
    weekends = days(ROME, "2019-07-06", 2), days(GHENT, "2019-07-09"), days(ROME, "2019-07-13", 2)
    assert found(HOME, *weekends) == [("2019-07-06", "2019-07-07"), ("2019-07-13", "2019-07-14")]


def test_someone_who_stays_at_home_does_not():
    assert found(HOME, days(ROME, "2019-07-01", 4, every=2), days(GHENT, "2019-07-01", 7)) == [
        ("2019-07-01", "2019-07-07")
    ]


def test_a_few_pictures_or_the_next_town_are_no_trip():
    assert found(HOME, days(ROME, "2019-07-01", count=4), days((51.21, 3.22), "2019-08-01", 3)) == []


def test_after_a_move_the_old_home_can_be_visited():
    moved = days(LAGOS, "2020-06-20", 30, every=30)
    assert found(HOME, moved, days(GHENT, "2022-07-01", 3)) == [("2022-07-01", "2022-07-03")]


def test_a_holiday_in_the_same_place_each_year_stays_a_holiday():
    summers = [days(LAGOS, f"{year}-07-28", 10, count=100) for year in (2018, 2019)]
    assert found(HOME, *summers) == [("2018-07-28", "2018-08-06"), ("2019-07-28", "2019-08-06")]


def test_a_library_of_holidays_has_no_home_but_a_new_library_has():
    assert len(found(days(ROME, "2018-07-28", 10), days(LAGOS, "2019-07-01", 3))) == 2
    assert found(days(GHENT, "2019-07-01", 3)) == found() == []


def test_a_home_may_span_the_date_line():
    home = [*days((-16.8, 179.9), "2018-01-03", 12, every=30), *days((-16.8, -179.9), "2018-02-10", 2)]
    assert found(home) == []


@pytest.mark.parametrize(
    ("counts", "name"),
    [
        ({"E/Italy/Lazio/Rome/Monti": 9, "E/Vatican/Vatican City": 1, "": 50}, "Rome"),
        ({"E/Italy/Lazio/Rome": 5, "E/Italy/Tuscany/Pisa": 4}, "Rome and Pisa"),
        ({f"E/Italy/Tuscany/{town}": 1 for town in "ABCDE"}, "Tuscany"),
        ({"E/Italy/A/B": 2, "E/Italy/C/D": 2, "E/France/E/F": 3, "E/Spain/G/H": 2}, "Italy, France and Spain"),
        ({"O/Fiji/Northern": 5, "O/Fiji/Western/Nadi": 1}, "Fiji"),
        ({"A/Sri Lanka/Central Province": 5}, "Sri Lanka"),
        ({"": 3}, None),
    ],
)
def test_a_name_says_where_most_pictures_were_taken(counts, name):
    assert name_of(counts.items()) == name
