"""The benchmarks' inputs. Each is made when first asked for, and kept."""

import gzip
import pickle
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cooler
import h5py
import numpy as np
import pandas as pd

import cooltools_robustad as robustad
from cooltools_robustad.core.boundaries.refinement import MISSING
from cooltools_robustad.io.panel.store import Sample, append_samples, create_panel
from cooltools_robustad.io.staging import staged

FOLDER = Path("..")  # a run's current folder is a temporary one within the work folder
MAPS: dict[str, dict[str, Any]] = {
    "tiny": {"chromsizes": "chr1:10Mb"},
    "small": {"chromsizes": "chr1:83Mb"},
    "large": {"chromsizes": "human"},
    "deep": {"chromsizes": "chr1:250Mb", "depth": "4G"},
    "fine": {"chromsizes": "chr1:250Mb", "resolution": 1000, "depth": "1G"},
    "genome-1kb": {"chromsizes": "human", "resolution": 1000, "depth": "1G"},
    "genome-2G": {"chromsizes": "human", "depth": "2G"},
    "short": {"chromsizes": "chr1:25Mb"},
    "long": {"chromsizes": "chr1:250Mb"},
    "coarse": {"chromsizes": "chr1:51Mb", "resolution": 10_000},
}
PANEL_SAMPLES = 177
PICKLED_SAMPLES = 10
_SCORE_NOISE = 600  # in a panel's units; about that of a shallow map
_COARSEST_HIC_BINS = 2_500_000  # as in Juicer's files
_PEAK_SHARE = 1 / 10  # of the bins: 60,000 peaks or loops in the large map
_GENE_SHARE = 1 / 30
_GENE_LENGTH = 30_000
_LOOP_LENGTH = 300_000
_VARIANT_LENGTH = 1_000_000
_BINS_PER_VARIANT = 3000  # 200 in the large map
_TIMES = 3


def contact_map(name: str) -> str:
    """One of `MAPS`."""
    planted = FOLDER / f"{name}.truth.bed"
    path = FOLDER / f"{name}.cool"
    if not planted.exists():
        _, domains = robustad.simulate(path, **MAPS[name])
        _write(domains[["chrom", "start", "end"]], planted)
    return str(path)


def truth(name: str) -> str:
    """The domains planted in a map."""
    return str(Path(contact_map(name)).with_suffix(".truth.bed"))


def relatives(name: str, count: int) -> list[str]:
    """Samples of a map's genome, each with its own noise and lacking a tenth of the domains."""
    paths = []
    for sample in range(1, count + 1):
        path = FOLDER / f"{name}.sample{sample}.cool"
        if not path.exists():
            robustad.simulate(path, sample=sample, drop=0.1, variation=0.2, **MAPS[name])
        paths.append(str(path))
    return paths


def unbalanced(name: str) -> str:
    """A map without its weights."""
    path = FOLDER / f"{name}.raw.cool"
    if not path.exists():
        with staged(path) as (temporary,):
            shutil.copyfile(contact_map(name), temporary)
            with h5py.File(temporary, "r+") as file:
                del file["bins/weight"]
    return str(path)


def hic(name: str) -> str:
    """A map as a .hic file. It has no weights, which hictkpy cannot write."""
    import hictkpy

    path = FOLDER / f"{name}.hic"
    if not path.exists():
        clr = cooler.Cooler(contact_map(name))
        with staged(path) as (temporary,):
            temporary.unlink(missing_ok=True)
            binsizes = [int(clr.binsize), _COARSEST_HIC_BINS]
            writer = hictkpy.hic.FileWriter(temporary, clr.chromsizes.to_dict(), binsizes)
            # hictkpy 1.3 refuses the read-only arrays that pandas 3 gives for plain columns.
            writer.add_pixels(clr.pixels()[:].astype("Int64"))
            writer.finalize()
    return str(path)


def peaks(name: str, seed: int) -> str:
    """Random bins, as a BED file."""
    path = FOLDER / f"{name}.peaks{seed}.bed"
    if not path.exists():
        _write(_some_bins(name, _PEAK_SHARE, seed), path)
    return str(path)


def signal(name: str, seed: int) -> str:
    """A random value for every bin, as a bedGraph."""
    path = FOLDER / f"{name}.signal{seed}.bedGraph"
    if not path.exists():
        bins = _bins(name)
        values = np.random.default_rng(seed).lognormal(size=len(bins))
        _write(bins.assign(value=values.round(3)), path)
    return str(path)


def loops(name: str) -> str:
    """Random loops of one length, as a BEDPE file."""
    path = FOLDER / f"{name}.bedpe"
    if not path.exists():
        pairs = _some_bins(name, _PEAK_SHARE, seed=0)
        pairs["chrom2"] = pairs["chrom"]
        pairs["start2"] = pairs["start"] + _LOOP_LENGTH
        pairs["end2"] = pairs["end"] + _LOOP_LENGTH
        _write(pairs, path)
    return str(path)


