"""One judgement of the depth, which every section of the page repeats."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from ..errors import some
from ..io.maps.resolution import Choice, needed_binsize
from ..units import format_length

# Rules of thumb, on the share of the domains that half the reads recover.
_AMPLE_RECOVERY = 0.8
_FAIR_RECOVERY = 0.6
_FEWEST_DOMAINS = 10  # to judge by
_LEAST_GAIN = 0.4  # in log odds per doubling; a flatter curve is noise, and would ask for no end
_MOST_FOLD = 30  # beyond which a figure would be a guess
_SURE_SHARE = 0.99  # keeps the log odds finite


class Verdict(NamedTuple):
    """Whether the depth is ``ample``, ``fair``, ``short`` or ``unknown``, and why."""

    level: str
    text: str

    @property
    def is_bad(self) -> bool:
        """Whether the reader must be told before anything else."""
        return self.level in ("short", "unknown")


def recovery_level(n_domains: int, share_at_half: float) -> str:
    """The level by the domains that half the reads recover."""
    if n_domains < _FEWEST_DOMAINS:
        return "unknown"
    if share_at_half >= _AMPLE_RECOVERY:
        return "ample"
    return "fair" if share_at_half >= _FAIR_RECOVERY else "short"


def fold_for_bins(density: float, binsize: int) -> float:
    """How many times the reads would suit `binsize`: a pixel's reads go with its area."""
    return (needed_binsize(density) / binsize) ** 2


def fold_for_recovery(shares: np.ndarray) -> float:
    """How many times the reads would be ample, if each doubling adds the same log odds.

    `shares` are those recovered from all the reads, from a half, and so on.
    """
    odds = special.logit(shares[1:].clip(1 - _SURE_SHARE, _SURE_SHARE))
    gain = max((odds[0] - odds[-1]) / (len(odds) - 1), _LEAST_GAIN)
    return float(2 ** ((special.logit(_AMPLE_RECOVERY) - odds[0]) / gain))


def map_verdict(
    recovered: np.ndarray | None, fold: float, advice: Choice | None, binsize: int
) -> Verdict:
    """The worse of what thinning and the coverage say of one map.

    `recovered` counts the domains at each share of the reads. `advice` is given if the coverage
    is too low for the bins, which `fold` times the reads would mend.
    """
    level = "unknown"
    folds = [fold] if advice else []
    if recovered is not None and recovered[0]:
        level = recovery_level(recovered[0], recovered[1] / recovered[0])
        if level != "unknown":
            folds.append(fold_for_recovery(recovered / recovered[0]))
    if advice or level == "short":
        text = (
            f"The map is too shallow for a complete list at {format_length(binsize)}, so a missing "
            f"domain is no evidence that there is none. It would take {_more(max(folds))}"
        )
        if advice and advice.serves:
            text += f"; or use {format_length(advice.binsize)} bins"
        return Verdict("short", text + ".")
    if level == "unknown":
        return Verdict(level, "There are too few domains to tell whether the map is deep enough.")
    if level == "fair":
        text = "The map is deep enough for most domains. To settle the weak ones would take"
        return Verdict(level, f"{text} {_more(max(folds))}.")
    return Verdict(level, "The map is deep enough: more reads are unlikely to change most calls.")


def study_verdict(folds: Mapping[str, float], binsize: int) -> Verdict:
    """By the coverage of each condition, time or lone sample; see `fold_for_bins`."""
    bins = f"{format_length(binsize)} bins"
    short = [label for label, fold in folds.items() if fold > 1]
    if not short:
        return Verdict("ample", f"The coverage suits {bins} throughout the study.")
    return Verdict(
        "short",
        f"Too shallow for {bins} ({len(short)} of {len(folds)}): {some(short)}. Changes there may "
        f"be missed. The shallowest would take {_more(max(folds.values()))}; or use coarser bins.",
    )


def _more(fold: float) -> str:
    if fold > _MOST_FOLD:
        return f"over {_MOST_FOLD} times the reads"
    return f"roughly {max(round(fold), 2)} times the reads"
