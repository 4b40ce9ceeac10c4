"""Work of several steps, such as an edit with its checks, an import or an upload.

`services.move` imports that module when it is first used, so a command loads only the services that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