def genes(name: str) -> str:
    """Random genes of one length, as a BED file."""
    path = FOLDER / f"{name}.genes.bed"
    if not path.exists():
        rows = _some_bins(name, _GENE_SHARE, seed=0)
        rows["start"] = (rows["end"] - _GENE_LENGTH).clip(lower=0)
        rows["name"] = [f"gene{i}" for i in range(len(rows))]
        _write(rows.assign(score=0, strand="+"), path)
    return str(path)


def variants(name: str) -> str:
    """Random deletions, duplications and inversions, as a BED file. The map supports none."""
    path = FOLDER / f"{name}.variants.bed"
    if not path.exists():
        bins = _bins(name)
        is_inside = bins["start"].between(
            _VARIANT_LENGTH, bins.groupby("chrom")["end"].transform("max") - 2 * _VARIANT_LENGTH
        )
        rows = bins[is_inside].sample(max(len(bins) // _BINS_PER_VARIANT, 1), random_state=0)
        rows["end"] = rows["start"] + _VARIANT_LENGTH
        rows["name"] = [f"variant{i}" for i in range(len(rows))]
        rows["type"] = np.resize(["DEL", "DUP", "INV"], len(rows))
        rows.rename(columns={"chrom": "#chrom"}).to_csv(path, sep="\t", index=False)
    return str(path)


def time_course(name: str) -> str:
    """A sheet of the map and its relatives, one at each time."""
    path = FOLDER / f"{name}.times.tsv"
    maps = [Path(own).name for own in (contact_map(name), *relatives(name, _TIMES - 1))]
    sheet = pd.DataFrame({"sample": list("abcdefgh"[:_TIMES]), "path": maps, "time": range(_TIMES)})
    sheet.to_csv(path, sep="\t", index=False)
    return str(path)


def panel(name: str, count: int = PANEL_SAMPLES) -> str:
    """A panel whose samples are the map's own tracks, each with new noise."""
    path = FOLDER / f"{name}.{count}.h5"
    if not path.exists():
        own = robustad.build_panel(contact_map(name), FOLDER / f"{name}.1.h5", force=True)
        with staged(path) as (temporary,):
            create_panel(temporary, own.layout, own.settings)
            append_samples(temporary, _noisy_copies(own.sample(0), count))
    return str(path)


def _noisy_copies(sample: Sample, count: int) -> Iterator[Sample]:
    rng = np.random.default_rng(0)
    for i in range(count):
        tracks = {}
        for chrom, (scores, called) in sample.tracks.items():
            noise = rng.integers(-_SCORE_NOISE, _SCORE_NOISE, scores.shape, dtype="i2")
            noisy = np.where(scores == MISSING, scores, scores + noise)
            tracks[chrom] = (noisy, np.roll(called, rng.integers(-2, 3), axis=1))
        yield Sample(str(i), np.nan, "", tracks)


def pickled_panel(name: str) -> str:
    """A panel of random scores in the RobusTAD authors' format."""
    path = FOLDER / f"{name}.pkl"
    if not path.exists():
        clr = cooler.Cooler(contact_map(name))
        rng = np.random.default_rng(0)
        samples = {}
        for i in range(PICKLED_SAMPLES):
            samples[f"sample{i}"] = {
                chrom: _pickled_rows(size // clr.binsize, rng)
                for chrom, size in clr.chromsizes.items()
            }
        path.write_bytes(pickle.dumps({"resol": int(clr.binsize), "data": samples}))
    return str(path)


def _pickled_rows(n_bins: int, rng: np.random.Generator) -> np.ndarray:
    """Left score, left call, right score and right call, for all bins but the first and last."""
    left, right = rng.uniform(-1, 1, (2, n_bins - 2))
    return np.column_stack([left, left > 0.95, right, right > 0.95])


def dense_text(name: str, zipped: bool) -> str:
    """The balanced square matrix as text: plain for OnTAD, or gzipped for Armatus."""
    path = FOLDER / (f"{name}.matrix.gz" if zipped else f"{name}.matrix")
    if not path.exists():
        matrix = cooler.Cooler(contact_map(name)).matrix(sparse=True)[:].tocsr() * 1000
        with gzip.open(path, "wt", 1) if zipped else path.open("w") as file:
            for row in matrix:
                fields = ["0"] * matrix.shape[1]
                for j, value in zip(row.indices, np.nan_to_num(row.data)):
                    fields[j] = f"{value:.5g}"
                file.write("\t".join(fields) + "\n")
    return str(path)


def _bins(name: str) -> pd.DataFrame:
    return cooler.Cooler(contact_map(name)).bins()[["chrom", "start", "end"]][:]


def _some_bins(name: str, share: float, seed: int) -> pd.DataFrame:
    return _bins(name).sample(frac=share, random_state=seed).sort_index()


def _write(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, sep="\t", header=False, index=False)
