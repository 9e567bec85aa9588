"""The files that commands write, and the records that go with them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import warn
from ..io.ownership import is_record, is_result
from ..io.staging import Unnamed, is_stream, staged
from . import console

if TYPE_CHECKING:
    import pandas as pd


_CALLS = ["boundaries.tsv", "boundaries.bed", "domains.tsv", "domains.bed", "primary.bed", "json"]
BIGWIGS = ["left_score.bw", "right_score.bw"]
_WRITERS_OF_ONE_TABLE = ("boundaries", "domains", "refine")


def save_table(
    make: Callable[[], "pd.DataFrame"], output: str | None, inputs: Iterable[Any], force: bool
) -> "pd.DataFrame":
    """Write the table that ``make()`` returns to `output`, and its record to OUTPUT.json."""
    from ..io.tables.write import write_table
    from ..record import RunRecord, own_record_path

    record = None
    if output is not None and not is_stream(output):
        record = Unnamed(own_record_path(output), is_record)
        if not force and _is_record_of_prefix(Path(record)):
            warn(
                f"{record} belongs to the prefix {output}, and is kept. This table gets no record."
            )
            record = None
    with staged(output, record, inputs=inputs, force=force) as (table_path, record_path):
        table = make()
        write_table(table, table_path)
        if record_path is not None:
            RunRecord.of(table).write(record_path)
    console.say_summary(table)
    console.say_wrote(output, record)
    return table


def call_endings(bigwig: bool) -> list[str]:
    """The endings of the files that hold a map's calls."""
    return [*_CALLS, *BIGWIGS] if bigwig else _CALLS


def write_calls(
    boundaries: "pd.DataFrame", domains: "pd.DataFrame", paths: dict[str, Path]
) -> None:
    """Write a map's calls to the `paths` of its `call_endings`."""
    from ..calling.tables import physical_boundaries
    from ..io.tables.viewers import write_bigwig
    from ..io.tables.write import write_bed, write_table
    from ..record import RunRecord

    edges = physical_boundaries(boundaries)
    record = RunRecord.of(boundaries).naming(edges)
    write_bed(edges, paths["boundaries.bed"])
    write_bed(domains[domains["is_primary"]], paths["primary.bed"])
    write_table(boundaries, paths["boundaries.tsv"])
    write_table(domains, paths["domains.tsv"])
    write_bed(domains, paths["domains.bed"])
    record.write(paths["json"])
    for ending in BIGWIGS:
        if ending in paths:
            write_bigwig(boundaries, ending.removesuffix(".bw"), record.chromsizes, paths[ending])


def _is_record_of_prefix(path: Path) -> bool:
    from ..record import RunRecord

    if not (path.is_file() and is_record(path)):
        return False
    return RunRecord.read(path).command not in _WRITERS_OF_ONE_TABLE


@contextmanager
def prefixed(
    prefix: str,
    endings: Sequence[str],
    inputs: Iterable[Any],
    force: bool,
    optional: Sequence[str] = (),
) -> Iterator[dict[str, Path]]:
    """Stage PREFIX.ENDING for each ending, and remove what an earlier run left beside them.

    That is each `optional` file not written now, and any record of a single table.
    """
    from ..record import own_record_path

    targets = [Unnamed(f"{prefix}.{ending}", is_result) for ending in endings]
    unwritten = [f"{prefix}.{ending}" for ending in optional if ending not in endings]
    unwritten += [own_record_path(own) for own in targets if str(own).endswith(".tsv")]
    obsolete = [Unnamed(path, is_result) for path in unwritten]
    with staged(*targets, inputs=inputs, force=force, obsolete=obsolete) as paths:
        yield dict(zip(endings, paths))
    console.say_wrote(*targets)
