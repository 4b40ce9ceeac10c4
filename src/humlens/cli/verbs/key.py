from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from humlens.cli import result_files
from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, printable, say
from humlens.errors import UsageError
from humlens.text import clock

if TYPE_CHECKING:
    from humlens.music.tonality import Key, KeySpan
    from humlens.music.tonality.key_tree import ClusterSpan


@click.command("key")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--timeline", is_flag=True, help="Also list the changes of key.")
@click.option("--plot", is_flag=True, help="Draw the changes, to NAME.key.png.")
@click.option(
    "--method", type=click.Choice(["default", "distance", "tree"]), help="The last two are the dissertation's."
)
@click.option("--components", type=int, metavar="N", help="Distance and tree: principal components. Default: 4.")
@click.option("--tree", "tree_file", type=click.Path(path_type=Path), help="A tree from 'humlens keytree train'.")
@click.option(
    "--clusters", type=click.Choice([2, 4, 8, 16]), help="Give the timeline in so many of the tree's key clusters."
)
@click.option("--set", "chosen", metavar="KEY", help="Do not listen: set the key of the library's documents FILE...")
@click.option("--unset", is_flag=True, help="Take back --set, so that the tagged or detected key counts again.")
@result_files.folder_option
@result_files.overwrite_option
@json_option
def command(
    files: tuple[str, ...], chosen: str | None, unset: bool, output: Path, overwrite: bool, as_json: bool, **how: Any
) -> int:
    """Print the key of recordings, with its Camelot code, the confidence, the runner-up and the tuning.

    With --set or --unset, each FILE is a document of the library, given by its path or id. A KEY is written as Am,
    'a minor', 8A or 1m, or is 'none'.
    """
    if chosen is None and not unset:
        return _listen([Path(file) for file in files], output, overwrite, as_json, **how)
    if any(how.values()) or (unset and chosen is not None):
        raise UsageError("--set and --unset go with no other option but --json.")
    library = open_library()
    if chosen is None:
        library.unset_key(files)
    else:
        library.set_key(files, chosen)
    now = [(document, library.keys(document)) for document in files]
    if as_json:
        print_json([{"document": document} | keys.summary() for document, keys in now])
        return 0
    for document, keys in now:
        say(f"{document}: {_named(keys.key)}" + f" ({keys.origin})" * bool(keys.origin))
    return 0


def _listen(
    files: list[Path],
    output: Path,
    overwrite: bool,
    as_json: bool,
    *,
    timeline: bool,
    plot: bool,
    method: str | None,
    components: int | None,
    tree_file: Path | None,
    clusters: int | None,
) -> int:
    from humlens.music import tonality

    tree = tonality.KeyTree.load(tree_file) if tree_file else None
    if clusters:
        if method not in (None, "tree"):
            raise UsageError("Key clusters come from the method 'tree'. Leave out --method.")
        method, timeline = "tree", timeline or not plot

    def work(file: Path) -> tuple[result_files.Report, list[result_files.Writer]]:
        found = tonality.key(file, method=method, components=components, tree=tree)
        report: result_files.Report = dict.fromkeys(_REPORTED) | (found.to_json() if found else {"timeline": ()})
        if clusters:
            report["timeline"] = (tree or tonality.cadence_tree(components)).cluster_timeline(file, count=clusters)
        spans = report["timeline"] if timeline else report.pop("timeline")
        title = printable(f"{file.name}: {_named(report['key'])}")
        return report, [partial(result_files.save_figure, tonality.draw_timeline(spans, title))] if plot else []

    endings = {"plot": ".key.png"} if plot else {}
    return result_files.write_each(
        files, work, endings, output=output, overwrite=overwrite, tell=None if as_json else _tell
    )


_REPORTED = ("key", "camelot", "confidence", "runner_up", "runner_up_confidence", "tuning_hz", "tuning_cents")


def _named(key: "Key | None") -> str:
    return f"{key}, {key.camelot}" if key else "no key"


def _tell(report: dict[str, Any]) -> None:

    parts = [_named(report["key"])]
    if report["key"]:
        parts.append(f"confidence {report['confidence']:.0%}")
    if report["runner_up"]:
        parts.append(f"runner-up {report['runner_up']} ({report['runner_up_confidence']:.0%})")
    if report["tuning_hz"]:
        parts.append(f"tuning A = {report['tuning_hz']:.1f} Hz ({round(report['tuning_cents']):+} cents)")
    if "plot" in report:
        parts.append(f"drawn in {report['plot']}")
    say(f"{report['path']}: {', '.join(parts)}")
    decimals = 1 if report["tuning_hz"] else 2  # the published methods answer every 20 ms
    for span in report.get("timeline", ()):
        say(f"  {clock(span.start, decimals):>9} to {clock(span.end, decimals):>9}  {_described(span)}")


def _described(span: "KeySpan | ClusterSpan") -> str:
    from humlens.music.tonality.estimates import KeySpan

    if isinstance(span, KeySpan):
        return _named(span.key) + (f", confidence {span.confidence:.0%}" if span.confidence else "")
    return f"{span.cluster}: {' '.join(key.short for key in span.cluster.keys)}" if span.cluster else "silence"
