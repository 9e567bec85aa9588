"""RobusTAD's settings: as given (`Method`, in bp), as used (`Settings`, in bins), and defaults.

A setting has one precedence everywhere: the user, the upstream record, the preset, the scorer.
The numbers that no user sets are in `core/tuning.py`.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from .core.boundaries.rule import BoundaryOptions, BoundaryRule, Contrast
from .core.boundaries.scorers import SCORERS
from .core.domains.rule import NO_SCREEN, DomainRule, Screen, score_floor
from .core.tuning import TUNING
from .defaults import SEED
from .errors import error_rate, number_in, one_of, require, whole_number
from .units import Length, format_length, parse_length

TIES = ("count", "drop")
# The settings that shape a score track, and so must agree for two tracks to be comparable.
SCORING = ("scorer", "min_window", "max_window", "min_distance", "gamma", "ties", "ignore_diags")

_DEFAULT: dict[str, Any] = {
    "scorer": "combined",
    "min_window": 50_000,
    "min_distance": 25_000,
    "gamma": 1.2,
    "ties": "count",
    "ignore_diags": 1,
    "fdr": 0.05,
    "min_score": None,  # it follows each region's own scores
    "min_size": 40_000,
    "max_size": 3_000_000,
    "panel_radius": 25_000,
    "rescue": True,
    "seed": SEED,
}
_PUBLISHED = _DEFAULT | {"scorer": "ranksum", "min_size": 50_000, "rescue": False}
PRESETS: dict[str, dict[str, Any]] = {
    "default": _DEFAULT,
    "paper": _PUBLISHED | {"gamma": 1.0, "ties": "drop", "min_score": 0.2},
    "reference": _PUBLISHED | {"max_window": 600_000, "min_distance": 50_000, "min_score": 0.1},
}
_PAPER_SHALLOW_DEPTH = 300e6  # below it, the paper relaxes its FDR
_PAPER_SHALLOW_FDR = 0.1
NEAR_DISTANCE = 600_000  # within which a map's depth and noise are measured
_SHORT_CHROMOSOME = 2_000_000
_SMALL_GENOME = 100_000_000
_COARSEST_BIN = 250_000

# In bins: the floor of each length's default, and the least that a user may ask for.
DEFAULT_FLOOR = {
    "min_window": 5,
    "max_window": 15,
    "min_distance": 3,
    "min_size": 3,
    "max_size": 30,
    "panel_radius": 2,
}
_MOST = dict.fromkeys(["min_window", "max_window", "panel_radius"], 2000) | {"max_size": 20_000}
_LEAST = dict.fromkeys(DEFAULT_FLOOR, 2) | {"min_distance": 1, "panel_radius": 1}


@dataclass(frozen=True)
class Settings(BoundaryOptions):
    """Resolved settings, with lengths in bins. Those that scorers read are inherited."""

    ignore_diags: int
    min_score: float | None
    min_size: int
    max_size: int
    panel_radius: int
    rescue: bool
    seed: int

    @property
    def near_width(self) -> int:
        """The diagonals on which a map's depth and noise are measured."""
        return max(NEAR_DISTANCE // self.binsize, DEFAULT_FLOOR["max_window"])

    @property
    def coarsening(self) -> int:
        """How many fine bins are scored as one: up to 5 kb, if the scorer and the lengths allow."""
        if not self.traits.coarsens_fine_bins:
            return 1
        most = min(
            self.tuning.scored_binsize // self.binsize,
            self.min_window // self.tuning.coarse_min_window_bins,
            self.min_distance // self.tuning.coarse_min_distance_bins,
            self.min_size // self.tuning.coarse_min_size_bins,
        )
        return max(most, 1)

    @property
    def coarse(self) -> "Settings":
        """The same settings on the bins that are scored."""
        factor = self.coarsening
        lengths: dict[str, Any] = {name: getattr(self, name) // factor for name in DEFAULT_FLOOR}
        return replace(self, binsize=self.binsize * factor, **lengths)

    @property
    def boundary_rule(self) -> BoundaryRule:
        """What the kernels need to find boundaries."""
        return BoundaryRule.of(self, self.coarse.boundary_rule if self.coarsening > 1 else None)

    @property
    def strength_rule(self) -> Contrast:
        """The pixels that a boundary's strength compares."""
        return self.boundary_rule.strength

    @property
    def screen(self) -> Screen:
        """Which pairs of boundaries are not compared. A published method compares all."""
        if self.is_published:
            return NO_SCREEN
        return Screen(self.tuning.screen_window_share * self.max_window, self.tuning.screen_ratio)

    def domain_rule(self, typical_score: Callable[[], float], n_bins: int) -> DomainRule:
        """What the kernels need to pair the boundaries in a region of `n_bins`.

        `typical_score` gives the median score of its simplest domains.
        """
        typical = 0.0 if self.is_published and self.min_score is not None else typical_score()
        min_score = score_floor(typical, self.tuning) if self.min_score is None else self.min_score
        rule = DomainRule(self.min_size, min(self.max_size, n_bins), min_score)
        if self.is_published:
            return rule
        cut_score = max(self.tuning.cut_share * typical, min_score)
        return rule.without_ladders(self.tuning)._replace(cut_score=cut_score)

    def in_bp(self) -> dict[str, Any]:
        """The settings as a user would give them."""
        values = {field.name: getattr(self, field.name) for field in fields(Method)}
        lengths = {name: values[name] * self.binsize for name in DEFAULT_FLOOR}
        return {"binsize": self.binsize} | values | lengths


@dataclass(frozen=True)
class Method:
    """The settings that a user gave, with lengths in bp. None leaves one open."""

    preset: str | None = None
    scorer: str | None = None
    min_window: Length | None = None
    max_window: Length | None = None
    min_distance: Length | None = None
    gamma: float | None = None
    ties: str | None = None
    ignore_diags: int | None = None
    fdr: float | None = None
    min_score: float | None = None
    min_size: Length | None = None
    max_size: Length | None = None
    panel_radius: Length | None = None
    rescue: bool | None = None
    seed: int | None = None

    def given(self) -> dict[str, Any]:
        """The settings that are not open."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def resolve(
        self,
        binsize: int,
        *,
        upstream: Mapping[str, Any] | None = None,
        chromsizes: Collection[int] = (),
        depth: Callable[[], float] | None = None,
    ) -> Settings:
        """Fill the open settings, check them all, and convert them to bins.

        Parameters
        ----------
        binsize
            Of the map.
        upstream
            The settings of the run or panel that this one builds on.
        chromsizes
            Of the map. Our default lengths shrink for a small genome.
        depth
            Gives the map's pairs per human-sized genome. Only the paper's preset asks for it.
        """
        given = self.given()
        chosen = self._inherited(upstream or {}) | given
        preset = one_of("preset", chosen.pop("preset", "default"), PRESETS)
        if "max_window" not in chosen and "max_size" not in chosen:
            refuse_coarse(binsize, "or set `max_window` or `max_size` for larger structures")

        values = PRESETS[preset] | chosen
        scorer = one_of("scorer", values["scorer"], SCORERS)
        values.setdefault("max_window", SCORERS[scorer].default_max_window)
        if preset == "paper" and "fdr" not in chosen and depth and depth() < _PAPER_SHALLOW_DEPTH:
            values["fdr"] = _PAPER_SHALLOW_FDR

        scale = length_scale(chromsizes) if preset == "default" else 1
        for name, floor in DEFAULT_FLOOR.items():
            if name in chosen:
                values[name] = to_bins(name, values[name], binsize, _LEAST[name])
                if name in _MOST and name != "max_size":  # that one is cut to each region first
                    check_limit(name, values[name], binsize)
            else:
                bp = values[name] if name == "max_size" else round(values[name] * scale)
                values[name] = max(_whole_bins(name, bp, binsize), floor)
        _put_in_order(values, "min_window", "max_window", given, binsize)
        _put_in_order(values, "min_size", "max_size", given, binsize)
        return Settings(binsize=binsize, preset=preset, tuning=TUNING, **_checked(values))

    def _inherited(self, upstream: Mapping[str, Any]) -> dict[str, Any]:
        """What holds of `upstream`. A preset that the user names is the user's choice, and wins."""
        if self.preset not in (None, upstream.get("preset")):
            return {}
        names = [field.name for field in fields(self)]
        inherited = {name: upstream[name] for name in names if upstream.get(name) is not None}
        if "scale_min_score" in upstream and upstream["preset"] == "default":
            inherited.pop("min_score")  # 0.1.0 recorded its default floor as a number
        return inherited


def check_limit(keyword: str, n_bins: int, binsize: int) -> None:
    """Refuse a length of `n_bins` if it is past its limit."""
    most = _MOST[keyword]
    require(
        n_bins <= most,
        f"`{keyword}` is {format_length(n_bins * binsize)}; the limit is {most} bins "
        f"({most * binsize} bp). Lower it, or use a coarser resolution.",
    )


def length_scale(chromsizes: Collection[int]) -> float:
    """1, or less for a genome like yeast's, whose chromosomes are no longer than our windows.

    It is the square of the median base's chromosome length over 2 Mb: a fifth, for budding yeast.
    """
    total = sum(chromsizes)
    if not 0 < total < _SMALL_GENOME:
        return 1.0
    covered = 0
    for length in sorted(chromsizes, reverse=True):
        covered += length
        if 2 * covered >= total:
            break
    return min(length / _SHORT_CHROMOSOME, 1.0) ** 2


def _put_in_order(
    values: dict[str, Any], low: str, high: str, given: Mapping[str, Any], binsize: int
) -> None:
    """Where a minimum exceeds its maximum, move the one that the user left open."""
    if values[low] <= values[high]:
        return
    require(
        low not in given or high not in given,
        f"`{low}` ({values[low] * binsize} bp in whole bins) is above `{high}` "
        f"({values[high] * binsize} bp). Lower the first or raise the second.",
    )
    if low in given:
        values[high] = values[low]
    else:
        values[low] = values[high]


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    """`values`, with the settings that are not lengths validated."""
    gamma = values["gamma"]
    min_score = values["min_score"]
    require(1 <= gamma < math.inf, f"`gamma` must be at least 1, and finite; got {gamma}.")
    ignore_diags = whole_number("ignore_diags", values["ignore_diags"])
    require(
        ignore_diags <= values["max_window"],
        f"`ignore_diags` {ignore_diags} leaves no pixel in {values['max_window']}-bin windows.",
    )
    return values | {
        "gamma": number_in("gamma", gamma, 1, 1e6),
        "ties": one_of("ties", values["ties"], TIES),
        "ignore_diags": ignore_diags,
        "fdr": error_rate("fdr", values["fdr"]),
        "min_score": None if min_score is None else number_in("min_score", min_score, -1, 1),
        "rescue": bool(values["rescue"]),
        "seed": whole_number("seed", values["seed"]),
    }


def to_bins(keyword: str, length: Length, binsize: int, least: int) -> int:
    """A user's length in whole bins, refused if under `least` of them."""
    bp = parse_length(length, f"`{keyword}`")
    require(
        bp >= least * binsize,
        f"`{keyword}` must be at least {least * binsize} bp "
        f"({least} x {format_length(binsize)} bins); got {bp} bp.",
    )
    return _whole_bins(keyword, bp, binsize)


def _whole_bins(keyword: str, bp: int, binsize: int) -> int:
    """A minimum rounds up and anything else down, so that the bound holds."""
    if keyword.startswith("min_"):
        return -(-bp // binsize)
    return bp // binsize


def refuse_coarse(binsize: int, way_out: str) -> None:
    """Refuse bins that are about as long as the domains themselves."""
    require(
        binsize <= _COARSEST_BIN,
        f"Bins of {format_length(binsize)} are too coarse for TADs, most of which are under 1 Mb. "
        f"Use a resolution of 5 to 50 kb, {way_out}.",
    )


def differing(settings: Mapping[str, Any], others: Mapping[str, Any]) -> str:
    """The scoring settings in which two runs differ, for a message."""
    shared = [name for name in SCORING if name in settings and name in others]
    return ", ".join(
        f"`{name}` {settings[name]} against {others[name]}"
        for name in shared
        if settings[name] != others[name]
    )
