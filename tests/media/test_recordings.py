"""Sound and video, under whichever PyAV is installed."""

import pytest
from harness import CODECS, recording, tone, video

from humlens.media.readers import read
from humlens.media.sound import read_blocks
from humlens.media.transcode import converted


@pytest.mark.parametrize("suffix", CODECS)
def test_each_format_is_read_decoded_and_converted(tmp_path, suffix):
    path = recording(tmp_path / f"100%d{suffix}", tone(seconds=2))
    assert read(path).metadata.duration == pytest.approx(2, abs=0.15)
    assert sum(map(len, read_blocks(path, 8000))) == pytest.approx(16000, abs=1000)
    assert len(b"".join(converted(path, 0, pictures=False)[1])) > 10_000


def test_a_tag_that_is_not_utf_8_is_read(tmp_path):
    path = video(tmp_path / "a.mkv", 1, title="cafX")
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert read(path).metadata.title == "café"


def test_songs_with_one_picture_have_different_content(tmp_path):
    songs = [video(tmp_path / f"{hz}.mp4", 1, sound=tone(hz, 2)) for hz in (300, 700)]
    retagged = video(tmp_path / "again.mp4", 1, sound=tone(300, 2), title="New")
    assert read(songs[1]).content_hash != read(songs[0]).content_hash == read(retagged).content_hash
