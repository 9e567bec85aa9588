"""Delimited text: finding the header and the first row, and letting pandas parse the rest."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...errors import InputError, reason, require
from .headers import coordinate_sets, is_header
from .sample import FIRST, SAMPLE_ROWS, SECOND, Sample, is_number

_TEXT = {
    *("chrom", "chrom2", "name", "region", "region1", "region2", "strand", "kind", "parent"),
    *("specific_to", "sample", "condition", "event"),
}
_NEVER_MISSING = {"chrom", "chrom2", "name", "region", "region1", "region2", "sample", "condition"}
_MISSING = ["", ".", "nan", "NaN", "NA", "N/A", "#N/A"]
_VALUE = re.compile(r"[-+]?(?!0\d)((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)|true|false", re.IGNORECASE)
ERROR_CELL = r"#(?:N/A|[A-Z/0]+[!?])[\t,;]"  # a spreadsheet's, which is no comment
_COMMENT = rf'(?!{ERROR_CELL})[ \t"]*(?:#|(?:track|browser)[ \t]|sep=.$)'
_NO_ROW = rf'{_COMMENT}[^\n]*|[ \t,;"]+$'
_SPACES = " "
_COORDINATES = {*FIRST, *SECOND, "pos", "pos2", "first_base"}
_GZIP_MAGIC = b"\x1f\x8b"
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


class _Line(NamedTuple):
    number: int
    start: int  # in the text
    text: str


def read_text(
    path: Path,
    name_columns: Callable[[Sample], list[str]],
    as_typed: bool = False,
    text: str | None = None,
) -> pd.DataFrame:
    """Read a table, whose columns `name_columns` names from its top. The index is line numbers.

    With `as_typed`, all but the coordinates stay text. `text` stands for the file's contents.
    """
    text = "\n" + (decoded(path) if text is None else text)
    comments, lines = _top_lines(text)
    separator = _separator([line.text for line in lines or comments[-1:]])
    first = _first_row(lines, separator)
    header_line = _header_line(comments, lines, first, separator)
    header = None
    if header_line is not None:
        header = cells_of(header_line.text, separator)
        if len(header) == 1:  # typed with spaces, above rows with another separator
            header = cells_of(header_line.text, _SPACES)
        if header[0] == "#" and (separator == _SPACES or "# " in header_line.text):
            header = header[1:]
        header[0] = header[0].lstrip("# ")

    repeated = header_line.text if header_line else None
    lines = lines[first:]
    row_shape = _row_shape(header, separator)
    if header_line and row_shape:
        marked = [
            line for line in comments if line > header_line and re.match(row_shape, line.text)
        ]
        lines = sorted([*lines, *marked[:SAMPLE_ROWS]])
    lines = [line for line in lines if line.text != repeated]
    rows = [cells_of(line.text, separator) for line in lines]
    if header and rows and _has_row_names(header, rows):
        header.insert(0, "")
    names = name_columns(Sample(str(path), header, [_without_blank_end(row) for row in rows]))
    names = _padded(names, max(map(len, rows), default=0))
    if not rows:
        return pd.DataFrame(columns=names)

    text = _only_rows(text[lines[0].start - 1 :], repeated, row_shape)
    body = _with_stray_quotes_escaped(text, separator).encode()
    del text  # parsing needs the memory
    frame = _parse(path, body, separator, names, rows, as_typed)
    frame.index += lines[0].number
    if header and separator == ",":
        is_longer = frame.iloc[:, len(header) :].notna().any(axis=1)
        require(
            not is_longer.any(),
            f"{path}, line {is_longer.idxmax()} has more cells than the header. "
            "Put quotes around values that hold commas.",
        )
    if as_typed:
        return frame.fillna({name: "" for name in frame if name not in _COORDINATES})
    return frame


def decoded(path: Path, most: int = -1) -> str:
    """A file's text, up to `most` characters. It may be gzipped."""
    try:
        with path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            with io.TextIOWrapper(stream, encoding="utf-8-sig") as file:
                return file.read(most)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error


