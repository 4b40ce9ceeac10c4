"""Which frames stand for a video, and how little is decoded to find them."""

import subprocess
from fractions import Fraction

import numpy as np
import pytest
from films import film
from harness import picture, program, recording
from PIL import Image

from humlens.media import moments, sampling
from humlens.media.moments import MOST_MOMENTS, read_moments
from humlens.media.subject import Subject

SIZE = (160, 120)


def shots(*seeds, seconds=6):
    return [(seconds, picture(seed, SIZE)) for seed in seeds]


def starts(path):
    return [frame.start for frame in read_moments(path)]


def seed_of(image):
    errors = [abs(np.asarray(image, float) - np.asarray(picture(seed, SIZE))).mean() for seed in range(6)]
    return int(np.argmin(errors))


@pytest.fixture
def decoded(monkeypatch):
    """The counts of packets that are given to the decoder."""
    counts, real = [], sampling._decoded
    monkeypatch.setattr(sampling, "_decoded", lambda codec, run, count: counts.append(count) or real(codec, run, count))
    return counts


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("each second.mp4", {"g": 5}),
        ("all keys.mov", {"g": 1}),
        ("one key.mkv", {"g": 1000}),
        ("reordered.mts", {"preset": "fast", "g": 40, "x264-params": "open-gop=1:scenecut=0"}),
        ("old.avi", {"codec": "mpeg4", "bf": 2}),
        ("web.webm", {"codec": "libvpx", "deadline": "realtime"}),
        ("phone.mp4", {"codec": "libx265", "g": 10, "x265-params": "log-level=none"}),
    ],
)
def test_each_shot_gives_one_frame_from_within_it(tmp_path, name, options):
    found = list(read_moments(film(tmp_path / name, shots(1, 2, 3, 1), **options)))
    assert [seed_of(frame.image) for frame in found] == [1, 2, 3, 1]
    assert [frame.start // 6 for frame in found] == [0, 1, 2, 3]
    assert [frame.end for frame in found] == [*(frame.start for frame in found[1:]), pytest.approx(24, abs=0.5)]


def test_key_frames_are_enough_where_they_are_close(tmp_path, decoded):
    assert len(starts(film(tmp_path / "a.mp4", shots(1, 2, 3, 4), g=5))) == 4
    assert max(decoded) == 1 and sum(decoded) <= 9


@pytest.mark.parametrize("keys", [5, 40, 1000])
@pytest.mark.parametrize("leaves", [10, 30])
def test_something_small_that_enters_a_still_shot_is_a_moment(tmp_path, keys, leaves):
    empty, entered = picture(1, SIZE), picture(1, SIZE)
    entered.paste(picture(2, (40, 30)), (100, 70))
    found = starts(film(tmp_path / "a.mp4", [(6, empty), (leaves - 6, entered), (30 - leaves, empty)], g=keys))
    assert found[0] == 0 and 6 <= found[1] < 10 and len(found) == 2 + (leaves < 30)


def test_a_still_or_shaking_camera_gives_one_moment(tmp_path, decoded):
    assert starts(film(tmp_path / "still.mp4", shots(1, seconds=60), g=50, crf=18, preset="fast")) == [0]
    assert sum(decoded) == 6
    wide, rng = picture(1, (164, 124)), np.random.default_rng(0)

    def shaken(time):
        x, y = rng.integers(0, 3, 2).tolist()
        return wide.crop((x, y, x + 160, y + 120))

    assert starts(film(tmp_path / "shaking.mp4", [(20, shaken)], g=5)) == [0]


def test_a_cut_is_seen_although_the_key_frames_are_as_large(tmp_path):
    image = picture(1, SIZE)
    assert starts(film(tmp_path / "a.mp4", [(6, image), (6, image.rotate(180))], g=10)) == [0, 6]


def test_a_long_pan_is_sampled_all_along(tmp_path):
    wide = Image.fromarray(np.hstack([picture(seed, SIZE) for seed in range(7)]))
    found = starts(film(tmp_path / "a.mp4", [(60, lambda time: wide.crop((16 * time, 0, 16 * time + 160, 120)))], g=5))
    assert 8 <= len(found) <= 12 and np.diff([*found, 60]).max() <= 15


def test_two_hours_have_a_cap_and_are_covered_to_the_end(tmp_path):
    cuts = [(10, picture(seed, (32, 24))) for seed in range(720)]
    found = starts(film(tmp_path / "a.mp4", cuts, rate=Fraction(1, 10), g=1))
    assert 0.9 * MOST_MOMENTS <= len(found) <= MOST_MOMENTS == 300
    assert np.diff([0, *found, 7200]).max() < 300


def test_few_frames_are_held_however_long_the_video(tmp_path, monkeypatch):
    alive, most = set(), []

    class Counted(moments._Look):
        def __new__(cls, *values):
            look = super().__new__(cls)
            alive.add(id(look))
            most.append(len(alive))
            return look

        def __del__(self):
            alive.discard(id(self))

    monkeypatch.setattr(moments, "_Look", Counted)
    starts(film(tmp_path / "a.mp4", [(3, picture(seed, (32, 24))) for seed in range(100)], rate=1, g=1))
    assert len(most) >= 100 and max(most) < 20


def test_black_is_no_moment_even_in_a_short_clip(tmp_path):
    (frame,) = read_moments(film(tmp_path / "a.mp4", [(0.4, Image.new("RGB", SIZE)), *shots(2, seconds=1.6)]))
    assert seed_of(frame.image) == 2
    assert starts(film(tmp_path / "black.mp4", [(2, Image.new("RGB", SIZE))])) == []
    assert starts(recording(tmp_path / "sound.webm")) == []


def test_frames_are_upright_with_square_pixels(tmp_path):
    plain = film(tmp_path / "plain.mp4", shots(1, seconds=1))
    turned = tmp_path / "turned.mp4"
    words = ["-v", "error", "-i", plain, "-c", "copy", "-aspect", "8:3", "-metadata:s:v", "rotate=90", turned]
    subprocess.run([program("ffmpeg"), *words], check=True)
    with Subject(turned) as subject:
        (frame,) = subject.moments()
        assert frame.image.size == subject.image.size and 320 in frame.image.size
        assert abs(np.asarray(frame.image, float) - subject.picture).mean() < 6


def test_a_video_that_is_cut_short_or_states_no_length_gives_what_it_has(tmp_path):
    whole = film(tmp_path / "a.mkv", shots(1, 2, 3, 4), g=5)
    live = tmp_path / "live.mkv"
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", whole, "-c", "copy", "-live", "1", live], check=True)
    assert [start // 6 for start in starts(live)] == [0, 1, 2, 3]
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size * 6 // 10])
    assert [start // 6 for start in starts(whole)][:2] == [0, 1]


def test_analysers_share_one_decoding(tmp_path, decoded):
    with Subject(film(tmp_path / "a.mp4", shots(1, 2), g=5)) as subject:
        first = [(frame.start, seed_of(frame.image)) for frame in subject.moments()]
        work = len(decoded)
        assert [(frame.start, seed_of(frame.image)) for frame in subject.moments()] == first == [(0, 1), (6, 2)]
        assert len(decoded) == work
