"""Any series of edits, undone, gives the library that it started from, and redone, the one that it ended with."""

import io
import random
import shutil

import pytest
from harness import bag, photo, recording, xmp

from humlens import HumlensError, NotFoundError

SLOW_SEEDS = [*range(6, 30), 47, 51]  # the last two merge events in which one person takes part under two spellings
TAGS = ["dog", "Dog", "Trips/Rome", "Trips/Ghent/Castle", "Holiday", "Holiday/Rome", "rose", "old"]
PEOPLE = ["Rose", "Tom", "Tom Hill", "tom", "AC/DC"]
EVENTS = ["Christmas 25/12/2024", "Wedding/Rose and Tom", "Party"]
ALBUMS = ["Best", "Trip", "favourites"]
VALUES = {
    "caption": ["One", "Two", ""],
    "rating": ["1", "5"],
    "captured": ["2020-01-02T03:04:05", "+1h", "-2d", ""],
    "zone": ["+02:00", "Asia/Tokyo"],
    "gps": ["51.05,3.72", "Lisbon", ""],
    "person": PEOPLE,
    "event": EVENTS,
    "comment": ["Nice"],
}


def turtle(ids, tag, caption):
    return "".join(f'<urn:humlens:document:{id}> dc:subject "{tag}"; hl:caption "{caption}" .\n' for id in ids)


def edit_at_random(library, rng, ids, copy):
    one, some, pick = rng.choice(ids), rng.sample(ids, rng.randint(1, 3)), rng.choice
    kind = pick(list(VALUES))
    edits = [
        lambda: library.tag(some, pick(TAGS)),
        lambda: library.untag(some, pick(TAGS)),
        lambda: library.annotate(some, kind, pick(VALUES[kind])),
        lambda: library.annotate(one, "person", pick(PEOPLE), event=pick(EVENTS)),
        lambda: library.unannotate(some, kind),
        lambda: library.rename("tag", pick([*TAGS, "Trips", "Rome"]), pick(TAGS)),
        lambda: library.rename("person", pick(PEOPLE), pick(PEOPLE), only=pick([None, None, some])),
        lambda: library.rename("event", pick(EVENTS), pick(EVENTS)),
        lambda: library.relate(pick(PEOPLE), pick(["isMother", "isFriend"]), pick(PEOPLE)),
        lambda: library.unrelate(pick(PEOPLE), "isFriend", pick(PEOPLE)),
        lambda: library.set_key(ids[-1], pick(["Am", "C", "none"])),
        lambda: library.collect(pick(ALBUMS), *some, position=pick([None, 1, 2])),
        lambda: library.uncollect(pick(ALBUMS), *some),
        lambda: library.rename_collection(pick(ALBUMS[:2]), pick(ALBUMS[:2])),
        lambda: library.delete_collection(pick(ALBUMS[:2])),
        lambda: library.save_search("Search", pick(["tag:dog", "who:Tom", "in:Best", "tag:Trips/Rome"])),
        lambda: library.forget(one),
        lambda: library.remember(one),
        lambda: library.trash(pick([one, copy])),
        lambda: library.untrash(one),
        lambda: library.stack(*some),
        lambda: library.unstack(one, whole=pick([True, False])),
        lambda: library.resolve_duplicates(some),
        lambda: library.import_(io.BytesIO(turtle(some, pick(TAGS), pick(["One", "Two"])).encode())).change,
    ]
    return pick(edits)()


def state(library, media):
    def described(id):
        said = [{name: one[name] for name in one.keys() - {"id", "created"}} for one in library.annotations(id)]
        shown = library.show(id)
        details = [shown.captured, shown.utc_offset, shown.gps, shown.caption, shown.rating, shown.get("key")]
        return sorted(said, key=lambda one: sorted(map(str, one.items()))), details, {*map(str, shown.locations)}

    collections = [one for one in library.collections() if one.size or one.name != "favourites"]

    def members(collection):
        return collection.query or [hit.id for hit in library.find(f'in:"{collection.name}"')]

    return {
        "hits": [(hit.id, hit.details.get("stacked")) for hit in library.find()],
        "documents": {id: described(id) for id in library.matches("is:online or is:offline")},
        "collections": {one.name: members(one) for one in collections},
        "people": sorted((person.name.lower(), person.documents) for person in library.people()),
        "statements": sorted(map(str, library.statements())),
        "forgotten": sorted(one.id for one in library.forgotten()),
        "trash": sorted(one.path for one in library.trashed()),
        "files": sorted(str(path) for path in media.rglob("*.*") if path.is_file() and ".humlens" not in str(path)),
    }


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW_SEEDS)])
def test_any_series_of_edits_is_undone_and_redone(library, media, seed):
    paths = [photo(media / f"{name}.jpg", index, (64, 48)) for index, name in enumerate(["a", "a-edited", "b", "c"])]
    photo(media / "d.jpg", 9, (64, 48), xmp=xmp(bag("dc:subject", "old", "rose"), 'exif:DateTimeOriginal="2019-05-06"'))
    (media / "b.jpg.xmp").write_bytes(xmp(bag("lr:hierarchicalSubject", "Trips|Rome")))
    copy = shutil.copy(paths[3], media / "c copy.jpg")
    recording(media / "song.mp3")
    library.add(media, quick=True, jobs=1)
    ids = [library.show(path).id for path in (*paths, media / "d.jpg", media / "song.mp3")]
    rng, states = random.Random(seed), [state(library, media)]
    while len(states) <= 40:
        try:
            if edit_at_random(library, rng, ids, copy):
                states.append(state(library, media))
        except HumlensError:
            assert state(library, media) == states[-1], "a refused edit changed something"
    for earlier in reversed(states[:-1]):
        library.undo()
        assert state(library, media) == earlier, library.changes(limit=1)
    with pytest.raises(NotFoundError):
        library.undo()
    for later in states[1:]:
        library.redo()
        assert state(library, media) == later, library.changes(limit=1)
    assert library.check().problems == []
    assert state(library, media) == states[-1]
