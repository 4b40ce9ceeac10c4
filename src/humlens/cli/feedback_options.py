"""The options of relevance feedback, which several verbs share."""

import click

yes_option = click.option("--yes", multiple=True, metavar="DOC|FILE", help="A hit that is wanted. May be repeated.")
no_option = click.option("--no", multiple=True, metavar="DOC|FILE", help="A hit that is not. May be repeated.")
learner_option = click.option(
    "--learner",
    "--kernel",
    metavar="NAME",
    help="What learns from --yes and --no: an SVM that is radial (the default), polynomial or linear, "
    "or the probabilistic model.",
)
