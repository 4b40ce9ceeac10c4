"""Running the modules here that need a process of their own."""

import os
import subprocess
import sys

from harness import ROOT


def run(module, *arguments, cwd=None):
    """What the module printed."""
    done = subprocess.run(
        [sys.executable, "-m", f"trials.{module}", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests"), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert done.returncode == 0, done.stderr[-6000:]
    return done.stdout
