import csv
import io
import wave
from pathlib import Path

import mido
import numpy as np
import pytest
from harness import Cli, names, photo, recording, serving
from singing import changed, compose, midi, sing, track

from humlens import Library
from humlens.errors import MediaError, NotAllowedError, UnavailableError, UsageError
from humlens.music.notes import note_name

SONG, RECORDED = compose(0), compose(20, 40)
HUM = changed(SONG[30:48], -7, 1.15)
TYPED = " ".join(note_name(int(number)) for number in SONG[30:42, 2])

SURE = ["song0.mid", "cover.mid"]


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    """A library with ten songs, a cover of the first, a medley that borrows from it, and a recording."""
    folder = tmp_path_factory.mktemp("music").resolve()
    (media := folder / "media").mkdir()
    for seed in range(10):
        midi(media / f"song{seed}.mid", track(compose(seed), name=f"Title {seed}"))
    midi(media / "cover.mid", changed(np.delete(SONG, slice(4, None, 9), axis=0), 3, 1.25, start=5))
    medley = [compose(11, 40), SONG[55:], compose(12, 40)]
    midi(media / "medley.mid", np.vstack([changed(part, 2, start=22 * i) for i, part in enumerate(medley)]))
    midi(media / "drums.mid", track(SONG, channel=9))
    bass = sing(np.array([[0, RECORDED[-1, 1], 43]]), rate=48000)
    recording(media / "live.mp3", sing(changed(RECORDED, 7), rate=48000) + 0.15 * bass)
    with Library(folder / "library") as library:
        assert not library.add(media, jobs=1).failures
        yield library


def path_of(library, name):
    return library.find(f"name:{name}")[0].path


@pytest.mark.parametrize("suffix", [".wav", ".m4a", ".webm", ".mp3", ".mid"])
def test_a_hum_in_any_format(music, tmp_path, suffix):
    path = tmp_path / f"hum{suffix}"
    sound = sing(HUM, rate=48000)
    hits = music.find(hum=midi(path, HUM) if suffix == ".mid" else recording(path, np.stack([sound, -sound])))
    assert names(hit for hit in hits if hit.confident) == SURE
    assert hits[0].details["start"] == pytest.approx(SONG[30, 0], abs=0.5)


def test_a_hum_finds_a_recording(music, tmp_path):
    (hit,) = music.find(hum=recording(tmp_path / "hum.wav", sing(changed(RECORDED[15:33]), rate=48000)), limit=1)
    assert (hit.name, hit.confident) == ("live.mp3", True)
    assert hit.details["start"] == pytest.approx(RECORDED[15, 0], abs=0.8)


def test_covers_and_borrowed_phrases(music):
    itself, cover, medley, *others = music.find(like=path_of(music, "song0"))
    assert names([itself, cover, medley]) == ["song0.mid", "cover.mid", "medley.mid"]
    assert cover.confident and medley.confident and not any(hit.confident for hit in others)
    (whole,), (borrowed,) = cover.details["passages"], medley.details["passages"]
    assert (whole["start"], whole["end"]) == pytest.approx((5, 5 + 1.25 * SONG[-1, 1]), abs=1)
    assert (whole["semitones"], whole["tempo"]) == pytest.approx((-3, 1.25), abs=0.2)
    assert borrowed["start"] - borrowed["query_start"] == pytest.approx(22 - SONG[55, 0], abs=1)


def test_parts_combine(music):
    assert names(music.find("^name:song0", hum=TYPED, limit=1)) == ["cover.mid"]
    assert names(music.find("medley", hum=TYPED)) in ([], ["medley.mid"])
    assert not any(hit.confident for hit in music.find(hum=TYPED, like=path_of(music, "song5")))
    with pytest.raises(UsageError, match="by melody"):
        music.find(hum=TYPED, by="colour")


def test_bad_hums(music, tmp_path):
    with pytest.raises(UnavailableError, match=r"gone\.wav"):
        music.find(hum="gone.wav")
    with pytest.raises(MediaError, match=r"a\.jpg"):
        music.find(hum=photo(tmp_path / "a.jpg", 0))
    with pytest.raises(MediaError, match="longer than 20 minutes"):
        music.find(hum=midi(tmp_path / "long.mid", changed(SONG, slower=60)))


