"""Nested and multiscale TADs from Hi-C maps: a cooltools plugin.

Names load on first use, so that registering the command costs cooltools nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api.calling import call_boundaries, call_domains, call_tads
    from .api.simulate import simulate
    from .errors import InputError, RobustadWarning, WorkerError
    from .io.bedframes import read_table
    from .plots.region import plot_region

_HOMES = {
    "api.calling": ("call_boundaries", "call_domains", "call_tads"),
    "api.simulate": ("simulate",),
    "errors": ("InputError", "RobustadWarning", "WorkerError"),
    "io.bedframes": ("read_table",),
    "plots.region": ("plot_region",),
}
__all__ = [
    "InputError",
    "RobustadWarning",
    "WorkerError",
    "call_boundaries",
    "call_domains",
    "call_tads",
    "plot_region",
    "read_table",
    "simulate",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