def _row_shape(header: list[str] | None, separator: str) -> str | None:
    """A pattern for the rows of a table whose first cells are free text, and may start with #."""
    sets = coordinate_sets(header or [])
    if not header or not sets or 0 in sets[0].places.values():
        return None
    places = sets[0].places
    gap = "[ \t]+" if separator == _SPACES else separator
    cell = r"\S+" if separator == _SPACES else rf'(?:"[^"\n]*"|[^{separator}\n]*)'
    has_position = rf'(?:{cell}{gap}){{{places.get("start", places.get("pos"))}}}[ "]*\d'
    if separator != "\t":
        return has_position  # a comment may have as many spaces or commas as a row
    return rf"(?:{has_position}|(?:{cell}\t){{{len(header) - 1}}}\S)"


def _only_rows(text: str, header: str | None, row_shape: str | None) -> str:
    """Blank the lines that are no rows, so that the others keep their numbers."""
    no_row = _NO_ROW
    if row_shape is not None:
        no_row = rf"(?=(?:{no_row}))(?!{row_shape})(?:{no_row})"
    if header is not None:
        no_row += rf"|\ufeff?{re.escape(header)}$"
    return re.sub(rf"\n(?:{no_row})", "\n", text, flags=re.MULTILINE)


def _top_lines(text: str) -> tuple[list[_Line], list[_Line]]:
    """The comments and the other lines with content, until there are enough of the latter."""
    comments: list[_Line] = []
    lines: list[_Line] = []
    for number, match in enumerate(re.finditer(r"\n([^\n]*)", text), 1):
        line = _Line(number, match.start(1), match[1])
        if re.match(_COMMENT, line.text):
            comments.append(line)
        elif line.text.strip(' \t,;"'):
            lines.append(line)
        if len(lines) == SAMPLE_ROWS:
            break
    return comments, lines


def _separator(lines: list[str]) -> str:
    """Tabs if the rows have them, or else whatever sets the most lines' numbers apart."""
    if lines and len(_without_blank_end(cells_of(lines[-1], "\t"))) >= 3:
        return "\t"
    return best_separator(lines, _table_likeness, ("\t", ";", _SPACES, ","))


def _table_likeness(cells: list[str]) -> int:
    return 2 if is_header(cells) else min(sum(map(is_number, cells)), 2)


def best_separator(
    lines: list[str], likeness: Callable[[list[str]], int], choices: Iterable[str]
) -> str:
    """The first of `choices` that splits `lines` into the cells of the greatest `likeness`."""
    return max(choices, key=lambda mark: sum(likeness(cells_of(line, mark)) for line in lines))


