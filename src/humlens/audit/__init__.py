"""Judging features by their statistics, beside MPEG-7 as the reference (Eidenberger and Zaharieva, 3 and 4.2)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
