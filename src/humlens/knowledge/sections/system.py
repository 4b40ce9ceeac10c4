"""What a document is, where it is, and who may see it."""

from humlens.catalogue.rights import LEVELS, Right
from humlens.knowledge.describer import Described, Describer, Section, part
from humlens.media.formats import format_of
from humlens.ontology.meaning import digest
from humlens.ontology.terms import HL, TYPE, XSD, below, literal
from humlens.text import readable

CLASSES = {"photo": HL.Photo, "audio": HL.Recording, "video": HL.Video, "text": HL.Text}


def _names(describer: Describer) -> Described:
    for number, node, id, kind, name in describer.rows("d.id, d.kind, d.name", "documents d", Right.KNOW):
        yield number, ((node, TYPE, CLASSES[kind]), (node, HL.id, f'"{id}"'), (node, HL.fileName, literal(name)))


def _files(describer: Describer) -> Described:
    rights = ", ".join(describer.view.may(right) for right in (Right.METADATA, Right.CONTENT))
    rows = describer.rows(f"d.name, d.size, d.file_hash, d.content_hash, {rights}", "documents d", Right.KNOW)
    for number, node, name, size, file_hash, content_hash, metadata, content in rows:
        triples = part(node, HL.userCentric, below(node, "user"), HL.UserMetadata)
        triples += [(node, HL.mimeType, literal(known.mime))] if (known := format_of(name)) else []
        triples += [(node, HL.fileSize, literal(size))] if metadata else []
        triples += [(node, HL.contentHash, literal(content_hash.hex()))] if content else []
        triples += [(node, HL.fileHash, literal(file_hash.hex()))] if metadata and content else []
        yield number, triples


def _system(describer: Describer) -> Described:
    columns = (
        "u.name, CASE WHEN d.n IN (SELECT document FROM kept) THEN 'always on line' WHEN d.available THEN 'on line' "
        f"ELSE 'off line' END, CASE WHEN {describer.view.may(Right.METADATA)} THEN d.added END"
    )
    for number, node, owner, reach, added in describer.rows(
        columns, "documents d JOIN users u ON u.id = d.owner", Right.KNOW
    ):
        system = below(node, "system")
        yield number, part(node, HL.systemCentric, system, HL.SystemMetadata, owner=owner, accessibility=reach)
        yield number, [(system, HL.added, literal(added, XSD.dateTime))] if added else []


def _storage(describer: Describer) -> Described:
    tables = "documents d JOIN locations l ON l.document = d.n JOIN sources s ON s.id = l.source"
    for number, node, source, path in describer.rows("s.name, l.path", tables, Right.OWN):
        path = readable(path.decode(errors="surrogateescape"))
        stored = below(node, digest(source, path))
        yield number, part(below(node, "system"), HL.storageInfo, stored, HL.StorageInfo, source=source, path=path)


def _security(describer: Describer) -> Described:
    """The owner sees everyone's rights, and others their own."""
    tables = (
        f"documents d LEFT JOIN access a ON a.audience = d.audience AND {describer.view.user.id} IN (d.owner, a.user) "
        "AND a.user != d.owner LEFT JOIN users u ON u.id = a.user"
    )
    for number, node, name, content, metadata in describer.rows("u.name, a.content, a.metadata", tables, Right.KNOW):
        security = below(node, "security")
        yield number, part(node, HL.securityCentric, security, HL.SecurityMetadata)
        if name:
            granted = below(security, digest(name))
            rights = {"contentRight": LEVELS["content"][content], "metadataRight": LEVELS["metadata"][metadata]}
            yield number, part(security, HL.permission, granted, HL.Sharing, grantee=name, **rights)
            yield number, [(granted, TYPE, HL.Changeability)]


SECTIONS = [
    Section(_names, "Photo Recording Video Text id fileName"),
    Section(_files, "fileHash contentHash fileSize mimeType userCentric UserMetadata"),
    Section(_system, "systemCentric SystemMetadata owner added accessibility"),
    Section(_storage, "storageInfo StorageInfo source path"),
    Section(
        _security,
        "securityCentric SecurityMetadata permission Sharing Changeability grantee contentRight metadataRight",
    ),
]
