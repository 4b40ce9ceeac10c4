"""What the verbs that index share: their options, the progress bar and the closing report."""

from typing import TYPE_CHECKING

import click

from humlens.cli.common import SOME_FILES_FAILED
from humlens.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from humlens.model.sources import Report

quick_option = click.option("--quick", is_flag=True, help="Stop after the first pass, which needs no model.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Worker processes. Default: one for each core."
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Analyse on the workers of this Dask scheduler.")
exclude_option = click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Skip names that match, such as '*.gif' or 'Exports'. Repeat it for more. Later scans remember them.",
)


def summary(report: "Report", *, of_one_scan: bool = True) -> str:
    """Several scans see the same unchanged files again, so their sum is left out."""
    counts = {"added": report.added, "updated": report.updated}
    counts |= {"unchanged": report.unchanged} if of_one_scan else {}
    extra = {"analysed": report.analysed, "off line": report.offline, "failed": len(report.failures)}
    return ", ".join(f"{count:,} {what}" for what, count in (counts | extra).items() if count or what in counts) + "."


def warn_of(report: "Report") -> None:
    for note in report.notes:
        warn(note)
    for failure in report.failures:
        warn(f"Failed: {failure.path}: {failure.reason}")


def finish(report: "Report", as_json: bool) -> int:
    """Print a report, and return the exit status."""
    warn_of(report)
    if as_json:
        print_json(report)
    else:
        for note in report.skipped_note():
            say(note)
        say(summary(report))
    return SOME_FILES_FAILED if report.failures else 0
