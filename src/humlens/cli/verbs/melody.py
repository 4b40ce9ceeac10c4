from functools import partial
from pathlib import Path

import click

from humlens.cli import result_files
from humlens.cli.common import json_option
from humlens.cli.output import counted, printable, say
from humlens.errors import MediaError, UsageError


@click.command("melody")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@result_files.method_option
@click.option("--sonify", is_flag=True, help="Also write the melody as sound, to NAME.melody.wav.")
@click.option(
    "--stages",
    type=click.FloatRange(0),
    metavar="SECONDS",
    help="Also draw every stage of the published method for five seconds from there, to NAME.stages.png.",
)
@result_files.folder_option
@result_files.overwrite_option
@json_option
def command(
    files: tuple[Path, ...],
    method: str,
    sonify: bool,
    stages: float | None,
    output: Path,
    overwrite: bool,
    as_json: bool,
) -> int:
    """Transcribe the leading voice or instrument of recordings.

    For each it writes NAME.melody.mid, the pitch every 10 ms to NAME.melody.f0.csv, the notes to
    NAME.melody.notes.csv, and a piano roll over the salience to NAME.melody.png.
    """
    from humlens.music import melody
    from humlens.music.transcription import exports, plots

    endings = {"midi": ".melody.mid", "pitch_csv": ".melody.f0.csv", "notes_csv": ".melody.notes.csv"}
    endings["piano_roll"] = ".melody.png"
    if sonify:
        endings["sonification"] = ".melody.wav"
    if stages is not None:
        endings["stages"] = ".stages.png"

    def work(file: Path) -> tuple[result_files.Report, list[result_files.Writer]]:
        found = melody(file, method=method, salience=True)
        title = printable(file.name).encode(errors="replace").decode()
        writers: list[result_files.Writer] = [
            *(partial(write, found) for write in (exports.write_midi, exports.write_pitch, exports.write_notes)),
            partial(result_files.save_figure, plots.piano_roll(found, title)),
        ]
        if sonify:
            writers.append(partial(exports.write_sonification, found))
        if stages is not None:
            from humlens.music.transcription import published

            try:
                writers.append(
                    partial(result_files.save_figure, plots.stage_sheet(published.stages(file, start=stages)))
                )
            except UsageError as error:
                raise MediaError(f"{file}: {error}") from error
        notes = [note.described(found.tuning) for note in found.notes]
        return {"method": method, "tuning": found.tuning, "notes": notes}, writers

    def tell(report: result_files.Report) -> None:
        heard = f"{counted(len(report['notes']), 'note')} with A4 at {report['tuning']:.1f} Hz"
        written = ", ".join(report[key] for key in endings)
        say(f"{report['path']}: {heard if report['notes'] else 'no melody was heard'}, in {written}")

    return result_files.write_each(
        files, work, endings, output=output, overwrite=overwrite, tell=None if as_json else tell
    )
