"""The page on many photos: the time to its first screen of thumbnails, and its memory and frames while scrolling.

python benchmarks/page.py FOLDER COUNT

The synthetic library is built in FOLDER, and reused if it is there. It needs Playwright, and Chromium on the PATH.
"""

import multiprocessing
import shutil
import statistics
import sys
import time
from pathlib import Path

import synthetic
from PIL import Image
from playwright.sync_api import sync_playwright

from humlens import Library
from humlens.demo import write_demo
from humlens.media.pictures import to_jpeg
from humlens.services.indexer import Indexer
from humlens.web.app import STATIC
from humlens.web.server import Server

FULL_SIZE = 2000  # the rest get tiny thumbnails, or the library would take gigabytes
SCREEN_IS_FULL = """() => {
  const above = (img) => img.getBoundingClientRect().top < innerHeight;
  const seen = [...document.querySelectorAll(".hits img")].filter(above);
  return seen.length > 8 && seen.every((img) => img.naturalWidth) && performance.now();
}"""
FRAMES = """async () => {
  const times = [];
  while (times.length < 300) times.push(await new Promise(requestAnimationFrame)), scrollBy(0, 40);
  return times.slice(1).map((time, i) => time - times[i]);
}"""


def build(folder: Path, count: int) -> None:
    """The demo, and `count` rows with dates over 22 years, a third of them upright, and a thumbnail each."""
    with Library(folder) as library:
        demo = write_demo(folder.with_name(folder.name + " demo"))
        library.add(demo, quick=True)
        db, first = library.session.db, synthetic.multiply(library.session.db, "photo", count)
        pictures = [Image.open(path) for path in sorted(demo.rglob("*.jpg"))]
        large, small = ([to_jpeg(picture.resize(size)) for picture in pictures] for size in ((512, 384), (32, 24)))
        rows = db.column("SELECT n FROM documents WHERE n >= ? ORDER BY captured DESC", first)
        with db.write():
            for rank, number in enumerate(rows):
                jpegs = large if rank < FULL_SIZE else small
                db.insert("thumbnails", document=number, jpeg=jpegs[number % len(jpegs)])
            db.run(
                "UPDATE descriptions SET embedded = json_set(embedded, '$.width', iif(document % 3, 4000, 2250), "
                "'$.height', 3000) WHERE document >= ?",
                first,
            )


def main(folder: str, count: str) -> None:
    if not Path(folder).exists():
        build(Path(folder), int(count))
    print(f"the page's files: {sum(path.stat().st_size for path in STATIC.rglob('*.*')) / 1000:.0f} kB")
    spawning = multiprocessing.get_context("spawn")
    addresses = spawning.Queue()
    spawning.Process(target=serve, args=(folder, addresses), daemon=True).start()
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        measure(playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags), addresses.get())


def serve(folder: str, addresses) -> None:
    """With indexing paused, since a scan would find that the rows have no files."""
    library = Library(folder)
    indexer = Indexer(library.session, quick=True)
    indexer.pause(True)
    server = Server(library, indexer)
    server.run(started=lambda: addresses.put(f"{server.url}/?token={library.token()}"))


def measure(browser, address: str) -> None:
    def visit():
        page = browser.new_page(viewport={"width": 1280, "height": 800})  # with an empty cache
        page.goto(address, wait_until="commit")
        return page, page.wait_for_function(SCREEN_IS_FULL).json_value()

    times = []
    for _ in range(6):
        page, milliseconds = visit()
        times.append(milliseconds)
        page.close()
    print(f"first screen: {times[0]:.0f} ms on a fresh server, then {statistics.median(times[1:]):.0f} ms")

    page, _ = visit()
    gaps = sorted(page.evaluate(FRAMES))
    print(f"scrolling 2,400 px a second: median frame {gaps[150]:.1f} ms, 95th percentile {gaps[284]:.1f} ms")
    tools, jumps = page.context.new_cdp_session(page), []
    for stop in range(1, 101):
        began = time.perf_counter()
        page.evaluate(f"scrollTo(0, {stop / 101} * document.documentElement.scrollHeight)")
        page.evaluate("new Promise(requestAnimationFrame)")
        page.wait_for_function(SCREEN_IS_FULL)
        jumps.append(time.perf_counter() - began)
        if stop in (10, 50, 100):
            tools.send("HeapProfiler.collectGarbage")
            heap, nodes = tools.send("Runtime.getHeapUsage")["usedSize"], tools.send("Memory.getDOMCounters")["nodes"]
            print(f"after {stop:3} stops through the years: heap {heap / 1e6:.1f} MB, {nodes} DOM nodes")
    print(f"a jump to a full screen: {1000 * statistics.median(jumps):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
