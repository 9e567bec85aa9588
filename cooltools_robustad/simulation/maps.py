"""Writing a synthetic map, one chromosome at a time."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import cooler
import h5py
import numpy as np
import pandas as pd

from ..calling.tables import hierarchy_columns, named_intervals
from ..core.band import Pixels
from ..core.weights import balancing
from ..errors import number_in, require, whole_number
from ..genome import Genome, Region
from ..units import HUMAN_GENOME, Length, parse_length
from . import planting

# fmt: off
_HUMAN_MB = (249, 242, 198, 190, 182, 171, 159, 145, 138, 134, 135, 133,
             114, 107, 102, 90, 83, 80, 59, 64, 47, 51, 156)
# fmt: on
_MOST_BINS = 20_000_000
_MOST_PAIRS_PER_BIN = 1e8
_LONGEST_CHROMOSOME = 2**31 - 1  # cooler stores positions in 32 bits
_GAP_SHARE = 2 / 3  # of the masked bins; the rest are scattered
_MOST_BIAS_Z = 2.5
STAMP = "robustad-simulation"
# The random streams of one region.
_GENOME, _SAMPLE, _CONDITION, _READS = range(4)


class Simulated(NamedTuple):
    """The result of `simulate`."""

    clr: cooler.Cooler | str
    truth: pd.DataFrame


@dataclass
class Simulation:
    """The keywords of `simulate`, checked."""

    chromsizes: Mapping[str, Length] | str
    resolution: Length
    depth: Length | float
    trans: float
    bias: float
    masked: float
    stripes: float
    dots: float
    drop: float
    variation: float
    seed: int
    sample: int
    condition: int | None

    def __post_init__(self) -> None:
        if self.condition is None:
            self.condition = self.sample
        checked = [
            number_in("trans", self.trans, 0, 1),
            number_in("bias", self.bias, 0, 1),
            number_in("masked", self.masked, 0, 1),
            number_in("stripes", self.stripes, 0, 1),
            number_in("dots", self.dots, 0, 1),
            number_in("drop", self.drop, 0, 1),
            number_in("variation", self.variation, 0, 1),
            whole_number("seed", self.seed),
            whole_number("sample", self.sample),
            whole_number("condition", self.condition),
        ]
        binsize = whole_number("resolution", parse_length(self.resolution, "`resolution`"), 1)
        self.genome = Genome(_parse_chromsizes(self.chromsizes), binsize)
        require(
            max(self.genome.chromsizes.values()) <= _LONGEST_CHROMOSOME,
            f"A cooler cannot hold a chromosome over {_LONGEST_CHROMOSOME} bp. Lower `chromsizes`.",
        )
        n_bins = self.genome.n_bins
        require(n_bins <= _MOST_BINS, f"That is {n_bins} bins; the limit is {_MOST_BINS}.")
        self.pairs_per_bin = parse_length(self.depth, "`depth`") * binsize / HUMAN_GENOME
        require(
            0 < self.pairs_per_bin <= _MOST_PAIRS_PER_BIN,
            "`depth` must be above 0, and give at most 100M pairs per bin.",
        )
        self.stamp = json.dumps([self.genome.chromsizes, binsize, self.pairs_per_bin, checked])

    def wrote(self, path: Path) -> bool:
        """Whether the file at `path` is what this simulation writes."""
        return has_stamp(path, self.stamp)

    def bins(self) -> pd.DataFrame:
        """The table of bins."""
        return cooler.binnify(pd.Series(self.genome.chromsizes), self.genome.binsize)

    @cached_property
    def _planted(self) -> dict[Region, tuple[np.ndarray, np.ndarray]]:
        return {region: self._plant(region) for region in self.genome.chromosomes()}

    def _plant(self, region: Region) -> tuple[np.ndarray, np.ndarray]:
        """A chromosome's domains, and each bin's visibility."""
        n = region.n_bins
        shared = region.rng(self.seed, _GENOME)
        own = region.rng(self.seed, _SAMPLE, self.sample)
        gap_size = int(n * self.masked * 2 / 3)
        gap_start = int(shared.uniform(0.3, 0.7) * (n - gap_size))
        gap = (gap_start, gap_start + gap_size)
        domains = planting.plant(n, self.genome.binsize, gap, self.stripes, self.dots, shared)
        domains["fold"] **= own.lognormal(0, self.variation, len(domains))
        draws = region.rng(self.seed, _CONDITION, self.condition or 0).random(len(domains))

        z = own.normal(size=n).clip(-_MOST_BIAS_Z, _MOST_BIAS_Z)
        visibility = np.exp(self.bias * z - self.bias**2 / 2)
        visibility[own.random(n) < self.masked * (1 - _GAP_SHARE)] = 0
        visibility[slice(*gap)] = 0
        return domains[draws >= self.drop], visibility / (visibility.mean() or 1)

    def truth(self) -> pd.DataFrame:
        """The planted domains."""
        planted = [domains for domains, _ in self._planted.values()]
        spans = [(domains["start"], domains["end"]) for domains in planted]
        table = named_intervals(self.genome, list(self._planted), spans).drop(columns="region")
        table["fold"] = np.concatenate(planted)["fold"].round(3)
        return table.assign(**hierarchy_columns(table))

    def write(self, path: Path) -> None:
        """Write the cooler, balanced within each chromosome."""
        weights: list[np.ndarray] = []
        unchecked = {"boundscheck": False, "triucheck": False, "dupcheck": False}
        cooler.create_cooler(
            str(path), self.bins(), self.pixels(weights), ordered=True, **unchecked
        )
        with h5py.File(path, "r+") as file:
            file.attrs[STAMP] = self.stamp
            values = np.concatenate(weights)
            column = file["bins"].create_dataset("weight", data=values, compression="gzip")
            column.attrs.update(
                cis_only=True, ignore_diags=balancing.IGNORE_DIAGS, divisive_weights=False
            )

    def pixels(self, weights: list[np.ndarray] | None = None) -> Iterator[dict[str, np.ndarray]]:
        """Chunks of pixels. Each chromosome's weights are added to any `weights` as it ends."""
        genome = self.genome
        visibility = np.concatenate([own for _, own in self._planted.values()])
        trans_pixels = (genome.n_bins**2 - sum(r.n_bins**2 for r in self._planted)) / 2
        trans_rate = 0.0
        if trans_pixels:
            trans_rate = self.trans * self.pairs_per_bin * genome.n_bins / trans_pixels
        for region, (domains, own_visibility) in self._planted.items():
            n = region.n_bins
            origin = np.int64(genome.offsets[region.chrom])
            rng = region.rng(self.seed, _READS, self.sample, self.condition or 0)
            cis_pairs = (1 - self.trans) * self.pairs_per_bin * n
            blocks = []
            for i, j, count in planting.draw_pixels(
                domains, visibility[origin:], n, cis_pairs, trans_rate, rng
            ):
                yield {"bin1_id": i + origin, "bin2_id": j + origin, "count": count}
                blocks.append(np.array([i, j - i, count])[:, j < n])
            if weights is None:
                continue
            rows, diagonals, counts = np.concatenate(blocks, axis=1)
            cis = Pixels(np.searchsorted(rows, np.arange(n + 1)), diagonals, counts.astype("f4"))
            known = 1 / np.where(own_visibility > 0, own_visibility, np.nan)
            weights.append(balancing.flatten(cis, known))


