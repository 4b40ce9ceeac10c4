"""Embed a sentence about each concept of the taxonomy that can be seen. Run it after changing the taxonomy.

python training/concept_vectors.py
"""

import numpy as np

from humlens import vision
from humlens.ontology.taxonomy import ROOTS
from humlens.ontology.terms import HL, local_name
from humlens.ontology.vocabulary import Vocabulary
from humlens.vision.embedding.concepts import FILE, PROMPT

TOO_ABSTRACT = (
    "Agent Mother Father Organisation Company Club LivingThing Object Structure Device Accessory Gathering "
    "Settlement Weather"
)

taxonomy = Vocabulary().taxonomy
concepts = sorted(taxonomy.concepts - {*ROOTS, *(HL[name] for name in TOO_ABSTRACT.split())})
vectors = vision.embed_text(PROMPT.format(taxonomy.name(concept)) for concept in concepts)
vectors *= 127 / np.abs(vectors).max(axis=1, keepdims=True)
np.savez_compressed(FILE, names=[*map(local_name, concepts)], vectors=np.rint(vectors).astype(np.int8))
