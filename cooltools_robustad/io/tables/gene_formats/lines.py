"""The lines of a file, one at a time, so that a whole annotation never lies in memory."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from ....errors import InputError, reason
from ..text import ERROR_CELL

Line: TypeAlias = tuple[int, str]  # its number, and its text

_GZIP_MAGIC = b"\x1f\x8b"


def numbered_lines(path: str | os.PathLike) -> Iterator[Line]:
    """The lines of plain or gzipped text."""
    try:
        with Path(path).open("rb") as file:
            is_gzipped = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
        opener = gzip.open if is_gzipped else open
        with opener(path, "rt", encoding="utf-8-sig") as text:
            yield from enumerate(text, 1)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error


def is_row(text: str) -> bool:
    """Whether a line is neither blank, nor a comment, nor meant for a genome browser."""
    text = text.lstrip(' \t\r\n,;"\ufeff')
    if text.startswith("#"):
        return bool(re.match(ERROR_CELL, text))
    return bool(text) and not text.startswith(("track ", "browser "))
