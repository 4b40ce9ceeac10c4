import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_listing


@click.group("property")
def command() -> None:
    """The properties that 'relate' and 'state' take."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the properties of people, things and events."""
    properties = open_library().properties()
    print_listing(
        as_json, properties, ((p["name"], f"takes a {p['takes']}", ", ".join(p["parents"])) for p in properties)
    )


@command.command()
@click.argument("name")
@click.option("--under", "parents", multiple=True, metavar="PROPERTY", help="The property that it implies.")
@click.option("--inverse", metavar="NAME", help="The property that reads the other way.")
@click.option(
    "--is",
    "traits",
    multiple=True,
    metavar="TRAIT",
    help="symmetric, asymmetric, transitive, irreflexive or functional.",
)
@click.option("--values", metavar="TYPE", help="Take values of a type, such as xsd:integer, instead of names.")
def add(name: str, parents: tuple[str, ...], inverse: str | None, traits: tuple[str, ...], values: str | None) -> None:
    """Add a property."""
    open_library(create=True).add_property(name, *parents, inverse=inverse, traits=traits, values=values)


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a property of yours, with the relations that use it."""
    open_library().remove_property(name)
