"""The rules of docs/architecture.md that a list of layers cannot express."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter

import pytest
from harness import ROOT

SOURCE = ROOT / "src" / "humlens"
SQL_WRITE = re.compile(r"\b((INSERT|REPLACE)( OR \w+)? INTO|DELETE FROM|UPDATE \S+ SET|(CREATE|DROP|ALTER) TABLE)\b")


@cache
def modules():
    def name(path):
        return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")

    return {name(path): path.read_text("utf-8") for path in SOURCE.rglob("*.py")}


def matching(pattern, packages):
    """The modules of some packages in which a pattern occurs."""
    chosen = {name: text for name, text in modules().items() if packages(f"{name}.".split(".")[1])}
    return sorted(name for name, text in chosen.items() if re.search(pattern, text))


def imports(node):
    """The modules that are imported anywhere below a node, apart from those that only a type checker sees."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            submodule = f"{node.module}.{alias.name}"
            yield submodule if submodule in modules() else node.module
    for child in ast.iter_child_nodes(node):
        yield from imports(child)


@pytest.mark.parametrize("write", [SQL_WRITE, r"\bdb\.(insert|update|run_many)\("], ids=["as SQL", "by a helper"])
def test_only_the_catalogue_writes(write):
    assert matching(write, lambda package: package == "catalogue")
    assert matching(write, lambda package: package != "catalogue") == []


def test_the_interfaces_never_touch_the_catalogue():
    assert matching(r"\.db\b|humlens\.catalogue", lambda package: package in ("cli", "web")) == []


def test_what_users_are_shown_is_read_through_select():
    """A scan acts for a source's owner, and the highest number only sizes an array."""
    direct = r"(?<!SELECT max\(n\) )FROM documents\b"
    assert matching(direct, lambda package: package == "index")
    assert matching(direct, lambda package: package not in ("catalogue", "index")) == []


def test_no_python_modules_import_each_other_in_a_circle():
    graph = {name: set(imports(ast.parse(text))) & modules().keys() for name, text in modules().items()}
    assert "humlens.session" in graph["humlens.library"]
    TopologicalSorter(graph).prepare()  # which raises an error that names a circle


def test_no_modules_of_the_page_import_each_other_in_a_circle():
    def imported(path):
        names = re.findall(r'(?:from |import |import\()"(\.[^"]+)"', path.read_text("utf-8"))
        return {(path.parent / name).resolve() for name in names}

    graph = {path.resolve(): imported(path) for path in (SOURCE / "web" / "static").rglob("*.js")}
    assert set().union(*graph.values()) <= graph.keys()
    TopologicalSorter(graph).prepare()


def test_folders_of_tests_are_named_as_the_packages():
    folders = {path.parent.name for path in (ROOT / "tests").glob("*/test_*.py")}
    assert {name for name in folders if not (SOURCE / name).is_dir()} == {"manual", "released", "trials"}
