"""Analysis of sound. Functions take a path, or samples together with their rate."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
