from typing import Any

import click

from humlens.cli import hit_output
from humlens.cli.common import json_option, open_library, region_option
from humlens.cli.feedback_options import learner_option, no_option, yes_option
from humlens.cli.output import print_json, warn
from humlens.cli.query_words import QueryCommand, say_how_read


@click.command("find", cls=QueryCommand)
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option("--like", multiple=True, metavar="DOC|FILE", help="An example: a document or any file. May be repeated.")
@region_option
@click.option("--by", metavar="SPACE", help="How to compare with the example. Default: meaning, colour or melody.")
@click.option("--hum", metavar="FILE|NOTES", help="A hum or MIDI file, notes ('C E G C') or a contour ('*UUDR').")
@click.option("--sketch", metavar="FILE", help="A drawing of lines and colours on white. With --by shape, an outline.")
@click.option("--icon", "icons", multiple=True, metavar="COLOUR@PLACE", help="Such as blue@top. May be repeated.")
@yes_option
@no_option
@learner_option
@click.option("--propose", is_flag=True, help="List what is most worth judging next. At first, a random sample.")
@click.option("--limit", "-n", type=click.IntRange(0), default=50, metavar="N", help="Default: 50. All hits: 0.")
@json_option
@click.option("--paths", is_flag=True, help="Print only paths, one on each line.")
@click.option("-0", "null", is_flag=True, help="Print only paths, each ended by a zero byte, for 'xargs -0'.")
@click.option("--m3u", is_flag=True, help="Print a playlist.")
@click.option("--unsure", is_flag=True, help="Keep the least bad matches of words or a hum in paths and playlists.")
def command(
    query: tuple[str, ...], limit: int, as_json: bool, paths: bool, null: bool, m3u: bool, unsure: bool, **parts: Any
) -> None:
    """Search by a sentence, fields and examples. No query lists everything.

    \b
      humlens find Ann at the beach last summer without Bob
      humlens find red boat taken:2019..2021 ^tag:work
      humlens find --like holiday.jpg --by colour
      humlens find --hum hum.m4a
      humlens find kind:audio artist:bach --m3u
    """
    if as_json + (paths or null) + m3u > 1:
        raise click.UsageError("Choose one of --json, --paths and --m3u.")
    hits = open_library().find(" ".join(query), limit=limit or None, **parts)
    say_how_read(hits.reading)
    shown = list(hits)
    if (paths or null or m3u) and not unsure and (parts["hum"] or not any(parts.values())):
        # A list of paths cannot mark a hit as doubtful, and is often fed to another program unseen.
        shown = [hit for hit in hits if hit.confident]
    if as_json:
        print_json(hits)
    elif m3u:
        hit_output.print_playlist(shown)
    elif paths or null:
        hit_output.print_paths(shown, null=null)
    else:
        hit_output.print_hits(hits)
    for note in hits.notes:
        if note not in hits.reading.notes:
            warn(note)
    if len(shown) < len(hits):
        warn("Hits that are only the least bad are left out. --unsure keeps them.")
    elif hits and hits[-1].confident and hits.total > len(hits):
        warn(f"These are the first {len(hits):,}. --limit 0 gives all.")
