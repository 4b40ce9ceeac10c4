from pathlib import Path
from typing import Any

import click

from humlens.cli import picture_options, result_files
from humlens.cli.common import json_option
from humlens.cli.output import counted, say


@click.command("segment")
@picture_options.pictures_argument
@click.option("--regions", type=click.IntRange(1, 100), metavar="N", help="How many there are. Default: find out.")
@click.option("--u-matrix", is_flag=True, help="Also draw the self-organising map's U-matrix.")
@result_files.folder_option
@result_files.overwrite_option
@result_files.method_option
@picture_options.feature_options
@click.option(
    "--clustering",
    type=click.Choice(["som", "kmeans"]),
    default="som",
    help="Published method: cluster a map's nodes, or the patches themselves.",
)
@json_option
def command(
    pictures: tuple[Path, ...],
    regions: int | None,
    u_matrix: bool,
    output: Path,
    overwrite: bool,
    clustering: str,
    as_json: bool,
    **features: Any,
) -> int:
    """Split pictures into regions of one texture each.

    For each it writes NAME.regions.png, whose pixel values are the region numbers, largest region first, and
    NAME.regions-overlay.jpg to look at.
    """
    import numpy as np

    from humlens.vision import overlays
    from humlens.vision.texture.features import Recipe
    from humlens.vision.texture.segmentation import segmentation

    recipe = Recipe.of(**features)
    endings = {"labels": ".regions.png", "overlay": ".regions-overlay.jpg"}
    if u_matrix:
        endings["u_matrix"] = ".u-matrix.png"

    def work(picture: np.ndarray) -> tuple[result_files.Report, list[Any]]:
        found = segmentation(picture, regions, recipe, clustering)
        images = [overlays.label_map(found.labels), overlays.overlay(picture, found.labels)]
        if u_matrix:
            images.append(overlays.u_matrix_picture(found.u_matrix()))
        return {"regions": [{"label": n, "share": share} for n, share in overlays.shares(found.labels).items()]}, images

    def tell(report: result_files.Report) -> None:
        files = ", ".join(report[key] for key in endings)
        say(f"{report['path']}: {counted(len(report['regions']), 'region')}, in {files}")

    return picture_options.label_each(
        pictures, work, endings, output=output, overwrite=overwrite, tell=None if as_json else tell
    )
