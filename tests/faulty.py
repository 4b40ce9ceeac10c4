"""An analyser that misbehaves on files named for it. Worker processes import it by name."""

import os
import time

from humlens.analysers import Analyser


def analyse(subject):
    if subject.path.stem == "hangs":
        time.sleep(600)
    if subject.path.stem == "crashes":
        os.abort()
    if subject.path.stem == "raises":
        raise ValueError("no good")
    return subject.path.name.encode()


def analyser(version=1, deep=False):
    return Analyser("faulty", version, frozenset({"photo"}), analyse, deep=deep)
