"""Taking a password without showing it, or leaving it in the shell's history."""

import sys

import click

stdin_option = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


def read_password(from_stdin: bool, *, twice: bool = True) -> str:
    if from_stdin:
        return sys.stdin.buffer.readline(1 << 16).decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if not sys.stdin.isatty():
        raise click.UsageError("There is no terminal to ask for a password on. Pass --password-stdin.")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=twice, err=True))
