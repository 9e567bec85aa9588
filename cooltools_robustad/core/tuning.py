"""The tuned numbers of RobusTAD calling. No user sets them; `method.py` has those that users do.

They were chosen together on real and simulated maps, which docs/accuracy.md names. Where a comment
says that a quarter moves some share of the calls, benchmarks/sensitivity.py measured it: the number
went down and up by a quarter, or by 1 if it is a small whole one, and the share is 1 minus the
lowest Jaccard index, of boundaries or of domains, on any map.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Lengths are in bp, unless their names end in ``bins``."""

    # --- The stripe and block contrasts

    # A row is a bin or, of finer bins, this share of the smallest window: by default 5 kb, the
    # resolution that the paper works at. Thicker rows would blur the domains that are asked for.
    row_share: float = 0.1
    most_row_length: int = 5000
    # A stripe is thin, so few rows hold it, and many crossing rows steady its background. A quarter
    # moves 62% and 23%.
    stripe_inside_rows: int = 2
    stripe_crossing_rows: int = 13
    # Few crossing rows keep a boundary from raising its neighbours. A quarter moves 19% and 23%.
    block_inside_rows: int = 10
    block_crossing_rows: int = 6
    # More rows would span the domains of a coarse map, and fewer would leave it little to compare.
    most_rows_length: int = 150_000
    least_rows_bins: int = 4
    # The largest window of the block and of the combined score's rank-sum. It is the paper's, as
    # the rank-sum's cost grows with its square. The floor is that of the default `max_window`.
    near_window: int = 250_000
    least_near_window_bins: int = 15
    # The stripe's is 1. Without the block, half of the fly's domains change. A quarter moves 18%.
    block_weight: float = 2 / 3
    # The z at which the stripe scorer gives 0.71. It keeps the order of the bins.
    stripe_unit_z: float = 10

    # --- The combined score

    # The stripe has the power in shallow maps, the rank-sum sees plain blocks, as in the fly, and a
    # dot gives the exact bin of a boundary that anchors a loop. A quarter moves 15%, 15% and 16%.
    stripe_weight: float = 2.0
    ranksum_weight: float = 1.0
    dot_weight: float = 1.5
    # The z that scores 0.5: high, so that the score does not saturate in deep maps.
    half_score_z: float = 10
    # In a very deep map, the ripples beside real boundaries beat any shuffled map too. A peak under
    # this share of the median call's score is taken for one. A quarter moves 20%.
    shoulder_share: float = 0.53
    # Smoothing lifts the slopes beside a boundary. Set on a smoothed shallow Micro-C map, so that
    # 95% of its calls lie within two bins of those of its counts.
    smooth_shoulder_share: float = 0.68

    # --- Dots

    # A pixel's surroundings are a square of 11 bins, well beyond the dot's own 3. A quarter moves
    # 15%.
    dot_radius_bins: int = 5
    # Of a dot's neighbouring rows and columns, which it spills into. A quarter moves 14%.
    dot_side_weight: float = 0.6
    # A pixel counts for at most this fold of its surroundings, plus some reads. One bright pixel is
    # then no dot, which matters in a decoy, where the pixels of real dots are scattered.
    dot_most_fold: float = 3
    dot_spare_reads: float = 1.5
    # One standard deviation is taken off each pixel's z, so that a row of noise adds up to little.
    dot_least_z: float = 1
    # The decoy's bright pixels give its dots a long tail, which would set the threshold. So above
    # the knee, a dot counts by its logarithm, which still places a boundary on the dot's middle.
    dot_knee_z: float = 0.5
    dot_log_slope: float = 0.5
    # Where boundaries anchor no loops, dots are only noise. At the peaks above `clear_peak_z`, the
    # dots' z over the edge's gives them no weight at the first ratio, and all of it at the second.
    clear_peak_z: float = 3
    undotted_ratio: float = 0.1
    dotted_ratio: float = 0.25

    # --- The wide contrast

    # Coarse bins make windows of megabases cheap, and a soft edge needs no finer ones.
    wide_binsize: int = 25_000
    # About the stripe's shape, on those bins. A quarter moves 3% and 2%.
    wide_inside: int = 60_000
    wide_crossing: int = 150_000
    # From about where the default windows stop, to the 1-2 Mb domains that they miss.
    wide_min_window: int = 500_000
    wide_max_window: int = 2_000_000
    # Balancing lifts the whole track before a gap or an end. So a peak counts by its height above
    # the track this many times `wide_crossing` away, which is beyond its own rows.
    wide_flank_crossings: float = 2
    # A call this near is taken to be the same edge. A quarter moves 2%.
    wide_clearance: int = 100_000
    # How far a call may lie from its wide peak, which is known to about one coarse bin.
    wide_snap: int = 30_000

    # --- Fine bins

    # A pixel of a finer map holds too few reads to rank, so its bins are summed up to this size,
    scored_binsize: int = 5000
    # as long as these lengths keep the bins that the paper's have at 5 kb (a size keeps half).
    coarse_min_window_bins: int = 10
    coarse_min_distance_bins: int = 5
    coarse_min_size_bins: int = 5
    # The coarse bins on each side of an edge whose reads place it. It may move by one of them.
    placing_flank_bins: int = 2
    # Ends so crowded that one would move more coarse bins than this are paired on their own bins.
    most_crowding_bins: int = 2

    # --- The screen

    # Pairs over this share of the largest window are screened; shorter ones are cheap to compare.
    screen_window_share: float = 0.5
    # The least ratio of a pair's corner to what crosses either end. Higher ones lose supported
    # domains.
    screen_ratio: float = 1.12

    # --- Decoys

    # The scores wanted from a region's decoys. More cost time, and fewer leave more to the seed.
    decoy_bins: int = 30_000
    wide_decoy_bins: int = 20_000
    # Windows shorter than the default's at 5 kb are cheaper by the square, which buys more decoys.
    costly_window_bins: int = 120
    most_decoy_multiple: int = 4
    # Bounds the time that a very short region takes.
    most_shuffles: int = 25
    # A long region's decoy is made from this many stretches, so that each kind of place is in it.
    decoy_stretches: int = 20

    # --- Strength

    # It compares the stripe's rows, but with fewer that cross and a shorter window, so that a
    # neighbouring boundary seldom makes it negative: under 5% of the calls on ten real maps.
    strength_crossing_rows: int = 8
    strength_window: int = 400_000

    # --- Unusual maps

    # A bin that is more visible than this many times the median one is scaled down to that, or the
    # decoy would scatter an amplicon's counts along every diagonal. Few ordinary bins reach it.
    most_visibility: float = 2.5
    # With more reads per row than this, a slope of a few percent can pass the FDR. Peaks under half
    # a typical boundary's strength then count for less in the median that shoulders are judged by.
    ripple_reads: float = 1000
    full_vote_strength: float = 0.3
    # The growth of the noise from one lag to twice that, above which it has been smoothed. It is
    # under 1.2 in deep count maps, and 2 or more under any box, Gaussian or enlargement.
    smooth_growth: float = 1.5
    # The noise has levelled off once a further bin adds less than this. Structure adds about 0.03.
    level_growth: float = 1.05

    # --- Domains

    # The floor is a share of the score t of a region's typical domain: 0.35 t, and at least 0.17.
    # Where domains are strong, the weak ones do not recur; in a faint map, they are real.
    floor_slope: float = 0.35
    least_floor_share: float = 0.17
    # These keep ladders of near-identical domains from forming; see `DomainRule`. A quarter moves
    # 7%, 11% and 33%.
    floor_per_level: float = 0.03
    weaker_end_share: float = 0.35
    near_copy_share: float = 0.9
    # A domain that a region's end cuts off has one end to show for itself, and balancing brightens
    # such corners in any map. So it must reach this share of a typical domain's score.
    cut_share: float = 0.5
    # Under weights that allow for the end, its boundary must keep this share of its strength, and
    # this many standard errors. A real one keeps nearly all, and one that the end made keeps noise.
    cut_kept_share: float = 0.6
    cut_least_z: float = 3

    # --- Rescue

    # A panel agrees on a site that this share of its samples call, and never on one sample's word.
    agreeing_share: float = 0.25
    fewest_agreeing: int = 2
    # Balancing makes the plain stretch beside a domain look like a weak domain. This share of the
    # far side's excess is taken off a site's score: more, for a scorer that feels that side more.
    facing_share: float = 0.25
    felt_facing_share: float = 0.5


TUNING = Tuning()
