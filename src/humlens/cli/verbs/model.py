from pathlib import Path

import click

from humlens.cli.output import say, warn
from humlens.cli.progress import progress_bar, progress_bar_on_demand
from humlens.errors import UnavailableError


@click.command("model")
@click.argument("folder", required=False)
def command(folder: str | None) -> None:
    """Fetch the models now: for words and meaning (1.5 GB), and for faces (39 MB).

    They come from huggingface.co, or from a FOLDER that holds the published files of either or both: model.safetensors
    and tokenizer.model of google/siglip2-base-patch16-224; face_detection_yunet_2023mar.onnx and
    face_recognition_sface_2021dec.onnx of OpenCV. Without a FOLDER, failing to get those for faces is only a warning.
    The table of places is prepared too, which needs no download.
    """
    from humlens.pretrained.registry import FACES, MODELS
    from humlens.services.scans import prepare_places

    offered = [model for model in MODELS if folder and any(Path(folder, name).exists() for name in model.files)]
    for model in offered or MODELS:
        try:
            with progress_bar() as watcher:
                ready = model.prepare(folder, watcher=watcher)
        except UnavailableError as error:
            if model is not FACES or offered:
                raise
            warn(f"{model.without} {error}")
        else:
            say(f"The model for {model.purpose} is ready in {ready}.")
    with progress_bar_on_demand() as watcher:
        prepare_places(watcher)
