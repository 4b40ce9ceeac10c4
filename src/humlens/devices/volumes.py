"""Which disk a folder is on, so that it can be found again when that disk is mounted elsewhere."""

import os
from contextlib import suppress
from pathlib import Path


def identity(folder: Path) -> str:
    """The file system's UUID or serial number."""
    device = folder.stat().st_dev
    for link in Path("/dev/disk/by-uuid").glob("*"):
        with suppress(OSError):
            if link.stat().st_rdev == device:
                return link.name
    return f"{os.statvfs(folder).f_fsid if hasattr(os, 'statvfs') else device:x}"


def mount_points() -> list[Path]:
    import psutil

    return [Path(partition.mountpoint) for partition in psutil.disk_partitions()]


def volume_of(folder: Path) -> str:
    """The disk's identity, a slash, and where on the disk the folder lies."""
    mount = next(above for above in (folder, *folder.parents) if os.path.ismount(above))
    return f"{identity(mount)}/{os.fsencode(folder.relative_to(mount).as_posix()).hex()}"


def whereabouts(volume: str) -> list[Path]:
    """Where the folder that `volume_of` described can be reached now."""
    disk, _, inside = volume.partition("/")
    found = []
    for mount in mount_points():
        with suppress(OSError):
            if identity(mount) == disk:
                found.append(mount / os.fsdecode(bytes.fromhex(inside)))
    return found
