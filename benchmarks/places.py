"""The map of the world on many positions: the server's answers, and the page's frames while the map is moved.

python benchmarks/places.py FOLDER COUNT

The synthetic library is built in FOLDER, and reused if it is there. It needs Playwright, and Chromium on the PATH.
"""

import json
import multiprocessing
import random
import shutil
import statistics
import sys
import time
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path

import synthetic
from measure import seconds
from PIL import Image
from playwright.sync_api import sync_playwright

from humlens import Library
from humlens.catalogue.geography.positions import largest_towns
from humlens.catalogue.geography.sphere import Area
from humlens.demo import write_demo
from humlens.media.pictures import to_jpeg
from humlens.services.indexer import Indexer
from humlens.web.server import Server

HOME = (51.05, 3.72)
AREAS = {"the world": "-90,-180,90,180", "Europe": "35,-12,62,30", "home": "50.9,3.5,51.2,3.95"}
FRAMES = """async () => {
  const [surface, times] = [document.querySelector(".atlas .surface"), []];
  const { left, top } = surface.getBoundingClientRect();
  while (times.length < 300) {
    times.push(await new Promise(requestAnimationFrame));
    const deltaY = 8 * Math.sin(times.length / 24);
    surface.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX: left + times.length, clientY: top + 300 }));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}"""


def life(count: int):
    """Positions and times over twenty years: at home, and for one week in eight near one of Europe's or any towns."""
    rng = random.Random(0)
    towns = [*largest_towns(Area(35, -12, 62, 30), 300), *largest_towns(Area(), 150)]
    for week in range(1040):
        centre = rng.choice(towns)[1:] if week % 8 == 0 else HOME
        for _ in range(-(-count * (7 if week % 8 == 0 else 1) // (130 * 14))):
            moment = datetime(2005, 1, 1) + timedelta(weeks=week + rng.random())
            yield json.dumps([round(rng.gauss(degrees, 0.1), 5) for degrees in centre]), f"{moment:%Y-%m-%dT%H:%M:%S}"


def build(folder: Path, count: int) -> None:
    with Library(folder) as library:
        demo = write_demo(folder.with_name(folder.name + " demo"))
        library.add(demo, quick=True)
        jpegs = [to_jpeg(Image.open(path).resize((32, 24))) for path in sorted(demo.rglob("*.jpg"))]
        with (db := library.session.db).write():
            first = synthetic.multiply(db, "photo", count)
            for number, (position, moment) in enumerate(islice(life(count), count), first):
                db.insert("thumbnails", document=number, jpeg=jpegs[number % len(jpegs)])
                said = "json_set(embedded, '$.gps', json(?), '$.captured', ?)"
                db.run(f"UPDATE descriptions SET embedded = {said} WHERE document = ?", position, moment, number)


def answers(library: Library) -> None:
    cpu = partial(seconds, clock=time.process_time)
    print(f"clusters, the first time after an edit: {cpu(library.world_map, repeat=1):.3f} s")
    print(f"outlines, the first time: {cpu(partial(library.outlines, AREAS['home']), repeat=1):.3f} s")
    for name, area in AREAS.items():
        clusters, outlines = cpu(partial(library.world_map, area=area)), cpu(partial(library.outlines, area))
        print(f"{name}: clusters {clusters:.3f} s, outlines {outlines:.3f} s", end=", ")
        print(f"its photos {cpu(partial(library.find, f'area:{area}'), repeat=1):.3f} s")
    print(f"trips, the first time after an edit: {cpu(library.trips, repeat=1):.3f} s for {len(library.trips())}")
    print(f"this day: {cpu(library.on_this_day):.3f} s")


def serve(folder: str, addresses: multiprocessing.Queue) -> None:
    """With indexing paused, since a scan would find that the rows have no files."""
    library = Library(folder)
    indexer = Indexer(library.session, quick=True)
    indexer.pause(True)
    server = Server(library, indexer)
    addresses.put((server.url, library.token()))
    server.run()


def frames(folder: str) -> None:
    context = multiprocessing.get_context("spawn")
    addresses = context.Queue()
    server = context.Process(target=serve, args=(folder, addresses))
    server.start()
    try:
        url, token = addresses.get(timeout=120)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.request.get(f"{url}/?token={token}")
            for name, area in AREAS.items():
                page.goto(f"{url}/places?area={area}", wait_until="networkidle")
                spent = page.evaluate(FRAMES)
                slow = statistics.quantiles(spent, n=20)[-1]
                print(f"a frame over {name}: {statistics.median(spent):.1f} ms, 95th percentile {slow:.1f}")
    finally:
        server.terminate()


def main(folder: str, count: str) -> None:
    if not Path(folder).exists():
        build(Path(folder), int(count))
    with Library(folder) as library:
        answers(library)
    frames(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
