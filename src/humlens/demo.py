"""A small collection for those with no photos at hand: scikit-image's free samples, a drawing and three tunes."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import mediafile
import numpy as np
import platformdirs
from PIL import Image, ImageDraw

from humlens.media.wav import write_samples
from humlens.music.notes import midi_to_hz

# All are in the public domain or under CC0. The docs of `skimage.data` credit each one.
_SAMPLES = (
    "astronaut.png brick.png camera.png chelsea.png clock_motion.png coffee.png coins.png grass.png gravel.png "
    "horse.png hubble_deep_field.jpg retina.jpg rocket.jpg"
)
# Title, composer, the tonic's MIDI number, and notes as semitones above it with their beats.
_TUNES = [
    (
        "Ode to Joy",
        "Ludwig van Beethoven",
        62,
        "4 4 5 7 7 5 4 2 0 0 2 4 4:1.5 2:.5 2:2 4 4 5 7 7 5 4 2 0 0 2 4 2:1.5 0:.5 0:2",
    ),
    (
        "Frère Jacques",
        "Traditional",
        65,
        "0 2 4 0 0 2 4 0 4 5 7:2 4 5 7:2 7:.5 9:.5 7:.5 5:.5 4 0 7:.5 9:.5 7:.5 5:.5 4 0 0 -5 0:2 0 -5 0:2",
    ),
    (
        "Greensleeves",
        "Traditional",
        57,
        "0:.5 3 5:.5 7:.75 8:.25 7:.5 5 2:.5 -2:.75 0:.25 2:.5 3 0:.5 0:.75 -1:.25 0:.5 2 -1:.5 -5 0:.5 3"
        " 5:.5 7:.75 8:.25 7:.5 5 2:.5 -2:.75 0:.25 2:.5 3:.75 2:.25 0:.5 -1:.75 -3:.25 -1:.5 0:3",
    ),
]
_RATE = 22_050
_BEAT_SECONDS = 0.5


def demo_folder() -> Path:
    return platformdirs.user_cache_path("humlens") / "demo"


def write_demo(folder: Path) -> Path:
    """Fill a folder with the collection, unless that has been done."""
    done = folder / ".complete"
    if done.exists():
        return folder
    for part in ("Pictures", "Music"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    pictures = [Image.open(str(files("skimage.data") / name)).convert("RGB") for name in _SAMPLES.split()]
    pictures += [_boat("#c8201c"), _boat("#f2c500")]
    for number, picture in enumerate(pictures, 1):  # names that say nothing, so that only looking finds them
        picture.save(folder / "Pictures" / f"IMG_{number:04}.jpg", quality=92)
    for track, (title, artist, tonic, notes) in enumerate(_TUNES, 1):
        path = folder / "Music" / f"{track:02} {title}.wav"
        write_samples(path, _RATE, _played(tonic, notes))
        tags = mediafile.MediaFile(path)
        tags.update({"title": title, "artist": artist, "album": "Old Tunes", "track": track})
        tags.save()
    done.touch()
    return folder


def _boat(colour: str) -> Image.Image:
    depth = np.linspace(0, 1, 600)[:, None, None]
    sky, sea = (110, 170, 235) + depth * (110, 65, 15), (50, 120, 175) - depth * (35, 60, 60)
    image = Image.fromarray(np.vstack([sky, sea]).repeat(1600, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    for x, y in np.random.default_rng(0).uniform((0, 620), (1600, 1200), (160, 2)):
        draw.arc((x, y, x + 70, y + 18), 20, 160, "#cfe4f5", 3)
    draw.polygon([(380, 690), (1260, 660), (1110, 870), (470, 870)], colour)
    draw.line([(380, 690), (1260, 660)], "white", 14)
    draw.line([(810, 680), (810, 130)], "#5a3c22", 14)
    draw.polygon([(795, 150), (795, 630), (470, 630)], "white")
    draw.polygon([(828, 200), (828, 620), (1150, 620)], "#f4efe4")
    return image.reduce(2)


def _played(tonic: int, notes: str) -> Iterator[np.ndarray]:
    """The samples of each note, in a reedy tone."""
    for note in notes.split():
        step, _, beats = note.partition(":")
        time = np.arange(round(float(beats or 1) * _BEAT_SECONDS * _RATE)) / _RATE
        phase = 2 * np.pi * midi_to_hz(tonic + float(step)) * time
        envelope = np.minimum(1, np.minimum(time / 0.02, time[::-1] / 0.06)) * np.exp(-time / 1.5)
        yield 0.366 * envelope * sum(np.sin(harmonic * phase) / harmonic**1.5 for harmonic in range(1, 8))
