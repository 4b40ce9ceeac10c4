"""Key finding: the stages of the dissertation's two methods (3.4), and those of the default."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
