"""Where a result came from. A record travels in a dataframe's ``attrs``, or in a JSON file."""

import base64
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import __version__
from .errors import InputError, reason, warn
from .genome import Genome, Region
from .uris import file_in, with_file

_ATTRIBUTE = "robustad"
# The endings of the tables under a prefix, and of the record that they share.
_RECORD_ENDINGS = {
    r"(boundaries|domains|primary)\.(tsv|bed)": "json",
    r"(boundaries|domains)\.diff\.tsv": "diff.json",
    r"(boundaries|domains)\.cohort\.tsv": "cohort.json",
    r"(consensus|ensemble)\.(tsv|bed)": "armatus.json",
}
# The column that stands for a table's scores: the first of these that it has. A BED file calls
# that column "score", whatever it holds.
_SCORES = ("left_score", "effect", "persistence", "quality", "score", "strength")
_SCORE_STEPS = 1e7


@dataclass(frozen=True)
class RecordedMap:
    """One map of a run, and how the user asked for it to be weighted."""

    sample: str  # empty in a run of one sample
    path: str  # absolute in memory, and relative to the record in its file
    fingerprint: str | None  # of its contents; records before 0.3.0 have none
    clr_weight_name: str | None
    balance: bool
    divisive_weights: bool | None
    parts: list[str] = field(default_factory=list)  # of a sum, whose path is the first one's file


@dataclass(frozen=True)
class RunRecord:
    """The input, settings and outcome of a run. docs/formats.md describes the fields."""

    version: str = __version__
    command: str = "call"
    input: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)
    maps: list[RecordedMap] = field(default_factory=list)
    assembly: str | None = None
    pairs: float | None = None
    clr_weight_name: str | None = "auto"
    balance: bool = False
    divisive_weights: bool | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    panel: dict[str, Any] | None = None
    resamples: int = 0
    null: str | None = None
    regions: dict[str, dict[str, Any]] = field(default_factory=dict)
    skipped_regions: list[str] = field(default_factory=list)
    skip_reasons: dict[str, list[str]] = field(default_factory=dict)
    untested: dict[str, list[str]] = field(default_factory=dict)
    overall_change: dict[str, float] = field(default_factory=dict)
    chromsizes: dict[str, int] = field(default_factory=dict)
    digests: list[dict[str, Any]] = field(default_factory=list)

    @property
    def binsize(self) -> int:
        """The resolution of the run."""
        return self.settings["binsize"]

    @property
    def genome(self) -> Genome:
        """The genome of the run."""
        return Genome(self.chromsizes, self.binsize, self.assembly)

    @property
    def view(self) -> list[Region]:
        """The regions that were called."""
        return [
            Region(name, facts["chrom"], facts["first_bin"], facts["first_bin"] + facts["bins"])
            for name, facts in self.regions.items()
        ]

    def naming(self, *tables: pd.DataFrame) -> "RunRecord":
        """The record, with the digests of `tables` too."""
        return replace(self, digests=[*self.digests, *map(_digest, tables)])

    def attach(self, *tables: pd.DataFrame) -> None:
        """Name `tables` alone by their digests, and let each of them carry the record."""
        record = replace(self, digests=[]).naming(*tables)
        text = json.dumps(
            record, default=vars
        )  # pandas copies attrs at each step, and text is quickest
        for table in tables:
            table.attrs[_ATTRIBUTE] = text

    @classmethod
    def of(cls, table: pd.DataFrame) -> "RunRecord":
        """The record that a table just made carries."""
        return cls._parse(table.attrs[_ATTRIBUTE])

    @classmethod
    def find(cls, source: object, table: pd.DataFrame) -> "RunRecord | None":
        """The record of `table`, which was read from `source`. A stale one is passed over."""
        if isinstance(source, pd.DataFrame):
            record = cls.of(source) if _ATTRIBUTE in source.attrs else None
            return record if record and record.describes(table) else None
        paths = [path for path in record_paths(os.fspath(source)) if path.is_file()]  # type: ignore[call-overload]
        for path in paths:
            record = cls.read(path)
            if record.describes(table):
                return record
        if paths:
            warn(f"{paths[0]} does not describe the scores in {source}, so it is not used.")
        return None

    @classmethod
    def read(cls, path: Path) -> "RunRecord":
        """Open a record of this release or an earlier one."""
        try:
            record = cls._parse(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is not the record of a run ({reason(error)}). Move it away."
            ) from error
        folder = path.resolve().parent
        return record._with_files(lambda file: os.path.normpath(folder / file))

    @classmethod
    def _parse(cls, text: str) -> "RunRecord":
        content = json.loads(text)
        int(content["settings"]["binsize"])  # every record has it, and little else does
        values = {f.name: content[f.name] for f in fields(cls) if f.name in content}
        if values.get("clr_weight_name") == "(balanced in memory)":  # how 0.1.0 wrote `balance`
            values |= {"clr_weight_name": "auto", "balance": True}
        values["maps"] = [RecordedMap(**own) for own in values.get("maps", [])]
        record = cls(**values)
        return record if "maps" in content else replace(record, maps=record._maps_from_inputs())

    def _maps_from_inputs(self) -> list[RecordedMap]:
        """Before 0.3.0 a record named the column that was tried first, whether or not it served."""
        name = self.clr_weight_name
        was_used = all(facts.get("weights", name) == name for facts in self.regions.values())
        if name is not None and (name == "weight" or not was_used):
            name = "auto"
        inputs = self.inputs or ({"": self.input} if self.input else {})
        return [
            RecordedMap(sample, path, None, name, self.balance, self.divisive_weights)
            for sample, path in inputs.items()
        ]

    def _with_files(self, rename: Callable[[Path], str]) -> "RunRecord":
        renamed = cache(rename)  # many cells share a file

        def moved(uri: str) -> str:
            return with_file(uri, renamed(file_in(uri)))

        maps = [
            replace(own, path=moved(own.path), parts=list(map(moved, own.parts)))
            for own in self.maps
        ]
        return replace(self, maps=maps)

    def write(self, path: Path) -> None:
        """Save the record as JSON."""
        folder = path.resolve().parent
        record = self._with_files(
            lambda file: os.path.relpath(file.parent.resolve() / file.name, folder)
        )
        path.write_text(json.dumps(record, default=vars, indent=2) + "\n", encoding="utf-8")

    def has_maps_of(self, other: "RunRecord") -> bool:
        """Whether two runs read the same maps, as far as their records show."""
        ours, theirs = ({own.fingerprint for own in record.maps} for record in (self, other))
        if None in ours | theirs:
            return self.pairs == other.pairs
        return ours == theirs

    def describes(self, table: pd.DataFrame) -> bool:
        """Whether `table` has the scores that this run wrote. Calls may have been filtered out."""
        if not self.digests:
            return self._has_counts_of(table)
        own = _digest(table)
        for digest in self.digests:
            if own["rows"] == digest["rows"] and own["sum"] == digest["sum"]:
                return True
            is_filtered = own["rows"] < digest["rows"]
            if is_filtered and np.isin(_decode(own["calls"]), _decode(digest["calls"])).all():
                return True
        return False

    def _has_counts_of(self, table: pd.DataFrame) -> bool:
        """Records of 0.1.0 have no digest, but the number of candidates tells runs apart."""
        if "left_qvalue" in table and "region" in table and self.regions:
            found = table.groupby("region", observed=True)[["left_qvalue", "right_qvalue"]].count()
            return all(
                name in found.index
                and found.loc[name].tolist()
                == [facts["left_candidates"], facts["right_candidates"]]
                for name, facts in self.regions.items()
            )
        is_on_bins = not (table["start"] % self.binsize).any()
        return is_on_bins and (not self.chromsizes or table["chrom"].isin(self.chromsizes).all())


