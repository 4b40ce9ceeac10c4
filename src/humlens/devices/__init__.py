"""Where files lie: folders of this machine, and SFTP, WebDAV and S3 servers, behind one small interface."""

import importlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from humlens.devices.addresses import Address
from humlens.devices.device import Device


def connect(address: Address) -> Device:
    """Reach a device. Only the client library of its protocol is imported."""
    device: Device = importlib.import_module(f"{__name__}.{address.protocol}").DEVICE(address)
    return device


@contextmanager
def connected(address: Address) -> Iterator[Device]:
    with closing(connect(address)) as device:
        yield device
