"""A region's map in few bytes: layers of ever coarser bins, each reaching farther out.

A pixel is one byte: 0 if it is missing, and otherwise its log2 observed over expected, in steps.
The page multiplies by each diagonal's expected value to show contacts.
"""

from typing import Any, NamedTuple

import numpy as np

from ..core.band import Band
from ..core.coarsening import coarsened
from .packing import pack_pixels, unpack_pixels

_LOG2_LIMIT = 4
_FINE_STEP = 1 / 8
_COARSE_STEP = 1 / 3
# About what a pixel costs in the page at each step, in bytes.
_FINE_COST = 0.75
_COARSE_COST = 0.4
_SOLID_READS = 4  # a diagonal with fewer in its mean pixel looks like noise
_FEWEST_DIAGONALS = 4
_COARSEST_DIAGONALS = 16  # the last layer spans the band with at least these
_GROWTH = 1.3  # a coarser layer is cheaper, so it may keep this many times more diagonals
_SHRINK = 0.93
_REFERENCE_DIAGONALS = 20
_DIAGONAL_COST = 12  # bytes for its expected value, in all layers together


class Layer(NamedTuple):
    """The map on bins that are `factor` times longer."""

    factor: int
    diagonals: int
    solid: int  # how many diagonals have enough reads


def encode_map(band: Band, budget: float, decay: np.ndarray) -> tuple[dict[str, Any], str]:
    """The layers' description and their packed pixels, in `budget` bytes where that can be.

    `decay` is the expected value of each diagonal.
    """
    layers = _all_layers(band)
    budget = max(budget - _DIAGONAL_COST * band.width, 1)
    step = _FINE_STEP
    if _pixels_in(layers, band) * _FINE_COST > budget:
        step = _COARSE_STEP
        layers = _cut(layers, band, budget / _COARSE_COST)
    reference = _reference(band)
    own = band.decay()
    over_own = np.divide(decay, own, out=np.ones(len(own)), where=own > 0)
    coded = [_quantised(band, layer, step, over_own) for layer in layers]
    while True:
        coded = coded[-len(layers) :]
        kept = [codes[: layer.diagonals] for layer, (codes, _) in zip(layers, coded)]
        text = pack_pixels(b"".join(codes.tobytes() for codes in kept))
        smaller = _cut(layers, band, _pixels_in(layers, band) * budget / len(text))
        if len(text) <= budget or smaller == layers:
            break
        layers = smaller
    described = []
    for layer, codes, (_, expected) in zip(layers, kept, coded):
        relative = np.log2(expected[: len(codes)] / reference).round(2)
        described.append(layer._asdict() | {"bins": codes.shape[1], "expected": relative})
    return {"step": step, "lowest": -_LOG2_LIMIT, "layers": described}, text


def least_bytes(n_bins: int, width: int) -> float:
    """About what a region's coarsest layer costs, with as much again to spare."""
    factor = 1 << max((width // _COARSEST_DIAGONALS).bit_length() - 1, 0)
    return 2 * _COARSE_COST * n_bins * width / factor**2 + _DIAGONAL_COST * width


def cropped(pyramid: dict[str, Any], text: str, kept: slice) -> tuple[dict[str, Any], str]:
    """An encoded map over the `kept` bins, which start at a bin of the coarsest layer."""
    codes = unpack_pixels(text)
    layers = []
    pieces = []
    for layer in pyramid["layers"]:
        own, codes = np.split(codes, [layer["diagonals"] * layer["bins"]])
        bins = slice(kept.start // layer["factor"], -(-kept.stop // layer["factor"]))
        pieces.append(own.reshape(layer["diagonals"], layer["bins"])[:, bins])
        layers.append(layer | {"bins": pieces[-1].shape[1]})
    return pyramid | {"layers": layers}, pack_pixels(b"".join(own.tobytes() for own in pieces))


def _reference(band: Band) -> float:
    """A level of contacts by which two maps can share a colour scale."""
    near = band.decay()[: band.ignore_diags + _REFERENCE_DIAGONALS]
    near = near[near > 0]
    return float(np.exp(np.log(near).mean())) if len(near) else 1.0


def _mean_reads(band: Band) -> np.ndarray:
    """The reads in the mean pixel of each diagonal."""
    return band.diagonal_sums(band.width) / np.maximum(band.n_valid(), 1)


def _all_layers(band: Band) -> list[Layer]:
    reads = _mean_reads(band) / band.one_read()
    layers: list[Layer] = []
    factor = 1
    while not layers or band.width // factor >= _COARSEST_DIAGONALS:
        diagonals = band.width // factor
        solid = int((reads * factor**2 >= _SOLID_READS).sum() + band.ignore_diags) // factor
        layers.append(Layer(factor, diagonals, min(max(solid, _FEWEST_DIAGONALS), diagonals)))
        factor *= 2
    layers[-1] = layers[-1]._replace(solid=layers[-1].diagonals)
    return layers


def _pixels_in(layers: list[Layer], band: Band) -> float:
    return sum(layer.diagonals * band.n_bins / layer.factor for layer in layers)


def _cut(layers: list[Layer], band: Band, most_pixels: float) -> list[Layer]:
    """Drop the noisy diagonals, the farthest, and then the finest layers. The last stays whole."""
    most = float(layers[0].diagonals + band.width)
    while True:
        cut = []
        for rank, layer in enumerate(layers[:-1]):
            diagonals = min(layer.solid, max(int(most * _GROWTH**rank), _FEWEST_DIAGONALS))
            cut.append(Layer(layer.factor, diagonals, diagonals))
        cut.append(layers[-1])
        if _pixels_in(cut, band) <= most_pixels or most < 1:
            break
        most *= _SHRINK
    while len(cut) > 1 and _pixels_in(cut, band) > most_pixels:
        del cut[0]
    return cut


def _quantised(
    band: Band, layer: Layer, step: float, over_own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The codes as (diagonal, bin), and each diagonal's expected value.

    That is the band's own mean, times `over_own`.
    """
    one_read = band.one_read()
    if layer.factor > 1:
        band = coarsened(band, layer.factor, layer.diagonals)
    expected = band.decay()[: layer.diagonals] * over_own[:: layer.factor][: layer.diagonals]
    expected[expected == 0] = np.nan
    reads = (_mean_reads(band)[: layer.diagonals, None] / one_read).astype(np.float32)
    ratio = band.dense(layer.diagonals) / expected[:, None].astype(np.float32)
    # One more read, both observed and expected, gives an empty pixel a logarithm.
    log_ratio = np.log2((ratio * reads + 1) / (reads + 1)).clip(-_LOG2_LIMIT, _LOG2_LIMIT)
    codes = np.rint((log_ratio + _LOG2_LIMIT) / step) + 1
    return np.nan_to_num(codes).astype(np.uint8), expected
