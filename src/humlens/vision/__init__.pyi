from . import mpeg7 as mpeg7
from .embedding.towers import embed as embed
from .embedding.towers import embed_text as embed_text
from .scenes.labelling import label_scene as label_scene
from .texture.classifier import TextureClassifier as TextureClassifier
from .texture.features import texture_features as texture_features
from .texture.segmentation import segment as segment
