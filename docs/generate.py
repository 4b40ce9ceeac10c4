"""Write commands.md and api.md from the help texts and docstrings: python docs/generate.py"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import click
from fastapi import FastAPI

import humlens
from humlens import Library
from humlens.cli import cli
from humlens.cli.tasks import by_task
from humlens.discovery import collect
from humlens.model.record import Record
from humlens.search.fields import all_fields
from humlens.search.filters import all_sorts

VARIABLES = {
    "HUMLENS_LIBRARY": "The library's folder, unless `--library` is given. Default: `humlens` in your user data folder",
    "HUMLENS_CACHE": "Where the built model and the table of places lie. Default: `humlens` in your user cache folder",
    "HUMLENS_MODEL": "A folder with the [model's](indexing.md#the-model) published files, to use instead of a download",
    "HUMLENS_FACE_MODEL": "A folder with your own [face models](people.md#the-models), to use instead of a download",
    "HUMLENS_DEVICE": "`cuda` runs the embedding and the texture filter bank on a GPU",
    "HUMLENS_PUBLIC_URL": "The address that browsers use, for `serve` and `link add`",
    "OMP_NUM_THREADS": "The most threads that a neural network uses",
    "AWS_ENDPOINT_URL_S3": "The [S3 server](devices.md#servers) of a new source, unless `--endpoint` is given",
    "AWS_ENDPOINT_URL": "The same, if that is not set",
    "SSL_CERT_FILE": "A private certificate authority for WebDAV servers",
    "FORWARDED_ALLOW_IPS": "The address of a [proxy](household.md#serving-behind-tls) on another machine",
}
MODULES = ("vision", "vision.mpeg7", "vision.scenes", "music", "music.tonality", "learn", "audit")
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
    options = [option for option in command.params if isinstance(option, click.Option) and not option.hidden]
    if options:
        names = [option.get_help_record(context)[0] for option in options]
        helps = [_prose(_help(option.help, f"{path} {option.opts[0]}")) for option in options]
        yield _table(["Option", ""], zip(map("`{}`".format, names), helps, strict=True))


def commands() -> Iterator[str]:
    root = click.Context(cli, info_name="humlens")
    verbs = list(_subcommands(root))
    yield "# Commands"
    yield from _command(root)
    yield "`DOC` is a document's id, or the path of one of its files. Every verb takes `--help`, and `--library` and "
    yield "`--as` may also follow it. Below the verbs are the "
    yield "[query fields](#query-fields) and the [environment variables](#environment-variables)."
    summaries = {verb.info_name: _prose(verb.command.get_short_help_str(200)) for verb in verbs}
    for task, names in by_task(list(summaries)).items():
        yield _table([task, ""], ((f"[{name}](#{name})", summaries[name]) for name in names))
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
    yield f"`sort:` takes {', '.join(map('`{}`'.format, all_sorts()))}."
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


def _sections(docstring: str) -> tuple[str, dict[str, str], str]:
    """A docstring's description, what it says of each parameter, and what it says of the result."""
    description, *rest = re.split(r"^(Args|Attributes|Returns):\n", inspect.cleandoc(docstring), flags=re.MULTILINE)
    sections = dict(zip(rest[::2], map(textwrap.dedent, rest[1::2]), strict=True))
    listed = sections.get("Args") or sections.get("Attributes", "")
    names_and_texts = re.split(r"^\**(\w+): ", listed, flags=re.MULTILINE)[1:]
    parameters = dict(zip(names_and_texts[::2], names_and_texts[1::2], strict=True))
    return description, parameters, sections.get("Returns", "")


def _one_line(text: str) -> str:
    return _prose(" ".join(text.split()))


def _entry(head: str, text: str | None) -> str:
    description, parameters, result = _sections(text or "")
    lines = [f"- `{head}`" + (f"<br>\n  {_one_line(description)}" if description else "")]
    lines += [f"  - `{name}`: {_one_line(meaning)}" for name, meaning in parameters.items()]
    if result:
        lines.append(f"  - Returns: {_one_line(result)}")
    return "\n".join(lines)


def _function_help(function: Any, name: str) -> str:
    """The docstring, which must explain each parameter and the result."""
    text = _help(function.__doc__, name)
    _, explained, result = _sections(text)
    signature = inspect.signature(function)
    for parameter in signature.parameters.keys() - {"self", "cls"} ^ explained.keys():
        raise UndocumentedError(f"{name} and its docstring disagree on the parameter {parameter}.")
    if signature.return_annotation not in (None, "None") and not result:
        raise UndocumentedError(f"{name} does not say what it returns.")
    return text


