from typing import TYPE_CHECKING

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, say

if TYPE_CHECKING:
    from humlens.ontology.taxonomy import Concept


@click.group("taxonomy")
def command() -> None:
    """The concepts that tags can name. 'humlens import' takes whole vocabularies."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show the concepts as a tree, with their synonyms. Your own have a star."""
    tree = open_library().taxonomy()
    if as_json:
        print_json(tree)
    else:
        _print(tree, 0)


def _print(concepts: "list[Concept]", depth: int) -> None:
    for concept in concepts:
        say(
            "  " * depth
            + concept.name
            + " *" * concept.own
            + f" ({', '.join(concept.synonyms)})" * bool(concept.synonyms)
        )
        _print(concept.children, depth + 1)


@command.command()
@click.argument("name")
@click.option("--under", "parents", multiple=True, metavar="CONCEPT", help="What it is a kind of.")
@click.option("--synonym", "synonyms", multiple=True, metavar="WORD", help="Another word for it, in any language.")
def add(name: str, parents: tuple[str, ...], synonyms: tuple[str, ...]) -> None:
    """Add a concept, or give a known one more parents or synonyms."""
    open_library(create=True).add_concept(name, *parents, synonyms=synonyms)


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove what you have stated about a concept. Tags that name it stay."""
    open_library().remove_concept(name)
