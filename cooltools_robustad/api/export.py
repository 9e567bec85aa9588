"""Domains for viewers."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ..calling.tables import interval_names, levels_and_parents
from ..chromosomes import Aliases, takes_aliases
from ..docstrings import shared_parameters
from ..errors import one_of, require, warn
from ..io import ownership
from ..io.staging import Unnamed, is_stream, staged
from ..io.tables import viewers
from ..io.tables.bins import SCORES, SIDES, read_boundaries
from ..io.tables.intervals import Table, check_on_genome, label
from ..io.tables.pygenometracks import write_ini
from ..io.tables.reading import Columns, read_domains
from ..io.tables.write import write_table
from ..record import RunRecord
from ..uris import file_in, with_file

ENDINGS = {
    "juicebox": ".bedpe",
    "bedpe": ".bedpe",
    "higlass": ".higlass.bedpe",
    "bigbed": ".bb",
    "pygenometracks": ".ini",
}


@takes_aliases
@shared_parameters
def export_domains(
    domains: Table,
    path: str | os.PathLike,
    format: str,
    chromsizes: Mapping[str, int] | None = None,
    *,
    boundaries: Table | None = None,
    columns: Columns = None,
    force: bool = False,
    aliases: Aliases | None = None,
) -> list[Path]:
    """Write domains for a viewer, coloured by level, or by change if they were tested.

    A ``change`` or else a ``trend`` column sets the colours: orange for stronger or rising, blue
    for weaker or falling, green for transient, dark grey for unchanged and light grey for untested.
    BEDPE files keep that column.

    Parameters
    ----------
    domains : DataFrame or path
        Any intervals.
    path : path
        The file to write. A bigBed's name must end in ``.bb`` or ``.bigBed``.
    format : {"juicebox", "bedpe", "higlass", "bigbed", "pygenometracks"}
        The first two are the same. The last writes settings to PATH, and their tracks to
        PATH.domains.bed and so on. It includes the record's map if that is a cooler.
    chromsizes : dict, optional
        Chromosome lengths; by default, those of the domains' record. bigBed needs them, and for
        HiGlass they are written to PATH.chromsizes.
    boundaries : DataFrame or path, optional
        For pyGenomeTracks: a table from `call_tads`, whose scores become tracks.
    {shared}

    Returns
    -------
    list of pathlib.Path
        The files written.
    """
    one_of("format", format, ENDINGS)
    name = label(domains, "The domains")
    table = read_domains(domains, name, columns=columns)
    record = RunRecord()
    if chromsizes is None or format == "pygenometracks":
        record = RunRecord.find(domains, table) or record
    if chromsizes is None:
        chromsizes = record.chromsizes
    sizes = {str(chrom): int(size) for chrom, size in chromsizes.items()}
    if sizes:
        table = read_domains(table, name, known=sizes)
        check_on_genome(table, sizes, name, "the chromosome sizes", every_chrom=True)
    names = interval_names(table)
    table["name"] = table.get("name", names).replace(".", None).fillna(names)
    scores = table.get("score", table.get("persistence", 0))
    table["score"] = pd.to_numeric(scores, errors="coerce")
    table["level"] = levels_and_parents(table)[0]

    if format == "pygenometracks":
        require(len(table), f"{name} has no domains to draw.")
        return _export_tracks(table, boundaries, record, Path(path), [domains, boundaries], force)
    targets: list[os.PathLike] = [Path(path)]
    if format == "higlass" and sizes:
        targets.append(Unnamed(f"{path}.chromsizes", lambda _: ownership.is_exported(Path(path))))
    with staged(*targets, inputs=[domains], force=force) as paths:
        if format == "bigbed":
            _check_bigbed(table, name, sizes, Path(path))
            viewers.write_bigbed(table, sizes, paths[0])
        else:
            viewers.write_bedpe(table, paths[0], header=format != "higlass")
        if len(paths) > 1:
            write_table(pd.DataFrame(list(sizes.items())), paths[1], header=False)
    return list(map(Path, targets))


def _export_tracks(
    domains: pd.DataFrame,
    boundaries: Table | None,
    record: RunRecord,
    path: Path,
    inputs: list[Table | None],
    force: bool,
) -> list[Path]:
    """Write the settings of pyGenomeTracks, and the files that they name."""
    require(not is_stream(path), "pyGenomeTracks needs several files. Give a name like x.ini.")
    tracks = {"domains": viewers.bed9(domains).sort_values(["chrom", "start", "end"])}
    files = {"domains": Path(f"{path}.domains.bed")}
    if boundaries is not None:
        scores = read_boundaries(boundaries, SCORES)
        for side in SIDES:
            tracks[side] = scores[["chrom", "start", "end", f"{side}_score"]].dropna()
            files[side] = Path(f"{path}.{side}_score.bedgraph")
    is_rerun = ownership.is_exported(files["domains"])
    unnamed = [Unnamed(file, lambda _: is_rerun) for file in files.values()]
    with staged(path, *unnamed, inputs=inputs, force=force) as (settings, *paths):
        write_ini(domains, files, _cooler_of(record), settings)
        for track, own in zip(tracks.values(), paths):
            write_table(track, own, header=False)
    return [path, *files.values()]


def _cooler_of(record: RunRecord) -> str | None:
    """The run's map, if pyGenomeTracks can read it."""
    import cooler  # slow to load, and needed only here

    from ..io.maps.identity import find_map

    if record.input is None:
        return None
    uri = find_map(record, record.maps[0].sample)
    if uri is None:
        warn(f"The run's map is no longer at {file_in(record.input)}, so it is left out.")
        return None
    if not isinstance(uri, str) or not cooler.fileops.is_cooler(uri):
        warn(f"pyGenomeTracks cannot read {record.input}, so the map is left out.")
        return None
    return with_file(uri, file_in(uri).resolve())


def _check_bigbed(table: pd.DataFrame, name: str, sizes: Mapping[str, int], path: Path) -> None:
    require(len(table), f"{name} has no domains, and a bigBed cannot be empty.")
    has_length = table["end"] > table["start"]
    require(has_length.all(), "A bigBed cannot hold intervals of no length. Remove them.")
    require(sizes, "bigBed needs the chromosome lengths. Give `chromsizes`.")
    require(path.suffix in (".bb", ".bigBed", ".bigbed"), f"{path} must end in .bb or .bigBed.")
