import click

from humlens.cli.common import counted, json_option, open_library, print_json, say

_SHOWN = 10


@click.command("undo")
@click.argument("change", type=int, required=False)
@json_option
def command(change: int | None, as_json: bool) -> None:
    """Take back your latest change to annotations, or the one of that number in 'humlens history'."""
    steps = open_library().undo(change)
    if as_json:
        print_json(steps)
        return
    for step in steps[:_SHOWN]:
        say(f"{'Restored' if step.action == 'add' else 'Removed'}: {step.summary}")
    if len(steps) > _SHOWN:
        say(f"... and {counted(len(steps) - _SHOWN, 'more step')}.")
