"""Nested and multiscale TADs from Hi-C maps: a cooltools plugin.

Names load on first use, so that registering the command costs cooltools nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api.calling import call_boundaries, call_domains, call_tads
    from .api.clustering import cluster_domains
    from .api.comparing import compare_domains
    from .api.differences import diff_tads
    from .api.enrichment import histone_ratio, loop_support, peak_enrichment
    from .api.exporting import export_domains
    from .api.multiscale import call_multiscale
    from .api.panels import add_to_panel, build_panel, import_panel
    from .api.pileup import pileup_domains
    from .api.refining import refine_boundaries
    from .api.scoring import score_domains
    from .api.simulate import simulate
    from .errors import InputError, RobustadWarning, WorkerError
    from .io.bedframes import read_table
    from .io.panel import Panel
    from .plots.changes import plot_diff
    from .plots.evidence import plot_result
    from .plots.region import plot_region
    from .plots.scales import plot_scales

_HOMES = {
    "api.calling": ("call_boundaries", "call_domains", "call_tads"),
    "api.clustering": ("cluster_domains",),
    "api.comparing": ("compare_domains",),
    "api.differences": ("diff_tads",),
    "api.enrichment": ("histone_ratio", "loop_support", "peak_enrichment"),
    "api.exporting": ("export_domains",),
    "api.multiscale": ("call_multiscale",),
    "api.panels": ("add_to_panel", "build_panel", "import_panel"),
    "api.pileup": ("pileup_domains",),
    "api.refining": ("refine_boundaries",),
    "api.scoring": ("score_domains",),
    "api.simulate": ("simulate",),
    "errors": ("InputError", "RobustadWarning", "WorkerError"),
    "io.bedframes": ("read_table",),
    "io.panel": ("Panel",),
    "plots.changes": ("plot_diff",),
    "plots.evidence": ("plot_result",),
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
    "cluster_domains",
    "compare_domains",
    "diff_tads",
    "export_domains",
    "histone_ratio",
    "import_panel",
    "loop_support",
    "peak_enrichment",
    "pileup_domains",
    "plot_diff",
    "plot_region",
    "plot_result",
    "plot_scales",
    "read_table",
    "refine_boundaries",
    "score_domains",
    "simulate",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
