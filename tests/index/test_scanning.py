"""Odd names, junk, broken files, and runs that die."""

import os
import signal
import subprocess
import sys
import time
import unicodedata

import faulty
import pytest
from harness import names, photo, recording

from humlens import Library, analysers
from humlens.errors import HumlensError
from humlens.index import jobs


def test_odd_names_junk_and_links(library, media, tmp_path):
    wanted = [os.fsdecode(b"caf\xe9.jpg"), unicodedata.normalize("NFD", "Été.JPG"), "new\nline.png", "-dash.jpg"]
    junk = ["@eaDir/a.jpg", "._a.jpg", ".thumbnails/a.png", "#snapshot/a.jpg", "$RECYCLE.BIN/a.jpg", "x.lrdata/a.jpg"]
    for seed, name in enumerate(wanted + junk):
        photo(media / name, seed)
    recording(media / os.fsdecode(b"ann\xe9e.mp3"))
    (media / "loop").symlink_to(media)
    (media / "gone.jpg").symlink_to(media / "nowhere")
    (media / "outside").symlink_to(photo(tmp_path / "private" / "a.jpg", 99).parent)
    os.mkfifo(media / "pipe.jpg")
    report = library.add(media, quick=True)
    assert (report.failures, len(report.notes)) == ([], 1)
    assert "outside" in report.notes[0]
    assert set(names(library.find("kind:photo"))) == set(wanted)
    assert [len(library.find(query)) for query in ("café", "name:ete", "annee")] == [1, 1, 1]
    assert library.show(media / wanted[0])["name"] == "café.jpg"


def test_a_library_inside_a_source_is_not_indexed(media):
    with Library(media / "library") as library:
        photo(media / "a.jpg", 1)
        photo(media / "library" / "kept" / "b.jpg", 2)
        library.add(media, quick=True)
        assert names(library.find()) == ["a.jpg"]


def test_exclude_patterns_are_remembered_and_can_be_lifted(library, media):
    for seed, name in enumerate(["a.jpg", "b.GIF", "Exports/c.jpg", "2020/raw/d.jpg", "raw/e.jpg"]):
        photo(media / name, seed)
    library.add(media, quick=True)
    library.tag(media / "b.GIF", "keepsake")
    library.add(media, quick=True, exclude=["*.gif", "exports/", "2020/raw"])
    library.scan(quick=True)
    assert set(names(library.find())) == {"a.jpg", "e.jpg"}
    library.add(media, quick=True, exclude=[])
    assert (len(library.find()), names(library.find("tag:keepsake"))) == (5, ["b.GIF"])


