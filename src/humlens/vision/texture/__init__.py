"""Texture: the dissertation's visual-cortex features (2.4 to 2.8), and a default method on the same filter bank."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
