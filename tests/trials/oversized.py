"""Gives the product input past each of its limits, under caps on memory and work, and prints the refusals.

Work is counted in function calls, which no machine makes faster or slower. The cap on memory stays with a process, so
this is a program of its own. Large files are sparse, and take no room.
"""

import cProfile
import http.client
import io
import json
import os
import resource
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
from harness import photo, serving
from singing import midi
from travels import tile_server

from humlens import HumlensError, Library, limits
from humlens.audit.features import Feature, feature_from
from humlens.media.midi_sound import write_wav
from humlens.media.photo_metadata import sidecar_tags
from humlens.media.readers import read
from humlens.music.tonality.key_tree import KeyTree
from humlens.music.tonality.labels import labelled_clips
from humlens.ontology.positions import Position
from humlens.vision.scenes.masks import read_classes

MEMORY_BYTES = 1 << 30
CALLS = 1_500_000
UNBOUNDED = {"INFERRED_STATEMENTS"}  # it is only known to be too much when the limit is reached


def sparse(name, size, start=b""):
    Path(name).write_bytes(start)
    os.truncate(name, size)
    return Path(name)


def silence(seconds, rate):
    size = seconds * rate
    header = struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + size, b"WAVEfmt ", 16, 1, 1, rate, rate, 1, 8, b"data", size)
    return sparse("long.wav", len(header) + size, header)


