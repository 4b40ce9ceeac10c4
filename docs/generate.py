"""Write commands.md and api.md from the help texts and docstrings: python docs/generate.py"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from fastapi import FastAPI

from humlens import Library
from humlens.cli import cli
from humlens.discovery import collect
from humlens.search.fields import all_fields
from humlens.search.filters import SORTS

VARIABLES = {
    "HUMLENS_LIBRARY": "The library's folder, unless `--library` is given. Default: `humlens` in your user data folder",
    "HUMLENS_CACHE": "Where the built model and the table of places lie. Default: `humlens` in your user cache folder",
    "HUMLENS_MODEL": "A folder with the [model's](indexing.md#the-model) published files, to use instead of a download",
    "HUMLENS_DEVICE": "`cuda` runs the embedding and the texture filter bank on a GPU",
    "HUMLENS_PUBLIC_URL": "The address that browsers use, for `serve` and `link add`",
    "OMP_NUM_THREADS": "The most threads that a neural network uses",
    "AWS_ENDPOINT_URL_S3": "The [S3 server](devices.md#servers) of a new source, unless `--endpoint` is given",
    "AWS_ENDPOINT_URL": "The same, if that is not set",
    "SSL_CERT_FILE": "A private certificate authority for WebDAV servers",
    "FORWARDED_ALLOW_IPS": "The address of a [proxy](household.md#serving-behind-tls) on another machine",
}
MODULES = ("vision", "vision.mpeg7", "vision.scenes", "music", "music.tonality", "learn", "audit")
RESULTS = ("model.hits.Hits", "model.hits.Hit", "model.sources.Report")
_NOTICE = "<!-- Written by docs/generate.py. Change the source, and run that. -->"


class UndocumentedError(Exception):
    """Something public has no help text."""


def _help(text: str | None, of: str) -> str:
    if not text:
        raise UndocumentedError(f"{of} has no help text.")
    return inspect.cleandoc(text)


def _prose(text: str) -> str:
    """Plain text as Markdown that shows it unchanged, apart from what stands in backticks."""
    return re.sub(r"(`[^`]*`)|([*<])", lambda found: found[1] or f"\\{found[2]}", text)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(' '.join(cell.split()) for cell in _piped(line))} |" for line in lines)


def _piped(cells: Sequence[str]) -> list[str]:
    return [cell.replace("|", r"\|") for cell in cells]


def _subcommands(context: click.Context) -> Iterator[click.Context]:
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            yield click.Context(group.get_command(context, name), context, name)


def _command(context: click.Context) -> Iterator[str]:
    command, path = context.command, context.command_path
    yield f"`{' '.join([path, *command.collect_usage_pieces(context)])}`"
    for paragraph in filter(None, [*_help(command.help, path).split("\n\n"), command.epilog]):
        verbatim = paragraph.startswith("\b")
        yield f"```console\n{textwrap.dedent(paragraph[2:])}\n```" if verbatim else _prose(paragraph)
    options = [option for option in command.params if isinstance(option, click.Option)]
    if options:
        names = [option.get_help_record(context)[0] for option in options]
        helps = [_prose(_help(option.help, f"{path} {option.opts[0]}")) for option in options]
        yield _table(["Option", ""], zip(map("`{}`".format, names), helps, strict=True))


def commands() -> Iterator[str]:
    root = click.Context(cli, info_name="humlens")
    verbs = list(_subcommands(root))
    yield "# Commands"
    yield from _command(root)
    yield "`DOC` is a document's id, or the path of one of its files. Every verb takes `--help`. Below the verbs are "
    yield "the [query fields](#query-fields) and the [environment variables](#environment-variables)."
    summaries = [(verb.info_name, verb.command.get_short_help_str(200)) for verb in verbs]
    yield _table(["Verb", ""], ((f"[{name}](#{name})", _prose(summary)) for name, summary in summaries))
    for verb in verbs:
        yield f"## {verb.info_name}"
        yield from _command(verb)
        for part in _subcommands(verb):
            yield f"### {verb.info_name} {part.info_name}"
            yield from _command(part)
    yield "## Query fields"
    yield "[Searching](search.md) explains how terms combine."
    fields = sorted(all_fields().items())
    yield _table(
        ["Field", "Example", "Matches"],
        ((f"`{name}:`", f"`{field.example}`", _prose(_help(field.help, f"{name}:"))) for name, field in fields),
    )
    yield f"`sort:` takes {', '.join(map('`{}`'.format, SORTS))}."
    yield "## Environment variables"
    yield _table(["Variable", ""], ((f"`{name}`", meaning) for name, meaning in VARIABLES.items()))


def _definition(thing: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def _signature(name: str, function: Any) -> str:
    """As the source has it, where `inspect.signature` would spell out every alias."""
    definition = _definition(function)
    for argument in ast.walk(definition.args):
        if isinstance(argument, ast.arg) and isinstance(argument.annotation, ast.Constant):
            argument.annotation = ast.Name(argument.annotation.value)
    arguments = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(definition.args)).replace("=", " = ")
    returns = ast.unparse(definition.returns).strip("'")
    return f"{name}({arguments})" + ("" if returns == "None" else f" -> {returns}")


def _entry(head: str, text: str | None) -> str:
    return f"- `{head}`" + (f"<br>\n  {_prose(' '.join(text.split()))}" if text else "")


def _members(kind: type, *, documented: bool = False) -> Iterator[str]:
    for name, member in vars(kind).items():
        function = getattr(member, "fget", None) or getattr(member, "__func__", None) or getattr(member, "func", member)
        if not name.startswith("_") and inspect.isfunction(function):
            text = _help(function.__doc__, function.__qualname__) if documented else function.__doc__
            is_method = callable(getattr(kind, name))
            yield _entry(_signature(name, function) if is_method else name, text)


def _class(kind: type) -> Iterator[str]:
    definition = _definition(kind)
    yield f"### {kind.__name__}"
    if any(getattr(node, "name", "") == "__init__" for node in definition.body):
        yield f"`{_signature(kind.__name__, kind.__init__)}`"
    yield _prose(_help(ast.get_docstring(definition), kind.__name__))
    if fields := [ast.unparse(node) for node in definition.body if isinstance(node, ast.AnnAssign)]:
        yield f"Fields: {', '.join(map('`{}`'.format, fields))}."
    if members := list(_members(kind)):
        yield "\n".join(members)


def _library() -> Iterator[str]:
    yield "## Library"
    yield f"`from humlens import Library`; `{_signature('Library', Library.__init__)}`"
    yield _help(Library.__doc__, "Library")
    yield _help(Library.__init__.__doc__, "Library.__init__")
    for part in sorted(Library.__mro__[1:-1], key=lambda part: part.__name__):
        if members := list(_members(part, documented=True)):
            yield f"### {part.__name__}"
            yield _help(inspect.getmodule(part).__doc__, part.__module__)
            if part.__doc__:
                yield inspect.cleandoc(part.__doc__)
            yield "\n".join(members)
    yield "## Results and errors"
    for name in RESULTS:
        module, _, kind = name.rpartition(".")
        yield from _class(getattr(import_module(f"humlens.{module}"), kind))
    yield "### humlens.errors"
    errors = [kind for kind in vars(import_module("humlens.errors")).values() if inspect.isclass(kind)]
    yield "\n".join(_entry(kind.__name__, kind.__doc__) for kind in errors if issubclass(kind, Exception))


def _modules() -> Iterator[str]:
    seen = set()
    for path in MODULES:
        module = import_module(f"humlens.{path}")
        exports = {name: inspect.unwrap(getattr(module, name)) for name in module.__all__}
        own = {
            name: thing
            for name, thing in exports.items()
            if (inspect.isfunction(thing) or inspect.isclass(thing)) and thing.__module__.startswith("humlens")
            if thing not in seen
        }
        seen.update(own.values())
        yield f"## humlens.{path}"
        yield _help(module.__doc__, path)
        yield "\n".join(
            _entry(_signature(name, thing), _help(thing.__doc__, f"{path}.{name}"))
            for name, thing in own.items()
            if inspect.isfunction(thing)
        )
        for kind in filter(inspect.isclass, own.values()):
            yield from _class(kind)


def _routes() -> Iterator[tuple[str, str, str]]:
    app = FastAPI()
    for router in collect("humlens.web.routes", "router"):
        app.include_router(router)
    for path, methods in sorted(app.openapi()["paths"].items()):
        for method, about in methods.items():
            route = f"{method.upper()} {path}"
            names = [f"`{each['name']}`" for each in about.get("parameters", []) if each["in"] == "query"]
            takes = ", ".join(names + ["a body"] * ("requestBody" in about))
            yield f"`{route}`", takes, _prose(_help(about.get("description"), route))


def api() -> Iterator[str]:
    yield "# Python and HTTP reference"
    contents = ["Library", "Results and errors", *(f"humlens.{path}" for path in MODULES), "HTTP"]
    yield " · ".join(f"[{name}](#{name.lower().replace('.', '').replace(' ', '-')})" for name in contents)
    yield from _library()
    yield from _modules()
    yield "## HTTP"
    yield "Every route but signing in and `/guest` needs a session or `Authorization: Bearer TOKEN`, with a token from "
    yield "`humlens token`. `/openapi.json` has the types of parameters and bodies, and "
    yield "[the household page](household.md#from-python-and-over-http) the statuses and limits."
    yield _table(["Route", "Takes", ""], _routes())


def pages() -> dict[str, str]:
    """Each page's text by its file name. A piece that ends in a space runs on into the next."""
    return {
        f"{page.__name__}.md": "\n\n".join([_NOTICE, *filter(None, page())]).replace(" \n\n", "\n") + "\n"
        for page in (commands, api)
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
