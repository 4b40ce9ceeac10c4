"""Labelling the regions of outdoor photos, with domain knowledge (dissertation 2.9)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
