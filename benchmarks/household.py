"""What rights add to a search, and many clients at once during an index run.

    python benchmarks/household.py FOLDER [COUNT] [SECONDS]

The synthetic library is built in FOLDER, and reused if it is there.
"""

import itertools
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import synthetic
from PIL import Image

from humlens import Library

USERS = [f"user{number}" for number in range(20)]


def populate(folder: Path) -> None:
    """Twenty users own equal parts. The first gets to know all the rest, in over a hundred patterns of rights."""
    rng = random.Random(0)
    with Library(folder) as library:
        db = library.session.db
        for name in USERS:
            library.add_user(name)
        library.add_to_group("all", *USERS)
        library.add_to_group("half", *USERS[::2])
        with db.write():
            for index, user in enumerate(user for user in library.users() if user.name in USERS):
                source = db.insert("sources", owner=user.id, name="photos", root=f"/away/{user.name}".encode())
                db.run("UPDATE documents SET owner = ? WHERE n % 20 = ?", user.id, index)
                db.run("UPDATE locations SET source = ? WHERE document % 20 = ?", source, index)
    for name in USERS:
        with Library(folder, user=name) as user:
            ids = [hit.id for hit in user.find(limit=None) if hit.path != hit.name]
            user.share(folder="photos", to="half")
            user.share(*rng.sample(ids, len(ids) // 10), to="all", content="view", metadata="add")
            for other in rng.sample([other for other in USERS if other != name], 3):
                user.share(*rng.sample(ids, len(ids) // 50), to=other, metadata="change")


def overhead(alone: Library, sharing: Library) -> None:
    """The same documents and hits: with the rights cut out of every statement, and for a user who owns a twentieth."""
    run = alone.session.db.run
    alone.session.db.run = lambda sql, *values: run(re.sub(r"d\.permission_bits & \d+ != 0", "d.active", sql), *values)
    example = alone.find("name:img_", limit=1)[0].id
    searches = {
        "everything": {},
        "filters": {"query": "taken:2010..2012 name:12"},
        "sorted": {"query": "sort:-taken"},
        "words": {"query": "red boat"},
        "words and filter": {"query": "dog taken:2005..2015"},
        "example": {"like": example},
    }
    print(f"{'CPU ms':18}{'repeated':>26}{'after a tag':>26}")
    for title, search in searches.items():
        assert [hit.id for hit in alone.find(**search)] == [hit.id for hit in sharing.find(**search)]
        line = f"{title:18}"
        for after_a_change in (False, True):
            spent: dict[Library, list[float]] = {alone: [], sharing: []}
            for _, library in itertools.product(range(15), spent):
                if after_a_change:
                    with library.session.db.write():
                        pass  # as any annotation does, this empties the caches of counts and filters
                start = time.process_time()
                library.find(**search)
                spent[library].append(1000 * (time.process_time() - start))
            without, within = map(statistics.median, spent.values())
            line += f"{without:10.1f}{within:8.1f}{within / without - 1:+8.0%}"
        print(line)


def crowd(folder: Path, seconds: float) -> None:
    """Each user searches and tags over HTTP, while the server indexes new photos."""
    with tempfile.TemporaryDirectory() as photos, Library(folder) as library:
        rng = np.random.default_rng()
        for number in range(int(50 * seconds)):
            Image.fromarray(rng.integers(0, 256, (6, 8, 3), np.uint8)).resize((640, 480)).save(f"{photos}/{number}.jpg")
        tokens = [library.for_visitor(user).token() for user in library.users() if user.name in USERS]
        with library.session.db.write():  # the synthetic rows have no files, which an earlier scan would have found
            library.session.db.run("UPDATE locations SET present = 0")
        command = [sys.executable, "-m", "humlens", "--library", folder, "serve", photos, "--port=0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                url, end = server.stdout.readline().split()[-1].partition("/?")[0], time.monotonic() + seconds
                with ThreadPoolExecutor(len(tokens)) as pool:
                    results = list(pool.map(lambda token: _client(url, token, end), tokens))
                owner = {"Authorization": f"Bearer {library.token()}"}
                stage = httpx.get(f"{url}/api/indexing", headers=owner, timeout=120).json()["stage"]
            finally:
                server.terminate()
        answers, written = ([item for result in results for item in result[side]] for side in (0, 1))
        stored = set(library.session.db.column("SELECT path FROM tags JOIN terms ON terms.id = term"))
        median, slow = np.percentile([1000 * spent for _, spent in answers], [50, 99])
        print(f"{len(answers):,} requests in {seconds:.0f} s, by status {dict(Counter(code for code, _ in answers))}")
        print(f"median {median:.0f} ms, 99th percentile {slow:.0f} ms")
        print(f"{len(written):,} tags acknowledged, {len(set(written) - stored)} lost")
        print(f"{len(library.find(limit=None)):,} photos indexed meanwhile; the indexer's stage at the end: {stage}")


def _client(url: str, token: str, end: float) -> tuple[list[tuple[int, float]], list[str]]:
    answers, written, rng = [], [], random.Random(token)
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120) as client:
        own = [hit["id"] for hit in client.get("/api/search?q=source:photos").json()]
        while time.monotonic() < end:
            year, tag = rng.randrange(2002, 2023), f"tag {rng.getrandbits(64):x}"
            search = rng.choice([{"q": f"taken:{year}"}, {"q": "red boat"}, {"like": rng.choice(own)}, {}])
            found = client.get("/api/search", params=search)
            tagged = client.post(f"/api/documents/{rng.choice(own)}/tags", json={"names": [tag]})
            answers += [(answer.status_code, answer.elapsed.total_seconds()) for answer in (found, tagged)]
            written += [tag] if tagged.is_success else []
    return answers, written


def main(folder: str, count: str = "100000", seconds: str = "60") -> None:
    alone, household = Path(folder, "alone"), Path(folder, "household")
    if not household.exists():
        synthetic.build(alone, int(count))
        shutil.copytree(alone, household)
        populate(household)
    with Library(alone) as owner, Library(household, user=USERS[0]) as user:
        overhead(owner, user)
    if float(seconds):
        with tempfile.TemporaryDirectory(dir=folder) as copy:
            crowd(shutil.copytree(household, Path(copy, "library")), float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
