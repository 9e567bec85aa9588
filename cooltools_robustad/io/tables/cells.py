"""The table of single cells and their labels, as an AnnData's ``obs``."""

import io
from pathlib import Path

import pandas as pd

from ...errors import InputError, Notice, reason, require, some, warn
from .intervals import Table, label
from .sample import SAMPLE_ROWS
from .sheet import Roles, heading, with_clean_factors
from .text import best_separator, cells_of, decoded

_NO_LABEL = ("", "nan", "NaN", "NA", "<NA>", "None")
_MOST_ROWS = 5_000_000


def read_cells(source: Table, roles: Roles, in_file: list[str], file: str) -> pd.DataFrame:
    """The factors of each labelled cell, under the names of their `roles`, indexed by cell."""
    name = label(source, "The table of cells")
    table = source if isinstance(source, pd.DataFrame) else _read(Path(source), roles)
    require(len(table) <= _MOST_ROWS, f"{name} has over {_MOST_ROWS} rows, the limit.")
    table = table.astype(object).set_axis(_cell_names(table, set(in_file)))
    repeated = table.index[table.index.duplicated()]
    require(repeated.empty, f"{name} lists {some(repeated)} twice. Give each cell one row.")
    unknown = table.index.difference(in_file)
    require(
        unknown.empty,
        f"{name} lists {len(unknown)} cells that {file} lacks, such as "
        f"{some(map(repr, unknown), 2)}. Its own are spelled like {some(map(repr, in_file), 2)}.",
    )

    headings = [heading(column) for column in table.columns]
    chosen = roles.columns(headings, name)
    chosen.pop("batch", None)  # the cells of a type are pooled over batches
    require(
        {"condition", "time"} & set(chosen),
        f"Name the column of {name} that labels the cells, in `condition`. It has "
        f"{some(table.columns, 12)}.",
    )
    columns = {role: table.iloc[:, headings.index(own)] for role, own in chosen.items()}
    texts = pd.DataFrame(columns).map(lambda cell: "" if pd.isna(cell) else str(cell).strip())
    labelled = texts[~texts.isin(_NO_LABEL).any(axis=1)].copy()
    require(len(labelled), f"No cell in {name} has a label.")
    if len(labelled) < len(in_file):
        warn(
            f"Left out {len(in_file) - len(table)} cells that {name} does not list, and "
            f"{len(table) - len(labelled)} with no label.",
            Notice,
        )
    return with_clean_factors(labelled.sort_index(), name, f"{name}, cell")


def _read(path: Path, roles: Roles) -> pd.DataFrame:
    """The header is the fullest of the top rows that name the most factors."""
    lines = decoded(path).split("\n")
    top = lines[:SAMPLE_ROWS]
    separator = best_separator(top, len, "\t;,")
    factors = {heading(own) for own in roles if own is not None} or set(roles._fields)

    def likeness(line: str) -> tuple[int, int]:
        cells = cells_of(line, separator)
        n_factors = len(factors.intersection(map(heading, cells)))
        return n_factors, sum(map(bool, cells)) if n_factors else 0

    text = "\n".join(lines[top.index(max(top, key=likeness)) :])
    try:
        table = pd.read_csv(io.StringIO(text), sep=separator, dtype=str, keep_default_na=False)
    except ValueError as error:
        raise InputError(f"{path} is not a table of cells ({reason(error)}).") from error
    return table[(table != "").any(axis=1)]


def _cell_names(table: pd.DataFrame, in_file: set[str]) -> pd.Index:
    """The index or the column that names the most cells of the file; by default, the first."""
    choices = [own for _, own in table.items()]
    if not pd.api.types.is_integer_dtype(table.index) or not choices:
        choices.insert(0, table.index.to_series())
    names = [own.astype(str).str.strip().str.removeprefix("/cells/") for own in choices]
    return pd.Index(max(names, key=lambda own: len(in_file.intersection(own))), name="cell")
