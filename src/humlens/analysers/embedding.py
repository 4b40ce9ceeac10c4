"""What a picture shows: the model's vector, as 768 little-endian float16."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.media.formats import VISUAL_KINDS
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject
    from humlens.vision.embedding.towers import ForwardPass


def forward_pass(subject: "Subject") -> "ForwardPass":
    """The model's one forward pass over a subject, shared by every analyser that needs it."""
    from humlens.vision.embedding.towers import see

    return subject.once(see, subject.picture)


def analyse(subject: "Subject") -> bytes:
    return forward_pass(subject).vector.astype("<f2").tobytes()


ANALYSER = Analyser("embedding", 1, VISUAL_KINDS, analyse, deep=True, models=(SIGLIP,))
