import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from humlens.cli import picture_options, result_files
from humlens.cli.common import SOME_FILES_FAILED, json_option
from humlens.cli.output import counted, print_json, print_table, say, warn
from humlens.cli.progress import progress_bar
from humlens.errors import MediaError, UsageError

if TYPE_CHECKING:
    from humlens.vision.texture.validation import Validation

_MODEL = "texture.safetensors"


@click.group("texture")
def command() -> None:
    """Learn textures from a few examples, and find them in pictures."""


@command.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output",
    "--model",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default=_MODEL,
    metavar="FILE",
    help=f"The model to write. Default: {_MODEL}.",
)
@result_files.overwrite_option
@click.option("--folds", type=click.IntRange(2, 100), default=5, metavar="N", help="Of cross-validation. Default: 5.")
@click.option("--upright", is_flag=True, help="Do not learn the textures turned, rescaled or lit differently.")
@result_files.method_option
@picture_options.feature_options
@click.option("--purity", type=float, default=0.95, metavar="SHARE", help="Published method: τ. Default: 0.95.")
@json_option
def train(folder: Path, output: Path, overwrite: bool, folds: int, upright: bool, as_json: bool, **options: Any) -> int:
    """Learn the textures in FOLDER, which has a subfolder of pictures for each.

    It reports the accuracy on pictures that were left out, with a confusion matrix, and saves a model.
    """
    from humlens.media.pictures import read_picture
    from humlens.vision.texture.classifier import TextureClassifier
    from humlens.vision.texture.validation import fit_and_validate

    classifier = TextureClassifier(tolerant=not upright, **options)
    result_files.refuse_to_replace([] if overwrite else [output])
    examples, failed = _examples(folder)
    output.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar() as watcher:
        pictures, names = map(read_picture, examples), list(examples.values())
        validation = fit_and_validate(classifier, pictures, names, folds=folds, watcher=watcher)
    classifier.save(output, overwrite=overwrite)
    if as_json:
        print_json({"model": str(output), "pictures": len(examples), **vars(validation)})
    else:
        _tell(validation)
        say(f"Saved {output}, trained on {counted(len(examples), 'picture')}.")
    return SOME_FILES_FAILED if failed else 0


@command.command()
@picture_options.pictures_argument
@click.option(
    "--model",
    "-m",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help=f"What 'train' saved. Default: the first argument if it ends in .safetensors, else {_MODEL}.",
)
@click.option("--no-maps", is_flag=True, help="Only print the names.")
@result_files.folder_option
@result_files.overwrite_option
@json_option
def classify(
    pictures: tuple[Path, ...], model: Path | None, no_maps: bool, output: Path, overwrite: bool, as_json: bool
) -> int:
    """Name the textures in pictures, with the share of each.

    For each picture it writes NAME.textures.png, whose pixel values number the classes in sorted order from 0, and
    NAME.textures-overlay.jpg with a legend.
    """
    import numpy as np

    from humlens.vision import overlays
    from humlens.vision.texture.classifier import TextureClassifier

    if not model and pictures[0].suffix == ".safetensors" and pictures[1:]:
        model, pictures = pictures[0], pictures[1:]
    model = model or Path(_MODEL)
    if not model.is_file():
        raise UsageError(f"There is no model {model}. Name one with --model, or make one with 'humlens texture train'.")
    classifier = TextureClassifier.load(model)
    names = classifier.classes_.tolist()
    endings = {} if no_maps else {"labels": ".textures.png", "overlay": ".textures-overlay.jpg"}

    def work(picture: np.ndarray) -> tuple[result_files.Report, list[Any]]:
        labels = classifier.labels(picture)
        found = [{"name": names[n], "label": n, "share": share} for n, share in overlays.shares(labels).items()]
        images = [] if no_maps else [overlays.label_map(labels), overlays.overlay(picture, labels, names)]
        return {"name": found[0]["name"], "textures": found}, images

    def tell(report: result_files.Report) -> None:
        say(f"{report['path']}: " + ", ".join(f"{found['name']} {found['share']:.1%}" for found in report["textures"]))

    return picture_options.label_each(
        pictures, work, endings, output=output, overwrite=overwrite, tell=None if as_json else tell
    )


def _examples(folder: Path) -> tuple[dict[Path, str], bool]:
    """The class of each picture that can be read, and whether one could not."""
    from humlens.media.formats import format_of
    from humlens.media.pictures import read_picture

    examples, failed = {}, False
    for path in sorted(folder.glob("*/**/*")):
        parts = path.relative_to(folder).parts
        if (
            any(part.startswith((".", "@")) for part in parts)
            or not (known := format_of(path))
            or known.kind != "photo"
        ):
            continue
        try:
            read_picture(path, pixels=64 * 64)
            examples[path] = unicodedata.normalize("NFC", parts[0])
        except (MediaError, OSError) as error:
            warn(f"Left out: {error}")
            failed = True
    classes = set(examples.values())
    for empty in sorted(folder.glob("[!.@]*/")):
        if empty.is_dir() and unicodedata.normalize("NFC", empty.name) not in classes:
            warn(f"Left out: {empty} holds no picture that can be read.")
    if len(classes) < 2:
        raise UsageError(
            f"{folder} needs a subfolder of pictures for each of at least two textures, and has {len(classes)}."
        )
    return examples, failed


def _tell(validation: "Validation") -> None:
    if validation.accuracy is not None:
        say(
            f"Cross-validated accuracy in {validation.folds} folds: {validation.accuracy:.1%} of pixels, "
            f"{validation.picture_accuracy:.1%} of pictures."
        )
        say("Confusion matrix: the percentage of each row's pixels that were given each column's name.")
        rows = [
            [f"{number} {name}", *(f"{100 * share:5.1f}" if share else "    ." for share in shares)]
            for number, (name, shares) in enumerate(zip(validation.classes, validation.confusion, strict=True))
        ]
        print_table([["", *(f"{number:5}" for number in range(len(rows)))], *rows])
    if validation.in_strips:
        warn(f"Tested on strips of their only picture, which flatters them: {', '.join(validation.in_strips)}.")
    if validation.untested:
        warn(f"Learnt but not tested, as their only picture is too small to cut: {', '.join(validation.untested)}.")
