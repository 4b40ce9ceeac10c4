"""Makes the library that all later releases must open: `PYTHONPATH=tests python -m released.make_fixture`.

It writes the archive for today's format, from generated media, and needs the model. Once a format has been released,
its archive is never made again.
"""

import os
import sqlite3
import tarfile
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import bag, photo, recording, xmp
from PIL import Image, ImageDraw
from released.archives import FOLDER
from singing import compose, midi, sing

from humlens import HumlensError, Library
from humlens.catalogue.format import FILE_NAME, FORMAT_VERSION
from humlens.devices.local import Folder
from humlens.ontology.positions import Position

PASSWORD = "not a secret at all"
TUNE = compose(0, 24)
SIZE = (96, 64)


def landscape(path, **options):
    """A sunset over water, in which the model sees something."""
    image = Image.fromarray(
        np.linspace([40, 70, 170], [255, 140, 30], SIZE[1])[:, None].repeat(SIZE[0], 1).astype("u1")
    )
    draw = ImageDraw.Draw(image)
    draw.ellipse([38, 32, 58, 52], (255, 230, 120))
    draw.rectangle([0, 44, *SIZE], (15, 35, 80))
    image.save(path, **options)
    return path


def fill(library, base):
    disk, drive = base / "disk", base / "drive"
    shapes = photo(disk / "Trips" / "shapes é.jpg", 1, SIZE)
    said = xmp(bag("dc:subject", "old", "kept"), 'exif:GPSLatitude="51,3N" exif:GPSLongitude="3,43E"')
    sunset = landscape(disk / "sunset.jpg", xmp=said)
    song = recording(disk / "song.mp3", sing(TUNE, rate=48000), title="Song", artist="Nobody", album="Tests")
    midi(disk / "tune.mid", compose(1, 24))
    (disk / "sunset.jpg.xmp").write_bytes(xmp(attributes='xmp:Rating="4"'))
    (disk / "notes.txt").write_text("The harbour at dusk.")
    (disk / "broken.jpg").write_text("not a picture")
    (lost := disk / "forgotten.txt").write_text("Never mind.")
    drive.mkdir()
    library.add(disk, drive, jobs=1)

    library.untag(sunset, "old")
    library.tag(sunset, "sun", region=(38, 32, 20, 12))
    library.tag(shapes, "dog", "Places/Belgium")
    library.annotate(shapes, "person", "Ann", position=Position(box=(10, 10, 30, 30)))
    library.annotate(shapes, "comment", "Taken back")
    library.undo()
    library.relate("Ann", "isMother", "Bob")
    library.add_concept("labradoodle", "dog")
    library.add_rule("hl:isParent(?p, ?a) ^ hl:isParent(?p, ?b) ^ (?a != ?b) -> hl:isSibling(?a, ?b)")
    library.set_key(song, "F# minor")
    library.collect("favourites", sunset, shapes)
    library.save_search("Pets", "tag:animal")
    library.save_concept("evenings", yes=[sunset], no=[shapes, photo(base / "outside.png", 2, (16, 16))], by="colour")
    library.keep(sunset)
    library.forget(lost)
    with patch.object(Folder, "store", side_effect=OSError("unplugged")), suppress(HumlensError):
        library.move(shapes, "drive")

    library.add_user("ann", PASSWORD)
    library.add_to_group("family", "ann")
    library.share(to="family", collection="favourites")
    library.share(to="ann", folder=disk / "Trips", metadata="add")
    library.share(song, to="ann", content="hide", metadata="see")
    library.token(name="script")
    library.link(sunset, days=3650)
    library.sign_in("nobody", "wrong")
    with Library(library.folder, user="ann") as ann:
        ann.upload(photo(base / "phone.jpg", 3, SIZE))
        ann.use_scenes(library.learn_scenes("sun"))


def main():
    with tempfile.TemporaryDirectory() as name:
        base = Path(name).resolve()
        with Library(base / "library") as library:
            fill(library, base)
        with closing(sqlite3.connect(library.folder / FILE_NAME, isolation_level=None)) as catalogue:
            # As if the disks had been elsewhere and were unplugged, so that nothing tells of this machine.
            moved = "CAST(replace(CAST(root AS TEXT), ?, '/media/fixture') AS BLOB)"
            catalogue.execute(f"UPDATE sources SET volume = NULL, root = {moved}", [str(base)])
            catalogue.execute("VACUUM")
        files = [path for path in sorted(library.folder.rglob("*")) if path.is_file() and path.suffix != ".lock"]
        assert not any(os.fsencode(base) in path.read_bytes() for path in files)
        with tarfile.open(FOLDER / f"format-{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
            for path in files:
                archive.add(path, path.relative_to(library.folder), filter=_anonymous)


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    main()
