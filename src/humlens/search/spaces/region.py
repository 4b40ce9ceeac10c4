"""Pictures that hold, anywhere, the material or thing in a part of the example."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image

from humlens.analysers.parts import ANALYSER
from humlens.catalogue import documents, features
from humlens.errors import UnavailableError, UsageError
from humlens.media.pictures import WORKING_PIXELS, reduced
from humlens.media.regions import Region, region_fractions, region_pixels
from humlens.pretrained.registry import SIGLIP
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.segments import segment_vectors
from humlens.search.spaces import Ranking, Space
from humlens.vision.scenes.parts import LENGTH, PARTS, appearance, matching_box, region_vector
from humlens.vision.scenes.patches import patch_features

_SURE_COSINE = 0.6
_LEAST_SHARE = 0.15  # of the width or height that the model is shown; around a smaller region the view closes in


def _region_of(scope: Scope, example: Example) -> tuple[Image.Image, Region]:
    if example.kind(scope) not in ANALYSER.kinds:
        raise UsageError("Only a picture has regions.")
    if not SIGLIP.is_ready():
        raise UnavailableError("The model is missing. Run 'humlens model' to fetch it, or search by texture.")
    return example.whole(scope)


def _query(image: Image.Image, region: Region) -> np.ndarray:
    """The region is seen amid its surroundings, as the stored parts were."""
    image, region = _closer(image, region)
    return region_vector(appearance(patch_features(np.asarray(reduced(image, WORKING_PIXELS)))), region)


def _closer(image: Image.Image, region: Region) -> tuple[Image.Image, Region]:
    corner, extent, size = np.array(region[:2]), np.array(region[2:]), np.array(image.size)
    view = np.clip(np.ceil(extent.max() / _LEAST_SHARE * size), np.minimum(32, size), size)
    start = np.clip(np.rint((corner + extent / 2) * size - view / 2), 0, size - view)
    left, top, right, bottom = np.concatenate([start, start + view])
    (x, y), (width, height) = (corner * size - start) / view, extent * size / view
    return image.crop((left, top, right, bottom)), (x, y, width, height)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    with ThreadPoolExecutor(1) as pool:  # a first search loads the model while it reads the vectors
        embedding = pool.submit(_query, *_region_of(scope, example))
        vectors = segment_vectors(scope.db, ANALYSER, LENGTH)
    query = embedding.result()
    numbers, dots = vectors.best_dots(candidates, query)
    scores = np.maximum(dots / 127, 0)
    scores[numbers == example.document] = 1

    def details(document: int) -> dict[str, object]:
        box = _matching_box(scope, document, query)
        metadata = documents.metadata_of(scope.db, document)
        if document == example.document and example.region:
            box = region_fractions(example.region, metadata.width, metadata.height)
        pixels = region_pixels(box, metadata.width or 0, metadata.height or 0)
        return {"region": pixels, "region_fractions": [round(part, 4) for part in box]}

    return Ranking(numbers, scores, scores >= _SURE_COSINE, details)


def _matching_box(scope: Scope, document: int, query: np.ndarray) -> Region:
    part_scores = np.zeros(PARTS)
    for segment in features.segments_of(scope.db, document, ANALYSER.name):
        part_scores[segment.number] = np.frombuffer(segment.vector or b"", np.int8) @ query / 127
    stored = features.load(scope.db, document, ANALYSER.name, ANALYSER.version)
    return matching_box(part_scores, np.frombuffer(stored, np.uint8)) if stored else (0, 0, 1, 1)


SPACE = Space(ANALYSER, rank)
