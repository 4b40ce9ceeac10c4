from typing import TYPE_CHECKING

import click

from humlens.cli.arguments import is_document
from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_listing, warn

if TYPE_CHECKING:
    from humlens.library import Library
    from humlens.model.faces import Face, FaceGroup

faces_argument = click.argument("faces", nargs=-1, required=True, metavar="FACE...")
groups_argument = click.argument("groups", nargs=-1, required=True, metavar="GROUP...")


@click.group("faces", invoke_without_command=True)
@click.option("--all", "singles", is_flag=True, help="Also list the faces that are in no group with another.")
@click.option("--hidden", is_flag=True, help="List the hidden strangers instead.")
@json_option
@click.pass_context
def command(context: click.Context, singles: bool, hidden: bool, as_json: bool) -> None:
    """List the groups of faces in your photos and videos, and say who they are.

    GROUP is a group's number or a person's name. FACE is an id from 'humlens faces show', or a whole GROUP.
    'humlens undo' takes back anything that you say.
    """
    if context.invoked_subcommand:
        return
    library = open_library()
    groups = library.faces(singles=singles, hidden=hidden, sample=None if as_json else 1)
    print_listing(as_json, groups, ((group.id, _size(group), group.faces[0].path) for group in groups))
    _explain(library)


def _size(group: "FaceGroup") -> str:
    return counted(group.size, "face") + (f", {group.automatic:,} automatic" if group.automatic else "")


def _explain(library: "Library") -> None:
    status = library.face_status()
    if not status.enabled:
        warn("Faces are switched off. 'humlens faces on' switches them on.")
    elif status.missing:
        warn(status.missing)
    elif status.waiting:
        warn(f"Not searched for faces yet: {counted(status.waiting, 'document')}. 'humlens scan' does that.")


def _row(face: "Face") -> tuple[str, ...]:
    who = face.name or f"group {face.group}"
    where = ",".join(map(str, face.region)) + ("" if face.start is None else f" at {face.start:.1f} s")
    return face.id, who + (f" (automatic, {face.confidence:.0%})" if face.automatic else ""), where, face.path


def _report(library: "Library", change: int | None) -> None:
    warn(f"{library.changes(limit=1, before=change + 1)[0].summary}." if change else "That was so already.")


@command.command()
@click.argument("subject", metavar="GROUP|DOC")
@json_option
def show(subject: str, as_json: bool) -> None:
    """List the faces of a group or of a document, with their ids. The least sure matches come first."""
    library = open_library()
    in_document = is_document(library, subject)
    faces = library.faces_in(subject) if in_document else library.face_group(subject, doubtful=True).faces
    print_listing(as_json, faces, map(_row, faces))


@command.command("name")
@faces_argument
@click.argument("name")
def name_(faces: tuple[str, ...], name: str) -> None:
    """Say who a group is, or some faces. Later photos of that person get the name automatically."""
    library = open_library()
    _report(library, library.name_faces(*faces, name=name))


@command.command("confirm")
@faces_argument
def confirm_(faces: tuple[str, ...]) -> None:
    """Confirm automatic matches, so that sidecars get them and others see them."""
    library = open_library()
    _report(library, library.confirm_faces(*faces))


@command.command()
@faces_argument
def reject(faces: tuple[str, ...]) -> None:
    """Say that faces are not the person whose name they have."""
    library = open_library()
    _report(library, library.reject_faces(*faces))


@command.command()
@faces_argument
def remove(faces: tuple[str, ...]) -> None:
    """Take single faces out of their groups."""
    library = open_library()
    _report(library, library.take_out_faces(*faces))


@command.command()
@groups_argument
def merge(groups: tuple[str, ...]) -> None:
    """Say that groups are one person. They take the first name that is among them."""
    library = open_library()
    _report(library, library.merge_faces(*groups))


@command.command()
@click.argument("groups", nargs=2, metavar="GROUP GROUP")
def separate(groups: tuple[str, str]) -> None:
    """Say that two groups are different people."""
    library = open_library()
    _report(library, library.separate_faces(*groups))


@command.command()
@groups_argument
@click.option("--undo", is_flag=True, help="Show them again.")
def hide(groups: tuple[str, ...], undo: bool) -> None:
    """Leave strangers out of the list and the viewer."""
    library = open_library()
    _report(library, library.hide_faces(*groups, hidden=not undo))


@command.command()
@click.option("--limit", type=int, default=20, metavar="N", help="The most pairs. Default: 20.")
@json_option
def questions(limit: int, as_json: bool) -> None:
    """List the groups that may be one person. Answer with 'merge' or 'separate'."""
    asked = open_library().face_questions(limit=limit)
    rows = ((each.one.id, each.other.id, f"{each.likeness:.2f}", each.other.faces[0].path) for each in asked)
    print_listing(as_json, asked, rows)


@command.command()
def regroup() -> None:
    """Group all your faces anew. What you have said of them stays."""
    open_library().regroup_faces()


@command.command()
@unasked_option
def off(yes: bool) -> None:
    """Stop finding faces in your documents, and delete those that were found. Confirmed names stay."""
    library = open_library(create=True)
    if not yes:
        confirm(f"Delete your {counted(library.face_status().faces, 'face')} and their automatic matches?")
    library.use_faces(False)


@command.command()
def on() -> None:
    """Find faces in your documents again, from the next scan on."""
    library = open_library()
    library.use_faces(True)
    _explain(library)
