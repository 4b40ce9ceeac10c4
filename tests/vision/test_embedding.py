"""The quantised towers against the float graph, which is also what a GPU runs."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from harness import picture
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from skimage import data as samples

from humlens import vision
from humlens.errors import UsageError
from humlens.pretrained.registry import SIGLIP
from humlens.vision.embedding import graphs, towers


def test_eight_bits_agree_with_floats(model, monkeypatch):
    pictures = [samples.chelsea(), samples.brick(), np.asarray(picture(1)), np.zeros((1, 1), np.uint8)]
    quantised = vision.embed(pictures)
    folder = os.environ.get("HUMLENS_MODEL")
    checkpoint = (
        Path(folder, "model.safetensors") if folder else hf_hub_download(SIGLIP.repository, "model.safetensors")
    )
    with safe_open(checkpoint, "np") as weights:
        floats = onnxruntime.InferenceSession(graphs.image_tower(weights, None).SerializeToString())
    monkeypatch.setattr(towers, "_session", lambda tower: floats)
    assert (quantised * vision.embed(pictures)).sum(axis=1).min() > 0.99


def test_a_vector_does_not_depend_on_its_neighbours(model):
    first, second = np.asarray(picture(1)), np.asarray(picture(2, (50, 700)))
    together = vision.embed([first, second])
    assert together.shape == (2, 768)
    assert np.array_equal(together[1], vision.embed([second])[0])
    assert vision.embed([]).shape == (0, 768)


def test_what_is_no_picture_is_refused():
    with pytest.raises(UsageError, match="uint8"):
        vision.embed([np.zeros((8, 8))])
