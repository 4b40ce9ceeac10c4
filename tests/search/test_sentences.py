"""Sentences as people type them, on a library whose tags stand in for what the model sees."""

import unicodedata
from datetime import date

import pytest
from click.testing import CliRunner
from harness import bag, names, photo, recording, serving, tone, video, xmp
from hypothesis import given, settings
from hypothesis import strategies as st

from humlens import Library
from humlens.cli import cli
from humlens.search.reading import calendar, reader
from humlens.search.reading.spelling import one_slip_from, slips

TODAY = date(2026, 10, 14)
EMMA, TOM, CANON, IPHONE = "Emma Visser", "Tom Hill", "Canon EOS 80D", "iPhone 13"
PHOTOS = {
    "a": ("2019-07-12T09:00:00", "37.10,-8.67", CANON, [EMMA], ["beach", "dog"]),  # Lagos in Portugal
    "b": ("2023-08-03T19:00:00", "43.70,7.27", IPHONE, [TOM], ["beach"]),  # Nice
    "c": ("2022-08-10T14:00:00", "-1.29,36.82", CANON, [], ["elephant"]),  # Nairobi
    "d": ("2018-04-01T14:00:00", "51.51,-0.13", IPHONE, [EMMA], ["elephant"]),  # London, at Easter
    "e": ("2024-06-15T14:00:00", "51.05,3.72", IPHONE, [EMMA, TOM], ["horse"]),  # Ghent, on a Saturday
    "f": ("2020-12-25T14:00:00", "41.89,12.49", CANON, [], ["horse", "No entry"]),  # Rome
    "g": ("2025-10-14T14:00:00", "51.05,3.73", IPHONE, ["Rose Adler"], ["cake"]),  # Ghent
    "h": ("2026-06-01T14:00:00", "52.37,4.90", CANON, [], ["flowers", "rose"]),  # Amsterdam
    "IMG_2019": ("2025-02-14T14:00:00", "45.92,6.87", CANON, ["April Smith"], ["snow"]),  # Chamonix
}
SONGS = {"summer": ("Summer 2019", "Mara Lind", 1998), "you": ("Not Without You", "Otto Verne", 2021)}
SONGS["cry"] = ("No Tears No Rain", "Otto Verne", 2021)
PICTURES = {*PHOTOS, "scan"}


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    media = tmp_path_factory.mktemp("media")
    for seed, (name, (*_, tags)) in enumerate(PHOTOS.items()):
        photo(media / f"{name}.jpg", seed, (64, 48), xmp=xmp(bag("dc:subject", *tags)))
    photo(media / "Tokyo 1985" / "scan.png", 20, (64, 48))
    video(media / "film.mp4", 21, 1, creation_time="2017-09-09T12:00:00Z")
    for i, (name, (title, artist, year)) in enumerate(SONGS.items()):
        recording(media / f"{name}.mp3", tone(200 + i, 0.2), title=title, artist=artist, year=year)
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.add(media, quick=True, jobs=1)
        for name, (taken, position, camera, people, _) in PHOTOS.items():
            said = [("captured", taken), ("gps", position), ("model", camera), *(("person", one) for one in people)]
            for kind, value in said:
                library.annotate(media / f"{name}.jpg", kind, value)
        library.annotate(media / "g.jpg", "event", "Wedding/Summer camp")
        library.annotate(media / "c.jpg", "caption", "A man with no shirt")
        library.annotate(media / "a.jpg", "rating", "5")
        library.collect("Best of 2019", media / "f.jpg")
        library.collect("favourites", media / "b.jpg")
        library.relate(EMMA, "isMother", TOM)
        library.relate("Rose Adler", "isSister", EMMA)
        yield library


@pytest.fixture(autouse=True, scope="module")
def _today():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "today", lambda: TODAY)
        yield


def found(library, query):
    return {name.rpartition(".")[0] for name in names(library.find(query, limit=None))}


def table(text):
    return [tuple(part.strip() for part in line.split("=")) for line in text.strip().splitlines()]