def test_the_command_line(music, tmp_path):
    cli, song = Cli(music.folder), path_of(music, "song0")
    first = cli("find", "--hum", TYPED).stdout.splitlines()[0]
    assert f"song0.mid  (Title 0)  (G major, 9B)  (at 0:{int(SONG[30, 0])}-" in first
    assert names({"path": line} for line in cli("find", "--hum", TYPED, "--paths").stdout.split()) == SURE
    assert [note["midi"] for note in cli.json("tune", song)["notes"]] == SONG[:, 2].tolist()
    assert cli("tune", song, "--midi", written := tmp_path / "tune.mid").returncode == 0
    assert mido.MidiFile(written).length == pytest.approx(SONG[-1, 1])
    assert cli("tune", song, "--sound", written).returncode == 3
    assert written.read_bytes().startswith(b"MThd")


def test_http(music, tmp_path):
    webm = recording(tmp_path / "hum.webm", sing(HUM, rate=48000))
    with serving(music) as client:
        answer = client.post("/api/hum", content=webm.read_bytes()).json()
        assert names(answer["hits"])[0] == "song0.mid"
        assert answer["pitch"]["midi"][answer["pitch"]["rate"] // 8] == pytest.approx(HUM[0, 2], abs=0.5)
        assert answer["pitch"]["midi"][-1] is None
        assert names(client.get("/api/search", params={"hum": TYPED}).json())[0] == "song0.mid"
        assert client.get("/api/search", params={"hum": str(webm)}).status_code == 400  # never a path
        for body in (b"", b"MThd", b"not a hum"):
            assert client.post("/api/hum", content=body).status_code == 422

        song = f"/api/documents/{answer['hits'][0]['id']}"
        assert [note["start"] for note in client.get(f"{song}/melody").json()["notes"]] == SONG[:, 0].tolist()
        assert mido.MidiFile(file=io.BytesIO(client.get(f"{song}/melody.mid").content)).length == SONG[-1, 1]
        with wave.open(io.BytesIO(client.get(f"{song}/sound").content)) as sound:
            assert sound.getnframes() / sound.getframerate() == pytest.approx(SONG[-1, 1], abs=0.2)
        assert client.get(f"{song}/sound", headers={"Range": "bytes=100-199"}).status_code == 206
        assert client.get(f"/api/documents/{music.find('name:drums')[0].id}/melody").json()["notes"] == []


def test_a_melody_is_content(music):
    music.add_user("bob")
    song, cover = (music.find(f"name:{name}")[0].id for name in ("song0", "cover"))
    with Library(music.folder, user="bob") as bob:
        assert not bob.find(hum=TYPED)
        music.share(song, to="bob", content="view", metadata="hide")
        music.share(cover, to="bob", content="hide", metadata="see")
        assert names(bob.find(hum=TYPED)) == names(bob.find(like=song)) == ["song0.mid"]
        assert b"Title" not in bob.content(song).path.read_bytes()
        for forbidden in (bob.tune, bob.sound):
            with pytest.raises(NotAllowedError):
                forbidden(cover)


def test_search_follows_scans(library, media):
    assert not library.find(hum=TYPED)
    midi(media / "a.mid", SONG)
    library.add(media, quick=True, jobs=1)
    assert library.find(hum=TYPED).unanalysed == 1
    with pytest.raises(UnavailableError, match="not analysed yet"):
        library.tune(media / "a.mid")
    library.scan(jobs=1)
    assert library.find(hum=TYPED)[0].confident


def test_real_singers(library, data):
    corpus = data / "mir-qbsh"
    library.add(corpus / "songs", jobs=1)
    with (corpus / "queries.csv").open() as table:
        rows = list(csv.DictReader(table))[::8]
    right = [Path(library.find(hum=corpus / row["file"], limit=1)[0].name).stem == row["song"] for row in rows]
    assert np.mean(right) >= 0.85


def test_feedback_reranks_melodies(music):
    song, cover = path_of(music, "song0"), path_of(music, "cover")
    hits = music.find(hum=TYPED, no=[cover])
    assert (hits[0].name, hits[-1].name) == ("song0.mid", "cover.mid")
    assert hits[0].details["start"] == pytest.approx(SONG[30, 0], abs=0.5)
    hits = music.find(yes=[song, cover], no=[path_of(music, "song3")])
    assert names(hits)[:3] == ["song0.mid", "cover.mid", "medley.mid"]
