"""Data as compressed text, which the page unpacks only when it needs it (assets/data.js)."""

import base64
import zlib

import numpy as np
import orjson
import pandas as pd

_DIGITS = 4  # significant ones


def pack_pixels(codes: bytes) -> str:
    """Pack a map's codes. They are noisy, so looking for repeats only costs time and space."""
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return base64.b64encode(packer.compress(codes) + packer.flush()).decode()


def unpack_pixels(text: str) -> np.ndarray:
    """The codes that `pack_pixels` was given."""
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8)


def pack_track(values: np.ndarray) -> str:
    """Pack the high half of each float32, which is right to 0.4%, and keeps NaN."""
    bits = values.astype("<f4").view("<u4")
    return _packed(((bits + 0x8000) >> 16).astype("<u2").tobytes())


def pack_table(table: pd.DataFrame) -> str:
    """Pack a table as JSON, column by column. A missing value is null."""
    columns = {}
    for name, column in table.items():
        if column.dtype.kind == "f":
            columns[name] = [float(f"{value:.{_DIGITS}g}") for value in column]
        else:
            columns[name] = column.astype(object).where(column.notna(), None).tolist()
    return _packed(orjson.dumps(columns, option=orjson.OPT_SERIALIZE_NUMPY))


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()
