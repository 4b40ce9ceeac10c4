from pathlib import Path

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table, warn
from humlens.errors import HumlensError

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("tune")
@click.argument("document", metavar="DOC")
@click.option("--midi", type=_NEW_FILE, help="Write the melody to a new MIDI file.")
@click.option("--sound", type=_NEW_FILE, help="Write the sound to a new file: a MIDI document's as WAV.")
@json_option
def command(document: str, midi: Path | None, sound: Path | None, as_json: bool) -> None:
    """Show the melody that is stored for a document."""
    from humlens.music.notes import note_name

    library = open_library()
    if midi:
        _create(midi, library.tune(document).midi())
    if sound:
        _create(sound, library.sound(document).path.read_bytes())
    if as_json:
        print_json(library.tune(document))
    elif not (midi or sound):
        tune = library.tune(document)
        print_table(
            (f"{note.start:.2f}", f"{note.end:.2f}", note_name(note.number(tune.tuning))) for note in tune.notes
        )
        if not tune.notes:
            warn(f"No melody was heard in {tune.name}.")


def _create(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise HumlensError(f"{path} was not written: {error.strerror}. Choose another name.") from error