def has_stamp(path: Path, stamp: str) -> bool:
    """Whether the file at `path` was written by the simulation with that `stamp`."""
    if not h5py.is_hdf5(path):
        return False
    try:
        with h5py.File(path, "r") as file:
            return file.attrs.get(STAMP) == stamp
    except OSError:
        return False


def _parse_chromsizes(given: Mapping[str, Length] | str) -> dict[str, int]:
    if not isinstance(given, str):
        items = list(given.items())
    elif given == "human":
        items = [(f"chr{name}", mb * 10**6) for name, mb in zip([*range(1, 23), "X"], _HUMAN_MB)]
    else:
        items = []
        for item in given.split(","):
            name, _, size = item.strip().rpartition(":")
            items.append((name, size))
    require(
        items and all(name != "" for name, _ in items) and len(dict(items)) == len(items),
        f"`chromsizes` must be 'human', or distinct names like chr1:20Mb,chr2:15Mb; got {given!r}.",
    )
    return {
        str(name): whole_number("chromsizes", parse_length(size, "`chromsizes`"), 1)
        for name, size in items
    }


def recovery(
    found: pd.DataFrame, truth: pd.DataFrame, tolerance: int = 0
) -> tuple[float, float, float]:
    """Precision, recall and F1 of domains with both ends within `tolerance` bp of the truth."""
    columns = ["chrom", "start", "end"]
    pairs = pd.merge(
        found[columns].assign(row=np.arange(len(found))),
        truth[columns].assign(row=np.arange(len(truth))),
        on="chrom",
        suffixes=("", "_true"),
    )
    start_is_close = abs(pairs["start"] - pairs["start_true"]) <= tolerance
    end_is_close = abs(pairs["end"] - pairs["end_true"]) <= tolerance
    close = pairs[start_is_close & end_is_close]
    precision = close["row"].nunique() / max(len(found), 1)
    recall = close["row_true"].nunique() / max(len(truth), 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