def cells_of(line: str, separator: str) -> list[str]:
    """The trimmed cells of one line."""
    if separator == _SPACES:
        line = line.replace("\t", " ").strip()
    line = _with_stray_quotes_escaped("\n" + line, separator)[1 : csv.field_size_limit()]
    reader = csv.reader([line.replace("\0", "")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _without_blank_end(cells: list[str]) -> list[str]:
    width = max((at for at, cell in enumerate(cells, 1) if cell), default=0)
    return cells[:width]


def _padded(names: list[str], width: int) -> list[str]:
    return names + [f"column_{at + 1}" for at in range(len(names), width)]


def _first_row(lines: list[_Line], separator: str) -> int:
    """Where the data start: below a header with known names, or at the first line of numbers."""
    table = [cells_of(line.text, separator) for line in lines]
    first = None
    for at, cells in enumerate(table):
        if is_header(cells) or is_header(cells_of(lines[at].text, _SPACES)[:3]):
            return at + 1
        if cells in _counting_headers(len(cells)) and at == 0:
            return 1
        n_numbers = sum(map(is_number, cells[1:]))
        is_sentence = separator == _SPACES and len(cells) > 3 and n_numbers < 2
        is_blank_row = len(cells) >= 3 and cells[1] in _MISSING[1:]
        if first is None and (n_numbers or is_blank_row) and not is_sentence:
            first = at
        if any(is_number(a) and is_number(b) for a, b in zip(cells[1:], cells[2:])):
            break
    return first or 0


def _counting_headers(width: int) -> list[list[str]]:
    """What pandas writes above unnamed columns, without and with its index."""
    numbers = [str(number) for number in range(width)]
    return [numbers, ["", *numbers[:-1]]]


def _header_line(
    comments: list[_Line], lines: list[_Line], first: int, separator: str
) -> _Line | None:
    """The last line above the data with known names, or else the one just above, if it is wide."""
    above = [line for line in comments if first == len(lines) or line < lines[first]]
    above = [line for line in above if "#" in line.text]
    for line in sorted([*above, *lines[:first]], reverse=True):
        if is_header(cells_of(line.text, separator)) or is_header(cells_of(line.text, _SPACES)[:4]):
            return line
    if first and sum(map(bool, cells_of(lines[first - 1].text, separator))) >= 3:
        width = len(cells_of(lines[first].text, separator)) if first < len(lines) else 0
        if len(cells_of(lines[first - 1].text, separator)) in (width, width - 1):
            return lines[first - 1]
    return None


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """Whether each row starts with a name of its own that the header omits, as R writes it."""
    if any(len(row) != len(header) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    if len({row[0] for row in rows}) < len(rows):
        return False
    is_counted = len(rows) > 1 and all(row[0].isdigit() and len(row[1]) <= 2 for row in rows)
    return is_counted or not is_number(rows[0][1]) or (rows[0][0] == "1" and len(rows[0][1]) <= 2)


def _with_stray_quotes_escaped(body: str, separator: str) -> str:
    """Make a quote plain text unless it closes at the end of a cell, before the next row."""
    if '"' not in body:
        return body
    gap = " \t" if separator == _SPACES else separator
    next_row = rf'[^\n"]*[{gap}]\d+[{gap}]'
    closed = rf'(?:[^"\n]|""|\n(?!{next_row}))*" *(?=[{gap}\n]|\Z)'
    opening = re.compile(rf'"(?<=[{gap}\n]")(?:({closed})|[^{gap}\n]*)')
    return opening.sub(lambda cell: cell[0] if cell[1] else _quoted(cell[0]), body)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _parse(
    path: Path, body: bytes, separator: str, names: list[str], rows: list[list[str]], as_typed: bool
) -> pd.DataFrame:
    """Parse `body`, which starts with a line break. Rows may differ in length."""
    texts = {name for at, name in enumerate(names) if name in _TEXT or _holds_text(rows, at)}
    missing = dict.fromkeys(names, _MISSING) | {name: ["", "nan"] for name in texts}
    missing |= {name: [""] for name in _NEVER_MISSING}
    if as_typed:
        texts |= set(names) - _COORDINATES
        missing |= {name: [""] for name in set(names) - _COORDINATES}
    stream = io.BytesIO(body)
    stream.seek(1)
    try:
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if separator == _SPACES else separator,
            names=names,
            index_col=False,
            dtype=dict.fromkeys(texts, str),
            keep_default_na=False,
            na_values=missing,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            **_EXACT_FLOATS,
        )
    except ValueError as error:
        longer = re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error))
        if longer is None:
            raise InputError(f"Cannot read {path} as a table: {reason(error)}.") from error
        return _parse(path, body, separator, _padded(names, int(longer[1])), rows, as_typed)
    if b" " in body:
        for name in texts:
            frame[name] = frame[name].str.strip()
    unused = [name for name in frame if name.startswith("column_") and frame[name].isna().all()]
    frame = frame.drop(columns=unused)
    if any(dtype.kind == "i" for dtype in frame.dtypes):
        return frame  # a blank row would have left no column of integers
    return frame.dropna(how="all")


def _holds_text(rows: list[list[str]], at: int) -> bool:
    """Whether a column has words, or numbers like ``01``, so that ``NA`` there is a word too."""
    cells = (row[at] for row in rows if at < len(row))
    return any(cell not in _MISSING and not _VALUE.fullmatch(cell) for cell in cells)
