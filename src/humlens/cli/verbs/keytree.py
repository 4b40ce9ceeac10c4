from pathlib import Path
from typing import TYPE_CHECKING

import click

from humlens.cli import result_files
from humlens.cli.common import json_option
from humlens.cli.output import print_json, print_table, say
from humlens.errors import UsageError

if TYPE_CHECKING:
    from humlens.music.tonality import Key

_components_option = click.option("--components", type=int, metavar="N", help="Principal components. Default: 4.")


@click.group("keytree")
def command() -> None:
    """The dissertation's classification tree for keys: print it, draw it, or train your own."""


@command.command()
@click.argument("tree_file", metavar="[TREE]", required=False, type=click.Path(path_type=Path))
@_components_option
@click.option("--clusters", type=click.Choice([2, 4, 8, 16]), help="List so many key clusters instead.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.png", help="Also draw the tree.")
@result_files.overwrite_option
@json_option
def show(
    tree_file: Path | None,
    components: int | None,
    clusters: int | None,
    plot: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Print a tree of your own, or the one grown on 264 cadences."""
    from humlens.music.tonality import KeyTree, cadence_tree

    if tree_file and components is not None:
        raise UsageError("A saved tree has its own number of components. Leave out --components.")
    tree = KeyTree.load(tree_file) if tree_file else cadence_tree(components)
    if plot:
        if plot.suffix.lower() != ".png":
            raise UsageError(f"The drawing is a PNG, so its name must end in .png, unlike {plot}.")
        result_files.refuse_to_replace([] if overwrite else [plot])
        result_files.save_figure(tree.draw(), plot)
    if as_json:
        print_json(tree.clusters(clusters) if clusters else tree)
    elif clusters:
        print_table(
            (cluster, ", ".join(f"{key.short} ({cases:.3g})" for key, cases in cluster.keys.items()))
            for cluster in tree.clusters(clusters)
        )
    else:
        print(tree)


@command.command()
@click.argument("labels", required=False, type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="TREE",
    help="The file to write.",
)
@click.option("--cadences", is_flag=True, help="Learn from the 264 cadences too. Without LABELS, only from them.")
@_components_option
@click.option("--rule", type=click.Choice(["twoing", "gini"]), default="twoing", help="Default: twoing.")
@click.option("--equal-priors", is_flag=True, help="Count all keys alike. Default: as often as they occur.")
@click.option(
    "--near-misses", is_flag=True, help="Let a fifth, the relative and the parallel key cost 0.5, 0.7 and 0.8, not 1."
)
@click.option("--minimum-n", type=click.FloatRange(0), default=1, metavar="N", help="Split no node of so few clips.")
@click.option(
    "--fraction", type=click.FloatRange(0, 1), default=0, metavar="F", help="Nor one of this share of a key's clips."
)
@click.option("--folds", type=int, default=10, metavar="N", help="For pruning; 0 does not prune. Default: 10.")
@click.option("--one-se", is_flag=True, help="Prune to the smallest tree within a standard error of the best.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="For dealing the folds.")
@result_files.overwrite_option
@json_option
def train(
    labels: Path | None,
    output: Path,
    cadences: bool,
    components: int | None,
    rule: str,
    equal_priors: bool,
    near_misses: bool,
    minimum_n: float,
    fraction: float,
    folds: int,
    one_se: bool,
    seed: int,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Grow a tree on your own clips, for 'humlens key --tree'.

    LABELS is a CSV file with the columns 'file' and 'key', or a folder with a subfolder named after each key.
    """
    from humlens.learn import ClassificationTree, Stopping
    from humlens.music.tonality import KEYS, KeyTree, labelled_clips

    if not output.parent.is_dir():
        raise UsageError(f"There is no folder {output.parent} to write the tree in.")
    clips, cadences = labelled_clips(labels) if labels else [], cadences or not labels
    read = {path.resolve() for path in [*(path for path, _ in clips), labels] if path}
    result_files.refuse_to_replace([] if overwrite and output.resolve() not in read else [output])
    settings = ClassificationTree(
        rule,
        priors="equal" if equal_priors else None,
        costs=_near_misses(set(KEYS) if cadences else {key for _, key in clips}) if near_misses else None,
        stopping=Stopping(minimum_n, fraction),
        folds=folds,
        standard_errors=one_se,
        seed=seed,
    )
    KeyTree.train(clips, cadences=cadences, components=components, tree=settings).save(output, overwrite=overwrite)
    leaves = len(settings.root.leaves)
    cost = next((subtree.cost for subtree in settings.subtrees if subtree.leaves == leaves), None)
    if as_json:
        print_json(
            {"path": str(output), "clips": len(clips), "leaves": leaves, "cost": cost, "sizes": settings.subtrees}
        )
    else:
        say(f"{output}: {leaves} leaves" + ("" if cost is None else f", with a cross-validated cost of {cost:.2f}"))


def _near_misses(keys: "set[Key]") -> dict[tuple[str, str], float]:
    return {
        (str(key), str(other)): cost
        for key in keys
        for other, cost in zip((*key.compatible[1:], key.parallel), (0.5, 0.5, 0.7, 0.8), strict=True)
        if other in keys
    }
