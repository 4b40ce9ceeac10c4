"""The moments of a video, as segments: each a span, its frame, and the model's vector of that in 8 bits.

The bytes are a `windows.RECORD` for each, by which words find what is small in a frame.
"""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.model.analysis import Analysis, Segment
from humlens.ontology.features import Description
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject

_FRAME_PIXELS = 512 * 288
_FRAME_QUALITY = 70


def analyse(subject: "Subject") -> Analysis:
    import numpy as np

    from humlens.media.pictures import to_jpeg
    from humlens.vision.embedding import windows
    from humlens.vision.embedding.towers import see

    segments, records = [], []
    for number, moment in enumerate(subject.moments(_FRAME_PIXELS)):
        seen = see(np.asarray(moment.image))
        records.append(windows.encode(*windows.cut(seen.tokens)))
        codes = np.rint(127 * seen.vector / abs(seen.vector).max()).astype(np.int8)
        span, jpeg = (moment.start, moment.end), to_jpeg(moment.image, _FRAME_QUALITY)
        segments.append(Segment(number, span=span, vector=codes.tobytes(), picture=jpeg))
    return Analysis(b"".join(records) or None, tuple(segments))


def as_embedding(moment: Segment) -> bytes:
    """Its vector, in the form in which a photo's is stored."""
    import numpy as np

    vector = np.frombuffer(moment.vector or b"", np.int8).astype(np.float32)
    return bytes((vector / np.linalg.norm(vector)).astype("<f2").tobytes())


ANALYSER = Analyser("moments", 1, frozenset({"video"}), analyse, deep=True, models=(SIGLIP,))
DESCRIPTION = Description(lambda found: ())  # a long film's bytes would swell every export
