import click

from humlens.cli.common import SOME_FILES_FAILED, json_option, open_library
from humlens.cli.output import counted, print_json, say, warn
from humlens.cli.query_words import QueryCommand, say_how_read


@click.group("xmp")
def command() -> None:
    """XMP sidecars, which other photo programs read."""


@command.command(cls=QueryCommand)
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option("--dry-run", is_flag=True, help="Only list what would be written.")
@json_option
def write(query: tuple[str, ...], dry_run: bool, as_json: bool) -> int:
    """Merge tags, faces, ratings, captions, dates, positions and rights into sidecars.

    The pictures themselves are never written. What a sidecar cannot hold is listed.
    """
    library = open_library()
    say_how_read(library.reading(" ".join(query)))
    report = library.write_xmp(" ".join(query), dry_run=dry_run)
    if as_json:
        print_json(report)
    else:
        for path in report.written:
            say(path)
        for remark in report.pending:
            say(f"{remark.path}: pending: {remark.reason}")
    for remark in report.overruled:
        warn(f"{remark.path}: another program removed or replaced the {remark.reason}. 'humlens history' has it.")
    for remark in report.left_out:
        warn(f"{remark.path}: not written: {remark.reason}.")
    for remark in report.failures:
        warn(f"{remark.path}: {remark.reason}")
    waiting = f", and {len(report.pending):,} pending until their folders can be written" if report.pending else ""
    warn(f"{counted(len(report.written), 'sidecar')} {'to write' if dry_run else 'written'}{waiting}.")
    return SOME_FILES_FAILED if report.failures or report.pending else 0
