"""Copies without metadata still play."""

import av
import pytest
from harness import tone, video

from humlens.media.strip import strip


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
@pytest.mark.parametrize("suffix", [".mov", ".mp4", ".mkv", ".mts"])
def test_every_frame_of_a_stripped_video_decodes(tmp_path, codec, suffix):
    original = video(tmp_path / f"a{suffix}", 1, codec=codec, sound=tone(seconds=2), title="Zanzibar")
    strip(original, copy := tmp_path / f"copy{suffix}")
    assert b"Zanzibar" not in copy.read_bytes()
    with av.open(copy) as bare, av.open(original) as whole:
        frames = [[frame.to_ndarray().tobytes() for frame in each.decode(video=0)] for each in (bare, whole)]
        assert len(frames[0]) == 20 and frames[0] == frames[1]
        if codec == "libx265" and suffix in (".mov", ".mp4"):
            assert bare.streams.video[0].codec_context.codec_tag == "hvc1"


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_packets_are_framed_as_the_header_says(tmp_path, codec):
    """MP4 puts its length before each unit. FFmpeg forgives start codes there, and browsers do not."""
    strip(video(tmp_path / "a.mp4", 1, codec=codec), tmp_path / "copy.mp4")
    with av.open(tmp_path / "copy.mp4") as container:
        for packet in map(bytes, container.demux(video=0)):
            end = 0
            while end < len(packet):
                end += 4 + int.from_bytes(packet[end : end + 4])
            assert end == len(packet)
