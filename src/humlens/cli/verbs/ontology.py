import click

from humlens.cli.output import say


@click.command("ontology")
def command() -> None:
    """Print the path of the OWL file that imports the whole model, to open in Protégé."""
    from humlens.ontology.vocabulary import FOLDER

    say(FOLDER / "humlens.ttl")
