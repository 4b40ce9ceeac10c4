"""The verbs by task, as the help and the manual list them."""

from collections.abc import Sequence

_TASKS = {
    "Start and index": "serve add scan status sources model",
    "Search": "find show why browse concept tune",
    "Tag and organise": "tag untag annotate unannotate annotations suggestions collection history undo redo",
    "Tidy up": "rename stack duplicates forget trash",
    "People and knowledge": (
        "faces people relate unrelate state retract statements taxonomy property rule sparql ontology"
    ),
    "Share": "share unshare shares link user group token",
    "Move files and metadata": "upload keep move export import xmp",
    "Look after the library": "backup restore check",
    "Analyse any file": "key melody scene segment texture describe keytree audit",
}

MEANT = {"search": "find", "query": "find", "index": "add", "init": "add", "ls": "find", "list": "find"}
"""What people type who know other programs, and the verb that does it here."""


def by_task(verbs: Sequence[str]) -> dict[str, list[str]]:
    """A verb that no task names comes last, so that a new one is never missing from the help."""
    tasks = {task: names.split() for task, names in _TASKS.items()}
    others = [verb for verb in verbs if not any(verb in names for names in tasks.values())]
    return tasks | {"Others": others} if others else tasks
