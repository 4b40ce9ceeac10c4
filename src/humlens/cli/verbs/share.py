from typing import Any

import click

from humlens.cli.common import open_library
from humlens.cli.output import counted, warn
from humlens.cli.query_words import say_how_read
from humlens.cli.share_options import selection, with_option


@click.command("share")
@selection
@with_option
@click.option("--content", type=click.Choice(["view", "hide"]), help="The file, its thumbnail and its analysis.")
@click.option("--metadata", type=click.Choice(["hide", "see", "add", "change"]), help="Each includes those before it.")
@click.option("--open/--closed", default=None, help="Whether they may add documents of their own to the collection.")
def command(documents: tuple[str, ...], **options: Any) -> None:
    """Set someone's rights on your documents.

    A right that is left out stays as it is. With neither, they may view the content and see the metadata.
    '--content hide' hides the metadata too, unless '--metadata' is given.

    \b
      humlens share beach.jpg --with bob
      humlens share --folder Photos/2024 --with family --metadata add --content view
      humlens share --query 'album:"kind of blue"' --with bob --content hide --metadata add
    """
    library = open_library()
    say_how_read(library.reading(options["query"] or ""))
    outcome = library.share(*documents, **options)
    warn(f"This covers {counted(outcome.documents, 'document')}. {options['to']} knows of {outcome.known:,} of them.")
