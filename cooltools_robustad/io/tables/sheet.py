"""Sample sheets: one row per contact map, of which a sample may have several."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

import cooler
import numpy as np
import pandas as pd

from ...errors import InputError, Notice, require, some, warn
from ...uris import file_in, group_in, with_file
from ..maps.sums import MapSum
from .intervals import Table, label
from .sample import SAMPLE_ROWS
from .text import best_separator, decoded

REQUIRED = ("sample", "path")
_SEPARATORS = "\t;,"


class Roles(NamedTuple):
    """The user's column for each factor. By default it is the one of that name, if there is one."""

    condition: str | None = None
    time: str | None = None
    subject: str | None = None
    batch: str | None = None

    def columns(self, headings: list[str], name: str) -> dict[str, str]:
        """The heading of each factor that a table has."""
        named = {role: heading(own) for role, own in self._asdict().items() if own is not None}
        for role, own in named.items():
            require(
                own in headings,
                f"`{role}` is {getattr(self, role)!r}, but {name} has only {some(headings, 12)}.",
            )
        require(len(set(named.values())) == len(named), "One column cannot be two factors.")
        usual = {role: role for role in self._fields if role in headings}
        return {role: own for role, own in usual.items() if own not in named.values()} | named


def read_sheet(source: Table, roles: Roles = Roles()) -> pd.DataFrame:  # noqa: B008
    """A checked sheet: ``sample``, ``path``, and its factors under the names of their `roles`.

    A file's paths are relative to its folder, and a dataframe's to the working folder. Names stay
    text, and ``time`` is a float.
    """
    name = label(source, "The sample sheet")
    if isinstance(source, pd.DataFrame):
        cells = source if source.index.is_unique else source.reset_index(drop=True)
        folder = Path()
        unit = "row"
    else:
        cells = _read_cells(Path(source))
        folder = Path(source).parent
        unit = "line"
    place = f"{name}, {unit}"
    sheet = _known_columns(cells, roles, name)
    require(len(sheet), f"{name} has no samples. Add a row for each map.")
    for column in sheet:
        if (sheet[column] == "").any():
            way_out = "Fill it in" if column in REQUIRED else "Fill it in, or remove the column"
            line = sheet[column].eq("").idxmax()
            raise InputError(f"{place} {line}: {column} is empty. {way_out}.")
    paths = [_located(path, folder, f"{place} {line}") for line, path in sheet["path"].items()]
    maps = pd.Series([_identity(path) for path in paths], sheet.index)
    _refuse_repeats(sheet["path"], maps, place, unit, "List each map once")
    sheet["path"] = paths
    if "subject" in sheet and roles.subject is None:
        warn("Samples that share a subject in the sheet are not counted as independent.", Notice)
    if not {"condition", "time"} & set(sheet):
        _name_testable(cells.drop(columns=[c for c in cells if heading(c) in sheet]), name)
    return _one_row_per_sample(with_clean_factors(sheet, name, place), place)


def _one_row_per_sample(sheet: pd.DataFrame, place: str) -> pd.DataFrame:
    """Rows with one ``sample`` are its sequencing runs or its cells, and are summed."""
    samples = sheet.groupby("sample", sort=False)
    for column in sheet.columns.drop(list(REQUIRED)):
        differs = sheet[column] != samples[column].transform("first")
        require(
            not differs.any(),
            f"{place} {differs.idxmax()}: the rows of one sample are summed, but this one has "
            f"another {column}. Give each sample its own name.",
        )
    runs = {sample: rows["path"].tolist() for sample, rows in samples}
    if summed := [sample for sample, paths in runs.items() if len(paths) > 1]:
        warn(f"The rows of each of these samples are summed: {some(summed)}.", Notice)
    paths = [own[0] if len(own) == 1 else MapSum(tuple(own)) for own in runs.values()]
    return samples.head(1).assign(path=paths).reset_index(drop=True)


def with_clean_factors(table: pd.DataFrame, name: str, place: str) -> pd.DataFrame:
    """Times become numbers, and each other level gets one spelling."""
    for column in set(Roles._fields) & set(table):
        if column == "time":
            table[column] = _times(table[column], place)
        else:
            table[column] = _one_spelling(table[column], name)
    return table


def _name_testable(others: pd.DataFrame, name: str) -> None:
    testable = [own for own, n_levels in others.astype(str).nunique().items() if n_levels > 1]
    if testable:
        warn(
            f"Nothing is tested, as {name} has no column condition or time. To test "
            f"{some(testable, 8)}, name one in `condition` or `time`."
        )


