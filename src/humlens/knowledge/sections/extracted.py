"""What the analysers have stored, as each one's `DESCRIPTION` shows it."""

import importlib
import json
from functools import cache

from humlens import analysers
from humlens.catalogue.rights import Right
from humlens.discovery import module_names
from humlens.knowledge.describer import Described, Describer, Section
from humlens.ontology.features import DATA_TERMS, TERMS, Description, Extracted


@cache
def _descriptions() -> dict[tuple[str, int], Description]:
    modules = (importlib.import_module(f"{analysers.__name__}.{name}") for name in module_names(analysers.__name__))
    return {
        (module.ANALYSER.name, module.ANALYSER.version): getattr(module, "DESCRIPTION", Description())
        for module in modules
        if hasattr(module, "ANALYSER")
    }


def _features(describer: Describer) -> Described:
    wanted = describer.wanted
    names = [name for (name, _), each in _descriptions().items() if wanted is None or wanted & (TERMS | each.terms)]
    tables = f"documents d JOIN features f ON f.document = d.n AND f.analyser IN ({', '.join(map(repr, names))})"
    rejected = (
        "SELECT json_group_array(value) FROM annotations WHERE document = d.n AND kind = 'rejection' "
        f"AND {describer.view.may(Right.METADATA)}"
    )
    columns = f"f.analyser, f.version, f.created, f.data, ({rejected})"
    for number, node, name, version, created, data, refused in describer.rows(columns, tables, Right.CONTENT):
        if data and (description := _descriptions().get((name, version))):
            extracted = Extracted(node, name, version, created, data, tuple(json.loads(refused)))
            yield number, extracted.feature()
            if wanted is None or description.terms or wanted & DATA_TERMS:  # unpacking every descriptor is slow
                yield number, description.triples(extracted)


SECTIONS = [
    Section(_features, more=lambda _: TERMS.union(*(each.terms for each in _descriptions().values())), automatic=True)
]
