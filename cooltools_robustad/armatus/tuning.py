"""The tuned numbers of Armatus' q-values. The domains themselves depend on none of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArmatusTuning:
    """No user sets these. benchmarks/sensitivity.py measures how much each matters."""

    # The diagonals that are scored and drawn from, past the ignored ones. An end is a local matter,
    # and the decoy is dense, so its cost grows with them.
    reach_bins: int = 100
    # A decoy is this many times as long as its region, so that two domains can pass an FDR of 0.05,
    most_copies: int = 10
    # but no longer than this, which bounds its time. One domain per 1,000 bins can then pass.
    most_decoy_bins: int = 20_000
    # The error of a mean of observed over expected that more reads do not shrink. A quarter either
    # way changes up to 4% of the domains that pass, and leaving it out 5%.
    balancing_error: float = 0.05


TUNING = ArmatusTuning()
