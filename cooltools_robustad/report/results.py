"""The results under a prefix, and the maps that they came from."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from ..errors import InputError, require, some, warn
from ..io.maps.contact_map import ContactMap, MapOptions, open_map
from ..io.maps.formats import MapLike, Maps, as_one, uri_of
from ..io.maps.identity import find_map, recorded_as, sample_of
from ..io.maps.sums import MapSum, name_of_sum
from ..io.tables.bins import CALLS, SCORES, SIDES, read_boundaries
from ..io.tables.intervals import read_table
from ..method import Method, Settings
from ..record import RunRecord
from ..runs.recorded_sums import first_uri, whole_sample
from ..runs.workers import Workers
from ..uris import file_in, with_file

_INFIXES = {"call": "", "diff": ".diff", "cohort": ".cohort"}
_VARIANT_COLUMNS = {
    "segments": ["chrom", "start", "end", "ref_chrom", "ref_start", "ref_end", "strand"],
    "junctions": ["chrom", "start", "share", "status"],
}
_PER_SIDE = ("score", "qvalue", "strength", "stability", "support")


@dataclass(frozen=True)
class Results:
    """The tables of one run of ``call``, ``diff`` or ``cohort``."""

    command: str
    record: RunRecord
    domains: pd.DataFrame
    boundaries: pd.DataFrame  # one row per call, with its `side`
    files: list[Path]
    scores: pd.DataFrame | None = None  # of `call`: one row per bin
    samples: pd.DataFrame | None = None  # of `cohort`
    variants: dict[str, pd.DataFrame] = field(default_factory=dict)  # of `rearrange`

    @classmethod
    def read(cls, prefix: str) -> "Results":
        """Read what the first of those commands left under `prefix`."""
        command = _command_of(prefix)
        endings = ["boundaries{}.tsv", "domains{}.tsv"]
        files = [Path(f"{prefix}.{ending.format(_INFIXES[command])}") for ending in endings]
        files.append(Path(f"{prefix}{_INFIXES[command]}.json"))
        if command == "cohort":
            files.append(Path(f"{prefix}.samples.tsv"))
        for path in files:
            require(path.is_file(), f"{path} is missing. Run '{command}' again to write it.")

        record = RunRecord.read(files[2])
        require(record.view, f"{files[2]} lists no region that was called, so there is no report.")
        domains = read_table(files[1])
        if command == "call":
            boundaries = read_boundaries(files[0], [*CALLS, *SCORES])
        else:
            boundaries = read_table(files[0])
        require(
            record.describes(boundaries) and (domains.empty or record.describes(domains)),
            f"{files[2]} is not the record of the tables beside it. Run '{command}' again.",
        )
        if command == "call":
            paths = {kind: Path(f"{prefix}.{kind}.tsv") for kind in _VARIANT_COLUMNS}
            variants = _read_variants(paths, record)
            files += [paths[kind] for kind in variants]
            calls = _calls_in(boundaries)
            return cls(command, record, domains, calls, files, boundaries, variants=variants)
        samples = None
        if command == "cohort":
            names = dict.fromkeys(["sample", "condition", "nearest"], str)
            samples = pd.read_csv(files[3], sep="\t", converters=names)
        return cls(command, record, domains, boundaries, files, samples=samples)

    @property
    def settings(self) -> Settings:
        """The settings of the run, in bins."""
        record = self.record
        return Method().resolve(
            record.binsize, upstream=record.settings, chromsizes=record.chromsizes.values()
        )

    def strengths(self, sites: pd.DataFrame) -> pd.DataFrame:
        """``strength_NAME`` and ``se_NAME`` of each sample, at the domains or the boundaries."""
        names = self.record.inputs
        sites = sites.rename(columns={f"score_{name}": f"strength_{name}" for name in names})
        return sites.reindex(columns=[stem + n for stem in ("strength_", "se_") for n in names])

    def open_maps(self, clr: Maps, workers: Workers) -> dict[str, ContactMap]:
        """The map that was called, by its file's name; or each sample's that can be found."""
        given = as_one(clr) if self.command == "call" else whole_sample(clr, self.record)
        sources = {file_name(given): given}
        if self.command != "call":
            sources = self._samples_beside(given)
        maps = {}
        for name, uri in sources.items():
            options = MapOptions(resolution=self.record.binsize)
            contacts = open_map(uri, options, self.record, pool=workers.pool)
            genome = replace(self.record.genome, phases=contacts.genome.phases)
            maps[name] = contacts.spelled_as(genome, "the run")
        require(
            recorded_as(given, self.record),
            f"{uri_of(given)} is not the map that was called: their counts differ. "
            f"Give {self.record.input}, or run 'call' on this one.",
        )
        return maps

    def _samples_beside(self, given: MapLike) -> dict[str, MapLike]:
        """Some maps may be missing, but a comparison needs two."""
        inputs = self.record.inputs
        require(inputs, f"{self.files[2]} names no maps. Run '{self.command}' again.")
        chosen = sample_of(given, self.record)
        require(
            chosen,
            f"{uri_of(given)} is not among the maps of this {self.command}. "
            f"Give one of them, such as {next(iter(inputs.values()))}.",
        )
        sources = {}
        for name in inputs:
            uri = given if name == chosen else find_map(self.record, name, first_uri(given))
            if uri is not None:
                sources[name] = uri
        if missing := [name for name in inputs if name not in sources]:
            problem = (
                f"Cannot find {inputs[missing[0]]}, the map of {missing[0]}. Put it, or a link to "
                f"it, beside {uri_of(given)}."
            )
            require(len(sources) > 1, problem)
            warn(f"{problem} The page does not draw {some(missing)}.")
        return sources


def _command_of(prefix: str) -> str:
    for command, infix in _INFIXES.items():
        if Path(f"{prefix}.domains{infix}.tsv").exists():
            return command
    require(
        not Path(f"{prefix}.consensus.tsv").exists(),
        f"{prefix} holds the results of 'armatus', which has no report. Draw them with 'plot', "
        "or report on those of 'call'.",
    )
    raise InputError(
        f"There are no results with the prefix {prefix}. Give the one that 'call', 'diff' or "
        "'cohort' wrote to."
    )


def _read_variants(paths: dict[str, Path], record: RunRecord) -> dict[str, pd.DataFrame]:
    """The segments and junctions that lie on the run's contigs."""
    tables = {}
    for kind, path in paths.items():
        if path.is_file():
            table = pd.read_csv(path, sep="\t", dtype={"chrom": str, "ref_chrom": str})
            if {*_VARIANT_COLUMNS[kind], "end"} <= set(table):
                is_placed = table["chrom"].isin(record.chromsizes) & (table["end"] > 0)
                tables[kind] = table.loc[is_placed, _VARIANT_COLUMNS[kind]]
    return tables


def _calls_in(bins: pd.DataFrame) -> pd.DataFrame:
    sides = []
    for side, flag in zip(SIDES, CALLS):
        names = {f"{side}_{name}": name for name in _PER_SIDE if f"{side}_{name}" in bins}
        called = bins.loc[bins[flag], ["chrom", "start", "end", *names]]
        sides.append(called.rename(columns=names).assign(side=side))
    return pd.concat(sides).sort_index(kind="stable").reset_index(drop=True)


def file_name(clr: MapLike) -> str:
    """A map's name without its folders, which a reader of the page need not see."""
    if isinstance(clr, MapSum):
        uris = map(uri_of, clr.parts)
        return name_of_sum([with_file(uri, file_in(uri).name) for uri in uris])
    return file_in(uri_of(clr)).name
