"""Nested and multiscale TADs from Hi-C maps: a cooltools plugin.

Names load on first use, so that registering the command costs cooltools nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api.calling import call_boundaries, call_domains, call_tads
    from .api.multiscale import call_multiscale
    from .api.panels import add_to_panel, build_panel, import_panel
    from .api.refining import refine_boundaries
    from .api.simulate import simulate
    from .errors import InputError, RobustadWarning, WorkerError
    from .io.bedframes import read_table
    from .io.panel import Panel
    from .plots.region import plot_region
    from .plots.scales import plot_scales

_HOMES = {
    "api.calling": ("call_boundaries", "call_domains", "call_tads"),
    "api.multiscale": ("call_multiscale",),
    "api.panels": ("add_to_panel", "build_panel", "import_panel"),
    "api.refining": ("refine_boundaries",),
    "api.simulate": ("simulate",),
    "errors": ("InputError", "RobustadWarning", "WorkerError"),
    "io.bedframes": ("read_table",),
    "io.panel": ("Panel",),
    "plots.region": ("plot_region",),
    "plots.scales": ("plot_scales",),
}
__all__ = [
    "InputError",
    "Panel",
    "RobustadWarning",
    "WorkerError",
    "add_to_panel",
    "build_panel",
    "call_boundaries",
    "call_domains",
    "call_multiscale",
    "call_tads",
    "import_panel",
    "plot_region",
    "plot_scales",
    "read_table",
    "refine_boundaries",
    "simulate",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
