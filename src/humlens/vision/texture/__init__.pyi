from .classifier import TextureClassifier as TextureClassifier
from .features import texture_features as texture_features
from .segmentation import segment as segment
from .signature import texture_signature as texture_signature
