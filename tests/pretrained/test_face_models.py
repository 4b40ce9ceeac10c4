"""Getting the face models, from a stand-in for the hub on this machine."""

import hashlib
import json
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from harness import photo

from humlens import UnavailableError
from humlens.cli import cli
from humlens.pretrained import registry
from humlens.pretrained.registry import FACES

PUBLISHED = {
    "/opencv/face_detection_yunet": ("face_detection_yunet_2023mar.onnx", b"a detector"),
    "/opencv/face_recognition_sface": ("face_recognition_sface_2021dec.onnx", b"a recogniser"),
}
COMMIT = "1" * 40


def copy_both(detector, recogniser, folder):
    shutil.copyfile(detector, folder / "detector.onnx")
    shutil.copyfile(recogniser, folder / "recogniser.onnx")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        repository = "/".join(path.removeprefix("/api/models").split("/")[:3])
        name, content = self.server.files.get(repository, ("", None))
        digest = hashlib.sha256(content or b"").hexdigest()
        if "/tree/" in path:
            content = (
                content and json.dumps([{"type": "file", "path": name, "size": len(content), "oid": digest}]).encode()
            )
        elif path.startswith("/api/"):
            about = {"id": repository[1:], "sha": COMMIT, "siblings": [{"rfilename": name}, {"rfilename": "demo.py"}]}
            content = content and json.dumps(about).encode()
        elif path != f"{repository}/resolve/{COMMIT}/{name}":
            content = None
        self.send_response(200 if content else 404)
        for header, value in (("Content-Length", len(content or b"")), ("ETag", digest), ("X-Repo-Commit", COMMIT)):
            self.send_header(header, str(value))
        self.end_headers()
        if content and self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET

    def log_message(self, *details):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The files that it serves. The hub's real client asks it."""
    import huggingface_hub

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = dict(PUBLISHED)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        download = huggingface_hub.snapshot_download
        here = {"endpoint": f"http://127.0.0.1:{server.server_port}", "cache_dir": tmp_path / "hub", "token": False}
        monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *what, **how: download(*what, **how, **here))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HUMLENS_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HUMLENS_FACE_MODEL")
        yield server.files
        server.shutdown()


@pytest.fixture
def models():
    """The registry's entry, with the hashes of the stand-ins."""
    hashes = [hashlib.sha256(content).hexdigest() for _, content in PUBLISHED.values()]
    return replace(
        FACES, files=dict(zip(FACES.files, hashes, strict=True)), builder="pretrained.test_face_models:copy_both"
    )


def test_each_file_comes_from_its_repository_once(hub, models):
    assert not models.is_ready()
    folder = models.prepare()
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == [b"a detector", b"a recogniser"]
    hub.clear()
    assert models.is_ready() and models.prepare() == folder


def test_another_file_than_the_published_one_is_refused(hub):
    with pytest.raises(UnavailableError, match="is not the file of opencv/face_detection_yunet"):
        FACES.prepare()
    assert not FACES.is_ready()


def test_a_failed_download_says_what_to_do_and_is_tried_again(hub, models):
    del hub["/opencv/face_recognition_sface"]
    with pytest.raises(UnavailableError, match=r"humlens model FOLDER.*huggingface.co/opencv/face_recognition_sface"):
        models.prepare()
    hub |= PUBLISHED
    assert not models.is_ready() and models.prepare()


def test_the_verb_only_warns_and_takes_the_published_files_from_a_folder(hub, models, tmp_path, monkeypatch):
    hub.clear()
    monkeypatch.setattr(registry, "FACES", models)
    monkeypatch.setattr(registry, "MODELS", (models,))
    done = CliRunner().invoke(cli, ["model"])
    assert (done.exit_code, "Faces cannot be found yet" in done.output) == (0, True)
    for name, content in PUBLISHED.values():
        (tmp_path / name).write_bytes(content)
    assert "for faces is ready" in CliRunner().invoke(cli, ["model", str(tmp_path)]).output


def test_without_them_a_scan_does_all_else_and_says_what_is_missing(hub, no_model, library, media):
    hub.clear()
    photo(media / "a.jpg", 1)
    report = library.add(media, jobs=1)
    assert (report.added, report.failures) == (1, [])
    assert sum("Faces cannot be found yet" in note for note in report.notes) == 1
    status = library.face_status()
    assert (status.waiting, "Run 'humlens model'" in status.missing) == (1, True)
    with pytest.raises(UnavailableError, match="models that find faces are missing"):
        library.find(like=media / "a.jpg", by="face")
    library.use_faces(False)
    assert not any("Faces" in note for note in library.analyse(jobs=1).notes)