ANSWERS = table("""
    elephants in 2022 = c
    elephants in 2019 =
    snow in 2019 =
    December 2020 = f
    summer 2019 = a summer
    photos from 1985 = scan
    Christmas = f
    Easter = d
    on this day = g
    last summer = h
    in winter = f IMG_2019
    horses on a Saturday = e
    beach in the evening = b
    after 2019 and before 2023 = c f you cry
    horses in 2020 and 2024 = e f
    Ghent = e g
    beach in Portugal = a
    Lagos, Portugal = a
    London and Nairobi = c d
    Rome in France =
    photos near Rome = f
    our trip to Kenya = c
    elephants outside Europe = c
    Italië = f
    horses in Paris =
    photos from Tokyo = scan
    nice flowers = h
    beach in Nice = b
    beach in nice = b
    Nice beach = b
    nice beach = a b
    Nice flowers = h
    the south of France = b IMG_2019
    aunt rose = g
    Itlay = f
    Otto Vern = you cry
    photos of us in Rome = f
    show me all the photos of Emma, please = a d e
    Emma and Tom = e
    Emma or Tom in 2023 = b
    Emma in 2019 or Tom in 2023 = a b
    Emma, Tom or Rose = a b d e g
    Tom without Emma = b
    only Emma = a d
    horses with nobody = f
    photos without Emma and Tom from Ghent = g
    photos without Emma but with Tom = b
    horses where Tom is not = f
    Tom's mother at the beach = a
    the son of Emma = b e
    Tom and his mum = e
    Tom with mum = e
    Emma by the sea = a
    Toms mother's sister = g
    Tom's aunt = g
    Tom's father =
    Sarah at the beach =
    Mark at the beach =
    grandma at the beach =
    photos of Rose = g
    photos of a rose = h
    photos of roses = h
    photos of April = IMG_2019
    photos in April = d
    Lodnon = d
    Ghnet = e g
    Ema at the baech = a
    Mara Land = summer
    Oto Verne = you cry
    Decmber 2020 = f
    Tim =
    Genk =
    the dog on the beach = a
    the cake that we baked = g
    animals = a c d e f
    animals but not horses = a c d
    horses and elephants = c d e f
    beach and dog = a
    horses, elephants, and flowers = c d e f h
    Nice pictures of horses = e f
    horses in Italy and elephants in Kenya = c f
    elephants -London = c
    -Emma elephants = c
    elephants ^who:emma = c
    elephants not who:emma = c
    elephants -(in London) = c
    a man with no shirt = c
    no entry = f
    the wedding = g
    cake at summer camp = g
    videos = film
    photos and videos from before 2019 = d film
    taken with my iPhone in 2023 = b
    Canon 80D horses = f
    horses taken with my phone = e
    taken with a Nikon =
    iPhone 12 =
    5 star photos = a
    4+ stars = a
    rated 4 =
    the best photos of Emma = a
    videos shorter than 2 minutes = film
    PNG files = scan
    photos without a date = scan
    my favourite photos = b
    the album Best of 2019 = f
    not without you = you
    No Tears No Rain = cry
    songs by Mara Lind = summer
    music from the 90s = summer
    tracks by Lind = summer
    songs not by Verne = summer
    the song Not Without You by Otto Verne = you
    Mara Lind and Otto Verne = summer you cry
    "Emma" "2019" =
    "Nice" =
    horses :) = e f
    horses :-( in Ghent!!! = e
    "horses = e f
    (horses or = e f
    horses ^_^ = e f
    ?! =
    the Visser family = a d e
    Emma's family = b e g
    Amsterdaaaam = h
    photos before the wedding = a b c d e f IMG_2019
    photos since the wedding = g h
    Emma after our trip to Kenya = e
    Emma until Portugal = a d
    songs ^2019 = you cry
    songs -summer = you cry
""")


@pytest.mark.parametrize(("query", "expected"), ANSWERS)
def test_answers(family, query, expected):
    assert found(family, query) == set(expected.split())


