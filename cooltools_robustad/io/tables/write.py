"""Writing tables as text.

pandas would take longer to format a genome's bins than calling them does. orjson formats a whole
array at once, with the fewest digits that read back exactly.
"""

import gzip
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, groupby, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import pandas as pd

from ...factors import factorize

_ROWS_AT_ONCE = 5000  # few enough to stay in the processor's cache
_MOST_JOINED_WORDS = 1000
_NEEDS_QUOTES = re.compile(r'[\t\n\r"]')
_COMMAS_TO_TABS = bytes.maketrans(b",", b"\t")


class _Words(NamedTuple):
    """A column whose text is ``cells[codes]``."""

    cells: np.ndarray
    codes: np.ndarray


def write_table(
    frame: pd.DataFrame, path: Path | None, header: bool = True, first_line: str = ""
) -> None:
    """Write a TSV as cooltools does; to standard output if `path` is None."""
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer
        if path is not None:
            file = stack.enter_context(path.open("wb"))
            if path.suffix == ".gz":
                file = stack.enter_context(gzip.GzipFile("", "wb", 3, file))
        opening = [f"{first_line}\n".encode()] if first_line else []
        for text in chain(opening, _pieces(frame, header)):
            while text:  # unbuffered output may take only a part
                text = text[file.write(text) :]
        file.flush()


def _pieces(frame: pd.DataFrame, header: bool) -> Iterator[bytes]:
    """The table's text, some rows at a time."""
    if header:
        yield b"\t".join(_cell(str(name)) for name in frame.columns) + b"\n"
    columns = _with_words_joined([_numbers_or_words(column) for _, column in frame.items()])
    if frame.shape[1] == 1 and isinstance(columns[0], _Words):
        columns[0].cells[columns[0].cells == b""] = b'""'  # a blank line would be no row
    arrays = [own.cells[own.codes] if isinstance(own, _Words) else own for own in columns]
    for at in range(0, len(frame), _ROWS_AT_ONCE):
        parts = [array[at : at + _ROWS_AT_ONCE] for array in arrays]
        fields = []
        for dtype, neighbours in groupby(parts, key=lambda part: part.dtype):
            if dtype.kind == "O":
                fields += [cells.tolist() for cells in neighbours]
            else:
                fields.append(_sparse_rows(np.array(list(neighbours))))
        yield b"\n".join([*map(b"\t".join, zip(*fields)), b""])


def _sparse_rows(columns: np.ndarray) -> list[bytes]:
    """The `_number_rows` of (column, row) numbers. If most rows are all NaN, they share a text."""
    filled = np.flatnonzero(~np.isnan(columns).all(axis=0))
    if not 0 < len(filled) < columns.shape[1] / 2:
        return _number_rows(columns.T)
    rows = np.array([b"\t".join([b"nan"] * len(columns))], object).repeat(columns.shape[1])
    rows[filled] = np.array(_number_rows(columns.T[filled]), object)
    return rows.tolist()


def _number_rows(numbers: np.ndarray) -> list[bytes]:
    """Each row of a matrix, with tabs between its numbers."""
    json = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    if numbers.dtype.kind == "f":
        json = json.replace(b"null", b"nan")
    return json[2:-2].translate(_COMMAS_TO_TABS).split(b"]\t[")


def _numbers_or_words(column: pd.Series) -> np.ndarray | _Words:
    """The column's numbers if JSON can hold them, or else the text of each cell."""
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy()
        if numbers.dtype.kind != "O":
            return _with_infinities(numbers) if np.isinf(numbers).any() else numbers
    codes, values = factorize(column)
    cells = np.array([*_cells(list(map(str, values))), b"nan"], dtype=object)
    return _Words(cells, np.where(codes < 0, len(values), codes))


def _with_words_joined(columns: list[np.ndarray | _Words]) -> list[np.ndarray | _Words]:
    """Make one column of neighbours with few values, so that each row has fewer parts to join."""
    joined = columns[:1]
    for right in columns[1:]:
        left = joined[-1]
        if (
            isinstance(left, _Words)
            and isinstance(right, _Words)
            and len(left.cells) * len(right.cells) <= _MOST_JOINED_WORDS
        ):
            cells = [b"\t".join(pair) for pair in product(left.cells, right.cells)]
            codes = left.codes * len(right.cells) + right.codes
            joined[-1] = _Words(np.array(cells, object), codes)
        else:
            joined.append(right)
    return joined


def _with_infinities(numbers: np.ndarray) -> np.ndarray:
    cells = np.array(_number_rows(numbers[:, None]), dtype=object)
    cells[numbers == np.inf] = b"inf"
    cells[numbers == -np.inf] = b"-inf"
    return cells


def _cells(texts: list[str]) -> list[bytes]:
    """The `_cell` of each text. One search shows whether any needs quotes."""
    if not _NEEDS_QUOTES.search("".join(texts)):
        return list(map(str.encode, texts))
    return list(map(_cell, texts))


def _cell(text: str) -> bytes:
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()


def write_bed(domains: pd.DataFrame, path: Path, score: str = "score") -> None:
    """Write headerless BED6."""
    write_table(
        domains[["chrom", "start", "end", "name", score]].assign(strand="."), path, header=False
    )


def with_whole_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """`table`, so that whole numbers beside missing ones are written without a decimal point."""
    with_gaps = [name for name in table.select_dtypes("Int64") if table[name].hasnans]
    return table.astype(dict.fromkeys(with_gaps, "category"))
