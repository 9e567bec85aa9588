"""Maps whose noise was smoothed, as by imputing, enhancing or predicting, and decoys for them.

Take the corners of a square of pixels, `lag` bins on a side, and their mixed difference

    x(i, j) - x(i + lag, j) - x(i, j + lag) + x(i + lag, j + lag)

The edges of domains, stripes and the bins' biases all cancel in it, so what is left is noise. Its
size is 2 sigma (1 - rho), where rho is the correlation of pixels `lag` apart in a row. So it is the
same at any lag if the pixels are counts, and grows with the lag if they were smoothed.
"""

import math
from collections.abc import Callable

import numpy as np

from .band import Band
from .tuning import Tuning

_LONGEST_LAG = 16
_FARTHEST_DIAGONAL = 60  # nearer ones have more structure, and farther ones may be left empty
_DIAGONALS = 3
_FEWEST_SQUARES = 100
_LEAST_OCCUPANCY = 0.1  # smoothing fills the zeros in, so a sparser map needs no closer look


def blur_of(band: Band, tuning: Tuning) -> float:
    """The sum of rho over all lags, which is a box filter's width; 0 for independent pixels."""
    middles, longest = _measured_squares(band)
    if longest < 2 or band.occupancy(middles[0]) < _LEAST_OCCUPANCY:
        return 0.0

    def noise(lag: int) -> float:
        # Roots, so that a few bright pixels count for less.
        sizes = [abs(_mixed(lambda k: np.sqrt(_ratios(band, k)), k, lag)) for k in middles]
        known = np.concatenate(sizes)
        return _mean(known) if np.isfinite(known).sum() >= _FEWEST_SQUARES else np.nan

    sizes = [0.0, noise(1), noise(2)]
    if not sizes[2] > tuning.smooth_growth * sizes[1]:
        return 0.0
    while len(sizes) <= longest and sizes[-1] > tuning.level_growth * sizes[-2]:
        sizes.append(noise(len(sizes)))
    rho = 1 - np.array(sizes[1:]) / np.nanmax(sizes)
    return float(1 + 2 * np.nansum(rho))


def smooth_dispersion(band: Band) -> float:
    """The variance of a sum over many pixels of a smooth map, over its mean."""
    middles, longest = _measured_squares(band)
    lag = min(math.ceil(band.blur), longest)
    dispersions = []
    for k in middles:
        variance = _mean(_mixed(lambda own: _ratios(band, own), k, lag) ** 2) / 4
        counts = band.diagonal(k)[band.valid[:-k] & band.valid[k:]]
        dispersions.append(variance * _mean(counts) * band.blur**2)
    return float(np.nan_to_num(np.mean(dispersions), nan=band.one_read()))


class SmoothShuffle:
    """Shuffles each diagonal of dense layers into the order of a random field.

    The field is smooth for the share of a diagonal's variance that is noise. For the rest, which is
    structure, it is white, as the decoy of a count map is.
    """

    def __init__(self, band: Band, width: int, rng: np.random.Generator) -> None:
        self._blur = band.blur
        self._rng = rng
        lag = math.ceil(band.blur)
        measured = np.arange(
            max(band.ignore_diags, 1) + lag, min(width, band.width, band.n_bins // 2) - lag
        )
        shares = np.ones(len(measured))
        for place, k in enumerate(measured.tolist()):
            noise = _mean(_mixed(lambda own: _ratios(band, own), k, lag) ** 2) / 4
            shares[place] = noise / (_mean((_ratios(band, k) - 1) ** 2) or np.nan)
        shares = np.nan_to_num(shares, nan=1).clip(0, 1)
        self._shares = np.ones(width)
        if len(measured):
            self._shares = np.interp(np.arange(width), measured, shares)

    def __call__(self, layers: np.ndarray) -> None:
        """In place. Layer 0 has NaN at missing pixels, and any layer 1 has their expectations."""
        smooth = _smooth_field(layers.shape[1:], self._blur, self._rng)
        for k, share in enumerate(self._shares):
            places = np.flatnonzero(~np.isnan(layers[0, k]))
            values = layers[0, k, places]
            if len(layers) > 1:
                values = values / np.maximum(layers[1, k, places], np.finfo(np.float32).tiny)
            white = self._rng.standard_normal(len(places))
            field = np.sqrt(share) * smooth[k, places] + np.sqrt(1 - share) * white
            layers[:, k, places[np.argsort(field)]] = layers[:, k, places[np.argsort(values)]]


def _smooth_field(shape: tuple[int, ...], blur: float, rng: np.random.Generator) -> np.ndarray:
    """Standard normal noise as (diagonal, row), under a box filter that is `blur` wide."""
    width, n_bins = shape
    box = np.minimum(blur - np.arange(math.ceil(blur)), 1).astype(np.float32)
    box /= np.linalg.norm(box)
    reach = len(box) - 1
    white = rng.standard_normal((width + 2 * reach, n_bins + reach), np.float32)
    along_rows = np.zeros((width + reach, n_bins + reach), np.float32)
    for step, weight in enumerate(box):
        along_rows += weight * white[step : step + width + reach]
    field = np.zeros(shape, np.float32)
    for step, weight in enumerate(box):  # one row down is one diagonal in
        field += weight * along_rows[reach - step : reach - step + width, step : step + n_bins]
    return field


def _measured_squares(band: Band) -> tuple[np.ndarray, int]:
    """The diagonals on which to measure the noise, and the longest lag that fits around them."""
    farthest = min(band.width - 1, band.n_bins // 2, _FARTHEST_DIAGONAL)
    longest = min((farthest - _DIAGONALS - band.ignore_diags) // 2, _LONGEST_LAG)
    return farthest - longest - np.arange(_DIAGONALS), longest


def _mixed(diagonal: Callable[[int], np.ndarray], k: int, lag: int) -> np.ndarray:
    """The mixed difference of each square that has two corners on diagonal k."""
    middle = diagonal(k)
    return middle[:-lag] - diagonal(k - lag)[lag:-lag] - diagonal(k + lag) + middle[lag:]


def _ratios(band: Band, k: int) -> np.ndarray:
    """Observed over expected on diagonal k, with NaN at missing pixels."""
    balanced = band.diagonal(k) * band.weights[:-k] * band.weights[k:]
    return balanced / (np.nansum(balanced) / max(np.isfinite(balanced).sum(), 1) or np.nan)


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
