"""Every model that Humlens may download. An analyser names those that it needs."""

from humlens.pretrained.face_models import FaceModels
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

FACES = FaceModels(
    name="faces-1",
    purpose="faces",
    without="Faces cannot be found yet.",
    repository="opencv",
    repositories=("opencv/face_detection_yunet", "opencv/face_recognition_sface"),
    size="39 MB",
    files={
        "face_detection_yunet_2023mar.onnx": "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
        "face_recognition_sface_2021dec.onnx": "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    },
    variable="HUMLENS_FACE_MODEL",
    builder="humlens.vision.faces.graphs:build_from",
)

MODELS = (SIGLIP, FACES)
