"""Humlens: a photo and music library that is searched by what things look and sound like."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
