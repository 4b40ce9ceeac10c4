"""Fuzz one parser with atheris. It goes on after a finding, and keeps one input for each place that fails."""

import argparse
import gc
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path
from types import FunctionType

import atheris

from humlens.errors import HumlensError

_SLOW_SECONDS = 5
_PIECES = re.compile(rb"([\w.+-]+|\n)")
_ODD = [
    *(b"", b"0", b"-1", b"1e999", b"nan", b"inf", b"1e-999", b"9" * 20, b"9" * 5000, b"0000", b"9999-12-31", b".."),
    *(
        b"/",
        b"\\u0000",
        b"&#10;",
        b"\0",
        b"\xff",
        b"%",
        b"*",
        *(text.encode() for text in ["²", "٣", "İ", "ſ", "́", "\ufffe"]),
    ),
]


def mutate(data, most, seed):
    """Changing a whole word or line keeps the syntax, and so gets further into a format than changing bytes does."""
    rng = random.Random(seed)
    if rng.random() < 0.3:
        return atheris.Mutate(data, most)
    by_word = rng.random() < 0.7
    pieces = _PIECES.split(data) if by_word else data.splitlines(keepends=True) or [b""]
    at = rng.randrange(len(pieces) // 2) * 2 + 1 if by_word and len(pieces) > 1 else rng.randrange(len(pieces))
    others = pieces[1::2] or pieces if by_word else [b"", pieces[at] * 2, pieces[at] + rng.choice(pieces)]
    pieces[at] = rng.choice(_ODD if by_word and rng.random() < 0.5 else others)
    return b"".join(pieces)[:most]


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=["queries", "keys", "notes", "tables", "imports", "scenes"])
    parser.add_argument("folder", type=Path, help="where the corpus and the findings are kept between runs")
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    corpus, findings = options.folder / options.target, options.folder / "findings"
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)

    from fuzz.targets import TARGETS

    target, seeds = TARGETS[options.target](Path(tempfile.mkdtemp(dir=options.folder)))
    warnings.simplefilter("error", RuntimeWarning)

    def keep(data, place, account):
        if not (file := findings / f"{options.target}-{place}").exists():
            file.write_bytes(data)
            print(f"Finding: {file}\n{account}", file=sys.stderr)

    def attempt(data):
        began = time.process_time()
        try:
            target(data)
        except HumlensError as error:
            str(error).encode(errors="surrogateescape")
        except Exception as error:
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "-packages" not in frame.filename]
            keep(
                data, f"{type(error).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}", traceback.format_exc()
            )
        if time.process_time() - began > _SLOW_SECONDS and data not in seeds:
            keep(data, "slow", f"It took more than {_SLOW_SECONDS} s.")

    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
        attempt(seed)  # which also imports all that is loaded late
    _instrument()
    flags = [f"-max_total_time={options.seconds}", "-max_len=50000", "-print_final_stats=1", "-timeout=300"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={findings}/", *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def _instrument():
    """The project's own functions, apart from those that Numba compiles."""
    package = str(Path(sys.modules["humlens"].__file__).parent)
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    for function in functions:
        module = function.__globals__
        if (
            function.__code__.co_filename.startswith(package)
            and "jit" not in module
            and "<locals>" not in function.__qualname__
        ):
            atheris.instrument_func(function)


main()
