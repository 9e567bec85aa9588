"""The genome that a cooler's bin table really describes."""

import h5py
import numpy as np

from ...errors import require
from ...genome import Genome

UNEVEN = 0
_LARGEST_INT32 = 2**31 - 1


def read_genome(group: h5py.Group, uri: str) -> tuple[Genome, bool]:
    """The cooler's genome, and whether it stores every bin of that.

    Bins of uneven size give a bin size of `UNEVEN`.
    """
    names = [name.decode() for name in group["chroms/name"][:]]
    lengths = group["chroms/length"][:].astype(np.int64)
    first_rows = group["indexes/chrom_offset"][:]
    starts = group["bins/start"][:].astype(np.int64)
    ends = group["bins/end"][:].astype(np.int64)
    require(len(starts), f"{uri} has no bins.")
    is_stored = np.diff(first_rows) > 0
    is_last = np.zeros(len(starts), bool)
    is_last[first_rows[1:][is_stored] - 1] = True

    steps = np.diff(starts)[~is_last[:-1]]
    has_wrapped = (lengths < 0).any() or (ends <= starts).any() or (steps <= 0).any()
    require(
        not has_wrapped and _LARGEST_INT32 not in lengths,
        f"The positions in {uri} do not rise along a chromosome. They wrap around past 2^31 bp "
        "(2.1 Gb), which a cooler cannot hold. Split such chromosomes, and bin the pairs again.",
    )
    widths = ends - starts
    stated = group.attrs.get("bin-size")
    binsize = int(stated if isinstance(stated, int | np.integer) else widths.max())
    if (widths[~is_last] != binsize).any() or (steps % binsize).any():
        lengths[is_stored] = np.maximum(lengths[is_stored], ends[is_last] - 1)
        return Genome(dict(zip(names, lengths.tolist())), UNEVEN, _assembly(group)), False

    offsets = starts[first_rows[:-1][is_stored]] % binsize
    phases = {name: int(at) for name, at in zip(np.array(names, object)[is_stored], offsets) if at}
    # Programs that crop a map may record the length of the piece, not of the chromosome.
    lengths[is_stored] = np.where(
        lengths[is_stored] > starts[is_last], lengths[is_stored], ends[is_last]
    )
    genome = Genome(dict(zip(names, lengths.tolist())), binsize, _assembly(group), phases)
    return genome, genome.n_bins == len(starts)


def _assembly(group: h5py.Group) -> str | None:
    label = group.attrs.get("genome-assembly")
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return None if label is None else str(label)