@pytest.mark.parametrize(
    ("typed", "meant"),
    table("""
        July 12th, 2019 = 12 July 2019
        the 12th of July = 12 July
        12-Jul-2019 = 12 July 2019
        12 de julio de 2019 = 12 July 2019
        März 2020 = March 2020
        2019年7月 = July 2019
        7/2019 = July 2019
        25.12.20 = 25 December 2020
        03/04/2019 = 3 April 2019 or 4 March 2019
        2019–21 = 2019 to 2021
        between 2021 and 2019 = 2019 to 2021
        from November to February 2023 = November 2022 to February 2023
        10-15 July 2019 = 10 to 15 July 2019
        June-August = June to August
        July and August 2019 = July 2019 or August 2019
        Christmas 2020 or 2023 = Christmas 2020 or Christmas 2023
        since June = since June 2026
        2023 onwards = since 2023
        summer of '69 = summer 1969
        winter 2024/25 = winter 2024/25
        last winter = winter 2025/26
        last October = October 2025
        this October = October 2026
        two summers ago = summer 2025
        Easter last year = Easter 2025
        early 2020 = January 2020 to April 2020
        the late nineties = 1997 to 1999
        yesterday = 13 October 2026
        last week = 5 October 2026 to 11 October 2026
        last weekend = 10 October 2026 to 11 October 2026
        last month = September 2026
        three years ago = 2023
        the past 2 years = 14 October 2024 to 14 October 2026
        a year ago today = 14 October 2025
        older than 5 years = until 14 October 2021
        added last year = added 2025
    """),
)
def test_dates(family, typed, meant):
    assert [(phrase.topic, phrase.label) for phrase in family.reading(typed)] == [("date", meant)]


@pytest.mark.parametrize(
    "description",
    [
        "a man with no shirt",
        "christmas tree",
        "guinea pig",
        "railway tracks",
        "tracks in the snow",
        "A mascot is posing next to Christmas decorations",
        "a no parking sign",
        "a protest march",
        "a five star hotel",
        "plage",
        "Big Ben",
        "A cat and a dog sit below a framed picture on a cold winter morning",
        "A woman holding an iPhone in front of a turkey sandwich",
    ],
)
def test_descriptions_stay_whole(family, description):
    (phrase,) = reading = family.reading(description)
    assert reading.is_plain and description.endswith(phrase.label) and len(description) - len(phrase.label) <= 2


