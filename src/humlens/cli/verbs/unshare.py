from typing import Any

import click

from humlens.cli.common import open_library
from humlens.cli.output import counted, warn
from humlens.cli.share_options import selection, with_option


@click.command("unshare")
@selection
@with_option
@click.option("--dry-run", is_flag=True, help="Only tell whom that would expose anything to.")
def command(documents: tuple[str, ...], **options: Any) -> None:
    """Take back what 'share' said, be it a grant or a 'hide'."""
    outcome = open_library().unshare(*documents, **options)
    if outcome.exposed:
        verb = "would show" if options["dry_run"] else "shows"
        warn(f"This {verb} what was hidden to: {', '.join(outcome.exposed)}.")
    elif options["dry_run"]:
        warn("This would expose nothing to anyone.")
    elif outcome.known:
        warn(
            f"{options['to']} still knows of {counted(outcome.known, 'document')} here, through other shares. "
            "'humlens shares' lists them."
        )
    else:
        warn(f"{options['to']} knows of nothing here.")