def _read_cells(path: Path) -> pd.DataFrame:
    """The text below the header, which is the first row that names a required column.

    The index holds line numbers.
    """
    text = decoded(path)
    separator = best_separator(text.splitlines()[:SAMPLE_ROWS], _n_required, _SEPARATORS)
    try:
        rows = _rows(text, separator)
    except csv.Error as error:
        raise InputError(f"{path} is not a sample sheet ({error}).") from error
    first = max(rows, key=lambda line: _n_required(rows[line]), default=0)
    require(
        rows and _n_required(rows[first]),
        f"{path} has no header with the columns sample and path. "
        "Add one, and separate the columns by tabs, commas or semicolons.",
    )
    header = rows[first]
    body = {}
    for line, row in rows.items():
        if line <= first or (row[0].startswith("#") and not any(row[1:])):
            continue
        require(
            not row[0].startswith("#"),
            f"{path}, line {line}: {row[0]!r} may be a comment or a sample. "
            "Remove the line, or the #.",
        )
        require(
            not any(row[len(header) :]),
            f"{path}, line {line}: there are more cells than the header's {len(header)}. "
            "Put quotes around a cell that holds the separator.",
        )
        body[line] = (row + [""] * len(header))[: len(header)]
    return pd.DataFrame(list(body.values()), index=list(body), columns=header)


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    """The rows that are not blank, by line number."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = {}
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells):
            rows[reader.line_num] = cells
    return rows


def heading(column: object) -> str:
    """A column's name, as it is compared."""
    return str(column).lstrip("#").strip().lower()


def _n_required(row: list[str]) -> int:
    return len(set(REQUIRED) & set(map(heading, row)))


def _known_columns(cells: pd.DataFrame, roles: Roles, name: str) -> pd.DataFrame:
    """Our columns as trimmed text, without blank rows."""
    headings = [heading(column) for column in cells.columns]
    missing = [column for column in REQUIRED if column not in headings]
    require(not missing, f"{name} has no column {some(missing)}; it has {some(cells.columns, 12)}.")
    known = {column: column for column in REQUIRED} | roles.columns(headings, name)
    repeated = [column for column in known.values() if headings.count(column) > 1]
    require(not repeated, f"{name} has several columns named {some(repeated)}. Keep one.")
    columns = {
        c: [_text(cell) for cell in cells.iloc[:, headings.index(own)]] for c, own in known.items()
    }
    sheet = pd.DataFrame(columns, index=cells.index)
    return sheet[(sheet != "").any(axis=1)].copy()


def _text(cell: object) -> str | cooler.Cooler:
    if isinstance(cell, cooler.Cooler):
        return cell
    return "" if pd.isna(cell) else str(cell).strip()


def _located(path: str | cooler.Cooler, folder: Path, place: str) -> str | cooler.Cooler:
    """The path as seen from the working folder. Its file must exist."""
    if isinstance(path, cooler.Cooler):
        return path
    located = folder / (file_in(path).expanduser() if path.startswith("~/") else file_in(path))
    require(
        located.is_file(),
        f"{place}: there is no file {located}. Give its full path, or its path from "
        f"{folder.absolute()}.",
    )
    return with_file(path, located)


def _identity(path: str | cooler.Cooler) -> str:
    """The same text for all spellings of one map's path."""
    uri = path.uri if isinstance(path, cooler.Cooler) else path
    return f"{file_in(uri).resolve()}::{group_in(uri)}"


def _refuse_repeats(shown: pd.Series, keys: pd.Series, place: str, unit: str, way_out: str) -> None:
    seen: dict[str, object] = {}
    for line, value, key in zip(keys.index, shown, keys):
        if key in seen:
            raise InputError(
                f"{place} {line}: {shown.name} {value!r} repeats {unit} {seen[key]}. {way_out}."
            )
        seen[key] = line


def _times(column: pd.Series, place: str) -> pd.Series:
    times = pd.to_numeric(column, errors="coerce").astype(float)
    for line, text, time in zip(column.index, column, times):
        require(
            np.isfinite(time),
            f"{place} {line}: time {text!r} is not a number. Write it like 20 or 1.5, "
            "in one unit for all samples.",
        )
    return times


def _one_spelling(column: pd.Series, name: str) -> pd.Series:
    """Levels that differ only in case are one. Other lookalikes, as 1.5 and 15, may not be."""
    folded = column.str.normalize("NFKC").str.casefold()
    first = column.groupby(folded).transform("first")
    respelled = dict(zip(column[column != first], first[column != first]))
    if respelled:
        pairs = (f"{own!r} as {usual!r}" for own, usual in respelled.items())
        warn(f"In {name}, {column.name} reads {some(pairs)}.", Notice)
    levels = first.drop_duplicates()
    alike = levels[
        folded[levels.index].str.replace(r"[\s.]", "", regex=True).duplicated(keep=False)
    ]
    if len(alike):
        warn(
            f"In {name}, {column.name} has {some(map(repr, alike))}, which count as different "
            "groups. If they are one, spell them the same."
        )
    return first
