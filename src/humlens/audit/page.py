"""An audit as one HTML file that needs no other."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import matplotlib
from matplotlib.figure import Figure

from humlens.audit import plots
from humlens.audit.experiment import KERNELS, TRAINING_SHARES
from humlens.audit.findings import Audit
from humlens.audit.sensitivity import CHANGES
from humlens.audit.statistics import CLUSTER_DISTANCE

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 64rem; margin: 2rem auto;
  padding: 0 1rem }
h2 { margin-top: 2.5rem } img { max-width: 100% } div { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; width: 100% }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }
.warning { background: #fff3d6; border-left: 4px solid #d95f02; padding: .6rem 1rem }
"""


def to_html(audit: Audit) -> str:
    """Write an audit's report.

    Args:
        audit: What `examine` gave.

    Returns:
        One page of HTML, with its plots inside it.
    """
    title = escape(f"Feature audit of {audit.folder}")
    with matplotlib.rc_context({"text.parse_math": False}):
        body = "\n".join([*_verdicts(audit), *_structure(audit), *_robustness(audit), *_experiment(audit)])
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title><style>{_STYLE}</style>\n<main><h1>{title}</h1>\n{body}\n</main></html>\n"
    )


def _section(title: str, text: str) -> str:
    return f"<h2>{escape(title)}</h2><p>{escape(text)}</p>"


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f"<div><table>{line(heading, 'th')}{''.join(line(row, 'td') for row in rows)}</table></div>"


def _image(figure: Figure, text: str) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130, metadata={"Software": None})
    return f'<img alt="{escape(text)}" src="data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}">'


def _verdicts(audit: Audit) -> Iterator[str]:
    for warning in [*audit.warnings, *(f"Left out: {failure}" for failure in audit.failures)]:
        yield f'<p class="warning">{escape(warning)}</p>'
    yield _section("Verdicts", f"On {len(audit.files):,} pictures. The MPEG-7 descriptors are the reference.")
    features = sorted(audit.features, key=lambda feature: feature.reference)
    yield _table(["Feature", "Verdict", "Why"], ([f.name, f.verdict, " ".join(f.reasons)] for f in features))
    yield _section(
        "Moments and distributions",
        "Each element is scaled to the range from 0 to 1. In the plots a column is an element, its shading the share "
        "of pictures in each tenth of the range, and the dot its mean. Elements without variance are blank.",
    )
    yield _table(
        ["Feature", "Elements", "Average mean", "Average deviation", "Elements without variance, counted from 0"],
        (
            [name, len(m.means), f"{m.average_mean:.2f}", f"{m.average_deviation:.2f}", str(m.constant)[1:-1] or "none"]
            for name, m in ((feature.name, feature.moments) for feature in audit.features)
        ),
    )
    yield _image(plots.distributions(audit), "The distribution of each element's values in ten bins")


def _structure(audit: Audit) -> Iterator[str]:
    yield _section(
        "Clusters of elements",
        "Elements that are near each other say the same about the pictures. The distance is their mean squared "
        f"difference, where 100% is that of all zeros to all ones. Single linkage is cut at {CLUSTER_DISTANCE:.0%}.",
    )
    yield _table(
        ["Feature", "Clusters", "Greatest distance between clusters"],
        ([f.name, f.clusters.count, f"{f.clusters.greatest_distance:.1%}"] for f in audit.features),
    )
    yield _image(plots.dendrogram(audit), "The single-linkage dendrogram of all elements")
    held = (", ".join(f"{count} of {name}" for name, count in each.items()) for each in audit.structure.k_means)
    yield _table(["k-means cluster", "Elements"], enumerate(held, 1))
    yield _section("Self-organising map", "Neighbouring hexagons hold similar elements. The numbers count them.")
    yield _image(plots.element_map(audit), "A hexagonal map of the elements, coloured by feature")
    yield _section(
        "Factors",
        "Principal components of the correlations with an eigenvalue above 1, turned by Varimax. The plot gives the "
        "share of each feature's variance that the largest factors of all elements together explain.",
    )
    factors = [(feature.name, feature.factors) for feature in audit.features]
    factors += [("MPEG-7 together", audit.reference_factors), ("All together", audit.structure.factors)]
    yield _table(
        ["Feature", "Elements with variance", "Factors", "Variance explained", "By the first factor", "Redundancy"],
        (
            [n, f.elements, f.count, f"{f.explained:.0%}", f"{f.first:.0%}", f"{f.redundancy:.1f} : 1"]
            for n, f in factors
        ),
    )
    yield _image(plots.factor_shares(audit), "The share of each feature's variance in each factor")
    yield _section(
        "Resemblance",
        "The share of each row's variance that the column's descriptor predicts, on pictures left out of the fit.",
    )
    yield _image(plots.resemblance(audit), "How much of each feature each MPEG-7 descriptor predicts")


def _robustness(audit: Audit) -> Iterator[str]:
    tables = ", ".join(feature.name for feature in audit.features if not feature.sensitivity)
    yield _section(
        "Sensitivity",
        "The plot shows how far a feature moves when its picture is changed: 0 is not at all, and 1 as far as to "
        "another picture. The table gives the average deviation among the changed pictures, and the number of "
        "elements that still vary." + (f" Give {tables} as a Python function to have it tested too." if tables else ""),
    )
    yield _image(plots.sensitivity(audit), "How far each change moves each feature")
    yield _table(
        ["Feature", *CHANGES],
        (
            [feature.name, *(f"{each.deviation:.2f} ({each.varying})" for each in feature.sensitivity.values())]
            for feature in audit.features
            if feature.sensitivity
        ),
    )
    halves = "random halves of the pictures"
    between = f"this folder and {audit.compared_with}" if audit.compared_with else halves
    yield _section(
        "Agreement between similar collections",
        f"Between {between}{f', and for {tables} between {halves}' if tables and audit.compared_with else ''}. "
        "1 means that the elements have the same distributions, or the same correlations with each other.",
    )
    yield _table(
        ["Feature", "Distributions", "Correlations"],
        (
            [name, f"{each.distributions:.2f}", "" if each.structure is None else f"{each.structure:.2f}"]
            for name, each in ((feature.name, feature.agreement) for feature in audit.features)
        ),
    )


def _experiment(audit: Audit) -> Iterator[str]:
    title = "Retrieval by a support vector machine"
    if not audit.experiment:
        yield _section(title, "Not run. It needs two or more class folders of at least four pictures each.")
        return
    yield _section(
        title,
        "Recall / precision in percent, for telling each class from as many other pictures. Guessing has a precision "
        "of 50. The random features never see a picture, so whatever they gain comes from the order of the files.",
    )
    rows: dict[str, list[str]] = {}
    for outcome in audit.experiment:
        rows.setdefault(outcome.feature, []).append(f"{100 * outcome.recall:.0f} / {100 * outcome.precision:.0f}")
    heading = [f"{share:.0%} training, {kernel}" for share in TRAINING_SHARES for kernel in KERNELS]
    yield _table(["Feature", *heading], ([name, *cells] for name, cells in rows.items()))
