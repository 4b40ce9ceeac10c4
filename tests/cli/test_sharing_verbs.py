"""What the command line says of hides, links, removed sources and archives."""

import io
import subprocess
import zipfile


def test_the_verbs_say_who_gets_what(cli, people, photos, media):
    def ann(*words, **options):
        done = cli("--as", "ann", *words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    people[0].share(media, to="bob")
    ann("share", photos[2], "--with", "everyone", "--content", "hide")
    made = ann("link", "add", media, "--originals", "--password-stdin", stdin="open sesame\n")
    assert "2 documents, without 1 hidden, as originals, behind a password" in made and "only on this machine" in made
    assert "would show what was hidden to: bob, a guest link" in ann("unshare", photos[2], "--with=*", "--dry-run")
    assert "bob knows of nothing here" in ann("unshare", photos[2], "--with", "bob")
    archive = subprocess.run(
        [*cli.command, "--as", "bob", "export", "--format", "zip"], capture_output=True, check=True
    )
    assert sorted(zipfile.ZipFile(io.BytesIO(archive.stdout)).namelist()) == ["a.jpg", "b.jpg"]
    people[0].remove_source("media")
    assert "covers nothing" in ann("shares") and str(media) in ann("sources", "--removed")
