"""The manual's examples run as written, and its links lead somewhere.

Blocks fenced as `sh` or `python` run page by page, in a home folder that holds the demo collection, already indexed.
A `console` block needs a server, a GPU or a data set, so only its verbs, options and scripts are looked up.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from harness import ROOT

from humlens import Library
from humlens.cli import cli, run
from humlens.demo import write_demo

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Installing, serving and testing never end or would run these tests again. .ci/run and .ci/installed do them.
SETTING_UP = re.compile(r"python3 run |pipx? install |git clone |cd humlens|\.ci/run|humlens serve")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, *languages):
    return [(language, code) for language, code in FENCE.findall(page.read_text("utf-8")) if language in languages]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def tokens(command):
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


def commands(code):
    """A line goes on after a backslash or inside quotes."""
    command = ""
    for line in code.replace("\\\n", "").splitlines(keepends=True):
        command += line
        try:
            words = tokens(command)
        except ValueError:
            continue
        if words:
            yield command.removeprefix("$ ").strip()
        command = ""
    assert not command, "a quote is left open"


def look_up(words):
    """Fails on a verb or an option that `humlens WORDS` lacks. Capitals stand for the reader's own words."""
    command, words = cli, iter(words)
    for word in words:
        context = click.Context(command)
        options = {
            name: option for option in command.get_params(context) for name in option.opts + option.secondary_opts
        }
        if word in ("--", "|", ">", "&&", "&", "VERB"):
            return
        if word.startswith("-") and word != "-":
            assert word in options, f"humlens {command.name} has no option {word}"
            if not options[word].is_flag:
                next(words, None)
        elif isinstance(command, click.Group) and word != "...":
            found = command.get_command(context, word) or command.get_command(context, "label")
            assert found, f"{command.name} has no verb {word}"
            command = found


@each(PAGES)
def test_every_command_that_is_named_exists(page):
    named = [command for _, code in blocks(page, "sh", "console") for command in commands(code)]
    named += re.findall(r"`((?:humlens|python3?) [^`\[]*)`", prose(page))
    for command in named:
        match tokens(command):
            case ["python3", "run", "test", *_]:
                pass
            case ["humlens", *words] | ["python3", "run", *words]:
                look_up(words)
            case ["python", "-m", module, *_] if module.startswith("training"):
                assert (ROOT / module.replace(".", "/") / "__main__.py").exists(), command
            case ["python", script, *_] if script.endswith(".py"):
                assert (ROOT / script).exists(), command
    assert not re.findall(r"^ {4}(?:humlens|python) .*", prose(page), re.MULTILINE), (
        "fence these, so that they are tested"
    )


def test_a_wrong_verb_or_option_is_noticed():
    look_up(["--as", "ann", "link", "add", "--days", "3"])
    for wrong in (["fnd"], ["link", "drop"], ["find", "--days", "3"]):
        with pytest.raises(AssertionError, match="has no"):
            look_up(wrong)


@each(PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory, model):
    """A copy of a home folder with an indexed library, and the place where it was made."""
    home = write_demo(tmp_path_factory.mktemp("home").resolve())
    with Library(home / ".library") as library:
        assert not library.add(home / "Pictures", home / "Music", jobs=1).failures
    return shutil.copytree(home, tmp_path_factory.mktemp("copy") / "home"), home


@pytest.fixture
def home(indexed, monkeypatch):
    copy, home = indexed
    shutil.rmtree(home)
    shutil.copytree(copy, home)
    monkeypatch.setenv("HUMLENS_LIBRARY", str(home / ".library"))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(home)


def execute(command):
    """The exit status. A lone `humlens` runs in this process, which has the model loaded, on the shell's words."""
    words = tokens(command)
    assert "--cluster" not in words and not any("://" in word for word in words), (
        "this names a host: fence it as console"
    )
    shell = ["bash", "-e", "-o", "pipefail", "-c"]
    if words[0] != "humlens" or any(word and not word.strip("();<>|&") for word in words):
        return subprocess.run([*shell, command], stdin=subprocess.DEVNULL, timeout=600).returncode
    expanded = subprocess.check_output([*shell, f"printf '%s\\0' {command}"], text=True)
    return run(expanded.split("\0")[1:-1])


@each([page for page in PAGES if blocks(page, "sh", "python")])
def test_the_examples_run(page, home):
    names = {}
    for language, code in blocks(page, "sh", "python"):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for command in commands(code):
            if SETTING_UP.match(command):
                continue
            if command.startswith("cd "):
                os.chdir(os.path.expanduser(tokens(command)[1]))
            else:
                print("$", command, flush=True)
                assert execute(command) == 0, command