def test_the_newest_go_first_and_are_found_at_once(library, media):
    for age in range(80):
        os.utime(photo(media / f"{age}.png", age, size=(32, 32)), (0, 1e9 - age))

    def stop_early(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.add(media, quick=True, jobs=1, watcher=stop_early)
    found = names(library.find(limit=None))
    assert 0 < len(found) < 80
    assert found == [f"{age}.png" for age in range(len(found))]


def test_a_broken_file_is_named_and_not_retried_until_it_changes(library, media):
    photo(media / "good.jpg", 1)
    (media / "empty.jpg").touch()
    (media / "noise.mp3").write_bytes(b"no sound")
    failures = library.add(media, quick=True).failures
    assert set(names(failures)) == {"empty.jpg", "noise.mp3"}
    assert all(failure.reason for failure in failures)
    assert library.scan(quick=True).failures == []
    assert set(library.status().failures) == set(failures) == set(library.scan(quick=True, retry=True).failures)
    photo(media / "empty.jpg", 2)
    (media / "noise.mp3").unlink()
    assert library.scan(quick=True).added == 1
    assert library.status().failures == []


@pytest.fixture
def use_analysers(monkeypatch):
    """Replace the analysers that a scan finds."""

    def use(*chosen):
        analysers.all_analysers.cache_clear()
        monkeypatch.setattr(analysers, "collect", lambda *where: chosen)

    yield use
    analysers.all_analysers.cache_clear()


@pytest.mark.parametrize("deep", [False, True])
def test_a_hang_or_a_crash_stops_only_its_own_file(library, media, monkeypatch, use_analysers, deep):
    for seed, stem in enumerate(["hangs", "crashes", "raises", "good", "fine"]):
        photo(media / f"{stem}.jpg", seed)
    monkeypatch.setattr(jobs.Job, "seconds", property(lambda job: 2 if job.path.stem == "hangs" else 120))
    use_analysers(faulty.analyser(deep=deep))
    reasons = {os.path.basename(failure.path): failure.reason for failure in library.add(media).failures}
    assert reasons.keys() == {"hangs.jpg", "crashes.jpg", "raises.jpg"}
    assert "hung" in reasons["hangs.jpg"]
    assert "crashed" in reasons["crashes.jpg"]
    assert "no good" in reasons["raises.jpg"]
    assert {"good.jpg", "fine.jpg"} <= set(names(library.find()))
    assert (library.scan().failures, len(library.status().failures)) == ([], 3)


def test_raising_an_analysers_version_runs_it_again(library, media, use_analysers):
    photo(media / "a.jpg", 1)
    use_analysers(faulty.analyser(deep=True))
    assert [library.add(media).analysed, library.scan().analysed] == [1, 0]
    use_analysers(faulty.analyser(2, deep=True))
    assert library.status().analysis["faulty"].done == 0
    assert [library.scan().analysed, library.scan().analysed] == [1, 0]


def test_a_file_that_changes_while_it_is_read_waits_for_the_next_scan(library, media):
    path = photo(media / "a.jpg", 1)
    stat = path.stat()
    job = jobs.Job(path, stat.st_size, stat.st_mtime_ns, (), read=True)
    photo(path, 2)
    assert jobs.perform(job) == jobs.Failure("the file changed while it was being read", passing=True)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
@pytest.mark.slow
def test_a_stopped_run_resumes_with_nothing_lost_or_doubled(library, cli, media, stop, status):
    for seed in range(400):
        photo(media / f"{seed}.jpg", seed, size=(64, 48))
    adding = subprocess.Popen(
        [*cli.command, "add", media, "--quick", "-j1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    while not library.find(limit=1) and adding.poll() is None:
        time.sleep(0.005)
    os.killpg(adding.pid, stop)
    assert b"Traceback" not in adding.communicate()[1]
    assert adding.returncode == status
    early = {hit.id for hit in library.find(limit=None)}
    assert library.add(media, quick=True).added == 400 - len(early)
    assert early < {hit.id for hit in library.find(limit=None)}
    assert library.status().documents == 400


def test_the_catalogues_work_grows_no_faster_than_the_number_of_files(library, tmp_path):
    def steps_to_add_and_unplug(seeds):
        folder, steps = tmp_path / str(seeds.start), []
        for seed in seeds:
            photo(folder / f"{seed}.png", seed, size=(32, 32))
        library.session.db.connection.set_progress_handler(lambda: steps.append(1), 100)
        library.add(folder, quick=True, jobs=1)
        folder.rename(f"{folder} away")
        library.scan(quick=True)
        return len(steps)

    assert 9 * steps_to_add_and_unplug(range(50)) > steps_to_add_and_unplug(range(50, 450))


def test_two_scans_at_once_double_nothing(library, cli, media):
    for seed in range(60):
        photo(media / f"{seed}.jpg", seed, size=(64, 48))
    scans = [subprocess.Popen([*cli.command, "add", media, "--quick", "-j1"]) for _ in range(2)]
    assert [scan.wait() for scan in scans] == [0, 0]
    assert (library.status().documents, library.duplicates(near=False)) == (60, [])


def test_a_script_needs_no_main_guard(media, tmp_path):
    photo(media / "a.jpg", 1)
    (tmp_path / "script.py").write_text(
        f"from humlens import Library\nprint('ran')\nprint(Library().add({str(media)!r}, quick=True).added)"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True).split() == ["ran", "1"]


def test_without_the_model_everything_else_works_and_says_so(library, media, no_model):
    for seed in range(3):
        photo(media / f"boat {seed}.jpg", seed)
    report = library.add(media)
    assert (report.added, report.failures) == (3, [])
    assert "model.safetensors" in report.notes[0] or "tokenizer.model" in report.notes[0]
    hits = library.find("boat")
    assert (len(hits), hits.unanalysed, library.status().model) == (3, 3, False)
    assert "not analysed" in hits.notes[0]
    assert names(library.find(like=media / "boat 1.jpg"))[0] == "boat 1.jpg"


def test_a_folder_with_another_model_is_refused(no_model, tmp_path):
    from humlens.pretrained.registry import SIGLIP

    for name in ("tokenizer.model", "model.safetensors"):
        (tmp_path / name).write_bytes(b"something else")
    with pytest.raises(HumlensError, match="is not the file of"):
        SIGLIP.prepare(tmp_path)
    assert not SIGLIP.is_ready()
