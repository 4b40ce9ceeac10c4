"""The operations that faults are tried on, as steps that are acknowledged one by one, and what must hold after any."""

import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import bag, photo, xmp
from lxml import etree
from released.archives import RELEASED, contents, unpack

from humlens import Library
from humlens.errors import UnavailableError

OPENINGS = ("creation", "migration")


@dataclass(frozen=True)
class Step:
    """`effects` says of each thing that the step does whether it is so. If `atomic`, they never differ."""

    run: Callable
    effects: Callable
    atomic: bool = True


def keywords(sidecar):
    """Raises unless the sidecar is whole."""
    return set(etree.parse(sidecar).xpath("//*[local-name() = 'subject']//*[local-name() = 'li']/text()"))


class Household:
    """A library with two sources, in a folder that `reset` puts back as it was."""

    def __init__(self, base: Path):
        self.root, self._saved = base / "now", base / "saved"
        self.folder, self.disk, self.drive, self.new = (self.root / n for n in ("library", "disk", "drive", "new"))
        for seed, name in enumerate("abcd"):
            photo(self.disk / f"{name}.jpg", seed, (96, 64))
        for name in "ac":
            (self.disk / f"{name}.jpg.xmp").write_bytes(xmp(bag("dc:subject", "theirs")))
        self.drive.mkdir()
        with Library(self.folder) as library:
            library.add(self.disk, self.drive, quick=True)
            self.ids = {hit.name[0]: hit.id for hit in library.find()}
            library.tag(list(self.ids.values()), "ours")
        self.originals = {name: (self.disk / f"{name}.jpg").read_bytes() for name in self.ids}
        for seed, path in enumerate([self.new / "e.jpg", self.new / "f.jpg", self.disk / "g.jpg"], 10):
            photo(path, seed, (96, 64), xmp=xmp(bag("dc:subject", "fresh")))
        shutil.copytree(self.root, self._saved)
        self.operations = {
            "add": [self._add(self.new, "e", "f"), self._add(self.disk, "g")],
            "tag": [self._tag("ab", "dog", "Places/Ghent"), self._tag("bcd", "holiday")],
            "import": [self._import("ab", "Ann"), self._import("cd", "Bob")],
            "move": [self._move("c"), self._move("d")],
            "xmp write": [self._write("a"), self._write("b")],
            "creation": [
                Step(lambda library: library.add_to_group("family", "owner"), lambda library: [bool(library.groups())])
            ],
            "migration": [self._migration()],
        }

    def reset(self, operation):
        """Creation starts without a library, and migration with one of the oldest format."""
        shutil.rmtree(self.root)
        shutil.copytree(self._saved, self.root)
        self.operation = operation
        if operation in OPENINGS:
            shutil.rmtree(self.folder)
        if operation == "migration":
            unpack(RELEASED[0], self.folder)

    def _migration(self):
        """Opening the library is all there is to do. It must end as it does when nothing disturbs it."""
        self.reset("migration")
        with Library(self.folder) as library:
            whole = contents(library)

        def effects(library):
            assert contents(library) == whole
            return [True]

        return Step(lambda library: None, effects)

    def _have(self, library, names, query):
        found = {hit.id for hit in library.find(query)}
        return [self.ids[name] in found for name in names]

    def _add(self, folder, *names):
        def run(library):
            if failures := library.add(folder, quick=True).failures:
                raise UnavailableError(str(failures))

        def effects(library):
            found = [hit.name for hit in library.find("tag:fresh") if library.thumbnail(hit.id)]
            assert len(found) == len(set(found))
            return [f"{name}.jpg" in found for name in names]

        return Step(run, effects, atomic=False)

    def _tag(self, names, *tags):
        return Step(
            lambda library: library.tag([self.ids[name] for name in names], *tags),
            lambda library: [has for tag in tags for has in self._have(library, names, f"tag:{tag}")],
        )

    def _import(self, names, word):
        text = f'my:{word} a skos:Concept; skos:prefLabel "{word}"; skos:broader hl:Dog .\n' + "".join(
            f'<urn:humlens:document:{self.ids[name]}> dc:title "{word}"; dc:subject "{word}" .\n' for name in names
        )
        return Step(
            lambda library: library.import_(io.BytesIO(text.encode())),
            lambda library: [
                *self._have(library, names, f"tag:{word}"),
                *(library.show(self.ids[name]).get("title") == word for name in names),
                library.session.db.value("SELECT count(*) FROM statements WHERE instr(subject, ?)", word) == 3,
            ],
        )

    def _move(self, name):
        return Step(
            lambda library: library.move(self.ids[name], "drive"),
            lambda library: [
                [place["source"] for place in library.show(self.ids[name])["locations"]] == ["drive"],
                not list(self.disk.glob(f"{name}.*")),
            ],
            atomic=False,
        )

    def _write(self, name):
        def run(library):
            report = library.write_xmp(f"name:{name}.jpg")
            if left := report.pending + report.failures:
                raise UnavailableError(str(left))

        sidecar = self.disk / f"{name}.jpg.xmp"
        return Step(run, lambda library: [sidecar.exists() and "ours" in keywords(sidecar)])

    def verify(self, steps, acknowledged):
        """The library opens, passes `check` and holds what was acknowledged, and no file has come to harm."""
        with Library(self.folder) as library:
            assert library.check(hashes=True, rebuild=False).problems == []
            for step in steps:
                effects = step.effects(library)
                assert all(effects) or step not in acknowledged, f"an acknowledged change is lost: {effects}"
                assert len(set(effects)) == 1 or not step.atomic, "half of a change was stored"
            for name, id in () if self.operation in OPENINGS else self.ids.items():
                shown = library.show(id)
                assert ("ours", "user") in [(tag["name"], tag["origin"]) for tag in shown["tags"]]
                known = [Path(place["path"]) for place in shown["locations"]]
                good = [path for path in known if path.exists() and path.read_bytes() == self.originals[name]]
                assert good, "the catalogue knows no good copy"
                if name in "ac":
                    assert any(
                        "theirs" in keywords(file) for path in good for file in path.parent.glob(f"{name}.*.xmp")
                    )
            assert all(keywords(sidecar) for sidecar in self.root.glob("d*/*.xmp"))
            assert self.operation == "migration" or library.check().problems == []

    def finish(self, steps):
        """Doing it again completes it, and leaves nothing lying in the user's folders."""
        with Library(self.folder) as library:
            for step in steps:
                step.run(library)
                assert all(step.effects(library))
            assert library.scan(quick=True).failures == []
            assert self.operation in OPENINGS or all(self._have(library, self.ids, "tag:ours is:online"))
        assert [*self.disk.glob(".*"), *self.drive.glob(".*"), *self.folder.glob("*.part")] == []