def huge_picture():
    data = photo(Path("huge.png"), 0, (8, 8)).read_bytes()
    header = b"IHDR" + struct.pack(">II", 20_000, limits.PIXELS // 20_000 + 1) + data[24:29]
    Path("huge.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    return Path("huge.png")


def announce(library, path, size):
    """Only the headers are sent, so an answer proves that the body was not waited for."""
    with serving(library) as client:
        connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
        headers = {"Authorization": client.headers["Authorization"], "Content-Length": str(size)}
        connection.request("POST", path, headers=headers)
        answer = connection.getresponse()
        detail = json.load(answer)["detail"]
        connection.close()
    if answer.status == 413:
        raise HumlensError(detail)


def huge_tile(library):
    with tile_server(b"\x89PNG".ljust(2 * limits.TILE_BYTES)) as (address, _):
        library.use_tile_server(address)
        library.tile(0, 0, 0)


def cases(library, picture):
    def take(text):
        return library.import_(io.BytesIO(text.encode()))

    def many(pattern, count, between=" "):
        return between.join(pattern.format(number) for number in range(count))

    def runaway():
        library.add_rule("hl:Dog(?a) ^ hl:Dog(?b) -> my:smells(?a, ?b)")
        take(many("my:dog{} a hl:Dog .", int(1.1 * limits.INFERRED_STATEMENTS**0.5)))

    take("my:smells a owl:ObjectProperty .")
    spline = Position(splines=[[1] * (limits.SPLINE_NUMBERS + 6)])
    wide = np.zeros(limits.AUDITED_ELEMENTS + 1)
    long_note = np.array([[0, limits.RENDERED_SECONDS + 1, 60]])
    return {
        "PIXELS": lambda: library.find(like=huge_picture()),
        "DURATION_SECONDS": lambda: read(silence(limits.DURATION_SECONDS + 1, 4000)),
        "MIDI_BYTES": lambda: library.find(hum=sparse("a.mid", 2 << 30, b"MThd")),
        "RENDERED_SECONDS": lambda: write_wav(midi(Path("b.mid"), long_note), Path("b.wav")),
        "HUM_SECONDS": lambda: library.find(hum=silence(10 * limits.HUM_SECONDS, 16000)),
        "TYPED_NOTES": lambda: library.find(hum="C " * (limits.TYPED_NOTES + 1)),
        "TRACK_BYTES": lambda: library.geotag(picture, sparse("a.gpx", 2 << 30)),
        "SIDECAR_BYTES": lambda: sidecar_tags(sparse("a.xmp", limits.SIDECAR_BYTES + 1)),
        "TILE_BYTES": lambda: huge_tile(library),
        "REQUEST_BYTES": lambda: announce(library, "/api/session", limits.REQUEST_BYTES + 1),
        "UPLOAD_BYTES": lambda: announce(library, "/api/search", limits.UPLOAD_BYTES + 1),
        "STORED_UPLOAD_BYTES": lambda: announce(library, "/api/uploads?name=a.jpg", limits.STORED_UPLOAD_BYTES + 1),
        "QUERY_CHARACTERS": lambda: library.find("a" * (limits.QUERY_CHARACTERS + 1)),
        "QUERY_TERMS": lambda: library.find(many("tag:{}", limits.QUERY_TERMS + 1)),
        "QUERY_DEPTH": lambda: library.find("^" * (limits.QUERY_DEPTH + 1) + "a"),
        "NAME_CHARACTERS": lambda: library.tag(picture, "a" * (limits.NAME_CHARACTERS + 1)),
        "JUDGEMENTS": lambda: library.find(yes=[picture] * (limits.JUDGEMENTS + 1)),
        "ICONS": lambda: library.find(icons=["blue@top"] * (limits.ICONS + 1)),
        "AUDITED_ELEMENTS": lambda: Feature("wide", lambda picture: wide).of(np.zeros((8, 8, 3)), "a.png"),
        "TABLE_BYTES": lambda: feature_from(sparse("a.csv", limits.TABLE_BYTES + 1), ["a.png"]),
        "COMMENT_CHARACTERS": lambda: library.annotate(picture, "comment", "a" * (limits.COMMENT_CHARACTERS + 1)),
        "SPLINE_NUMBERS": lambda: library.annotate(picture, "tag", "a", position=spline),
        "TEXT_BYTES": lambda: read(sparse("a.txt", limits.TEXT_BYTES + 1)),
        "IMPORT_BYTES": lambda: library.import_(sparse("a.ttl", limits.IMPORT_BYTES + 1)),
        "RULE_ATOMS": lambda: library.add_rule(many("hl:Dog(?a{})", limits.RULE_ATOMS + 1, " ^ ") + " -> hl:Cat(?a0)"),
        "SPARQL_CHARACTERS": lambda: library.sparql("ASK {}" + " " * limits.SPARQL_CHARACTERS),
        "different members": lambda: take(f"[] a owl:AllDifferent; owl:members ({many('my:a{}', 20_000)}) ."),
        "days of a link": lambda: library.link(picture, days=3651),
        "key labels": lambda: labelled_clips(sparse("keys.csv", 2 << 30)),
        "key tree": lambda: KeyTree.load(sparse("tree.json", 2 << 30)),
        "scene rules": lambda: library.use_scenes(rules=sparse("rules.ttl", 2 << 30)),
        "scene model": lambda: library.use_scenes(sparse("model", 2 << 30)),
        "scene classes": lambda: read_classes(sparse("classes.txt", 2 << 30)),
        "INFERRED_STATEMENTS": runaway,
    }


def cap(kind, value):
    resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))


def refusal(case):
    try:
        case()
    except HumlensError as error:
        return str(error)
    return ""


def main():
    picture = photo(Path("media", "a.png").absolute(), 0)
    with Library("library") as library:
        library.add("media", quick=True, jobs=1)
        with serving(library):  # loading the server is not part of any refusal
            cap(resource.RLIMIT_DATA, MEMORY_BYTES)
        refusals = {}
        for name, case in cases(library, picture).items():
            print(name, file=sys.stderr)
            refusals[name] = refusal(case)  # which also loads the modules that the case needs
            if name not in UNBOUNDED:
                with cProfile.Profile() as profile:
                    refusal(case)
                calls = sum(entry.callcount for entry in profile.getstats())
                assert calls < CALLS, f"{name} was refused only after {calls:,} calls"
        assert library.annotations(picture) == []
    print(json.dumps(refusals))


if __name__ == "__main__":
    main()
