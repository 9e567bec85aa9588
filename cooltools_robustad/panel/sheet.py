"""A panel's samples, from a sample sheet."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ..errors import Notice, RobustadWarning, require, some, warn
from ..io.maps.contact_map import is_map
from ..io.maps.sums import MapSum
from ..io.tables.sheet import REQUIRED, heading, read_sheet
from ..io.tables.text import decoded
from ..runs.samples import Source, Sources, named_samples

_HEAD_CHARACTERS = 10_000


def panel_samples(given: Sources) -> dict[str, Source]:
    """The samples by name: those of a sheet, or else as `named_samples` gives them."""
    if isinstance(given, Mapping):
        sheets = [own for own in given.values() if _is_sheet(own)]
        require(not sheets, "A sample sheet names its own samples. Give it without a name.")
        return named_samples(given)
    sources: Sequence = [given] if isinstance(given, Source) else list(given)
    if not any(map(_is_sheet, sources)):
        return named_samples(sources)
    require(len(sources) == 1, "Give one sample sheet alone, and list every map in it.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RobustadWarning)  # of factors, which a panel does not use
        sheet = read_sheet(sources[0])
    samples = dict(zip(sheet["sample"], sheet["path"]))
    if summed := [name for name, own in samples.items() if isinstance(own, MapSum)]:
        warn(f"The rows of each of these samples are summed: {some(summed)}.", Notice)
    return samples


def _is_sheet(source: object) -> bool:
    if isinstance(source, pd.DataFrame):
        rows = [list(source.columns)]
    elif isinstance(source, str | os.PathLike) and Path(source).is_file() and not is_map(source):
        lines = decoded(Path(source), _HEAD_CHARACTERS).splitlines()
        rows = [re.split(r'[\t;,"]', line) for line in lines]
    else:
        return False
    return any(set(REQUIRED) <= set(map(heading, row)) for row in rows)
