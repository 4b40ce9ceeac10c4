import click

from humlens.cli.common import say
from humlens.cli.scan_output import progress_bar


@click.command("model")
@click.argument("folder", required=False)
def command(folder: str | None) -> None:
    """Fetch the model for words and meaning now (1.5 GB).

    It comes from huggingface.co, or from a FOLDER that holds model.safetensors and tokenizer.model of
    google/siglip2-base-patch16-224.
    """
    from humlens.vision.embedding.files import prepare

    with progress_bar() as watcher:
        ready = prepare(folder, watcher=watcher)
    say(f"The model is ready in {ready}.")
