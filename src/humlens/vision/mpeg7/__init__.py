"""The visual descriptors of MPEG-7 (ISO/IEC 15938-3), with the standard's quantisation and distances."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
