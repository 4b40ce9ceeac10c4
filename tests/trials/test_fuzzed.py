"""What fuzzing has found, and that the fuzzers' targets still run."""

from contextlib import suppress

import pytest

from fuzz.targets import TARGETS
from humlens import HumlensError


def npy(header):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header


FINDINGS = {
    "queries": [b"a\x85"],
    "notes": ["do re mi sİ".encode()],
    "tables": [
        npy(b"{'descr': '<f4', 'fortran_order': False, 'shape': (3, 0)}"),
        npy(b"{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999999999999, 3)}"),
        npy(b"{'descr': '''<f4"),
        npy(b"{'descr': ("),
    ],
}


@pytest.mark.parametrize("name", TARGETS)
def test_findings_stay_mended_and_seeds_are_accepted(name, tmp_path):
    target, seeds = TARGETS[name](tmp_path)
    accepted = 0
    for seed in seeds:
        with suppress(HumlensError):
            target(seed)
            accepted += 1
    assert accepted >= (1 if name == "scenes" else 0.8 * len(seeds))  # a list of classes is not also a list of rules
    for finding in FINDINGS.get(name, []):
        with suppress(HumlensError):
            target(finding)