def _members(kind: type, *, documented: bool = False) -> Iterator[str]:
    for name, member in vars(kind).items():
        function = getattr(member, "fget", None) or getattr(member, "__func__", None) or getattr(member, "func", member)
        if name.startswith("_") or not inspect.isfunction(function) or function.__name__ != name:
            continue
        if not callable(getattr(kind, name)):
            yield _entry(name, _help(function.__doc__, function.__qualname__) if documented else function.__doc__)
        else:
            text = _function_help(function, function.__qualname__) if documented else function.__doc__
            yield _entry(_signature(name, function), text)


def _fields(kind: type) -> Iterator[str]:
    """Its own, and those that it inherits from Humlens's classes."""
    for ancestor in reversed(kind.__mro__):
        if ancestor.__module__.startswith("humlens") and ancestor is not Record:
            fields = (node for node in _definition(ancestor).body if isinstance(node, ast.AnnAssign))
            yield from (ast.unparse(node) for node in fields if not ast.unparse(node.target).startswith("_"))


def _class(kind: type) -> Iterator[str]:
    definition = _definition(kind)
    yield f"### {kind.__name__}"
    if any(getattr(node, "name", "") == "__init__" for node in definition.body):
        yield f"`{_signature(kind.__name__, kind.__init__)}`"
    description, attributes, _ = _sections(_help(ast.get_docstring(definition), kind.__name__))
    yield _prose(description.strip())
    if fields := list(_fields(kind)):
        yield f"Fields: {', '.join(map('`{}`'.format, fields))}."
    yield "\n".join(f"- `{name}`: {_one_line(meaning)}" for name, meaning in attributes.items())
    yield "\n".join(_members(kind))


def _library() -> Iterator[str]:
    yield "## Library"
    yield _help(Library.__doc__, "Library")
    yield _entry(_signature("Library", Library.__init__), _function_help(Library.__init__, "Library"))
    yield "\n".join(_members(Library, documented=True))
    for topic in Library.__bases__:
        yield f"### {topic.__name__}"
        yield _help(inspect.getmodule(topic).__doc__, topic.__module__)
        yield "\n".join(_members(topic, documented=True))


def _results() -> Iterator[str]:
    yield "## Results and errors"
    yield "`humlens` exports each of these. A result that is a `dict` has its keys as attributes too: `shown.title` is "
    yield '`shown["title"]`.'
    exports = [getattr(humlens, name) for name in sorted(humlens.__all__)]
    kinds = [kind for kind in exports if inspect.isclass(kind) and kind is not Library]
    listed_below = [getattr(module, name) for module in _science_modules() for name in module.__all__]
    for kind in kinds:
        if not issubclass(kind, Exception) and not any(kind is other for other in listed_below):
            yield from _class(kind)
    yield "### humlens.errors"
    yield "\n".join(_entry(kind.__name__, kind.__doc__) for kind in kinds if issubclass(kind, Exception))


def _science_modules() -> list[ModuleType]:
    return [import_module(f"humlens.{path}") for path in MODULES]


def _modules() -> Iterator[str]:
    seen = set()
    for module in _science_modules():
        exports = {name: inspect.unwrap(getattr(module, name)) for name in module.__all__}
        own = {
            name: thing
            for name, thing in exports.items()
            if (inspect.isfunction(thing) or inspect.isclass(thing)) and thing.__module__.startswith("humlens")
            if thing not in seen
        }
        seen.update(own.values())
        yield f"## {module.__name__}"
        yield _help(module.__doc__, module.__name__)
        yield "\n".join(
            _entry(_signature(name, thing), _function_help(thing, f"{module.__name__}.{name}"))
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
    yield from _results()
    yield from _modules()
    yield "## HTTP"
    yield "Every route but signing in and `/guest` needs a session or `Authorization: Bearer TOKEN`, with a token from "
    yield "`humlens token`. `/openapi.json` has the types of parameters, bodies and answers. A key or parameter "
    yield "that a route does not know is refused with status 422. An edit's header `X-Change` holds its number for "
    yield "`/api/undo`. See "
    yield "[the household page](household.md#from-python-and-over-http) for the statuses and limits."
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
