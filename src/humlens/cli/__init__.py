"""The command line. Each module of `verbs` defines `command`, and imports what is heavy only when it runs."""

import gc
import importlib
import io
import os
import signal
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from humlens.cli.common import FAILED, INTERRUPTED, WRONG_USAGE, Options
from humlens.cli.library_options import accept_library_options
from humlens.cli.output import warn
from humlens.cli.tasks import MEANT, by_task
from humlens.discovery import module_names
from humlens.errors import HumlensError, UsageError

_VERBS = f"{__name__}.verbs"
_VERB_COLUMN = 11


class _Verbs(click.Group):
    """A module named after a Python keyword ends in an underscore."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name.rstrip("_") for name in module_names(_VERBS)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = dict(zip(self.list_commands(ctx), module_names(_VERBS), strict=True)).get(cmd_name)
        if not module:
            return None
        command: click.Command = importlib.import_module(f"{_VERBS}.{module}").command
        accept_library_options(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in MEANT:
            ctx.fail(f"There is no command '{args[0]}'. Use 'humlens {MEANT[args[0]]}'.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, verbs in by_task(self.list_commands(ctx)).items():
            commands = {verb: self.get_command(ctx, verb) for verb in verbs}
            room = formatter.width - _VERB_COLUMN - 6
            rows = [
                (verb.ljust(_VERB_COLUMN), each.get_short_help_str(room)) for verb, each in commands.items() if each
            ]
            with formatter.section(task):
                formatter.write_dl(rows)


@click.group("humlens", cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--library",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The library's folder. Default: HUMLENS_LIBRARY, else your user data folder.",
)
@click.option("--as", "user", metavar="USER", help="Act with exactly this user's rights.")
@click.version_option(package_name="humlens")
@click.pass_context
def cli(context: click.Context, library: Path | None, user: str | None) -> None:
    """A photo and music library that is searched by what things look and sound like.

    Start with 'humlens serve FOLDER...'. --library and --as may also follow the verb.
    """
    context.obj = Options(library, user)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # a file name that is not UTF-8 goes out as it came in
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run()
    gc.freeze()  # collecting garbage on the way out would take a tenth of a short command's time
    sys.exit(status)


def run(words: Sequence[str] | None = None) -> int:
    """Carry out one command line, by default this process's, and give its exit status."""
    try:
        status = cli.main(words, standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        warn("Interrupted. Nothing is lost: run the command again to go on.")
        return INTERRUPTED
    except BrokenPipeError:  # as in `humlens find | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (HumlensError, OSError, sqlite3.DatabaseError) as error:
        warn(f"Error: {error}")
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
