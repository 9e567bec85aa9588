"""The tuned numbers of the tests for change. docs/accuracy.md names the maps behind them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """A window is the boundary score's largest, by default 600 kb. Other lengths are in bp."""

    # --- Each sample's share of the pool

    # Bin factors come from contacts beyond this share of the window. Nearer ones would take a
    # changed domain for a bias, and farther ones follow a steeper decay too poorly.
    far_share: float = 0.5
    # They reach this many windows. Beyond, random ligations would pass for a bias.
    far_windows: float = 5
    # A factor is drawn towards the bin's balanced visibility as if by this many reads.
    prior_reads: float = 25
    # Factors add this share of their reads' Poisson variance to a strength, as replicates show.
    factor_noise: float = 0.15
    # Both ends of a contact move at once, so a whole step would swing about the answer.
    step: float = 0.7
    n_steps: int = 5
    # Dispersion is measured on this many diagonals, spread over the window.
    dispersion_diagonals: int = 12
    # A sample counts for at most this many median ones in the pool that sites are called on.
    most_weight: float = 2

    # --- Edges

    # An edge's test compares blocks of this share of the window. Thinner ones are noisier, and
    # thicker ones reach the next boundary.
    rows_share: float = 0.1
    least_rows: int = 2
    # A change moves the tests of the edges within this many blocks of it.
    echo_blocks: int = 2
    # No peak of change under this z could pass the FDR of a scan, so none is kept.
    scan_z: float = 3.5
    # Among many samples with no design,
    # a peak must be this high to bring in a sample's own calls.
    lone_site_z: float = 5
    # Calling each condition alone adds half to the time. It is spared where noise would put more
    # than this many of a region's edges as high as its highest, as nothing there is lost.
    most_chance_peaks: float = 0.2
    # Calls of one boundary in two maps lie within this many scored bins of each other.
    same_site_bins: int = 2

    # --- Events

    # A condition that does not call a changed site lacks it, if it is under this share as strong.
    absent_share: float = 0.5
    # A lost and a gained boundary this near, or within `least_shift_bins`, are one that moved.
    shift_reach: int = 150_000
    least_shift_bins: int = 4
    # Coverage is compared over this share of the window on each side of an edge.
    step_share: float = 0.5
    # One copy more or less of two or three is a log2 step of 0.4 to 1.
    least_step: float = 0.4
    # A library's own bias makes steps too, so a real one is this many robust deviations out.
    step_deviations: float = 2.5
    # Many real steps raise that deviation too, so one this large always counts.
    sure_step: float = 0.6
    # Reads are missing where a sample has under this share of what the others foretell, if that
    # is at least `least_missing_reads`.
    missing_share: float = 0.1
    least_missing_reads: float = 50

    # --- Tests

    # Noise dilutes all strengths of a library by about this share at most, as a tenth of random
    # ligations within 25 Mb does. A larger general change is taken for biology.
    most_dilution: float = 0.17
    # It takes about this many times the median share from the sites that it dilutes most.
    dilution_spread: float = 3
    # A site this strong on average shows a sample's overall scale.
    clear_strength: float = 0.2
    # Groups whose overall strengths differ by this ratio are reported. Replicates stay within it.
    notable_ratio: float = 1.15
    # A transient site turns back by this many errors, and by this share of its range.
    turn_z: float = 3
    turn_share: float = 1 / 3

    # --- Single cells

    # A type's cells are dealt into this many pools. The errors are judged over all sites, so few
    # are needed, and more would only be sparser.
    n_pools: int = 4
    # A type with under this share of the median one's contacts would coarsen the bins of all.
    least_type_share: float = 0.1
    # Samples with fewer read pairs per human genome are likely to be single cells.
    cell_depth: float = 3e6

    # --- Quality control

    # With fewer samples there is no typical likeness to fall short of.
    fewest_for_outliers: int = 4
    # An outlier falls short by this many median deviations, and by this much in correlation.
    outlier_deviations: float = 4
    outlier_gap: float = 0.1
    # Correcting a noisier sample's correlations would only magnify its noise.
    least_reliability: float = 0.2
    # A sample is out of register if its boundaries are stronger a bin away, by this many errors.
    shift_z: float = 4


TUNING = Tuning()
