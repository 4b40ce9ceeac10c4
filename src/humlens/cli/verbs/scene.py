import json
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

from humlens.cli import picture_options, result_files
from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, say, warn

_MODEL = "scene.safetensors"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

model_option = click.option("--model", "-m", type=_FILE, help="Classes of your own, from 'humlens scene train'.")
rules_option = click.option("--rules", type=_FILE, help="Rules in Turtle, in place of those about outdoor scenes.")


class _LabelByDefault(click.Group):
    """`scene PICTURE` means `scene label PICTURE`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["label", *args])


@click.group("scene", cls=_LabelByDefault)
def command() -> None:
    """Label sky, water, grass, trees, buildings and more in photos.

    'humlens scene PICTURE...' is short for 'humlens scene label PICTURE...'.
    """


@command.command()
@picture_options.pictures_argument
@model_option
@rules_option
@result_files.method_option
@result_files.folder_option
@result_files.overwrite_option
@json_option
def label(
    pictures: tuple[Path, ...], model: Path | None, rules: Path | None, method: str, as_json: bool, **where: Any
) -> int:
    """Label pictures, and name each rule that changed a label.

    For each it writes NAME.scene.png, whose pixel values count in the classes, NAME.scene-overlay.jpg with a legend,
    and NAME.scene.json with the classes, the regions and their relations.
    """
    from humlens.media.pictures import read_picture
    from humlens.vision import overlays
    from humlens.vision.scenes import SceneModel, label_scene
    from humlens.vision.scenes.rules import parse_rules, rules_text

    chosen, knowledge = SceneModel.load(model) if model else None, parse_rules(rules_text(rules))

    def work(path: Path) -> tuple[result_files.Report, list[result_files.Writer]]:
        nonlocal method
        picture = read_picture(path)
        with warnings.catch_warnings(record=True) as caught:
            scene = label_scene(picture, method=method, model=chosen, rules=knowledge)
        for warning in caught:
            warn(warning.message)
        method, report = scene.method, scene.to_json()
        images = (
            overlays.label_map(scene.numbers, overlays.palette_for(scene.classes)),
            overlays.overlay(picture, scene.numbers, scene.classes),
        )
        return report, [*picture_options.savers(images), lambda file: file.write_text(json.dumps(report))]

    endings = {"labels": ".scene.png", "overlay": ".scene-overlay.jpg", "json": ".scene.json"}
    return result_files.write_each(pictures, work, endings, tell=None if as_json else _tell, **where)


def _tell(report: result_files.Report) -> None:
    shares = Counter[str]()
    for region in report["regions"]:
        shares[region["label"]] += region["share"]
    say(f"{report['path']}: " + ", ".join(f"{name} {share:.1%}" for name, share in shares.most_common()))
    changes = Counter((change["rule"], change["before"], change["after"]) for change in report["changes"])
    for (rule, before, after), count in changes.most_common():
        say(f"  {rule}: {before} became {after} in {counted(count, 'region')}")


@command.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Learn the library's regions with this tag instead.")
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default=_MODEL, help=f"Default: {_MODEL}."
)
@result_files.method_option
@result_files.overwrite_option
def train(folder: Path | None, tags: tuple[str, ...], output: Path, method: str, overwrite: bool) -> None:
    """Learn classes of your own from label masks, or from tagged regions.

    FOLDER holds images/, labels/ with a PNG of class numbers for each picture, and classes.txt with a number and a
    name on each line.
    """
    from humlens.cli.progress import progress_bar
    from humlens.progress import Progress
    from humlens.vision.scenes import masks, train_scenes

    if bool(folder) == bool(tags):
        raise click.UsageError("Name a folder of masks, or tags with --tag.")
    if tags and method != "default":
        raise click.UsageError(
            "Only the default method learns from tags. Leave out --method, or name a folder of masks."
        )
    result_files.refuse_to_replace([] if overwrite else [output])
    output.parent.mkdir(parents=True, exist_ok=True)
    if folder:
        classes, pairs, lookup = masks.read_examples(folder)
        with progress_bar() as watcher:

            def watched() -> Any:
                for done, example in enumerate(masks.load_examples(pairs, lookup)):
                    watcher(Progress("Learning", done, len(pairs)))
                    yield example

            model = train_scenes(watched(), classes, method=method)
    else:
        model = open_library().learn_scenes(*tags)
    model.save(output, overwrite=overwrite)
    say(f"Saved {output}, which knows {', '.join(model.names)}.")


@command.command()
@model_option
@rules_option
def use(model: Path | None, rules: Path | None) -> None:
    """Choose the classes and rules for your photos in the library. What is left out is the shipped one."""
    open_library(create=True).use_scenes(model, rules)
    warn("The next 'humlens scan' labels your photos with these.")


@command.command("rules")
def print_rules() -> None:
    """Print the shipped rules, to edit or to start from."""
    from humlens.vision.scenes.rules import rules_text

    print(rules_text(), end="")
