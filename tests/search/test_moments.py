"""Finding the moment of a video by words, by an example and by a hum, and who may see it."""

import io
import shutil

import numpy as np
import pytest
import singing
from films import BRICK, CAT, COFFEE, ROCKET, film
from harness import Cli, names, picture, serving
from PIL import Image

from humlens import Library, NotAllowedError, UsageError
from humlens.analysers.moments import ANALYSER
from humlens.catalogue import features
from humlens.model.analysis import Segment
from humlens.search.moments import Moments

TUNE = singing.compose(1, 40)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("moments").resolve()
    film(folder / "films" / "holiday.mp4", [(6, BRICK), (6, CAT), (6, ROCKET), (6, CAT)], g=10)
    film(folder / "films" / "short.mp4", [(3, CAT)], g=10)
    film(folder / "films" / "concert.mp4", [(6, COFFEE), (14, picture(1))], g=10, sound=singing.sing(TUNE))
    ROCKET.save(folder / "rocket.jpg")
    with Library(folder / "library") as library:
        assert library.add(folder / "films", jobs=1).failures == []
    return folder


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "library")) as opened:
        yield opened


def sure(hits):
    return {hit.name: hit.details for hit in hits if hit.confident}


def shows(jpeg, image):
    return abs(np.asarray(Image.open(io.BytesIO(jpeg)), float) - image).mean() < 10


def test_words_find_the_moment_and_a_video_is_one_hit(library):
    assert sure(library.find("rocket"))["holiday.mp4"]["moments"] == [{"start": 12, "end": 18}]
    hits = library.find("cat")
    assert len(hits) == 3 and set(sure(hits)) == {"holiday.mp4", "short.mp4"}
    found = sure(hits)["holiday.mp4"]
    assert sorted(moment["start"] for moment in found["moments"]) == [6, 18]
    assert found["start"] == found["moments"][0]["start"]
    assert shows(library.thumbnail(library.find("name:holiday")[0].id, at=found["start"]), CAT)
    assert names(library.find("kind:video ^rocket ^coffee")) == ["short.mp4"]


def test_a_small_thing_that_enters_late_is_found(model, tmp_path):
    entered = BRICK.resize((640, 480))
    entered.paste(CAT.resize((160, 120)), (440, 320))
    film(tmp_path / "films" / "yard.mp4", [(6, BRICK.resize((640, 480))), (2, entered)], g=250)
    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "films", jobs=1)
        assert sure(library.find("cat"))["yard.mp4"]["start"] == 6


def test_a_name_says_nothing_of_where_to_start(library):
    assert "start" not in sure(library.find("holiday"))["holiday.mp4"]
    assert sure(library.find("holiday rocket"))["holiday.mp4"]["start"] == 12
    assert sure(library.find("(rocket or giraffe) ^coffee"))["holiday.mp4"]["start"] == 12


def test_an_example_finds_the_moment(library, indexed):
    hits = library.find(like=indexed / "rocket.jpg")
    assert {name: details["start"] for name, details in sure(hits).items()} == {"holiday.mp4": 12}
    refined = library.find(yes=[indexed / "rocket.jpg"], no=[indexed / "films" / "concert.mp4"])
    assert (refined[0].name, refined[0].details["start"]) == ("holiday.mp4", 12)
    assert names(library.find(like=indexed / "films" / "short.mp4"))[:2] == ["short.mp4", "holiday.mp4"]


def test_a_video_counts_by_the_moment_that_matched(library, indexed):
    """The holiday's own picture shows bricks."""
    holiday, short = (library.find(f"name:{name}")[0].id for name in ("holiday", "short"))
    concert = indexed / "films" / "concert.mp4"
    assert "short.mp4" not in sure(library.find(yes=[holiday], no=[concert]))
    assert "short.mp4" in sure(library.find("cat", yes=[holiday], no=[concert]))
    assert "short.mp4" in sure(library.find("cat", like=holiday))
    assert sure(library.find(like=indexed / "rocket.jpg", yes=[holiday]))["holiday.mp4"]["moments"] == [
        {"start": 12, "end": 18}
    ]
    assert "short.mp4" not in sure(library.find("cat", no=[holiday]))
    assert sure(library.find("rocket", no=[concert]))["holiday.mp4"]["start"] == 12
    for by in ("meaning", "colour", "mpeg7"):
        assert sure(library.find(like=f"{holiday}@7.5", by=by))["short.mp4"]
    assert "short.mp4" not in sure(library.find(like=f"{indexed}/films/holiday.mp4@12"))
    assert names(library.find(like=f"{concert}@6", by="melody")) == ["concert.mp4"]
    with pytest.raises(UsageError, match="both yes and no"):
        library.find(yes=[f"{holiday}@6"], no=[holiday])
    library.forget(holiday)
    assert "1 of your answers is left out" in library.find(yes=[short], no=[f"{holiday}@6"]).notes[0]


