"""Records what a release promises: its public names, and the answers that it gives about one library.

Run it once for a release, with that release's code: `PYTHONPATH=RELEASE/src:tests python -m released.record N`.
It adds a household's use to the small library of that format, and writes `household-N.tar.xz` and `promises-N.json.gz`.
"""

import gzip
import inspect
import io
import json
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing, redirect_stdout
from importlib import import_module
from pathlib import Path

import click
from fastapi.testclient import TestClient

from humlens import Library
from humlens.cli import cli, run
from humlens.ontology.positions import Position
from humlens.web.app import create_app
from humlens.web.guard import Site

FOLDER = Path(__file__).parent
MODULES = ("vision", "vision.mpeg7", "vision.scenes", "music", "music.tonality", "learn", "audit", "errors")
QUERIES = (
    *(
        "",
        "tag:animal",
        "who:ann",
        "tag:belgium",
        "event:wedding",
        "where:ghent",
        "near:ghent",
        "rating:4..",
        "in:pets",
    ),
    *("in:favourites", "in:mix", "key:F#m", "key:~11A", "key:none", "sort:key", "sort:-name", "is:kept", "is:offline"),
    *("folder:trips", "scene:sky", "suggested:sunset", "concept:evenings", "kind:text harbour", "artist:nobody"),
)
LISTS = (
    "session users groups tokens links shares collections saved-concepts history forgotten people properties rules "
    "statements facets keys folders music/albums music/artists kept duplicates language "
    "completions?text=tag: annotations/kinds"
)
PARTS = (
    "",
    "?original=true",
    "/annotations",
    "/suggestions",
    "/key",
    "/melody",
    "/scene",
    "/audience",
    "/why?q=who:ann",
)
COMMANDS = ("find", "people", "history", "shares", "statements", "collection list", "concept list", "forget --list")
SPARQL = "SELECT ?s ?p ?o { VALUES ?p { hl:keyword hl:depicts hl:key hl:chosenKey hl:summary hl:grantee } ?s ?p ?o }"


def unpack(archive, folder):
    with tarfile.open(FOLDER / archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


def client_of(library):
    return TestClient(create_app(library, None, Site()), "http://localhost")


def names(library):
    """Each verb with its options, each method and function with its parameters, and each route with its own."""
    found, contexts = {}, [click.Context(cli, info_name="humlens")]
    for context in contexts:
        command = context.command
        found[context.command_path] = [name for each in command.params for name in each.opts if name.startswith("-")]
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            contexts.append(click.Context(command.get_command(context, name), context, name))
    for name, method in inspect.getmembers(Library, inspect.isfunction):
        if not name.startswith("_") or name == "__init__":
            found[f"Library.{name}"] = list(inspect.signature(method).parameters)
    for path in MODULES:
        module = import_module(f"humlens.{path}")
        for name in getattr(module, "__all__", [name for name in vars(module) if name.endswith("Error")]):
            thing = getattr(module, name)
            found[f"{path}.{name}"] = list(inspect.signature(thing).parameters) if inspect.isfunction(thing) else []
    for path, methods in client_of(library).get("/openapi.json").json()["paths"].items():
        for method, about in methods.items():
            found[f"{method.upper()} {path}"] = [each["name"] for each in about.get("parameters", [])]
    return found


def answers(library, secrets):
    """What the owner, another user and a guest are told, by what they asked."""
    client, found = client_of(library), {}
    ids = [hit.id for hit in library.find("sort:name")]
    paths = [f"/api/{name}" for name in LISTS.split()]
    paths += [
        f"/api/search?q={query} sort:name".replace("#", "%23").replace("in:mix sort:name", "in:mix")
        for query in QUERIES
    ]
    paths += [f"/api/documents/{id}{part}" for id in ids for part in PARTS]
    for user in ("owner", "ann"):
        client.headers["Authorization"] = f"Bearer {secrets[user]}"
        for path in paths:
            answer = client.get(path)
            found[f"{user} {path}"] = answer.json() if answer.is_success else answer.status_code
        inferred = client.get("/api/statements?inferred=true").json()  # which come in no fixed order
        found[f"{user} inferred"] = sorted([each["subject"], each["property"], each["value"]] for each in inferred)
        rows = client.get("/sparql", params={"query": SPARQL}).json()["results"]["bindings"]
        found[f"{user} SPARQL"] = sorted([row[name]["value"] for name in "spo"] for row in rows)
    found["guest"] = client.get(f"{secrets['link']}/documents").json()
    for command in COMMANDS:
        with redirect_stdout(io.StringIO()) as printed:
            assert run(["--library", str(library.folder), *command.split(), "--json"]) == 0
        found[command] = json.loads(printed.getvalue())
    return json.loads(json.dumps(found).replace(str(library.folder.resolve()), "LIBRARY"))


def use(library):
    """What the small library lacks: secrets that are known, hides, and a history with more in it."""
    sunset, shapes, song, tune = (library.find(f"name:{name}")[0].id for name in ("sunset", "shapes", "song", "tune"))
    library.annotate(sunset, "event", "Wedding/Ann and Bob")
    library.annotate(sunset, "person", "ANN", role="bride", event="Ann and Bob", position=Position(point=(5, 5)))
    library.tag(sunset, "People/Bob", context="who")
    library.annotate(shapes, "thumbnail", sunset)
    library.state(shapes, "rdfs:comment", "Seen from the bridge")
    for caption in ("First", "Second"):
        library.annotate(shapes, "caption", caption)
    library.set_key(tune, "none")
    library.collect("Mix", tune, song)
    library.share(sunset, to="ann", metadata="hide")
    with Library(library.folder, user="ann") as ann:
        ann.tag(shapes, "Dog", "hers")
        token = ann.token()
    library.tag([sunset, shapes], "Holiday/2024")
    return {"owner": library.token(), "ann": token, "link": library.link(collection="favourites", days=3650)}


def main(version):
    with tempfile.TemporaryDirectory() as name:
        folder = unpack(f"format-{version}.tar.xz", Path(name).resolve())
        with Library(folder) as library:
            secrets = use(library)
            promises = {"secrets": secrets, "names": names(library), "answers": answers(library, secrets)}
        with closing(sqlite3.connect(folder / "catalogue.sqlite", isolation_level=None)) as catalogue:
            catalogue.execute(
                "UPDATE sources SET root = CAST('/media/fixture/' || inside AS BLOB) WHERE inside NOT NULL"
            )
            catalogue.execute("VACUUM")
        with tarfile.open(FOLDER / f"household-{version}.tar.xz", "w:xz") as archive:
            for part in ("catalogue.sqlite", "kept", "uploads"):
                archive.add(folder / part, part, filter=lambda member: member.replace(uname="", gname="", deep=False))
    (FOLDER / f"promises-{version}.json.gz").write_bytes(gzip.compress(json.dumps(promises).encode(), mtime=0))


if __name__ == "__main__":
    main(int(sys.argv[1]))
