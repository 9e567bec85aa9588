"""The defaults that a function and its command share. Those of RobusTAD are in `method.py`."""

SEED = 0


class Armatus:
    """Of `call_multiscale`. The scales and the least number of windows are the authors'."""

    gamma_max = 0.5
    gamma_step = 0.05
    top_k = 1
    min_samples = 100
    transform = "none"
    ignore_diags = 2
    min_size = 50_000
    min_size_bins = 3
    fdr = 0.05


class Changes:
    """Of `diff_tads` and `call_cohort`."""

    change_fdr = 0.05
    min_effect = 0.3


class Evidence:
    """Of the checks of any caller's domains."""

    compare_shuffles = 10
    enrich_shuffles = 200
    peaks_by = "side"
    histone_fdr = 0.1
    histone_shuffles = 10
    n_clusters = 6
    max_scored_bins = 2000
    describe_flank = "50kb"
    pileup_size = 99
    pileup_flank = 300_000
    pileup_flank_bins = 10


class Simulation:
    """Of `simulate`."""

    chromsizes = "chr1:20Mb,chr2:15Mb"
    resolution = "5kb"
    depth = "250M"
    trans = 0.25
    bias = 0.25
    masked = 0.03
    stripes = 0.0
    dots = 0.0
    drop = 0.0
    drop_in_cells = 0.15
    variation = 0.0
    sample = 0
