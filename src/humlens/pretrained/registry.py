"""Every model that Humlens may download. An analyser names those that it needs."""

from humlens.pretrained.model import Model

SIGLIP = Model(
    name="siglip2-base-1",
    purpose="words and meaning",
    without="Photos cannot be found by what they show yet.",
    repository="google/siglip2-base-patch16-224",
    size="1.5 GB",
    files={
        "tokenizer.model": "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
        "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    },
    variable="HUMLENS_MODEL",
    builder="humlens.vision.embedding.graphs:build_from",
    gpu_suffix="-float",
)

MODELS = (SIGLIP,)