def own_record_path(table: str | os.PathLike) -> str:
    """Where a command that writes a single table puts its record."""
    return f"{os.fspath(table)}.json"


def record_paths(table: str) -> list[Path]:
    """Where the record of a saved table may be: its own first, then that of its prefix."""
    unzipped = table.removesuffix(".gz")
    paths = [own_record_path(table), own_record_path(unzipped)]
    for ending, record_ending in _RECORD_ENDINGS.items():
        match = re.fullmatch(rf"(.*)\.{ending}", unzipped)
        if match:
            paths.append(f"{match[1]}.{record_ending}")
    return [Path(path) for path in dict.fromkeys(paths)]


def _digest(table: pd.DataFrame) -> dict[str, Any]:
    """The sum of all rows' hashes, which ignores their order, and the hash of each call."""
    column = next((name for name in _SCORES if name in table), "end")
    scores = pd.to_numeric(table[column], errors="coerce").to_numpy(float)
    steps = np.rint(np.nan_to_num(scores, nan=-2, posinf=-2, neginf=-2) * _SCORE_STEPS)
    hashes = pd.util.hash_array(pd.util.hash_array(steps + 0.0) + table["start"].to_numpy("u8"))
    flags = table.filter(regex=r"^is_(left|right)_boundary$")
    calls = hashes[flags.any(axis=1).to_numpy()] if len(flags.columns) else hashes
    return {
        "rows": len(table),
        "sum": f"{int(hashes.sum()):016x}",
        "calls": base64.b64encode(calls.astype("<u4").tobytes()).decode(),
    }


def _decode(calls: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(calls), "<u4")
