import click

from humlens.cli.output import say
from humlens.cli.progress import progress_bar


@click.command("model")
@click.argument("folder", required=False)
def command(folder: str | None) -> None:
    """Fetch the model for words and meaning now (1.5 GB).

    It comes from huggingface.co, or from a FOLDER that holds model.safetensors and tokenizer.model of
    google/siglip2-base-patch16-224.
    """
    from humlens.pretrained.registry import MODELS

    for model in MODELS:
        with progress_bar() as watcher:
            ready = model.prepare(folder, watcher=watcher)
        say(f"The model for {model.purpose} is ready in {ready}.")
