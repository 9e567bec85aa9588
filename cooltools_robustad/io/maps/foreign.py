"""Maps in formats that we do not read, and the commands that turn them into coolers."""

import gzip
import re
import shlex
import zlib
from pathlib import Path

import h5py

from ...errors import InputError

_HEAD_BYTES = 4096
_GZIP_MAGIC = b"\x1f\x8b"

# The first line of each HiC-Pro file. Bins are numbered from 1.
_HICPRO_MATRIX = re.compile(r"[1-9]\d*\t[1-9]\d*\t\d+(?P<decimals>\.\d+)?")
_HICPRO_BINS = re.compile(r"\S+\t0\t\d+\t1")
_HICPRO_PAIRS = re.compile(r"[^\t]+(\t\S+\t\d+\t[+-]){2}(\t.*)?")

_CELL = re.compile(r"[^\s,;]+")
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?|nan?", re.IGNORECASE)
_LONG_ROW = 15
_CHOOSE_BINS = " (CHROM_SIZES is your genome's chrom.sizes file, and 10000 the bin size)"


def refuse_foreign(path: str) -> None:
    """Refuse a HiC-Pro, pairs, HiCExplorer, FAN-C or dense file, with the way to convert it.

    Parameters
    ----------
    path
        A file that did not open as a map. Nothing happens if it is in none of these formats, or
        cannot be read.

    Raises
    ------
    InputError
        If the file's content is in one of these formats.
    """
    file = Path(path)
    try:
        if not file.is_file():  # Reading a pipe could wait for ever.
            return
        if h5py.is_hdf5(file):
            _refuse_hdf5(file)
        else:
            _refuse_text(file)
    except (OSError, EOFError, zlib.error):
        return


def _refuse_hdf5(file: Path) -> None:
    with h5py.File(file, "r") as store:
        groups = set(store)
    if {"matrix", "intervals"} <= groups:
        command = "hicConvertFormat -m {} --inputFormat h5 --outputFormat cool -o {}"
        raise _refusal(file, "a HiCExplorer .h5 matrix", command, [file])
    if {"meta_information", "regions", "edges"} <= groups:
        command = "fanc to-cooler --uncorrected --no-multi {} {}"
        raise _refusal(file, "a FAN-C file", command, [file], " (FAN-C 0.9.28 needs numpy<2)")


def _refuse_text(file: Path) -> None:
    lines = _first_lines(file)
    line = lines[0].rstrip()
    if line.startswith("## pairs format"):
        command = "cooler cload pairs -c1 2 -p1 3 -c2 4 -p2 5 CHROM_SIZES:10000 {} {}"
        raise _refusal(file, "a 4DN pairs file", command, [file], _CHOOSE_BINS)
    if _HICPRO_PAIRS.fullmatch(line):
        command = "cooler cload pairs -c1 2 -p1 3 -c2 5 -p2 6 CHROM_SIZES:10000 {} {}"
        raise _refusal(file, "a HiC-Pro valid pairs file", command, [file], _CHOOSE_BINS)

    if _is_dense(lines):
        raise InputError(
            f"{file} looks like a dense matrix, which says neither where it lies nor what its "
            "values are. In Python, make a map of it: "
            "as_map(numpy.loadtxt(FILE), 'chr1:2Mb-4Mb', '10kb'); numpy.load reads .npy."
        )
    # HiC-Pro writes NAME.matrix and NAME_abs.bed, and the balanced counts as NAME_iced.matrix.
    name = re.sub(r"(_abs\.bed|(_iced)?\.matrix)(\.gz)?$", "", file.name)
    command = "cooler load -f coo --one-based {} {} {}"
    if _HICPRO_BINS.fullmatch(line):
        matrix = file.with_name(f"{name}.matrix")
        note = _unless_found(matrix)
        raise _refusal(file, "the bin table of a HiC-Pro matrix", command, [file, matrix], note)
    pixel = _HICPRO_MATRIX.fullmatch(line)
    if pixel:
        if pixel["decimals"]:
            command += " --count-as-float"
        bins = file.with_name(f"{name}_abs.bed")
        raise _refusal(file, "a HiC-Pro matrix", command, [bins, file], _unless_found(bins))


def _is_dense(lines: list[str]) -> bool:
    """Whether a file is numpy's, or starts with rows of numbers that are long or form a square."""
    if lines[0][1:].startswith("NUMPY"):
        return True
    rows = [_CELL.findall(line) for line in lines if line.strip()]
    if not rows or not all(map(_NUMBER.fullmatch, rows[0][1:-1])):
        return False
    is_square = len(rows) >= 3 and all(len(row) == len(rows) for row in rows)
    return len(rows[0]) >= _LONG_ROW or (is_square and rows == [list(own) for own in zip(*rows)])


def _first_lines(file: Path) -> list[str]:
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if head.startswith(_GZIP_MAGIC):
        with gzip.open(file) as unzipped:
            head = unzipped.read(_HEAD_BYTES)
    return head.decode(errors="replace").split("\n")


def _unless_found(companion: Path) -> str:
    if companion.exists():
        return ""
    return f" (it needs {companion.name}, which is not in this folder; correct that path)"


def _refusal(file: Path, kind: str, command: str, inputs: list[Path], note: str = "") -> InputError:
    """The error for `file`. The blanks in `command` take the `inputs` and then the new cooler."""
    # The converters overwrite without asking, so the output must be a name that is still free.
    output = file.with_suffix(".cool")
    while output.exists():
        output = output.with_suffix(".converted.cool")
    # An absolute path cannot be taken for an option.
    paths = [shlex.quote(str(path.absolute())) for path in [*inputs, output]]
    return InputError(
        f"{file} looks like {kind}. Convert it to a cooler{note}:\n{command.format(*paths)}"
    )
