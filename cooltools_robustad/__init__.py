"""Nested and multiscale TADs from Hi-C maps: a cooltools plugin.

The public names are listed in ``__init__.pyi``. They load on first use, so that registering the
command costs cooltools nothing.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
