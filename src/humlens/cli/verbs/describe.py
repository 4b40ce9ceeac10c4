from pathlib import Path

import click

from humlens.cli.common import json_option
from humlens.cli.output import print_json, warn


@click.command("describe")
@click.argument("image", type=click.Path(path_type=Path))
@click.option("--only", multiple=True, metavar="NAME", help="One descriptor, such as ColorLayout. May be repeated.")
@json_option
@click.option("--unquantised", "--unquantized", is_flag=True, help="Print JSON of the values before quantisation.")
@click.option(
    "--find-shape",
    is_flag=True,
    help="Give Region Shape what stands out from the ground. Default: the dark pixels, as in the reference software.",
)
@click.option("--spread", is_flag=True, help="Give Dominant Color its variances and spatial coherency.")
@click.option(
    "--discard",
    type=int,
    default=0,
    metavar="N",
    help="Bit planes that Scalable Color drops: 0 to 4, 6 or 8. Default: 0.",
)
def command(
    image: Path, only: tuple[str, ...], as_json: bool, unquantised: bool, find_shape: bool, spread: bool, discard: int
) -> None:
    """Print a picture's nine MPEG-7 descriptors, as XML or JSON."""
    import numpy as np

    from humlens.errors import MediaError
    from humlens.media.pictures import opacity, open_picture
    from humlens.vision import mpeg7

    try:
        decoded = open_picture(image).image
    except MediaError as error:
        raise MediaError(f"{image}: {error}") from error
    picture, alpha = np.asarray(decoded), opacity(decoded)
    mask = mpeg7.silhouette(picture, np.asarray(alpha) if alpha else None) if find_shape or alpha else None
    descriptors = mpeg7.describe(picture, only, quantised=not unquantised, mask=mask, spread=spread, discarded=discard)
    if as_json or unquantised:
        print_json({name: values.tolist() for name, values in descriptors.items()})
    else:
        print(mpeg7.to_xml(descriptors, discarded=discard))
    if mask is None and "RegionShape" in descriptors and picture[[0, -1]].mean() < 16:
        warn("Region Shape describes the dark ground. --find-shape describes what stands on it.")
