from typing import Any

import click

from humlens.cli.common import confirm, json_option, open_library, region_option, unasked_option
from humlens.cli.feedback_options import learner_option, no_option, yes_option
from humlens.cli.output import print_listing


@click.group("concept")
def command() -> None:
    """Queries trained by yes and no, kept under a name.

    'humlens find concept:NAME' lists what one accepts, also among photos added later.
    """


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the saved concepts."""
    concepts = open_library().saved_concepts()
    print_listing(
        as_json, concepts, ((c.name, f"by {c.by}", c.learner, f"{len(c.yes)} yes, {len(c.no)} no") for c in concepts)
    )


@command.command()
@click.argument("name")
@yes_option
@no_option
@region_option
@click.option("--by", metavar="SPACE", help="What to learn from. Default: meaning, else colour.")
@learner_option
@click.option("--replace", is_flag=True, help="Replace a concept of this name.")
def save(name: str, **options: Any) -> None:
    """Train a concept and save it. --region is a part of the first --yes."""
    open_library().save_concept(name, **options)


@command.command()
@click.argument("name")
@yes_option
@no_option
def teach(name: str, **judged: Any) -> None:
    """Add judgements to a concept, and train it again."""
    open_library().teach_concept(name, **judged)


@command.command()
@click.argument("name")
@unasked_option
def delete(name: str, yes: bool) -> None:
    """Delete a concept."""
    if not yes:
        confirm(f"Delete the concept '{name}'? This cannot be undone.")
    open_library().delete_concept(name)