def test_a_concept_learns_from_moments_and_judges_them(library, indexed):
    holiday, concert = (library.find(f"name:{name}")[0].id for name in ("holiday", "concert"))
    library.save_concept("rockets", yes=[indexed / "rocket.jpg"], no=[concert])
    assert names(library.find("concept:rockets")) == ["holiday.mp4"]
    library.save_concept("cats", yes=[f"{holiday}@6"])
    library.teach_concept("cats", no=[f"{concert}@0"])
    assert library.saved_concepts()[0].yes == [f"{holiday}@6.0"]
    assert sorted(names(library.find("concept:cats"))) == ["holiday.mp4", "short.mp4"]


def test_videos_that_are_not_split_yet_are_owned_up_to(library, indexed):
    holiday = library.find("name:holiday")[0].id
    with library.session.db.write():
        for table in ("segment_pictures", "segments", "features"):
            library.session.db.run(f"DELETE FROM {table} WHERE analyser = ?", ANALYSER.name)
    with Library(library.folder) as older:
        for hits in (older.find("rocket"), older.find(like=f"{holiday}@12")):
            assert hits.notes == ["Only one frame is searched in 3 of the videos until a full scan ('humlens scan')."]


def test_more_frames_win_nothing(library):
    """The same frames many times score as they do once, and a crowd of others only takes away."""
    assert names(library.find("cat"))[:2] == ["short.mp4", "holiday.mp4"]
    db, numbers = library.session.db, library.session.scope().numbers()
    codes = np.random.default_rng(0).integers(-127, 128, (301, 768), np.int8)
    with db.write():
        for number, rows in zip(numbers.tolist(), ([0, 1], [0, 1] * 150, range(300)), strict=True):
            segments = tuple(Segment(i, span=(i, i + 1), vector=codes[row].tobytes()) for i, row in enumerate(rows))
            features.store(db, number, features.Feature(ANALYSER.name, ANALYSER.version, segments=segments))
    moments = Moments(library.session.scope(), numbers)
    once, repeated, crowded = moments.pooled(moments.dots(codes[0] / np.linalg.norm(codes[0])), 0.015)
    assert once == pytest.approx(repeated) and 0.9 < crowded < once


def test_a_filmed_concert_is_found_by_its_tune(library, tmp_path):
    hum = singing.midi(tmp_path / "hum.mid", singing.changed(TUNE[16:36], semitones=-3))
    (hit,) = library.find(hum=hum)
    assert (hit.name, hit.confident) == ("concert.mp4", True)
    assert hit.details["start"] == pytest.approx(TUNE[16, 0], abs=1)
    (described,) = library.find("coffee", hum=hum)
    assert described.details == hit.details
    assert not library.tune(library.find("name:short")[0].id).notes


def test_moments_reach_the_command_line_and_http(library):
    id = library.find("name:holiday")[0].id
    spans = library.moments(id)
    assert [span.start for span in spans] == [0, 6, 12, 18]
    assert Cli(library.folder).json("show", id, "--moments") == spans
    with serving(library) as client:
        assert client.get(f"/api/documents/{id}/moments").json() == spans
        assert shows(client.get(f"/api/documents/{id}/thumbnail", params={"at": 14}).content, ROCKET)
        assert client.get("/api/search", params={"q": "rocket"}).json()[0]["start"] == 12
    for wrong in (-1, float("nan")):
        with pytest.raises(UsageError, match="seconds"):
            library.thumbnail(id, at=wrong)


def test_moments_are_content(library, indexed):
    library.add_user("bob")
    id = library.find("name:holiday")[0].id
    library.share(id, to="bob", content="hide", metadata="see")
    library.share(library.find("name:concert")[0].id, to="bob")
    with Library(library.folder, user="bob") as bob:
        assert sure(bob.find("rocket")) == sure(bob.find(like=indexed / "rocket.jpg")) == {}
        assert sure(bob.find("holiday rocket")) == {}
        assert "start" not in sure(bob.find("holiday or rocket"))["holiday.mp4"]
        for ask in (bob.moments, lambda id: bob.thumbnail(id, at=12), lambda id: bob.find(like=f"{id}@12")):
            with pytest.raises(NotAllowedError):
                ask(id)
        library.share(id, to="bob", content="view")
        assert sure(bob.find("rocket"))["holiday.mp4"]["start"] == 12


def test_purging_leaves_no_frame(library):
    id = library.find("name:holiday")[0].id
    needle = library.thumbnail(id, at=12)[-200:-100]
    library.forget(id)
    library.purge(id)
    assert sure(library.find("rocket")) == {}
    assert not any(needle in path.read_bytes() for path in library.folder.rglob("*") if path.is_file())
