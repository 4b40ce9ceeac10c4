import shutil

import numpy as np
import pytest
from harness import names, photo, recording, retag, serving
from pieces import RATE, beat, piece
from PIL import Image

from humlens import Library
from humlens.analysers import all_analysers
from humlens.errors import NotAllowedError, UsageError
from humlens.media import sound
from humlens.media.subject import Subject


@pytest.fixture
def crate(library, media, no_model):
    for key in ("Am", "Em", "C", "F#"):
        recording(media / f"{key}.flac", piece(key), RATE)
    recording(media / "tagged.flac", piece("G"), RATE, initial_key="7A")
    recording(media / "drums.flac", beat(8), RATE)
    library.add(media)
    return library


def stems(hits):
    return [name.removesuffix(".flac") for name in names(hits)]


def test_filters_order_and_playlists(crate, media, cli):
    for query in ("key:Am", "key:8a", "key:1m", 'key:"a minor"'):
        assert stems(crate.find(query)) == ["Am"]
    assert stems(crate.find("key:~8A sort:key")) == ["tagged", "Am", "C", "Em"]
    assert stems(crate.find("key:Gb")) == ["F#"]
    assert stems(crate.find("key:none")) == ["drums"]
    assert set(stems(crate.find("^key:~Am"))) == {"F#", "drums"}
    assert cli("find", "key:9A", "--m3u").stdout.splitlines()[2:] == [str(media / "Em.flac")]
    with pytest.raises(UsageError, match="not a key"):
        crate.find("key:~13A")


def test_the_users_key_beats_the_tag_which_beats_the_detected(crate, media, cli):
    def shown():
        return [crate.show(media / "tagged.flac")[name] for name in ("key", "key_origin", "key_tagged", "key_detected")]

    assert shown() == ["D minor", "tag", "7A", "G major"]
    assert cli("key", "--set", "Bb", media / "tagged.flac").stdout.endswith(": A# major, 6B (user)\n")
    assert cli("key", "--set", "C", media / "tagged.flac", "no such").returncode == 3
    retag(media / "tagged.flac", initial_key="odd")
    crate.scan()
    assert shown() == ["A# major", "user", "odd", "G major"]
    assert stems(crate.find("key:6B")) == ["tagged"]
    crate.set_key(media / "tagged.flac", "none")
    assert shown()[:2] == [None, "user"]
    assert cli("key", "--unset", media / "tagged.flac").returncode == 0
    assert shown() == ["G major", "detected", "odd", "G major"]
    assert stems(crate.find("key:G")) == ["tagged"]


def test_the_quick_pass_knows_tags_and_says_what_is_missing(library, media):
    recording(media / "tagged.flac", initial_key="Am")
    recording(media / "plain.flac", piece("Am"), RATE)
    picture = photo(media / "picture.jpg", 0)
    library.add(media, quick=True)
    hits = library.find("key:Am")
    assert stems(hits) == ["tagged"]
    assert "not been detected yet: 1" in hits.notes[0]
    assert not library.find("key:none")
    with pytest.raises(UsageError, match="Only a recording"):
        library.set_key(picture, "Am")


def test_melody_and_key_share_one_decoding(media, monkeypatch):
    decodings, read_blocks = [], sound.read_blocks
    monkeypatch.setattr(sound, "read_blocks", lambda *given: decodings.append(given) or read_blocks(*given))
    with Subject(recording(media / "song.flac", piece("C"), RATE)) as subject:
        results = {each.name: each.analyse(subject) for each in all_analysers() if each.name in ("key", "melody")}
    assert (len(results), len(decodings)) == (2, 1)
    assert b"C major" in results["key"]


def test_keys_follow_the_rights(crate, media):
    crate.add_user("ann")
    id = crate.show(media / "Am.flac")["id"]
    with Library(crate.folder, user="ann") as ann:
        crate.share(id, to="ann", content="view", metadata="hide")
        assert ann.show(id)["key"] is None
        assert "key" not in ann.find()[0].details
        assert not ann.find("key:Am")
        assert not any(each.count for each in ann.key_counts())
        with pytest.raises(NotAllowedError):
            ann.keys(id)
        crate.share(id, to="ann", content="hide", metadata="add")
        assert [str(each.key) for each in ann.key_counts() if each.count] == ["A minor"]
        assert ann.keys(id).detected.timeline == ()
        with pytest.raises(NotAllowedError):
            ann.set_key(id, "C")
        crate.share(id, to="ann", metadata="change")
        ann.set_key(id, "C")
    assert crate.show(id)["key_set_by"] == "ann"


def test_http(crate):
    url = f"/api/documents/{crate.find('key:Em')[0].id}/key"
    with serving(crate) as client:
        assert [span["camelot"] for span in client.get(url).json()["detected"]["timeline"]] == ["9A"]
        assert client.put(url, json={"key": "8A"}).json()["key"] == "A minor"
        wheel = client.get("/api/keys", params={"q": "^name:tagged"}).json()
        assert len(wheel) == 24
        assert {each["camelot"]: each["count"] for each in wheel if each["count"]} == {"2B": 1, "8A": 2, "8B": 1}
        assert client.put(url, json={"key": "H"}).status_code == 400
        assert client.delete(url).json()["key_origin"] == "detected"
        assert client.get("/api/documents/none/key").status_code == 404


def test_the_verb(cli, media):
    mix = recording(media / "mix.wav", np.concatenate([piece("Am", 40, 432), piece("F#", 24, 432)]), RATE)
    drums = recording(media / "drums.wav", beat(), RATE)
    (media / "broken.mp3").write_text("not sound")
    done = cli("key", mix, media / "broken.mp3", drums, "--timeline", "--plot", cwd=media)
    first, opening, close, last = done.stdout.splitlines()
    assert (done.returncode, "broken.mp3" in done.stderr) == (4, True)
    assert all(part in first for part in ("A minor, 8A", "confidence", "runner-up F# major", "tuning A = 43"))
    assert opening.split()[:5] == ["0:00.0", "to", "0:40.0", "A", "minor,"]
    assert "F# major, 2B" in close
    assert "no key" in last
    assert Image.open(media / "mix.key.png").width == 1000
    assert cli("key", mix, "--plot", cwd=media).returncode == 3
    found, none = cli.json("key", mix, drums)
    assert found.keys() == none.keys()
    assert (found["camelot"], none["key"]) == ("8A", None)


def test_the_tree_verbs(cli, media):
    for key in ("Am", "F#"):
        shutil.copy(recording(media / key / "a.wav", piece(key, 5), RATE), media / key / "b.wav")
    own = media / "own.json"
    assert cli.json("keytree", "train", media, "-o", own, "--rule", "gini", "--near-misses")["leaves"] == 2
    assert cli("keytree", "train", media, "-o", own).returncode == 3
    assert ": F# major (2 of 2)" in cli("keytree", "show", own, "--plot", media / "tree.png").stdout
    assert Image.open(media / "tree.png").format == "PNG"
    (found,) = cli.json("key", media / "Am" / "a.wav", "--tree", own, "--clusters", "2")
    assert (found["key"], found["timeline"][-1]["cluster"][0]) == ("A minor", "C")
    assert len(cli("keytree", "show", "--clusters", "8").stdout.splitlines()) == 8
