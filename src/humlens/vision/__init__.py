"""Analysis of pictures, which are uint8 arrays, grey or RGB, of any size."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
