"""What this process may use of the machine."""

import os
from pathlib import Path

import platformdirs


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def gpu_wanted() -> bool:
    return os.environ.get("HUMLENS_DEVICE", "").lower() == "cuda"


def cache_folder() -> Path:
    """For what is downloaded or built once, and serves every library."""
    return Path(os.environ.get("HUMLENS_CACHE") or platformdirs.user_cache_dir("humlens"))
