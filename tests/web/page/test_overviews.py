"""The server's side of browsing, without a browser."""

import io
import os
from collections import Counter

import av
import numpy as np
import pytest
from harness import Cli, names, photo, picture, recording, tone
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from humlens.errors import UsageError
from humlens.media.transcode import converted


def test_months_count_the_pictures_in_the_order_of_a_search(stocked):
    taken = [hit.details.get("captured", "")[:7] for hit in stocked.find("kind:photo or kind:video", limit=None)]
    listed = [month.month for month in stocked.timeline() for _ in range(month.count)]
    assert all(date in ("", month) for date, month in zip(taken, listed, strict=True))
    assert Counter(listed)["2024-06"] == 6


def test_every_count_is_that_of_its_query(stocked):
    stocked.annotate([hit.id for hit in stocked.find("name:home")], "person", 'Family/Ann "Nan" Lee')
    for query in ("", "kind:photo or kind:audio", "italy"):
        for value in (value for facet in stocked.facets(query) for value in facet.values):
            assert stocked.find(f"({query or 'is:online'}) {value.term}").total == value.count, value
    cells = stocked.map("colour").cells
    found = [hit.id for cell in cells for hit in stocked.find(cell.query)]
    assert sorted(found) == sorted(hit.id for hit in stocked.find("kind:photo or kind:video"))
    assert all(cell.cover in [hit.id for hit in stocked.find(cell.query)] for cell in cells)


def test_folders_of_any_name_list_what_is_in_them(library, media):
    for seed, name in enumerate(["a b", 'say "hi" (2)', "Łódź", os.fsdecode(b"caf\xe9"), "a b/deeper"]):
        photo(media / name / "p.jpg", seed)
    library.add(media, quick=True, jobs=1)
    folders = library.folders("media").folders
    assert [folder.count for folder in folders] == [2, 1, 1, 1]
    assert [library.find(library.folders(folder.path).query).total for folder in folders] == [2, 1, 1, 1]


def test_albums_keep_namesakes_apart_and_compilations_and_discs_together(library, media):
    tracks = {
        "a/1.flac": {"artist": "Ann", "album": "Hits"},
        "b/1.flac": {"artist": "Bob", "album": "Hits"},
        "mix/1.flac": {"artist": "Ann", "album": "Mix"},
        "mix/2.flac": {"artist": "Cy", "album": "Mix"},
        "cd2/a.flac": {"artist": "ann", "album": "Live", "disc": 2, "track": 1},
        "cd1/b.flac": {"artist": "Ann", "album": "Live", "disc": 1, "track": 10},
        "cd1/c.flac": {"artist": "Ann", "album": "LIVE", "disc": 1, "track": 2},
    }
    for i, (name, tags) in enumerate(tracks.items()):
        recording(media / name, tone(200 + 50 * i, 0.2), **tags)
    library.add(media, quick=True, jobs=1)
    found = [(album.artist, album.title.title(), album.tracks) for album in library.albums()]
    assert found == [("Ann", "Hits", 1), ("Ann", "Live", 3), ("Bob", "Hits", 1), ("Various artists", "Mix", 2)]
    assert names(library.album(media / "cd2/a.flac")[1]) == ["c.flac", "b.flac", "a.flac"]
    assert [album.title for album in library.albums("cy")] == ["Mix"]
    assert [(artist.name, artist.tracks) for artist in library.artists()] == [("Ann", 5), ("Bob", 1), ("Cy", 1)]


def test_overviews_tell_another_user_only_what_is_shared(stocked, client):
    stocked.add_user("Dora")
    dora = stocked.for_visitor(next(user for user in stocked.users() if user.name == "Dora"))
    heard, seen = (stocked.find(f"name:{name}")[0].id for name in ("c.flac", "italy0"))
    stocked.share(heard, seen, to="Dora", content="view", metadata="hide")
    assert [(month.month, month.count) for month in dora.timeline()] == [(None, 1)]
    assert [facet.field for facet in dora.facets()] == ["kind"]
    assert dora.albums() == dora.artists() == dora.folders().folders == dora.complete("ital") == []
    assert [cell.cover for cell in dora.map().cells] == [seen]
    stocked.share(heard, seen, to="Dora", content="hide", metadata="see")
    assert dora.albums()[0].cover is None
    assert dora.map().cells == []
    for route in (f"{seen}/preview", f"{heard}/stream"):
        assert client.get(f"/api/documents/{route}").status_code == 200
        headers = {"Authorization": f"Bearer {dora.token()}"}
        assert client.get(f"/api/documents/{route}", headers=headers).status_code == 403


def test_whatever_is_offered_can_be_searched_for(stocked):
    @settings(max_examples=60)
    @given(st.sampled_from(["", "tag:", "who:", "artist:", "sort:", "is:", "key:"]), st.text('aiht" :(é', max_size=3))
    def check(field, typed):
        for offer in stocked.complete(field + typed):
            assert offer.value is None or stocked.find(offer.term).total >= (offer.count or 0)

    check()
    assert [offer.term for offer in stocked.complete("humm")] == ['artist:"The Hummers"']


def test_the_command_line_browses_and_previews(stocked):
    cli = Cli(stocked.folder)
    assert [album["title"] for album in cli.json("browse", "albums")] == ["Tunes"]
    assert "tag:dog" in cli("browse", "facets", "kind:photo").stdout
    heic = stocked.find("name:phone")[0].id
    assert Image.open(io.BytesIO(stocked.preview(heic, megapixels=0.27))).size == (600, 450)
    with pytest.raises(UsageError, match="cannot be played"):
        stocked.stream(heic)


def test_a_stream_begins_at_the_wanted_second(media):
    path = recording(media / "two.aiff", np.concatenate([tone(300, 2), tone(900, 1)]))
    with av.open(io.BytesIO(b"".join(converted(path, 2, pictures=False)[1]))) as stream:
        samples = np.hstack([frame.to_ndarray()[0] for frame in stream.decode(audio=0)])
    assert len(samples) == pytest.approx(48000, rel=0.1)
    assert abs(np.fft.rfft(samples)).argmax() * 48000 / len(samples) == pytest.approx(900, abs=5)


def test_a_converted_video_is_upright_and_keeps_its_sound(media):
    with av.open(str(path := media / "turned.mov"), "w") as container:
        video, sound = (
            container.add_stream("mjpeg", 10, width=320, height=240),
            container.add_stream("pcm_s16le", 48000),
        )
        video.pix_fmt = "yuvj420p"
        video.set_display_rotation(90)
        samples = av.AudioFrame.from_ndarray(np.stack([tone(seconds=2)] * 2), "fltp", "stereo")
        samples.sample_rate, samples.pts = 48000, 0
        container.mux(sound.encode(samples) + sound.encode(None))
        for _ in range(20):
            container.mux(video.encode(av.VideoFrame.from_image(picture(1))))
    with av.open(io.BytesIO(b"".join(converted(path, 0, pictures=True)[1]))) as stream:
        frames = list(stream.decode(*stream.streams))
    pictures = [frame for frame in frames if isinstance(frame, av.VideoFrame)]
    assert pictures[-1].time == pytest.approx(1.9, abs=0.1)
    assert sum(frame.samples for frame in frames if frame not in pictures) == pytest.approx(96000, rel=0.05)
    upright = np.asarray(picture(1).rotate(90, expand=True), float)
    assert abs(pictures[0].to_ndarray(format="rgb24") - upright).mean() < 10
