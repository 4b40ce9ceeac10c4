from .classifier import TextureClassifier as TextureClassifier
from .features import texture_features as texture_features
from .segmentation import segment as segment