@pytest.mark.parametrize(
    "retyped",
    [
        str.upper,
        str.lower,
        str.title,
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: f"\ufeff  {text.replace(' ', '  ')}\u200b\t\r\n",
        lambda text: text.replace("'", "’").replace("-", "\u2212"),
        lambda text: text.replace("'", "´").replace("-", "–"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "".join(
            chr(ord(letter) + 0xFEE0) if letter.isalnum() and letter.isascii() else letter for letter in text
        ),
        lambda text: f"¿{text}?",
        lambda text: f"...{text} 😀",
    ],
)
def test_another_keyboard_gives_the_same(family, retyped):
    for query, expected in table("""
        Tom's mother at the beach in Portugal = a
        horses in België in juin 2024 = e
        elephants from 2018-2022 -London = c
        beach in Nice with my iPhone = b
    """):
        assert found(family, retyped(query)) == set(expected.split()), retyped(query)


def test_a_reading_says_how_to_take_each_phrase_back(family):
    reading = family.find("horses in Ghnet or Rome rating:..5 without Tom").reading
    assert str(reading) == "horses (words), Gent (place), Rome (place), not Tom Hill (person)"
    reading = family.reading("photos of Ema or Rose in 2019 without Tom and horses")
    assert str(reading) == (
        "photos (kind), Emma Visser (person) or Rose Adler (person), 2019 (date), not Tom Hill (person), horses (words)"
    )
    assert [(phrase.typed, phrase.without) for phrase in reading][:5] == [
        ("photos", "Ema or Rose in 2019 without Tom and horses"),
        ("Ema", "photos of Rose in 2019 without Tom and horses"),
        ("Rose", "photos of Ema in 2019 without Tom and horses"),
        ("2019", "photos of Ema or Rose without Tom and horses"),
        ("Tom", "photos of Ema or Rose in 2019 and horses"),
    ]
    assert reading[3].literal == 'photos of Ema or Rose in "2019" without Tom and horses'
    assert [phrase.literal for phrase in family.reading("beach -Nice, no dogs")] == [
        None,
        'beach -"Nice" , no dogs',
        'beach -Nice, "no dogs"',
    ]
    assert [phrase.without for phrase in family.reading("kind:photo ^(Emma) beach")] == [
        "kind:photo ^(Emma)",
        "kind:photo beach",
    ]


@pytest.mark.parametrize("query", [query for query, _ in ANSWERS[::3]])
def test_a_removed_phrase_is_gone_and_a_quoted_one_is_words(family, query):
    reading = family.reading(query)
    for phrase in reading:
        assert str(phrase) not in map(str, family.reading(phrase.without))
        if phrase.literal:
            assert any(
                one.topic == "words" and phrase.typed.lstrip("-^") in one.typed
                for one in family.reading(phrase.literal)
            )


def test_keys_and_states_become_their_fields(family):
    assert str(family.reading("songs in F sharp minor")) == "music (kind), F# minor (key)"
    assert found(family, "screenshots or documents from 1900") == set()


def test_what_the_library_lacks_is_said(family):
    assert family.find("horses in Paris").notes[0] == "Nothing here is known to be from Paris."
    assert "does not know Tom Hill's father" in family.find("Tom's father").notes[0]


def test_order_and_reasons(family):
    assert names(family.find("the oldest photos of Emma")) == ["d.jpg", "a.jpg", "e.jpg"]
    assert names(family.find("the oldest photos of Emma sort:name")) == ["a.jpg", "d.jpg", "e.jpg"]
    reasons = family.why(family.find("name:e.jpg")[0].id, "Emma in Ghent in 2024")
    assert [reason.term for reason in reasons] == ["who:Emma Visser", "where:Ghent", "year:2024"]


def test_a_saved_sentence_is_read_anew(family, monkeypatch):
    family.save_search("Lately", "photos from last year")
    assert found(family, "in:lately") == {"g", "IMG_2019"}
    monkeypatch.setattr(reader, "today", lambda: date(2027, 1, 1))
    assert found(family, "in:lately") == {"h"}


def test_names_come_only_from_what_the_user_may_see(people, photos):
    ann, bob, _ = people
    queries = ["Mia", "Mya", "Ghnet", "nice", "last summer", "Mia's son", "with my Zorki", "no dogs", "the album Away"]
    queries += ["after Ghent", "kind:photo cute"]

    def readings():
        return [(bob.reading(query), bob.find(f"{query} kind:audio").notes) for query in queries]

    before = readings()
    for path, position in zip(photos, ("51.05,3.72", "43.70,7.27", "-33.87,151.21"), strict=True):
        ann.annotate(path, "gps", position)
        ann.annotate(path, "captured", "2020-05-05")
    for kind, value in (("person", "Mia"), ("make", "Zorki"), ("caption", "no dogs"), ("tag", "cute")):
        ann.annotate(photos[0], kind, value)
    ann.relate("Mia", "isMother", "Leo")
    ann.collect("Away", photos[0])
    assert readings() == before
    ann.share(*photos, to="bob", content="view", metadata="hide")
    assert readings() == before
    ann.share(*photos, to="bob", metadata="see")
    assert [str(bob.reading(query)) for query in ("Mia", "Ghnet", "nice")] == [
        "Mia (person)",
        "Gent (place)",
        "Nice (place)",
    ]
    assert "Leo" in str(ann.reading("Mia's son")) and "Leo" not in str(bob.reading("Mia's son"))
    ann.unshare(*photos, to="bob")
    assert readings() == before


def test_summer_and_me_depend_on_who_asks(people, photos):
    ann = people[0]
    for path, taken in zip(photos, ("2020-01-10", "2020-07-10", "2020-07-11"), strict=True):
        ann.annotate(path, "captured", taken)
    assert found(ann, "summer") == {"b", "c"}
    ann.annotate(photos, "gps", "-33.87,151.21")
    assert found(ann, "summer") == {"a"}
    ann.annotate(photos[0], "person", "Ann Lee")
    ann.annotate(photos[1], "person", "Mia")
    ann.relate("Mia", "isMother", "Ann Lee")
    assert (found(ann, "photos of me"), found(ann, "show me my mother")) == ({"a"}, {"b"})
    ann.rename("person", "Mia", "Maria")
    assert (found(ann, "Mraia"), found(ann, "my mum")) == ({"b"}, {"b"})


def test_the_name_of_an_event_puts_nobody_in_its_pictures(people, photos):
    ann = people[0]
    ann.annotate(photos, "event", "Wedding/Mia and Leo")
    ann.annotate(photos[0], "person", "Mia")
    ann.annotate(photos[1], "person", "Leo")
    for query, expected in table("""
        photos of Mia = a
        Mia at the wedding = a
        the wedding without Mia = b c
        photos of Mia and Leo's wedding = a b c
        photos from the wedding of Leo = a b c
    """):
        assert found(ann, query) == set(expected.split()), query
    ann.annotate(photos[2], "caption", "Mia cuts the cake")
    assert found(ann, "photos of Mia") == {"a", "c"}


def test_a_place_that_nobody_knows_has_to_hold_by_itself(family):
    assert str(family.reading("brown horses in Narnia")) == "brown horses (words), Narnia (words)"
    assert str(family.reading("horses in snow")) == "horses in snow (words)"


def test_filler_that_is_a_tag_does_not_ask_for_everything(people, photos):
    ann = people[0]
    ann.tag(photos[0], "cute", "me")
    for query in ("photos tagged cute", "kind:photo cute", "cute photos", "photos of me"):
        assert found(ann, query) == {"a"}, query
    assert found(ann, "show me the photos") == {"a", "b", "c"}


def test_a_slip_for_a_person_comes_before_a_foreign_name_of_a_town(people, photos):
    ann = people[0]
    ann.annotate(photos[0], "person", "Sophie Lund")
    readings = [str(ann.reading(query)) for query in ("Sofie", "in Sofie", "Sofia")]
    assert readings == ["Sophie Lund (person)", "Sofia (place)", "Sofia (place)"]


def test_a_negated_choice_is_shown_as_what_it_leaves_out(family):
    assert str(family.reading("^(Emma or Tom)")) == "not Emma Visser (person), not Tom Hill (person)"


@pytest.mark.parametrize(
    ("kind", "old", "new", "before", "after"),
    [
        ("person", "Mia Lund", "Eva Berg", "only Mia and Leo or mia lund", "only Eva Berg and Leo or Eva Berg"),
        ("person", "Mia Lund", "Eva", "Mia’s son -Mya", "Eva's son -Eva"),
        ("person", "Mia Lund", "Mia Berg", "Mia or Mia Lund", "Mia or Mia Berg"),
        ("person", "Mia Lund", "Eva (2)", 'Mia ^"Mia 2" who:"Mia Lund"', 'Eva 2 ^"Mia 2" who:"Eva (2)"'),
        ("event", "Gala", "Ball", "at the Gala, or after the gala", "at the Ball, or after the Ball"),
        ("tag", "Fido", "Bello", "photos of Fido in 2020", "photos of Bello in 2020"),
        ("collection", "Away", "Far off", "Leo in the album Away", "Leo in the album Far off"),
    ],
)
def test_a_saved_sentence_follows_a_rename(people, photos, kind, old, new, before, after):
    ann = people[0]
    for what, value in (("person", "Mia Lund"), ("event", "Gala"), ("tag", "Fido"), ("captured", "2020-05-05")):
        ann.annotate(photos[0], what, value)
    ann.annotate(photos[:2], "person", "Leo")
    ann.relate("Mia Lund", "isMother", "Leo")
    ann.collect("Away", photos[0])
    ann.save_search("Kept", before)
    hits = found(ann, "in:kept")

    def saved():
        return next(one.query for one in ann.collections() if one.name == "Kept")

    if kind == "collection":
        ann.rename_collection(old, new)
    else:
        ann.rename(kind, old, new)
    assert (saved(), found(ann, "in:kept")) == (after, hits)
    ann.undo()
    assert saved() == before


def test_a_name_without_letters_does_not_widen_a_saved_sentence(people, photos):
    ann = people[0]
    ann.annotate(photos[0], "person", "Mia")
    ann.save_search("Kept", "photos of Mia")
    ann.rename("person", "Mia", "😀")
    assert found(ann, "in:kept") == set()


def test_names_follow_edits(people, photos):
    ann = people[0]

    def topics():
        return [ann.reading(name)[0].topic for name in ("Zorki", "Praktica")]

    ann.annotate(photos[:2], "make", "Zorki")
    assert topics() == ["camera", "words"]
    ann.annotate(photos[2], "make", "Praktica")
    assert topics() == ["camera", "camera"]
    for path, expected in zip(photos[:2], ("camera", "words"), strict=True):
        ann.annotate(path, "make", "Praktica")
        assert topics() == [expected, "camera"]
    ann.undo()
    assert topics() == ["camera", "camera"]


def test_the_command_line(family):
    def run(*words):
        return CliRunner().invoke(cli, ["--library", str(family.folder), *words], catch_exceptions=False)

    done = run("find", "elephants", "-London", "-n", "5", "--paths")
    assert [line[-5:] for line in done.stdout.splitlines()] == ["c.jpg"]
    assert done.stderr.startswith("Read as: elephants (words), not London (place).")
    assert run("find", "-horses", "-n1", "Ghent", "-0").stdout.endswith("g.jpg\0")
    assert "Read as" not in run("find", "the", "beach").stderr
    assert "Read as: Emma Visser (person)" in run("tag", "--query", "Ema", "seen").stderr
    family.undo()
    assert run("find", "Tom's father").stderr.count("does not know") == 1
    assert "does not know Tom Hill's father" in run("tag", "--query", "photos without Tom's father", "x").stderr
    family.undo()


def test_http(family):
    with serving(family) as client:
        answer = client.get("/api/search", params={"q": "Emma in België"})
        assert (names(answer.json()), answer.headers["X-Reading"]) == (
            ["e.jpg"],
            '"Emma Visser (person), Belgium (place)"',
        )
        assert client.get("/api/reading", params={"q": "not Emma"}).json() == [
            {"topic": "person", "label": EMMA, "typed": "Emma", "excluded": True, "alternative": False}
            | {"without": "", "literal": 'not "Emma"'}
        ]


VOCABULARY = sorted({word for query, _ in ANSWERS for word in query.split()} - {"^who:emma", "who:emma"})
VOCABULARY += [
    "0",
    "31",
    "29",
    "February",
    "1800",
    "2099",
    "'00",
    "-",
    ",",
    "999",
    "ago",
    "since",
    "early",
    "until",
    "next",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(VOCABULARY), max_size=7))
def test_no_sentence_is_an_error(family, words):
    for phrase in family.find(" ".join(words)).reading:
        family.reading(phrase.without)


@given(st.text("abc", max_size=5), st.text("abc", max_size=5))
def test_one_slip_is_counted_as_one(one, other):
    assert (slips(one, other, 2) == 1) == (other in one_slip_from(one))
    assert slips(one, other, 2) == slips(other, one, 2)


def test_holidays_that_move():
    days = {name: calendar.HOLIDAYS[name].span for name in ("easter sunday", "thanksgiving")}
    easters = [date(1954, 4, 18), date(1981, 4, 19), date(2008, 3, 23), date(2019, 4, 21), date(2038, 4, 25)]
    assert [days["easter sunday"](day.year)[0] for day in easters] == easters
    assert [days["thanksgiving"](year)[0].day for year in (2018, 2024)] == [22, 28]
