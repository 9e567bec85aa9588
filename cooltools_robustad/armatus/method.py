"""Armatus' settings: as given (in bp), as used (in bins), and their defaults."""

from dataclasses import asdict, dataclass
from typing import Any

from .. import defaults
from ..errors import error_rate, number_in, one_of, require, whole_number
from ..method import refuse_coarse, to_bins
from ..units import Length
from .tuning import TUNING, ArmatusTuning

_IGNORED_DIAGS = {"default": defaults.Armatus.ignore_diags, "reference": 0}
_FDR = {"default": defaults.Armatus.fdr, "reference": None}
_REFERENCE_MIN_SIZE = 2
_MOST_GAMMA = 10
_MOST_SOLUTIONS = 1000


@dataclass(frozen=True)
class ArmatusSettings:
    """Resolved settings, with lengths in bins."""

    binsize: int
    preset: str
    gammas: tuple[float, ...]
    top_k: int
    min_samples: int
    transform: str
    ignore_diags: int
    min_size: int
    max_size: int | None
    fdr: float | None  # None keeps every consensus domain
    seed: int
    tuning: ArmatusTuning = TUNING

    def in_bp(self) -> dict[str, Any]:
        """The settings as a user would give them."""
        max_size = self.max_size and self.max_size * self.binsize
        values = asdict(self)
        del values["tuning"]
        return values | {"min_size": self.min_size * self.binsize, "max_size": max_size}


@dataclass(frozen=True)
class ArmatusMethod:
    """The keywords of `call_multiscale`."""

    preset: str | None
    gamma_max: float
    gamma_step: float
    gamma: float | None
    top_k: int
    min_samples: int
    transform: str
    ignore_diags: int | None
    min_size: Length | None
    max_size: Length | None
    fdr: float | None
    seed: int | None

    def resolve(self, binsize: int) -> ArmatusSettings:
        """Fill the open settings, check them all, and convert them to bins."""
        preset = one_of("preset", self.preset or "default", _IGNORED_DIAGS)
        max_size = None
        if self.max_size is not None:
            max_size = to_bins("max_size", self.max_size, binsize, 2)
        elif preset == "default":
            refuse_coarse(binsize, "or set `max_size` for larger structures")

        if self.min_size is not None:
            min_size = to_bins("min_size", self.min_size, binsize, 2)
        elif preset == "reference":
            min_size = _REFERENCE_MIN_SIZE
        else:
            min_size = max(-(-defaults.Armatus.min_size // binsize), defaults.Armatus.min_size_bins)
            min_size = min(min_size, max_size or min_size)
        require(min_size <= (max_size or min_size), "`min_size` is above `max_size`. Lower it.")

        ignore_diags = _IGNORED_DIAGS[preset] if self.ignore_diags is None else self.ignore_diags
        top_k = whole_number("top_k", self.top_k, 1)
        return ArmatusSettings(
            binsize=binsize,
            preset=preset,
            gammas=self._gammas(top_k),
            top_k=top_k,
            min_samples=whole_number("min_samples", self.min_samples, 1),
            transform=one_of("transform", self.transform, ("log", "none")),
            ignore_diags=whole_number("ignore_diags", ignore_diags),
            min_size=min_size,
            max_size=max_size,
            fdr=_FDR[preset] if self.fdr is None else error_rate("fdr", self.fdr),
            seed=whole_number("seed", defaults.SEED if self.seed is None else self.seed),
        )

    def _gammas(self, top_k: int) -> tuple[float, ...]:
        require(self.gamma_step > 0, f"`gamma_step` must be above 0; got {self.gamma_step}.")
        count = 1.0
        if self.gamma is None:
            most = number_in("gamma_max", self.gamma_max, 0, _MOST_GAMMA)
            count += (most + 1e-9) // self.gamma_step
        require(
            count * top_k <= _MOST_SOLUTIONS,
            f"That is {count * top_k:.0f} solutions; the limit is {_MOST_SOLUTIONS}. "
            "Raise `gamma_step` or lower `top_k`.",
        )
        if self.gamma is not None:
            return (number_in("gamma", self.gamma, 0, _MOST_GAMMA),)
        step = min(self.gamma_step, _MOST_GAMMA + 1)  # an infinite step gives gamma 0 alone
        return tuple(round(i * float(step), 10) for i in range(int(count)))
