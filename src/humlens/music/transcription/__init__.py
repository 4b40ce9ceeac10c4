"""Melody transcription: the stages of the dissertation's method (3.3), and those of the learned default."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
