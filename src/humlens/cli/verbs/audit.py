from pathlib import Path

import click

from humlens.cli.common import SOME_FILES_FAILED, json_option
from humlens.cli.output import print_listing, warn
from humlens.cli.progress import progress_bar
from humlens.cli.result_files import refuse_to_replace
from humlens.json_output import to_json


@click.command("audit")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--feature",
    "features",
    multiple=True,
    metavar="SOURCE",
    help="A CSV or NPY file, FILE.py:FUNCTION, or a built-in feature: outline, colours, lines, texture or meaning. "
    "May be repeated. Default: the built-in ones but meaning.",
)
@click.option("--compare", type=click.Path(path_type=Path), metavar="FOLDER", help="A second, similar collection.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="audit.html",
    help="The report, with its JSON beside it. Default: audit.html.",
)
@click.option("--overwrite", is_flag=True, help="Replace a report that is there.")
@json_option
def command(
    folder: Path, features: tuple[str, ...], compare: Path | None, output: Path, overwrite: bool, as_json: bool
) -> int:
    """Judge features on a folder's pictures, beside MPEG-7. Subfolders are classes."""
    from humlens import audit

    page = output.with_suffix(".html") if output.suffix.lower() == ".json" else output
    data = output.with_suffix(".json")
    refuse_to_replace([] if overwrite else [page, data])
    page.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar() as watch:
        found = audit.examine(folder, features, compare=compare, watch=watch)
    page.write_text(audit.to_html(found), "utf-8")
    data.write_text(to_json(found), "utf-8")
    print_listing(as_json, found, ((feature.name, feature.verdict) for feature in found.features))
    for line in [*found.warnings, *(f"Left out: {failure}" for failure in found.failures), f"Wrote {page} and {data}."]:
        warn(line)
    return SOME_FILES_FAILED if found.failures else 0
