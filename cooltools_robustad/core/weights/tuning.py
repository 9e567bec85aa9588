"""The tuned numbers of the check of a region's weights. Bias is in natural log units."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WeightTuning:
    """No user sets these. Naming a column, or its direction, overrules the check."""

    # Sound weights leave a bias of up to about 0.07 between neighbours, because they also balance
    # trans contacts. Pairs of a bias, and a share of the raw counts' bias, that they never exceed.
    too_much_bias: tuple[tuple[float, float], ...] = ((0.15, 0.0), (0.06, 0.4), (0.03, 1.3))
    # Weights that are meant to flatten these very pixels leave almost none.
    flat: float = 0.03
    # A bias is judged by a lower bound, so that noise seldom condemns sound weights: this many
    # errors under the estimate, with the wildest bins clipped, and from at least this many bins.
    standard_errors: float = 3
    outlier_quantile: float = 0.95
    fewest_bins: int = 20
    # It is measured on at most this many bins, in stretches from all along the region.
    sampled_bins: int = 8000
    sampled_stretches: int = 20
    # Weights on fewer of a region's reads than this share are as good as absent.
    least_covered: float = 0.1

    # Filters and blacklists mask short runs of bins. A stretch is longer than those, and could hold
    # a domain: most of its bins lack a weight though they have a fair share of the usual coverage,
    # as one copy of four would leave.
    stretch: int = 500_000
    stretch_bins: int = 10
    stretch_share: float = 0.8
    fair_coverage: float = 0.25
    # In a very even map, cooler's filter would mask the bins at the ends, which have half the
    # partners, and those of one lost copy. In real maps its cut-off is about this share already.
    most_cutoff: float = 0.35

    # Outside a capture's target lie many bins, with a faint share of the coverage at the median
    # read. So do those outside a strong amplicon, but they have enough contacts to be called: a map
    # of 15M human pairs has about this many at 5 kb, and still gives two fifths of its domains.
    many_bins: float = 0.25
    faint_share: float = 0.05
    enough_to_call: float = 20


TUNING = WeightTuning()
